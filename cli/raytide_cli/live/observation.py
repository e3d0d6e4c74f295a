"""Reading, and only reading, what is known of running clusters."""

import asyncio
import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from http import HTTPStatus

from raytide.api import names
from raytide.api.base import Json
from raytide.api.pods import Pod, read_pod
from raytide.api.report import Report, read_report
from raytide.api.status import RayClusterStatus, read_status
from raytide.kube import kinds
from raytide.kube.client import ApiError, Kube

# Of each group. Its other Pods are likely to be in the same state.
_LOGS_READ = 2
_LOG_SECONDS = 3
_LOOKS, _LOOK_SECONDS = 10, 0.2


@dataclass(frozen=True)
class Observation:
    body: Json
    pod_bodies: Sequence[Json] = ()
    report: Report | None = None
    # The last line in the log of some Pods that have not joined.
    last_lines: Mapping[str, str] = field(default_factory=dict)
    # What may not be read, such as pods or pods/log.
    forbidden: frozenset[str] = frozenset()
    now: float = 0.0
    # Set once a second look has found the status as out of date as the first.
    operator_behind: bool = False

    @property
    def identity(self) -> dict[str, str]:
        return {key: self.body["metadata"][key] for key in ("namespace", "name")}

    @cached_property
    def status(self) -> RayClusterStatus:
        return read_status(self.body)

    @cached_property
    def pods(self) -> list[Pod]:
        pods = map(read_pod, self.pod_bodies)
        return [pod for pod in pods if pod.owner_uid == self.body["metadata"]["uid"]]

    @property
    def status_lags(self) -> bool:
        status, body = self.status, self.body
        if status.condition("SpecValid") and not status.holds("SpecValid"):
            return False
        live = Counter(pod.group for pod in self.pods if pod.live)
        head = status.head.pod_name if status.head else None
        pods_differ = any(live[g.group_name] != g.current for g in status.worker_groups or ()) or (
            head and not any(pod.name == head and pod.live for pod in self.pods)
        )
        generation_lags = (status.observed_generation or 0) < body["metadata"]["generation"]
        return bool(generation_lags or (pods_differ and "pods" not in self.forbidden))

    def coming(self, group: str) -> list[Pod]:
        return [pod for pod in self.pods if pod.group == group and pod.live and pod.shows_no_ray]


async def observe(kube: Kube, namespace: str | None, name: str | None) -> list[Observation]:
    """Raises ApiError if the RayClusters themselves cannot be read."""
    forbidden = set[str]()
    label = f"{names.CLUSTER_LABEL}={name}" if name else names.CLUSTER_LABEL

    async def by_cluster(kind: kinds.Kind) -> Mapping[tuple[str, str], list[Json]]:
        found = defaultdict(list)
        try:
            for body in await kube.list_all(kind, namespace, label):
                metadata = body["metadata"]
                found[metadata["namespace"], metadata["labels"][names.CLUSTER_LABEL]].append(body)
        except ApiError as error:
            if error.status != HTTPStatus.FORBIDDEN:
                raise
            forbidden.add(kind.plural)
        return found

    clusters = await _clusters(kube, namespace, name)
    if not clusters:
        return []
    pods, config_maps = await asyncio.gather(by_cluster(kinds.POD), by_cluster(kinds.CONFIG_MAP))
    observations = []
    for body in clusters:
        key = body["metadata"]["namespace"], body["metadata"]["name"]
        named = (
            c for c in config_maps[key] if c["metadata"]["name"] == names.report_config_map(key[1])
        )
        report, now = read_report(next(named, None)), time.time()
        observations.append(Observation(body, pods[key], report, {}, frozenset(forbidden), now))
    return observations


async def with_second_look(kube: Kube, seen: Observation) -> Observation:
    """An operator that runs catches up within milliseconds."""
    for _ in range(_LOOKS if seen.status_lags else 0):
        await asyncio.sleep(_LOOK_SECONDS)
        body = await kube.get(kinds.RAY_CLUSTER, *seen.identity.values())
        if body is None or body.get("status") != seen.body.get("status"):
            return seen
    return replace(seen, operator_behind=seen.status_lags)


async def with_logs(kube: Kube, seen: Observation) -> Observation:
    """Only its log tells a worker that cannot reach the head from one that is starting."""
    bodies = {body["metadata"]["name"]: body for body in seen.pod_bodies}
    running = {
        pod.name: container
        for group in {pod.group for pod in seen.pods if not pod.is_head}
        for pod in sorted(seen.coming(group), key=lambda pod: (not pod.scheduled, pod.created))[
            :_LOGS_READ
        ]
        if (container := _running_container(bodies[pod.name]))
    }
    forbidden = set(seen.forbidden)

    async def last_line(pod: str) -> str:
        try:
            async with asyncio.timeout(_LOG_SECONDS):
                return await kube.last_log_line(seen.identity["namespace"], pod, running[pod])
        except (ApiError, TimeoutError) as error:
            if isinstance(error, ApiError) and error.status == HTTPStatus.FORBIDDEN:
                forbidden.add("pods/log")
            return ""

    lines = dict(zip(running, await asyncio.gather(*map(last_line, running)), strict=True))
    return replace(seen, last_lines=lines, forbidden=frozenset(forbidden))


async def _clusters(kube: Kube, namespace: str | None, name: str | None) -> list[Json]:
    if name and namespace and (found := await kube.get(kinds.RAY_CLUSTER, namespace, name)):
        return [found]
    clusters = [] if name and namespace else await kube.list_all(kinds.RAY_CLUSTER, namespace)
    try:
        if not clusters:
            await kube.list_page(kinds.RAY_CLUSTER, namespace, {"limit": "1"})
    except ApiError as error:
        if error.status == HTTPStatus.NOT_FOUND:
            raise ApiError(error.status, "the RayCluster CRD is not installed here") from None
    return [body for body in clusters if name in (None, body["metadata"]["name"])]


def _running_container(pod: Json) -> str | None:
    status = pod.get("status", {})
    statuses = (*status.get("initContainerStatuses", ()), *status.get("containerStatuses", ()))
    waiters = (names.WAIT_CONTAINER, pod["spec"]["containers"][0]["name"])
    running = (s["name"] for s in statuses if "running" in s.get("state", {}))
    return next((name for name in running if name in waiters), None)
