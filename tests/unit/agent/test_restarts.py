"""The real program, as it runs in the head of a RayService."""

import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from raytide.protocol import agent as protocol


@pytest.fixture
def api_server():
    """A socket that only takes connections. The agent makes one once it runs."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.settimeout(60)
        yield server


@pytest.fixture
def agent(api_server, tmp_path):
    port = api_server.getsockname()[1]
    config = {
        "current-context": "a",
        "contexts": [{"name": "a", "context": {"cluster": "a", "user": "a"}}],
        "clusters": [{"name": "a", "cluster": {"server": f"http://127.0.0.1:{port}"}}],
        "users": [{"name": "a", "user": {"token": "none"}}],
    }
    (tmp_path / "config").write_text(json.dumps(config))
    env = {
        "KUBECONFIG": str(tmp_path / "config"),
        "RAY_AUTH_MODE": "disabled",
        protocol.AGENT_NAME_VARIABLE: "a",
        protocol.NAMESPACE_VARIABLE: "n",
        protocol.DASHBOARD_PORT_VARIABLE: str(port),
        protocol.RESTARTS_ITSELF_VARIABLE: "true",
    }
    with subprocess.Popen([Path(sys.executable).with_name("raytide-agent")], env=env) as process:
        yield process
        process.terminate()


def child_of(parent):
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            fields = stat.read_text().rpartition(")")[2].split()
        except OSError:
            continue
        if int(fields[1]) == parent.pid:
            return int(stat.parent.name)
    raise AssertionError("it has no child")


@pytest.mark.skipif(sys.platform != "linux", reason="finds the child in /proc")
def test_it_outlives_its_killed_child_and_ends_with_the_next_on_sigterm(api_server, agent):
    with api_server.accept()[0]:
        os.kill(first := child_of(agent), signal.SIGKILL)
        with api_server.accept()[0]:
            second = child_of(agent)
            agent.terminate()
            assert agent.wait(60) == 0
    assert second != first and not Path(f"/proc/{second}").exists()
