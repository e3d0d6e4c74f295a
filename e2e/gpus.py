"""Deploys the fake GPU plugin, and changes what it offers in a running cluster."""

import contextlib
import dataclasses
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from e2e import commands, images, kubectl, tools
from e2e.fake_gpu import devices, hami, manifests, volcano
from e2e.waiting import until

RESOURCE = "hami.io/gpu"
PER_NODE = 4

Counts = int | Mapping[str, int]
"""Cards on every node, or on the named nodes and on no other."""

_NODE_ANNOTATIONS = (hami.REGISTER, hami.LOCK, volcano.REGISTER)


@dataclass(frozen=True)
class Whole:
    """A plain device plugin: each device is one card."""

    per_node: Counts = PER_NODE
    name: str = RESOURCE


@dataclass(frozen=True)
class Hami:
    """Cards that HAMi's scheduler slices. `memory` is MiB on each."""

    cards: Counts
    memory: int = devices.Offer.memory
    count_name: str = RESOURCE
    model: str = devices.Offer.model


@dataclass(frozen=True)
class VolcanoVgpu:
    """Cards that Volcano's deviceshare plugin slices. Volcano needs NVIDIA in `model`."""

    cards: Counts
    memory: int = devices.Offer.memory
    model: str = devices.Offer.model


Spec = Whole | Hami | VolcanoVgpu


def offers_by_node(spec: Spec, nodes: list[str]) -> dict[str, devices.Offer]:
    counts = spec.per_node if isinstance(spec, Whole) else spec.cards
    if isinstance(counts, int):
        counts = dict.fromkeys(nodes, counts)
    if unknown := sorted(counts.keys() - nodes):
        raise ValueError(f"no node {unknown[0]!r}: there are {', '.join(nodes)}")
    match spec:
        case Whole():
            empty = devices.Offer("whole", spec.name, 0)
        case Hami():
            empty = devices.Offer("hami", spec.count_name, 0, spec.memory, spec.model)
        case VolcanoVgpu():
            empty = devices.Offer("volcano", devices.VOLCANO_NUMBER, 0, spec.memory, spec.model)
    return {node: dataclasses.replace(empty, cards=counts.get(node, 0)) for node in nodes}


class PluginClient:
    """Sends commands to the plugin on every node. Each call returns once its effect shows."""

    def __init__(self, client: kubectl.Kubectl) -> None:
        self._client = client
        path = f"/api/v1/namespaces/{manifests.NAMESPACE}/pods?labelSelector={manifests.SELECTOR}"
        self._pods = {
            pod["spec"]["nodeName"]: pod["metadata"]["name"]
            for pod in json.loads(client("get", "--raw", path))["items"]
            if "nodeName" in pod["spec"] and "deletionTimestamp" not in pod["metadata"]
        }

    @property
    def nodes(self) -> list[str]:
        return sorted(self._pods)

    def offer(self, spec: Spec) -> None:
        """Replaces the GPUs of all nodes."""
        wanted = offers_by_node(spec, self.nodes)
        self._remove_node_annotations()
        self._wait_until_advertised(
            {node: self._send(node, "offer", **vars(offer)) for node, offer in wanted.items()}
        )

    def reset(self) -> None:
        """Goes back to the whole cards that the plugin was deployed with."""
        self._remove_node_annotations()
        self._wait_until_advertised({node: self._send(node, "reset") for node in self._pods})

    def fail_allocates(self, node: str, times: int) -> None:
        """Fails the Pods of the next `times` containers that ask this node for a GPU."""
        self._send(node, "fail", times=times)

    def set_health(self, node: str, device_index: int, healthy: bool) -> None:
        """Marks a card and its shares as healthy or not. Pods that have it keep running."""
        self._wait_until_advertised(
            {node: self._send(node, "health", index=device_index, healthy=healthy)}
        )

    def count_name(self) -> str:
        """The resource that counts cards or shares at present."""
        return str(self._send(min(self._pods), "status")["resource"])

    def is_listening(self) -> bool:
        try:
            return all(self._send(node, "status") for node in self._pods)
        except commands.CommandError:
            return False

    def _send(self, node: str, command: str, /, **arguments: object) -> Any:
        """Sends a command to one node's plugin, and returns the plugin's status."""
        if node not in self._pods:
            raise ValueError(f"no node {node!r}: there are {', '.join(sorted(self._pods))}")
        pod = f"/api/v1/namespaces/{manifests.NAMESPACE}/pods/{self._pods[node]}:{manifests.PORT}"
        request = ("create", "--raw", f"{pod}/proxy/{command}", "--filename=-")
        status = json.loads(self._client(*request, stdin=json.dumps(arguments)))
        if "error" in status:
            raise ValueError(f"the plugin on {node} refused {status['error']}")
        return status

    def _wait_until_advertised(self, statuses: Mapping[str, Any]) -> None:
        wanted = {node: status["allocatable"] for node, status in statuses.items()}

        def advertised() -> bool:
            return all(
                _parse_count(node["status"]["allocatable"].get(resource, "0")) == count
                for node in self._client.nodes()
                for resource, count in wanted.get(node["metadata"]["name"], {}).items()
            )

        until(f"the nodes to advertise {wanted}", advertised)

    def _remove_node_annotations(self) -> None:
        self._client("annotate", "nodes", "--all", *(f"{key}-" for key in _NODE_ANNOTATIONS))


def _parse_count(quantity: str) -> int:
    return int(quantity.replace("k", "000"))  # the API server writes 16000 as 16k


def deploy(client: kubectl.Kubectl, image: images.Image, resource: str, count: int) -> None:
    """Creates or updates the DaemonSet, and waits until every node advertises the GPUs."""
    objects = json.dumps(manifests.objects(image.name, resource, count))
    client("apply", "--server-side", "--force-conflicts", "--filename=-", stdin=objects)
    rollout = (f"daemonset/{manifests.NAME}", f"--namespace={manifests.NAMESPACE}")
    client("rollout", "status", *rollout, "--timeout=120s")
    plugin = PluginClient(client)
    until("the GPU plugin to take commands", plugin.is_listening)
    plugin.reset()  # a kept cluster may hold the offer of a test that was killed


def connect(environment: kubectl.HasKubeconfig) -> PluginClient:
    """Returns a client for the plugin of a running cluster."""
    return PluginClient(kubectl.Kubectl(tools.install(), environment.kubeconfig))


@contextlib.contextmanager
def offered(environment: kubectl.HasKubeconfig, spec: Spec) -> Iterator[PluginClient]:
    """Gives the nodes these GPUs, and no others, until the context ends."""
    plugin = connect(environment)
    try:
        plugin.offer(spec)
        yield plugin
    finally:
        plugin.reset()


@contextlib.contextmanager
def offered_by_dra(environment: kubectl.HasKubeconfig, per_node: int) -> Iterator[None]:
    """Gives each node so many devices of the fake DRA driver, until the context ends."""
    client = kubectl.Kubectl(tools.install(), environment.kubeconfig)
    objects = json.dumps(manifests.dra_objects(connect(environment).nodes, per_node))
    client("apply", "--filename=-", stdin=objects)
    try:
        yield
    finally:
        client("delete", "--filename=-", stdin=objects)
