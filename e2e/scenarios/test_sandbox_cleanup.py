"""However a sandbox ends, no process, mount, network, cgroup or file of it is left.

Each test starts a sandbox of its own and looks only at that one, so others may be up meanwhile.
"""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import pytest

from e2e import images, paths, tools
from e2e.images import recipes
from e2e.providers import sandbox
from e2e.sandbox import cgroups, state
from e2e.waiting import until

pytestmark = pytest.mark.slow

# Starts a sandbox with a Pod on each node, and holds it until stdin closes.
STARTER = """
import signal, sys
from e2e import gpus, images, kubectl, tools
from e2e.providers import sandbox

signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job inherits it ignored
programs = tools.install()
provider = sandbox.Sandbox(programs)
built = images.build(provider.builder)
preload = [built.fake_gpu, built.raytide, built.ray]  # the usual set, so the seed stays as it is
cluster = provider.start(nodes=2, preload=preload, keepable=False)
try:
    gpus.deploy(kubectl.Kubectl(programs, cluster.kubeconfig), built.fake_gpu, gpus.RESOURCE, 1)
    print("up", flush=True)
    sys.stdin.read()
finally:
    cluster.stop()
"""


@dataclass
class Run:
    starter: subprocess.Popen[str]
    supervisor: int
    sandbox: state.State
    cgroups: list[Path]
    # Open, so that the kernel cannot give their numbers to another sandbox's namespaces.
    namespaces: dict[str, int]

    def leftovers(self) -> list[str]:
        found = [str(path) for path in (self.sandbox.folder, *self.cgroups) if path.exists()]
        found += [
            f"process {pid}"
            for pid in processes()
            if self.namespaces.keys() & namespaces_of(pid).keys()
            or str(self.sandbox.folder) in arguments_of(pid)
        ]
        mounts = Path("/proc/self/mountinfo").read_text().splitlines()
        found += [
            mount
            for mount in mounts
            if str(self.sandbox.folder) in mount or any(name in mount for name in self.namespaces)
        ]
        return found


def processes() -> list[int]:
    return [int(entry.name) for entry in Path("/proc").iterdir() if entry.name.isdigit()]


def read(path: str) -> str:
    try:
        return Path(path).read_text(errors="replace")
    except OSError:  # the process has ended
        return ""


def arguments_of(pid: int) -> list[str]:
    return read(f"/proc/{pid}/cmdline").split("\0")[:-1]


def namespaces_of(pid: int) -> dict[str, Path]:
    links = [Path(f"/proc/{pid}/ns/{kind}") for kind in ("mnt", "net")]
    try:
        return {str(link.readlink()): link for link in links}
    except OSError:
        return {}


def supervisor_of(starter: subprocess.Popen[str]) -> int | None:
    assert starter.poll() is None, "the starter failed"
    for pid in processes():
        started_by_it = f"\nPPid:\t{starter.pid}\n" in read(f"/proc/{pid}/status")
        if started_by_it and "e2e.sandbox.supervisor" in arguments_of(pid):
            return pid
    return None


@pytest.fixture(scope="module", autouse=True)
def available(tier) -> None:
    if os.environ.get("RAYTIDE_PROVIDER") == "kind":
        pytest.skip("these are about the sandbox, and RAYTIDE_PROVIDER chooses kind")
    with tier("sandbox"):
        provider = sandbox.Sandbox(tools.install())
    images.build(provider.builder)
    images.ensure(provider.builder, recipes.PAUSE)


@pytest.fixture
def start() -> Iterator[Callable[..., Run]]:
    def start(*, until_up: bool) -> Run:
        starter = subprocess.Popen(
            [sys.executable, "-c", STARTER],
            cwd=paths.ROOT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        stack.enter_context(starter)
        stack.callback(starter.kill)
        until("the supervisor", lambda: supervisor_of(starter), timeout=240)
        supervisor = supervisor_of(starter)
        box = state.State(Path(arguments_of(supervisor)[-1]))
        socket = box.node_folder("node2") / state.CONTAINERD_SOCKET
        until("a node's containerd", socket.exists)
        if until_up:
            assert starter.stdout.readline() == "up\n"
        namespaces = {}
        for pid in cgroups.processes(box.cgroups[0]):
            for name, link in namespaces_of(pid).items():
                with contextlib.suppress(OSError):
                    if name not in namespaces:
                        namespaces[name] = os.open(link, os.O_RDONLY)
                        stack.callback(os.close, namespaces[name])
        assert not namespaces.keys() & namespaces_of(os.getpid()).keys()
        run = Run(starter, supervisor, box, box.cgroups, namespaces)
        assert any(item.startswith("process") for item in run.leftovers())
        return run

    with contextlib.ExitStack() as stack:
        yield start


def test_a_normal_exit_leaves_nothing(start):
    run = start(until_up=True)
    run.starter.stdin.close()
    assert run.starter.wait(60) == 0
    assert run.leftovers() == []


@pytest.mark.parametrize("until_up", [False, True], ids=["starting", "up"])
def test_ctrl_c_leaves_nothing(start, until_up):
    run = start(until_up=until_up)
    os.killpg(run.starter.pid, signal.SIGINT)
    assert run.starter.wait(60) == -signal.SIGINT
    assert run.leftovers() == []


@pytest.mark.parametrize(
    ("number", "until_up"),
    [(signal.SIGTERM, False), (signal.SIGKILL, True)],
    ids=["SIGTERM-starting", "SIGKILL-up"],
)
def test_killing_the_starter_leaves_nothing(start, number, until_up):
    run = start(until_up=until_up)
    os.killpg(run.starter.pid, number)
    until("the supervisor to finish", lambda: not arguments_of(run.supervisor))
    assert run.leftovers() == []


def test_the_next_run_clears_up_after_a_killed_supervisor(start):
    run = start(until_up=False)
    os.killpg(run.starter.pid, signal.SIGSTOP)  # or it would notice, and clear up itself
    os.kill(run.supervisor, signal.SIGKILL)
    run.starter.kill()
    until(
        "the processes to die with their supervisor",
        lambda: not any(item.startswith("process") for item in run.leftovers()),
    )
    until("the lock to be freed", lambda: not run.sandbox.is_alive())

    sandbox.Sandbox(tools.install()).kept()

    assert run.leftovers() == []
