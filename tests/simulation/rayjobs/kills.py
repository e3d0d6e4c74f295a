"""What can be killed under a RayJob."""

from raytide.meta import kinds
from tests.simulation.rayjobs.containers import AGENT, RAY, SUBMITTERS
from tests.simulation.step_faults import OPERATOR_KILLS, Kill


def _containers(*roles, where=lambda pod: True):
    return lambda world: [
        c for c in world.running(*roles) if where(c.pod) and not c.pod.terminating
    ]


def _exit(world, container):
    container.process.exit()


def _evict(world, container):
    world.job_controller.evict(container.pod.name)


_heads = _containers(RAY, where=lambda pod: pod.node_type == "head")
KILLS = {
    **OPERATOR_KILLS,
    "kill agent": Kill(_containers(AGENT), _exit),
    "evict agent": Kill(_containers(AGENT, where=lambda pod: not pod.node_type), _evict),
    "kill submitter": Kill(_containers(*SUBMITTERS), _exit),
    "evict submitter": Kill(_containers(*SUBMITTERS, where=lambda p: not p.node_type), _evict),
    "delete head": Kill(_heads, lambda world, head: world.api.discard(kinds.POD, head.pod.name)),
    "lose head": Kill(_heads, lambda world, head: head.pod.vanish()),
    "restart head": Kill(_heads, _exit),
}
HEAD_KILLS = ("delete head", "lose head", "restart head")
