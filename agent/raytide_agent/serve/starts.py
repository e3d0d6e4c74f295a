"""Counting the replicas that fail to start.

Once one replica of a deployment runs, Serve tries the others for ever and reports no failure.
"""

from collections.abc import Mapping
from dataclasses import dataclass

_STARTING, _STOPPING = "STARTING", "STOPPING"


@dataclass(frozen=True)
class Starts:
    """One deployment's replicas that are starting, and how many failed since one last started."""

    starting: frozenset[str] = frozenset()
    target: int = 0
    failed: int = 0

    def after(self, states: Mapping[str, str], target: int) -> "Starts":
        """Returns this after another look. `states` has each replica's state, by its actor."""
        starting = frozenset(name for name, state in states.items() if state == _STARTING)
        ended = self.starting - starting
        failed = sum(states.get(name, _STOPPING) == _STOPPING for name in ended)
        # A lower target stops replicas that have done nothing wrong.
        if target != self.target or failed < len(ended):
            return Starts(starting, target)
        return Starts(starting, target, self.failed + failed)
