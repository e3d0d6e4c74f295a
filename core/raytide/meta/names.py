"""Fixed names, and the names of a cluster's objects. Most are KubeRay's, which tools rely on."""

import hashlib
import re
from collections.abc import Mapping

from raytide.meta import keys

GROUP = "ray.io"
VERSION = "v1"
API_VERSION = f"{GROUP}/{VERSION}"
DEPRECATED_VERSION = "v1alpha1"
DEPRECATED_API_VERSION = f"{GROUP}/{DEPRECATED_VERSION}"
KIND = "RayCluster"
PLURAL = "rayclusters"

# The value of managedBy that hands a cluster to MultiKueue.
MULTIKUEUE = "kueue.x-k8s.io/multikueue"
DEFAULT_SCHEDULER = "default-scheduler"
HEAD_GROUP = "headgroup"
SIDECAR_CONTAINER = "autoscaler"
SIDECAR_PROGRAM = "raytide-autoscaler"
AGENT_CONTAINER = AGENT_PROGRAM = "raytide-agent"
SUBMITTER_CONTAINER = "ray-job-submitter"
LOG_PROGRAM = "raytide-job-log"
CERTIFICATE_PROGRAM = "raytide-certificate"
COLLECTOR_CONTAINER = "ray-history-collector"
KUBERNETES_AUTH_VARIABLE = "RAY_ENABLE_K8S_TOKEN_AUTH"
KUBERNETES_AUTH_FOLDER = "/var/run/secrets/ray.io/serviceaccount"
# KubeRay and Raytide set it in the Pods of a RayService.
SERVE_VARIABLE = "RAY_SERVE_KV_TIMEOUT_S"
WAIT_CONTAINER = "wait-gcs-ready"
# The last line of a worker's log starts with this while the worker cannot reach the head.
WAITING_FOR_HEAD = "Waiting for the Ray head at"
TOKEN_KEY = "auth_token"
HEALTH_PATH = "/api/healthz"
RAYLET_HEALTH_PATH = "/api/local_raylet_healthz"

# The value of the coscheduling label on a Pod that has it only to make HAMi retry its node lock.
NO_POD_GROUP = "raytide-lock-retry"

_MARKS_OF_OURS = {"RayJob": keys.JOB_UID_ANNOTATION, "RayService": keys.SERVICE_UID_ANNOTATION}
_POD_PREFIX_LENGTH = 50
_DNS_LABEL_LENGTH = 63
# In hexadecimal digits. Among a few thousand names, two are likely to share a short digest.
_SHORT_DIGEST, LONG_DIGEST = 6, 16


def head_pod_prefix(cluster: str) -> str:
    return f"{_pod_prefix(cluster)}-head-"


def worker_pod_prefix(cluster: str, group: str) -> str:
    return f"{_pod_prefix(f'{cluster}-{group}')}-worker-"


def default_head_service(cluster: str) -> str:
    return f"{cluster}-head-svc"


def serve_service(owner: str) -> str:
    return f"{owner}-serve-svc"


def ca_secret(cluster: str) -> str:
    """Names the CA's Secret. No cluster's name has a dot, so it cannot clash with a token's."""
    return f"{cluster}.ca"


def fallback_token_secret(cluster: str) -> str:
    """Returns the name for the token's Secret when another Secret has the cluster's name."""
    return f"{cluster}.token"


def token_secrets(cluster: str) -> tuple[str, ...]:
    """Returns each name that an operator may have given the Secret of a cluster's token."""
    return fallback_token_secret(cluster), kuberay_truncated_name(cluster), cluster


def report_config_map(cluster: str) -> str:
    return f"{cluster}-autoscaler-report"


def job_agent(job: str) -> str:
    """Names the ServiceAccount, Secret and Role of a RayJob's agent. No RayJob's name has a dot."""
    return f"{job}.job-agent"


def serve_agent(cluster: str) -> str:
    """Names the ServiceAccount, Secret and Role of the agent of a RayService's cluster."""
    return f"{cluster}.serve-agent"


def agent_orders(agent: str) -> str:
    return f"{agent}-orders"


def agent_report(agent: str) -> str:
    return f"{agent}-report"


def network_policy(cluster: str, group: str, *, distinct: bool = False) -> str:
    """Names a worker group's NetworkPolicy as KubeRay does.

    `distinct` adds a dot and a digest, to avoid a clash with any other group's or cluster's policy.
    """
    usual = f"{cluster}-workers-{dns_safe(group)}"
    return f"{usual}.{digest(f'{cluster}/{group}', LONG_DIGEST)}" if distinct else usual


def host_and_port(host: str, port: int) -> str:
    """Returns an address to connect to, with an IPv6 host in brackets."""
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def fit_label(text: str, room: int = _DNS_LABEL_LENGTH, *, digits: int = _SHORT_DIGEST) -> str:
    """Shortens text to fit a label, with a hash so that long names stay distinct."""
    if len(text) <= room:
        return text
    suffix = digest(text, digits)
    return f"{text[: room - len(suffix) - 1].rstrip('-_.')}-{suffix}"


def digest(text: str, digits: int = _SHORT_DIGEST) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:digits]


def dns_safe(text: str) -> str:
    """Lowercases text, and replaces each character that a host name cannot hold with a dash."""
    return re.sub(r"[^a-z0-9-]", "-", text.lower())


def kuberay_truncated_name(name: str) -> str:
    """Returns the name that KubeRay gives the Secret and the Role of a cluster of this name."""
    return re.sub(r"^[^a-z]", "r", name[-_POD_PREFIX_LENGTH:])


def kuberay_origin(labels: Mapping[str, str], annotations: Mapping[str, str]) -> str | None:
    """Returns RayJob or RayService if one that KubeRay runs has made the RayCluster, else None."""
    origin = labels.get(keys.ORIGIN_KIND_LABEL)
    mark = _MARKS_OF_OURS.get(origin or "")
    return origin if mark and mark not in annotations else None


def _pod_prefix(text: str) -> str:
    return dns_safe(text)[:_POD_PREFIX_LENGTH]
