"""Builds a RayJob's cluster, its Service, and its agent's objects."""

import re
from typing import Any

from raytide.api.raycluster.spec import RayCluster
from raytide.api.rayjob.spec import INTERACTIVE_MODE, SIDECAR_MODE, RayJob
from raytide.build import agent, auth, services
from raytide.build.blueprint import Blueprint
from raytide.build.dashboard_calls import command_line
from raytide.build.options import BuildOptions
from raytide.build.rayjob.request import submitter_container
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json, copy_without_nulls
from raytide.meta.kinds import Kind
from raytide.meta.owners import owner_reference

# Argo CD would treat a child with its annotations as extraneous.
_NOT_INHERITED = (
    "kubectl.kubernetes.io/last-applied-configuration",
    "argocd.argoproj.io/",
    keys.AGENT_ANNOTATION,
    keys.ADOPTED_ATTEMPT_ANNOTATION,
)
_PLAIN_HTTP_CLIENT = re.compile(r"\b(curl|wget|requests|urllib)\b")


def origin_labels(job: RayJob) -> dict[str, str]:
    return {keys.ORIGIN_NAME_LABEL: job.name, keys.ORIGIN_KIND_LABEL: kinds.RAY_JOB.name}


def child(job: RayJob, kind: Kind, name: str, **fields: Any) -> Json:
    """Returns an object with the job's namespace, origin labels and owner reference."""
    metadata = fields.pop("metadata", {}) | {"name": name, "namespace": job.namespace}
    metadata["labels"] = metadata.get("labels", {}) | origin_labels(job)
    metadata["ownerReferences"] = [owner_reference(job.name, job.uid, kinds.RAY_JOB.name)]
    return {"apiVersion": kind.api_version, "kind": kind.name, "metadata": metadata, **fields}


def ray_cluster(job: RayJob, name: str) -> Json:
    """Returns the RayCluster of an attempt."""
    spec = copy_without_nulls(job.cluster_spec)
    labels = job.labels | {keys.SUBMISSION_MODE_LABEL: job.mode}
    annotations = {k: v for k, v in job.annotations.items() if not k.startswith(_NOT_INHERITED)}
    annotations[keys.JOB_UID_ANNOTATION] = job.uid
    if has_agent_in_head(job):
        annotations[keys.AGENT_ANNOTATION] = names.job_agent(job.name)
    if has_tokenless_client(job):
        annotations[keys.NO_DEFAULT_TOKEN_ANNOTATION] = "true"
    if job.mode == SIDECAR_MODE:
        annotations[keys.NO_HEAD_RESTART_ANNOTATION] = "true"
        spec["headGroupSpec"]["template"]["spec"]["restartPolicy"] = "Never"
    metadata = {"labels": labels, "annotations": annotations}
    return child(job, kinds.RAY_CLUSTER, name, metadata=metadata, spec=spec)


def has_agent_in_head(job: RayJob) -> bool:
    """Whether the job makes a cluster whose NetworkPolicy lets its head reach the API server."""
    policy = (job.cluster_spec or {}).get("networkPolicy")
    return not job.selected_cluster and (policy is None or policy.get("mode") == "DenyAllIngress")


def has_tokenless_client(job: RayJob) -> bool:
    """Whether the job is submitted by a client that could not know a random token."""
    script = command_line(submitter_container(job))
    by_plain_http = _PLAIN_HTTP_CLIENT.search(script) and "Authorization" not in script
    calls_dashboard = "RAY_DASHBOARD_ADDRESS" in script or ":8265" in script
    return job.mode == INTERACTIVE_MODE or bool(by_plain_http and calls_dashboard)


def agent_objects(job: RayJob) -> list[tuple[Kind, Json]]:
    parts = agent.agent_objects(names.job_agent(job.name), job.namespace)
    return [(kind, child(job, kind, name, **fields)) for kind, name, fields in parts]


def head_service(job: RayJob, cluster: RayCluster, options: BuildOptions) -> Json | None:
    """Returns the Service for the head of each attempt, unless the cluster's has its name."""
    blueprint = Blueprint(cluster, options, auth.Auth(auth.UNSET))
    if (name := names.default_head_service(job.name)) == blueprint.head_service:
        return None
    service = services.head_service(blueprint)
    spec, annotations = service["spec"], service["metadata"]["annotations"]
    # The rest stays, since an annotation is what keeps a load balancer internal.
    del annotations[keys.AUTH_MODE_ANNOTATION]
    # The cluster's own Service holds these.
    spec.pop("loadBalancerIP", None)
    if spec.get("clusterIP") != "None":
        spec = {key: value for key, value in spec.items() if not key.startswith("clusterIP")}
    spec["ports"] = [{k: v for k, v in port.items() if k != "nodePort"} for port in spec["ports"]]
    labels = {keys.NODE_TYPE_LABEL: "head", keys.IDENTIFIER_LABEL: f"{job.name}-head"}
    metadata = {"labels": labels, "annotations": annotations}
    return child(job, kinds.SERVICE, name, metadata=metadata, spec=spec)
