"""The autoscaler's loop: observe, decide, act."""

import asyncio
import logging
import time
from contextlib import suppress
from http import HTTPStatus

from raytide.api.raycluster.spec import RayCluster
from raytide.kube.client import ApiError
from raytide.kube.retry import Backoff
from raytide.meta.base import Json
from raytide.protocol.scale_request import scale_request_patch
from raytide_autoscaler.gcs.client import Gcs, GcsError, UnreadableReplyError
from raytide_autoscaler.gcs.reader import StateReader
from raytide_autoscaler.plan.decide import ScalingInputs, ScalingPlan, decide
from raytide_autoscaler.plan.inventory.ray_state import Drivers
from raytide_autoscaler.plan.inventory.workers import Worker
from raytide_autoscaler.plan.state import AutoscalerState
from raytide_autoscaler.runtime import pace
from raytide_autoscaler.runtime.cluster_cache import CannotActError, ClusterCache
from raytide_autoscaler.runtime.force_spillback import SpillbackForcer
from raytide_autoscaler.runtime.metrics import AutoscalerMetrics
from raytide_autoscaler.runtime.pollers import Pollers
from raytide_autoscaler.runtime.recorder import PlanRecorder
from raytide_autoscaler.runtime.reporter import Reporter

log = logging.getLogger(__name__)

_PAUSE_AFTER_ERROR, _LONGEST_PAUSE_AFTER_REFUSAL = 0.3, 3.0
_LONGEST_PAUSE_AFTER_FAILURE, _FAILURE_FORGOTTEN_SECONDS = 20.0, 60.0
_LONGEST_DRIVER_POLL = 30.0
_PAUSE_AFTER_REFUSED_DRAIN = 1.0
# Long enough for a drained node to show as dead.
_PAUSE_AFTER_DRAIN = 0.02
_SHORTEST_PAUSE = 0.001
_DRAINS_AT_ONCE = 100
# A refusal looks like a conflict while the object keeps changing, and needs a back-off too.
_CONFLICTS_IN_A_ROW = 5
_STUCK_SECONDS = 120.0


