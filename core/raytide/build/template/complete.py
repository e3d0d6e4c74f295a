"""Completes a group's Pod template with the containers, variables and volumes that Ray needs."""

from raytide.api.raycluster.groups import GroupSpec, HeadGroupSpec
from raytide.build import auth, fault_tolerance, tls
from raytide.build.agent import add_agent
from raytide.build.blueprint import Blueprint
from raytide.build.container import variables, volumes
from raytide.build.metadata import pod_metadata
from raytide.build.ray_container import command, environment, signals
from raytide.build.ray_container.probes import add_probes
from raytide.build.sidecar.container import add_sidecar
from raytide.build.sidecar.raytide import PORT_NAME as SIDECAR_PORT_NAME
from raytide.build.template.collector import add_collector
from raytide.build.template.gpu_fraction import add_gpu_fraction, load_start_hook
from raytide.build.template.gpus import add_gpus
from raytide.build.template.protection import protection_annotations
from raytide.build.template.serve import add_serve, load_middleware
from raytide.meta import keys, names, shell
from raytide.meta.base import Json, copy_without_nulls
from raytide.rayconfig import users_command
from raytide.rayconfig.ports import ports_of

_WAIT_RESOURCES = {"cpu": "200m", "memory": "64Mi"}
_PROBES_AND_HOOKS = ("startupProbe", "readinessProbe", "livenessProbe", "lifecycle")


def completed_template(blueprint: Blueprint, group: GroupSpec) -> Json:
    """Returns a new `metadata` and `spec`, with everything that all Pods of the group share."""
    cluster, spec = blueprint.cluster, _without_blanks(group.pod_spec)
    pod = {"metadata": _completed_metadata(blueprint, group), "spec": spec}
    is_head = isinstance(group, HeadGroupSpec)
    (fault_tolerance.configure_head if is_head else fault_tolerance.configure_worker)(pod, cluster)
    _complete_spec(spec, blueprint, group)
    add_gpus(pod, blueprint, group)
    add_gpu_fraction(pod, cluster, group)
    add_serve(pod, cluster, group)
    # Each Pod must be one Ray node, or a drained worker could restart before it is deleted.
    # As under KubeRay, the head gets the same policy if the spec asks for autoscaler v2.
    if cluster.autoscaled and (not is_head or cluster.autoscaler_options.version == "v2"):
        spec.setdefault("restartPolicy", "Never")
    if is_head:
        _add_head_sidecars(pod, blueprint)
    _add_scrape_annotations(pod, blueprint)
    return pod


def _add_head_sidecars(pod: Json, blueprint: Blueprint) -> None:
    """Adds the autoscaler and the agent, if the cluster has them."""
    cluster = blueprint.cluster
    if cluster.autoscaled:
        add_sidecar(pod, blueprint)
    if agent := cluster.metadata.annotations.get(keys.AGENT_ANNOTATION):
        add_agent(pod, blueprint, agent)
    if (cluster.autoscaled or agent) and pod["spec"].get("restartPolicy") == "Never":
        # A sidecar has to come back after a crash. Ray's exit still ends the Pod.
        pod["spec"]["restartPolicy"] = "OnFailure"
        pod["metadata"]["annotations"][keys.REPLACE_ON_EXIT_ANNOTATION] = "true"


def _without_blanks(template: Json) -> Json:
    """Returns a copy of a Pod's spec, less the empty strings that a Helm chart writes for unset."""
    spec: Json = {key: value for key, value in copy_without_nulls(template).items() if value != ""}
    ray = spec["containers"][0]
    spec["containers"][0] = {k: v for k, v in ray.items() if v != "" or k == "name"}
    if named := [secret for secret in spec.pop("imagePullSecrets", ()) if secret.get("name")]:
        spec["imagePullSecrets"] = named
    return spec


