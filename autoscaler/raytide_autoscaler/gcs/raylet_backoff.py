"""When the raylets are left alone, so that a silent one does not slow every round."""

import logging
import time
from collections.abc import Set

from raytide.kube.retry import Backoff

log = logging.getLogger(__name__)

_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 30.0


class RayletBackoff:
    """A pause after each failure. It grows while they go on, and logs their start and end."""

    def __init__(self) -> None:
        self._backoff = Backoff(_FIRST_PAUSE, _LONGEST_PAUSE)
        self._paused_until = 0.0
        self._failed_nodes: Set[bytes] = frozenset()

    @property
    def is_paused(self) -> bool:
        return time.monotonic() < self._paused_until

    def failed(self, cause: str, nodes: Set[bytes] = frozenset()) -> None:
        """Starts a pause. `nodes` are those whose raylets have failed, if any have."""
        if not self._backoff.failures:
            log.info("reading pending work from the GCS, which is slower: %s", cause)
        self._paused_until, self._failed_nodes = time.monotonic() + self._backoff.failed(), nodes

    def succeeded(self) -> None:
        if self._backoff.failures:
            log.info("reading pending work from the raylets again")
            self._backoff.reset()

    def end_if_failed_nodes_died(self, live: Set[bytes]) -> None:
        """Ends the pause early. A lost node's work is submitted again now, and should not wait."""
        if self._failed_nodes and self._failed_nodes.isdisjoint(live):
            self._paused_until, self._failed_nodes = 0.0, frozenset()
