"""What `raytide simulate` found. Its JSON is part of the output."""

import math
import statistics
from collections.abc import Sequence

from pydantic import Field

from raytide.meta.base import ApiModel
from raytide_cli.simulation.replay import Measured, Setting


class Run(ApiModel):
    gpus: int
    # With a pool, the timeout of the workers that it does not keep warm.
    idle_timeout_seconds: float
    # Set for a run with a GPUPool.
    keep_warm_seconds: int | None = None
    mean_wait_seconds: float
    p95_wait_seconds: float
    gpu_hours: float
    worker_starts: int
    hand_overs: int

    @property
    def policy(self) -> str:
        if self.keep_warm_seconds is None:
            return f"timeout {self.idle_timeout_seconds:g} s"
        return f"pool, warm for {self.keep_warm_seconds} s" if self.keep_warm_seconds else "pool"


class Simulation(ApiModel):
    tasks: int
    clusters: int
    runs: list[Run] = Field(default_factory=list)


def run_of(setting: Setting, measured: Measured) -> Run:
    return Run(
        gpus=setting.gpus,
        idle_timeout_seconds=setting.idle_timeout,
        keep_warm_seconds=setting.pool.keep_warm_seconds if setting.pool else None,
        mean_wait_seconds=round(statistics.fmean(measured.waits), 2),
        p95_wait_seconds=round(_p95(measured.waits), 2),
        gpu_hours=round(measured.gpu_seconds / 3600, 2),
        worker_starts=measured.starts,
        hand_overs=measured.hand_overs,
    )


def _p95(values: Sequence[float]) -> float:
    return sorted(values)[math.ceil(0.95 * len(values)) - 1]
