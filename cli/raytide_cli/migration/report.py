"""The result of `raytide preflight`. Its JSON form is the output of `-o json`."""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from raytide.meta.base import ApiModel, Json

Severity = Literal["blocks", "changes"]


class MigrationFinding(ApiModel):
    severity: Severity
    message: str


class ClusterReport(ApiModel):
    namespace: str
    name: str
    # Always false. Programs that were written for release 0.1.0 read it.
    stays_on_kuberay: bool = Field(default=False, alias="staysOnKubeRay")
    # Ray, Raytide, none or unknown. These three are unset for a cluster that does not move.
    autoscaler_now: str | None = None
    autoscaler_next: str | None = None
    auth_mode: str | None = None
    findings: list[MigrationFinding] = Field(default_factory=list)


class TakeoverReport(ApiModel):
    """A RayJob, a RayCronJob or a RayService."""

    namespace: str
    name: str
    # Always false, as for a cluster.
    stays_on_kuberay: bool = Field(default=False, alias="staysOnKubeRay")
    # False if it is MultiKueue's, or Raytide's already.
    taken_over: bool = False
    # What Raytide does with it after the move.
    takeover: str
    findings: list[MigrationFinding] = Field(default_factory=list)

    @classmethod
    def of(
        cls, body: Json, takeover: str, changes: Iterable[str] = (), *, blockers: Iterable[str] = ()
    ) -> "TakeoverReport":
        findings = [MigrationFinding(severity="blocks", message=text) for text in blockers]
        findings += (MigrationFinding(severity="changes", message=text) for text in changes)
        identity = {key: body["metadata"][key] for key in ("namespace", "name")}
        return cls(**identity, taken_over=True, takeover=takeover, findings=findings)

    @classmethod
    def left_to_multikueue(cls, body: Json) -> "TakeoverReport":
        return cls.of(body, "it is left to MultiKueue, as now").but(taken_over=False)

    @classmethod
    def already_ours(cls, body: Json) -> "TakeoverReport":
        return cls.of(body, "Raytide runs it already").but(taken_over=False)


class CrdReport(ApiModel):
    installed: Literal["Raytide", "KubeRay", "none", "unknown"]
    features_off: list[str] = Field(default_factory=list)
    stores_v1alpha1: bool = Field(default=False, alias="storesV1alpha1")


class PreflightReport(ApiModel):
    blocked: bool
    crd: CrdReport
    # Always empty. Programs that were written for release 0.1.0 read it.
    kuberay_namespaces: dict[str, dict[str, int]] = Field(alias="kubeRayNamespaces")
    # The value for the chart. Empty means all namespaces.
    watch_namespaces: list[str] | None = None
    clusters: list[ClusterReport]
    notes: list[str]
    ray_jobs: list[TakeoverReport] = Field(default_factory=list)
    ray_cron_jobs: list[TakeoverReport] = Field(default_factory=list)
    # The chart's rayJobs.run, if its default would leave some of those alone.
    ray_jobs_run: Literal["always"] | None = None
    ray_services: list[TakeoverReport] = Field(default_factory=list)
    # The same for rayServices.run. With it comes whose CRD the RayServices have.
    ray_services_run: Literal["always"] | None = None
    ray_service_crd: CrdReport | None = None
