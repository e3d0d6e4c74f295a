"""Reads running clusters from the API server, with no more rights than a namespace's viewer."""

import asyncio
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from http import HTTPStatus
from typing import Protocol

from raytide.api.gpupool.status import WAITING_FOR_POOL, read_pool_status
from raytide.kube.client import ApiError, Kube
from raytide.kube.events import node_provisioning
from raytide.meta import keys, kinds, names
from raytide.meta.base import Json
from raytide.pods.node_events import NodeProvisioning
from raytide.pods.summary import ray_container
from raytide_cli.isolation import isolated
from raytide_cli.live.observation import Observation

# Logs are read for this many Pods of a group. The others are likely to be in the same state.
_LOGS_READ = 2
_LOG_SECONDS = 3
# An operator that runs catches up within milliseconds.
_PAUSES_BETWEEN_READS = (0.1, 0.3, 0.6, 1.0)
_LABEL_LENGTH = 63
# The API server stores objects with names that the operator refuses.
STORABLE_NAME = re.compile(r"[a-z0-9]([-a-z0-9.]*[a-z0-9])?")


class _WithStatus(Protocol):
    @property
    def body(self) -> Json: ...

    @property
    def status_lags(self) -> bool: ...


async def observe(kube: Kube, namespace: str | None, name: str | None) -> list[Observation]:
    """Reads RayClusters with their Pods and ConfigMaps. Raises ApiError on failure."""
    forbidden, label = set[str](), keys.CLUSTER_LABEL
    if name and len(name) <= _LABEL_LENGTH:
        label += f"={name}"

    async def list_labelled(kind: kinds.Kind) -> Mapping[tuple[str, str], list[Json]]:
        with suppress_forbidden():
            return by_cluster(await kube.list_all(kind, namespace, label))
        forbidden.add(kind.plural)
        return by_cluster(())

    clusters = await read_objects(kube, kinds.RAY_CLUSTER, namespace, name)
    if not clusters:
        return []
    pods, config_maps = await asyncio.gather(*map(list_labelled, (kinds.POD, kinds.CONFIG_MAP)))
    shared: Json = {"forbidden": frozenset(forbidden), "now": kube.clock.now()}
    observations = []
    for body in clusters:
        key = body["metadata"]["namespace"], body["metadata"]["name"]
        observations.append(Observation(body, pods[key], config_maps[key], **shared))
    behind = await still_lagging(kube, kinds.RAY_CLUSTER, namespace, name, observations)
    return [replace(seen, operator_behind=seen.metadata["uid"] in behind) for seen in observations]


@contextmanager
def suppress_forbidden() -> Iterator[None]:
    """Ignores a 403 from the API server, and lets any other error through."""
    try:
        yield
    except ApiError as error:
        if error.status != HTTPStatus.FORBIDDEN:
            raise


def by_cluster(objects: Iterable[Json]) -> dict[tuple[str, str], list[Json]]:
    """Groups objects by their namespace and the cluster that their label names."""
    return by_label(objects, keys.CLUSTER_LABEL)


def by_label(objects: Iterable[Json], label: str) -> dict[tuple[str, str], list[Json]]:
    """Groups objects by their namespace and the value of a label."""
    grouped = defaultdict(list)
    for body in objects:
        metadata = body["metadata"]
        # The client leaves out labels that are past its limits.
        grouped[metadata["namespace"], metadata.get("labels", {}).get(label, "")].append(body)
    return grouped


async def with_logs(kube: Kube, seen: Observation) -> Observation:
    """Adds the last log line of some starting workers, which shows if they can reach the head."""
    running, forbidden = isolated(_logs_to_read, seen, lambda _: {}), set(seen.forbidden)

    async def read_last_log_line(pod: str) -> str:
        try:
            async with asyncio.timeout(_LOG_SECONDS):
                return await kube.last_log_line(seen.metadata["namespace"], pod, running[pod])
        except (ApiError, TimeoutError) as error:
            if isinstance(error, ApiError) and error.status == HTTPStatus.FORBIDDEN:
                forbidden.add("pods/log")
            return ""

    if not running:
        return seen
    lines = dict(zip(running, await asyncio.gather(*map(read_last_log_line, running)), strict=True))
    return replace(seen, last_lines=lines, forbidden=frozenset(forbidden))


