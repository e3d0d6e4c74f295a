"""What the processes of a container use, as its own /proc tells."""

import time
from collections.abc import Iterable, Mapping
from typing import NamedTuple, TypeVar

from e2e.harness.api import Api
from e2e.harness.ray_cluster import RayCluster
from raytide.meta import names

Key = TypeVar("Key")

_TICKS_A_SECOND, _PAGES_A_MIB = 100, 256
_OUR_OWN = ("sh", "cat")


class Usage(NamedTuple):
    percent_of_core: float
    mib: float


class _Reading(NamedTuple):
    time: float
    cpu_seconds: float
    mib: float


class Container(NamedTuple):
    """A running container. With `program`, only the processes of that name count."""

    api: Api
    pod: str
    name: str
    program: str | None = None


class Head(NamedTuple):
    """What the parts of a head Pod use that autoscaling adds or puts to work."""

    sidecar: Usage
    gcs: Usage
    raylet: Usage


def of_heads(seconds: float, clusters: Mapping[Key, RayCluster]) -> dict[Key, Head]:
    """Waits, and returns what each cluster's head used meanwhile. A missing sidecar uses none."""
    parts = {key: _parts_of_head(cluster) for key, cluster in clusters.items()}
    used = of_containers(seconds, (c for each in parts.values() for c in each if c))
    return {
        key: Head(*(used[c] if c else Usage(0, 0) for c in each)) for key, each in parts.items()
    }


def _parts_of_head(cluster: RayCluster) -> tuple[Container | None, ...]:
    ray = Container(cluster.api, cluster.head(), "ray")
    has_sidecar = cluster.manifest["spec"]["enableInTreeAutoscaling"]
    sidecar = ray._replace(name=names.SIDECAR_CONTAINER) if has_sidecar else None
    return sidecar, ray._replace(program="gcs_server"), ray._replace(program="raylet")


def of_containers(seconds: float, containers: Iterable[Container]) -> dict[Container, Usage]:
    """Waits, and returns what each container used meanwhile."""
    first = {container: _read(container) for container in containers}
    time.sleep(seconds)
    used = {}
    for container, before in first.items():
        after = _read(container)
        share = (after.cpu_seconds - before.cpu_seconds) / (after.time - before.time)
        used[container] = Usage(100 * share, after.mib)
    return used


def _read(container: Container) -> _Reading:
    """Reads the CPU time and memory of a container's processes."""
    command = ("sh", "-c", "cat /proc/[0-9]*/stat || true")
    lines = container.api.kubectl("exec", container.pod, "-c", container.name, "--", *command)
    ticks = pages = 0
    for line in lines.splitlines():
        program, _, rest = line.partition("(")[2].rpartition(") ")
        if program == container.program if container.program else program not in _OUR_OWN:
            fields = rest.split()
            ticks, pages = ticks + int(fields[11]) + int(fields[12]), pages + int(fields[21])
    return _Reading(time.monotonic(), ticks / _TICKS_A_SECOND, pages / _PAGES_A_MIB)
