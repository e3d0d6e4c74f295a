"""The settings of raytide-agent and raytide-job-log, which the operator passes as variables."""

from collections.abc import Mapping
from dataclasses import dataclass

from yarl import URL

from raytide.meta.names import host_and_port
from raytide.meta.quantity import whole_number
from raytide.process.ray_token import RayToken, find_ray_token
from raytide.protocol import agent as protocol


class SettingsError(Exception):
    pass


@dataclass(frozen=True)
class DashboardSettings:
    url: URL
    token: RayToken


@dataclass(frozen=True, kw_only=True)
class AgentSettings:
    name: str
    namespace: str


def read_agent_settings(env: Mapping[str, str]) -> tuple[AgentSettings, DashboardSettings]:
    agent = AgentSettings(
        name=_read_required(env, protocol.AGENT_NAME_VARIABLE),
        namespace=_read_required(env, protocol.NAMESPACE_VARIABLE),
    )
    host = env.get(protocol.DASHBOARD_HOST_VARIABLE) or "127.0.0.1"
    text = env.get(protocol.DASHBOARD_PORT_VARIABLE, "8265")
    if (port := whole_number(text)) is None or port >= 2**16:
        raise SettingsError(f"{protocol.DASHBOARD_PORT_VARIABLE} is {text!r}, which is not a port")
    return agent, _dashboard(env, protocol.DASHBOARD_HOST_VARIABLE, host_and_port(host, port))


def read_job_log_settings(env: Mapping[str, str]) -> tuple[str, DashboardSettings]:
    """Returns the job's submission id, and the dashboard that has the job."""
    address = _read_required(env, "RAY_DASHBOARD_ADDRESS")
    dashboard = _dashboard(env, "RAY_DASHBOARD_ADDRESS", address)
    return _read_required(env, "RAY_JOB_SUBMISSION_ID"), dashboard


def _dashboard(env: Mapping[str, str], variable: str, address: str) -> DashboardSettings:
    try:
        url = URL.build(scheme="http", authority=address)
        valid = bool(url.host and url.port) and "/" not in address
    except ValueError:
        valid = False
    if not valid:
        raise SettingsError(f"{variable} gives {address!r}, which is not a host and a port")
    # With auth off, the dashboard refuses a call that carries a token. In Ray 2.61 it is on by
    # default, and an earlier Ray ignores the token.
    has_auth = env.get("RAY_AUTH_MODE", "token").lower() == "token"
    return DashboardSettings(url, find_ray_token(env) if has_auth else RayToken())


def _read_required(env: Mapping[str, str], name: str) -> str:
    if not env.get(name):
        raise SettingsError(f"{name} is not set")
    return env[name]
