"""The agent's real loop, on virtual time."""

import asyncio
import random
from dataclasses import replace

import pytest

from raytide.kube.client import ApiError, Kube
from raytide.protocol.agent import (
    ATTEMPT_METADATA,
    LOST,
    ORDERS_KEY,
    REFUSED,
    JobOrder,
    Orders,
    read_agent_report,
)
from raytide_agent.job_log import print_job_log
from raytide_agent.loop import serve
from raytide_agent.replies import DashboardError, Node
from raytide_agent.settings import AgentSettings
from tests.simulation.api_server import ApiServer, MemoryTransport, Network
from tests.simulation.virtual_time import VirtualTime
from tests.unit.agent.fake_dashboard import FakeDashboard

CONFIG_MAPS = "/api/v1/configmaps"


class Link(Network):
    def __init__(self):
        self.write_delay = self.watch_delay = 0
        self.status = None

    async def send(self, request, answer):
        await asyncio.sleep(self.write_delay if request.method == "PATCH" else 0)
        if self.status is not None:
            raise ApiError(self.status, "failed")
        return answer()

    async def before_watch_event(self, resource):
        await asyncio.sleep(self.watch_delay)


class Agent:
    def __init__(self, world):
        self.link, self.terminated, self.exited = Link(), asyncio.Event(), False
        self.task = world.time.start(self._run(world))

    async def _run(self, world):
        kube = Kube(MemoryTransport(world.server, self.link))
        settings = AgentSettings(name="a", namespace="n")
        await serve(kube, world.ray, settings, self.terminated, world.printed.extend)
        self.exited = True
        await asyncio.Event().wait()


class World:
    def __init__(self):
        self.time, self.server, self.ray = VirtualTime(0), ApiServer(), FakeDashboard()
        self.advance, self.printed = self.time.advance, bytearray()
        for name in ("a-orders", "a-report"):
            self.server.create(CONFIG_MAPS, {"metadata": {"name": name, "namespace": "n"}})
        self.agent = Agent(self)

    def order(self, *, attempt="1", submit=True, entrypoint=None, wait=1, **fields):
        request = {"submission_id": "j", "metadata": {ATTEMPT_METADATA: attempt}}
        request = request | (entrypoint or {}) if submit else None
        job = JobOrder(attempt=attempt, submission_id="j", request=request, **fields)
        data = {ORDERS_KEY: Orders(job=job).model_dump_json()}
        self.server.patch(CONFIG_MAPS, "n", "a-orders", {"data": data})
        self.advance(wait)

    def restart_agent(self):
        self.agent.task.cancel()
        self.agent = Agent(self)

    @property
    def report(self):
        return read_agent_report(self.server.get(CONFIG_MAPS, "n", "a-report"))

    @property
    def job(self):
        return self.report.job


@pytest.fixture
def world():
    world = World()
    yield world
    world.time.close()


def failing(status, text="failed"):
    def fail():
        raise DashboardError(status, text)

    return fail


def test_an_idle_agent_calls_nothing(world):
    world.advance(100)
    assert (world.ray.calls, world.report) == ({}, None)


def test_a_job_is_submitted_and_followed_to_its_end(world):
    stored = []
    world.ray.before["submit"] = lambda: stored.append((world.job.submitting, world.job.session))
    world.order(wait=0.1)
    assert stored == [(True, "session-0")]
    assert (world.job.status, world.job.driver_ip) == ("RUNNING", "10.0.0.1")
    world.ray.end("j", "SUCCEEDED")
    world.advance(0.3)
    assert (world.job.status, world.job.failure) == ("SUCCEEDED", None)
    calls, version = world.ray.calls.total(), world.server.version
    world.ray.restart()
    world.advance(200)
    assert (world.ray.calls.total(), world.server.version) == (calls, version)


def test_a_running_job_costs_only_heartbeats(world):
    world.order()
    version = world.server.version
    world.advance(185)
    assert world.server.version == version + 3


@pytest.mark.parametrize("status", ["RUNNING", "FAILED"])
def test_an_emptied_report_is_written_again(world, status):
    world.order()
    world.ray.end("j", status)
    world.advance(1)
    before = world.job
    world.server.patch(CONFIG_MAPS, "n", "a-report", {"data": None})
    world.advance(60)
    assert world.job == before


def test_a_new_session_replaces_the_stored_one_until_submitting(world):
    world.order(submit=False)
    assert (world.job.session, world.job.status) == ("session-0", "")
    world.agent.task.cancel()
    world.ray.restart()
    world.order()
    world.restart_agent()
    world.advance(1)
    assert (world.job.session, world.job.status) == ("session-1", "RUNNING")


def test_a_post_whose_answer_is_lost_is_not_repeated(world):
    world.ray.after["submit"] = failing(0)
    world.order(wait=10)
    assert (world.ray.calls["submit"], world.job.status) == (1, "RUNNING")


