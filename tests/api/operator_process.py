"""The real operator as a process, with no more rights than the chart gives it."""

import contextlib
import json
import subprocess
import sys
from pathlib import Path

import requests
import yaml

from e2e import commands
from e2e.harness.release import CHART
from e2e.harness.scrape import Samples
from e2e.waiting import until

PROGRAM = Path(sys.executable).with_name("raytide-operator")


def chart_credentials(api, folder, *, cluster_wide=False, values=()):
    """Installs the chart's RBAC for the namespace, and returns a kubeconfig that uses it."""
    scope = () if cluster_wide else (f"--set=watchNamespaces={{{api.namespace}}}",)
    scope += tuple(f"--set={value}" for value in values)
    if cluster_wide or "gpuPools.run=always" in values:
        scope += ("--show-only=templates/pool-rbac.yaml",)
    rbac = api.helm("template", "raytide", CHART, "--show-only=templates/rbac.yaml", *scope)
    *kubectl, _namespace = api.kubectl_command()
    commands.run(*kubectl, "apply", "--filename=-", stdin=rbac, env=api.env)
    config = yaml.safe_load(Path(api.env["KUBECONFIG"]).read_text())
    config["users"][0]["user"] = {"token": api.kubectl("create", "token", "raytide").strip()}
    path = folder / "operator.kubeconfig"
    path.write_text(yaml.safe_dump(config))
    return path


class Operator:
    def __init__(self, kubeconfig, *arguments, program=PROGRAM):
        self.kubeconfig, self.arguments, self._program = kubeconfig, arguments, program
        self._log = kubeconfig.with_name("operator.log")
        self._process = None

    def start(self, *more):
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [*commands.DIE_WITH_PARENT, self._program, *self.arguments, *more],
                env={"KUBECONFIG": str(self.kubeconfig), "PATH": "/usr/bin:/bin"},
                stderr=log,
            )
        self._port = until("the operator's port", self._announced_port)
        until("the operator to be ready", lambda: self.get("/readyz").ok)
        return self

    def kill(self):
        self._process.kill()
        self._process.wait()

    def has_ended(self):
        return self._process.poll() is not None

    def terminate(self):
        self._process.terminate()
        return self._process.wait(30)

    def get(self, path):
        with requests.Session() as session:
            session.trust_env = False
            return session.get(f"http://127.0.0.1:{self._port}{path}", timeout=30)

    def metrics(self):
        return Samples(self.get("/metrics").text)

    def peak_mib(self):
        status = Path(f"/proc/{self._process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024

    def log(self):
        return self._log.read_text()

    def _announced_port(self):
        assert self._process.poll() is None, self.log()
        for line in self.log().splitlines():
            with contextlib.suppress(ValueError, KeyError):
                return json.loads(line)["port"]
        return None
