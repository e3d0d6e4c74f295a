"""Parsing a RayCluster, with every check that the CRD's schema cannot make.

The CRD's own rules are repeated here, since an older CRD or KubeRay's may be installed.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain

from pydantic import BaseModel, ValidationError

from raytide.api.raycluster.extension_fields import with_annotated_fields
from raytide.api.raycluster.gang_options import VOLCANO
from raytide.api.raycluster.gpu_profiles import GpuProfile
from raytide.api.raycluster.groups import MAX_PODS, MAX_PODS_PER_GROUP, GroupSpec, WorkerGroupSpec
from raytide.api.raycluster.spec import RayCluster
from raytide.api.raycluster.spec_limits import limit_error
from raytide.gpu import requests as gpu_requests
from raytide.meta import keys, names, shell
from raytide.meta.base import Json
from raytide.meta.errors import FieldError, SpecError, field_errors, prefixed
from raytide.meta.limits import quoted
from raytide.rayconfig.kueue import queue_of
from raytide.rayconfig.operator_defaults import OperatorDefaults
from raytide.rayconfig.ports import ports_of
from raytide.rayconfig.resources import FLAGS, ray_resources
from raytide.validation import pod_template
from raytide.validation.gpu_checks import gpu_request_errors, scheduling_errors
from raytide.validation.gpu_fraction import gpu_fraction_errors
from raytide.validation.option_checks import option_errors

_FLAG = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]*")
_LABEL_VALUE = re.compile(r"([A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?)?")
_LABEL_KEY = re.compile(rf"([a-z0-9]([-a-z0-9.]{{0,251}}[a-z0-9])?/)?(?=.){_LABEL_VALUE.pattern}")


def parse_cluster(body: Json, defaults: OperatorDefaults | None = None) -> RayCluster:
    """Parses a RayCluster with every check, so that builders can trust it. Raises SpecError."""
    defaults = defaults or OperatorDefaults()
    cluster = parse_for_planning(body, defaults.gpu_profile)
    _raise_if_any(_operator_only_errors(cluster, defaults.backend_of(cluster)))
    return cluster


def parse_for_planning(body: Json, profile: GpuProfile) -> RayCluster:
    """Parses a RayCluster without the checks on operator settings, which may have changed."""
    cluster = parse_shape(body, profile)
    _raise_if_any(_semantic_errors(cluster))
    return cluster


def parse_shape(body: Json, profile: GpuProfile) -> RayCluster:
    """Parses a RayCluster with only the checks of limits and types, which the others rely on."""
    whole = with_annotated_fields(_check_limits(body))
    whole = body if whole is body else _check_limits(whole)
    try:
        cluster = RayCluster.model_validate(whole, by_name=False)
    except ValidationError as error:
        raise SpecError(field_errors("", error)) from None
    _raise_if_any(_shape_errors(cluster))
    for group in cluster.groups_by_path().values():
        group.set_context(cluster.spec.gpu_profile, profile, queued=bool(queue_of(cluster)))
        if repeated := gpu_requests.repeated_limits(group):
            group.drop_repeated_limits(repeated)
    return cluster


def _check_limits(body: Json) -> Json:
    if error := limit_error(body):
        raise SpecError([error])
    return body


def _raise_if_any(errors: Iterator[FieldError]) -> None:
    if first := next(errors, None):
        raise SpecError(chain([first], errors))


def _shape_errors(cluster: RayCluster) -> Iterator[FieldError]:
    """Yields type errors in the parts that the models keep as dicts, such as Pod templates."""
    options, path = cluster.autoscaler_options, "spec.autoscalerOptions"
    service = cluster.head.head_service or {}
    parts: list[tuple[str, type[BaseModel], object]] = [
        ("spec.headGroupSpec.headService", pod_template.ServiceShape, service),
        (f"{path}.resources", pod_template.Resources, options.resources or {}),
        *((f"{path}.env[{i}]", pod_template.Variable, v) for i, v in enumerate(options.env)),
    ]
    for index, mount in enumerate(options.volume_mounts):
        parts.append((f"{path}.volumeMounts[{index}]", pod_template.Mount, mount))
    for field, group in cluster.groups_by_path().items():
        parts.append((f"{field}.template", pod_template.PodTemplateShape, group.template))
    if collector := cluster.collector:
        path, resources = "spec.historyServerOptions.collectorOptions", collector.resources or {}
        parts.append((f"{path}.resources", pod_template.CollectorResources, resources))
        for index, variable in enumerate(collector.env):
            parts.append((f"{path}.env[{index}]", pod_template.Variable, variable))
    for field, shape, value in parts:
        try:
            shape.model_validate(value, by_name=False)
        except ValidationError as error:
            yield from field_errors(field, error)


def _semantic_errors(cluster: RayCluster) -> Iterator[FieldError]:
    """Yields the errors in a well-typed spec's values, whatever the operator's settings."""
    uses = Counter(group.name for group in cluster.workers)
    for path, group in cluster.groups_by_path().items():
        errors = list(_start_param_errors(group)) or list(_resource_and_port_errors(group))
        errors += (*_label_errors(group), *gpu_request_errors(group))
        if isinstance(group, WorkerGroupSpec):
            errors += _worker_group_errors(cluster, group, uses[group.name])
        yield from prefixed(path, errors)
    yield from option_errors(cluster)


def _operator_only_errors(cluster: RayCluster, backend: str) -> Iterator[FieldError]:
    """Yields the errors that depend on the operator's settings or release, and too many Pods."""
    for path, group in cluster.groups_by_path().items():
        yield from prefixed(path, scheduling_errors(group, backend))
        yield from prefixed(path, gpu_fraction_errors(cluster, group))
    # With autoscaling, the autoscaler writes replicas, and that must never make a spec invalid.
    if (pods := sum(cluster.base_replicas(g) * g.hosts for g in cluster.workers)) > MAX_PODS:
        cause = f"ask for {pods} Pods, and the limit is {MAX_PODS}"
        yield FieldError("spec.workerGroupSpecs", cause)
    labels = cluster.metadata.labels if backend == VOLCANO else {}
    if labels.get(keys.TOPOLOGY_MODE_LABEL, "hard") not in ("hard", "soft"):
        yield FieldError(f"metadata.labels[{keys.TOPOLOGY_MODE_LABEL}]", "must be hard or soft")
    if not re.fullmatch("[0-9]{1,9}", labels.get(keys.TOPOLOGY_TIER_LABEL, "1")):
        yield FieldError(f"metadata.labels[{keys.TOPOLOGY_TIER_LABEL}]", "must be a whole number")


