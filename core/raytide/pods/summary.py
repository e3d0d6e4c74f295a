"""What both programs need to know of a Ray Pod. Caches hold this instead of the whole object."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

from raytide.meta import keys, names
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.meta.limits import refused_part, shortened
from raytide.meta.owners import Owner, controller_uid
from raytide.meta.quantity import whole_number
from raytide.meta.times import parse_timestamp
from raytide.pods.containers import Container, init_problem, read_container, termination_cause
from raytide.pods.requests import MAX_RESOURCES, count_resources
from raytide.pods.scheduling import PodScheduling, read_scheduling, scheduling_problem
from raytide.pods.serving import PodServing, read_serving
from raytide.protocol.pool import NO_ANNOTATIONS, PoolAnnotations, read_pool_annotations

_UNSCHEDULED, _UNSTARTED = PodScheduling(), Container()
_RAYS_VARIABLE = "KUBERAY_GEN_RAY_START_CMD"
_FINALIZERS_KEPT = 3
_FIELDS_LENGTH = 1000


@dataclass(frozen=True, slots=True, kw_only=True)
class Pod:
    name: str
    group: str
    uid: str = ""
    namespace: str = ""
    # The value of its label ray.io/cluster. Anybody can set that, so use `owner` for ownership.
    cluster: str = ""
    owner_uid: str = ""
    # An operator made it for a RayCluster, and nothing controls it now.
    orphan: bool = False
    resource_version: str = ""
    created: float = 0.0
    # Pods of one multi-host replica share this; any other Pod has its own name here.
    replica: str
    replica_index: int | None = None
    hosts: int | None = None
    # None if the Pod has a replica label. Otherwise its TPU slice, or "" if it has none.
    unlabelled_slice: str | None = None
    ip: str = ""
    scheduled: bool = False
    scheduling: PodScheduling = _UNSCHEDULED
    running: bool = False
    # A worker whose readiness probe asks Serve's proxy counts as ready without one.
    ready: bool = False
    # The ContainersReady condition. Always False for a Pod with readiness gates.
    containers_ready: bool = False
    # When the grace period of a Pod that is being deleted ends.
    deletion_timestamp: float | None = None
    # The first few finalizers, kept only while the Pod is being deleted.
    finalizers: tuple[str, ...] = ()
    # Set once Ray will never run in this Pod again.
    ended: Cause | None = None
    # Set while an error keeps Ray from starting. An ordinary wait is no problem.
    problem: Cause | None = None
    ray: Container = _UNSTARTED
    sidecar: Container | None = None
    agent: Container | None = None
    # Whether Ray has passed a startup probe, which it does only once it has joined a head.
    joined_once: bool = False
    auth_mode: str | None = None
    # The fields of its template that the API server dropped.
    unknown_fields: str = ""
    has_our_certificate: bool = False
    # Both are missing on a Pod that another operator made, until it is adopted.
    template_hash: str | None = None
    spec_hash: str | None = None
    protected: bool | None = None
    superseded: bool = False
    retire_by: float | None = None
    # A GPUPool has had it drained, and that sets it no deadline.
    keeps_work: bool = False
    pool: PoolAnnotations = NO_ANNOTATIONS
    # Only for a Pod of a RayService.
    serving: PodServing | None = None
    # Why a part of its spec was left unread. It still counts as a Pod of its group.
    unreadable: str | None = None

    @property
    def owner(self) -> Owner:
        return Owner(self.namespace, self.owner_uid)

    @property
    def is_head(self) -> bool:
        return self.group == names.HEAD_GROUP

    @property
    def gang(self) -> str:
        return self.scheduling.gang

    @property
    def terminating(self) -> bool:
        return self.deletion_timestamp is not None

    @property
    def has_no_sign_of_joining(self) -> bool:
        """Whether Kubernetes has no sign that Ray has joined from this Pod."""
        return not (self.joined_once or self.ray.ready)

    @property
    def retiring(self) -> bool:
        """Whether the Pod is to finish its work and go, for a rolling update or a GPUPool."""
        return self.retire_by is not None

    @property
    def live(self) -> bool:
        """Whether the Pod is not being deleted, and Ray runs or may still run in it."""
        return not self.terminating and self.ended is None


def replicas_of(pods: Iterable[Pod]) -> list[tuple[Pod, ...]]:
    """Groups Pods into replicas, oldest first."""
    replicas: dict[str, list[Pod]] = defaultdict(list)
    for pod in sorted(pods, key=lambda pod: (pod.created, pod.name)):
        replicas[pod.replica].append(pod)
    return [tuple(members) for members in replicas.values()]


def ray_container(pod: Json) -> Json:
    """Returns Ray's container. A service mesh may have put its proxy first.

    On a Pod that KubeRay or an earlier Raytide made, a variable identifies it, not an annotation.
    """
    containers: list[Json] = pod["spec"]["containers"]
    name = pod["metadata"].get("annotations", {}).get(keys.RAY_CONTAINER_ANNOTATION)
    named = (container for container in containers if container["name"] == name)
    marked = (c for c in containers if any(v["name"] == _RAYS_VARIABLE for v in c.get("env", ())))
    return next(named, None) or next(marked, containers[0])


def read_pod(body: Json) -> Pod:
    """Returns a summary, of bounded size, of any Pod that the API server can store.

    A Pod that is past the limits is not skipped, or its group would get another in its place.
    """
    if refusal := refused_part(body["spec"]):
        spec = _spec_from_status(body)
        return replace(_summarize(body | {"spec": spec}), unreadable=str(refusal))
    try:
        if count_resources(body["spec"]) <= MAX_RESOURCES:
            return _summarize(body)
        cause = f"there are more than {MAX_RESOURCES}"
    except ValueError as error:
        cause = str(error)
    spec = _without_resources(body["spec"])
    return replace(_summarize(body | {"spec": spec}), unreadable=shortened(f"resources: {cause}"))


def _spec_from_status(body: Json) -> Json:
    """Rebuilds a minimal Pod spec from the status, for a Pod whose spec is too large to read."""
    status = body.get("status", {})
    containers = [{"name": entry["name"]} for entry in status.get("containerStatuses", ())]
    return {"containers": containers or [{"name": ""}], "nodeName": status.get("hostIP")}


def _without_resources(spec: Json) -> Json:
    parts = ("initContainers", "containers")
    containers = {part: [c | {"resources": {}} for c in spec.get(part, ())] for part in parts}
    return spec | containers | {"resources": {}, "overhead": {}}


def _summarize(body: Json) -> Pod:
    metadata, spec, status = body["metadata"], body["spec"], body.get("status", {})
    labels, annotations = metadata.get("labels", {}), metadata.get("annotations", {})
    statuses = {entry["name"]: entry for entry in status.get("containerStatuses", ())}
    conditions = {entry.get("type"): entry.get("status") for entry in status.get("conditions", ())}
    main = ray_container(body)
    others = (container for container in spec["containers"] if container is not main)
    sidecar = next((c for c in others if c["name"] == names.SIDECAR_CONTAINER), None)
    agent = next((c for c in spec["containers"] if c.get("command") == [names.AGENT_PROGRAM]), None)
    node_type, ray_status = labels.get(keys.NODE_TYPE_LABEL), statuses.get(main["name"], {})
    ray = read_container(main, ray_status)
    ready = conditions.get("Ready") == "True"
    serving = read_serving(body, main, ready=ready)
    if serving and serving.probes_proxy and ray_status.get("started"):
        ready, ray = True, replace(ray, ready=True)
    never_restarts = spec.get("restartPolicy") == "Never"
    runs_once = never_restarts or keys.REPLACE_ON_EXIT_ANNOTATION in annotations
    unknown_fields = annotations.get(keys.UNKNOWN_FIELDS_ANNOTATION, "")
    init_names = (container["name"] for container in spec.get("initContainers", ()))
    replica, is_node = _replica_name(labels, annotations), node_type in ("head", "worker")
    terminating, tpu_slice = "deletionTimestamp" in metadata, labels.get(keys.TPU_SLICE_LABEL, "")
    return Pod(
        name=metadata["name"],
        group=names.HEAD_GROUP if node_type == "head" else labels.get(keys.GROUP_LABEL, ""),
        uid=metadata["uid"],
        namespace=metadata.get("namespace", ""),
        cluster=labels.get(keys.CLUSTER_LABEL, ""),
        owner_uid=controller_uid(metadata) if is_node else "",
        orphan=is_node and keys.IS_RAY_NODE_LABEL in labels and not controller_uid(metadata),
        resource_version=metadata["resourceVersion"],
        created=parse_timestamp(metadata["creationTimestamp"]) or 0.0,
        replica=replica or metadata["name"],
        replica_index=whole_number(labels.get(keys.REPLICA_INDEX_LABEL)),
        hosts=whole_number(annotations.get(keys.HOSTS_ANNOTATION)) if replica else 1,
        unlabelled_slice=None if keys.REPLICA_NAME_LABEL in labels else tpu_slice,
        ip=status.get("podIP", ""),
        scheduled=bool(spec.get("nodeName")),
        scheduling=read_scheduling(body),
        running=status.get("phase") == "Running",
        ready=ready,
        containers_ready=conditions.get("ContainersReady") == "True"
        and not spec.get("readinessGates"),
        deletion_timestamp=parse_timestamp(metadata.get("deletionTimestamp")),
        finalizers=tuple(metadata.get("finalizers", ())[:_FINALIZERS_KEPT]) if terminating else (),
        ended=termination_cause(status, ray_status, runs_once=runs_once),
        problem=scheduling_problem(body) or init_problem(status) or ray.problem,
        ray=ray,
        sidecar=sidecar and read_container(sidecar, statuses.get(names.SIDECAR_CONTAINER, {})),
        agent=agent and read_container(agent, statuses.get(agent["name"], {})),
        joined_once=_has_ray_startup_probe(main) and bool(ray_status.get("started")),
        auth_mode=_shortened_or_none(_auth_mode(main, annotations)),
        unknown_fields=shortened(unknown_fields, _FIELDS_LENGTH),
        has_our_certificate=names.CERTIFICATE_PROGRAM in init_names,
        template_hash=_shortened_or_none(annotations.get(keys.TEMPLATE_HASH_ANNOTATION)),
        spec_hash=_shortened_or_none(annotations.get(keys.SPEC_HASH_ANNOTATION)),
        protected={"true": True, "false": False}.get(annotations.get(keys.PROTECTED_ANNOTATION)),
        superseded=keys.SUPERSEDED_ANNOTATION in annotations,
        retire_by=parse_timestamp(annotations.get(keys.RETIRE_BY_ANNOTATION)),
        keeps_work=annotations.get(keys.ON_DRAIN_TIMEOUT_ANNOTATION) == "Keep",
        pool=read_pool_annotations(annotations),
        serving=serving,
    )


def _replica_name(labels: Json, annotations: Json) -> str | None:
    """Returns the name that the hosts of a replica share, or None for a Pod that is alone.

    A Pod that Raytide made without the hosts annotation is alone, whatever its template's labels.
    """
    if keys.TEMPLATE_HASH_ANNOTATION in annotations and keys.HOSTS_ANNOTATION not in annotations:
        return None
    name = labels.get(keys.REPLICA_NAME_LABEL) or annotations.get(keys.REPLICA_ANNOTATION)
    return name and shortened(name, 253)


def _shortened_or_none(text: str | None) -> str | None:
    return text and shortened(text)


def _has_ray_startup_probe(container: Json) -> bool:
    probe = container.get("startupProbe", {})
    # Raytide's exec probe has the path as its last word.
    command = probe.get("exec", {}).get("command") or [""]
    path = probe.get("httpGet", {}).get("path") or command[-1]
    return path in (names.HEALTH_PATH, names.RAYLET_HEALTH_PATH)


def _auth_mode(container: Json, annotations: dict[str, str]) -> str | None:
    if (annotated := annotations.get(keys.AUTH_MODE_ANNOTATION, "")).endswith(keys.UNLESS_ENV_FROM):
        return annotated
    found = (v.get("value") for v in container.get("env", [])[::-1] if v["name"] == "RAY_AUTH_MODE")
    return next(found, None)
