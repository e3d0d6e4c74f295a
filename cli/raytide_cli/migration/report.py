"""The result of `raytide preflight`. Its JSON form is the output of `-o json`."""

from typing import Literal

from pydantic import Field

from raytide.meta.base import ApiModel


class MigrationFinding(ApiModel):
    severity: Literal["blocks", "changes"]
    message: str


class ClusterReport(ApiModel):
    namespace: str
    name: str
    stays_on_kuberay: bool = Field(default=False, alias="staysOnKubeRay")
    # Ray, Raytide, none or unknown. These three are unset for a cluster that does not move.
    autoscaler_now: str | None = None
    autoscaler_next: str | None = None
    auth_mode: str | None = None
    findings: list[MigrationFinding] = Field(default_factory=list)


class JobReport(ApiModel):
    """A RayJob or a RayCronJob."""

    namespace: str
    name: str
    stays_on_kuberay: bool = Field(default=False, alias="staysOnKubeRay")
    # False if it stays, is MultiKueue's, or is Raytide's already.
    taken_over: bool = False
    # What Raytide does with it after the move.
    takeover: str
    findings: list[MigrationFinding] = Field(default_factory=list)


class CrdReport(ApiModel):
    installed: Literal["Raytide", "KubeRay", "none", "unknown"]
    features_off: list[str] = Field(default_factory=list)
    stores_v1alpha1: bool = Field(default=False, alias="storesV1alpha1")


class PreflightReport(ApiModel):
    blocked: bool
    crd: CrdReport
    # For each namespace that must stay, how many objects of each kind hold it there.
    kuberay_namespaces: dict[str, dict[str, int]] = Field(alias="kubeRayNamespaces")
    # The value for the chart. Empty means all namespaces, and None that none can move.
    watch_namespaces: list[str] | None = None
    clusters: list[ClusterReport]
    notes: list[str]
    ray_jobs: list[JobReport] = Field(default_factory=list)
    ray_cron_jobs: list[JobReport] = Field(default_factory=list)
    # The chart's rayJobs.run, if its default would leave some of those alone.
    ray_jobs_run: Literal["always"] | None = None
