"""RayCronJobs against a real API server. Their RayJobs are MultiKueue's, so the tests end them."""

import contextlib
import itertools
import json
import os
import time
from pathlib import Path

import pytest
import yaml

from e2e import control_plane, paths
from e2e.waiting import until
from raytide.meta import kinds, names
from raytide.meta.owners import owner_reference
from raytide.meta.times import timestamp
from tests import factories
from tests.api.conftest import Tenant
from tests.cron_jobs import cron_manifest

_numbers = itertools.count()


class Cron:
    """A RayCronJob that last ran an hour ago. An edit of its schedule makes the next tick due."""

    def __init__(self, tenant, *, metadata=None, ran_ago=3600, **spec):
        self.api, self.name = tenant.api, f"cron{next(_numbers)}"
        self.tick = time.time() // 60 * 60 - 1200
        spec = {"schedule": self._schedule(), "suspend": True} | spec
        job = {"managedBy": names.MULTIKUEUE}
        manifest = cron_manifest(name=self.name, metadata=metadata, job=job, **spec)
        self.uid = self.api.create(kinds.RAY_CRON_JOB, manifest)["metadata"]["uid"]
        until("a first pass", lambda: self.events("SuspendedRayCronJob"))
        self.set_status(lastScheduleTime=timestamp(time.time() - ran_ago))

    def _schedule(self):
        return time.strftime("%M %H * * *", time.gmtime(self.tick))

    def edit(self, **spec):
        return self.api.patch(kinds.RAY_CRON_JOB, self.name, {"spec": spec})

    def settle(self, **spec):
        """Edits the spec, and returns once the operator has acted on that."""
        spec = spec or {"startingDeadlineSeconds": 10**6 + next(_numbers)}
        generation = self.edit(**spec)["metadata"]["generation"]
        until("a pass", lambda: self.status().get("observedGeneration") == generation)

    def advance(self, *, wait=True):
        """Makes a tick due, and returns the name of its RayJob."""
        self.tick += 60
        (self.settle if wait else self.edit)(schedule=self._schedule(), suspend=False)
        return f"{self.name}-{int(self.tick // 60)}"

    def status(self):
        return self.api.get(kinds.RAY_CRON_JOB, self.name).get("status", {})

    def set_status(self, **status):
        self.api.patch(kinds.RAY_CRON_JOB, self.name, {"status": status}, "status")

    def condition(self, kind="OnSchedule"):
        return next(each for each in self.status()["conditions"] if each["type"] == kind)

    def jobs(self):
        found = self.api.list(kinds.RAY_JOB, f"ray.io/cronjob-name={self.name}")
        return [job["metadata"]["name"] for job in found]

    def end(self, job, state="Complete", **status):
        status |= {"jobDeploymentStatus": state, "endTime": timestamp(self.tick + 30)}
        self.api.patch(kinds.RAY_JOB, job, {"status": status}, "status")

    def events(self, reason):
        found = (e for e in self.api.list(kinds.EVENT) if e["regarding"]["name"] == self.name)
        return [event for event in found if event["reason"] == reason]


