"""The Events and the counts of hand-overs. No Event names another tenant."""

import logging
from collections import Counter
from collections.abc import Callable

from raytide.meta.times import timestamp
from raytide.pool.progress import RELEASED, UNANSWERED
from raytide.pool.reclaim import Plan
from raytide.pool.snapshot import Snapshot
from raytide.pool.state import HandOver
from raytide_operator.controllers.raycluster.state import CachedCluster
from raytide_operator.runtime.events import EventRecorder, list_pods

log = logging.getLogger(__name__)

PREEMPTED = "preempted"


class Recorder:
    """`cluster` returns the RayCluster that has a UID."""

    def __init__(
        self, events: EventRecorder, cluster: Callable[[str], CachedCluster | None]
    ) -> None:
        self._events, self._cluster = events, cluster
        # By pool and result.
        self.hand_overs = Counter[tuple[str, str]]()

    def record(self, snapshot: Snapshot, plan: Plan) -> None:
        for hand_over in (each for each in plan.begun if each.is_preemption):
            deadline = f"work that still runs at {timestamp(hand_over.request.until)} is killed"
            why = f"a team under its guarantee in GPUPool {hand_over.worker.pool} needs the GPUs"
            if cached := self._cluster(hand_over.worker.cluster):
                note = f"Draining {_pods(hand_over)}, since {why}; {deadline}"
                self._events.warning(cached, "Preempting", note)
        for hand_over, result in plan.results:
            pool = hand_over.worker.pool
            is_taken = hand_over.is_preemption and result == RELEASED
            self.hand_overs[pool, PREEMPTED if is_taken else result] += 1
            if result == RELEASED:
                self._record_release(snapshot, hand_over)
            elif result == UNANSWERED and (cached := self._cluster(hand_over.worker.cluster)):
                note = f"GPUPool {pool} asked for {_pods(hand_over)}, and it has not gone"
                self._events.warning(cached, "ReclaimUnanswered", note)
        for claim in (claim for claim in snapshot.claims if claim.id in plan.failed):
            note = f"{claim.pods[0].name}: {plan.causes[claim.id].message}"
            if cached := self._cluster(claim.cluster):
                self._events.warning(cached, "ReclaimBackedOff", note)
            else:
                log.warning("Pod %s/%s", claim.namespace, note)

    def _record_release(self, snapshot: Snapshot, hand_over: HandOver) -> None:
        worker, pod = hand_over.worker, snapshot.pods.get(hand_over.request.claimant)
        kind = "borrowed" if hand_over.is_preemption else "idle"
        gpus = f"{worker.gpus:.4g} {kind} GPU{'' if worker.gpus == 1 else 's'}"
        if giver := self._cluster(worker.cluster):
            purpose = f"GPUPool {worker.pool} hands its {gpus} to a waiting Pod"
            note = f"Gave up {_pods(hand_over)}: {purpose}"
            self._events.normal(giver, "GPUsHandedOver", note)
        if taker := self._cluster(hand_over.to_cluster):
            purpose = f"Pod {pod.name}" if pod else "a worker"
            note = f"GPUPool {worker.pool} has reclaimed {gpus} for {purpose}"
            self._events.normal(taker, "GPUsReclaimed", note)


def _pods(hand_over: HandOver) -> str:
    return list_pods([pod.name for pod in hand_over.worker.pods])
