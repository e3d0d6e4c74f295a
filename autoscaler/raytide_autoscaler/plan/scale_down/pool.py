"""What a GPUPool asks of idle workers: to go before their timeout, or to stay past it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from raytide.packing import result
from raytide.protocol.pool import Reclaim
from raytide_autoscaler.plan.inventory.inputs import ScalingInputs
from raytide_autoscaler.plan.inventory.workers import Group, Phase, Worker

# A warm worker counts towards these limits, so it would keep other work waiting.
_AT_A_LIMIT = (result.GPU_CAP, result.POD_LIMIT)


@dataclass(frozen=True)
class PoolRequests:
    # The idle workers whose GPUs somebody waits for.
    reclaimed: Collection[str] = ()
    may_keep_warm: bool = False

    def keep_warm_seconds(self, worker: Worker) -> int:
        return min(pod.pool.keep_warm_seconds for pod in worker.pods) if self.may_keep_warm else 0


def read_requests(
    inputs: ScalingInputs, groups: Sequence[Group], packing: result.Plan, refused: Mapping[str, str]
) -> PoolRequests:
    """`refused` has the requests that were turned down, by Pod. The pool has chosen again since."""
    reclaimed = {
        worker.name
        for worker, pod, text in _asked(groups)
        if worker.phase == Phase.IDLE
        and refused.get(pod) != text
        and (request := Reclaim.parse(text))
        and inputs.server_time < request.until
        and worker.idle_seconds >= request.min_idle_seconds
    }
    return PoolRequests(reclaimed, not any(w.cause.reason in _AT_A_LIMIT for w in packing.waiting))


def refusals(groups: Sequence[Group], drained: Collection[str]) -> dict[str, str]:
    """Returns, by Pod, the requests for the workers that stay."""
    return {pod: text for worker, pod, text in _asked(groups) if worker.name not in drained}


def _asked(groups: Sequence[Group]) -> Iterator[tuple[Worker, str, str]]:
    for group in groups:
        for worker in group.in_phase(Phase.IDLE, Phase.BUSY):
            yield from ((worker, p.name, p.pool.reclaim) for p in worker.pods if p.pool.reclaim)
