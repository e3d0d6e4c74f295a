"""What has to hold for every RayJob, whatever faults it meets."""

import itertools
import time

from raytide.api.rayjob.status import Deployment, JobStatus
from raytide.meta import keys, kinds, names
from raytide.meta.times import parse_timestamp
from raytide.protocol.agent import read_agent_report
from tests.simulation.rayjobs.containers import COMMAND
from tests.simulation.rayjobs.world import SHARED, JobWorld

# Enough for an outage of the operator, a dead agent's replacement and every grace period.
_TIDY_SECONDS = 400
# Every timer of a finished job has run out after this.
_REST_SECONDS = 320
_ENDED = (Deployment.RETRYING, Deployment.FAILED)
_OWNED = (kinds.RAY_CLUSTER, kinds.JOB, kinds.POD, kinds.SERVICE, kinds.CONFIG_MAP, kinds.SECRET)
_AGENTS = (kinds.CONFIG_MAP, kinds.SECRET, kinds.SERVICE_ACCOUNT, kinds.ROLE, kinds.ROLE_BINDING)


class Invariants:
    """Checks each write and each start of an entrypoint as it happens, and the rest in `check`."""

    def __init__(self, world):
        self._world, self._broken = world, []
        # The runs that a submitter's own command has repeated, which no operator can rule out.
        self.resubmitted = []
        # The runs whose request reached Ray after its sender had given up, and its attempt ended.
        self.belated = []
        # When each Ray job's final status was first in its agent's report.
        self._reported = {}
        world.start_listeners.append(self._on_start)
        world.api.listen(kinds.POD, self._on_pod)
        world.api.listen(kinds.RAY_CLUSTER, self._on_cluster)
        world.api.listen(kinds.CONFIG_MAP, self._on_config_map)
        world.api.listen(kinds.RAY_JOB, self._on_job)

    def check(self):
        """Runs the world until it is at rest, and raises if anything has not held."""
        world = self._world
        for job in world.jobs.values():
            self._raise_if_broken()
            job.wait()
        world.faults.stop()
        # A request may still be on its way.
        world.run(5)
        world.run(_TIDY_SECONDS, lambda: not any(self._leftovers()))
        self._raise_if_broken()
        assert not (left := list(self._leftovers())), f"left behind: {left}"
        world.run(_REST_SECONDS)
        writes = len(world.writes)
        world.run(_REST_SECONDS)
        self._raise_if_broken()
        assert not world.writes[writes:], f"writes at rest: {world.writes[writes:][:3]}"
        assert not (left := list(self._leftovers())), f"left behind: {left}"
        for job in world.jobs.values():
            _check_counts(job)
            self._check_result(job)

    def _require(self, holds, message):
        if not holds:
            self._broken.append(f"{message}, at {self._world.clock.now:.2f} s")

    def _raise_if_broken(self):
        assert not self._broken, self._broken[0]

    def _on_start(self, run):
        job = self._world.jobs[run.job]
        is_repeat = any(run.attempt == each.attempt for each in job.runs)
        if is_repeat and self._is_known_limit(run):
            self.resubmitted.append(run)
            return
        self._require(not is_repeat, "ran twice")
        is_current = run.attempt == (job.status.ray_cluster_name, job.status.job_id)
        is_late = run.record.start_time in self._world.faults.late_arrivals
        if is_late and (job.is_deleted or not is_current):
            self.belated.append(run)
            return
        others = (each for each in job.runs if each not in self.belated)
        self._require(not any(each.is_running for each in others), "attempts overlap: drivers")

    def _is_known_limit(self, run):
        """Whether a command has submitted to an empty head before the operator could stop it."""
        world = self._world
        if run.by != COMMAND or run.ray.fault_tolerant or not run.ray.losses:
            return False
        lost = run.ray.losses[-1]
        was_down = any(start <= run.started and end > lost for start, end in world.outages)
        return was_down or world.faults.hampers_operator

    def _owner(self, cluster):
        jobs = self._world.jobs.values()
        return next((job for job in jobs if cluster.startswith(f"{job.name}-")), None)

    def _on_pod(self, change):
        metadata = (change.new or change.old)["metadata"]
        labels = metadata.get("labels", {})
        cluster, node_type = labels.get(keys.CLUSTER_LABEL), labels.get(keys.NODE_TYPE_LABEL)
        if node_type not in ("head", "worker") or not (job := self._owner(cluster)):
            return
        if change.old is None and node_type == "head":
            pods = (pod for pod in self._world.kubelet.pods.values() if pod.node_type == "worker")
            others = {pod.labels[keys.CLUSTER_LABEL] for pod in pods} - {cluster}
            self._require(job not in map(self._owner, others), "attempts overlap: Pods")
        elif (
            _is_deletion(change) and node_type == "worker" and not self._world.rays[cluster].losses
        ):
            self._check_deletion(job, cluster, "a worker")

    def _on_cluster(self, change):
        name = (change.new or change.old)["metadata"]["name"]
        if name == SHARED and change.old:
            same = change.new and _as_written(change.new) == _as_written(change.old)
            self._require(same, "the shared cluster was changed")
        elif _is_deletion(change) and (job := self._owner(name)):
            self._check_deletion(job, name, "the cluster")

    def _check_deletion(self, job, cluster, what):
        status, spec = job.status, job.body["spec"]
        is_cut_short = job.state in (Deployment.RETRYING, Deployment.SUSPENDING) or job.is_deleted
        if is_cut_short or cluster != status.ray_cluster_name:
            return
        will_retry = status.job_status == "FAILED" and status.failed < spec.get("backoffLimit", 0)
        has_ended = status.job_status in JobStatus.FINAL or job.is_over
        is_asked = spec.get("shutdownAfterJobFinishes") or "deletionStrategy" in spec or will_retry
        self._require(has_ended and is_asked, f"deleted early: {what}")
        if (delay := spec.get("ttlSecondsAfterFinished")) and not will_retry:
            is_due = job.is_over and time.time() >= parse_timestamp(status.end_time) + delay
            self._require(is_due, f"deleted early: {what}, before its delay")

    def _on_config_map(self, change):
        report = read_agent_report(change.new)
        if report and report.job and report.job.status in JobStatus.FINAL:
            self._reported.setdefault(report.job.start_time, self._world.clock.now)

    def _on_job(self, change):
        before, after = ((b or {}).get("status", {}) for b in (change.old, change.new))
        state = before.get("jobDeploymentStatus")
        if change.new and state in Deployment.FINISHED:
            fields = ("jobDeploymentStatus", "reason", "endTime", "succeeded", "failed")
            same = all(after.get(field) == before.get(field) for field in fields)
            self._require(same, "a finished job has changed")

    def _leftovers(self):
        world = self._world
        for job in world.jobs.values():
            drivers = (each for ray in world.rays.values() for each in ray.jobs.values())
            if any(
                d.job == job.name and _may_run(d) and d not in (*self.resubmitted, *self.belated)
                for d in drivers
            ):
                yield f"a driver of {job.name}"
            of_job = f"{keys.ORIGIN_NAME_LABEL}={job.name}"
            if not job.exists:
                yield from (_name(body) for kind in _OWNED for body in world.api.all(kind, of_job))
            elif job.is_deleted:
                yield f"the finalizer of {job.name}"
            elif job.status.job_status in ("PENDING", "RUNNING"):
                yield f"jobStatus {job.status.job_status}"
            yield from map(_name, world.api.all(kinds.POD, f"{of_job},{keys.AGENT_LABEL}"))
            spec = job.body["spec"]
            cleans_up = spec.get("shutdownAfterJobFinishes") or not job.exists
            kept = None if cleans_up else job.status.ray_cluster_name
            clusters = map(_name, world.api.all(kinds.RAY_CLUSTER, of_job))
            yield from (name for name in clusters if name != kept)
            for pod in world.kubelet.pods.values():
                cluster = pod.labels.get(keys.CLUSTER_LABEL, "")
                if cluster != kept and self._owner(cluster) is job:
                    yield pod.name
            if cleans_up or "clusterSelector" in spec:
                found = (_name(body) for kind in _AGENTS for body in world.api.all(kind, of_job))
                yield from (name for name in found if name.startswith(names.job_agent(job.name)))

    def _check_result(self, job):
        """Checks the status against the result of the last attempt's first run."""
        status = job.status
        runs = [run for run in job.runs if run.attempt == (status.ray_cluster_name, status.job_id)]
        if status.job_status == "SUCCEEDED":
            assert any(run.result == "SUCCEEDED" for run in runs), "wrong result: nothing succeeded"
        if not (runs and job.exists and runs[0].result in ("SUCCEEDED", "FAILED")):
            return
        run, end = runs[0], job.entered(job.state)
        was_readable = not any(lost < end + 2 for lost in run.ray.losses) and run.ended < end
        # A report that arrives after the loss of its head was stored comes too late.
        if was_readable or self._reported.get(run.record.start_time, end) < end - 1:
            assert status.job_status == run.result, f"wrong result: {status.message}"
            assert (job.state == Deployment.COMPLETE) == (run.result == "SUCCEEDED"), "wrong state"


