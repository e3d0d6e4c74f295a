"""Finds a RayService's deadlines, and what is worth knowing though it holds nothing up."""

from collections.abc import Iterator

from raytide.api.rayservice.status import ConditionType, was_started_by_kuberay
from raytide.api.rayservice.upgrade import Phase
from raytide.meta import keys
from raytide.meta.times import parse_timestamp, timestamp
from raytide_cli.live.findings import Deadline, Notice
from raytide_cli.live.services.advice import ADVISOR, blocker
from raytide_cli.live.services.observation import ServiceObservation

# What cannot be shown without the right to read each resource.
NEEDED_FOR = {
    "rayclusters": "The state of its clusters, and the GPUs that they hold",
    "configmaps": "The number of each deployment's replicas",
}


def notices_of(seen: ServiceObservation) -> Iterator[Notice]:
    """Yields who else runs the service, and why its upgrade is being rolled back."""
    subject = "The service"
    if seen.is_multikueues:
        cause, fix = "MultiKueue runs it in another Kubernetes cluster", "Look there."
        yield Notice(subject=subject, reason="ManagedElsewhere", cause=cause, advice=fix)
    elif was_started_by_kuberay(seen.body):
        cause = seen.left_alone or "KubeRay has started it, and Raytide has not taken it over"
        yield Notice(subject=subject, reason="LeftToKubeRay", cause=cause, advice=ADVISOR.take_over)
    if rollback := seen.condition(ConditionType.ROLLBACK, "True"):
        found = blocker(rollback.reason, rollback.message)
        yield Notice(
            subject="The upgrade is being rolled back",
            seconds=seen.seconds_since(rollback.last_transition_time),
            **found.model_dump(include={"reason", "cause", "advice"}),
        )


def deadlines_of(seen: ServiceObservation) -> Iterator[Deadline]:
    """Yields when a stalled upgrade is rolled back, and when a replaced cluster goes."""

    def deadline(moment: float, **words: str) -> Deadline:
        return Deadline(time=timestamp(moment), seconds_left=int(moment - seen.now), **words)

    upgrade = seen.status.upgrade
    is_rolling_out = upgrade and upgrade.phase in (Phase.STARTING, Phase.PROGRESSING)
    if upgrade and is_rolling_out and (start := parse_timestamp(upgrade.step_start_time)):
        yield deadline(
            start + seen.service.progress_deadline,
            subject="the upgrade",
            reason="ProgressDeadline",
            cause="it is rolled back unless it has made a step; a pause or a drain adds its time",
            advice="To allow more time, edit spec.upgradeStrategy.progressDeadlineSeconds.",
        )
    for cluster in (each for each in seen.clusters if not each.deleted):
        annotations = cluster.metadata.get("annotations", {})
        if end := parse_timestamp(annotations.get(keys.DELETE_AFTER_ANNOTATION)):
            yield deadline(
                end,
                subject=f"RayCluster {cluster.metadata['name']}",
                reason="DeletionDelay",
                cause="the service has left it, and it is deleted once its requests have ended",
                advice="spec.rayClusterDeletionDelaySeconds sets this delay.",
            )
