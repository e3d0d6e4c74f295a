"""The gauges of each RayCronJob."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from raytide.api.raycronjob.status import ConditionType, read_cron_job_status
from raytide.meta.base import pick
from raytide.meta.times import parse_timestamp
from raytide_operator.controllers.raycronjob.state import CachedCronJob, latest

# Each has up to three series, and a scrape is rendered on the event loop.
MAX_CRON_JOBS_PER_NAMESPACE = 1_000


class CronJobCollector(Collector):
    """Reads the cache at each scrape, so that no series outlives its RayCronJob."""

    def __init__(
        self, cron_jobs: Callable[[], Iterable[CachedCronJob]], is_served: Callable[[], bool]
    ) -> None:
        self._cron_jobs, self._is_served = cron_jobs, is_served

    def collect(self) -> Iterator[Metric]:
        meaning = "1 while the operator can list RayCronJobs."
        yield GaugeMetricFamily("raytide_cronjob_crd_served", meaning, self._is_served())
        yield from _gauges(filter(_is_ours, self._cron_jobs()))


def _is_ours(cached: CachedCronJob) -> bool:
    """Whether this operator has reconciled it. Under KubeRay's CRD, its status does not tell."""
    return bool(cached.state.conditions) and not cached.state.warned_of_kuberay


def _gauges(cron_jobs: Iterable[CachedCronJob]) -> tuple[Metric, ...]:
    def gauge(name: str, meaning: str, *labels: str) -> GaugeMetricFamily:
        identity = ("namespace", "ray_cronjob")
        return GaugeMetricFamily(f"raytide_cronjob_{name}", meaning, labels=identity + labels)

    on_schedule = gauge("on_schedule", "1 while the condition OnSchedule holds.", "reason")
    scheduled = gauge("last_schedule_timestamp_seconds", "The latest tick that got a RayJob.")
    succeeded = gauge("last_success_timestamp_seconds", "When a RayJob last ended with success.")
    shown = Counter[str]()
    for cached in cron_jobs:
        key, state = cached.key, cached.state
        shown[key.namespace] += 1
        if shown[key.namespace] > MAX_CRON_JOBS_PER_NAMESPACE:
            continue
        for condition in (c for c in state.conditions if c.type == ConditionType.ON_SCHEDULE):
            on_schedule.add_metric([*key, condition.reason], condition.status == "True")
        times = pick(cached.body.get("status"), "lastScheduleTime", "lastSuccessfulTime")
        status = read_cron_job_status({"status": times})
        if tick := latest(parse_timestamp(status.last_schedule_time), state.last_tick):
            scheduled.add_metric(key, tick)
        if success := latest(parse_timestamp(status.last_successful_time), state.last_success):
            succeeded.add_metric(key, success)
    return on_schedule, scheduled, succeeded
