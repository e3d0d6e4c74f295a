"""KubeRay, at its defaults and as an expert would tune it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.results import DEFAULT, TUNED
from e2e import daemons
from e2e.peers import supplied
from raytide.meta.base import Json

_CRDS = [f"ray.io_{kind}.yaml" for kind in ("rayclusters", "rayjobs", "rayservices", "raycronjobs")]


@dataclass(frozen=True, kw_only=True)
class Tuning:
    """The settings of one KubeRay column."""

    flags: Mapping[str, object] = field(default_factory=dict)
    operator_env: Mapping[str, str] = field(default_factory=dict)
    sidecar_env: Mapping[str, str] = field(default_factory=dict)
    head_env: Mapping[str, str] = field(default_factory=dict)
    poll_seconds: float
    # Of the Ray containers of a RayJob, and of a RayService's head.
    readiness_probe: Json | None = None
    light_submitter: bool = False
    # Of a RayService's old cluster.
    deletion_delay_seconds: int | None = None
    # These override `flags` where the operator follows many RayJobs.
    flags_for_many_jobs: Mapping[str, object] = field(default_factory=dict)


TUNINGS = {
    DEFAULT: Tuning(poll_seconds=5),
    TUNED: Tuning(
        flags={"reconcile-concurrency": 10, "qps": 1000, "burst": 2000},
        operator_env={"ENABLE_INIT_CONTAINER_INJECTION": "false"},
        sidecar_env={
            "AUTOSCALER_UPDATE_INTERVAL_S": "1",
            "AUTOSCALER_MAX_CONCURRENT_LAUNCHES": "1000",
        },
        head_env={"RAY_gcs_pull_resource_loads_period_milliseconds": "100"},
        poll_seconds=1,
        # KubeRay's own check, which by default begins after 10 s and comes every 5 s.
        readiness_probe={
            "httpGet": {"path": "/api/healthz", "port": 52365},
            "periodSeconds": 1,
            "timeoutSeconds": 5,
            "failureThreshold": 50,
        },
        light_submitter=True,
        # As long as Raytide lets an idle Pod drain.
        deletion_delay_seconds=5,
        # Each head that does not answer holds one worker of the controller.
        flags_for_many_jobs={"reconcile-concurrency": 100},
    ),
}


@dataclass(frozen=True)
class KubeRay:
    """KubeRay's operator program and CRDs."""

    program: Path
    crds: list[Path]

    @classmethod
    def find(cls) -> "KubeRay":
        """Finds KubeRay through KUBERAY_BIN and KUBERAY_CRDS, or raises `supplied.Missing`."""
        program = supplied.program("KUBERAY_BIN", "KubeRay's operator")
        return cls(program, supplied.files("KUBERAY_CRDS", "KubeRay's CRDs", _CRDS))

    def crds_missing_from(self, folder: Path) -> list[Path]:
        """Returns the CRDs of the kinds for which a folder has none."""
        return [crd for crd in self.crds if not (folder / crd.name).exists()]

    def command(
        self, column: str, kubeconfig: Path, flags: Mapping[str, object] = {}
    ) -> list[str | Path]:
        """Returns the command that runs KubeRay's operator with a column's tuning, and `flags`."""
        tuning = TUNINGS[column]
        variables = {"KUBECONFIG": kubeconfig, **tuning.operator_env}
        options = {
            "enable-leader-election": "false",
            "metrics-addr": 0,
            "health-probe-bind-address": 0,
            **tuning.flags,
            **flags,
        }
        settings = (f"{name}={value}" for name, value in variables.items())
        return ["env", *settings, self.program, *daemons.flags(options)]
