"""The entry point of raytide-agent."""

import asyncio
import faulthandler
import os
import signal
import sys

from raytide.kube.client import connect
from raytide.kube.login import LoginError
from raytide.process import logs
from raytide_agent.arguments import handle_help
from raytide_agent.dashboard import connect_dashboard
from raytide_agent.loop import serve
from raytide_agent.settings import (
    AgentSettings,
    DashboardSettings,
    SettingsError,
    read_agent_settings,
)

_STUCK_SECONDS = 180
_SIGNALS = (signal.SIGTERM, signal.SIGINT)


def main() -> None:
    # As PID 1 it would otherwise ignore SIGTERM until the loop runs.
    for stop in _SIGNALS:
        signal.signal(stop, lambda *_: sys.exit(0))
    handle_help(
        "raytide-agent",
        "Submits, follows and stops the job of one RayJob. The operator runs it, and sets "
        "RAYTIDE_AGENT_NAME, RAYTIDE_NAMESPACE and the other variables that it reads.",
    )
    logs.configure("info")
    try:
        asyncio.run(_run(*read_agent_settings(os.environ)))
    except (SettingsError, LoginError) as error:
        sys.exit(f"raytide-agent: {error}")


async def _run(settings: AgentSettings, address: DashboardSettings) -> None:
    terminated = asyncio.Event()
    for stop in _SIGNALS:
        asyncio.get_running_loop().add_signal_handler(stop, terminated.set)
    _die_if_stuck()
    async with connect("raytide-agent") as kube, connect_dashboard(address) as dashboard:
        await serve(kube, dashboard, settings, terminated)


def _die_if_stuck() -> None:
    """Ends the process, for the kubelet to restart, unless the event loop calls this again."""
    faulthandler.dump_traceback_later(_STUCK_SECONDS, exit=True)
    asyncio.get_running_loop().call_later(_STUCK_SECONDS / 6, _die_if_stuck)
