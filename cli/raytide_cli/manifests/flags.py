"""Finding keys of rayStartParams that are near misses of the flags that Raytide reads."""

import difflib
from collections.abc import Iterator

from raytide.api.cluster import RayCluster
from raytide.api.errors import Fault

# Ray's other flags vary by version, so an unknown key alone proves nothing.
_COMMON = (
    *("num-cpus", "num-gpus", "memory", "resources", "object-store-memory", "temp-dir", "port"),
    *("dashboard-host", "dashboard-port", "include-dashboard", "metrics-export-port"),
    *("ray-client-server-port", "dashboard-agent-listen-port", "redis-password"),
)


def misspelt_flags(cluster: RayCluster) -> Iterator[Fault]:
    for path, group in cluster.groups_by_path().items():
        for flag in sorted(group.ray_start_params.keys() - set(_COMMON)):
            folded = flag.lower().replace("_", "-")
            for meant in difflib.get_close_matches(folded, _COMMON, n=1, cutoff=0.88):
                yield Fault(f"{path}.rayStartParams.{flag}", f"unknown flag; did you mean {meant}?")