def _start_param_errors(group: GroupSpec) -> Iterator[FieldError]:
    for flag, value in group.start_params.items():
        field = f"rayStartParams.{flag}"
        if not _FLAG.fullmatch(flag):
            cause = "is not a flag's name: write num-cpus, say, with no leading dashes"
            yield FieldError(field, cause)
        elif flag == "labels":
            yield FieldError(field, "use the group's labels field, which the autoscaler can read")
        elif group.resources and flag in (*FLAGS.values(), "resources"):
            yield FieldError(field, "cannot be combined with the group's resources field")
        try:
            shell.shell_word(value)
        except ValueError as error:
            yield FieldError(field, str(error))


def _resource_and_port_errors(group: GroupSpec) -> Iterator[FieldError]:
    for derive in (ray_resources, ports_of):
        try:
            derive(group)
        except SpecError as error:
            yield from error.errors


def _label_errors(group: GroupSpec) -> Iterator[FieldError]:
    for key, value in group.labels.items():
        if not (_LABEL_KEY.fullmatch(key) and _LABEL_VALUE.fullmatch(value)):
            label = quoted(f"{key}={value}")
            yield FieldError(f"labels.{key}", f"{label} is not a valid Kubernetes label")


def _worker_group_errors(
    cluster: RayCluster, group: WorkerGroupSpec, uses_of_name: int
) -> Iterator[FieldError]:
    if uses_of_name > 1:
        yield FieldError("groupName", f"{group.name} is the name of more than one group")
    if group.name == names.HEAD_GROUP:
        yield FieldError("groupName", f"{names.HEAD_GROUP} is the name of the head's group")
    if group.min_replicas > group.max_replicas:
        yield FieldError("minReplicas", "must not be above maxReplicas")
    written = 0 if cluster.autoscaled else min(group.replicas, group.max_replicas)
    if max(group.min_replicas, written) * group.hosts > MAX_PODS_PER_GROUP:
        yield FieldError("numOfHosts", f"a group can have at most {MAX_PODS_PER_GROUP} Pods")
