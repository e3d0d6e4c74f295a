"""Keeping the report's ConfigMap up to date, apart from the loop so that it never slows it."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Sequence

from raytide.kube.client import Kube
from raytide.meta import kinds, names
from raytide.meta.times import timestamp
from raytide.protocol.report import REPORT_KEY, Report, ReportedDecision, read_report
from raytide_autoscaler.plan.decide import ScalingPlan
from raytide_autoscaler.reporting import report
from raytide_autoscaler.reporting.awaited import awaited_replicas
from raytide_autoscaler.reporting.decisions import Decision
from raytide_autoscaler.reporting.report import bounded_decision
from raytide_autoscaler.runtime.pollers import Pollers
from raytide_autoscaler.settings import AutoscalerSettings

log = logging.getLogger(__name__)

_PERIOD_SECONDS = 1.0
# Reading it again finds a ConfigMap that was emptied or made anew while nothing changed here.
_REREAD_SECONDS = 60.0
_DECISIONS_KEPT = 20


class Reporter:
    def __init__(self, kube: Kube, settings: AutoscalerSettings, pollers: Pollers) -> None:
        self._kube, self._pollers = kube, pollers
        self._name = (settings.namespace, names.report_config_map(settings.cluster))
        self.plan: ScalingPlan | None = None
        self._has_planned = False
        self._problem: str | None = "the autoscaler is starting"
        self.start_times = report.StartTimes()
        self.kept: Sequence[report.KeptPod] = ()
        self._decisions: deque[ReportedDecision] = deque(maxlen=_DECISIONS_KEPT)
        # The launches for request_resources() whose maker has not been looked for yet.
        self._for_requests: deque[ReportedDecision] = deque(maxlen=_DECISIONS_KEPT)
        self._stored: str | None = None
        self._reported: ScalingPlan | None = None
        self._read_at: float | None = None
        # Set when a GPUPool may be waiting for the next report.
        self.is_urgent = asyncio.Event()
        self._awaited: dict[str, int] = {}

    def record_plan(self, plan: ScalingPlan) -> None:
        """Takes the plan of a finished round, for the next report."""
        self.start_times = self.start_times.with_waits(plan, self._kube.clock.now())
        before, self._awaited = self._awaited, awaited_replicas(plan)
        refused = self.plan.state.scale_down.refused if self.plan else {}
        awaits_more = any(count > before.get(group, 0) for group, count in self._awaited.items())
        if awaits_more or plan.state.scale_down.refused.items() - refused.items():
            self.is_urgent.set()
        self.plan, self._problem, self._has_planned = plan, None, True

    def record_problem(self, problem: str) -> None:
        """Logs why the autoscaler cannot act, and reports that in place of a plan."""
        if problem != self._problem:
            # Waiting for the GCS and the caches is part of every start.
            level = logging.WARNING if self._has_planned else logging.INFO
            log.log(level, "not scaling: %s", problem)
        self.plan, self._problem = None, problem

    def record_decision(self, decision: Decision) -> None:
        """Logs a decision, and adds it to the report's recent ones."""
        group, action, message = decision.group, decision.action, decision.message
        log.info("%s", message, extra={"group": group, "action": action})
        now = timestamp(self._kube.clock.now())
        self._decisions.append(bounded_decision(now, group, action, message))
        if decision.for_request:
            self._for_requests.append(self._decisions[-1])

    async def write(self) -> float:
        """Writes the report if it has changed. Returns the seconds until the next call."""
        if self._read_at is None or time.monotonic() - self._read_at > _REREAD_SECONDS:
            await self._read_stored_report()
        elif self.plan is self._reported and self.plan is not None:
            return _PERIOD_SECONDS
        await self._name_request_maker()
        plan, decisions, now = self.plan, list(self._decisions), self._kube.clock.now()
        content = Report(problem=self._problem, decisions=decisions)
        if plan:
            actors = self._pollers.actors
            self.kept = list(report.kept_workers(plan, actors))
            self.start_times = self.start_times.with_kept(self.kept, now).with_idle(plan)
            content = report.build_report(plan, self.kept, self.start_times, decisions, now, actors)
        text = report.to_bounded_json(content)
        if text != self._stored:
            await self._kube.patch(kinds.CONFIG_MAP, *self._name, {"data": {REPORT_KEY: text}})
            self._stored = text
        self._reported = plan
        return _PERIOD_SECONDS

    async def _name_request_maker(self) -> None:
        """Adds the library that probably called request_resources() to the launches for it."""
        unnamed = [*self._for_requests]
        self._for_requests.clear()
        if unnamed and (maker := await self._pollers.request_maker()):
            for index, d in enumerate(list(self._decisions)):
                if d in unnamed:
                    message = f"{d.message}, probably called by {maker}"
                    self._decisions[index] = bounded_decision(d.time, d.group, d.action, message)

    async def _read_stored_report(self) -> None:
        body = await self._kube.get(kinds.CONFIG_MAP, *self._name) or {}
        self._stored = (body.get("data") or {}).get(REPORT_KEY)
        if self._read_at is None:
            # After a restart, the decisions that led up to it are the ones worth reading.
            stored = (read_report(body) or Report()).decisions[-_DECISIONS_KEPT:]
            earlier = (bounded_decision(d.time, d.group, d.action, d.message) for d in stored)
            self._decisions = deque((*earlier, *self._decisions), maxlen=_DECISIONS_KEPT)
        self._read_at, self._reported = time.monotonic(), None
