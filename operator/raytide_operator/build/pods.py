"""Head and worker Pods."""

from dataclasses import dataclass

from raytide.api import names
from raytide.api.base import Json
from raytide.api.groups import GroupSpec, HeadGroupSpec, WorkerGroupSpec
from raytide.api.ports import ports_of
from raytide.api.resources import container_amounts
from raytide.kube import kinds
from raytide_operator.build import command, environment, variables
from raytide_operator.build.blueprint import Blueprint, copied
from raytide_operator.build.probes import add_probes
from raytide_operator.build.sidecar import add_sidecar

_SHARED_MEMORY = "/dev/shm"
_WAIT_RESOURCES = {"cpu": "200m", "memory": "64Mi"}


@dataclass(frozen=True)
class Slot:
    """A worker's place in its group. Only replicas of several hosts have a name."""

    replica_index: int = 0
    replica_name: str | None = None
    host_index: int = 0


def head_pod(blueprint: Blueprint, name: str) -> Json:
    pod = _pod(blueprint, blueprint.cluster.head, name)
    pod["metadata"]["annotations"][names.FAULT_TOLERANCE_ANNOTATION] = "false"
    if blueprint.cluster.autoscaled:
        add_sidecar(pod, blueprint)
    return pod


def worker_pod(blueprint: Blueprint, group: WorkerGroupSpec, name: str, slot: Slot) -> Json:
    pod = _pod(blueprint, group, name)
    metadata = pod["metadata"]
    metadata["labels"][names.REPLICA_INDEX_LABEL] = str(slot.replica_index)
    if slot.replica_name:
        metadata["labels"][names.REPLICA_NAME_LABEL] = slot.replica_name
        metadata["labels"][names.HOST_INDEX_LABEL] = str(slot.host_index)
        metadata["annotations"][names.HOSTS_ANNOTATION] = str(group.hosts)
    if blueprint.cluster.autoscaled:
        # With one Ray node to a Pod, a dead node cannot come back after it was named for deletion.
        pod["spec"].setdefault("restartPolicy", "Never")
    return pod


def pod_labels(blueprint: Blueprint, group: GroupSpec) -> dict[str, str]:
    node_type = "head" if isinstance(group, HeadGroupSpec) else "worker"
    overridable = blueprint.labels | {
        names.IS_RAY_NODE_LABEL: "yes",
        names.IDENTIFIER_LABEL: f"{blueprint.cluster.name}-{node_type}",
    }
    fixed = {
        names.CLUSTER_LABEL: blueprint.cluster.name,
        names.NODE_TYPE_LABEL: node_type,
        names.GROUP_LABEL: group.name,
    }
    return overridable | group.pod_labels | group.labels | fixed


def _pod(blueprint: Blueprint, group: GroupSpec, name: str) -> Json:
    template = copied(group.template)
    spec, ray = template["spec"], template["spec"]["containers"][0]
    for init_container in spec.get("initContainers", ()):
        variables.add_missing(init_container, environment.head_location(blueprint))
    _set_command(spec, blueprint, group)
    environment.set_ray_environment(ray, blueprint, group)
    add_probes(ray, blueprint.cluster, group)
    _add_metrics_port(ray, group)
    _add_shared_memory(spec, group)
    # The Pod of a worker that fails is deleted, and only this keeps its last words.
    ray.setdefault("terminationMessagePolicy", "FallbackToLogsOnError")
    metadata = template.get("metadata", {}) | {
        "labels": pod_labels(blueprint, group),
        "annotations": dict(group.pod_annotations),
    }
    return blueprint.child(kinds.POD, name, metadata=metadata, spec=spec)


def _set_command(spec: Json, blueprint: Blueprint, group: GroupSpec) -> None:
    ray = spec["containers"][0]
    if not command.keeps_own_command(blueprint, group):
        ray["command"], ray["args"] = list(command.SHELL), [command.script(blueprint, group)]
    elif wait := command.wait_for_head(blueprint, group):
        shared = {k: ray[k] for k in ("image", "imagePullPolicy", "securityContext") if k in ray}
        spec.setdefault("initContainers", []).append(
            {
                "name": "wait-gcs-ready",
                **shared,
                "command": list(command.SHELL),
                "args": [wait],
                "resources": {"requests": dict(_WAIT_RESOURCES), "limits": dict(_WAIT_RESOURCES)},
            }
        )


def _add_metrics_port(ray: Json, group: GroupSpec) -> None:
    port = ports_of(group).metrics
    if port and not any(entry.get("name") == "metrics" for entry in ray.get("ports", ())):
        ray.setdefault("ports", []).append({"name": "metrics", "containerPort": port})


def _add_shared_memory(spec: Json, group: GroupSpec) -> None:
    """The object store lives in /dev/shm, which a container otherwise gets only 64 MiB of."""
    ray = spec["containers"][0]
    mounted = any(m["mountPath"].rstrip("/") == _SHARED_MEMORY for m in ray.get("volumeMounts", ()))
    if mounted or "plasma-directory" in group.ray_start_params:
        return
    ray.setdefault("volumeMounts", []).append({"name": "shared-mem", "mountPath": _SHARED_MEMORY})
    if any(volume["name"] == "shared-mem" for volume in spec.get("volumes", ())):
        return
    memory = (container_amounts(ray, "requests") | container_amounts(ray, "limits")).get("memory")
    empty_dir = {"medium": "Memory"} | ({"sizeLimit": memory} if memory else {})
    spec.setdefault("volumes", []).append({"name": "shared-mem", "emptyDir": empty_dir})
