"""The reads of a reconcile: the caches, the agent's report, and what Kueue says."""

from dataclasses import replace

from raytide.api.rayjob.spec import RayJob
from raytide.api.rayjob.status import Deployment, RayJobStatus, read_job_status
from raytide.kube.client import MAX_PAGE_BYTES
from raytide.meta import keys, kinds, names
from raytide.protocol.agent import read_agent_report
from raytide.validation.rayjob import parse_job
from raytide_operator.controllers.raycluster.kueue import read_workload
from raytide_operator.controllers.raycluster.status.volcano import next_poll_after
from raytide_operator.controllers.rayjob.plan.records import read_job_pod, read_submitter
from raytide_operator.controllers.rayjob.plan.snapshot import Snapshot, Timer
from raytide_operator.controllers.rayjob.plan.submission import awaits_submitters_end
from raytide_operator.controllers.rayjob.plan.timers import next_timers
from raytide_operator.controllers.rayjob.state import CachedJob
from raytide_operator.controllers.rayjob.watches import OF_A_JOB, Watches
from raytide_operator.controllers.shared.cluster import Cluster
from raytide_operator.runtime.controller import Context
from raytide_operator.runtime.object_store import ObjectKey


class Observer:
    def __init__(self, context: Context, watches: Watches) -> None:
        self._context, self._kube, self._watches = context, context.kube, watches

    async def snapshot(self, cached: CachedJob, *, reread_report: bool = False) -> Snapshot:
        """Returns the job as it is now, and brings its timers up to date."""
        body, state, watches = cached.body, cached.state, self._watches
        job: RayJob = cached.parsed or parse_job(body, self._context.settings)
        cached.parsed, status = job, read_job_status(body)
        key = ObjectKey(job.namespace, status.ray_cluster_name)
        await self._read_report(cached, always=reread_report)
        await self._poll_queue(cached, job, status)
        watches.follow(cached, key)
        cluster = await self._cluster(key, status)
        submitter = watches.submitters[cached.owner].get(job.name)
        job_pods = sorted(watches.job_pods[cached.key].values(), key=lambda pod: pod.name)
        snapshot = Snapshot(
            job=job,
            status=status,
            settings=self._context.settings,
            version=body["metadata"]["resourceVersion"],
            deleted="deletionTimestamp" in body["metadata"],
            adopted_attempt=body["metadata"]
            .get("annotations", {})
            .get(keys.ADOPTED_ATTEMPT_ANNOTATION, ""),
            cluster=cluster,
            pods=list(watches.cluster_pods[key].values()),
            stray_clusters={
                n: u for n, u in watches.owned_clusters[cached.owner].items() if n != key.name
            },
            submitter=submitter,
            submitter_pods=[pod for pod in job_pods if not pod.is_agent],
            agent_pods=[pod for pod in job_pods if pod.is_agent and pod.owner_uid == job.uid],
            owned_objects=self._context.caches.owned.of(cached.owner),
            agent_report=state.report,
            workload=state.workload,
            failures=state.failures,
            now=self._kube.clock.now(),
        )
        if awaits_submitters_end(snapshot):
            snapshot = await self._with_current_submitter(snapshot)
        timers = state.timers if state.attempt == snapshot.attempt else {}
        state.attempt, state.timers = (
            snapshot.attempt,
            next_timers(replace(snapshot, timers=timers)),
        )
        return replace(snapshot, timers=state.timers)

    async def _with_current_submitter(self, snapshot: Snapshot) -> Snapshot:
        """Reads the Job and then its Pods, since the caches may not have seen either yet."""
        job = snapshot.job
        body = await self._kube.get(kinds.JOB, job.namespace, job.name)
        submitter = read_submitter(body) if body else None
        labels = f"{OF_A_JOB},{keys.ORIGIN_NAME_LABEL}={job.name}"
        found = await self._kube.list_all(
            kinds.POD, job.namespace, labels, most_bytes=MAX_PAGE_BYTES
        )
        return replace(
            snapshot,
            submitter=submitter if submitter and submitter.owner.uid == job.uid else None,
            submitter_pods=[pod for pod in map(read_job_pod, found) if not pod.is_agent],
        )

    async def _cluster(self, key: ObjectKey, status: RayJobStatus) -> Cluster | None:
        """Returns the cluster. One that the cache lacks may be new, or another operator's."""
        if not key.name or (cluster := self._watches.cluster(key)):
            return cluster if key.name else None
        is_known = self._context.caches.stores[kinds.RAY_CLUSTER].get(key) is not None
        if status.state in Deployment.FINISHED and not (
            is_known or self._context.settings.selector
        ):
            return None
        body = await self._kube.get(kinds.RAY_CLUSTER, *key)
        return Cluster(body, self._context.settings.gpu_profile) if body else None

    async def _read_report(self, cached: CachedJob, *, always: bool) -> None:
        """Reads the agent's report if it has changed. Only the job's own ConfigMap counts."""
        state, name = cached.state, names.agent_report(names.job_agent(cached.key.name))
        owned = self._context.caches.owned.of(cached.owner)
        record = next((o for o in owned if o.kind == kinds.CONFIG_MAP and o.name == name), None)
        if record is None or not (always or int(record.version) > state.report_version):
            return
        body = await self._kube.get(kinds.CONFIG_MAP, cached.key.namespace, name)
        if body is None or body["metadata"]["uid"] != record.uid:
            return
        state.report_version = int(body["metadata"]["resourceVersion"])
        if (report := read_agent_report(body)) and report != state.report:
            state.report = report
            state.timers = {
                timer: at for timer, at in state.timers.items() if timer != Timer.SILENCE
            }

    async def _poll_queue(self, cached: CachedJob, job: RayJob, status: RayJobStatus) -> None:
        state, now = cached.state, self._kube.clock.now()
        if not (job.queue and job.spec.suspend and status.state == Deployment.SUSPENDED):
            state.workload = state.queued_since = None
            return
        state.queued_since = state.queued_since or now
        if (due := next_queue_poll(cached)) and due <= now:
            state.workload = await read_workload(self._kube, cached.owner, kinds.RAY_JOB)


def next_queue_poll(cached: CachedJob) -> float | None:
    """Returns when to read the job's Workload next, if it waits for Kueue."""
    since, workload = cached.state.queued_since, cached.state.workload
    return since and next_poll_after(workload.seen if workload else since, since)