@pytest.fixture(scope="module")
def shared_faulty(plane, tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Tenant(plane, tmp_path_factory.mktemp("cron"), stack, faulty=True)


@pytest.fixture
def faulty(shared_faulty):
    yield shared_faulty
    link = shared_faulty.link
    link.refuse = link.lose_answer = link.hold_watch = lambda *request: False


def test_j20_resuming_after_an_hour_runs_only_the_latest_tick(tenant):
    cron = Cron(tenant, schedule="* * * * *", jobMetadata={"labels": {"team": "a"}})
    assert cron.jobs() == []
    resumed = time.time() // 60

    cron.settle(suspend=False)
    cron.settle(suspend=True)

    # A minute may have begun meanwhile.
    minutes = [int(name.rpartition("-")[2]) for name in cron.jobs()]
    assert minutes and resumed <= min(minutes) <= max(minutes) <= time.time() // 60
    metadata = cron.api.get(kinds.RAY_JOB, cron.jobs()[-1])["metadata"]
    tick = timestamp(minutes[-1] * 60)
    assert metadata["labels"] == {"ray.io/cronjob-name": cron.name, "team": "a"}
    assert metadata["annotations"] == {"ray.io/cronjob-scheduled-timestamp": tick}
    assert metadata["ownerReferences"] == [owner_reference(cron.name, cron.uid, "RayCronJob")]
    assert cron.status()["lastScheduleTime"] == tick
    assert cron.status()["active"][-1]["uid"] == metadata["uid"]


def test_a_tick_starts_by_the_clock_alone(tenant):
    cron = Cron(tenant, schedule="@every 1h", ran_ago=3598)
    cron.edit(suspend=False)
    (name,) = until("its RayJob", cron.jobs, timeout=30)
    metadata = cron.api.get(kinds.RAY_JOB, name)["metadata"]
    tick = metadata["annotations"]["ray.io/cronjob-scheduled-timestamp"]
    assert metadata["creationTimestamp"] >= tick


def test_forbid_holds_a_run_back_even_while_the_cache_lacks_the_last(faulty):
    cron = Cron(faulty, concurrencyPolicy="Forbid")
    faulty.link.hold_watch = lambda path: path.endswith("/rayjobs")
    first, second = cron.advance(), cron.advance()
    assert cron.jobs() == [first]
    assert f"waits for {first}" in cron.condition()["message"]

    faulty.link.hold_watch = lambda path: False
    cron.end(first)

    until("the held run", lambda: [each["name"] for each in cron.status()["active"]] == [second])
    assert cron.status()["lastSuccessfulTime"] == timestamp(cron.tick + 30)
    assert cron.condition()["status"] == "True"


def test_replace_spares_a_finished_job_and_ends_none_for_a_refused_one(faulty):
    cron = Cron(faulty, concurrencyPolicy="Replace")
    first = cron.advance()
    faulty.link.hold_watch = lambda path: path.endswith("/rayjobs")
    cron.end(first)
    second = cron.advance()
    assert cron.jobs() == [first, second]

    faulty.link.refuse = lambda method, path: method == "POST" and "/rayjobs" in path and 403
    third = cron.advance()
    assert (cron.jobs(), cron.condition()["reason"]) == ([first, second], "FailedCreate")

    faulty.link.refuse = lambda method, path: False
    until("the replacement", lambda: cron.jobs() == [first, third])


def test_a_run_past_its_deadline_is_skipped(tenant):
    cron = Cron(tenant, startingDeadlineSeconds=60)
    cron.advance()
    assert (cron.jobs(), cron.condition()["reason"]) == ([], "MissSchedule")
    assert until("an Event", lambda: cron.events("MissSchedule"))[0]["type"] == "Warning"


def test_history_is_trimmed_only_on_request_and_spares_a_kept_cluster(tenant):
    cron = Cron(tenant)
    kept, old, failed, new = (cron.advance() for _ in range(4))
    owner = owner_reference(kept, cron.api.get(kinds.RAY_JOB, kept)["metadata"]["uid"], "RayJob")
    cluster = factories.manifest(name=kept, metadata={"ownerReferences": [owner]}, suspend=True)
    created = tenant.create_from(cluster)
    until("the operator to see the cluster", lambda: created.status().get("conditions"))
    cron.end(kept, rayClusterName=kept)
    for job, state in ((old, "Complete"), (failed, "Failed"), (new, "Complete")):
        cron.end(job, state)
    until("no active job", lambda: not cron.status()["active"])
    assert cron.jobs() == [kept, old, failed, new]

    cron.settle(successfulJobsHistoryLimit=1)
    cron.settle()
    assert cron.jobs() == [kept, failed, new]

    cron.settle(successfulJobsHistoryLimit=0)
    cron.settle()
    cron.settle()
    assert cron.jobs() == [kept, failed]


def test_an_invalid_spec_creates_and_deletes_nothing_until_it_is_mended(tenant):
    cron = Cron(tenant)
    cron.end(first := cron.advance())
    cron.settle(jobTemplate={"backoffLimit": -1}, successfulJobsHistoryLimit=0)
    second = cron.advance()
    assert cron.jobs() == [first]
    assert "spec.jobTemplate.backoffLimit" in cron.condition("SpecValid")["message"]
    until("an Event", lambda: cron.events("InvalidRayCronJobSpec"))

    cron.settle(jobTemplate={"backoffLimit": 0})

    assert cron.condition("SpecValid")["status"] == "True"
    until("the run and the trim", lambda: cron.jobs() == [second])


def test_a_name_that_is_taken_is_reported_and_the_other_rayjob_is_left(tenant):
    cron = Cron(tenant, concurrencyPolicy="Replace")
    name = f"{cron.name}-{int(cron.tick // 60) + 1}"
    spec = cron_manifest(job={"managedBy": names.MULTIKUEUE})["spec"]["jobTemplate"]
    cron.api.create(kinds.RAY_JOB, {"metadata": {"name": name}, "spec": spec})
    cron.advance()
    assert "already exists" in cron.condition()["message"]

    cron.api.delete(kinds.RAY_JOB, name)
    until("its own RayJob", lambda: cron.jobs() == [name])


def test_a_tick_runs_once_through_a_lost_answer_a_kill_and_a_deletion(faulty):
    cron, link = Cron(faulty), faulty.link
    link.lose_answer = lambda method, path: method == "POST" and path.endswith("/rayjobs")
    link.refuse = lambda method, path: path.endswith(f"{cron.name}/status")
    name = cron.advance(wait=False)
    until("its RayJob", cron.jobs)
    faulty.operator.kill()
    faulty.operator.start()
    cron.end(name)
    cron.api.delete(kinds.RAY_JOB, name)
    assert cron.status()["lastScheduleTime"] < timestamp(cron.tick)

    link.refuse = lambda method, path: False
    until("the success", lambda: cron.status().get("lastSuccessfulTime"))
    cron.settle()

    assert (cron.jobs(), cron.status()["lastScheduleTime"]) == ([], timestamp(cron.tick))


def test_one_that_kuberay_has_run_is_taken_over_only_on_request(new_tenant):
    tenant = new_tenant("--selector=shard=a")
    cron = Cron(tenant, metadata={"labels": {"shard": "a", "app": "tracked"}})
    tenant.operator.kill()
    cron.set_status(observedGeneration=None, conditions=None)
    name = cron.advance(wait=False)

    tenant.operator.start()
    until("an Event", lambda: cron.events("LeftToKubeRay"))
    assert cron.jobs() == [] and "observedGeneration" not in cron.status()

    tenant.operator.kill()
    tenant.operator.start("--ray-jobs=always")
    until("its RayJob", cron.jobs)
    labels = cron.api.get(kinds.RAY_JOB, name)["metadata"]["labels"]
    assert labels == {"shard": "a", "ray.io/cronjob-name": cron.name}


def test_the_example_is_valid(tenant):
    manifest = yaml.safe_load((paths.ROOT / "deploy/examples/raycronjob.yaml").read_text())
    manifest["spec"]["suspend"] = True
    tenant.api.apply(manifest)
    tenant.api.kubectl("wait", "--for=condition=SpecValid", "raycronjob/nightly")
    titles, row = tenant.api.kubectl("get", "raycronjob", "nightly").splitlines()
    assert titles.split() == ["NAME", "SCHEDULE", "TIMEZONE", "LAST", "SCHEDULE", "AGE", "SUSPEND"]
    assert "Europe/Paris" in row


@pytest.mark.slow
@pytest.mark.skipif(not os.environ.get("KUBERAY_CRDS"), reason="KUBERAY_CRDS is not set")
def test_under_kuberays_crd_the_annotation_works_and_only_ticks_are_written(tier, tmp_path):
    crds = [Path(os.environ["KUBERAY_CRDS"])]
    with contextlib.ExitStack() as stack:
        with tier("API"):
            plane = stack.enter_context(
                control_plane.running(crds=crds, apply_options=["--server-side"])
            )
        tenant = Tenant(plane, tmp_path, stack, "--ray-jobs=always", faulty=True)
        annotations = {"raytide.io/spec": json.dumps({"concurrencyPolicy": "Forbid"})}
        cron = Cron(tenant, metadata={"annotations": annotations})
        first = cron.advance(wait=False)
        until("the tick", lambda: cron.status() == {"lastScheduleTime": timestamp(cron.tick)})
        second = cron.advance(wait=False)
        until("the wait", lambda: cron.events("JobAlreadyActive"))
        assert cron.jobs() == [first]
        cron.end(first)
        until("the tick", lambda: cron.status() == {"lastScheduleTime": timestamp(cron.tick)})

        assert cron.jobs() == [first, second]
        assert tenant.link.count("PATCH", f"{cron.name}/status") == 2
