"""The keys of labels, annotations and finalizers. Those under ray.io are KubeRay's."""

CLUSTER_LABEL = "ray.io/cluster"
NODE_TYPE_LABEL = "ray.io/node-type"
GROUP_LABEL = "ray.io/group"
IDENTIFIER_LABEL = "ray.io/identifier"
IS_RAY_NODE_LABEL = "ray.io/is-ray-node"
REPLICA_INDEX_LABEL = "ray.io/worker-group-replica-index"
REPLICA_NAME_LABEL = "ray.io/worker-group-replica-name"
HOST_INDEX_LABEL = "ray.io/replica-host-index"
HEADLESS_SERVICE_LABEL = "ray.io/headless-worker-svc"
# GKE's TPU webhook marks the hosts of one slice with it.
TPU_SLICE_LABEL = "replicaIndex"
ORIGIN_KIND_LABEL = "ray.io/originated-from-crd"
ORIGIN_NAME_LABEL = "ray.io/originated-from-cr-name"
SUBMISSION_MODE_LABEL = "ray.io/job-submission-mode"
# On a Pod of a RayService: "true" while its serve Service may select it.
SERVE_LABEL = "ray.io/serve"
APP_NAME_LABEL = "app.kubernetes.io/name"
CREATED_BY_LABEL = "app.kubernetes.io/created-by"

# On a Pod: its gang and, in a placement group's gang, that group's id.
GANG_LABEL = "raytide.io/gang"
PLACEMENT_GROUP_LABEL = "raytide.io/placement-group"
# On the Pod of an agent that runs outside the head.
AGENT_LABEL = "raytide.io/agent"
# On a Pod: the RayService whose Service selects it in a rolling upgrade, whatever its cluster.
SERVING_LABEL = "raytide.io/serving"
# On a Ray node: the MiB of each of its GPUs, if those are slices.
GPU_MEMORY_LABEL = "raytide.io/gpu-memory"
ACCELERATOR_TYPE_LABEL = "ray.io/accelerator-type"
COSCHEDULING_LABEL = "scheduling.x-k8s.io/pod-group"
VOLCANO_GROUP_ANNOTATION = "scheduling.k8s.io/group-name"
# On a Pod: the node whose cards HAMi has chosen for it.
# On a Pod template: each worker offers Ray its slice's fraction of a GPU.
GPU_FRACTION_ANNOTATION = "raytide.io/gpu-fraction"
# On such a Pod: the module that tells Ray the fraction.
START_HOOK_ANNOTATION = "raytide.io/start-hook"
HAMI_POLICY_ANNOTATIONS = ("hami.io/node-scheduler-policy", "hami.io/gpu-scheduler-policy")
HAMI_NODE_ANNOTATION = "hami.io/vgpu-node"
QUEUE_LABEL = "volcano.sh/queue-name"
KUEUE_QUEUE_LABEL = "kueue.x-k8s.io/queue-name"
# On a Kueue Workload: the UID of the object that it was made for.
KUEUE_JOB_LABEL = "kueue.x-k8s.io/job-uid"
# On the Workload of a scale-up: the namespace and name of the one before it.
KUEUE_REPLACES_ANNOTATION = "kueue.x-k8s.io/workload-slice-replacement-for"
PRIORITY_CLASS_LABEL = "ray.io/priority-class-name"
TOPOLOGY_MODE_LABEL = "volcano.sh/network-topology-mode"
TOPOLOGY_TIER_LABEL = "volcano.sh/network-topology-highest-tier-allowed"

OVERWRITE_COMMAND_ANNOTATION = "ray.io/overwrite-container-cmd"
FAULT_TOLERANCE_ANNOTATION = "ray.io/ft-enabled"
NO_HEAD_RESTART_ANNOTATION = "ray.io/disable-provisioned-head-restart"
SERVE_SERVICE_ANNOTATION = "ray.io/enable-serve-service"
STORAGE_NAMESPACE_ANNOTATION = "ray.io/external-storage-namespace"
CLEANUP_TIMEOUT_ANNOTATION = "ray.io/gcs-ft-deletion-timeout"
RESIZE_ANNOTATION = "ray.io/ippr"
KUBERAY_VERSION_ANNOTATION = "ray.io/kuberay-version"
RECREATE_HASH_ANNOTATION = "ray.io/upgrade-strategy-recreate-hash"
INITIALIZING_TIMEOUT_ANNOTATION = "ray.io/initializing-timeout"
# On a RayService's cluster: what KubeRay compares with the service's spec.
KUBERAY_HASH_ANNOTATION = "ray.io/hash-without-replicas-and-workers-to-delete"
KUBERAY_GROUPS_ANNOTATION = "ray.io/num-worker-groups"

