"""Deciding which of a RayService's clusters need an agent's objects, and which a Pod for it."""

from collections.abc import Iterator
from dataclasses import dataclass

from raytide.build.rayservice.agent import agent_objects
from raytide.meta import kinds, names
from raytide.pods.summary import Pod
from raytide.rayconfig.ports import ports_of
from raytide_operator.controllers.rayservice.plan.snapshot import Snapshot
from raytide_operator.controllers.rayservice.plan.view import SILENT_SECONDS, ClusterView
from raytide_operator.controllers.shared.actions import Delete
from raytide_operator.runtime.owned.diff import ObjectAction, diff_objects

KINDS = (kinds.CONFIG_MAP, kinds.SECRET, kinds.SERVICE_ACCOUNT, kinds.ROLE, kinds.ROLE_BINDING)


@dataclass(frozen=True)
class CreateAgentPod:
    name: str
    head: str
    # The dashboard, as host:port.
    address: str


def plan_agent_objects(snapshot: Snapshot) -> list[ObjectAction]:
    """Returns the writes to the agents' objects. A head mounts its token while it exists."""
    ours = {name for name, view in snapshot.clusters.items() if view.is_ours}
    clusters = sorted(ours | {snapshot.progress.pending} - {""})
    wanted = (each for name in clusters for each in agent_objects(snapshot.service, name))
    return diff_objects(wanted, snapshot.owned(*KINDS), lambda owned: not owned.terminating)


def plan_agent_pods(snapshot: Snapshot) -> Iterator[CreateAgentPod | Delete]:
    for cluster, pods in snapshot.agent_pods.items():
        for pod in (pod for pod in pods if not pod.terminating):
            if why := _why_it_goes(snapshot, snapshot.view(cluster), pod):
                yield Delete(kinds.POD, pod.name, pod.uid, why)
    for view in snapshot.staying:
        head, stated = view.head, view.cluster.status.head
        if not (view.is_ours and view.parsed and head and stated and stated.service_name):
            continue
        is_needed = head.agent is None or view.is_silent
        if is_needed and all(pod.terminating for pod in view.agent_pods):
            # A Pod on a lost node stays terminating, and keeps its name.
            taken = repr((head.uid, sorted(pod.name for pod in view.agent_pods)))
            domain = f"{snapshot.service.namespace}.svc.{snapshot.settings.cluster_domain}"
            address = f"{stated.service_name}.{domain}:{ports_of(view.parsed.head).dashboard}"
            yield CreateAgentPod(f"{view.name}-agent-{names.digest(taken, 5)}", head.name, address)


def _why_it_goes(snapshot: Snapshot, view: ClusterView | None, pod: Pod) -> str | None:
    if view is None:
        return "its cluster has gone"
    if view.head and view.head.agent and view.head.created > pod.created:
        return "the new head has an agent"
    has_had_time = snapshot.now - (pod.ray.running_since or snapshot.now) >= SILENT_SECONDS
    if view.is_silent and has_had_time:
        return "it reports nothing"
    return "it has ended" if pod.ended else None