def _check_counts(job):
    status, states = job.status, [s for s, _ in itertools.groupby(s.state for _, s in job.history)]
    assert status.failed == sum(state in _ENDED for state in states), "wrong count: failed"
    assert status.failed <= job.body["spec"].get("backoffLimit", 0) + 1, "wrong count: retries"
    has_succeeded = (job.state, status.job_status) == (Deployment.COMPLETE, "SUCCEEDED")
    assert status.succeeded == has_succeeded, "wrong count: succeeded"
    attempts = {(status.ray_cluster_name, status.job_id) for _, status in job.history}
    is_users = job.body["spec"].get("submissionMode") == "InteractiveMode"
    assert is_users or {run.attempt for run in job.runs} <= attempts, "a run is of no attempt"


def _may_run(driver):
    is_pending = driver.record.status == "PENDING" and not (driver.stopping or driver.node)
    return driver.is_running or (is_pending and driver.ray.head is not None)


def _is_deletion(change):
    was_staying = change.old and "deletionTimestamp" not in change.old["metadata"]
    return was_staying and (not change.new or "deletionTimestamp" in change.new["metadata"])


def _as_written(cluster):
    return cluster["spec"], *map(
        cluster["metadata"].get, ("labels", "annotations", "ownerReferences")
    )


def _name(body):
    return body["metadata"]["name"]


def checked_world(*arguments, **settings):
    """Returns a JobWorld, and the Invariants that watch it."""
    world = JobWorld(*arguments, **settings)
    return world, Invariants(world)
