"""Kueue's manager, with its webhooks and its integrations for Ray's kinds."""

import base64
import contextlib
import json
from collections.abc import Iterator, Mapping

from e2e import commands, pki
from e2e.environment import Environment
from e2e.peers import supplied
from e2e.peers.host import Host, hosting
from e2e.providers.sandbox import SandboxCluster
from raytide.meta.base import Json

GROUP = "kueue.x-k8s.io"
FLAVOR = "default"

_API_VERSION = f"{GROUP}/v1beta2"
_CRDS = tuple(
    f"{GROUP}_{plural}.yaml"
    for plural in (
        *("admissionchecks", "clusterqueues", "cohorts", "localqueues", "multikueueclusters"),
        *("multikueueconfigs", "provisioningrequestconfigs", "resourceflavors", "topologies"),
        *("workloadpriorityclasses", "workloads"),
    )
)
_WEBHOOK_PORT = 9443
# Each webhook's group, version and resource, and the operations that Kueue's own install sends it.
_MUTATED = {
    ("ray.io", "v1", "raycluster"): ["CREATE"],
    ("ray.io", "v1", "rayjob"): ["CREATE"],
    ("ray.io", "v1", "rayservice"): ["CREATE"],
    (GROUP, "v1beta2", "clusterqueue"): ["CREATE"],
    (GROUP, "v1beta2", "workload"): ["CREATE"],
}
_VALIDATED = {hook: ["CREATE", "UPDATE"] for hook in _MUTATED}
# Kueue needs a certificate for its metrics at this path, so it gets an /etc of its own.
_WITH_CERTIFICATES = (
    "mount -t tmpfs tmpfs /etc && mkdir -p /etc/kueue/metrics"
    ' && ln -s "$PWD" /etc/kueue/metrics/certs && exec "$@"'
)


class Kueue:
    """Makes and reads the queues of a running Kueue."""

    def __init__(self, host: Host) -> None:
        self._host = host

    def cluster_queue(self, name: str, quota: Mapping[str, object]) -> None:
        """Makes a ClusterQueue in which a higher priority preempts, or changes its quota."""
        resources = [{"name": key, "nominalQuota": str(amount)} for key, amount in quota.items()]
        flavors = [{"name": FLAVOR, "resources": resources}]
        spec = {
            "namespaceSelector": {},
            "preemption": {"withinClusterQueue": "LowerPriority"},
            "resourceGroups": [{"coveredResources": list(quota), "flavors": flavors}],
        }
        self.apply("ClusterQueue", {"name": name}, spec=spec)

    def local_queue(self, namespace: str, name: str, cluster_queue: str) -> None:
        """Makes a LocalQueue that feeds a ClusterQueue."""
        metadata = {"namespace": namespace, "name": name}
        self.apply("LocalQueue", metadata, spec={"clusterQueue": cluster_queue})

    def usage(self, cluster_queue: str) -> dict[str, str]:
        """The amount of each resource that admitted Workloads hold."""
        status = self._host.get(f"/apis/{_API_VERSION}/clusterqueues/{cluster_queue}")["status"]
        (flavor,) = status["flavorsReservation"]
        return {entry["name"]: entry["total"] for entry in flavor["resources"]}

    def apply(self, kind: str, metadata: Json, **fields: object) -> None:
        """Applies an object of one of Kueue's kinds."""
        body = {"apiVersion": _API_VERSION, "kind": kind, "metadata": metadata, **fields}
        self._host.kubectl("apply", "--server-side", "--filename=-", stdin=json.dumps(body))


@contextlib.contextmanager
def running(environment: Environment) -> Iterator[Kueue]:
    """Runs Kueue, and yields once its webhooks answer. Raises `Missing` without it.

    The CRDs of RayCluster, RayJob and RayService must be installed.
    """
    program = supplied.program("KUEUE_BIN", "Kueue's manager")
    crds = supplied.files("KUEUE_CRDS", "Kueue's CRDs", _CRDS)
    cluster = environment.cluster
    if not isinstance(cluster, SandboxCluster):
        raise supplied.Missing("needs the sandbox, whose API server can call Kueue's webhooks")
    with hosting(environment, "kueue") as host:
        host.install_crds(crds)
        host.afterwards.callback(_remove_finalizers, host)
        pki.Authority(host.folder).write_pair("tls", group="kueue", hosts=["127.0.0.1"])
        private = ("unshare", "--mount", "sh", "-c", _WITH_CERTIFICATES, "sh")
        options = {"config": host.write("config.json", _configuration(host)), "zap-log-level": 2}
        with_webhooks = (*cluster.beside_api_server(), *private)
        host.start("kueue", program, options, through=with_webhooks)
        _register_webhooks(host)
        kueue = Kueue(host)
        kueue.apply("ResourceFlavor", {"name": FLAVOR})
        host.wait_for("Kueue's webhooks", lambda: _webhooks_answer(kueue))
        yield kueue


def _configuration(host: Host) -> Json:
    """Returns the configuration of Kueue's manager."""
    return {
        "apiVersion": f"config.{_API_VERSION}",
        "kind": "Configuration",
        "health": {"healthProbeBindAddress": "0"},
        "metrics": {"bindAddress": "0"},
        "webhook": {"host": "127.0.0.1", "port": _WEBHOOK_PORT, "certDir": str(host.folder)},
        "leaderElection": {"leaderElect": False},
        "internalCertManagement": {"enable": False},
        "featureGates": {"VisibilityOnDemand": False},
        "integrations": {"frameworks": ["ray.io/raycluster", "ray.io/rayjob", "ray.io/rayservice"]},
    }


def _register_webhooks(host: Host) -> None:
    authority = base64.b64encode((host.folder / "ca.crt").read_bytes()).decode()
    for kind, verb, hooks in (
        ("Mutating", "mutate", _MUTATED),
        ("Validating", "validate", _VALIDATED),
    ):
        webhooks = [
            {
                "name": f"{resource}.{GROUP}",
                "admissionReviewVersions": ["v1"],
                "sideEffects": "None",
                "clientConfig": {
                    "url": f"https://127.0.0.1:{_WEBHOOK_PORT}/"
                    + "-".join((verb, *group.split("."), version, resource)),
                    "caBundle": authority,
                },
                "rules": [
                    {
                        "apiGroups": [group],
                        "apiVersions": [version],
                        "resources": [f"{resource}s"],
                        "operations": operations,
                    }
                ],
            }
            for (group, version, resource), operations in hooks.items()
        ]
        body = {
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": f"{kind}WebhookConfiguration",
            "metadata": {"name": "kueue"},
            "webhooks": webhooks,
        }
        host.kubectl("apply", "--filename=-", stdin=json.dumps(body))
        host.afterwards.callback(host.kubectl, "delete", f"{kind}WebhookConfiguration", "kueue")


def _webhooks_answer(kueue: Kueue) -> bool:
    try:
        kueue.cluster_queue("probe", {"cpu": 0})
    except commands.CommandError:
        return False
    return True


def _remove_finalizers(host: Host) -> None:
    """Removes the finalizers of the ended manager, which would keep its CRDs from going."""
    kinds = ",".join(
        f"{name}.{GROUP}" for name in ("workloads", "clusterqueues", "resourceflavors")
    )
    listed = host.kubectl("get", kinds, "--all-namespaces", "--output=json")
    if json.loads(listed)["items"]:
        patch = json.dumps({"metadata": {"finalizers": None}})
        host.kubectl("patch", "--filename=-", "--type=merge", "--patch", patch, stdin=listed)
