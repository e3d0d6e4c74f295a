"""What the user can change, for each reason that a job waits or has failed."""

from raytide.api.rayjob.status import Reason
from raytide_cli.live.explain import advice
from raytide_cli.live.findings import Blocker

TAKE_OVER = "To have Raytide run it, stop KubeRay, and then set the chart's rayJobs.run to always."
_WAIT = "Nothing yet: wait."
# {job} is the name of the object, and {pod} that of a Pod. The API server has checked both.
_BY_HOP = {
    "operator": {
        "Terminating": "Wait while its driver is stopped, or ask whatever set a finalizer.",
        "Unreadable": "Read it with `kubectl get -o yaml`.",
        "JustCreated": _WAIT,
        "LeftToKubeRay": TAKE_OVER,
        "NotPickedUp": "Ask whoever runs Raytide whether its operator runs, serves this namespace "
        "and knows this kind, and whether the chart's rayJobs.run is never.",
        "OperatorBehind": "Ask whoever runs Raytide whether its operator runs and serves this "
        "namespace.",
        "InvalidSpec": "Correct that field. `raytide render` checks a manifest.",
        "Blocked": "Correct what the message names. It is retried.",
        "Suspended": "Set spec.suspend to false.",
        "Suspending": _WAIT,
        "Retrying": "Nothing: the next attempt starts once this one has gone.",
        "ClusterNotCreated": "Wait. If it lasts, read the Events in `kubectl describe rayjob "
        "{job}`.",
        "JobAlreadyActive": "Wait for that job or delete it, or change spec.concurrencyPolicy.",
        "MissSchedule": "Wait for the next run, or raise spec.startingDeadlineSeconds.",
        "NeverDue": "Correct spec.schedule.",
    },
    "queue": {"Queued": advice.WAITS_IN_KUEUE},
    "cluster": {
        "RayClusterNotFound": "Create that RayCluster in this namespace, or correct "
        "spec.clusterSelector.",
        "ClusterStarting": "Follow the findings of its cluster.",
    },
    "user": {
        "WaitingForJobId": "Submit a job to the cluster, and write its id into spec.jobId.",
        "NotSubmitted": "Submit a job with that id, as `kubectl ray job submit` does.",
    },
    "agent": {
        "AgentCannotStart": "Begin with `kubectl describe pod {pod}`.",
        "AgentSilent": "Check that the agent's Pod can reach the API server, and read its log.",
        "AgentStarting": _WAIT,
        "RayUnreachable": "Check the dashboard on the head, its token, and NetworkPolicies.",
        "Submitting": _WAIT,
    },
    "submitter": {
        "SubmitterFailing": "Read `kubectl describe pod {pod}` and `kubectl logs {pod}`.",
        Reason.SUBMISSION_FAILED: "Correct what the message names, and create the RayJob again.",
    },
    "Ray": {
        "DriverPending": "Wait for its node and its packages. The cluster's findings say if no "
        "node comes.",
        "NoNodeForDriver": "Lower the entrypoint's resources, or add a worker group that has them.",
        Reason.STATUS_CHECK_TIMEOUT: "Find out why the head's dashboard stopped answering, such "
        "as a lack of memory, and create the RayJob again.",
    },
    "driver": {
        Reason.APP_FAILED: "Correct the cause, and create the RayJob again. spec.backoffLimit "
        "allows retries.",
        Reason.DEADLINE: "Raise spec.activeDeadlineSeconds, and create the RayJob again.",
        Reason.PRE_RUNNING_DEADLINE: "Remove what kept it from starting or allow more time, and "
        "create the RayJob again.",
    },
}
WAITS = {reason: (hop, text) for hop, texts in _BY_HOP.items() for reason, text in texts.items()}


def blocker(
    reason: str,
    cause: str,
    *,
    job: str = "",
    pod: str = "",
    more: str = "",
    seconds: int | None = None,
) -> Blocker:
    """Adds the hop and the advice to a reason. `more` follows the usual advice."""
    hop, usual = WAITS.get(reason, ("operator", advice.UNKNOWN))
    if "{pod}" in usual and not pod:
        usual = "Describe the Pod that the message names, and read its log."
    text = f"{usual.format(job=job, pod=pod)} {more}".strip()
    return Blocker(hop=hop, reason=reason, cause=cause, advice=text, seconds=seconds)
