"""The agent's real loop with an order for Serve, on virtual time."""

import asyncio

import pytest

from raytide.kube.client import Kube
from raytide.protocol.agent import ORDERS_KEY, Orders, read_serve_report
from raytide.protocol.serve import ServeOrder
from raytide.rayconfig.serve_config import digest
from raytide_agent.loop import serve
from raytide_agent.replies import DashboardError
from raytide_agent.serve.decide import ProxyCheck
from raytide_agent.settings import AgentSettings
from tests.simulation.api_server import ApiServer, MemoryTransport, Network
from tests.simulation.virtual_time import VirtualTime
from tests.unit.agent.fake_serve import FakeServe
from tests.unit.ray_services import config_of

CONFIG_MAPS = "/api/v1/configmaps"
FIRST, SECOND = config_of(), config_of({"num_replicas": 2})
LEAVING = {"proxies": {"w1": "url"}, "leaving": ["w1"], "min_drain_seconds": 5}


class World:
    def __init__(self):
        self.time, self.server, self.ray = VirtualTime(0), ApiServer(), FakeServe()
        self.advance = self.time.advance
        for name in ("a-orders", "a-report"):
            self.server.create(CONFIG_MAPS, {"metadata": {"name": name, "namespace": "n"}})
        self.agent = self.time.start(self._run())

    async def _run(self):
        kube = Kube(MemoryTransport(self.server, Network()))
        settings = AgentSettings(name="a", namespace="n")
        await serve(kube, self.ray, settings, asyncio.Event(), proxies=self.ray.check_proxy)

    def order(self, config=FIRST, wait=3, **fields):
        """Writes an order, and returns its id."""
        key = digest([config, fields.get("target_capacity")])
        orders = Orders(serve=ServeOrder(id=key, config=config, **fields))
        data = {ORDERS_KEY: orders.model_dump_json()}
        self.server.patch(CONFIG_MAPS, "n", "a-orders", {"data": data})
        self.advance(wait)
        return key

    def restart_agent(self):
        self.agent.cancel()
        self.agent = self.time.start(self._run())
        self.advance(3)

    @property
    def report(self):
        return read_serve_report(self.server.get(CONFIG_MAPS, "n", "a-report"))

    @property
    def verdict(self):
        said = self.report.serve
        return "busy" if said.busy else "drained" if said.drained else None


@pytest.fixture
def world():
    world = World()
    yield world
    world.time.close()


def test_a_config_is_sent_once_and_then_costs_only_heartbeats(world):
    key = world.order(wait=0.2)
    said, version = world.report.serve, world.server.version
    assert (said.order, said.head, said.occupied) == (key, "head", ["w1"])
    assert said.applications[0].deployments[0].running == 1
    world.advance(125)
    assert (world.ray.sent, world.server.version) == ([FIRST], version + 2)


def test_a_new_config_or_capacity_is_sent_at_once_and_other_edits_send_nothing(world):
    world.order()
    world.order(**LEAVING)
    world.order(SECOND, wait=0.1)
    key = world.order(SECOND, target_capacity=0, wait=0.1)
    assert world.ray.sent == [FIRST, SECOND, SECOND | {"target_capacity": 0}]
    assert world.report.serve.order == key


def test_a_restarted_agent_sends_nothing_that_serve_has(world):
    key = world.order(target_capacity=50)
    world.restart_agent()
    assert (len(world.ray.sent), world.report.serve.order) == (1, key)


def test_a_restarted_head_gets_the_config_again_with_its_capacity(world):
    world.order(target_capacity=50)
    world.ray.config = None
    world.advance(10)
    assert world.ray.sent == [FIRST | {"target_capacity": 50}] * 2


def test_a_refused_config_is_not_sent_again(world):
    world.ray.refusal = DashboardError(400, "no such option")
    key = world.order(wait=30)
    assert (world.report.serve.order, world.report.serve.refusal) == (key, "no such option")
    world.ray.refusal = None
    world.order(SECOND)
    assert (world.ray.sent, world.report.serve.refusal) == ([FIRST, SECOND], "")


