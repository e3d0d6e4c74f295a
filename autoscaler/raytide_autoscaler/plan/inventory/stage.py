"""The first stage: matching Pods with Ray nodes, to find each group's workers and their phases."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from raytide.api.raycluster.groups import WorkerGroupSpec
from raytide.api.raycluster.spec import RayCluster, RayClusterSpec
from raytide.meta.names import HEAD_GROUP
from raytide.packing.offers import GROUP_LABEL, assumed_units, offers_of
from raytide.packing.supply import Offer
from raytide.pods.summary import Pod, replicas_of
from raytide.protocol.request_limits import within_pod_limit
from raytide.protocol.scale_request import cancelled_workers, gang_requests
from raytide.rayconfig.hashes import current_template_hashes, template_hash
from raytide.rayconfig.resources import GPU
from raytide_autoscaler.plan.inventory.inputs import ScalingInputs
from raytide_autoscaler.plan.inventory.ray_state import BUNDLE_RESOURCE, NodeStatus, RayNode
from raytide_autoscaler.plan.inventory.workers import Group, Phase, Worker
from raytide_autoscaler.plan.timers import start_times

# A worker whose Ray has started and is still unknown to the GCS by then belongs to a dead head.
_LOST_SECONDS = 30.0
# The same, where all we know is that its Pod is older than the head's.
_PRESUMED_LOST_SECONDS = 120.0
# A head and its first workers are created in one reconcile, in any order.
_SAME_RECONCILE_SECONDS = 5.0
_NODES_SAMPLED = 8


@dataclass(frozen=True)
class InventoryState:
    # By Pod: since when it has been missing from the GCS.
    unregistered_since: Mapping[str, float] = field(default_factory=dict)
    # The offers are cached while the spec is the same object: it changes far less often than Ray.
    spec: RayClusterSpec | None = None
    offers: Sequence[Offer] = ()
    # By template hash: the GPU units of the newest worker that has asked for a fraction.
    fractions: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True)
class Inventory:
    groups: Sequence[Group]
    # The Pods that were cancelled earlier and from which Ray has still not joined.
    cancelled: frozenset[str]


def take_inventory(
    inputs: ScalingInputs, state: InventoryState
) -> tuple[Inventory, InventoryState]:
    """Returns each group with its workers, leaving out those that are already being removed."""
    cluster, pods, node_of = inputs.cluster, inputs.pods, inputs.ray.node_by_pod
    timeouts = _unregistered_pods(pods, node_of)
    since = start_times(state.unregistered_since, timeouts, inputs.now)
    lost = {name for name, start in since.items() if inputs.now - start >= timeouts[name]}
    offers = state.offers if state.spec is cluster.spec else offers_of(cluster)
    listed = cancelled_workers(cluster) - node_of.keys()
    unjoined = (pod for pod in pods if pod.name in listed and pod.has_no_sign_of_joining)
    cancelled = {pod.name for pod in unjoined if not pod.terminating}
    groups, lost_nodes, pods_of = [], _count_lost_nodes(pods, node_of), defaultdict(list)
    for pod in pods:
        pods_of[pod.group].append(pod)
    fractions = _latest_fractions(cluster.workers, pods_of, node_of, state.fractions)
    for spec, declared in zip(cluster.workers, offers, strict=True):
        to_delete = frozenset(spec.scale_strategy.workers_to_delete)
        workers = tuple(
            _worker_of(replica, node_of, lost)
            for replica in replicas_of(pods_of[spec.name])
            if not spec.suspend and _is_staying(replica, to_delete, cancelled)
        )
        offer = _with_detected_resources(declared, spec, pods_of[spec.name], node_of)
        if spec.asks_for_gpu_fraction and (units := fractions.get(template_hash(spec))):
            offer = replace(offer, resources={**offer.resources, GPU: units})
        uncreated = _count_uncreated(cluster, spec, [w for w in workers if not w.superseded])
        losses = math.ceil(lost_nodes[spec.name] / spec.hosts)
        groups.append(Group(spec, offer, workers, uncreated, losses))
    inventory = Inventory(_within_pod_limit(groups), frozenset(cancelled))
    return inventory, InventoryState(since, cluster.spec, offers, fractions)


def _unregistered_pods(pods: Sequence[Pod], node_of: Mapping[str, RayNode]) -> dict[str, float]:
    """Returns the Pods that the GCS should know and does not, each with its timeout in seconds."""
    head_created = max((pod.created for pod in pods if pod.is_head), default=0)
    cutoff = head_created - _SAME_RECONCILE_SECONDS
    return {
        pod.name: _LOST_SECONDS if pod.joined_once else _PRESUMED_LOST_SECONDS
        for pod in pods
        if pod.name not in node_of
        and (pod.joined_once or (pod.ray.ever_ran and pod.created < cutoff))
    }


def _within_pod_limit(groups: Sequence[Group]) -> list[Group]:
    """Drops the uncreated replicas that an edit has requested past the cluster's Pod limit."""
    specs, sizes = [g.spec for g in groups], {g.name: g.size for g in groups}
    created = {g.name: sizes[g.name] - g.uncreated for g in groups}
    allowed = within_pod_limit(specs, sizes, {s.name: max(created[s.name], s.floor) for s in specs})
    # Only an invalid spec has minimums that pass the limit.
    allowed = within_pod_limit(specs, allowed, created)
    return [replace(g, uncreated=allowed[g.name] - created[g.name]) for g in groups]


