"""Explains why no operator works on a RayJob, a RayCronJob or a RayService."""

from raytide_cli.live.findings import Blocker
from raytide_cli.live.observation import Observed
from raytide_cli.live.owners.advice import Advisor

# A new object waits a few seconds, in case KubeRay takes it.
REACTION_SECONDS = 10


class ObservedOwner(Observed):
    # The message of the operator's Event, if that says that it leaves the object to KubeRay.
    left_alone: str | None


def deletion_problem(seen: Observed, advisor: Advisor) -> Blocker:
    finalizers = ", ".join(seen.metadata.get("finalizers", ()))
    cause = "it is being deleted" + (f", and waits for {finalizers}" * bool(finalizers))
    seconds = seen.seconds_since(seen.metadata["deletionTimestamp"])
    return advisor.blocker("Terminating", cause, seconds=seconds)


def why_not_picked_up(seen: ObservedOwner, advisor: Advisor) -> Blocker:
    """Returns the likeliest cause for an object that no operator has acted on."""
    reason, cause = "NotPickedUp", "no operator has written a status for it"
    if seen.left_alone:
        reason, cause = "LeftToKubeRay", seen.left_alone
    elif seen.age_seconds < REACTION_SECONDS:
        reason, cause = "JustCreated", "no operator has acted on it yet"
    elif not (seen.body.get("status") or {}).get("crdRevision"):
        reason = "LeftToKubeRay"
        cause = "no operator acts on it, and by default Raytide does not while its CRD is KubeRay's"
    return advisor.blocker(reason, cause, seconds=seen.age_seconds)
