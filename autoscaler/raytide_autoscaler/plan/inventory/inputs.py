"""What the loop has observed for one round."""

from collections.abc import Sequence
from dataclasses import dataclass

from raytide.api.raycluster.spec import RayCluster
from raytide.pods.summary import Pod
from raytide_autoscaler.plan.inventory.ray_state import Drivers, RayState


@dataclass(frozen=True)
class ScalingInputs:
    cluster: RayCluster
    pods: Sequence[Pod]
    ray: RayState
    now: float
    # None in a round that did not poll them. Only idleTerminationOptions needs them.
    drivers: Drivers | None = None
    # The Pods for which a node autoscaler is adding a node.
    getting_nodes: frozenset[str] = frozenset()
    # The API server's time, by which annotations give theirs. `now` is a monotonic one.
    server_time: float = 0.0
