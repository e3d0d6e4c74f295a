"""What a pool needs to know of any Pod: what it holds on a node, or what it waits for."""

import math
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from raytide.api.raycluster.gang_options import KAI, VOLCANO, YUNIKORN
from raytide.api.raycluster.gpu_profiles import GpuProfile
from raytide.gpu import requests as gpu
from raytide.gpu.requests import GpuRequest
from raytide.meta import keys, names
from raytide.meta.base import Json
from raytide.meta.limits import refused_part, shortened
from raytide.meta.owners import controller_uid
from raytide.meta.times import parse_timestamp
from raytide.pods.requests import MAX_RESOURCES, count_resources, effective_requests
from raytide.pods.scheduling import LOCK_CONTENTION, scheduling_problem
from raytide.pool.cards import ALL_CORES, Card, Slice, read_slices
from raytide.pool.constraints import ANY_NODE, Constraints, read_constraints
from raytide.pool.nodes import MILLI, Node

_KUEUE_LABELS = (keys.KUEUE_QUEUE_LABEL, "kueue.x-k8s.io/managed")
_KUEUE_ANNOTATION = "kueue.x-k8s.io/workload"
KUEUE, QUEUEING_SCHEDULERS = "kueue", (VOLCANO, KAI, YUNIKORN)
# The scheduler's words for waits that no free GPU ends.
_NOT_FOR_ROOM = re.compile(
    r"PersistentVolumeClaim|ResourceQuotaNotFit|resourceclaim", re.IGNORECASE
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Requests:
    # In thousandths, without the memory and the cores of GPUs.
    amounts: tuple[tuple[str, int], ...] = ()
    # One for each container that asks for GPUs.
    gpus: tuple[GpuRequest, ...] = ()
    # Those of `amounts` that count devices.
    devices: tuple[tuple[str, int], ...] = ()

    @property
    def is_sliced(self) -> bool:
        return any(each.memory or each.memory_percentage or each.cores for each in self.gpus)

    def cards(self, card: Card | None) -> float:
        """Returns how many GPUs it counts as. A slice counts as its part of such a card."""
        if card is None:
            return sum(each.count for each in self.gpus)
        return sum(each.count * fraction(slice_of(each, card), card) for each in self.gpus)


@dataclass(frozen=True, slots=True, kw_only=True)
class Unschedulable:
    constraints: Constraints = ANY_NODE
    priority: int = 0
    created: float = 0.0
    pod_group: str = ""


@dataclass(frozen=True, slots=True, kw_only=True)
class PoolPod:
    uid: str
    namespace: str
    name: str
    requests: Requests
    owner_uid: str = ""
    # The node that it is bound to, or that its scheduler has set room aside on.
    node: str = ""
    slices: tuple[Slice, ...] = ()
    # Only an annotation, which its owner can write, puts it there. It then holds just its slices.
    is_set_aside: bool = False
    # When the grace period of a Pod that is being deleted ends.
    deletion_timestamp: float | None = None
    # Kueue, or the scheduler whose queues it is in, or else empty.
    queue: str = ""
    # Set while a Pod that asks for GPUs waits for room on a node.
    unschedulable: Unschedulable | None = None

    def gpus_on(self, node: Node) -> float:
        """Returns the GPUs that it holds on its node."""
        own = next((node.cards[s.card] for s in self.slices if s.card in node.cards), None)
        if self.is_set_aside and own is None:
            return 0
        return self.requests.cards(own or next(iter(node.cards.values()), None))


def slice_of(request: GpuRequest, card: Card) -> Slice:
    """Returns what a container would hold of a card. With no size, that is all of its memory."""
    memory = request.memory or card.memory * (request.memory_percentage or 100) // 100
    return Slice(card.id, memory, min(request.cores, ALL_CORES))


def fraction(part: Slice, card: Card) -> float:
    return min(1.0, max(part.memory / card.memory, part.cores / card.cores))


def read_pool_pod(profile: GpuProfile, body: Json) -> PoolPod:
    """Returns a summary, of bounded size, of any Pod. One that is past the limits asks nothing."""
    metadata, spec = body["metadata"], body["spec"]
    labels, annotations = metadata.get("labels", {}), metadata.get("annotations", {})
    requests = read_requests(profile, spec)
    problem = scheduling_problem(body) if requests.gpus else None
    at_lock = problem.reason == LOCK_CONTENTION if problem else bool(requests.gpus)
    at_lock = at_lock and not spec.get("nodeName")
    if set_aside := annotations.get(keys.HAMI_NODE_ANNOTATION) if at_lock else None:
        requests = Requests(gpus=requests.gpus)
    node = spec.get("nodeName") or set_aside or body.get("status", {}).get("nominatedNodeName", "")
    deleted = parse_timestamp(metadata.get("deletionTimestamp"))
    lacks_room = problem and problem.reason == "Unschedulable"
    waits = (
        problem and lacks_room and not (node or deleted or _NOT_FOR_ROOM.search(problem.message))
    )
    in_kueue = _KUEUE_ANNOTATION in annotations or any(key in labels for key in _KUEUE_LABELS)
    scheduler = spec.get("schedulerName", "")
    return PoolPod(
        uid=metadata["uid"],
        namespace=sys.intern(metadata["namespace"]),
        name=metadata["name"] if requests.gpus else "",
        requests=requests,
        owner_uid=controller_uid(metadata) if requests.gpus or keys.CLUSTER_LABEL in labels else "",
        node=sys.intern(shortened(node, 253)),
        slices=read_slices(annotations) if node and requests.gpus else (),
        is_set_aside=bool(set_aside),
        deletion_timestamp=deleted,
        queue=scheduler if scheduler in QUEUEING_SCHEDULERS else KUEUE if in_kueue else "",
        unschedulable=_read_unschedulable(body) if waits else None,
    )


def read_requests(profile: GpuProfile, spec: Json) -> Requests:
    if refused_part(spec) or count_resources(spec) > MAX_RESOURCES:
        return Requests()
    try:
        asked, gpus = effective_requests(spec), tuple(_gpu_requests(profile, spec))
    except ValueError:
        return Requests()
    amounts = {n: math.ceil(a * MILLI) for n, a in asked if not gpu.is_slice_limit(n, profile)}
    devices = tuple((name, n) for name, n in amounts.items() if gpu.counts_gpus(name, profile))
    return _intern(
        Requests(amounts=(*amounts.items(), ("pods", MILLI)), gpus=gpus, devices=devices)
    )


@lru_cache(maxsize=1024)
def _intern(requests: Requests) -> Requests:
    """Returns an equal value from an earlier call if there is one, so that Pods share it."""
    return requests


def _gpu_requests(profile: GpuProfile, spec: Json) -> Iterator[GpuRequest]:
    """Yields what each container asks for. Init containers count only if no other asks."""
    for part in ("containers", "initContainers"):
        asked = (gpu.request_in(gpu.nonzero_amounts(c), profile) for c in spec.get(part) or ())
        if found := [request for request in asked if request.count]:
            yield from found
            return


def _read_unschedulable(body: Json) -> Unschedulable:
    metadata = body["metadata"]
    volcano_group = metadata.get("annotations", {}).get(keys.VOLCANO_GROUP_ANNOTATION)
    pod_group = volcano_group or metadata.get("labels", {}).get(keys.COSCHEDULING_LABEL, "")
    return Unschedulable(
        constraints=read_constraints(body),
        priority=body["spec"].get("priority") or 0,
        created=parse_timestamp(metadata["creationTimestamp"]) or 0.0,
        pod_group="" if pod_group == names.NO_POD_GROUP else shortened(pod_group, 253),
    )
