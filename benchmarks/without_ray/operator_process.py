"""A control plane of its own, with one contender's operator and CRD."""

import asyncio
import contextlib
import json
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from benchmarks.results import RAYTIDE
from benchmarks.run import Run
from e2e import control_plane, daemons, paths
from raytide.meta.base import Json

_OPERATOR = "operator"
# The operator is idle once it has used less than this share of a core for a second.
_IDLE_SHARE = 0.03
_RAYTIDE = Path(sys.executable).with_name("raytide-operator")


class OperatorProcess:
    """A running operator, with its CPU time, memory and writes."""

    def __init__(self, plane: control_plane.ControlPlane, group: daemons.Daemons) -> None:
        self.kubeconfig, self._audit_log, self._group = plane.kubeconfig, plane.audit_log, group
        self._read = 0

    def kill_operator(self) -> None:
        self._group.kill(_OPERATOR)

    def start_operator(self) -> None:
        self._group.start_again(_OPERATOR)

    def peak_mib(self) -> float:
        status = Path(f"/proc/{self._group.pid(_OPERATOR)}/status").read_text()
        return int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) / 1024

    def cpu_seconds(self) -> float:
        stat = Path(f"/proc/{self._group.pid(_OPERATOR)}/stat").read_text()
        return sum(map(int, stat.rpartition(") ")[2].split()[11:13])) / 100

    async def wait_until_idle(self) -> None:
        used = -1.0
        while (now := self.cpu_seconds()) - used > _IDLE_SHARE:
            used = now
            await asyncio.sleep(1)

    def new_writes(self) -> list[Json]:
        """Returns the object of each write since the last call, but for the Lease."""
        with self._audit_log.open("rb") as log:
            log.seek(self._read)
            text = log.read().rpartition(b"\n")[0]
        self._read += len(text) + bool(text)
        entries = map(json.loads, text.splitlines())
        written = (e["objectRef"] for e in entries if "-operator" in e.get("userAgent", ""))
        return [target for target in written if target["resource"] != "leases"]


@contextlib.contextmanager
def running(
    run: Run,
    column: str,
    kuberay_flags: Mapping[str, object] = {},
    kuberay_env: Mapping[str, str] = {},
) -> Iterator[OperatorProcess]:
    """Runs a control plane, and a column's operator against it."""
    kuberay = run.kuberay if column != RAYTIDE else None
    crds = kuberay.crds if kuberay else [paths.ROOT / "crds"]
    logs = paths.cache("bench")
    (logs / f"{_OPERATOR}.log").unlink(missing_ok=True)
    with (
        control_plane.running(audit=True, crds=crds, apply_options=["--server-side"]) as plane,
        daemons.Daemons(logs=logs, cwd=logs) as group,
    ):
        ours = ["--listen-port=0", "--lease=default/raytide", "--identity=bench"]
        settings = (f"{name}={value}" for name, value in kuberay_env.items())
        command = (
            ["env", *settings, *kuberay.command(column, plane.kubeconfig, kuberay_flags)]
            if kuberay
            else ["env", f"KUBECONFIG={plane.kubeconfig}", _RAYTIDE, *ours]
        )
        group.start(_OPERATOR, *command)
        yield OperatorProcess(plane, group)