def test_a_job_that_may_have_run_is_not_submitted_to_a_new_head(world):
    world.ray.after["submit"] = lambda: (world.ray.restart(), world.restart_agent())
    world.order(wait=10)
    assert (world.ray.runs, world.job.status, world.job.failure.reason) == (1, "", LOST)


@pytest.mark.parametrize(("restarts", "runs"), [(True, 0), (False, 1)])
def test_the_session_is_checked_again_after_a_slow_write(world, restarts, runs):
    world.agent.link.write_delay = 5
    world.order()
    if restarts:
        world.ray.restart()
    world.advance(30)
    assert world.ray.runs == runs


def test_nothing_is_submitted_while_the_report_cannot_be_written(world):
    world.server.delete(CONFIG_MAPS, "n", "a-report")
    world.order(wait=30)
    assert world.ray.runs == 0
    world.server.create(CONFIG_MAPS, {"metadata": {"name": "a-report", "namespace": "n"}})
    world.advance(2)
    assert world.job.status == "RUNNING"


def test_an_agent_with_old_orders_leaves_the_next_attempts_report(world):
    world.order()
    world.agent.link.watch_delay = 1000
    Agent(world)
    world.ray.restart()
    world.order(attempt="2")
    attempts = set()
    world.server.listeners[CONFIG_MAPS].append(lambda _: attempts.add(world.job.attempt))
    world.advance(130)
    assert (attempts, world.job.status) == ({"2"}, "RUNNING")


@pytest.mark.parametrize("seed", range(25))
def test_a_job_runs_at_most_once_whatever_is_killed(world, seed):
    chance, other = random.Random(seed), Agent(world)
    world.order(wait=0)
    for _ in range(30):
        world.advance(chance.choice((0.004, 0.011, 0.3)))
        world.agent.link.status = chance.choice((None, None, 0))
        other.link.write_delay = chance.choice((0, 0.02, 3))
        world.ray.after["submit"] = chance.choice((failing(0), lambda: None))
        if chance.random() < 0.4:
            world.restart_agent()
        if world.ray.runs and chance.random() < 0.5:
            world.ray.restart()
            # A head takes longer to start than a check of its session counts for.
            world.ray.before = dict.fromkeys(("job", "session", "submit"), failing(0))
            world.advance(3)
            world.ray.before = {}
    world.restart_agent()
    world.advance(20)
    assert world.ray.runs == 1
    assert (world.job.failure is None) == ("j" in world.ray.jobs)


def test_a_strangers_job_is_refused_and_never_stopped(world):
    world.ray.start("j", "another")
    world.order()
    assert (world.job.failure.reason, world.job.status) == (REFUSED, "")
    assert "spec.jobId 'j' is in use" in world.job.failure.message
    world.restart_agent()
    world.order(submit=False, stop=True)
    assert (world.job.stop_sent, world.ray.jobs["j"].status) == (True, "RUNNING")


def test_any_record_counts_if_somebody_else_submits(world):
    world.order(submit=False)
    world.ray.start("j")
    world.advance(1)
    assert (world.job.status, world.job.failure) == ("RUNNING", None)


@pytest.mark.parametrize(
    ("status", "text", "seconds"),
    [(400, "a wrong key", 0), (500, "a fault", 60), (500, "No available agent", 180)],
)
def test_a_rejected_post_ends_as_refused(world, status, text, seconds):
    world.ray.before["submit"] = failing(status, text)
    world.order(wait=max(seconds - 1, 0.1))
    assert world.job.failure is None
    world.advance(5)
    assert (world.job.failure.reason, world.report.problem) == (REFUSED, None)
    assert text in world.job.failure.message


@pytest.mark.parametrize(
    ("entrypoint", "can_add_node", "cause"),
    [
        ({"entrypoint_num_gpus": 2}, False, "2 of 'GPU', and the largest node has 1."),
        ({"entrypoint_resources": {"x": 0.5}}, False, "0.5 of 'x', and the largest node has 0."),
        ({"entrypoint_num_gpus": 1, "entrypoint_num_cpus": 2}, False, "no one node has all"),
        ({"entrypoint_num_gpus": 1, "entrypoint_num_cpus": 1}, False, None),
        ({"entrypoint_num_gpus": 2}, True, None),
    ],
)
def test_a_driver_that_can_never_fit_is_not_submitted(world, entrypoint, can_add_node, cause):
    world.ray.nodes.append(Node(node_id="worker", alive=True, totals={"CPU": 1, "GPU": 1}))
    world.order(entrypoint=entrypoint, can_add_node=can_add_node)
    assert world.ray.runs == (cause is None)
    assert cause in world.job.failure.message if cause else world.job.failure is None


