"""Deciding what each cluster's agent is to send to Serve, and which proxies it is to ask."""

from raytide.api.rayservice.status import CONFIG_REVERTED
from raytide.api.rayservice.strategy import NEW_CLUSTER, ROLLING
from raytide.api.rayservice.upgrade import Phase
from raytide.meta.base import Json
from raytide.pods.summary import Pod
from raytide.protocol.serve import MAX_PODS, RUNNING, ServeOrder
from raytide.rayconfig import serve_config
from raytide_operator.controllers.rayservice.plan.edits import wants_new_cluster
from raytide_operator.controllers.rayservice.plan.snapshot import Snapshot
from raytide_operator.controllers.rayservice.plan.view import ClusterView


def plan_order(snapshot: Snapshot, view: ClusterView) -> ServeOrder | None:
    """Returns the cluster's order, or None while no config is known for it."""
    if (order := _deployment_order(snapshot, view)) is None:
        return None
    leaving = [pod for pod in _leaving(snapshot, view) if pod.ip]
    asked = [pod for pod in view.live_pods if pod.ip and _needs_label(view, pod)]
    scheme, port = view.proxy.scheme, view.proxy.port
    hosts = {p.name: f"[{p.ip}]" if ":" in p.ip else p.ip for p in (asked + leaving)[:MAX_PODS]}
    return order.but(
        proxies={name: f"{scheme}://{host}:{port}" for name, host in sorted(hosts.items())},
        leaving=sorted(pod.name for pod in leaving if pod.name in hosts),
        min_drain_seconds=snapshot.service.strategy.min_drain,
        lists_work=snapshot.service.strategy.name == ROLLING or _is_in_roll(snapshot, view),
    )


def has_its_order(snapshot: Snapshot, view: ClusterView) -> bool:
    """Whether the cluster's report is on the config and the capacity that it should have now."""
    wanted, stored, report = _deployment_order(snapshot, view), view.order, view.report
    return bool(wanted and stored and report and wanted.id == stored.id == report.order)


def runs_its_config(view: ClusterView) -> bool:
    """Whether Serve has the stored config, and all of its applications run."""
    order, report = view.order, view.report
    if not (order and report and report.order == order.id) or report.refusal:
        return False
    running = {name for name, app in view.applications.items() if app.status == RUNNING}
    return bool(running) and running == serve_config.applications(order.config).keys()


def _deployment_order(snapshot: Snapshot, view: ClusterView) -> ServeOrder | None:
    """Returns the part of an order that Serve gets."""
    stored, written = view.order, snapshot.service.config
    if stored and view.name not in (snapshot.progress.active, snapshot.progress.pending):
        return stored
    config = _new_config(snapshot, view)
    is_confirmed = bool(stored and view.report and view.report.order == stored.id)
    is_guess = config is None and (stored is None or stored.only_if_deployed) and not is_confirmed
    if config is None and (config := stored.config if stored else written) is None:
        return None
    last_good = stored.last_good if stored else None
    if stored and runs_its_config(view):
        last_good = stored.config
    capacity, replicas = (None, {}) if is_guess else _capacity(snapshot, view)
    return ServeOrder(
        id=serve_config.digest([config, capacity, replicas]),
        config=config,
        target_capacity=capacity,
        replicas=replicas,
        only_if_deployed=is_guess,
        last_good=last_good,
    )


def _new_config(snapshot: Snapshot, view: ClusterView) -> Json | None:
    """Returns the config that the cluster is to get, or None if it keeps the one that it has."""
    service, progress, upgrade = snapshot.service, snapshot.progress, snapshot.upgrade_under_way
    if service.errors:
        return None
    if view.name == progress.pending:
        # The steps of a rolling upgrade were planned for the config that it began with.
        is_fixed = upgrade and (upgrade.is_rollback or _is_in_steps(snapshot, view, ROLLING))
        return None if is_fixed and view.order else service.config
    if view.name != progress.active or progress.pending or wants_new_cluster(service, view):
        return None
    if progress.failure and progress.failure.reason == CONFIG_REVERTED:
        return view.order.last_good if view.order else None
    return service.config


def _capacity(snapshot: Snapshot, view: ClusterView) -> tuple[float | None, dict[str, int]]:
    """Returns the cluster's target_capacity, and the replicas at which autoscaling is held."""
    upgrade = snapshot.upgrade_under_way
    planned = upgrade and upgrade.type != NEW_CLUSTER and upgrade.cluster(view.name)
    if not (upgrade and planned) or (upgrade.phase == Phase.STARTING and planned == upgrade.old):
        return None, {}
    fixed = (d for d in planned.deployments if d.replicas and d.min_replicas == d.max_replicas)
    replicas = {deployment.name: deployment.replicas for deployment in fixed}
    # With no replica, requests on a connection that is still open would queue for ever.
    if planned == upgrade.source and not planned.target_capacity and view.order:
        return view.order.target_capacity, view.order.replicas
    return planned.target_capacity, replicas


def _needs_label(view: ClusterView, pod: Pod) -> bool:
    """Whether only its label can keep the Pod out of the Service while it has no proxy."""
    is_probed = pod.serving is not None and pod.serving.probes_proxy
    return pod.is_head or (view.proxy.on_workers and not is_probed)


def _leaving(snapshot: Snapshot, view: ClusterView) -> list[Pod]:
    """Returns the Pods that get no new requests, and that go once their last ones have ended."""
    if view.delete_after is not None and view in snapshot.retired:
        return view.live_pods
    upgrade = snapshot.upgrade_under_way
    if not (upgrade and _is_in_steps(snapshot, view, ROLLING)):
        return []
    if view.name != upgrade.source.ray_cluster_name:
        return []
    candidates = view.workers if upgrade.source.target_capacity else view.live_pods
    return [pod for pod in candidates if pod.uid not in view.endpoint_uids]


def _is_in_roll(snapshot: Snapshot, view: ClusterView) -> bool:
    upgrade = snapshot.upgrade_under_way
    return bool(upgrade and upgrade.type == ROLLING and upgrade.cluster(view.name))


def _is_in_steps(snapshot: Snapshot, view: ClusterView, strategy: str) -> bool:
    upgrade = snapshot.upgrade_under_way
    is_in_steps = upgrade and upgrade.type == strategy and upgrade.phase in Phase.IN_STEPS
    return bool(upgrade and is_in_steps and upgrade.cluster(view.name))