def _count_lost_nodes(pods: Sequence[Pod], node_of: Mapping[str, RayNode]) -> Counter[str]:
    """Counts, by group, the Ray nodes that hold work and have lost their Pod, or are about to."""
    safe = {pod.name for pod in pods if pod.live and not (pod.retiring and pod.pool.notice)}
    podless = (node_of[name] for name in node_of.keys() - safe)
    return Counter(node.labels.get(GROUP_LABEL, "") for node in podless if node.holds_work)


def _count_uncreated(cluster: RayCluster, spec: WorkerGroupSpec, workers: Sequence[Worker]) -> int:
    """Counts the requested replicas without Pods. A gang's count even if replicas was reset."""
    present = Counter(worker.gang for worker in workers)
    vacant = (r.replicas.get(spec.name, 0) - present[r.name] for r in gang_requests(cluster))
    wanted = max(spec.desired_replicas, len(workers) + sum(n for n in vacant if n > 0))
    return max(0, spec.clamp(wanted) - len(workers))


def _is_staying(pods: Sequence[Pod], to_delete: Collection[str], cancelled: set[str]) -> bool:
    """Whether the operator keeps this replica. It replaces others unless replicas is lowered."""
    if all(pod.name in cancelled for pod in pods):
        return False
    return all(pod.live and not pod.retiring and pod.name not in to_delete for pod in pods)


def _worker_of(pods: tuple[Pod, ...], node_of: Mapping[str, RayNode], lost: set[str]) -> Worker:
    """Combines one replica's Pods with their Ray nodes, and works out its phase."""
    nodes = tuple(node_of[pod.name] for pod in pods if pod.name in node_of)
    alive = [node for node in nodes if node.status != NodeStatus.DEAD]
    if any(pod.name in lost for pod in pods) or not all(node.takes_work for node in nodes):
        phase = Phase.DRAINING if alive else Phase.DEAD
    elif len(nodes) < max(len(pods), pods[0].hosts or 1):
        phase = Phase.STARTING
    else:
        phase = Phase.IDLE if all(n.status == NodeStatus.IDLE for n in nodes) else Phase.BUSY
    return Worker(pods, tuple(alive), phase)


def _with_detected_resources(
    declared: Offer, spec: WorkerGroupSpec, pods: Sequence[Pod], node_of: Mapping[str, RayNode]
) -> Offer:
    """Adds to an offer the resources and labels that Ray has detected on all its recent nodes."""
    current = (None, *current_template_hashes(spec)) if pods else ()
    alike = (pod for pod in pods if pod.template_hash in current and pod.name in node_of)
    newest = sorted(alike, key=lambda pod: -pod.created)
    samples = [node for pod in newest[:_NODES_SAMPLED] if (node := node_of[pod.name]).takes_work]
    # Counting on what only some nodes have would launch worker after worker that lacks it.
    detected = {
        name: min(node.total.get(name, 0) for node in samples)
        for name in (samples[0].total if samples else ())
        if not (name.startswith("node:") or BUNDLE_RESOURCE.fullmatch(name))
    }
    labels = {
        key: value
        for key, value in (samples[0].labels if samples else {}).items()
        if key != "ray.io/node-id" and all(node.labels.get(key) == value for node in samples)
    }
    resources = {**(detected if samples else assumed_units(spec)), **declared.resources}
    return replace(declared, resources=resources, labels={**labels, **declared.labels})


def _latest_fractions(
    groups: Sequence[WorkerGroupSpec],
    pods_of: Mapping[str, Sequence[Pod]],
    node_of: Mapping[str, RayNode],
    before: Mapping[str, int],
) -> dict[str, int]:
    """Returns the GPU units that each template with a fraction was last seen to give.

    The operator may have a newer cardMemory than this autoscaler was started with. Planning with
    the old fraction would launch worker after worker that is too small. A worker that is older
    than the head may have an older one still, so it does not count.
    """
    fractions = {}
    started = max((pod.created for pod in pods_of.get(HEAD_GROUP, ())), default=0)
    for group in (group for group in groups if group.asks_for_gpu_fraction):
        key = template_hash(group)
        newer = (pod for pod in pods_of[group.name] if pod.created >= started)
        joined = (pod for pod in newer if pod.template_hash == key and pod.name in node_of)
        totals = ((pod.created, node_of[pod.name].total.get(GPU)) for pod in joined)
        if units := max((each for each in totals if each[1]), default=(0, before.get(key)))[1]:
            fractions[key] = units
    return fractions
