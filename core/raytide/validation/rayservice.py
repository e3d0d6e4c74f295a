"""Parsing a RayService, with every check that the CRD's schema cannot make.

Parsing never fails. It returns the errors with the service, whose running cluster stays as it is.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import replace

from pydantic import ValidationError

from raytide.api.raycluster.spec import RayCluster
from raytide.api.rayservice.extension_fields import split_annotation
from raytide.api.rayservice.spec import RayService, RayServiceSpec
from raytide.api.rayservice.strategy import INCREMENTAL, ROLLING, STRATEGIES, ClusterUpgradeOptions
from raytide.meta import keys, limits
from raytide.meta.base import Json
from raytide.meta.errors import FieldError, SpecError, field_errors
from raytide.meta.limits import quoted
from raytide.meta.times import parse_duration
from raytide.rayconfig.operator_defaults import OperatorDefaults
from raytide.validation import pod_template
from raytide.validation.owners import name_errors, parse_owned_cluster
from raytide.validation.serve_config import parse_serve_config

CLUSTER_FIELD = "rayClusterConfig"
MAX_SERVICE_BYTES = 64 * 1024
_STRATEGY = "spec.upgradeStrategy"
_OPTIONS = f"{_STRATEGY}.clusterUpgradeOptions"


def parse_service(body: Json, defaults: OperatorDefaults | None = None) -> RayService:
    """Parses a RayService. Its `spec` and `config`, where not None, can be trusted by builders."""
    metadata, fields = body["metadata"], body.get("spec")
    written: Json = fields if isinstance(fields, dict) else {}
    cluster_spec, text = written.get(CLUSTER_FIELD), written.get("serveConfigV2")
    service = RayService(
        # The API server adds five characters to a generateName.
        name=metadata.get("name") or f"{metadata.get('generateName', '')}xxxxx",
        namespace=metadata.get("namespace") or "default",
        uid=metadata.get("uid", ""),
        generation=metadata.get("generation", 1),
        labels=metadata.get("labels") or {},
        suspend=written.get("suspend") is True,
        excludes_head=written.get("excludeHeadPodFromServeSvc") is True,
        cluster_suspend=isinstance(cluster_spec, dict) and cluster_spec.get("suspend") is True,
    )
    errors: list[FieldError] = []
    try:
        service = _with_spec(service, metadata, fields, defaults)
    except SpecError as error:
        errors += error.errors
    try:
        if isinstance(text, str) or not errors:
            service = replace(service, config=parse_serve_config(text or ""))
    except SpecError as error:
        errors += error.errors
    return replace(service, errors=SpecError(errors).errors)


def _with_spec(
    service: RayService, metadata: Json, fields: object, defaults: OperatorDefaults | None
) -> RayService:
    refused = (
        *map(limits.refused_part, (metadata, fields)),
        limits.value_limit_error("spec", fields),
    )
    if any(refused):
        raise SpecError(filter(None, refused))
    if not isinstance(fields, dict):
        raise SpecError.at("spec", "must be a mapping of fields")
    fields, annotations = split_annotation(fields, metadata.get("annotations") or {})
    if not isinstance(cluster_spec := fields.get(CLUSTER_FIELD), dict):
        raise SpecError.at(f"spec.{CLUSTER_FIELD}", "is needed, as the spec of a RayCluster")
    timeout = annotations.get(keys.INITIALIZING_TIMEOUT_ANNOTATION)
    service = replace(
        service,
        annotations=annotations,
        cluster_spec=cluster_spec,
        initializing_timeout=parse_duration(timeout) if timeout else None,
    )
    cluster = parse_owned_cluster(service, CLUSTER_FIELD, cluster_spec, defaults)
    service = replace(service, cluster=cluster, spec=_typed_spec(fields, cluster))
    errors = [*name_errors(service.name), *_cluster_errors(cluster)]
    errors += _strategy_errors(service, cluster)
    if timeout and not service.initializing_timeout:
        field = f"metadata.annotations[{keys.INITIALIZING_TIMEOUT_ANNOTATION}]"
        errors.append(FieldError(field, f"{quoted(timeout)} is not a time such as 30m, or 1800"))
    if errors:
        raise SpecError(errors)
    return service


def _typed_spec(fields: Json, cluster: RayCluster) -> RayServiceSpec:
    given, parent = fields.get("serveService") or {}, "spec"
    if len(json.dumps(given)) > MAX_SERVICE_BYTES:
        raise SpecError.at("spec.serveService", f"is larger than {MAX_SERVICE_BYTES // 1024} KiB")
    try:
        spec = RayServiceSpec.model_validate(fields | {CLUSTER_FIELD: cluster.spec}, by_name=False)
        parent = "spec.serveService"
        pod_template.ServiceShape.model_validate(spec.serve_service or {}, by_name=False)
    except ValidationError as error:
        raise SpecError(field_errors(parent, error)) from None
    return spec


def _cluster_errors(cluster: RayCluster) -> Iterator[FieldError]:
    spec, head_service = cluster.spec, cluster.head.head_service or {}
    forbidden = {
        "authOptions.enableK8sTokenAuth": (
            spec.auth_options and spec.auth_options.enable_k8s_token_auth,
            "is not for a RayService",
        ),
        "headGroupSpec.headService.metadata.name": (
            head_service.get("metadata", {}).get("name"),
            "cannot be set, since each of the service's clusters needs a name of its own",
        ),
        "upgradeStrategy.type": (
            spec.upgrade_strategy and spec.upgrade_strategy.type,
            f"cannot be set: use {_STRATEGY}",
        ),
    }
    for field, (is_set, cause) in forbidden.items():
        if is_set:
            yield FieldError(f"spec.{CLUSTER_FIELD}.{field}", cause)


def _strategy_errors(service: RayService, cluster: RayCluster) -> Iterator[FieldError]:
    strategy = service.strategy
    if strategy.name not in STRATEGIES:
        cause = f"{quoted(strategy.name)} is not one of {', '.join(STRATEGIES)}"
        yield FieldError(f"{_STRATEGY}.type", cause)
    if strategy.name == ROLLING and not any(strategy.limits(100)):
        yield FieldError(f"{_STRATEGY}.maxSurge", "cannot be 0 while maxUnavailable is 0")
    if strategy.name == INCREMENTAL:
        if not cluster.autoscaled:
            field = f"spec.{CLUSTER_FIELD}.enableInTreeAutoscaling"
            yield FieldError(field, f"must be true for {INCREMENTAL}")
        yield from _option_errors(strategy.cluster_upgrade_options or ClusterUpgradeOptions())


def _option_errors(options: ClusterUpgradeOptions) -> Iterator[FieldError]:
    if not 0 < options.surge_percent <= 100:
        yield FieldError(f"{_OPTIONS}.maxSurgePercent", "must be from 1 to 100")
    elif not 0 < (options.step_size_percent or 0) <= options.surge_percent:
        yield FieldError(f"{_OPTIONS}.stepSizePercent", "is needed, from 1 to maxSurgePercent")
    if (options.interval_seconds or 0) <= 0:
        yield FieldError(f"{_OPTIONS}.intervalSeconds", "is needed, from 1 up")
    if not re.fullmatch(r"[a-z0-9][a-z0-9.-]{0,252}", options.gateway_class_name or ""):
        yield FieldError(f"{_OPTIONS}.gatewayClassName", "is needed, as the name of a GatewayClass")
