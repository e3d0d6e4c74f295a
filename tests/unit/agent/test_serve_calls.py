"""The agent's calls to Serve and to its proxies, against servers on loopback."""

import socket

import pytest
from aiohttp import web

from raytide_agent.dashboard import MAX_REPLY_BYTES, connect_dashboard
from raytide_agent.replies import DashboardError
from raytide_agent.serve.decide import NOT_LISTENING, ProxyCheck
from raytide_agent.serve.proxies import check_proxy
from raytide_agent.settings import read_job_log_settings
from tests.unit.ray_services import config_of

PATH, HEALTH = "/api/serve/applications/", "/-/healthz"


@pytest.fixture
async def dashboard(ray):
    _, settings = read_job_log_settings(ray.variables(RAY_AUTH_MODE="disabled"))
    async with connect_dashboard(settings) as dashboard:
        yield dashboard


async def test_a_config_is_put_as_json_and_the_answer_may_be_empty(ray, dashboard):
    received = []

    async def take(request):
        received.append((request.method, await request.json()))
        return web.Response()

    ray.handlers[PATH] = take
    await dashboard.deploy(config_of(target_capacity=100 / 3))
    assert received == [("PUT", config_of(target_capacity=100 / 3))]


async def test_a_refusal_keeps_its_cause_and_loses_the_configs_secrets(ray, dashboard):
    app = {"args": {"key": "secret-1"}, "runtime_env": {"working_dir": "/secret-2"}}
    options = {"ssl_keyfile_password": "secret-4"}
    config = config_of({"user_config": ["secret-3"]}, app, http_options=options)
    said = "Field required [type=missing, input_value={'key': 'secr...t-1'}, input_type=dict]"
    ray.answer(PATH, f"{said} in {config}", 400)
    with pytest.raises(DashboardError) as raised:
        await dashboard.deploy(config)
    assert raised.value.status == 400 and "Field required" in str(raised.value)
    assert "secr" not in str(raised.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [(" " * (MAX_REPLY_BYTES + 1), "is over"), ("[" * 5000, "nested"), ("<html>", "not JSON")],
    ids=["large", "deep", "html"],
)
async def test_an_unusable_answer_is_a_failed_call(ray, dashboard, text, cause):
    ray.answer(PATH, text)
    with pytest.raises(DashboardError, match=cause):
        await dashboard.serve_details()


@pytest.mark.parametrize(
    ("status", "headers", "check"),
    [
        (200, {"raytide-idle-seconds": "7.5"}, ProxyCheck(True, 7.5)),
        (503, {"raytide-idle-seconds": "0.0"}, ProxyCheck(False, 0)),
        (200, {"raytide-idle-seconds": "long"}, ProxyCheck(True)),
        (200, {}, ProxyCheck(True)),
        (302, {"Location": "/elsewhere"}, ProxyCheck(False)),
    ],
)
async def test_a_proxys_answer_gives_its_health_and_idle_time(ray, status, headers, check):
    ray.answer(HEALTH, "", status, **headers)
    assert await check_proxy(f"http://{ray.address}") == check
    assert [request.path for request in ray.requests] == [HEALTH]


async def test_only_a_refused_connection_shows_that_a_proxy_is_gone(ray):
    async def hang_up(request):
        request.transport.close()
        return web.Response()

    ray.handlers[HEALTH] = hang_up
    assert await check_proxy(f"http://{ray.address}") is None
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        assert await check_proxy(f"http://127.0.0.1:{bound.getsockname()[1]}") == NOT_LISTENING