@pytest.mark.parametrize("lose", [FakeDashboard.restart, lambda ray: ray.jobs.clear()])
def test_a_job_that_ray_forgets_is_lost(world, lose):
    world.order()
    lose(world.ray)
    world.advance(1)
    assert (world.ray.runs, world.job.failure.reason) == (1, LOST)


def test_a_restart_loses_a_job_that_somebody_else_may_have_submitted(world):
    world.order(submit=False)
    world.ray.restart()
    world.advance(3)
    assert (world.job.session, world.job.failure.reason) == ("session-0", LOST)


def test_an_expected_job_that_is_unknown_is_lost(world):
    world.order(expected=True)
    assert (world.ray.runs, world.job.failure.reason) == (0, LOST)


def test_a_404_from_before_the_job_was_expected_does_not_count(world):
    world.order(submit=False, wait=0.007)
    assert world.ray.calls == {"job": 1}
    world.ray.start("j")
    world.order(submit=False, expected=True)
    assert (world.job.status, world.job.failure) == ("RUNNING", None)


def test_a_second_run_is_lost_and_can_be_stopped(world):
    world.ray.start("j")
    world.order(submit=False)
    world.ray.restart()
    world.ray.start("j")
    world.advance(1)
    assert world.job.failure.reason == LOST
    world.order(submit=False, stop=True)
    assert world.ray.jobs["j"].status == "STOPPED"
    assert (world.job.status, world.job.stop_sent) == ("RUNNING", True)


@pytest.mark.parametrize("ray_notices", [False, True])
def test_a_dead_drivers_job_is_lost_unless_ray_ends_it(world, ray_notices):
    world.order()
    world.ray.nodes = [replace(world.ray.nodes[0], alive=False)]
    if ray_notices:
        world.ray.after["node"] = lambda: world.ray.end("j", "FAILED")
    world.advance(12)
    reason = world.job.failure and world.job.failure.reason
    assert (world.job.status, reason) == (("FAILED", None) if ray_notices else ("RUNNING", LOST))


def test_a_stop_leaves_an_ended_job_its_result(world):
    world.order()
    world.ray.end("j", "SUCCEEDED")
    world.order(stop=True)
    assert (world.job.status, world.ray.calls["stop"]) == ("SUCCEEDED", 0)


def test_a_stop_catches_a_job_that_arrives_late(world):
    world.order(stop=True)
    assert (world.job.stop_sent, world.ray.runs) == (True, 0)
    world.ray.start("j", "1")
    world.advance(1)
    assert world.job.status == "STOPPED"


def test_a_problem_is_reported_once_it_lasts(world):
    world.order()
    world.ray.before["job"] = failing(403, "a wrong token")
    world.advance(4)
    assert world.report.problem is None
    world.advance(35)
    assert world.report.problem == "a wrong token"
    assert 35 <= world.report.problem_seconds <= 39
    world.ray.before.clear()
    world.advance(2)
    assert (world.report.problem, world.job.failure) == (None, None)


@pytest.mark.parametrize("restarts", [False, True])
def test_the_log_is_printed_to_its_end(world, restarts):
    world.ray.log = b"one\n"
    world.order(print_log=not restarts)
    assert not world.job.log_printed
    world.ray.log += b"two\n"
    world.ray.end("j", "FAILED")
    world.advance(1)
    if restarts:
        world.restart_agent()
        world.order(print_log=True)
    assert (world.printed, world.job.log_printed) == (b"one\ntwo\n", True)


@pytest.mark.parametrize(
    ("event", "status"),
    [
        (lambda world: None, "RUNNING"),
        (lambda world: setattr(world.agent.link, "status", 0), "RUNNING"),
        (lambda world: setattr(world.agent.link, "status", 401), "STOPPED"),
        (lambda world: setattr(world.agent.link, "status", 403), "STOPPED"),
        (lambda world: world.server.delete(CONFIG_MAPS, "n", "a-orders"), "STOPPED"),
        (lambda world: world.order(stop=True, wait=0), "STOPPED"),
    ],
)
def test_sigterm_stops_the_job_only_if_its_rayjob_is_going(world, event, status):
    world.order()
    world.agent.terminated.set()
    world.advance(1)
    event(world)
    world.advance(1.5)
    assert (world.agent.exited, world.ray.jobs["j"].status) == (True, status)


def test_sigterm_after_the_end_exits_at_once(world):
    world.order()
    world.ray.end("j", "SUCCEEDED")
    world.advance(1)
    world.agent.terminated.set()
    world.advance(0.01)
    assert world.agent.exited


def test_job_log_gives_up_on_an_unreachable_dashboard(world):
    endings = []

    async def run():
        endings.append(await print_job_log(world.ray, "j", world.printed.extend))
        await asyncio.Event().wait()

    world.ray.before["job"] = failing(0, "no answer")
    world.time.start(run())
    world.advance(119)
    assert not endings
    world.advance(2)
    assert endings == ["Job 'j' may still run, but Ray was unreachable for 120 s: no answer"]
