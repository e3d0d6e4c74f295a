"""The scale-up stage: packing the demand onto workers, and launching those that are missing."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from raytide.packing import result
from raytide.packing.demand import Demand, UnconfirmedFit
from raytide.protocol.gangs import GangRequest
from raytide.protocol.request_limits import GangAnnotationBudget
from raytide_autoscaler.plan.gangs.members import GangTriage
from raytide_autoscaler.plan.gangs.replacements import pick_replacements
from raytide_autoscaler.plan.gangs.train import without_early_launches
from raytide_autoscaler.plan.inventory.inputs import ScalingInputs
from raytide_autoscaler.plan.inventory.workers import Group
from raytide_autoscaler.plan.scale_up import placement_groups
from raytide_autoscaler.plan.scale_up.debounce import Proposal, debounce_launches
from raytide_autoscaler.plan.scale_up.group_backoff import GroupStall, track_stalls
from raytide_autoscaler.plan.scale_up.supply import supply_of
from raytide_autoscaler.plan.timers import keys_older_than, start_times

# Work that seems to fit a busy node and waits this long is taken not to fit it.
_DISTRUST_SECONDS = 3.0


@dataclass(frozen=True)
class ScaleUpState:
    stalls: Mapping[str, GroupStall] = field(default_factory=dict)
    # Since when work has seemed to fit a busy node, and Ray has not placed it there.
    unconfirmed_since: Mapping[UnconfirmedFit, float] = field(default_factory=dict)
    # By group: since when request_resources() alone has wanted launches of it.
    requested_since: Mapping[str, float] = field(default_factory=dict)
    proposal: Proposal | None = None
    cache: placement_groups.PlannerCache = (None, None)


@dataclass(frozen=True, kw_only=True)
class ScaleUp:
    packing: result.Plan
    # The replicas to add in this round, by group.
    launches: Mapping[str, int]
    gang_requests: tuple[GangRequest, ...]
    # The placement groups whose gang the annotation has no room for yet.
    deferred_gangs: frozenset[str]
    backed_off: frozenset[str]
    newly_backed_off: Sequence[str]
    # The work that Ray has not placed for a while, although it seems to fit a busy node.
    distrusted: frozenset[UnconfirmedFit]


def plan_scale_up(
    inputs: ScalingInputs, groups: Sequence[Group], gangs: GangTriage, state: ScaleUpState
) -> tuple[ScaleUp, ScaleUpState]:
    """Returns the launches and gang requests that are due, and the workers that work counts on."""
    ray, now, pending = inputs.ray, inputs.now, gangs.pending
    stalls = track_stalls(state.stalls, groups, inputs)
    distrusted = keys_older_than(_DISTRUST_SECONDS, state.unconfirmed_since, now)
    demand = Demand(tasks=ray.tasks, gangs=pending, requested=ray.requested, distrusted=distrusted)
    unbound = frozenset(pod.replica for pod in inputs.pods if not pod.scheduled)
    supply = supply_of(inputs, groups, stalls)
    packing, cache = placement_groups.pack_with_gangs(supply, demand, unbound, gangs, state.cache)
    replacements = pick_replacements(groups, packing.workers | gangs.abandoned)
    packing = replace(packing, workers=packing.workers | replacements)
    requested_since = start_times(state.requested_since, packing.request_launches, now)
    packing = without_early_launches(packing, requested_since, now)

    budget = GangAnnotationBudget(inputs.cluster)
    standing = tuple(filter(budget.take, gangs.requests))
    new, deferred = placement_groups.request_new_gangs(packing, gangs, budget)
    held_back = sum((Counter(request.replicas) for request in deferred), Counter[str]())
    launches = dict(Counter(packing.launches) - held_back)
    proposal = debounce_launches(state.proposal, launches, inputs)
    is_held = gangs.train_run_in_transition or ray.may_be_outdated
    due = proposal is not None and now >= proposal.due and not is_held

    backed_off = [name for name, stall in stalls.items() if stall.backoff_until]
    earlier = {name for name, stall in state.stalls.items() if stall.backoff_until}
    scale_up = ScaleUp(
        packing=packing,
        launches=launches if due else {},
        gang_requests=(*standing, *new) if due else standing,
        deferred_gangs=frozenset(request.placement_group for request in deferred),
        backed_off=frozenset(backed_off),
        newly_backed_off=[name for name in backed_off if name not in earlier],
        distrusted=distrusted & packing.doubtful,
    )
    unconfirmed_since = start_times(state.unconfirmed_since, packing.doubtful, now)
    return scale_up, ScaleUpState(stalls, unconfirmed_since, requested_since, proposal, cache)
