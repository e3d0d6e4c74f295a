"""Names, labels and annotations. Those under ray.io are KubeRay's, which other tools rely on."""

import hashlib
import re

GROUP = "ray.io"
VERSION = "v1"
API_VERSION = f"{GROUP}/{VERSION}"
KIND = "RayCluster"
PLURAL = "rayclusters"

HEAD_GROUP = "headgroup"
SIDECAR_CONTAINER = "autoscaler"
TOKEN_KEY = "auth_token"
HEALTH_PATH = "/api/healthz"
RAYLET_HEALTH_PATH = "/api/local_raylet_healthz"

CLUSTER_LABEL = "ray.io/cluster"
NODE_TYPE_LABEL = "ray.io/node-type"
GROUP_LABEL = "ray.io/group"
IDENTIFIER_LABEL = "ray.io/identifier"
IS_RAY_NODE_LABEL = "ray.io/is-ray-node"
REPLICA_INDEX_LABEL = "ray.io/worker-group-replica-index"
REPLICA_NAME_LABEL = "ray.io/worker-group-replica-name"
HOST_INDEX_LABEL = "ray.io/replica-host-index"
APP_NAME_LABEL = "app.kubernetes.io/name"
CREATED_BY_LABEL = "app.kubernetes.io/created-by"

OVERWRITE_COMMAND_ANNOTATION = "ray.io/overwrite-container-cmd"
FAULT_TOLERANCE_ANNOTATION = "ray.io/ft-enabled"
NO_HEAD_RESTART_ANNOTATION = "ray.io/disable-provisioned-head-restart"
SERVE_SERVICE_ANNOTATION = "ray.io/enable-serve-service"

# On a RayCluster, from its autoscaler: Pods to delete unless Ray has started in them meanwhile.
CANCELLED_ANNOTATION = "raytide.io/cancelled-workers"
# On a Pod: how many Pods its replica had when it was made.
HOSTS_ANNOTATION = "raytide.io/hosts"
# On a head Pod: Ray is not to restart in place, although the sidecar may.
REPLACE_ON_EXIT_ANNOTATION = "raytide.io/replace-on-exit"
# On a head Service: the auth mode that the cluster started with.
AUTH_MODE_ANNOTATION = "raytide.io/auth-mode"
# On other children: what the operator last wrote, to tell our fields from those of others.
APPLIED_ANNOTATION = "raytide.io/applied"

_POD_PREFIX_LENGTH = 50
_DNS_LABEL_LENGTH = 63


def head_pod_prefix(cluster: str) -> str:
    return f"{_pod_prefix(cluster)}-head-"


def worker_pod_prefix(cluster: str, group: str) -> str:
    return f"{_pod_prefix(f'{cluster}-{group}')}-worker-"


def default_head_service(cluster: str) -> str:
    return f"{cluster}-head-svc"


def report_config_map(cluster: str) -> str:
    return f"{cluster}-autoscaler-report"


def fit_label(text: str, room: int = _DNS_LABEL_LENGTH) -> str:
    """Shortens text to fit a label, with a hash so that long names stay distinct."""
    if len(text) <= room:
        return text
    digest = hashlib.sha256(text.encode()).hexdigest()[:6]
    return f"{text[: room - len(digest) - 1].rstrip('-_.')}-{digest}"


def _pod_prefix(text: str) -> str:
    # A group's name may hold capitals, dots and underscores; a host name may not.
    return re.sub(r"[^a-z0-9-]", "-", text.lower())[:_POD_PREFIX_LENGTH]
