"""The objects that KubeRay leaves behind when it is stopped in the middle of a RayJob."""

import time

from raytide.api.rayjob.spec import HTTP_MODE, K8S_JOB_MODE, SIDECAR_MODE
from raytide.build.rayjob.request import ADDRESS_VARIABLE, ID_VARIABLE
from raytide.meta import keys, kinds, names
from raytide.meta.owners import owner_reference
from raytide.meta.times import timestamp
from tests.simulation.deletion import NAMESPACE
from tests.simulation.rayjobs.containers import OWN_COMMAND
from tests.simulation.rayjobs.world import cluster_spec

# How far KubeRay has come: it has made the cluster, stored Running, had the job submitted, or seen
# the driver run.
INITIALIZING, READY, SUBMITTED, RUNNING = "Initializing", "ready", "submitted", "RUNNING"
_NAME, _CLUSTER, _ID = "train", "train-raycluster-abcde", "train-fghij"
_SERVICE = f"{_CLUSTER}-head-svc"
_ADDRESS = f"{_SERVICE}.{NAMESPACE}.svc.cluster.local:8265"
_ORIGIN = {keys.ORIGIN_NAME_LABEL: _NAME, keys.ORIGIN_KIND_LABEL: "RayJob"}


def start_job(world, mode, stage, *entrypoints, **spec):
    """Stops the operator, and runs a RayJob as KubeRay would, up to a stage."""
    world.stop_operator()
    status = {"jobDeploymentStatus": "Initializing", "startTime": timestamp(time.time())}
    status |= {"jobId": _ID, "rayClusterName": _CLUSTER}
    metadata = {"finalizers": [keys.JOB_FINALIZER]}
    job = world.add_job(*entrypoints, metadata=metadata, status=status, submissionMode=mode, **spec)
    owner = owner_reference(_NAME, job.body["metadata"]["uid"], "RayJob")
    head = _add_cluster(world, mode, owner)
    if stage == INITIALIZING:
        return job
    assert world.run(30, lambda: len(job.ray.nodes) == 2)
    since = {"status": "True", "reason": "Ready", "lastTransitionTime": timestamp(time.time())}
    ready = {"state": "ready", "head": {"podName": head, "serviceName": _SERVICE}}
    ready["conditions"] = [since | {"type": "RayClusterProvisioned", "message": ""}]
    world.api.edit(kinds.RAY_CLUSTER, _CLUSTER, {"status": ready}, "status")
    if mode == K8S_JOB_MODE:
        pod = {"restartPolicy": "Never", "containers": [_submitter(_ADDRESS)]}
        template = {"metadata": {"labels": _ORIGIN}, "spec": pod}
        metadata = {"name": _NAME, "labels": _ORIGIN, "ownerReferences": [owner]}
        body = {"metadata": metadata, "spec": {"backoffLimit": 2, "template": template}}
        world.api.add(kinds.JOB, body)
    status = {"jobDeploymentStatus": "Running", "dashboardURL": _ADDRESS, "rayClusterStatus": ready}
    if stage != READY:
        if mode == HTTP_MODE:
            job.ray.submit({"entrypoint": _NAME, "submission_id": _ID}, "KubeRay")
        assert world.run(30, lambda: job.runs)
    if stage == RUNNING:
        status["jobStatus"] = "RUNNING"
        status["rayJobInfo"] = {"startTime": timestamp(job.runs[0].record.start_time)}
    world.api.edit(kinds.RAY_JOB, _NAME, {"status": status}, "status")
    return job


def _add_cluster(world, mode, owner):
    """Adds the RayCluster, its Service and its Pods. Returns the name of the head."""
    spec, labels = cluster_spec(), _ORIGIN | {keys.SUBMISSION_MODE_LABEL: mode}
    metadata = {"name": _CLUSTER, "labels": labels, "ownerReferences": [owner]}
    head, worker = (
        g["template"]["spec"] for g in (spec["headGroupSpec"], *spec["workerGroupSpecs"])
    )
    if mode == SIDECAR_MODE:
        head["containers"].append(_submitter("127.0.0.1:8265"))
        head["restartPolicy"] = "Never"
        metadata["annotations"] = {keys.NO_HEAD_RESTART_ANNOTATION: "true"}
    cluster = world.api.add(kinds.RAY_CLUSTER, {"metadata": metadata, "spec": spec})

    def add(kind, name, node_type, spec, **labels):
        labels |= {keys.CLUSTER_LABEL: _CLUSTER, keys.NODE_TYPE_LABEL: node_type}
        owners = [owner_reference(_CLUSTER, cluster["metadata"]["uid"])]
        metadata = {"name": name, "labels": labels, "ownerReferences": owners}
        world.api.add(kind, {"metadata": metadata, "spec": spec})

    selector = {keys.CLUSTER_LABEL: _CLUSTER, keys.NODE_TYPE_LABEL: "head"}
    ports = [{"name": "dashboard", "port": 8265}]
    add(
        kinds.SERVICE, _SERVICE, "head", {"clusterIP": "None", "selector": selector, "ports": ports}
    )
    for node_type, group, pod in (("head", names.HEAD_GROUP, head), ("worker", "gpu", worker)):
        labels = {keys.GROUP_LABEL: group, keys.IS_RAY_NODE_LABEL: "yes"}
        add(kinds.POD, f"{_CLUSTER}-{node_type}-klmno", node_type, pod, **labels)
    return f"{_CLUSTER}-head-klmno"


def _submitter(address):
    env = [{"name": ADDRESS_VARIABLE, "value": address}, {"name": ID_VARIABLE, "value": _ID}]
    command = [OWN_COMMAND, _NAME]
    return {"name": names.SUBMITTER_CONTAINER, "image": "ray:test", "command": command, "env": env}
