"""The gauges of each RayJob, under Raytide's names and KubeRay's."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from raytide.api.raycluster.status import read_status
from raytide.api.rayjob.status import ConditionType, Deployment, RayJobStatus, read_job_status
from raytide.meta import quantity
from raytide.meta.base import pick
from raytide.meta.times import parse_timestamp
from raytide_operator.controllers.raycluster.state import CachedCluster
from raytide_operator.controllers.rayjob import ownership
from raytide_operator.controllers.rayjob.state import CachedJob
from raytide_operator.controllers.shared.kuberay import is_multikueues
from raytide_operator.runtime.object_store import ObjectKey

# Each has up to five series, and a scrape is rendered on the event loop.
MAX_JOBS_PER_NAMESPACE = 1_000
_FIELDS = ("jobDeploymentStatus", "rayClusterName", "startTime", "endTime", "failed")

_FindCluster = Callable[[ObjectKey], CachedCluster | None]


class JobCollector(Collector):
    """Reads the cache at each scrape, so that a series outlives a restart, and not its job."""

    def __init__(
        self,
        jobs: Callable[[], Iterable[CachedJob]],
        find_cluster: _FindCluster,
        is_served: Callable[[], bool],
    ) -> None:
        self._jobs, self._find_cluster, self._is_served = jobs, find_cluster, is_served

    def collect(self) -> Iterator[Metric]:
        meaning = "1 while the operator can list RayJobs."
        yield GaugeMetricFamily("raytide_job_crd_served", meaning, self._is_served())
        jobs = [job for job in self._jobs() if not is_multikueues(job.body)]
        ours = [j for j in jobs if ownership.has_our_status(j.body) and not j.state.left_alone]
        yield from _totals(ours, (job for job in jobs if job.state.left_alone))
        shown = [(job, _status(job)) for job in _within_limit(ours)]
        yield from _raytide_gauges(shown, self._find_cluster)
        yield from _kuberay_gauges(shown)


def _state(job: CachedJob) -> str:
    return str(job.body["status"].get("jobDeploymentStatus", ""))


def _within_limit(jobs: Iterable[CachedJob]) -> Iterator[CachedJob]:
    """Yields the jobs that get series: first those that may need attention, and the newest."""

    def rank(job: CachedJob) -> tuple[bool, str]:
        retains = any(c.type == ConditionType.CLUSTER_RETAINED for c in job.state.conditions)
        is_open = retains or _state(job) not in Deployment.FINISHED
        return is_open, job.body["metadata"]["creationTimestamp"]

    by_namespace = defaultdict[str, list[CachedJob]](list)
    for job in jobs:
        by_namespace[job.key.namespace].append(job)
    for neighbours in by_namespace.values():
        yield from sorted(neighbours, key=rank, reverse=True)[:MAX_JOBS_PER_NAMESPACE]


def _status(job: CachedJob) -> RayJobStatus:
    """Parses what the gauges need. The state has the conditions, even under KubeRay's CRD."""
    stored = pick(job.body["status"], *_FIELDS, "conditions")
    if job.state.conditions:
        stored["conditions"] = job.state.conditions
    return read_job_status({"status": stored})


def _totals(ours: Iterable[CachedJob], left_alone: Iterable[CachedJob]) -> tuple[Metric, ...]:
    def gauge(name: str, meaning: str, *labels: str) -> GaugeMetricFamily:
        return GaugeMetricFamily(f"raytide_jobs{name}", meaning, labels=("namespace", *labels))

    by_state = gauge("", "RayJobs that Raytide runs.", "deployment_status")
    left = gauge("_left_to_kuberay", "RayJobs that Raytide does not run.")
    for labels, count in Counter((job.key.namespace, _state(job)) for job in ours).items():
        by_state.add_metric(labels, count)
    for namespace, count in Counter(job.key.namespace for job in left_alone).items():
        left.add_metric([namespace], count)
    return by_state, left


def _raytide_gauges(
    jobs: Sequence[tuple[CachedJob, RayJobStatus]], find_cluster: _FindCluster
) -> tuple[Metric, ...]:
    def gauge(name: str, meaning: str, *labels: str) -> GaugeMetricFamily:
        identity = ("namespace", "ray_job")
        return GaugeMetricFamily(f"raytide_job_{name}", meaning, labels=identity + labels)

    waiting = gauge("waiting_since_timestamp_seconds", "Since when its driver waits.", "reason")
    agent = gauge("agent_ready", "1 while the condition AgentReady holds.")
    valid = gauge("spec_valid", "1 while the condition SpecValid holds.")
    retained = gauge("retained_gpus", "GPUs that a finished job's cluster asks for.", "reason")
    for job, status in jobs:
        if kept := status.condition(ConditionType.CLUSTER_RETAINED):
            cluster = find_cluster(ObjectKey(job.key.namespace, status.ray_cluster_name))
            retained.add_metric([*job.key, kept.reason], _desired_gpus(cluster) if cluster else 0)
        if status.state in Deployment.FINISHED:
            continue
        for family, kind in ((agent, ConditionType.AGENT_READY), (valid, ConditionType.SPEC_VALID)):
            if condition := status.condition(kind):
                family.add_metric(job.key, condition.status == "True")
        started = status.condition(ConditionType.STARTED)
        since = parse_timestamp(started.last_transition_time) if started else None
        if started and since and started.status != "True":
            waiting.add_metric([*job.key, started.reason], since)
    return waiting, agent, valid, retained


def _desired_gpus(cluster: CachedCluster) -> float:
    status = read_status({"status": pick(cluster.body.get("status"), "desiredGPU", "conditions")})
    if status.is_true("RayClusterSuspended"):
        return 0
    try:
        return float(quantity.parse(status.desired_gpu or 0))
    except ValueError:
        return 0


def _kuberay_gauges(jobs: Sequence[tuple[CachedJob, RayJobStatus]]) -> tuple[Metric, ...]:
    def gauge(name: str, meaning: str, *labels: str) -> GaugeMetricFamily:
        identity = ("name", "namespace", "uid")
        return GaugeMetricFamily(f"kuberay_job_{name}", meaning, labels=identity + labels)

    info = gauge("info", "1 for each RayJob.")
    state = gauge("deployment_status", "1 for its jobDeploymentStatus.", "deployment_status")
    duration = gauge(
        "execution_duration_seconds",
        "Time that the last attempt of a finished job took.",
        *("job_deployment_status", "retry_count"),
    )
    for job, status in jobs:
        identity = (job.key.name, job.key.namespace, job.uid)
        info.add_metric(identity, 1)
        state.add_metric([*identity, status.state], 1)
        start, end = parse_timestamp(status.start_time), parse_timestamp(status.end_time)
        if start and end and status.state in Deployment.FINISHED:
            earlier_failures = max(0, status.failed - (status.state == Deployment.FAILED))
            duration.add_metric([*identity, status.state, str(earlier_failures)], end - start)
    return info, state, duration
