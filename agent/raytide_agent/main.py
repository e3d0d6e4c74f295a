"""The entry point of raytide-agent."""

import asyncio
import faulthandler
import logging
import multiprocessing
import os
import signal
import sys
import time

from raytide.kube.client import connect
from raytide.kube.login import LoginError
from raytide.process import logs
from raytide.protocol.agent import RESTARTS_ITSELF_VARIABLE
from raytide_agent.arguments import handle_help
from raytide_agent.dashboard import connect_dashboard
from raytide_agent.loop import serve
from raytide_agent.settings import (
    AgentSettings,
    DashboardSettings,
    SettingsError,
    read_agent_settings,
)

log = logging.getLogger(__name__)

_STUCK_SECONDS, _RESTART_SECONDS = 180, 1
_SIGNALS = (signal.SIGTERM, signal.SIGINT)


def main() -> None:
    # As PID 1 it would otherwise ignore SIGTERM until the loop runs.
    for stop in _SIGNALS:
        signal.signal(stop, lambda *_: sys.exit(0))
    handle_help(
        "raytide-agent",
        "Submits, follows and stops the job of one RayJob, or deploys and follows Serve on one "
        "cluster of a RayService. The operator runs it, and sets RAYTIDE_AGENT_NAME, "
        "RAYTIDE_NAMESPACE and the other variables that it reads.",
    )
    logs.configure("info")
    if os.environ.get(RESTARTS_ITSELF_VARIABLE):
        _keep_restarting()
    else:
        _run_once()


def _keep_restarting() -> None:
    """Runs the agent as a child, again and again, so that its end is not the container's."""
    while True:
        # As a daemon, it gets SIGTERM and is waited for when this process exits.
        child = multiprocessing.get_context("fork").Process(target=_run_once, daemon=True)
        child.start()
        child.join()
        log.warning("the agent has ended with code %s, and starts again", child.exitcode)
        time.sleep(_RESTART_SECONDS)


def _run_once() -> None:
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
