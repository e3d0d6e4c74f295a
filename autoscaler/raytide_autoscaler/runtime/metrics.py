"""The autoscaler's counters and histograms."""

from collections.abc import Iterable, Mapping

from raytide.meta.kinds import Kind
from raytide.process.metrics import MetricSet
from raytide_autoscaler.reporting import launch_latency
from raytide_autoscaler.reporting.decisions import Decision
from raytide_autoscaler.reporting.gpu_usage import GpuUsage

PREFIX = "raytide_autoscaler_"
_GANG_OUTCOMES = {
    "gang-order": "ordered",
    "gang-joined": "joined",
    "gang-withdrawn": "withdrawn",
    "gang-rollback": "rolled_back",
}
_ACTIONS = ("launch", "release", "cancel", "correct", "idle")
_ERROR_SOURCES = ("gcs", "api", "internal")
_PATCH_OUTCOMES = ("applied", "conflict", "error")
_DRAIN_OUTCOMES = ("accepted", "refused", "retiring")
_POLL_BUCKETS = (0.001, 0.005, 0.025, 0.1, 0.5, 2.5, 10)
# From a warm start to a node that has to be bought.
_CHAIN_BUCKETS = (0.05, 0.1, 0.25, 0.5, 1, 2, 4, 6, 10, 15, 30, 60, 120, 300, 900)


class AutoscalerMetrics(MetricSet):
    def __init__(self) -> None:
        super().__init__(PREFIX)
        self.poll_seconds = self._histogram("gcs_poll", "Time to read Ray's state.", _POLL_BUCKETS)
        meaning = "Time that a launched replica spent at each hop."
        self._hops = self._histogram("hop", meaning, _CHAIN_BUCKETS, "hop")
        for hop in launch_latency.HOPS:
            self._hops.labels(hop)
        meaning = "Time from demand being seen until work runs on its replica."
        self._chain = self._histogram("chain", meaning, _CHAIN_BUCKETS)
        self.gcs_up = self._gauge("gcs_up", "1 while the GCS answers.")
        meaning = "Raylets that are asked for pending work directly. With 0, it comes from the GCS."
        self.raylets_polled = self._gauge("raylets_polled", meaning)
        self.errors = self._counter("errors_total", "Rounds that failed.", "source", _ERROR_SOURCES)
        meaning = "Patches of the RayCluster. A conflict is one that an outside edit overtook."
        self.patches = self._counter("patches_total", meaning, "outcome", _PATCH_OUTCOMES)
        meaning = "Drains: of idle nodes, which Ray accepted or refused, and of retiring ones."
        self.drains = self._counter("drains_total", meaning, "outcome", _DRAIN_OUTCOMES)
        self._decisions = self._counter("decisions_total", "Decisions written.", "action", _ACTIONS)
        self._fallbacks = self._counter("fallbacks_total", "Times that a group was backed off.")
        meaning = "Placement groups' gangs."
        self._gangs = self._counter("gangs_total", meaning, "outcome", _GANG_OUTCOMES.values())
        meaning = "GPU-seconds that bound Pods held."
        self._allocated = self._counter("gpu_allocated_seconds_total", meaning, "group")
        meaning = "Those of them that no task or actor used."
        self._idle = self._counter("gpu_idle_seconds_total", meaning, "group")
        self._groups: set[str] = set()

    def count_unreadable(self, kind: Kind) -> None:
        """Counts an object from the API server that could not be read."""
        self.errors.labels("internal").inc()

    def count_decision(self, decision: Decision) -> None:
        if decision.action in _GANG_OUTCOMES:
            self._gangs.labels(_GANG_OUTCOMES[decision.action]).inc()
        elif decision.action == "fallback":
            self._fallbacks.inc()
        else:
            self._decisions.labels(decision.action).inc()

    def observe(self, timings: Iterable[launch_latency.Timing]) -> None:
        """Adds timings of launches to the histograms of the hops and of the whole chain."""
        for hop, seconds in timings:
            histogram = self._chain if hop == launch_latency.CHAIN else self._hops.labels(hop)
            histogram.observe(seconds)

    def count_gpus(self, use: Mapping[str, GpuUsage], seconds: float) -> None:
        """Adds to each group's GPU-seconds, and drops the series of groups that are gone."""
        for group in self._groups - use.keys():
            self._allocated.remove(group)
            self._idle.remove(group)
        self._groups = set(use)
        for group, gpus in use.items():
            self._allocated.labels(group).inc(gpus.allocated * seconds)
            self._idle.labels(group).inc(gpus.idle * seconds)