SERVICE_FINALIZER = "ray.io/rayservice-finalizer"
JOB_FINALIZER = "ray.io/rayjob-finalizer"
REDIS_FINALIZER = "ray.io/gcs-ft-redis-cleanup-finalizer"
# Ray's own autoscaler adds this one before it deletes an idle cluster.
IDLE_FINALIZER = "ray.io/idle-termination-cleanup-finalizer"

# On a RayCluster: the fields that KubeRay lacks, as JSON in the shape of the spec.
SPEC_ANNOTATION = "raytide.io/spec"
# On a RayCluster, from its autoscaler: Pods to delete unless Ray has joined from them meanwhile.
CANCELLED_ANNOTATION = "raytide.io/cancelled-workers"
# On a RayCluster, from its autoscaler: retiring Pods whose Ray nodes have been drained.
DRAINED_ANNOTATION = "raytide.io/drained-workers"
# On a RayCluster, from its autoscaler: which of the new replicas form gangs.
GANGS_ANNOTATION = "raytide.io/gangs"
# On a RayCluster, from its autoscaler: nobody uses the cluster, and its policy is to delete it.
IDLE_DELETE_ANNOTATION = "raytide.io/idle-delete"
# On a RayJob's cluster: the UID of that RayJob, once Raytide runs it.
JOB_UID_ANNOTATION = "raytide.io/job-uid"
# On a RayJob's cluster: KubeRay made it.
ADOPTED_CLUSTER_ANNOTATION = "raytide.io/adopted"
# On a RayCluster: its head runs an agent, whose objects have names that start with this value.
AGENT_ANNOTATION = "raytide.io/agent"
# On a RayJob's cluster: a client of it cannot send a token, so it gets none by default.
NO_DEFAULT_TOKEN_ANNOTATION = "raytide.io/no-default-token"
# On a RayJob: the attempt that KubeRay began, and may have submitted.
ADOPTED_ATTEMPT_ANNOTATION = "raytide.io/adopted-attempt"
# On a RayJob's Job: the attempt that it is for, and whether it submits or only follows the log.
ATTEMPT_ANNOTATION = "raytide.io/attempt"
SUBMITS_ANNOTATION = "raytide.io/submits"
# On a RayService: the fields of its status that KubeRay's CRD drops, as JSON.
STATUS_ANNOTATION = "raytide.io/status"
# On a RayService's cluster: the UID of that RayService, once Raytide runs it.
SERVICE_UID_ANNOTATION = "raytide.io/service-uid"
# On a RayService's cluster: hashes of what only a new cluster can change, and of all it copied.
REVISION_ANNOTATION = "raytide.io/revision"
CONFIG_HASH_ANNOTATION = "raytide.io/config-hash"
# On a RayService's cluster: the scheme, port and location of Serve's proxies.
PROXY_ANNOTATION = "raytide.io/proxy"
# On a RayService's cluster: it gets no more requests, and its deletion delay ends at this time.
DELETE_AFTER_ANNOTATION = "raytide.io/delete-after"
# On a RayService's Pod: a module for its proxy, and whether that is to close connections.
MIDDLEWARE_ANNOTATION = "raytide.io/serve-middleware"
CONNECTIONS_ANNOTATION = "raytide.io/connections"
# On a Pod: hashes of its group's template and of the whole spec, as they were when it was made.
TEMPLATE_HASH_ANNOTATION = "raytide.io/template-hash"
SPEC_HASH_ANNOTATION = "raytide.io/spec-hash"
# On a Pod: it no longer counts as a replica, and works on until its successor is ready.
SUPERSEDED_ANNOTATION = "raytide.io/superseded"
# On a Pod: it is to take no new work, and to finish what it has by this time.
RETIRE_BY_ANNOTATION = "raytide.io/retire-by"
# On a retiring Pod: "Keep" if it is to stay past that time, whatever its rollingUpdate says.
ON_DRAIN_TIMEOUT_ANNOTATION = "raytide.io/on-drain-timeout"
# On a Pod, from a GPUPool: it is to be drained if it is idle, or deleted at a deadline.
RECLAIM_ANNOTATION = "raytide.io/reclaim"
PREEMPT_ANNOTATION = "raytide.io/preempt"
# On a Pod, from a GPUPool: the seconds for which it may be idle, and the taint that ends its node.
KEEP_WARM_ANNOTATION = "raytide.io/keep-warm"
NODE_NOTICE_ANNOTATION = "raytide.io/node-notice"
# On a Pod, from a GPUPool: a value that changes, so that the scheduler tries the Pod again.
RETRY_ANNOTATION = "raytide.io/retry-scheduling"
# On a Pod: whether node autoscalers are asked to leave it alone.
PROTECTED_ANNOTATION = "raytide.io/protected"
# On a Pod: its replica's deadline counts from this time, at which a node was being added for it.
DEADLINE_FROM_ANNOTATION = "raytide.io/deadline-from"
# On a Pod: how many Pods its replica had when it was made.
HOSTS_ANNOTATION = "raytide.io/hosts"
# On an adopted Pod that has no replica label: the replica that it is counted in.
REPLICA_ANNOTATION = "raytide.io/replica"
# On a Pod: the name of Ray's container, since a webhook may put another before it.
RAY_CONTAINER_ANNOTATION = "raytide.io/ray-container"
# On a RayCluster: its keys stay in Redis when it is deleted.
KEEP_REDIS_ANNOTATION = "raytide.io/keep-redis-data"
# On a head Pod: Ray is not to restart in place, although the sidecar may.
REPLACE_ON_EXIT_ANNOTATION = "raytide.io/replace-on-exit"
# On a head Service: the auth mode that the cluster started with. Also on a Pod, if it ends in
# UNLESS_ENV_FROM, since the Pod's variables then do not show it.
AUTH_MODE_ANNOTATION = "raytide.io/auth-mode"
UNLESS_ENV_FROM = "-unless-envFrom"
# On a Pod: the fields of its template that the API server did not know, and dropped.
UNKNOWN_FIELDS_ANNOTATION = "raytide.io/unknown-fields"
# On a CA's Secret: when it expires, for an operator that reads no Secret's data.
EXPIRES_ANNOTATION = "raytide.io/expires"
# On other children: what the operator last wrote, to tell our fields from those of others.
APPLIED_ANNOTATION = "raytide.io/applied"

