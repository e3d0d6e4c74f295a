"""Nodes and Pods as the API server has them, read by the pool's own readers."""

import itertools
import json
from collections import Counter

from raytide.api.gpupool.spec import GpuPoolSpec
from raytide.api.raycluster.gpu_profiles import DEFAULT_PROFILE
from raytide.pool.node_info import NodeInfos
from raytide.pool.nodes import read_node
from raytide.pool.pods import read_pool_pod
from raytide.pool.reclaim import plan_reclaim
from raytide.pool.snapshot import Claim, Pool, Snapshot, Worker
from raytide.pool.state import State

GPU, MEMORY, CORES = "hami.io/gpu", "nvidia.com/gpumem", "nvidia.com/gpucores"
CARD_MIB, NOW = 16000, 2e9
_numbers = itertools.count()


def node(name="a", gpus=0, *, cards=(), cpus=64, labels=None, annotations=None, **spec):
    """`cards` are the types of HAMi's cards, whose ids are the node's name and their index."""
    listed = [
        {"id": f"{name}{n}", "count": 10, "devmem": CARD_MIB, "type": kind, "health": True}
        for n, kind in enumerate(cards)
    ]
    registered = {"hami.io/node-nvidia-register": json.dumps(listed)} if cards else {}
    metadata = {
        "name": name,
        "labels": labels or {},
        "annotations": registered | (annotations or {}),
    }
    allocatable = {GPU: str(gpus or 10 * len(cards)), "cpu": str(cpus), "pods": "110"}
    body = {"metadata": metadata, "spec": spec, "status": {"allocatable": allocatable}}
    return read_node(DEFAULT_PROFILE, body)


def pod_body(limits, *, namespace="team", annotations=None, message="Insufficient", **spec):
    name = f"pod{next(_numbers):06}"
    metadata = {"name": name, "uid": name, "namespace": namespace, "annotations": annotations or {}}
    condition = {"type": "PodScheduled", "status": "False", "reason": "Unschedulable"}
    return {
        "metadata": metadata | {"creationTimestamp": "2026-01-01T00:00:00Z"},
        "spec": {"containers": [{"name": "c", "resources": {"limits": limits}}]} | spec,
        "status": {"conditions": [condition | {"message": message}]},
    }


def pod(gpus=1, *, cpus=1, memory=0, cores=0, card=None, annotations=None, **fields):
    """It waits unless it has a `nodeName`. `card` is the one that HAMi has given it."""
    if card:
        slices = f"{card},NVIDIA,{memory or CARD_MIB},{cores}:;"
        annotations, fields["nodeName"] = {"hami.io/vgpu-devices-allocated": slices}, card[:-1]
    limits = {GPU: gpus, "cpu": cpus, MEMORY: memory, CORES: cores}
    body = pod_body({k: v for k, v in limits.items() if v}, annotations=annotations, **fields)
    return read_pool_pod(DEFAULT_PROFILE, body)


def snapshot(nodes, idle, busy, waiting, *, minimum=0, **spec):
    """The first of `idle` has been so the longest. `waiting` has Pods, and a tuple for a gang."""
    by_name, workers = {n.name: n for n in nodes}, {}
    for age, each in enumerate((*idle, *busy)):
        if each.requests.gpus:
            workers[each.uid] = Worker(
                id=each.uid,
                pods=(each,),
                group=(each.namespace, "gpu"),
                pool="pool",
                gpus=each.gpus_on(by_name[each.node]),
                idle_since=age if age < len(idle) else None,
            )
    counts = Counter(worker.group for worker in workers.values())
    return Snapshot(
        pools=[Pool("pool", GpuPoolSpec.model_validate(spec), by_name)],
        pods={each.uid: each for each in (*idle, *busy)},
        node_infos=NodeInfos((*idle, *busy)),
        workers=workers,
        above_minimum={group: count - minimum for group, count in counts.items()},
        claims=[Claim(each if isinstance(each, tuple) else (each,)) for each in waiting],
        now=NOW,
    )


def choose(nodes, idle, claimant, busy=(), **options):
    """Returns the positions in `idle` of the workers that go, and the claim's cause."""
    plan = plan_reclaim(snapshot(nodes, idle, busy, [claimant], **options), State())
    chosen = {hand_over.worker.id for hand_over in plan.begun}
    return [n for n, each in enumerate(idle) if each.uid in chosen], *plan.causes.values()
