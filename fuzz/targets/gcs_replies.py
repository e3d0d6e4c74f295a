"""The GCS's state and a raylet's load, which users' code fills, through to the scale request."""

import contextlib
from functools import cache
from typing import Any

from google.protobuf.message import DecodeError

from fuzz.choices import Choices, raw_seed
from fuzz.edits import edited
from fuzz.examples import example_cluster
from raytide.api.raycluster.spec import RayCluster
from raytide.pods.containers import Container
from raytide.pods.summary import Pod
from raytide.protocol import gangs
from raytide.protocol.report import REPORT_KEY, read_report
from raytide.validation.raycluster import parse_cluster
from raytide_autoscaler.gcs import decode, encode, loads
from raytide_autoscaler.gcs.schema import messages
from raytide_autoscaler.plan.decide import ScalingInputs, ScalingPlan, decide
from raytide_autoscaler.plan.state import AutoscalerState
from raytide_autoscaler.reporting.report import StartTimes, build_report, kept_workers

_RULE = {"label_key": "zone", "operator": 2, "label_values": ["a"]}
_TASK = {"resources_bundle": {"CPU": 1.0, "GPU": 0.5}}
_PICKY = _TASK | {"label_selectors": [{"label_constraints": [_RULE]}]}
_IN_BUNDLE = {"resources_bundle": {f"CPU_group_{'4f' * 18}": 1.0}}
_NODE = {
    "node_id": "n",
    "instance_id": "worker",
    "status": 1,
    "idle_duration_ms": 0,
    "total_resources": {"CPU": 2.0, "GPU": 1.0, f"CPU_group_{'4f' * 18}": 1.0},
    "available_resources": {"CPU": 1.0, "GPU": 0.5},
    "labels": {"zone": "a"},
    "dynamic_labels": {f"_PG_{'4f' * 18}": ""},
    "node_activity": ["Busy workers on node."],
}
_STATE = {
    "last_seen_autoscaler_state_version": 1,
    "node_states": [_NODE, {"instance_id": "head", "status": 3, "total_resources": {"CPU": 1.0}}],
    "pending_resource_requests": [{"request": r, "count": 3} for r in (_TASK, _PICKY, _IN_BUNDLE)],
    "pending_gang_resource_requests": [
        {"details": "9c:STRICT_SPREAD|PENDING", "requests": [_TASK, _TASK]},
        {"details": "7d:PACK|PENDING", "bundle_selectors": [{"resource_requests": [_PICKY]}]},
    ],
    "cluster_resource_constraints": [{"resource_requests": [{"request": _TASK, "count": 2}]}],
}
_COUNTS = {"num_ready_requests_queued": 1, "num_infeasible_requests_queued": 1, "backlog_size": 9}
_DEMAND = {"shape": _TASK["resources_bundle"], "label_selectors": _PICKY["label_selectors"]}
_LOAD = {
    "resources_total": _NODE["total_resources"],
    "resources_available": _NODE["available_resources"],
    "resource_load_by_shape": {"resource_demands": [_DEMAND | _COUNTS]},
    "idle_duration_ms": 0,
    "is_draining": False,
}


def seeds() -> list[bytes]:
    return [b"\0", raw_seed(_state_of(_STATE).SerializeToString())]


def check(data: bytes) -> None:
    choices = Choices(data)
    raw = choices.raw()
    sent = _state_of(edited(_STATE, choices)).SerializeToString() if raw is None else raw
    try:
        state = messages.ClusterResourceState.FromString(sent)
    except DecodeError:
        return
    if raw is None:
        _check_plan(state)
        load = messages.ResourcesData()
        _fill(load, edited(_LOAD, choices))
        state = loads.with_loads(state, dict.fromkeys(loads.live_node_ids(state), load))
    _check_plan(state)


def _check_plan(state: Any) -> None:
    cluster, ray, planner_state = _cluster(), decode.ray_state(state), AutoscalerState()
    pods = [_pod("head", cluster.head.name), _pod("worker", cluster.workers[0].name)]
    # Only the second round launches, once the demand has lasted.
    for now in (0, 10):
        plan = decide(ScalingInputs(cluster, pods, ray, now), planner_state)
        planner_state = plan.state
    for group in cluster.workers:
        assert group.floor <= plan.request.groups[group.name].replicas <= group.ceiling
    assert gangs.read_gang_requests(gangs.write_gang_requests(plan.request.gangs)) == list(
        plan.request.gangs
    )
    encode.autoscaling_state(plan).SerializeToString()
    _check_report(plan)


def _check_report(plan: ScalingPlan) -> None:
    kept = list(kept_workers(plan, ()))
    report = build_report(plan, kept, StartTimes().with_waits(plan, 0).with_kept(kept, 0), [], 10)
    assert read_report({"data": {REPORT_KEY: report.model_dump_json(exclude_none=True)}}) == report


@cache
def _cluster() -> RayCluster:
    return parse_cluster(example_cluster("scale-from-zero"))


def _pod(name: str, group: str) -> Pod:
    ray = Container(ever_ran=True, ready=True)
    return Pod(name=name, group=group, replica=name, hosts=1, scheduled=True, ready=True, ray=ray)


def _state_of(document: object) -> Any:
    state = messages.ClusterResourceState()
    _fill(state, document)
    return state


def _fill(message: Any, document: object) -> None:
    """Sets the fields whose values protobuf can hold, and passes over the others."""
    for name, value in document.items() if isinstance(document, dict) else ():
        if name not in list(message.DESCRIPTOR.fields_by_name):
            continue
        field = getattr(message, name)
        with contextlib.suppress(TypeError, ValueError, OverflowError, SystemError):
            if hasattr(field, "add"):
                for item in value if isinstance(value, list) else ():
                    _fill(field.add(), item)
            elif hasattr(field, "DESCRIPTOR"):
                _fill(field, value)
            elif hasattr(field, "update"):
                field.update(dict(value))
            elif hasattr(field, "extend"):
                field.extend(value)
            else:
                setattr(message, name, str(value).encode() if name == "node_id" else value)
