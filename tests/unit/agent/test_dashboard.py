import pytest

from raytide_agent.dashboard import MAX_REPLY_BYTES, connect_dashboard
from raytide_agent.replies import DashboardError, JobRecord
from raytide_agent.settings import SettingsError, read_agent_settings, read_job_log_settings

SECRETS = {"env_vars": {"KEY": "s3cret\nkey"}, "pip": ["torch"]}


def connect(ray, **variables):
    return connect_dashboard(read_job_log_settings(ray.variables(**variables))[1])


@pytest.mark.parametrize(("mode", "sent"), [("token", "Bearer t"), ("", None), ("disabled", None)])
async def test_the_token_is_sent_only_in_token_mode(ray, mode, sent):
    async with connect(ray, RAY_AUTH_MODE=mode, RAY_AUTH_TOKEN="t\n") as dashboard:
        assert await dashboard.job("j") is None
    assert ray.requests[0].headers.get("Authorization") == sent


async def test_a_token_is_sent_if_no_mode_is_set(ray):
    async with connect(ray, RAY_AUTH_TOKEN="t") as dashboard:
        await dashboard.job("j")
    assert ray.requests[0].headers["Authorization"] == "Bearer t"


async def test_a_rotated_token_is_read_again(ray, tmp_path):
    file = tmp_path / "token"
    async with connect(ray, RAY_AUTH_MODE="token", RAY_AUTH_TOKEN_PATH=str(file)) as dashboard:
        with pytest.raises(DashboardError, match="cannot read Ray's token"):
            await dashboard.job("j")
        for token in "ab":
            file.write_text(token)
            await dashboard.job("j")
    assert [request.headers["Authorization"][-1] for request in ray.requests] == ["a", "b"]


async def test_an_id_stays_one_part_of_the_path(ray):
    async with connect(ray) as dashboard:
        await dashboard.job("../a b?c")
    assert ray.requests[0].raw_path == "/api/jobs/..%2Fa%20b%3Fc"


async def test_no_redirect_is_followed(ray):
    for path in ("/api/jobs/j", "/api/jobs/j/logs/tail"):
        ray.answer(path, "", 307, Location="/elsewhere")
    async with connect(ray) as dashboard:
        for call in (dashboard.job("j"), anext(dashboard.tail_log("j"))):
            with pytest.raises(DashboardError, match="redirect"):
                await call
    assert len(ray.requests) == 2


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<html>", "not JSON"),
        ("[" * 5000, "nested"),
        (" " * (MAX_REPLY_BYTES + 1), "is over"),
        ([], "no known status"),
        ({"status": ["RUNNING"]}, "no known status"),
    ],
    ids=lambda value: str(value)[:10],
)
async def test_an_unusable_answer_is_an_error(ray, body, cause):
    ray.answer("/api/jobs/j", body)
    async with connect(ray) as dashboard:
        with pytest.raises(DashboardError, match=cause):
            await dashboard.job("j")


@pytest.mark.parametrize("odd", [None, -1, 1e400, 10**400, [], {"a": 1}], ids=type)
async def test_a_field_of_another_shape_is_unset(ray, odd):
    fields = ("message", "start_time", "end_time", "metadata", "driver_info", "driver_node_id")
    ray.answer("/api/jobs/j", {"status": "RUNNING"} | dict.fromkeys(fields, odd))
    async with connect(ray) as dashboard:
        assert await dashboard.job("j") == JobRecord(status="RUNNING")


@pytest.mark.parametrize(
    ("fields", "address"),
    [
        ({"driver_agent_http_address": "http://[fd00::1]:52365"}, "fd00::1"),
        ({"driver_info": {"node_ip_address": "10.0.0.2"}}, "10.0.0.2"),
        ({"driver_agent_http_address": "http://["}, ""),
    ],
)
async def test_the_drivers_address(ray, fields, address):
    ray.answer("/api/jobs/j", {"status": "RUNNING"} | fields)
    async with connect(ray) as dashboard:
        assert (await dashboard.job("j")).driver_ip == address


async def test_a_jobs_message_hides_credentials(ray):
    message = f"{SECRETS} https://me:pw@host/a.zip?sig=1 \ud800"
    ray.answer("/api/jobs/j", {"status": "FAILED", "message": message, "runtime_env": SECRETS})
    async with connect(ray) as dashboard:
        assert (await dashboard.job("j")).message == (
            "{'env_vars': {'KEY': '<hidden>'}, 'pip': ['torch']} "
            "https://<hidden>@host/a.zip?<hidden> ?"
        )


async def test_a_refusal_gives_the_cause_without_the_requests_values(ray):
    ray.answer("/api/jobs/", f"Traceback:\n  File x\nTypeError: got {SECRETS}\n", 400)
    async with connect(ray) as dashboard:
        with pytest.raises(DashboardError) as raised:
            await dashboard.submit({"runtime_env": SECRETS})
    assert raised.value.status == 400
    assert str(raised.value).endswith(
        "400: TypeError: got {'env_vars': {'KEY': '<hidden>'}, 'pip': ['<hidden>']}"
    )


async def test_a_ray_without_a_session_name_is_known_by_its_head(ray):
    nodes = [{"node_id": "a"}, {"node_id": "b", "is_head_node": True}]
    ray.answer("/api/version", {"ray_version": "2.9.3"})
    ray.answer("/api/v0/nodes", {"data": {"result": {"result": nodes}}})
    async with connect(ray) as dashboard:
        assert await dashboard.session() == "head_b"


@pytest.mark.parametrize(
    "bad",
    [
        {"RAYTIDE_AGENT_NAME": ""},
        {"RAYTIDE_DASHBOARD_PORT": "x"},
        {"RAYTIDE_DASHBOARD_HOST": "a/b"},
    ],
)
def test_a_bad_variable_is_named(bad):
    with pytest.raises(SettingsError, match=next(iter(bad))):
        read_agent_settings({"RAYTIDE_AGENT_NAME": "a", "RAYTIDE_NAMESPACE": "n"} | bad)
