"""The kinds of object that Raytide reads or writes."""

from dataclasses import dataclass
from urllib.parse import quote

from raytide.meta import names
from raytide.meta.base import Json


@dataclass(frozen=True)
class Kind:
    api_version: str
    name: str
    plural: str
    namespaced: bool = True

    def path(self, namespace: str | None, name: str | None = None) -> str:
        """The URL path of one object, of a namespace's objects, or of all."""
        root = "apis" if "/" in self.api_version else "api"
        scope = f"/namespaces/{quote(namespace, safe='')}" if namespace else ""
        leaf = f"/{quote(name, safe='')}" if name else ""
        return f"/{root}/{self.api_version}{scope}/{self.plural}{leaf}"


RAY_CLUSTER = Kind(names.API_VERSION, names.KIND, names.PLURAL)
RAY_JOB = Kind(names.API_VERSION, "RayJob", "rayjobs")
RAY_CRON_JOB = Kind(names.API_VERSION, "RayCronJob", "raycronjobs")
RAY_SERVICE = Kind(names.API_VERSION, "RayService", "rayservices")
GPU_POOL = Kind("raytide.io/v1alpha1", "GPUPool", "gpupools", namespaced=False)
NODE = Kind("v1", "Node", "nodes", namespaced=False)
NAMESPACE = Kind("v1", "Namespace", "namespaces", namespaced=False)
POD = Kind("v1", "Pod", "pods")
SERVICE = Kind("v1", "Service", "services")
SECRET = Kind("v1", "Secret", "secrets")
CONFIG_MAP = Kind("v1", "ConfigMap", "configmaps")
SERVICE_ACCOUNT = Kind("v1", "ServiceAccount", "serviceaccounts")
ROLE = Kind("rbac.authorization.k8s.io/v1", "Role", "roles")
ROLE_BINDING = Kind("rbac.authorization.k8s.io/v1", "RoleBinding", "rolebindings")
EVENT = Kind("events.k8s.io/v1", "Event", "events")
INGRESS = Kind("networking.k8s.io/v1", "Ingress", "ingresses")
NETWORK_POLICY = Kind("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies")
PVC = Kind("v1", "PersistentVolumeClaim", "persistentvolumeclaims")
RESOURCE_QUOTA = Kind("v1", "ResourceQuota", "resourcequotas")
LIMIT_RANGE = Kind("v1", "LimitRange", "limitranges")
JOB = Kind("batch/v1", "Job", "jobs")
ENDPOINT_SLICE = Kind("discovery.k8s.io/v1", "EndpointSlice", "endpointslices")
DISRUPTION_BUDGET = Kind("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets")
GATEWAY = Kind("gateway.networking.k8s.io/v1", "Gateway", "gateways")
HTTP_ROUTE = Kind("gateway.networking.k8s.io/v1", "HTTPRoute", "httproutes")
LEASE = Kind("coordination.k8s.io/v1", "Lease", "leases")
CORE_EVENT = Kind("v1", "Event", "events")
VOLCANO_POD_GROUP = Kind("scheduling.volcano.sh/v1beta1", "PodGroup", "podgroups")
VOLCANO_QUEUE = Kind("scheduling.volcano.sh/v1beta1", "Queue", "queues")
WORKLOAD = Kind("kueue.x-k8s.io/v1beta2", "Workload", "workloads")
COSCHEDULING_POD_GROUP = Kind("scheduling.x-k8s.io/v1alpha1", "PodGroup", "podgroups")
CLAIM_TEMPLATE = Kind("resource.k8s.io/v1", "ResourceClaimTemplate", "resourceclaimtemplates")

POD_GROUPS = (VOLCANO_POD_GROUP, COSCHEDULING_POD_GROUP)
# The children that not every Kubernetes cluster serves.
OPTIONAL_CHILDREN = (*POD_GROUPS, CLAIM_TEMPLATE)
# The kinds that a cluster owns and the operator caches, apart from Pods.
CHILDREN = (
    *(SERVICE, SECRET, CONFIG_MAP, SERVICE_ACCOUNT, ROLE, ROLE_BINDING, INGRESS, NETWORK_POLICY),
    *OPTIONAL_CHILDREN,
)


def of_child(body: Json) -> Kind:
    """Returns the Kind of an object that a cluster owns, by its apiVersion and kind."""
    wanted = body["apiVersion"], body["kind"]
    return next(kind for kind in CHILDREN if (kind.api_version, kind.name) == wanted)
