"""Planning a rolling upgrade from what Serve reports, or saying why there can be none."""

import contextlib
from collections import Counter
from collections.abc import Iterable, Mapping

from pydantic import ConfigDict, TypeAdapter, ValidationError

from raytide.api.raycluster.spec import RayCluster
from raytide.api.rayservice.strategy import NEW_CLUSTER
from raytide.api.rayservice.upgrade import Budget, Phase, PlannedDeployment, Upgrade
from raytide.build.services import serve_ports
from raytide.meta import quantity
from raytide.meta.base import Json
from raytide.meta.cause import Cause
from raytide.pods.summary import replicas_of
from raytide.protocol.serve import Bundles, DeploymentReport
from raytide.rayconfig import detected, serve_config
from raytide.rayconfig.upgrade_obstacles import obstacles_to_rolling
from raytide_operator.controllers.rayservice.plan.rolling import steps
from raytide_operator.controllers.rayservice.plan.rolling.workers import (
    Sizer,
    counted_bounds,
    devices_of,
    has_devices,
)
from raytide_operator.controllers.rayservice.plan.snapshot import Snapshot
from raytide_operator.controllers.rayservice.plan.view import ClusterView

_BUNDLES = TypeAdapter(Bundles, config=ConfigDict(defer_build=True))
USE_NEW_CLUSTER = (
    f"Use {NEW_CLUSTER} for this upgrade, with a change to a Pod template: "
    "it applies an edit of serveConfigV2 alone in place"
)


def why_cannot_roll(snapshot: Snapshot, upgrade: Upgrade, old: ClusterView) -> Cause | None:
    """Returns what rules the upgrade out before anything is started, if anything does."""
    new, config = snapshot.service.cluster, snapshot.service.config
    assert new and config is not None and old.order and old.parsed
    if obstacle := obstacle_to_rolling(old.parsed, old.order.config, new, config):
        return Cause("CannotRoll", f"{obstacle}. {USE_NEW_CLUSTER}")
    left = _quota_left(snapshot.quotas)
    for name, asked in devices_of(new.head).items():
        if asked > left.get(name, asked):
            said = (
                f"the new head needs {asked:g} {name}, and the ResourceQuota leaves {left[name]:g}"
            )
            return Cause("QuotaTooLow", f"{said}. Raise the quota")
    # What new code needs is known only once its head has imported it. Most upgrades change none.
    if _sizes(old.parsed, old.order.config) != _sizes(new, config):
        return None
    planned = plan_steps(snapshot, upgrade, old, new, old.deployments)
    return planned if isinstance(planned, Cause) else None


def obstacle_to_rolling(old: RayCluster, before: Json, new: RayCluster, after: Json) -> str | None:
    """Returns why two clusters with these configs cannot share one Service, if they cannot."""
    for path, cause in (*obstacles_to_rolling(before), *obstacles_to_rolling(after)):
        return f"the config's {path[-1]} {cause}"
    proxies = serve_config.Proxy.of(before), serve_config.Proxy.of(after)
    if proxies[0] != proxies[1] or serve_ports(old.head) != serve_ports(new.head):
        return "the ports change, and one Service leads to both clusters"
    if serve_config.routes(before) != serve_config.routes(after):
        return "the routes change, so some requests would get 404"
    return None


def _sizes(cluster: RayCluster, config: Json) -> object:
    nodes = {g.name: detected.node_resources(g) for g in cluster.groups_by_path().values()}
    arguments = [app.get("args") for app in config["applications"]]
    return nodes, dict(serve_config.deployments(config)), arguments


