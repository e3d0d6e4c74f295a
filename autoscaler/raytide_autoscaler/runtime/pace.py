"""How often the loop polls Ray and plans.

Ray has no call that waits for pending work, so polls are most of what a quiet cluster costs.
"""

from dataclasses import dataclass

from raytide_autoscaler.plan.decide import ScalingPlan
from raytide_autoscaler.plan.inventory.workers import Phase

_POLL_SECONDS, _POLL_SECONDS_AT_REST, _LONGEST_PAUSE = 0.1, 0.16, 2.0
# Raylets show tasks and actors, so only placement groups and requests wait for these polls.
_GCS_POLL_SECONDS_AT_REST = 1.0
_PLAN_SECONDS, _PLAN_SECONDS_WITHOUT_WORKERS = 2.0, 10.0
# Planning gets a fifth of the time at most.
_PAUSE_PER_CPU_SECOND = 4


@dataclass(frozen=True)
class Steady:
    """A plan that stands until Ray or Kubernetes changes, or it expires."""

    # Of the cluster's cache, when the plan was made.
    revision: int
    expiry: float
    # No worker is busy either.
    at_rest: bool

    def holds(self, revision: int, now: float) -> bool:
        return revision == self.revision and now < self.expiry


def steady_after(plan: ScalingPlan, revision: int) -> Steady | None:
    """Returns for how long a plan that needed no patch stands, or None if a timer runs."""
    if not plan.is_steady:
        return None
    # Workers count towards GPU-seconds, and may be kept warm for a limited time.
    has_slow_timers = plan.inputs.cluster.spec.idle_termination_options or any(
        group.workers for group in plan.groups
    )
    seconds = _PLAN_SECONDS if has_slow_timers else _PLAN_SECONDS_WITHOUT_WORKERS
    at_rest = not any(group.in_phase(Phase.BUSY) for group in plan.groups)
    return Steady(revision, plan.inputs.now + seconds, at_rest)


def poll_seconds(steady: Steady | None, shortest: float) -> float:
    """Returns the pause until the next poll, which a large cluster makes `shortest` at least."""
    usual = _POLL_SECONDS_AT_REST if steady and steady.at_rest else _POLL_SECONDS
    return min(max(usual, shortest), _LONGEST_PAUSE)


def polls_without_gcs(steady: Steady, pause: float) -> int:
    """Returns how many polls at this pace may ask the raylets alone, before one asks the GCS."""
    return max(int(_GCS_POLL_SECONDS_AT_REST / pause) - 1, 0) if steady.at_rest else 0


def pause_after_planning(cpu_seconds: float) -> float:
    return min(_PAUSE_PER_CPU_SECOND * cpu_seconds, _LONGEST_PAUSE)
