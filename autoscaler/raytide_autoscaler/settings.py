"""The sidecar's settings.

The operator passes them as variables. A sidecar ignores a variable that it does not know, but
would fail on a flag, so the two programs need not be of one version.
"""

import argparse
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from raytide.api.raycluster.gpu_profiles import GpuProfile, parse_profile
from raytide.meta.names import host_and_port
from raytide.meta.quantity import whole_number
from raytide.process import logs
from raytide.process.ray_token import RayToken, find_ray_token


class SettingsError(Exception):
    pass


@dataclass(frozen=True)
class Tls:
    authority: bytes
    certificate: bytes
    key: bytes = field(repr=False)


@dataclass(frozen=True, kw_only=True)
class AutoscalerSettings:
    cluster: str
    namespace: str
    pod: str | None
    gcs_address: str
    token: str | None = field(repr=False)
    token_file: Path | None
    tls: Tls | None
    port: int
    log_level: str
    gpu_profile: GpuProfile

    def read_token(self) -> str | None:
        """Returns the GCS's token. A file is read each time, since the kubelet rotates it."""
        return RayToken(self.token, self.token_file).read()


def parse() -> AutoscalerSettings:
    """Handles --help and --version, and returns the settings from the environment."""
    parser = argparse.ArgumentParser(
        prog="raytide-autoscaler",
        description="Scales one RayCluster. The operator runs it beside the head, and sets "
        "RAY_CLUSTER_NAME, RAY_CLUSTER_NAMESPACE and the other variables that it reads.",
    )
    parser.add_argument("--version", action="version", version=version("raytide"))
    parser.parse_args()
    return from_environment(os.environ)


def from_environment(env: Mapping[str, str]) -> AutoscalerSettings:
    host = env.get("RAYTIDE_GCS_HOST", "127.0.0.1")
    level = env.get("RAYTIDE_LOG_LEVEL", "info").lower()
    if level not in logs.LEVELS:
        raise SettingsError(f"RAYTIDE_LOG_LEVEL must be one of {', '.join(logs.LEVELS)}")
    gcs_port = _read_port(env, "RAYTIDE_GCS_PORT", 6379)
    token, token_file = _gcs_token_or_token_file(env)
    return AutoscalerSettings(
        cluster=_read_required(env, "RAY_CLUSTER_NAME"),
        namespace=_read_required(env, "RAY_CLUSTER_NAMESPACE"),
        pod=env.get("RAY_HEAD_POD_NAME"),
        gcs_address=host_and_port(host, gcs_port),
        token=token,
        token_file=token_file,
        tls=_read_tls(env),
        port=_read_port(env, "RAYTIDE_LISTEN_PORT", 8089),
        log_level=level,
        gpu_profile=_read_gpu_profile(env),
    )


def _read_gpu_profile(env: Mapping[str, str]) -> GpuProfile:
    try:
        return parse_profile(env.get("RAYTIDE_GPU_PROFILE") or "{}")
    except ValueError as error:
        raise SettingsError(f"RAYTIDE_GPU_PROFILE: {error}") from None


def _gcs_token_or_token_file(env: Mapping[str, str]) -> tuple[str | None, Path | None]:
    # With auth off, the GCS refuses a call that carries a token.
    if env.get("RAY_AUTH_MODE", "").lower() == "disabled":
        return None, None
    token = find_ray_token(env)
    if token.file and env.get("RAY_AUTH_TOKEN_PATH"):
        _read_file(env, "RAY_AUTH_TOKEN_PATH")
    return token.value, token.file


def _read_tls(env: Mapping[str, str]) -> Tls | None:
    if env.get("RAY_USE_TLS", "").lower() not in ("1", "true"):
        return None
    files = ("RAY_TLS_CA_CERT", "RAY_TLS_SERVER_CERT", "RAY_TLS_SERVER_KEY")
    return Tls(*(_read_file(env, name) for name in files))


def _read_required(env: Mapping[str, str], name: str) -> str:
    if not env.get(name):
        raise SettingsError(f"{name} is not set")
    return env[name]


def _read_port(env: Mapping[str, str], name: str, default: int) -> int:
    text = env.get(name, str(default))
    if (port := whole_number(text)) is None or port >= 2**16:
        raise SettingsError(f"{name} is {text!r}, which is not a port")
    return port


def _read_file(env: Mapping[str, str], name: str) -> bytes:
    try:
        return Path(_read_required(env, name)).read_bytes()
    except OSError as error:
        raise SettingsError(f"{name}: {error}") from None
