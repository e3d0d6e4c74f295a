"""What the user can change, for each reason that a service or its upgrade waits or has failed."""

from raytide.api.rayservice.status import CONFIG_REVERTED, INITIALIZING_TIMEOUT
from raytide.api.rayservice.strategy import NEW_CLUSTER, ROLLING
from raytide.api.rayservice.upgrade import Phase
from raytide_cli.live.owners.advice import WAIT, Advisor, ByHop

_FOLLOW = "Follow the findings of that cluster."
_NEW_CLUSTER = f"set upgradeStrategy.type to {NEW_CLUSTER}, which needs the GPUs of both clusters"
_EDIT = "Correct the cause. Any edit of the spec tries again."
_LOGS = "The replica's log is in Ray's dashboard, and under /tmp/ray on its worker."
_BY_HOP: ByHop = {
    "operator": {
        "Terminating": "Wait while its clusters are deleted, or ask whatever set a finalizer.",
        "ClusterSuspended": "Set spec.rayClusterConfig.suspend to false.",
        "NotReady": "Look at KubeRay's log, and at the findings of the service's cluster.",
        "NoApplications": "Add an application to serveConfigV2.",
        INITIALIZING_TIMEOUT: "Remove what kept it from starting, or raise the annotation "
        "ray.io/initializing-timeout. Then edit the spec.",
        "UpgradesDisabled": f"Set upgradeStrategy.type to {ROLLING} or {NEW_CLUSTER}, or undo the "
        "edit.",
    },
    "cluster": {
        "HeadNotReady": _FOLLOW,
        "WorkersUnavailable": f"{_FOLLOW} They say what its workers wait for.",
        "ClusterInvalid": "Read the condition SpecValid of the service's RayClusters, and undo "
        "any edit of them.",
        "ClusterLost": "Find out what deleted the new cluster. Any edit of the spec tries again.",
        "HeadLost": "Find out why the new head ended, such as a lack of memory. Any edit of the "
        "spec tries again.",
        "PodTerminating": "Wait for its grace period. If it stays, check its node and finalizers.",
    },
    "Serve": {
        "Deploying": "Wait while Serve imports the code and starts replicas. If it lasts, see "
        "whether the cluster has pending work.",
        "DeployFailed": f"Correct the code or the config that the message names. {_LOGS}",
        "Unhealthy": f"Serve restarts the replica. Find out why its health check fails. {_LOGS}",
        "ConfigRefused": "Correct what the message names in serveConfigV2.",
        "ConfigUnknown": "Wait for the upgrade, or put the config that runs back into the spec.",
        CONFIG_REVERTED: "Correct serveConfigV2. Any edit of the spec tries again.",
        "ReplicasStarting": "Wait while they load. If it lasts, see whether the new cluster has "
        "pending work.",
        "ReplicasStopping": "Wait while they finish their requests, for at most their "
        "graceful_shutdown_timeout_s.",
    },
    "traffic": {
        "NoEndpoints": "Check that a Pod has a healthy proxy: see proxy_location, "
        "excludeHeadPodFromServeSvc and the Pods' readiness probes.",
        "AwaitingEndpoints": "Wait for a proxy. If it lasts, check proxy_location, "
        "excludeHeadPodFromServeSvc and the Pods' readiness probes.",
        "GatewayNotReady": "Check that the GatewayClass exists and its controller runs. `kubectl "
        "describe gateway {name}-gateway` has its conditions.",
        "Draining": "Wait for its requests, for at most upgradeStrategy.drainTimeoutSeconds.",
        "ClusterRemains": "Wait. spec.rayClusterDeletionDelaySeconds and "
        "upgradeStrategy.drainTimeoutSeconds set how long it stays.",
        "IntervalSeconds": "Wait. clusterUpgradeOptions.intervalSeconds sets the pause.",
    },
    "upgrade": dict.fromkeys((Phase.STARTING, *Phase.IN_STEPS, *Phase.OVER), WAIT)
    | dict.fromkeys(("Planning", "Labelling", "Resizing", "NoStep"), WAIT)
    | {
        Phase.ROLLED_BACK: _EDIT,
        "MinReadySeconds": "Wait. upgradeStrategy.minReadySeconds sets the pause.",
        "CannotRoll": f"Remove the obstacle that the message names, or {_NEW_CLUSTER}.",
        "TooLargeToPlan": f"Split the service, or {_NEW_CLUSTER}.",
        "MaxSurgeTooLow": "Raise upgradeStrategy.maxSurge, or maxUnavailable. Under Kueue, only "
        "maxUnavailable counts.",
        "QuotaTooLow": "Raise the ResourceQuota, or set upgradeStrategy.maxUnavailable so that old "
        "replicas stop first.",
        "ReplicasDoNotFit": "Raise a group's maxReplicas, or give it the resources of a replica.",
        "WorkersInUse": "End the other work on those workers.",
        "SharedGcsStore": "Remove that name from the spec, or give it another value.",
        "ProgressDeadlineExceeded": "Remove what the step waited for, or raise "
        "upgradeStrategy.progressDeadlineSeconds. Any edit of the spec tries again.",
        "DesiredClusterSpecChanged": "Nothing: the present spec is applied after the rollback.",
    },
}
ADVISOR = Advisor("rayServices.run", _BY_HOP)
blocker = ADVISOR.blocker
