"""What a pool says to whoever waits. No message names another tenant, or anything of theirs."""

from collections import defaultdict
from collections.abc import Sequence

from raytide.meta.cause import Cause
from raytide.meta.times import timestamp
from raytide.pool.room import Room
from raytide.pool.snapshot import Claim, Pool, Worker, waiting_of

RECLAIMING, PREEMPTING, HAS_ROOM, IN_TURN = "Reclaiming", "Preempting", "HasRoom", "WaitsItsTurn"
NO_IDLE_WORKER, NO_FIT, NO_NODE = "NoIdleWorker", "IdleWorkersDoNotFit", "NoNodeFits"
BACKED_OFF, NOT_JUDGED, NOT_COVERED = "BackedOff", "DependsOnOtherPods", "NamespaceNotSelected"
SHARE_LIMIT, GIVING_WAY = "ShareLimit", "GivingWay"
# The reasons of claims that are about to be bound.
SERVED = (RECLAIMING, HAS_ROOM)

ROOM_IS_FREE = Cause(HAS_ROOM, "there is room for it, which the scheduler has yet to give it")
ROOM_IS_CLEARING = Cause(RECLAIMING, "a Pod that holds the room for it is on its way out")
WAITS_ITS_TURN = Cause(IN_TURN, "other Pods of its namespace get room first")
_ONLY_WARM = "it takes only workers that are past their own idle timeout, and none of them fits"
DEPENDS_ON_PODS = Cause(NOT_JUDGED, f"it has Pod affinity or a spread rule, so {_ONLY_WARM}")
OUTSIDE = Cause(NOT_COVERED, f"no pool selects its namespace, so {_ONLY_WARM}")
TOO_VARIED = Cause(NOT_JUDGED, "its gang has too many different kinds of Pod")
_TOO_FEW = "too few on one node or card, or with too little CPU or memory"
_TOO_FEW_FOR_GANG = "too few for all of its gang"


def preempting(deadline: float) -> Cause:
    latest = timestamp(deadline)
    return Cause(PREEMPTING, f"a borrower's worker is draining, and is deleted by {latest}")


def backed_off(until: float) -> Cause:
    message = "room was free for a Pod like it, and the scheduler did not put it there"
    return Cause(BACKED_OFF, f"{message}; no worker is drained for it before {timestamp(until)}")


def share_limit(pool: Pool, namespace: str) -> Cause:
    share = pool.shares[namespace]
    where = f"share {share.name} of GPUPool {pool.name}"
    return Cause(SHARE_LIMIT, f"it would take {where} past its maxGPUs of {share.max_gpus}")


def no_room(claim: Claim, pools: Sequence[Pool], idle: Sequence[Worker]) -> Cause:
    """Says why no choice of these idle workers makes room for a claim."""
    pod = claim.pods[0]
    constraints = waiting_of(pod).constraints
    nodes = {name: node for pool in pools for name, node in pool.nodes.items()}
    obstacles = {name: constraints.obstacle(node) for name, node in nodes.items()}
    empty = (Room.of(nodes[name]) for name, obstacle in obstacles.items() if not obstacle)
    too_few = _TOO_FEW_FOR_GANG if claim.pods[1:] else _TOO_FEW
    gpus = defaultdict[str, float](float)
    for worker in idle:
        if (node := worker.pods[0].node) in obstacles:
            gpus[obstacles[node] or too_few] += worker.gpus
    where = "; ".join(f"{count:.4g} {obstacle}" for obstacle, count in sorted(gpus.items()))
    if all(room.fit(pod.requests, constraints.cards) is None for room in empty):
        idle_ones = f". Idle GPUs: {where}" if where else ""
        return Cause(
            NO_NODE, f"no node of the pool would hold it, even if it were empty{idle_ones}"
        )
    if not gpus:
        return Cause(NO_IDLE_WORKER, "no worker is idle and free to go")
    return Cause(NO_FIT, f"draining the idle workers would make no room for it. Idle GPUs: {where}")
