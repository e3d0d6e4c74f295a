"""Whether a job's cluster is ready for it, and whether it still has the job's driver."""

from raytide.api.rayjob.spec import SIDECAR_MODE
from raytide.api.rayjob.status import JobStatus, RayJobStatus
from raytide.meta import keys
from raytide.meta.cause import Cause
from raytide.meta.times import parse_timestamp
from raytide.pods.containers import Container
from raytide.rayconfig.ports import ports_of
from raytide_operator.controllers.rayjob.plan.snapshot import Snapshot


def dashboard_address(snapshot: Snapshot) -> str | None:
    """Returns the cluster's dashboard as host:port, once the job may start on it."""
    cluster, head = snapshot.cluster, snapshot.head
    stated = cluster.status.head if cluster else None
    if not (cluster and head and stated and stated.service_name and not cluster.terminating):
        return None
    # The cluster's status may still describe a head that has gone.
    if stated.pod_name not in (None, head.name) or not _has_enough_ready(snapshot):
        return None
    if cluster.parsed is None:
        return None
    domain = f"{snapshot.job.namespace}.svc.{snapshot.settings.cluster_domain}"
    return f"{stated.service_name}.{domain}:{ports_of(cluster.parsed.head).dashboard}"


def _has_enough_ready(snapshot: Snapshot) -> bool:
    assert snapshot.cluster and snapshot.head
    status, least = snapshot.cluster.status, snapshot.job.spec.min_ready_workers
    # KubeRay's submitter does not wait for workers, and makes its head unready as it ends.
    if snapshot.is_adopted and snapshot.job.mode == SIDECAR_MODE:
        return snapshot.head.ray.ready
    if status.is_true("Ready") if status.condition("Ready") else status.state == "ready":
        return True
    # As under KubeRay, a cluster that was whole once takes jobs even while it lacks a worker.
    if least is None and snapshot.shares_cluster and status.is_true("RayClusterProvisioned"):
        least = 0
    return (
        least is not None and snapshot.head.ready and (status.ready_worker_replicas or 0) >= least
    )


def pod_error(snapshot: Snapshot) -> Cause | None:
    """Returns what keeps a Pod of the cluster from starting, unless that is only a lack of room."""
    for pod in snapshot.pods:
        if error := pod.scheduled and not pod.terminating and (pod.ended or pod.problem):
            return Cause(error.reason, f"Pod {pod.name}: {error.reason}: {error.message}")
    groups = snapshot.cluster.status.worker_groups if snapshot.cluster else None
    failure = next((group.last_failure for group in groups or () if group.last_failure), None)
    return Cause(failure.reason, failure.message) if failure else None


def loss_of_head(snapshot: Snapshot) -> str | None:
    """Says how the head that may have had the job was lost, if the job cannot have survived."""
    cluster, status = snapshot.cluster, snapshot.status
    if cluster is None or cluster.terminating:
        return f"RayCluster {status.ray_cluster_name} was deleted"
    had = status.ray_cluster_status.head if status.ray_cluster_status else None
    # KubeRay's copy of the cluster's status is stale until it has seen the job.
    name = had.pod_name if had and (status.job_status or not snapshot.is_adopted) else None
    if (head := snapshot.head) and name in (None, head.name):
        # A job that was to start on the old head would stay PENDING in the records.
        is_pinned = status.job_status == JobStatus.PENDING and not snapshot.job.driver_resources
        is_lost = _has_restarted(head.ray, status) and (is_pinned or not snapshot.keeps_records)
        return (
            f"Ray in the head Pod {head.name} has ended, and its jobs with it" if is_lost else None
        )
    driver = snapshot.report.driver_ip if snapshot.report else ""
    if snapshot.keeps_records and any(
        p.ip == driver != "" and p.live for p in snapshot.pods if not p.is_head
    ):
        return None
    ended = next((pod.ended for pod in snapshot.pods if pod.is_head and pod.ended), None)
    how = f"ended ({ended.reason}): {ended.message}" if ended else "was deleted"
    return f"The head Pod {name + ' ' if name else ''}{how}"


def _has_restarted(ray: Container, status: RayJobStatus) -> bool:
    """Whether the head's container is down, or younger than the job. Both times are its node's."""
    if ray.running_since is None:
        return ray.has_exited
    submitted = parse_timestamp(status.ray_job_info.start_time) if status.ray_job_info else None
    return submitted is not None and ray.running_since > submitted


def stays_without_head(snapshot: Snapshot) -> bool:
    """Whether the job's cluster has lost a head that may not be replaced."""
    cluster = snapshot.own_cluster
    if snapshot.head or not (cluster and cluster.status.is_true("RayClusterProvisioned")):
        return False
    parsed = cluster.parsed
    return parsed is not None and parsed.has_true_annotation(keys.NO_HEAD_RESTART_ANNOTATION)
