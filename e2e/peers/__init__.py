"""Other projects' real schedulers, run as host processes against a test cluster."""

from e2e.peers import coscheduling, hami, volcano
from e2e.peers.supplied import Missing

__all__ = ["Missing", "coscheduling", "hami", "volcano"]
