"""Deciding when to send Serve its config, and what a proxy's answers say of its Pod."""

from dataclasses import dataclass

from raytide.meta.base import Json
from raytide.protocol.serve import DEPLOY_FAILED, RUNNING, ServeOrder, ServeReport
from raytide.rayconfig import serve_config

_BUSY_PAUSE, _PAUSE_AT_REST = 0.5, 2.0


@dataclass(frozen=True)
class ProxyCheck:
    """A proxy's answer to one health check."""

    healthy: bool
    # Seconds since its last request. Infinite if nothing listens, and None if it does not say.
    idle_seconds: float | None = None
    listens: bool = True


NOT_LISTENING = ProxyCheck(healthy=False, idle_seconds=float("inf"), listens=False)


def config_to_send(order: ServeOrder) -> Json:
    return serve_config.with_capacity(order.config, order.target_capacity, order.replicas)


def is_deployed(order: ServeOrder, configs: dict[str, Json], capacity: object) -> bool:
    """Whether Serve has the order's config already. Sending it again would restart an import.

    Serve keeps initial_replicas as the floor until a capacity of 100 is unset. KubeRay never unsets
    it, so the two count as equal only in what KubeRay may have sent.
    """
    wanted = config_to_send(order)
    shared, ordered = wanted.get("logging_config"), wanted.get("target_capacity")
    is_kuberays = order.only_if_deployed and ordered is None and capacity == 100
    apps = serve_config.applications(wanted)
    return (
        (ordered == capacity or is_kuberays)
        and apps.keys() == configs.keys()
        and all(_same(app, configs[name], shared) for name, app in apps.items())
    )


def _same(app: Json, deployed: Json, logging_config: Json | None) -> bool:
    if logging_config and not app.get("logging_config"):
        app = app | {"logging_config": logging_config}
    return app == deployed


def has_lost_config(order: ServeOrder, configs: dict[str, Json]) -> bool:
    """Whether Serve has none of the applications, as after a restart of the head."""
    return bool(order.config["applications"]) and not configs


def is_drained(order: ServeOrder, check: ProxyCheck, leaving_for: float) -> bool | None:
    """Whether a Pod that has left the Service has no requests, or None if that cannot be told."""
    if check.idle_seconds is None:
        return None
    if min(leaving_for, check.idle_seconds) < order.min_drain_seconds:
        return False
    # The middleware does not see gRPC's requests.
    return None if check.listens and serve_config.has_grpc(order.config) else True


def poll_pause(order: ServeOrder, report: ServeReport | None) -> float:
    """Returns the seconds until the next look: few while the operator waits for a change."""
    if report is None or order.leaving or order.target_capacity is not None:
        return _BUSY_PAUSE
    is_final = all(app.status in (RUNNING, DEPLOY_FAILED) for app in report.applications)
    is_new = report.order != order.id and not order.only_if_deployed
    awaits_proxy = report.head in report.unhealthy and not report.refusal
    return _PAUSE_AT_REST if is_final and not (is_new or awaits_proxy) else _BUSY_PAUSE
