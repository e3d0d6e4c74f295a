"""From the GCS's messages to the planner's values."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any

from raytide.api import names
from raytide.packing.demand import Gang, LabelRule, Selector, Shape, to_units
from raytide_autoscaler.gcs.schema import INTERNAL_NAMESPACE_PREFIX, LABEL_NOT_IN
from raytide_autoscaler.plan.disuse import Drivers
from raytide_autoscaler.plan.ray_state import BUNDLE_RESOURCE, Node, NodeStatus, RayState

_GANG_ID = re.compile(r"[A-Za-z0-9]{1,63}")
_GANG_LABEL = "_PG_"
_STATUSES = {status.value: status for status in NodeStatus}


def ray_state(state: Any) -> RayState:
    requested = (entry for c in state.cluster_resource_constraints for entry in c.resource_requests)
    pending = _counted(state.pending_resource_requests)
    inside = {shape: count for shape, count in pending.items() if _is_in_a_bundle(shape)}
    return RayState(
        nodes=tuple(map(_node, state.node_states)),
        tasks={shape: count for shape, count in pending.items() if shape not in inside},
        in_bundles=inside,
        gangs=tuple(map(_gang, state.pending_gang_resource_requests)),
        requested=_counted(requested),
        report_version=state.last_seen_autoscaler_state_version,
    )


def timeless(state: Any) -> Any:
    """A copy that equals the last one for as long as nothing happens."""
    copy = type(state)()
    copy.CopyFrom(state)
    copy.DiscardUnknownFields()
    for node in copy.node_states:
        node.idle_duration_ms = 0
    return copy


def drivers(jobs: Iterable[Any]) -> Drivers:
    users = [j for j in jobs if not j.config.ray_namespace.startswith(INTERNAL_NAMESPACE_PREFIX)]
    last_end = max((job.end_time for job in users), default=0)
    return Drivers(attached=not all(job.is_dead for job in users), last_end=last_end)


def _node(node: Any) -> Node:
    # A status that a later Ray adds is taken for busy, which is the safe mistake.
    status = _STATUSES.get(node.status, NodeStatus.RUNNING)
    if status == NodeStatus.DEAD:
        return Node(id=node.node_id, pod=node.instance_id, status=status)
    return Node(
        id=node.node_id,
        pod=node.instance_id,
        status=status,
        idle_seconds=node.idle_duration_ms / 1000,
        total=to_units(node.total_resources),
        free=to_units(node.available_resources),
        labels=dict(node.labels),
        gangs=frozenset(label.removeprefix(_GANG_LABEL) for label in node.dynamic_labels),
        activity=tuple(node.node_activity),
    )


def _counted(entries: Iterable[Any]) -> dict[Shape, int]:
    counts = Counter[Shape]()
    for entry in entries:
        counts[_shape(entry.request)] += entry.count
    return dict(+counts)


def _is_in_a_bundle(shape: Shape) -> bool:
    return any(BUNDLE_RESOURCE.fullmatch(name) for name, _ in shape.amounts)


def _gang(gang: Any) -> Gang:
    identity, _, rest = gang.details.partition(":")
    # It becomes the value of a label.
    identity = identity if _GANG_ID.fullmatch(identity) else names.digest(gang.details)
    # Only the newer form carries label selectors.
    requests = (
        gang.bundle_selectors[0].resource_requests if gang.bundle_selectors else gang.requests
    )
    return Gang(identity, rest.partition("|")[0], tuple(map(_shape, requests)))


def _shape(request: Any) -> Shape:
    return Shape.of(request.resources_bundle, tuple(map(_selector, request.label_selectors)))


def _selector(selector: Any) -> Selector:
    rules = (
        LabelRule(rule.label_key, tuple(sorted(rule.label_values)), rule.operator == LABEL_NOT_IN)
        for rule in selector.label_constraints
    )
    return tuple(sorted(rules))
