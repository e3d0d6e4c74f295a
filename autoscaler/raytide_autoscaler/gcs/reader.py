"""Reading Ray's state from the GCS, with fresher loads from the raylets when they all answer.

The GCS polls the raylets once a second. A shorter period would have to be chosen when the head
starts, for the largest size that the cluster may ever reach.
"""

import time
from dataclasses import replace
from typing import Any

from raytide_autoscaler.gcs import decode, loads
from raytide_autoscaler.gcs.client import Gcs, GcsError
from raytide_autoscaler.gcs.raylet_backoff import RayletBackoff
from raytide_autoscaler.gcs.raylets import Loads, Raylets
from raytide_autoscaler.plan.inventory.ray_state import RayState

# Within the limit on calls, more raylets could hardly be polled more often than by the GCS.
MAX_RAYLETS = 200
CALLS_A_SECOND = 250
# Bounds the GCS's work: it builds its whole state for each poll.
_SECONDS_PER_BYTE = 1e-6
# A larger state is polled so rarely that a copy to compare with would only cost memory.
_LARGEST_STATE_KEPT = 2 * 2**20
# The GCS polls the raylets once a second, so after this long its copy is newer than our last.
_GCS_CATCHES_UP_SECONDS = 1.1


class StateReader:
    """Reads Ray's state. The GCS alone says which nodes and placement groups there are."""

    def __init__(self, gcs: Gcs, raylets: Raylets) -> None:
        self._gcs, self._raylets = gcs, raylets
        self._last_state: Any = None
        # The loads in the last state, which are those of every live node or of none.
        self._loads: dict[bytes, Any] = {}
        self._backoff = RayletBackoff()
        self._outdated_until = 0.0

    @property
    def raylets_polled(self) -> int:
        """The raylets whose own answers the last state has, or 0 if it is the GCS's alone."""
        return len(self._loads)

    @property
    def shortest_period(self) -> float:
        """The seconds between polls that keep their cost bounded, at the cluster's present size."""
        return max(self._gcs.state_bytes * _SECONDS_PER_BYTE, self.raylets_polled / CALLS_A_SECOND)

    async def read(self, *, only_if_changed: bool = False) -> RayState | None:
        """Returns Ray's state. With `only_if_changed`, None if only idle times have changed."""
        # The raylets go first. After the GCS, they could show the resources of a placement group
        # as taken that it has just listed as pending.
        answers = await self._ask_raylets()
        state, left_out = await self._gcs.state()
        if await self._follow_nodes(loads.live_node_ids(state)):
            answers = await self._ask_raylets()
            state, left_out = await self._gcs.state()
        self._loads = self._loads_to_use(answers, loads.live_node_ids(state))
        if self._loads:
            state = loads.with_loads(state, self._loads)
            self._outdated_until = time.monotonic() + _GCS_CATCHES_UP_SECONDS
        is_small = self._gcs.state_bytes <= _LARGEST_STATE_KEPT
        kept = decode.without_idle_times(state) if is_small else None
        before, self._last_state = self._last_state, kept
        if only_if_changed and kept is not None and before == kept:
            return None
        ray = decode.ray_state(state)
        return replace(
            ray,
            left_out=(*ray.left_out, *left_out),
            from_raylets=bool(self._loads),
            has_backlog=loads.has_backlog(self._loads),
            may_be_outdated=not self._loads and time.monotonic() < self._outdated_until,
        )

    async def loads_have_changed(self) -> bool:
        """Asks the raylets alone whether their work has changed since the last state."""
        return loads.differ(self._loads, (await self._raylets.loads()).resources)

    async def _ask_raylets(self) -> Loads | None:
        return None if self._backoff.is_paused else await self._raylets.loads()

    async def _follow_nodes(self, live: set[bytes]) -> bool:
        """Keeps a channel to each live node, if they are few enough. True if any is new."""
        self._backoff.end_if_failed_nodes_died(live)
        wanted = live if len(live) <= MAX_RAYLETS else set()
        await self._raylets.keep_only(wanted)
        new = wanted.difference(self._raylets.node_ids)
        if not new or self._backoff.is_paused:
            return False
        try:
            addresses = await self._gcs.raylet_addresses(new)
        except GcsError as error:
            self._backoff.failed(str(error))
            return False
        self._raylets.add(addresses)
        if len(addresses) < len(new):
            self._backoff.failed("the GCS has no address for a live node")
        return not self._backoff.is_paused

    def _loads_to_use(self, answers: Loads | None, live: set[bytes]) -> dict[bytes, Any]:
        """Returns the loads of all live nodes, or none. A raylet that failed starts a pause."""
        if answers is None or self._backoff.is_paused:
            return {}
        if failed := live & answers.errors.keys():
            self._backoff.failed(answers.errors[min(failed)], failed)
            return {}
        # A node may have joined between the two calls.
        if not live or not live <= answers.resources.keys():
            return {}
        self._backoff.succeeded()
        return {node_id: answers.resources[node_id] for node_id in live}