def _completed_metadata(blueprint: Blueprint, group: GroupSpec) -> Json:
    metadata: Json = copy_without_nulls(pod_metadata(blueprint, group))
    if blueprint.cluster.has_true_annotation(keys.OVERWRITE_COMMAND_ANNOTATION):
        metadata["annotations"][keys.OVERWRITE_COMMAND_ANNOTATION] = "true"
    if blueprint.auth.unless_env_from:
        metadata["annotations"][keys.AUTH_MODE_ANNOTATION] = blueprint.auth.recorded
    if blueprint.cluster.protects_from_consolidation:
        metadata["annotations"] |= protection_annotations(group, protected=True)
    return metadata


def _complete_spec(spec: Json, blueprint: Blueprint, group: GroupSpec) -> None:
    """Adds Ray's command, auth, TLS, variables, probes, ports and volumes to the Pod's spec."""
    ray = spec["containers"][0]
    for init_container in spec.get("initContainers", ()):
        variables.add_missing(init_container, environment.head_host_env(blueprint))
    auth.add_auth(spec, blueprint.auth, blueprint.cluster.name)
    _set_command(spec, blueprint, group)
    if blueprint.cluster.uses_tls:
        tls.add_certificate(spec, blueprint, group)
    environment.set_ray_environment(ray, blueprint, group)
    add_probes(ray, blueprint.cluster, group)
    metrics = ports_of(group).metrics
    if metrics and not any(port.get("name") == "metrics" for port in ray.get("ports", ())):
        ray.setdefault("ports", []).append({"name": "metrics", "containerPort": metrics})
    volumes.add_shared_memory(spec, group)
    if collector := blueprint.cluster.collector:
        add_collector(spec, blueprint, group, collector)
    # The Pod of a worker that fails is deleted, and only this keeps its last log lines.
    ray.setdefault("terminationMessagePolicy", "FallbackToLogsOnError")


def _set_command(spec: Json, blueprint: Blueprint, group: GroupSpec) -> None:
    """Sets the Ray container's command unless the user's starts Ray, and adds any init wait."""
    ray, starts_ray = spec["containers"][0], users_command.starts_ray(blueprint.cluster, group)
    if not starts_ray:
        ray["command"] = [*signals.FORWARDER, *command.SHELL]
        last_steps = (load_middleware(blueprint.cluster), load_start_hook(group))
        ray["args"] = [command.start_script(blueprint, group, *last_steps)]
    # A user's probe or hook expects a head that is up, and would kill a container that waits.
    if starts_ray or any(field in ray for field in _PROBES_AND_HOOKS):
        _add_wait_container(spec, blueprint, group)


def _add_wait_container(spec: Json, blueprint: Blueprint, group: GroupSpec) -> None:
    """Adds an init container in which a worker waits for its head, unless the template has one."""
    wait, ray = command.wait_for_head_script(blueprint, group), spec["containers"][0]
    if not wait or any(c["name"] == names.WAIT_CONTAINER for c in spec.get("initContainers", ())):
        return
    container = {
        "name": names.WAIT_CONTAINER,
        **_copy_fields(ray, "image", "imagePullPolicy", "securityContext"),
        "command": list(command.SHELL),
        "args": [wait],
        "resources": blueprint.resources(_WAIT_RESOURCES),
    }
    if shell.expands(command.head_address(blueprint, group)):
        container |= _copy_fields(ray, "env", "envFrom")
        variables.add_missing(container, environment.head_host_env(blueprint))
    spec.setdefault("initContainers", []).append(container)


def _copy_fields(container: Json, *fields: str) -> Json:
    return {field: copy_without_nulls(container[field]) for field in fields if field in container}


def _add_scrape_annotations(pod: Json, blueprint: Blueprint) -> None:
    """Adds Prometheus's annotations if enabled. They name one port: the sidecar's, else Ray's."""
    declared = (port for c in pod["spec"]["containers"][::-1] for port in c.get("ports", ()))
    ports = {port.get("name"): port["containerPort"] for port in declared}
    port = ports.get(SIDECAR_PORT_NAME) or ports.get("metrics")
    annotations = pod["metadata"]["annotations"]
    if blueprint.options.scrape_annotations and port and "prometheus.io/scrape" not in annotations:
        annotations |= {"prometheus.io/scrape": "true", "prometheus.io/port": str(port)}
