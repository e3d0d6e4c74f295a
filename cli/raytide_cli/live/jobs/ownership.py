"""Explains why no operator works on a RayJob or a RayCronJob."""

from raytide_cli.live.findings import Blocker
from raytide_cli.live.jobs.advice import blocker
from raytide_cli.live.jobs.observation import CronJobObservation, JobObservation

# A new object waits a few seconds, in case KubeRay takes it.
REACTION_SECONDS = 10


def deletion_problem(seen: JobObservation | CronJobObservation) -> Blocker:
    finalizers = ", ".join(seen.metadata.get("finalizers", ()))
    cause = "it is being deleted" + (f", and waits for {finalizers}" * bool(finalizers))
    seconds = seen.seconds_since(seen.metadata["deletionTimestamp"])
    return blocker("Terminating", cause, seconds=seconds)


def why_not_picked_up(seen: JobObservation | CronJobObservation) -> Blocker:
    """Returns the likeliest cause for an object that no operator has acted on."""
    age = seen.age_seconds
    if seen.left_alone:
        return blocker("LeftToKubeRay", seen.left_alone, seconds=age)
    if age < REACTION_SECONDS:
        return blocker("JustCreated", "no operator has acted on it yet", seconds=age)
    if seen.status.crd_revision is None:
        cause = "no operator acts on it, and by default Raytide does not while its CRD is KubeRay's"
        return blocker("LeftToKubeRay", cause, seconds=age)
    return blocker("NotPickedUp", "no operator has written a status for it", seconds=age)