def test_any_other_failure_is_tried_again(world):
    world.ray.refusal = DashboardError(503, "the GCS is down")
    key = world.order(wait=10)
    assert world.report.problem == "the GCS is down"
    world.ray.refusal = None
    world.advance(3)
    assert (world.report.serve.order, world.report.problem) == (key, None)


def test_a_config_whose_answer_was_lost_is_not_sent_twice(world):
    world.ray.lost_answer = DashboardError(0, "no answer")
    key = world.order()
    assert (world.ray.sent, world.report.serve.order) == ([FIRST], key)


def test_after_a_lost_answer_the_order_before_is_sent_again(world):
    key = world.order()
    world.ray.lost_answer, world.ray.seconds_to_deploy = DashboardError(0, "no answer"), 1
    world.order(SECOND, wait=0.5)
    world.order(FIRST, wait=5)
    assert (world.ray.sent, world.report.serve.order) == ([FIRST, SECOND, FIRST], key)


def test_an_image_without_serve_is_named(world):
    world.ray.failure = DashboardError(501, "not implemented")
    world.order(wait=10)
    assert "install ray[serve]" in world.report.problem and world.report.serve is None


@pytest.mark.parametrize(
    ("deployed", "sent", "confirmed"),
    [(FIRST, [], True), (SECOND, [], False), (None, [FIRST], True)],
)
def test_a_guess_at_kuberays_config_is_sent_only_to_an_empty_serve(
    world, deployed, sent, confirmed
):
    world.ray.config = deployed
    key = world.order(only_if_deployed=True, wait=10)
    assert (world.ray.sent, world.report.serve.order == key) == (sent, confirmed)


def test_a_proxy_is_healthy_or_not_and_keeps_that_while_it_gives_no_answer(world):
    world.ray.proxies = {"a": ProxyCheck(True), "b": ProxyCheck(False), "d": None}
    world.order(proxies={name: name for name in "abcd"})
    world.ray.proxies["a"] = None
    world.advance(10)
    assert (world.report.serve.healthy, world.report.serve.unhealthy) == (["a"], ["b", "c"])


@pytest.mark.parametrize(
    ("proxies", "grpc", "verdicts"),
    [
        ({"url": ProxyCheck(True, 60)}, False, ["busy", "drained"]),
        ({"url": ProxyCheck(True, 0)}, False, ["busy", "busy"]),
        ({"url": ProxyCheck(True)}, False, [None, None]),
        ({"url": None}, False, [None, None]),
        ({}, False, ["busy", "drained"]),
        ({"url": ProxyCheck(True, 60)}, True, ["busy", None]),
        ({}, True, ["busy", "drained"]),
    ],
)
def test_a_pod_is_drained_once_it_has_left_and_been_idle_for_long(world, proxies, grpc, verdicts):
    world.ray.proxies = proxies
    config = config_of(grpc_options={"grpc_servicer_functions": ["a.b"] * grpc})
    world.order(config, wait=4, **LEAVING)
    early = world.verdict
    world.advance(2)
    assert [early, world.verdict] == verdicts


def test_proxies_are_followed_while_a_call_to_the_dashboard_hangs(world):
    world.order()
    world.ray.seconds_to_deploy = 80
    world.order(SECOND, wait=7, **LEAVING)
    assert world.verdict == "drained"


def test_no_pod_counts_as_drained_before_the_dashboard_has_answered(world):
    world.ray.failure = DashboardError(0, "refused")
    world.order(wait=30, **LEAVING)
    assert (world.report.problem, world.report.serve) == ("refused", None)


def test_other_work_is_listed_on_request(world):
    nodes = [{"node_id": "2", "node_ip": "10.0.0.2"}]
    world.ray.work = {"nodes": nodes, "tasks": [{"node_id": "2"}]}
    world.order()
    assert world.report.serve.occupied == ["w1"]
    world.order(lists_work=True)
    assert world.report.serve.occupied == ["10.0.0.2", "w1"]
