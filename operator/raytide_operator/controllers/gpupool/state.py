"""What the controller remembers of a GPUPool."""

from collections import defaultdict
from dataclasses import dataclass, field

from raytide.api.gpupool.spec import GpuPoolSpec
from raytide.meta.cause import Cause
from raytide_operator.controllers.gpupool.plan.accounts import Account, ByState
from raytide_operator.runtime.object_store import CachedObject


@dataclass
class PoolState:
    # The last spec that could be read, and why the present one cannot.
    spec: GpuPoolSpec | None = None
    generation: int = 0
    invalid: Cause | None = None
    account: Account | None = None
    counted_at: float = 0.0
    # The GPU-seconds of earlier leaders, from the status, and those of this one.
    stored_seconds: ByState | None = None
    seconds: ByState = field(default_factory=lambda: defaultdict(float))
    written_at: float = 0.0

    @property
    def total_seconds(self) -> ByState:
        stored = self.stored_seconds or {}
        return stored | {key: stored.get(key, 0) + own for key, own in self.seconds.items()}

    def count(self, account: Account | None, now: float) -> None:
        """Adds up the last account's GPU-seconds, and takes the next."""
        for key, gpus in self.account.gpus.items() if self.account else ():
            self.seconds[key] += gpus * (now - self.counted_at)
        self.account, self.counted_at = account, now

    def forget_counts(self) -> None:
        """Forgets what the next leader will count, or has counted."""
        self.account = self.stored_seconds = None
        self.seconds.clear()


CachedPool = CachedObject[PoolState]
