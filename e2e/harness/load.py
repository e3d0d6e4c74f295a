"""Requests to a Service from a Pod, for as long as a test needs them."""

import json
import subprocess
import threading
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from e2e import commands
from e2e.harness.api import Api
from e2e.waiting import until
from raytide.meta import kinds

ALL_CLIENTS = ("fresh", "pooled", "pooled", "streaming", "streaming")
_PROGRAM = Path(__file__).with_name("load_program.py")
_POD = "client"


@dataclass(frozen=True)
class Result:
    """One request. An answer has the version, the Pod and the process of its replica."""

    kind: str
    start: float
    end: float
    answer: str = ""
    error: str = ""

    @property
    def version(self) -> str:
        return self.answer.partition(" ")[0]


def start_client(api: Api, image: str) -> None:
    """Starts the Pod from which requests are sent, unless the namespace has it."""
    if api.get(kinds.POD, _POD) is None:
        container = {"name": _POD, "image": image, "command": ["sleep", "infinity"]}
        spec = {"containers": [container], "terminationGracePeriodSeconds": 0}
        api.create(kinds.POD, {"metadata": {"name": _POD}, "spec": spec})
    until("the client", lambda: api.get(kinds.POD, _POD)["status"]["phase"] == "Running")


class Load:
    """Runs clients in the Pod of `start_client`. On exit, each ends the request that it has."""

    def __init__(
        self, api: Api, host: str, clients: Sequence[str] = ALL_CLIENTS, port: int = 8000
    ) -> None:
        self.clients = clients
        self.results: list[Result] = []
        in_pod = (*commands.DIE_WITH_PARENT, *api.kubectl_command(), "exec", "--stdin", _POD, "--")
        self._process = subprocess.Popen(
            [*in_pod, "python", "-c", _PROGRAM.read_text(), host, str(port), *clients],
            env=api.env,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        assert self._process.stdin
        with self._process:
            self._process.stdin.close()
            if failure:
                print(self.summary(), *self.failures[:5], sep="\n")
                self._process.kill()
            self._reader.join()

    @property
    def failures(self) -> list[Result]:
        return [result for result in self.results if result.error]

    def summary(self) -> dict[str, int]:
        """Counts the requests by their client and the version that answered."""
        return dict(Counter(f"{r.kind} {r.version or 'failed'}" for r in self.results))

    def wait_for(self, version: str, since: float = 0, timeout: float = 180) -> Result:
        """Waits for the first answer of a version to a request that began since a moment."""

        def look() -> Result | None:
            return next(
                (r for r in self.results if r.version == version and r.start >= since), None
            )

        return until(f"an answer of version {version}", look, timeout=timeout)

    def _read(self) -> None:
        for line in self._process.stdout or ():
            self.results.append(Result(**json.loads(line)))