# The labels and annotations that record what an object is and what has happened to it. Raytide
# acts on them, so a manifest cannot set them on a Pod or on any other child.
RESERVED_KEYS = frozenset(
    {
        CLUSTER_LABEL,
        NODE_TYPE_LABEL,
        GROUP_LABEL,
        REPLICA_INDEX_LABEL,
        REPLICA_NAME_LABEL,
        HOST_INDEX_LABEL,
        HEADLESS_SERVICE_LABEL,
        GANG_LABEL,
        PLACEMENT_GROUP_LABEL,
        HAMI_NODE_ANNOTATION,
        FAULT_TOLERANCE_ANNOTATION,
        STORAGE_NAMESPACE_ANNOTATION,
        KUBERAY_VERSION_ANNOTATION,
        RECREATE_HASH_ANNOTATION,
        CANCELLED_ANNOTATION,
        DRAINED_ANNOTATION,
        GANGS_ANNOTATION,
        IDLE_DELETE_ANNOTATION,
        TEMPLATE_HASH_ANNOTATION,
        SPEC_HASH_ANNOTATION,
        SUPERSEDED_ANNOTATION,
        RETIRE_BY_ANNOTATION,
        ON_DRAIN_TIMEOUT_ANNOTATION,
        RECLAIM_ANNOTATION,
        PREEMPT_ANNOTATION,
        KEEP_WARM_ANNOTATION,
        NODE_NOTICE_ANNOTATION,
        RETRY_ANNOTATION,
        PROTECTED_ANNOTATION,
        DEADLINE_FROM_ANNOTATION,
        HOSTS_ANNOTATION,
        REPLICA_ANNOTATION,
        RAY_CONTAINER_ANNOTATION,
        REPLACE_ON_EXIT_ANNOTATION,
        AUTH_MODE_ANNOTATION,
        UNKNOWN_FIELDS_ANNOTATION,
        EXPIRES_ANNOTATION,
        APPLIED_ANNOTATION,
        AGENT_LABEL,
        AGENT_ANNOTATION,
        JOB_UID_ANNOTATION,
        ADOPTED_CLUSTER_ANNOTATION,
        ADOPTED_ATTEMPT_ANNOTATION,
        NO_DEFAULT_TOKEN_ANNOTATION,
        ATTEMPT_ANNOTATION,
        SUBMITS_ANNOTATION,
        SERVING_LABEL,
        KUBERAY_HASH_ANNOTATION,
        KUBERAY_GROUPS_ANNOTATION,
        STATUS_ANNOTATION,
        SERVICE_UID_ANNOTATION,
        REVISION_ANNOTATION,
        CONFIG_HASH_ANNOTATION,
        PROXY_ANNOTATION,
        DELETE_AFTER_ANNOTATION,
        MIDDLEWARE_ANNOTATION,
        CONNECTIONS_ANNOTATION,
        START_HOOK_ANNOTATION,
    }
)
