"""From the GCS's messages to the planner's values."""

from collections.abc import Iterable, Mapping
from typing import Any

from raytide.meta.limits import shortened
from raytide.packing import result
from raytide.packing.demand import UNIT, Shape
from raytide_autoscaler.gcs import schema
from raytide_autoscaler.gcs.demand import MAX_AMOUNT, DemandReader
from raytide_autoscaler.plan.inventory.ray_state import (
    BUNDLE_RESOURCE,
    Drivers,
    NodeStatus,
    RayNode,
    RayState,
)
from raytide_autoscaler.reporting.actors import Actor

_GANG_LABEL = "_PG_"
# A Serve replica's name holds its application, its deployment and its own id.
_ACTOR_NAME_LENGTH = 250
_STATUSES = {status.value: status for status in NodeStatus}


def ray_state(state: Any) -> RayState:
    """Reads a ClusterResourceState. It raises nothing, whatever the message holds."""
    reader = DemandReader()
    requested = (entry for c in state.cluster_resource_constraints for entry in c.resource_requests)
    pending = reader.count_shapes(result.TASK, state.pending_resource_requests)
    inside = {shape: count for shape, count in pending.items() if _is_in_a_bundle(shape)}
    return RayState(
        nodes=tuple(map(_read_node, state.node_states)),
        tasks={shape: count for shape, count in pending.items() if shape not in inside},
        in_bundles=inside,
        gangs=reader.gangs(state.pending_gang_resource_requests),
        requested=reader.count_shapes(result.REQUEST, requested),
        left_out=reader.left_out,
        report_version=state.last_seen_autoscaler_state_version,
    )


def without_idle_times(state: Any) -> Any:
    """Returns a copy of a state that equals the last one for as long as nothing happens."""
    copy = type(state)()
    copy.CopyFrom(state)
    copy.DiscardUnknownFields()
    for node in copy.node_states:
        node.idle_duration_ms = 0
    return copy


def drivers(jobs: Iterable[Any]) -> Drivers:
    """Reads from the table of jobs whether a user's driver is attached, and when one last ended."""
    internal = schema.INTERNAL_NAMESPACE_PREFIX
    users = [job for job in jobs if not job.config.ray_namespace.startswith(internal)]
    last_end = max((job.end_time for job in users), default=0)
    return Drivers(attached=not all(job.is_dead for job in users), last_end=last_end)


def actor(entry: Any) -> Actor:
    """Reads an ActorTableData, and keeps a bounded amount of it."""
    # A placement group's id that is all ones means none.
    in_a_bundle = bool(entry.placement_group_id.strip(b"\xff"))
    has_tunes_variable = f'"{schema.TUNES_VARIABLE}"' in entry.serialized_runtime_env
    return Actor(
        node=entry.node_id,
        class_name=shortened(entry.class_name),
        module=shortened(entry.function_descriptor.python_function_descriptor.module_name),
        name=shortened(entry.name, _ACTOR_NAME_LENGTH),
        repr_name=shortened(entry.repr_name),
        job=shortened(entry.job_id.hex()),
        detached=entry.is_detached,
        started=entry.start_time / 1000,
        started_by_tune=in_a_bundle and has_tunes_variable,
    )


def submission_id(jobs: Iterable[Any], job: str) -> str | None:
    """Returns the id under which a job was submitted, unless its driver was started otherwise."""
    metadata: Any = next((j.config.metadata for j in jobs if j.job_id.hex() == job), {})
    return shortened(metadata.get(schema.SUBMISSION_ID_KEY) or "") or None


def _read_node(node: Any) -> RayNode:
    # A status that a later Ray adds is taken for busy, which is the safe mistake.
    status = _STATUSES.get(node.status, NodeStatus.RUNNING)
    if status == NodeStatus.DEAD:
        return RayNode(id=node.node_id, pod=node.instance_id, status=status)
    return RayNode(
        id=node.node_id,
        pod=node.instance_id,
        status=status,
        idle_seconds=node.idle_duration_ms / 1000,
        total=_to_units(node.total_resources),
        free=_to_units(node.available_resources),
        labels=dict(node.labels),
        gangs=frozenset(label.removeprefix(_GANG_LABEL) for label in node.dynamic_labels),
        activity=tuple(node.node_activity),
    )


def _to_units(amounts: Mapping[str, float]) -> dict[str, int]:
    """Converts amounts to integer units. One that is negative, NaN or too large becomes 0."""
    return {name: round(n * UNIT) if 0 < n <= MAX_AMOUNT else 0 for name, n in amounts.items()}


def _is_in_a_bundle(shape: Shape) -> bool:
    return any(BUNDLE_RESOURCE.fullmatch(name) for name, _ in shape.amounts)
