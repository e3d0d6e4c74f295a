"""The objects that the operator would create for a cluster, with one Pod for each group."""

from collections.abc import Iterator

from raytide.api import names
from raytide.api.base import Json
from raytide.build import fault_tolerance, pods
from raytide.build.blueprint import Blueprint
from raytide.build.children import children_of
from raytide_cli.manifests.reader import RANDOM_SUFFIX


def objects_of(blueprint: Blueprint) -> list[Json]:
    claim = fault_tolerance.storage_claim(blueprint)
    return [*children_of(blueprint), *([claim] if claim else []), *pods_of(blueprint)]


def pods_of(blueprint: Blueprint) -> Iterator[Json]:
    cluster = blueprint.cluster
    yield pods.head_pod(blueprint, names.head_pod_prefix(cluster.name) + RANDOM_SUFFIX)
    for group in cluster.workers:
        slot = pods.Slot(replica_name=f"{group.name}-{RANDOM_SUFFIX}" if group.hosts > 1 else None)
        name = names.worker_pod_prefix(cluster.name, group.name) + RANDOM_SUFFIX
        yield pods.worker_pod(blueprint, group, name, slot)
