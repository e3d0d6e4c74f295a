"""Other projects' real programs, run as host processes against a test cluster."""

from e2e.peers import coscheduling, hami, kueue, traefik, volcano
from e2e.peers.supplied import Missing

__all__ = ["Missing", "coscheduling", "hami", "kueue", "traefik", "volcano"]
