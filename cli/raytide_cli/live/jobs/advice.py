"""What the user can change, for each reason that a job waits or has failed."""

from raytide.api.rayjob.status import Reason
from raytide_cli.live.owners.advice import WAIT, Advisor, ByHop

_BY_HOP: ByHop = {
    "operator": {
        "Terminating": "Wait while its driver is stopped, or ask whatever set a finalizer.",
        "Retrying": "Nothing: the next attempt starts once this one has gone.",
        "ClusterNotCreated": "Wait. If it lasts, read the Events in `kubectl describe rayjob "
        "{name}`.",
        "JobAlreadyActive": "Wait for that job or delete it, or change spec.concurrencyPolicy.",
        "MissSchedule": "Wait for the next run, or raise spec.startingDeadlineSeconds.",
        "NeverDue": "Correct spec.schedule.",
    },
    "cluster": {
        "RayClusterNotFound": "Create that RayCluster in this namespace, or correct "
        "spec.clusterSelector.",
    },
    "user": {
        "WaitingForJobId": "Submit a job to the cluster, and write its id into spec.jobId.",
        "NotSubmitted": "Submit a job with that id, as `kubectl ray job submit` does.",
    },
    "agent": {"AgentStarting": WAIT, "Submitting": WAIT},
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
ADVISOR = Advisor("rayJobs.run", _BY_HOP)
blocker = ADVISOR.blocker
