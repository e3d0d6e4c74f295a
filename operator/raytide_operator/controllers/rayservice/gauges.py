"""The gauges of each RayService, under Raytide's names and KubeRay's."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from raytide.api.rayservice.status import (
    ConditionType,
    RayServiceStatus,
    has_our_status,
    read_service_status,
)
from raytide.api.rayservice.upgrade import Phase
from raytide.meta.base import Json, pick
from raytide.meta.times import parse_timestamp
from raytide.protocol.serve import DEPLOY_FAILED, RUNNING, UNHEALTHY
from raytide_operator.controllers.rayservice.state import CachedService
from raytide_operator.controllers.shared.kuberay import is_multikueues

# Each has about ten series, and a scrape is rendered on the event loop.
MAX_SERVICES_PER_NAMESPACE = 500
_FIELDS = ("conditions", "crdRevision", "numServeEndpoints", "upgrade")
_CONDITIONS = (
    *(ConditionType.READY, ConditionType.SPEC_VALID, ConditionType.APPLICATIONS_RUNNING),
    *(ConditionType.UP_TO_DATE, ConditionType.ROLLBACK, ConditionType.AGENT_READY),
    ConditionType.RESOURCE_FAILURE,
)
# A tenant can write its agent's report and the annotation raytide.io/status, so these bound the
# labels that come from them.
_STATUSES = ("NOT_STARTED", "DEPLOYING", RUNNING, DEPLOY_FAILED, UNHEALTHY, "DELETING")
_PHASES = (Phase.STARTING, *Phase.IN_STEPS, *Phase.OVER)
_REASON_LENGTH = 64

_Services = Sequence[tuple[CachedService, RayServiceStatus]]


class ServiceCollector(Collector):
    """Reads the cache at each scrape, so that a series outlives a restart, and not its service."""

    def __init__(
        self, services: Callable[[], Iterable[CachedService]], is_served: Callable[[], bool]
    ) -> None:
        self._services, self._is_served = services, is_served

    def collect(self) -> Iterator[Metric]:
        meaning = "1 while the operator can list RayServices."
        yield GaugeMetricFamily("raytide_service_crd_served", meaning, self._is_served())
        services = [each for each in self._services() if not is_multikueues(each.body)]
        yield _left_to_kuberay(each for each in services if each.state.left_alone)
        ours = (s for s in services if has_our_status(s.body) and not s.state.left_alone)
        shown = [(service, _status(service.body)) for service in _within_limit(ours)]
        yield from _kuberay_gauges(shown)

        suspended = _gauge("suspended", "1 while it is suspended, or waits in a queue.")
        running = []
        for service, status in shown:
            suspended.add_metric(service.key, is_held := _is_suspended(service.body, status))
            if not is_held:
                running.append((service, status))
        yield suspended
        yield from _health_gauges(running)
        yield from _upgrade_gauges(running)


def _within_limit(services: Iterable[CachedService]) -> Iterator[CachedService]:
    """Yields the services that get series: the oldest, so that new ones silence no alert."""
    by_namespace = defaultdict[str, list[CachedService]](list)
    for service in services:
        by_namespace[service.key.namespace].append(service)
    for neighbours in by_namespace.values():
        neighbours.sort(key=lambda each: (each.body["metadata"]["creationTimestamp"], each.key))
        yield from neighbours[:MAX_SERVICES_PER_NAMESPACE]


def _status(body: Json) -> RayServiceStatus:
    """Parses the status without the parts about its clusters, which are large."""
    return read_service_status(body | {"status": pick(body["status"], *_FIELDS)})


def _is_suspended(body: Json, status: RayServiceStatus) -> bool:
    """Whether the service is not meant to serve. Kueue suspends its rayClusterConfig."""
    cluster = (body.get("spec") or {}).get("rayClusterConfig") or {}
    waits = status.condition(ConditionType.APPLICATIONS_RUNNING)
    return (
        any(map(status.is_true, (ConditionType.SUSPENDING, ConditionType.SUSPENDED)))
        or cluster.get("suspend") is True
        or bool(waits and waits.reason == "Queued")
    )


def _gauge(name: str, meaning: str, *labels: str) -> GaugeMetricFamily:
    identity = ("namespace", "ray_service")
    return GaugeMetricFamily(f"raytide_service_{name}", meaning, labels=identity + labels)


def _left_to_kuberay(services: Iterable[CachedService]) -> Metric:
    meaning = "RayServices that Raytide does not run."
    left = GaugeMetricFamily("raytide_services_left_to_kuberay", meaning, labels=["namespace"])
    for namespace, count in Counter(service.key.namespace for service in services).items():
        left.add_metric([namespace], count)
    return left


def _health_gauges(services: _Services) -> tuple[Metric, ...]:
    endpoints = _gauge("endpoints", "Pods that take its requests.")
    conditions = _gauge("condition", "1 while the condition is true.", "condition", "reason")
    applications = _gauge("applications", "Serve's applications by status.", "role", "status")
    for service, status in services:
        endpoints.add_metric(service.key, status.num_serve_endpoints)
        for found in filter(None, map(status.condition, _CONDITIONS)):
            labels = [*service.key, found.type, found.reason[:_REASON_LENGTH]]
            conditions.add_metric(labels, found.status == "True")
        for role in ("active", "pending"):
            for word, count in _count_applications(service.body, role).items():
                applications.add_metric([*service.key, role, word], count)
    return endpoints, conditions, applications


def _count_applications(body: Json, role: str) -> Counter[str]:
    cluster = body["status"].get(f"{role}ServiceStatus") or {}
    words = (app.get("status") for app in (cluster.get("applicationStatuses") or {}).values())
    return Counter(word if word in _STATUSES else "UNKNOWN" for word in words)


def _upgrade_gauges(services: _Services) -> tuple[Metric, ...]:
    step = _gauge("upgrade_step", "The number of its upgrade's step, in this phase.", "phase")
    steps = _gauge("upgrade_steps", "The steps that are planned for that phase, or 0.")
    start = _gauge("upgrade_start_timestamp_seconds", "When its upgrade began.")
    for service, status in services:
        if status.upgrade and status.upgrade.phase in _PHASES:
            step.add_metric([*service.key, status.upgrade.phase], status.upgrade.step)
            steps.add_metric(service.key, status.upgrade.steps)
        found = status.condition(ConditionType.UPGRADE)
        since = parse_timestamp(found.last_transition_time) if found else None
        if found and since and found.status == "True":
            start.add_metric(service.key, since)
    return step, steps, start


def _kuberay_gauges(services: _Services) -> tuple[Metric, ...]:
    def gauge(name: str, meaning: str, *labels: str) -> GaugeMetricFamily:
        identity = ("name", "namespace", "uid")
        return GaugeMetricFamily(f"kuberay_service_{name}", meaning, labels=identity + labels)

    info = gauge("info", "1 for each RayService.")
    conditions = {
        kind: gauge(f"condition_{name}", f"1 for the value of {kind}.", "condition")
        for name, kind in (
            ("ready", ConditionType.READY),
            ("upgrade_in_progress", ConditionType.UPGRADE),
        )
    }
    for service, status in services:
        identity = (service.key.name, service.key.namespace, service.uid)
        info.add_metric(identity, 1)
        for kind, family in conditions.items():
            family.add_metric([*identity, str(status.is_true(kind)).lower()], 1)
    return info, *conditions.values()
