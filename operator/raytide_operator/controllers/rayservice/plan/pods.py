"""Deciding which Pods the serve Service may select, and which proxies close their connections."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from raytide.api.rayservice.strategy import ROLLING
from raytide.api.rayservice.upgrade import Phase
from raytide.meta import keys
from raytide.pods.serving import CLOSE, DRAINED, PodServing
from raytide.pods.summary import Pod
from raytide_operator.controllers.rayservice.plan.retirement import Retirement, retirement_of
from raytide_operator.controllers.rayservice.plan.snapshot import Snapshot
from raytide_operator.controllers.rayservice.plan.view import ClusterView


@dataclass(frozen=True)
class PodChange:
    """New labels and annotations of a Pod. None removes one."""

    pod: Pod
    labels: Mapping[str, str | None]
    annotations: Mapping[str, str | None]

    @property
    def leaves_service(self) -> bool:
        return any(value in (None, "false") for value in self.labels.values())


def plan_pod_changes(snapshot: Snapshot, view: ClusterView) -> Iterator[PodChange]:
    connections, upgrade = _connections(snapshot, view), snapshot.progress.upgrade
    for pod in view.live_pods:
        if (now := pod.serving) is None:
            continue
        labels: dict[str, str | None] = {}
        if (is_labelled := _wants_serve_label(snapshot, view, pod, now)) not in (
            None,
            now.is_labelled,
        ):
            labels[keys.SERVE_LABEL] = "true" if is_labelled else "false"
        if (is_shared := _wants_shared_label(snapshot, view, pod)) not in (None, now.is_shared):
            labels[keys.SERVING_LABEL] = snapshot.service.name if is_shared else None
        wanted = DRAINED if upgrade and pod.name in upgrade.workers_to_delete else connections
        annotations = (
            {} if wanted == now.connections else {keys.CONNECTIONS_ANNOTATION: wanted or None}
        )
        if labels or annotations:
            yield PodChange(pod, labels, annotations)


def _wants_serve_label(
    snapshot: Snapshot, view: ClusterView, pod: Pod, now: PodServing
) -> bool | None:
    """Whether the Pod's proxy can take requests, or None if its probe or nobody says so."""
    report = view.last_report
    if report is None or (now.probes_proxy and not pod.is_head):
        return None
    if pod.is_head and _excludes_head(snapshot, view):
        return False
    return pod.name in report.healthy if pod.name in (*report.healthy, *report.unhealthy) else None


def _excludes_head(snapshot: Snapshot, view: ClusterView) -> bool:
    """Whether requests are kept off the head. At zero replicas, only the head can take one."""
    report = view.last_report
    deployments = (
        each for app in (report.applications if report else ()) for each in app.deployments
    )
    wakes_workers = not view.has_serving_worker and any(not d.min_replicas for d in deployments)
    return snapshot.service.excludes_head and not wakes_workers


def _wants_shared_label(snapshot: Snapshot, view: ClusterView, pod: Pod) -> bool | None:
    """Whether the Service of a rolling upgrade is to select the Pod, or None outside of one.

    The heads stay out, so that each cluster's share of the requests follows its workers. The label
    stays afterwards: Kubernetes might see it go before it sees the Service's new selector.
    """
    upgrade = snapshot.upgrade_under_way
    planned = upgrade and upgrade.type == ROLLING and upgrade.cluster(view.name)
    if not planned:
        return None
    return planned.in_service and not (pod.is_head and _has_shared_worker(view))


def _has_shared_worker(view: ClusterView) -> bool:
    workers = (pod for pod in view.possible_endpoints if not pod.is_head)
    return any(pod.uid in view.endpoint_uids for pod in workers)


def _connections(snapshot: Snapshot, view: ClusterView) -> str:
    """Returns the annotation's value. In a rolling upgrade, each request finds its Pod anew."""
    if view in snapshot.retired:
        return DRAINED if retirement_of(snapshot, view) is Retirement.STOP_PODS else CLOSE
    upgrade = snapshot.upgrade_under_way
    return CLOSE if upgrade and upgrade.type == ROLLING and upgrade.phase in Phase.IN_STEPS else ""
