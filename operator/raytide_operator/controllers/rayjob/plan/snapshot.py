"""All that the operator knows of one RayJob at one moment."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from raytide.api.rayjob.spec import K8S_JOB_MODE, SIDECAR_MODE, RayJob
from raytide.api.rayjob.status import Deployment, JobStatus, RayJobStatus
from raytide.meta import names
from raytide.meta.cause import Cause
from raytide.meta.times import parse_timestamp
from raytide.pods.summary import Pod
from raytide.protocol.agent import AgentReport, JobReport
from raytide_operator.controllers.raycluster.plan.snapshot import KueueWorkload
from raytide_operator.controllers.rayjob.plan.records import JobPod, Submitter
from raytide_operator.controllers.shared.cluster import Cluster
from raytide_operator.runtime.owned.record import OwnedObject
from raytide_operator.settings import OperatorSettings


class Timer(Enum):
    """The waits that are timed in memory. A restart of the operator only makes one longer."""

    # Since a Pod of the starting cluster first had an error.
    POD_ERROR = auto()
    # Since that error was last seen.
    POD_RECOVERY = auto()
    # Since Ray's status has been PENDING.
    PENDING = auto()
    # Since the driver has had to stop.
    STOP = auto()
    # Since Ray's status has been final.
    RESULT = auto()
    # Since the agent last wrote its report, or got its orders.
    SILENCE = auto()


@dataclass(frozen=True, kw_only=True)
class Snapshot:
    job: RayJob
    status: RayJobStatus
    settings: OperatorSettings
    # The RayJob's resourceVersion, from which new names are made.
    version: str = ""
    deleted: bool = False
    # The value of the annotation that names the attempt that KubeRay began.
    adopted_attempt: str = ""
    # The RayCluster that the status names, whoever owns it, and its Pods.
    cluster: Cluster | None = None
    pods: Sequence[Pod] = ()
    # The names and UIDs of any other RayClusters that the job owns.
    stray_clusters: Mapping[str, str] = field(default_factory=dict)
    submitter: Submitter | None = None
    # Also those of a Job that has been deleted.
    submitter_pods: Sequence[JobPod] = ()
    agent_pods: Sequence[JobPod] = ()
    owned_objects: Sequence[OwnedObject] = ()
    agent_report: AgentReport | None = None
    # Read only while the job waits for Kueue.
    workload: KueueWorkload | None = None
    # The writes that were refused.
    failures: Sequence[Cause] = ()
    timers: Mapping[Timer, float] = field(default_factory=dict)
    now: float = 0.0

    @property
    def state(self) -> str:
        return self.status.state

    @cached_property
    def attempt(self) -> str:
        """The key that orders, reports and the submitter carry, to tell attempts apart."""
        status = self.status
        parts = (self.job.uid, status.ray_cluster_name, status.job_id, status.start_time)
        return names.digest(repr(parts), names.LONG_DIGEST)

    @property
    def is_adopted(self) -> bool:
        """Whether KubeRay began this attempt, and may have submitted it."""
        return self.adopted_attempt == self.attempt

    @property
    def report(self) -> JobReport | None:
        """The agent's report on this attempt."""
        report = self.agent_report.job if self.agent_report else None
        return report if report and report.attempt == self.attempt else None

    @property
    def pods_of_submitter(self) -> list[JobPod]:
        uid = self.submitter.uid if self.submitter else None
        return [pod for pod in self.submitter_pods if pod.owner_uid == uid]

    @property
    def own_cluster(self) -> Cluster | None:
        """The cluster, if the job has made it and it is not yet being deleted."""
        cluster = self.cluster
        owned = cluster and cluster.owner_uid == self.job.uid and not cluster.terminating
        return cluster if owned else None

    @property
    def shares_cluster(self) -> bool:
        return self.cluster is not None and self.cluster.owner_uid != self.job.uid

    @cached_property
    def head(self) -> Pod | None:
        """The cluster's head Pod, if Ray runs or may yet run in it."""
        uid = self.cluster.uid if self.cluster else None
        heads = (pod for pod in self.pods if pod.is_head and pod.live and pod.owner_uid == uid)
        return min(heads, key=lambda pod: (pod.created, pod.name), default=None)

    @property
    def keeps_records(self) -> bool:
        """Whether Ray's jobs outlast the head, because a new one starts from the GCS's store."""
        cluster = self.cluster
        if cluster is None or cluster.terminating or self.job.mode == SIDECAR_MODE:
            return False
        return bool(cluster.parsed and cluster.parsed.gcs_store)

    @property
    def wants_log_job(self) -> bool:
        """Whether a Job is to hold the log. A misspelt mode reads as the default, and is not it."""
        is_misspelt = any(error.field == "spec.submissionMode" for error in self.job.errors)
        return self.job.mode == K8S_JOB_MODE and not is_misspelt

    @property
    def may_be_submitted(self) -> bool:
        """Whether this attempt has come so far that Ray may have its job."""
        return bool(self.status.dashboard_url and self.status.job_id)

    @property
    def has_result(self) -> bool:
        return self.status.job_status in JobStatus.FINAL

    @property
    def is_finished(self) -> bool:
        return self.state in Deployment.FINISHED

    @property
    def active_deadline(self) -> float | None:
        return self.after_start(self.job.spec.active_deadline_seconds)

    @property
    def is_overdue(self) -> bool:
        return self.active_deadline is not None and self.now >= self.active_deadline

    def after_start(self, seconds: int | None) -> float | None:
        start = parse_timestamp(self.status.start_time)
        return None if start is None or seconds is None else start + seconds

    @property
    def since_end(self) -> float:
        """The seconds since the RayJob finished, or else since Ray's status became final."""
        end = parse_timestamp(self.status.end_time) if self.is_finished else None
        return self.elapsed(Timer.RESULT) if end is None else self.now - end

    def elapsed(self, timer: Timer) -> float:
        return self.now - self.timers.get(timer, self.now)