class Autoscaler:
    def __init__(
        self,
        gcs: Gcs,
        reader: StateReader,
        cache: ClusterCache,
        pollers: Pollers,
        reporter: Reporter,
        metrics: AutoscalerMetrics,
    ) -> None:
        self._pollers, self._spillbacks = pollers, SpillbackForcer(gcs)
        self._gcs, self._cache, self._reporter, self._metrics = gcs, cache, reporter, metrics
        self._state, self._recorder = AutoscalerState(), PlanRecorder(reporter, metrics)
        self._reader = reader
        self._steady: pace.Steady | None = None
        self._drains_paused_until = self._drivers_due = 0.0
        self._refusals = Backoff(_PAUSE_AFTER_ERROR, _LONGEST_PAUSE_AFTER_REFUSAL)
        self._failures = Backoff(_PAUSE_AFTER_ERROR, _LONGEST_PAUSE_AFTER_FAILURE)
        self._conflicts, self._last_failure = 0, 0.0
        self._last_round = time.monotonic()
        self._gcs_problem: str | None = "the GCS has not answered yet"
        metrics.gcs_up.set_function(lambda: self._gcs_problem is None)
        metrics.raylets_polled.set_function(lambda: reader.raylets_polled)

    def liveness_problem(self) -> str | None:
        """Returns why the liveness probe fails, if no round, even a failed one, ended lately."""
        overdue = time.monotonic() - self._last_round > _STUCK_SECONDS
        return "no round has ended lately" if overdue else None

    def readiness_problem(self) -> str | None:
        """Returns why the GCS does not answer, for readiness, which ignores the API server."""
        return self._gcs_problem

    async def run(self) -> None:
        """Runs rounds forever, pausing between them and backing off after errors."""
        while True:
            try:
                pause = await self.round()
                self._refusals.reset()
                pause = await self._poll_raylets_alone(pause)
            except Exception as error:
                # A restart would meet the same input, so not even an unexpected error exits.
                pause = self._handle_error(error)
            self._last_round = time.monotonic()
            await asyncio.sleep(pause)

    async def round(self) -> float:
        """Polls Ray, plans, patches and drains. Returns the seconds until the next round."""
        cpu_before = time.process_time()
        steady, self._steady = self._steady, None
        may_skip = steady is not None and steady.holds(self._cache.revision, time.monotonic())
        with self._metrics.poll_seconds.time():
            ray = await self._reader.read(only_if_changed=may_skip)
        self._gcs_problem = None
        if ray is None:
            self._steady = steady
            return pace.poll_seconds(steady, self._reader.shortest_period)
        drivers = await self._poll_drivers(self._cache.current()[0])
        (cluster, pods), revision = self._cache.current(), self._cache.revision
        now, getting_nodes = time.monotonic(), self._pollers.getting_nodes
        server_time = self._cache.clock.now()
        inputs = ScalingInputs(cluster, pods, ray, now, drivers, getting_nodes, server_time)
        plan = self._pollers.plan = decide(inputs, self._state)
        self._state = plan.state
        patched = await self._patch_and_record(plan)
        pause = pace.pause_after_planning(time.process_time() - cpu_before)
        await self._gcs.publish(plan, ray.report_version)
        await self._start_forced_drains(plan)
        await self._spillbacks.force_spillbacks(plan)
        drained = not patched and await self._drain_idle_workers(plan)
        self._reporter.record_plan(plan)
        if drained:
            return _PAUSE_AFTER_DRAIN
        if (proposal := self._state.scale_up.proposal) and proposal.due > now:
            return max(pause, proposal.due - time.monotonic(), _SHORTEST_PAUSE)
        self._steady = None if patched else pace.steady_after(plan, revision)
        return max(pause, pace.poll_seconds(self._steady, self._reader.shortest_period))

    async def _poll_raylets_alone(self, pause: float) -> float:
        """Polls the raylets without the GCS for a while. Returns the pause that is left."""
        steady = self._steady
        if steady is None or not self._reader.raylets_polled:
            return pause
        for _ in range(pace.polls_without_gcs(steady, pause)):
            await asyncio.sleep(pause)
            if steady.revision != self._cache.revision or await self._reader.loads_have_changed():
                return 0
        return pause

    async def _poll_drivers(self, cluster: RayCluster) -> Drivers | None:
        """Returns the drivers if idleTerminationOptions needs them and a poll is due."""
        options, now = cluster.spec.idle_termination_options, time.monotonic()
        if options is None or now < self._drivers_due:
            return None
        # The GCS sends every job that it has ever had, so this is asked sparingly.
        self._drivers_due = now + min(max(options.timeout_seconds / 10, 1), _LONGEST_DRIVER_POLL)
        try:
            return await self._gcs.drivers()
        except UnreadableReplyError as error:
            log.warning("taking the cluster to be in use: %s", error)
            return Drivers(attached=True, last_end=0)

    async def _patch_and_record(self, plan: ScalingPlan) -> bool:
        """Sends the scale request, then logs and measures the plan. True if a patch was needed."""
        patch, decided = scale_request_patch(plan.inputs.cluster, plan.request), time.monotonic()
        try:
            applied = bool(patch) and await self._send_patch(plan.inputs.cluster, patch)
            patched = time.monotonic()
        except ApiError:
            # The first error decides how long to back off.
            with suppress(GcsError):
                await self._gcs.publish(plan, plan.inputs.ray.report_version)
            raise
        finally:
            self._recorder.record_round(plan)
        if applied:
            self._state = plan.state_after_patch
            self._recorder.record_patch(plan, decided, patched)
        if applied or not patch:
            self._conflicts = 0
        return bool(patch)

    async def _send_patch(self, cluster: RayCluster, patch: list[Json]) -> bool:
        """Patches the RayCluster. Returns False if an outside edit came first."""
        try:
            await self._cache.patch(patch)
        except ApiError as error:
            await self._cache.refresh()
            # A failed guard and a refused patch have one status; only the first moves the spec.
            edited = self._cache.current()[0].metadata != cluster.metadata
            self._conflicts += 1
            conflict = edited and error.status in (HTTPStatus.UNPROCESSABLE_ENTITY, 409)
            if not conflict or self._conflicts > _CONFLICTS_IN_A_ROW:
                self._metrics.patches.labels("error").inc()
                raise
            self._metrics.patches.labels("conflict").inc()
            return False
        self._metrics.patches.labels("applied").inc()
        return True

    async def _start_forced_drains(self, plan: ScalingPlan) -> None:
        for node in plan.scale_down.forced.to_start[:_DRAINS_AT_ONCE]:
            # Ray goes by its own clock, which is this Pod's.
            deadline = plan.scale_down.forced.deadlines.get(node.pod)
            local = None if deadline is None else deadline - self._cache.clock.offset
            await self._gcs.force_drain(node, local)
            self._metrics.drains.labels("retiring").inc()
            log.info("draining retiring %s", node.pod, extra={"action": "drain"})

    async def _drain_idle_workers(self, plan: ScalingPlan) -> bool:
        """Asks Ray to drain the plan's idle workers. Returns whether it accepted any."""
        drains = plan.drains
        if not drains or time.monotonic() < self._drains_paused_until:
            return False
        # A drain cannot be undone: the spec must be current, and the API server there to hear.
        await self._cache.refresh()
        if self._cache.current()[0].metadata.generation != plan.inputs.cluster.metadata.generation:
            return False
        return any(await asyncio.gather(*map(self._drain_worker, drains[:_DRAINS_AT_ONCE])))

    async def _drain_worker(self, worker: Worker) -> bool:
        """Asks Ray to drain each of a worker's nodes. Returns False at the first refusal."""
        for node in worker.nodes:
            refusal = await self._gcs.drain_if_idle(node)
            self._metrics.drains.labels("refused" if refusal else "accepted").inc()
            if refusal:
                log.info("Ray keeps %s: %s", node.pod, refusal, extra={"action": "drain"})
                self._drains_paused_until = time.monotonic() + _PAUSE_AFTER_REFUSED_DRAIN
                return False
            log.info("drained idle %s", node.pod, extra={"action": "drain"})
        return True

    def _handle_error(self, error: Exception) -> float:
        """Counts and reports a round's error. Returns the seconds until the next round."""
        problem, pause = str(error), _PAUSE_AFTER_ERROR
        if isinstance(error, ApiError):
            self._metrics.errors.labels("api").inc()
            pause = self._refusals.failed()
        elif isinstance(error, UnreadableReplyError):
            # The GCS answers, so the head stays ready and the report can say what is wrong.
            self._metrics.errors.labels("gcs").inc()
            self._gcs_problem, pause = None, self._pause_after_failure()
        elif isinstance(error, GcsError):
            self._metrics.errors.labels("gcs").inc()
            self._gcs_problem = problem
        elif not isinstance(error, CannotActError):
            log.error("a round failed", exc_info=error)
            self._metrics.errors.labels("internal").inc()
            problem, pause = f"a round failed with {error!r}", self._pause_after_failure()
        if not isinstance(error, ApiError):
            # Rounds were missed, so no timer can claim that its condition has held throughout.
            self._state = AutoscalerState()
        self._pollers.plan = self._recorder.last_usage = None
        self._reporter.record_problem(problem)
        return pause

    def _pause_after_failure(self) -> float:
        """Returns a growing pause. Only time resets it, since only rounds that act may fail."""
        if time.monotonic() - self._last_failure > _FAILURE_FORGOTTEN_SECONDS:
            self._failures.reset()
        self._last_failure = time.monotonic()
        return self._failures.failed()
