"""Putting the raylets' own resource loads into the GCS's state, as the GCS does when it polls."""

from collections.abc import Mapping
from typing import Any

from raytide.meta.limits import MAX_NUMBER
from raytide_autoscaler.plan.inventory.ray_state import NodeStatus


def live_node_ids(state: Any) -> set[bytes]:
    return {node.node_id for node in state.node_states if node.status != NodeStatus.DEAD.value}


def with_loads(state: Any, loads: Mapping[bytes, Any]) -> Any:
    """Returns a copy of a ClusterResourceState whose pending tasks and usage are from `loads`.

    `loads` must have every live node. Demand of one moment beside usage of another would count a
    task that has started in between twice.
    """
    fresh = type(state)()
    fresh.CopyFrom(state)
    del fresh.pending_resource_requests[:]
    for node in fresh.node_states:
        if node.status == NodeStatus.DEAD.value:
            continue
        load = loads[node.node_id]
        _set_usage(node, load)
        for demand in load.resource_load_by_shape.resource_demands:
            queued = demand.num_ready_requests_queued + demand.num_infeasible_requests_queued
            if (count := queued + demand.backlog_size) > 0:
                entry = fresh.pending_resource_requests.add(count=min(count, MAX_NUMBER))
                entry.request.resources_bundle.MergeFrom(demand.shape)
                entry.request.label_selectors.extend(demand.label_selectors)
    return fresh


def has_backlog(loads: Mapping[bytes, Any]) -> bool:
    demands = (d for load in loads.values() for d in load.resource_load_by_shape.resource_demands)
    return any(demand.backlog_size > 0 for demand in demands)


def differ(before: Mapping[bytes, Any], after: Mapping[bytes, Any]) -> bool:
    """Whether two readings of the raylets differ in more than how long nodes have been idle."""
    return before.keys() != after.keys() or any(
        _without_idle_time(load) != _without_idle_time(after[node_id])
        for node_id, load in before.items()
    )


def _set_usage(node: Any, load: Any) -> None:
    node.ClearField("total_resources")
    node.ClearField("available_resources")
    node.total_resources.MergeFrom(load.resources_total)
    node.available_resources.MergeFrom(load.resources_available)
    # A drain is never undone, and may have begun since the raylet answered.
    if load.is_draining or node.status == NodeStatus.DRAINING.value:
        status = NodeStatus.DRAINING
    else:
        status = NodeStatus.IDLE if load.idle_duration_ms > 0 else NodeStatus.RUNNING
    node.status = status.value
    node.idle_duration_ms = load.idle_duration_ms if status == NodeStatus.IDLE else 0


def _without_idle_time(load: Any) -> Any:
    copy = type(load)()
    copy.CopyFrom(load)
    copy.DiscardUnknownFields()
    copy.idle_duration_ms = min(load.idle_duration_ms, 1)
    return copy
