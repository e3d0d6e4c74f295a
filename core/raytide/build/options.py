"""The operator's settings that shape the objects of every cluster."""

from dataclasses import dataclass
from importlib.metadata import version

from raytide.api.site import Site

AUTH_MODES = ("token", "disabled")
PULL_POLICIES = ("Always", "IfNotPresent", "Never")


@dataclass(frozen=True, kw_only=True)
class BuildOptions(Site):
    sidecar_image: str = f"raytide:{version('raytide')}"
    sidecar_pull_policy: str = "IfNotPresent"
    sidecar_pull_secrets: tuple[str, ...] = ()
    default_auth_mode: str = "token"
    cluster_domain: str = "cluster.local"
    scrape_annotations: bool = False
