"""The operator's settings, read once from flags and RAYTIDE_* variables."""

import argparse
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

from raytide.api.raycluster.gang_options import BACKEND_NAMES
from raytide.api.raycluster.gpu_profiles import PRESETS, GpuProfile, parse_profile
from raytide.build import options
from raytide.meta.kinds import Kind
from raytide.meta.quantity import whole_number
from raytide.process import logs


@dataclass(frozen=True, kw_only=True)
class OperatorSettings(options.BuildOptions):
    namespaces: tuple[str, ...] = ()
    selector: str = ""
    concurrency: int = 16
    lease: str = ""
    identity: str = ""
    listen_port: int | None = None
    log_level: str = "info"
    ray_jobs: str = "auto"
    ray_services: str = "auto"
    gpu_pools: str = "auto"
    delete_finished_jobs: bool = False
    job_status_timeout: int = 300

    @property
    def runs_gpu_pools(self) -> bool:
        """One operator at most may run them, and by default that is one that serves everything."""
        serves_all = not (self.namespaces or self.selector)
        return self.gpu_pools == "always" or (self.gpu_pools == "auto" and serves_all)

    def selector_for(self, kind: Kind) -> str:
        """Returns the selector of a controller's kind. A cluster-scoped kind has none."""
        return self.selector if kind.namespaced else ""

    def namespaces_for(self, kind: Kind) -> tuple[str | None, ...]:
        """Returns where to list a kind. None stands for the whole Kubernetes cluster."""
        return self.namespaces if kind.namespaced and self.namespaces else (None,)


def parse(arguments: Sequence[str] | None = None) -> OperatorSettings:
    return OperatorSettings(**vars(make_parser(os.environ).parse_args(arguments)))


def make_parser(env: Mapping[str, str]) -> argparse.ArgumentParser:
    """Returns the parser of the flags, with defaults taken from the variables in `env`."""
    parser = argparse.ArgumentParser(
        prog="raytide-operator",
        description="Runs the Ray objects of the Kubernetes cluster that KUBECONFIG names, or of "
        "the one that it runs in. Each flag can also be set as a variable: --log-level is "
        "RAYTIDE_LOG_LEVEL.",
    )
    parser.add_argument("--version", action="version", version=version("raytide"))

    def flag(name: str, meaning: str, **details: Any) -> None:
        field = name.replace("-", "_")
        default = getattr(OperatorSettings, field)
        given = env.get(f"RAYTIDE_{field.upper()}")
        if given and given not in details.get("choices", [given]):
            parser.error(f"RAYTIDE_{field.upper()} must be one of {', '.join(details['choices'])}")
        meaning += f" (default: {default})" if default and type(default) in (str, int) else ""
        parser.add_argument(f"--{name}", default=given or default, help=meaning, **details)

    flag("namespaces", "namespaces to watch, with commas between (default: all)", type=_names)
    flag("selector", "run only the Ray objects that match this label selector")
    flag("sidecar-image", "the image of the autoscaler's sidecar")
    flag("sidecar-pull-policy", "its pull policy", choices=options.PULL_POLICIES)
    flag("sidecar-pull-secrets", "its pull secrets in each cluster's namespace", type=_names)
    flag("default-auth-mode", "for new clusters that choose none", choices=options.AUTH_MODES)
    flag("cluster-domain", "the DNS domain of the Kubernetes cluster")
    flag("batch-scheduler", "for clusters that choose none", choices=BACKEND_NAMES)
    flag("gpu-profile", f"one of {', '.join(PRESETS)}, or JSON (default: hami.io)", type=_profile)
    flag("scrape-annotations", "true puts prometheus.io annotations on Ray Pods", type=_boolean)
    seccomp_help = "false gives Raytide's containers in Ray Pods none (default: true)"
    flag("set-seccomp-profile", seccomp_help, type=_boolean)
    jobs_help = "whether to run RayJobs and RayCronJobs; auto leaves KubeRay's to it"
    flag("ray-jobs", jobs_help, choices=("auto", "always", "never"))
    services_help = "whether to run RayServices; auto leaves KubeRay's to it"
    flag("ray-services", services_help, choices=("auto", "always", "never"))
    pools_help = "whether to run GPUPools; auto does unless --namespaces or --selector is set"
    flag("gpu-pools", pools_help, choices=("auto", "always", "never"))
    deletion_help = "true makes shutdownAfterJobFinishes delete the RayJob too"
    flag("delete-finished-jobs", deletion_help, type=_boolean)
    flag("job-status-timeout", "seconds for which a job's Ray may not answer", type=_positive)
    flag("lease", "NAMESPACE/NAME of the Lease by which replicas elect a leader", type=_lease)
    flag("identity", "this replica's name in the Lease (default: its host and process)")
    flag("concurrency", "objects of each kind reconciled at once", type=_positive)
    flag(
        "listen-port",
        "for /metrics, /healthz and /readyz (default: 8080; outside a Pod, on loopback, and a "
        "free port if that one is taken)",
        type=int,
    )
    flag("log-level", "the least severe lines to print", choices=logs.LEVELS)
    return parser


def _names(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text.replace(",", " ").split()))


def _positive(text: str) -> int:
    if not whole_number(text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _profile(text: str) -> GpuProfile:
    try:
        return parse_profile(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from None


def _boolean(text: str) -> bool:
    if text not in ("true", "false"):
        raise argparse.ArgumentTypeError(f"{text!r} is neither true nor false")
    return text == "true"


def _lease(text: str) -> str:
    if not re.fullmatch(r"([a-z0-9-]+/[a-z0-9.-]+)?", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not of the form NAMESPACE/NAME")
    return text
