"""The objects that were read of one RayJob or one RayCronJob. Any may be garbled."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from raytide.api.conditions import Condition
from raytide.api.raycronjob.spec import RayCronJob
from raytide.api.raycronjob.status import RayCronJobStatus, read_cron_job_status
from raytide.api.rayjob.spec import RayJob
from raytide.api.rayjob.status import Deployment, JobStatus, RayJobStatus, read_job_status
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json
from raytide.meta.owners import is_controlled_by
from raytide.pods.summary import Pod, read_pod
from raytide.protocol.agent import AgentReport, read_agent_report, read_orders
from raytide.validation.raycronjob import parse_cron_job
from raytide.validation.rayjob import parse_job
from raytide_cli.live.observation import Observation
from raytide_cli.live.owners.ownership import ObservedOwner


@dataclass(frozen=True)
class JobObservation(ObservedOwner):
    body: Json
    # The RayCluster that the status names, whoever owns it.
    cluster: Observation | None = None
    # These two are selected by the job's labels, so they may belong to another owner.
    pod_bodies: Sequence[Json] = ()
    config_maps: Sequence[Json] = ()
    left_alone: str | None = None
    forbidden: frozenset[str] = frozenset()
    now: float = 0.0
    operator_behind: bool = False

    @cached_property
    def job(self) -> RayJob:
        return parse_job(self.body)

    @cached_property
    def status(self) -> RayJobStatus:
        return read_job_status(self.body)

    @property
    def is_finished(self) -> bool:
        return self.status.state in Deployment.FINISHED

    def condition(self, kind: str, status: str) -> Condition | None:
        found = self.status.condition(kind)
        return found if found and found.status == status else None

    @property
    def own_cluster(self) -> Observation | None:
        owned = self.cluster and is_controlled_by(self.cluster.metadata, self.metadata)
        return self.cluster if owned else None

    @cached_property
    def agent_pods(self) -> list[Pod]:
        owned = (p for p in self.pod_bodies if is_controlled_by(p["metadata"], self.metadata))
        return [read_pod(pod) for pod in owned if keys.AGENT_LABEL in pod["metadata"]["labels"]]

    @cached_property
    def submitter_pods(self) -> list[Pod]:
        """The Pods of the Job that has the RayJob's name, oldest first."""
        submitter = kinds.JOB.name, self.metadata["name"]
        pods = (
            read_pod(pod)
            for pod in self.pod_bodies
            for owner in pod["metadata"].get("ownerReferences", ())
            if (owner["kind"], owner["name"]) == submitter
        )
        return sorted((pod for pod in pods if not pod.terminating), key=lambda pod: pod.created)

    @cached_property
    def report(self) -> AgentReport | None:
        """The agent's report, if it is on the attempt that the agent has orders for."""
        owned = (c for c in self.config_maps if is_controlled_by(c["metadata"], self.metadata))
        by_name = {body["metadata"]["name"]: body for body in owned}
        agent = names.job_agent(self.metadata["name"])
        orders = read_orders(by_name.get(names.agent_orders(agent)))
        report = read_agent_report(by_name.get(names.agent_report(agent)))
        if not (orders and orders.job and report and report.job):
            return None
        return report if report.job.attempt == orders.job.attempt else None

    @property
    def status_lags(self) -> bool:
        """Whether a status of Raytide's does not follow the spec, or the agent's report."""
        status = self.status
        if self.deleted or self.is_multikueues or not status.observed_generation:
            return False
        if status.observed_generation < self.metadata["generation"]:
            return True
        reported = self.report.job.status if self.report and self.report.job else ""
        is_open = status.state == Deployment.RUNNING and status.job_status not in JobStatus.FINAL
        return is_open and reported not in ("", status.job_status)


@dataclass(frozen=True)
class CronJobObservation(ObservedOwner):
    body: Json
    # The RayJobs that it owns, oldest first.
    jobs: Sequence[JobObservation] = ()
    left_alone: str | None = None
    forbidden: frozenset[str] = frozenset()
    now: float = 0.0

    @cached_property
    def cron_job(self) -> RayCronJob:
        return parse_cron_job(self.body)

    @cached_property
    def status(self) -> RayCronJobStatus:
        return read_cron_job_status(self.body)

    @property
    def active(self) -> list[JobObservation]:
        return [job for job in self.jobs if not job.is_finished]