async def with_node_events(kube: Kube, clusters: Sequence[Observation]) -> list[Observation]:
    """Adds node autoscalers' Events to each cluster that has a Pod that fits no node."""
    events: dict[str, Mapping[str, NodeProvisioning] | None] = {}

    async def add_events(seen: Observation) -> Observation:
        if not isolated(_has_unschedulable_worker, seen, lambda _: False):
            return seen
        if (namespace := seen.metadata["namespace"]) not in events:
            events[namespace] = None
            with suppress_forbidden():
                events[namespace] = await node_provisioning(kube, namespace)
        if (found := events[namespace]) is None:
            return replace(seen, forbidden=seen.forbidden | {"events"})
        return replace(seen, node_provisioning=found)

    return [await add_events(seen) for seen in clusters]


async def with_pools(kube: Kube, clusters: Sequence[Observation]) -> list[Observation]:
    """Adds the GPUPools if a cluster waits in one. Few may read them: they name tenants."""
    pools = []
    if any(seen.status.is_true(WAITING_FOR_POOL) for seen in clusters):
        with suppress_forbidden():
            pools = [read_pool_status(body) for body in await kube.list_all(kinds.GPU_POOL, None)]
    return [replace(seen, pools=pools) if pools else seen for seen in clusters]


def _has_unschedulable_worker(seen: Observation) -> bool:
    pods = (pod for group in seen.workers for pod in seen.starting_workers(group))
    return any(not pod.scheduled and pod.problem for pod in pods)


async def still_lagging(
    kube: Kube,
    kind: kinds.Kind,
    namespace: str | None,
    name: str | None,
    observations: Sequence[_WithStatus],
) -> set[str]:
    """Returns the UIDs of the objects whose status is out of date and does not change."""
    lagging = {
        seen.body["metadata"]["uid"]: seen.body.get("status")
        for seen in observations
        if isolated(lambda seen: seen.status_lags, seen, lambda _: False)
    }
    for pause in _PAUSES_BETWEEN_READS:
        if not lagging:
            break
        await asyncio.sleep(pause)
        bodies = await read_objects(kube, kind, namespace, name)
        again = {body["metadata"]["uid"]: body.get("status") for body in bodies}
        lagging = {uid: old for uid, old in lagging.items() if uid in again and again[uid] == old}
    return set(lagging)


async def read_objects(
    kube: Kube, kind: kinds.Kind, namespace: str | None, name: str | None
) -> list[Json]:
    """Returns the named object, or all. Raises ApiError if the CRD is not installed."""
    if name and namespace and (found := await kube.get(kind, namespace, name)):
        return [found]
    bodies = [] if name and namespace else await kube.list_all(kind, namespace)
    try:
        if not bodies:
            await kube.list_page(kind, namespace, {"limit": "1"})
    except ApiError as error:
        if error.status == HTTPStatus.NOT_FOUND:
            fix = f"`raytide crd {kind.name.lower()}` prints it"
            cause = f"the {kind.name} CRD is not installed here; {fix}"
            raise ApiError(error.status, cause) from None
    return [body for body in bodies if name in (None, body["metadata"]["name"])]


def _logs_to_read(seen: Observation) -> dict[str, str]:
    """Returns the container to ask, for the first few Pods of each group that have not joined."""
    containers = {}
    for group in seen.workers:
        pods = sorted(seen.starting_workers(group), key=lambda p: (not p.scheduled, p.created))
        for pod in pods[:_LOGS_READ]:
            if not pod.unreadable and (name := _running_container(seen.own_pod_bodies[pod.name])):
                containers[pod.name] = name
    return containers


def _running_container(pod: Json) -> str | None:
    """Returns the name of Ray's container or the one that waits for the head, if either runs."""
    status = pod.get("status", {})
    statuses = (*status.get("initContainerStatuses", ()), *status.get("containerStatuses", ()))
    waiters = (names.WAIT_CONTAINER, ray_container(pod)["name"])
    running = (s["name"] for s in statuses if "running" in s.get("state", {}))
    return next((name for name in running if name in waiters), None)