def plan_steps(
    snapshot: Snapshot,
    upgrade: Upgrade,
    old: ClusterView,
    new: RayCluster,
    of_new: Mapping[str, DeploymentReport],
) -> Upgrade | Cause:
    """Returns the upgrade as its steps begin. `of_new` has the new cluster's deployments."""
    config, of_old = snapshot.service.config, old.deployments
    assert config is not None and old.order and old.parsed
    if max(len(of_old), len(of_new)) > steps.MOST_DEPLOYMENTS:
        message = f"there are more than {steps.MOST_DEPLOYMENTS} deployments. {USE_NEW_CLUSTER}"
        return Cause("TooLargeToPlan", message)
    bounds = counted_bounds(old.parsed, new)
    live = Counter(replica[0].group for replica in replicas_of(old.workers))
    source = upgrade.old.but(
        bounds=bounds,
        workers={each.group_name: live[each.group_name] for each in bounds},
        deployments=_deployments(old.order.config, of_old, of_old),
    )
    target = upgrade.new.but(deployments=_deployments(config, of_new, of_old))
    sizers = Sizer(old.parsed, source), Sizer(new, target)
    budget = _budget(snapshot, source.workers, *sizers)
    count = steps.Steps(budget, *sizers).count(source, target)
    if isinstance(count, Cause):
        return count
    if _uses_gpus_unseen(old, sizers[0]):
        said = "its GPU workers hold work that no deployment asks for, so no step can be planned"
        return Cause("CannotRoll", f"{said}. {USE_NEW_CLUSTER}")
    return upgrade.but(
        phase=Phase.PROGRESSING,
        old=source,
        new=target,
        budget=budget,
        steps=count,
        step_start_time=snapshot.timestamp,
    )


def _deployments(
    config: Json, reports: Mapping[str, DeploymentReport], live: Mapping[str, DeploymentReport]
) -> list[PlannedDeployment]:
    """Returns a cluster's deployments. An autoscaled one is planned at the old cluster's count."""
    written, planned = dict(serve_config.deployments(config)), []
    for key, report in reports.items():
        now, options = live.get(key), written.get(key, {})
        least, most = report.initial_replicas, report.max_replicas
        replicas = max(report.min_replicas, min(now.target if now else least, most))
        if replicas and serve_config.can_pin(options):
            least = most = replicas
        # A deployment without replicas has no placement group to look at.
        bundles = report.bundles or _written_bundles(options) or (now.bundles if now else [])
        planned.append(
            PlannedDeployment(
                name=key,
                replicas=replicas if report is now else max(replicas, least),
                min_replicas=least,
                max_replicas=most,
                bundles=bundles or [report.resources],
            )
        )
    return planned


def _written_bundles(options: Json) -> list[dict[str, float]]:
    try:
        bundles = _BUNDLES.validate_python(options.get("placement_group_bundles"))
    except ValidationError:
        return []
    if options.get("placement_group_strategy") != "STRICT_PACK":
        return bundles
    return [{name: sum(b.get(name, 0) for b in bundles) for bundle in bundles for name in bundle}]


def _budget(snapshot: Snapshot, workers: Mapping[str, int], old: Sizer, new: Sizer) -> Budget:
    count = sum(workers.values())
    steady = max(count, sum((new.workers_at(steps.FULL) or {}).values()))
    surge, unavailable = snapshot.service.strategy.limits(count)
    # Kueue has admitted one cluster's worth of GPUs.
    surge = 0 if snapshot.service.queue else surge
    held, left = steps.devices_asked(old, workers), _quota_left(snapshot.quotas)
    asked = {name for sizer in (old, new) for group in sizer.devices.values() for name in group}
    return Budget(
        workers=steady + surge,
        devices={name: held[name] + left[name] for name in sorted(asked & left.keys())},
        min_available=max(0, 1 - unavailable / max(count, 1)),
    )


def _quota_left(quotas: Iterable[Json]) -> dict[str, float]:
    """Returns what the tightest quota leaves of each resource. One with scopes is skipped."""
    left: dict[str, float] = {}
    for quota in (q for q in quotas if not {"scopes", "scopeSelector"} & q.get("spec", {}).keys()):
        hard, used = (quota.get("status", {}).get(part, {}) for part in ("hard", "used"))
        for key in hard.keys() & used.keys():
            with contextlib.suppress(ValueError):
                name = key.removeprefix("requests.")
                room = float(quantity.parse(hard[key]) - quantity.parse(used[key]))
                left[name] = min(room, left.get(name, room))
    return left


def _uses_gpus_unseen(view: ClusterView, sizer: Sizer) -> bool:
    """Whether replicas start GPU work of their own, which no report says the size of."""
    groups = {group.name for group in sizer.cluster.workers if has_devices(group)}
    is_used = any(pod.group in groups and pod.name in view.occupied for pod in view.workers)
    needed = sizer.workers_at(steps.FULL)
    return is_used and needed is not None and not any(needed.values())
