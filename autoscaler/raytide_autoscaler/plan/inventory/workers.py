"""A worker group and its workers, with both Kubernetes' and Ray's view of each."""

from dataclasses import dataclass
from enum import Enum

from raytide.api.raycluster.groups import WorkerGroupSpec
from raytide.packing.supply import Offer
from raytide.pods.summary import Pod
from raytide_autoscaler.plan.inventory.ray_state import RayNode


class Phase(Enum):
    STARTING = "starting"
    BUSY = "busy"
    IDLE = "idle"
    # Takes no new work, and may still hold some.
    DRAINING = "draining"
    DEAD = "dead"


@dataclass(frozen=True)
class Worker:
    """One replica: a Pod, or several that come and go together."""

    pods: tuple[Pod, ...]
    nodes: tuple[RayNode, ...]
    phase: Phase

    @property
    def name(self) -> str:
        return self.pods[0].replica

    @property
    def gang(self) -> str:
        return self.pods[0].gang

    @property
    def superseded(self) -> bool:
        """Whether a rolling update is starting its successor. It then counts as no replica."""
        return any(pod.superseded for pod in self.pods)

    @property
    def is_bound(self) -> bool:
        return all(pod.scheduled for pod in self.pods)

    @property
    def is_blocked(self) -> bool:
        """Whether a Pod is unbound or has a problem. A merely slow worker is not blocked."""
        pods = (pod for pod in self.pods if not pod.scheduling.awaits_lock)
        return any(pod.problem or not pod.scheduled for pod in pods)

    @property
    def is_gated(self) -> bool:
        return any(pod.scheduling.gated for pod in self.pods)

    @property
    def can_be_cancelled(self) -> bool:
        unjoined = (pod.has_no_sign_of_joining for pod in self.pods)
        return not (self.nodes or self.superseded) and all(unjoined)

    @property
    def idle_seconds(self) -> float:
        return min(node.idle_seconds for node in self.nodes)


@dataclass(frozen=True)
class Group:
    spec: WorkerGroupSpec
    # With the resources and labels that a new node of the group will have.
    offer: Offer
    # Without those that are already on their way out.
    workers: tuple[Worker, ...]
    # Replicas that are requested and have no Pods yet.
    uncreated: int
    # Replicas whose Pods or nodes are going or gone, and whose work Ray still takes for running.
    unnoticed_losses: int

    @property
    def name(self) -> str:
        return self.spec.name

    @property
    def uncreated_names(self) -> list[str]:
        return [f"{self.name}/uncreated/{number:05}" for number in range(self.uncreated)]

    def in_phase(self, *phases: Phase) -> list[Worker]:
        return [worker for worker in self.workers if worker.phase in phases]

    @property
    def size(self) -> int:
        """The replicas that count: uncreated ones, and workers neither dead nor superseded."""
        counted = (not w.superseded and w.phase != Phase.DEAD for w in self.workers)
        return sum(counted) + self.uncreated

    @property
    def awaits_successors(self) -> bool:
        return any(worker.superseded for worker in self.workers)
