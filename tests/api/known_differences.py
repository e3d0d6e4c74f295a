"""The ways in which our objects may differ from KubeRay's.

Each has the name of its row in docs/migration.md.
"""

import re
from dataclasses import dataclass

from tests.api.comparison import ABSENT

_NONE = re.escape(ABSENT)
_POD = "Pod/[^/]+"
_RAY = f"{_POD}/spec/containers/RAY"
_HEAD = "Pod/head[^/]+"
_SIDECAR = f"{_HEAD}/spec/containers/autoscaler"


@dataclass(frozen=True)
class Difference:
    """The patterns match the whole of a change's place and values."""

    name: str
    place: str
    theirs: str = ".*"
    ours: str = ".*"

    def explains(self, change):
        pairs = ((self.place, change.place), (self.theirs, change.theirs), (self.ours, change.ours))
        return all(re.fullmatch(pattern, str(value), re.DOTALL) for pattern, value in pairs)


def added(name, place, ours=".*"):
    return Difference(name, place, theirs=_NONE, ours=ours)


def dropped(name, place):
    return Difference(name, place, ours=_NONE)


KNOWN = (
    added("Default token", f"{_POD}/spec/(initC|c)ontainers/[^/]+/env/RAY_AUTH_(MODE|TOKEN)/.*"),
    added("Default token", f"{_RAY}/env/RAY_AUTH_SKIP_METRICS/.*"),
    added("Default token", "Secret/[^/]+"),
    Difference("Ray as PID 1", f"{_RAY}/beforeRay", "", "exec"),
    added("Ray as PID 1", f"{_RAY}/forwardsSignals"),
    added("Waiting for the head", f"{_RAY}/waitsForHead"),
    dropped("Waiting for the head", f"{_POD}/spec/initContainers/wait-gcs-ready/.*"),
    Difference(
        "Waiting for the head",
        f"{_POD}/spec/initContainers/wait-gcs-ready/(args/0|resources/.*/memory)",
    ),
    added("No GPU asked for", f"{_RAY}/flags/--num-gpus", "0"),
    added("No GPU asked for", f"{_RAY}/env/NVIDIA_VISIBLE_DEVICES/.*"),
    dropped("Probes", f"{_RAY}/(liveness|readiness)Probe/(exec/.*|initialDelaySeconds)"),
    added("Probes", f"{_RAY}/((liveness|readiness)Probe/httpGet|startupProbe)/.*"),
    Difference(
        "Last words",
        f"{_POD}/spec/containers/(RAY|autoscaler)/terminationMessagePolicy",
        ours="FallbackToLogsOnError",
    ),
    dropped("Usage tags", f"{_RAY}/env/RAY_USAGE_STATS_EXTRA_TAGS/.*"),
    Difference("Autoscaler", f"{_SIDECAR}/image", ours="raytide:.*"),
    Difference("Autoscaler", f"{_SIDECAR}/command/0", ours="raytide-autoscaler"),
    dropped("Autoscaler", f"{_SIDECAR}/(command|args|env/KUBERAY_\\w+|volumeMounts/ray-logs@)/.*"),
    added(
        "Autoscaler",
        f"{_SIDECAR}/(env/RAYTIDE_\\w+|ports|securityContext|(startup|liveness|readiness)Probe)/.*",
    ),
    added("Autoscaler", "ConfigMap/.*-autoscaler-report"),
    added(
        "Demand reports",
        f"{_RAY}/env/RAY_(enable_autoscaler_v2|report_worker_backlog_interval_ms)/.*",
    ),
    added("Ray's start", f"{_RAY}/env/RAY_raylet_client_\\w+/.*"),
    added("Sidecar's credential", f"{_HEAD}/spec/.*/autoscaler-credential[/@].*"),
    added("Sidecar's credential", f"{_HEAD}/spec/automountServiceAccountToken", "False"),
    Difference("Sidecar's Role", "Role/[^/]+/rules/(configmaps|rayclusters):\\w+", ours="named"),
    added("Sidecar's Role", "Role/[^/]+/rules/events:list"),
    added("GPU memory", f"{_RAY}/flags/--resources/gpu_memory"),
    dropped("Sidecar's Role", "Role/[^/]+/rules/pods(/resize)?:patch"),
    Difference("Restart policy", f"{_HEAD}/spec/restartPolicy", "Never", "OnFailure"),
    Difference("Restart policy", "Pod/worker[^/]+/spec/restartPolicy", "Always", "Never"),
    added("Annotations", "(Pod|Service)/[^/]+/metadata/annotations/raytide.io/.*"),
    Difference("Annotations", f"{_HEAD}/metadata/annotations/ray.io/kuberay-version"),
    Difference(
        "Annotations", f"{_HEAD}/metadata/annotations/ray.io/upgrade-strategy-recreate-hash"
    ),
    added(
        "Labels",
        "(PersistentVolumeClaim/[^/]+|Service/[^/]+-headless|Secret/[^/]+)/metadata/labels/"
        "(app.kubernetes.io/(name|created-by)|ray.io/cluster)",
    ),
    added("Head Service", "Service/[^/]+/spec/(ports/gcs-server/.*|publishNotReadyAddresses)"),
    dropped("Head Service", "Service/[^/]+/spec/selector/(app.kubernetes.io/.*|ray.io/identifier)"),
    added("Gangs", "(Pod|PodGroup)/[^/]+/metadata/labels/raytide.io/gang"),
    added("Labels", "PodGroup/[^/]+/metadata/labels/.*"),
)
