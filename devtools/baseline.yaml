# What users may rely on: see docs/stability.md. `make generate` adds new entries, as alpha.
# By hand, set an entry's `level`, and `deprecated: YYYY-MM-DD` with `instead: what to use`.
command kubectl-raytide: {level: stable}
command python -m e2e down: {level: beta}
command python -m e2e env: {level: beta}
command python -m e2e tools: {level: beta}
command python -m e2e up: {level: beta}
command python -m e2e up --gpu-resource: {level: beta, default: hami.io/gpu}
command python -m e2e up --gpus: {level: beta, default: 4}
command python -m e2e up --nodes: {level: beta, default: 2}
command raytide: {level: stable}
command raytide crd: {level: stable}
command raytide crd --all: {level: alpha}
command raytide crd KINDS: {level: alpha}
command raytide list: {level: stable}
command raytide list --all-namespaces: {level: stable}
command raytide list --context: {level: stable}
command raytide list --kubeconfig: {level: stable}
command raytide list --namespace: {level: stable}
command raytide list --output: {level: stable, enum: [text, json], default: text}
command raytide list --watch: {level: stable}
command raytide list -A: {level: stable}
command raytide list -n: {level: stable}
command raytide list -o: {level: stable, enum: [text, json], default: text}
command raytide list -w: {level: stable}
command raytide plan: {level: beta}
command raytide plan --gpu-profile: {level: beta}
command raytide plan --output: {level: beta, enum: [table, json], default: table}
command raytide plan -o: {level: beta, enum: [table, json], default: table}
command raytide plan CLUSTER_FILE: {level: beta, required: true}
command raytide plan DEMAND_FILE: {level: beta, required: true}
command raytide preflight: {level: beta}
command raytide preflight --all-namespaces: {level: beta}
command raytide preflight --batch-scheduler: {level: beta, enum: [none, volcano, scheduler-plugins, kai-scheduler, yunikorn]}
command raytide preflight --cluster-domain: {level: beta, default: cluster.local}
command raytide preflight --context: {level: beta}
command raytide preflight --default-auth-mode: {level: beta, enum: [token, disabled], default: token}
command raytide preflight --gpu-profile: {level: beta}
command raytide preflight --kubeconfig: {level: beta}
command raytide preflight --namespace: {level: beta}
command raytide preflight --output: {level: beta, enum: [text, json], default: text}
command raytide preflight -A: {level: beta}
command raytide preflight -n: {level: beta}
command raytide preflight -o: {level: beta, enum: [text, json], default: text}
command raytide render: {level: stable}
command raytide render --batch-scheduler: {level: beta, enum: [none, volcano, scheduler-plugins, kai-scheduler, yunikorn]}
command raytide render --cluster-domain: {level: stable, default: cluster.local}
command raytide render --default-auth-mode: {level: stable, enum: [token, disabled], default: token}
command raytide render --gpu-profile: {level: beta}
command raytide render --namespace: {level: stable, default: default}
command raytide render --output: {level: stable, enum: [yaml, json], default: yaml}
command raytide render --set-seccomp-profile: {level: alpha, enum: ['true', 'false'], default: 'true'}
command raytide render --sidecar-image: {level: stable}
command raytide render --sidecar-pull-policy: {level: stable, enum: [Always, IfNotPresent, Never], default: IfNotPresent}
command raytide render --sidecar-pull-secrets: {level: stable}
command raytide render -n: {level: stable, default: default}
command raytide render -o: {level: stable, enum: [yaml, json], default: yaml}
command raytide render FILES: {level: stable, required: true}
command raytide simulate: {level: alpha}
command raytide simulate --cluster-column: {level: alpha, default: cluster}
command raytide simulate --gpus: {level: alpha, required: true}
command raytide simulate --gpus-column: {level: alpha}
command raytide simulate --gpus-per-node: {level: alpha, default: 8}
command raytide simulate --idle-timeouts: {level: alpha, default: '10,30,60,120,600'}
command raytide simulate --keep-warm-seconds: {level: alpha, default: 3600}
command raytide simulate --output: {level: alpha, enum: [table, json], default: table}
command raytide simulate --plot: {level: alpha}
command raytide simulate --release-seconds: {level: alpha, default: 3}
command raytide simulate --seconds-column: {level: alpha, default: seconds}
command raytide simulate --since: {level: alpha}
command raytide simulate --start-seconds: {level: alpha, default: 30}
command raytide simulate --time-column: {level: alpha, default: time}
command raytide simulate --until: {level: alpha}
command raytide simulate -o: {level: alpha, enum: [table, json], default: table}
command raytide simulate TRACE: {level: alpha, required: true}
command raytide status: {level: stable}
command raytide status --all-namespaces: {level: stable}
command raytide status --context: {level: stable}
command raytide status --kubeconfig: {level: stable}
command raytide status --namespace: {level: stable}
command raytide status --output: {level: stable, enum: [text, json], default: text}
command raytide status --watch: {level: stable}
command raytide status -A: {level: stable}
command raytide status -n: {level: stable}
command raytide status -o: {level: stable, enum: [text, json], default: text}
command raytide status -w: {level: stable}
command raytide status CLUSTER: {level: stable}
command raytide top: {level: alpha}
command raytide top --context: {level: alpha}
command raytide top --kubeconfig: {level: alpha}
command raytide top --namespace: {level: alpha}
command raytide top --output: {level: alpha, enum: [text, json], default: text}
command raytide top -n: {level: alpha}
command raytide top -o: {level: alpha, enum: [text, json], default: text}
command raytide top POOL: {level: alpha}
command raytide why: {level: stable}
command raytide why --all-namespaces: {level: stable}
command raytide why --context: {level: stable}
command raytide why --kubeconfig: {level: stable}
command raytide why --namespace: {level: stable}
command raytide why --output: {level: stable, enum: [text, json], default: text}
command raytide why -A: {level: stable}
command raytide why -n: {level: stable}
command raytide why -o: {level: stable, enum: [text, json], default: text}
command raytide why CLUSTER: {level: stable}
command raytide-agent: {level: alpha}
command raytide-autoscaler: {level: stable}
command raytide-certificate: {level: alpha}
command raytide-job-log: {level: alpha}
command raytide-operator: {level: stable}
command raytide-operator --batch-scheduler: {level: beta, enum: [none, volcano, scheduler-plugins, kai-scheduler, yunikorn]}
command raytide-operator --cluster-domain: {level: stable, default: cluster.local}
command raytide-operator --concurrency: {level: stable, default: 16}
command raytide-operator --default-auth-mode: {level: stable, enum: [token, disabled], default: token}
command raytide-operator --delete-finished-jobs: {level: alpha}
command raytide-operator --gpu-pools: {level: alpha, enum: [auto, always, never], default: auto}
command raytide-operator --gpu-profile: {level: beta}
command raytide-operator --help: {level: stable}
command raytide-operator --identity: {level: stable}
command raytide-operator --job-status-timeout: {level: alpha, default: 300}
command raytide-operator --lease: {level: stable}
command raytide-operator --listen-port: {level: stable}
command raytide-operator --log-level: {level: stable, enum: [debug, info, warning, error], default: info}
command raytide-operator --namespaces: {level: stable}
command raytide-operator --ray-jobs: {level: alpha, enum: [auto, always, never], default: auto}
command raytide-operator --ray-services: {level: alpha, enum: [auto, always, never], default: auto}
command raytide-operator --scrape-annotations: {level: stable}
command raytide-operator --selector: {level: beta}
command raytide-operator --set-seccomp-profile: {level: alpha, default: true}
command raytide-operator --sidecar-image: {level: stable}
command raytide-operator --sidecar-pull-policy: {level: stable, enum: [Always, IfNotPresent, Never], default: IfNotPresent}
command raytide-operator --sidecar-pull-secrets: {level: stable}
command raytide-operator --version: {level: stable}
field GPUPool.metadata: {level: alpha, type: object}
field GPUPool.metadata.name: {level: alpha, type: string, maxLength: 63}
field GPUPool.spec: {level: alpha, type: object, required: true}
field GPUPool.spec.keepWarmSeconds: {level: alpha, type: integer, default: 0, minimum: 0, maximum: 604800}
field GPUPool.spec.minIdleSeconds: {level: alpha, type: integer, default: 2, minimum: 0, maximum: 604800}
field GPUPool.spec.namespaceSelector: {level: alpha, type: object}
field GPUPool.spec.namespaceSelector.matchExpressions: {level: alpha, type: array, maxItems: 64}
field GPUPool.spec.namespaceSelector.matchExpressions[]: {level: alpha, type: object, rules: ['(self.operator in [''In'', ''NotIn'']) == (has(self.values) && size(self.values) > 0)']}
field GPUPool.spec.namespaceSelector.matchExpressions[].key: {level: alpha, type: string, pattern: '^[A-Za-z0-9][-A-Za-z0-9_./]*$', maxLength: 317, required: true}
field GPUPool.spec.namespaceSelector.matchExpressions[].operator: {level: alpha, type: string, enum: [In, NotIn, Exists, DoesNotExist], required: true}
field GPUPool.spec.namespaceSelector.matchExpressions[].values: {level: alpha, type: array, maxItems: 64}
field GPUPool.spec.namespaceSelector.matchExpressions[].values[]: {level: alpha, type: string, maxLength: 63}
field GPUPool.spec.namespaceSelector.matchLabels: {level: alpha, type: object}
field GPUPool.spec.namespaceSelector.matchLabels{}: {level: alpha, type: string, maxLength: 63}
field GPUPool.spec.nodeSelector: {level: alpha, type: object}
field GPUPool.spec.nodeSelector.matchExpressions: {level: alpha, type: array, maxItems: 64}
field GPUPool.spec.nodeSelector.matchExpressions[]: {level: alpha, type: object, rules: ['(self.operator in [''In'', ''NotIn'']) == (has(self.values) && size(self.values) > 0)']}
field GPUPool.spec.nodeSelector.matchExpressions[].key: {level: alpha, type: string, pattern: '^[A-Za-z0-9][-A-Za-z0-9_./]*$', maxLength: 317, required: true}
field GPUPool.spec.nodeSelector.matchExpressions[].operator: {level: alpha, type: string, enum: [In, NotIn, Exists, DoesNotExist], required: true}
field GPUPool.spec.nodeSelector.matchExpressions[].values: {level: alpha, type: array, maxItems: 64}
field GPUPool.spec.nodeSelector.matchExpressions[].values[]: {level: alpha, type: string, maxLength: 63}
field GPUPool.spec.nodeSelector.matchLabels: {level: alpha, type: object}
field GPUPool.spec.nodeSelector.matchLabels{}: {level: alpha, type: string, maxLength: 63}
field GPUPool.spec.noticeTaints: {level: alpha, type: array, maxItems: 64}
field GPUPool.spec.noticeTaints[]: {level: alpha, type: string, pattern: '^[A-Za-z0-9][-A-Za-z0-9_./]*$', maxLength: 317}
field GPUPool.spec.preemption: {level: alpha, type: object, default: {}}
field GPUPool.spec.preemption.graceSeconds: {level: alpha, type: integer, default: 300, minimum: 0, maximum: 604800}
field GPUPool.spec.preemption.minRunSeconds: {level: alpha, type: integer, default: 60, minimum: 0, maximum: 604800}
field GPUPool.spec.shares: {level: alpha, type: array, maxItems: 256}
field GPUPool.spec.shares[]: {level: alpha, type: object, rules: ['!has(self.maxGPUs) || self.guaranteedGPUs <= self.maxGPUs']}
field GPUPool.spec.shares[].guaranteedGPUs: {level: alpha, type: integer, default: 0, minimum: 0}
field GPUPool.spec.shares[].maxGPUs: {level: alpha, type: integer, minimum: 0}
field GPUPool.spec.shares[].name: {level: alpha, type: string, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$', maxLength: 63, required: true}
field GPUPool.spec.shares[].namespaces: {level: alpha, type: array, minItems: 1, maxItems: 256, required: true}
field GPUPool.spec.shares[].namespaces[]: {level: alpha, type: string, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$', maxLength: 63}
field GPUPool.status: {level: alpha, type: object}
field GPUPool.status.conditions: {level: alpha, type: array}
field GPUPool.status.conditions[]: {level: alpha, type: object}
field GPUPool.status.conditions[].lastTransitionTime: {level: alpha, type: string, required: true}
field GPUPool.status.conditions[].message: {level: alpha, type: string}
field GPUPool.status.conditions[].observedGeneration: {level: alpha, type: integer}
field GPUPool.status.conditions[].reason: {level: alpha, type: string, required: true}
field GPUPool.status.conditions[].status: {level: alpha, type: string, enum: ['True', 'False', Unknown], required: true}
field GPUPool.status.conditions[].type: {level: alpha, type: string, required: true}
field GPUPool.status.freeGPUs: {level: alpha, type: number, default: 0}
field GPUPool.status.gpus: {level: alpha, type: object, default: {}}
field GPUPool.status.gpus.busy: {level: alpha, type: number, default: 0}
field GPUPool.status.gpus.other: {level: alpha, type: number, default: 0}
field GPUPool.status.gpus.pinned: {level: alpha, type: number, default: 0}
field GPUPool.status.gpus.starting: {level: alpha, type: number, default: 0}
field GPUPool.status.gpus.warm: {level: alpha, type: number, default: 0}
field GPUPool.status.namespaces: {level: alpha, type: array}
field GPUPool.status.namespaces[]: {level: alpha, type: object}
field GPUPool.status.namespaces[].gpuHours: {level: alpha, type: object, default: {}}
field GPUPool.status.namespaces[].gpuHours.busy: {level: alpha, type: number, default: 0}
field GPUPool.status.namespaces[].gpuHours.other: {level: alpha, type: number, default: 0}
field GPUPool.status.namespaces[].gpuHours.pinned: {level: alpha, type: number, default: 0}
field GPUPool.status.namespaces[].gpuHours.starting: {level: alpha, type: number, default: 0}
field GPUPool.status.namespaces[].gpuHours.warm: {level: alpha, type: number, default: 0}
field GPUPool.status.namespaces[].gpus: {level: alpha, type: object, default: {}}
field GPUPool.status.namespaces[].gpus.busy: {level: alpha, type: number, default: 0}
field GPUPool.status.namespaces[].gpus.other: {level: alpha, type: number, default: 0}
field GPUPool.status.namespaces[].gpus.pinned: {level: alpha, type: number, default: 0}
field GPUPool.status.namespaces[].gpus.starting: {level: alpha, type: number, default: 0}
field GPUPool.status.namespaces[].gpus.warm: {level: alpha, type: number, default: 0}
field GPUPool.status.namespaces[].namespace: {level: alpha, type: string, required: true}
field GPUPool.status.namespaces[].share: {level: alpha, type: string}
field GPUPool.status.namespaces[].waitingGPUs: {level: alpha, type: number, default: 0}
field GPUPool.status.nodes: {level: alpha, type: integer, default: 0}
field GPUPool.status.observedGeneration: {level: alpha, type: integer}
field GPUPool.status.pinned: {level: alpha, type: array}
field GPUPool.status.pinned[]: {level: alpha, type: object}
field GPUPool.status.pinned[].actor: {level: alpha, type: string}
field GPUPool.status.pinned[].gpus: {level: alpha, type: number, required: true}
field GPUPool.status.pinned[].namespace: {level: alpha, type: string, required: true}
field GPUPool.status.pinned[].pod: {level: alpha, type: string, required: true}
field GPUPool.status.pinned[].rayCluster: {level: alpha, type: string, required: true}
field GPUPool.status.pinned[].reason: {level: alpha, type: string, required: true}
field GPUPool.status.pinned[].since: {level: alpha, type: string}
field GPUPool.status.totalGPUs: {level: alpha, type: number, default: 0}
field GPUPool.status.waiting: {level: alpha, type: array}
field GPUPool.status.waitingGPUs: {level: alpha, type: number, default: 0}
field GPUPool.status.waiting[]: {level: alpha, type: object}
field GPUPool.status.waiting[].gpus: {level: alpha, type: number, required: true}
field GPUPool.status.waiting[].message: {level: alpha, type: string, required: true}
field GPUPool.status.waiting[].namespace: {level: alpha, type: string, required: true}
field GPUPool.status.waiting[].pod: {level: alpha, type: string}
field GPUPool.status.waiting[].rayCluster: {level: alpha, type: string}
field GPUPool.status.waiting[].reason: {level: alpha, type: string, required: true}
field GPUPool.status.waiting[].since: {level: alpha, type: string}
field RayCronJob.metadata: {level: stable, type: object}
field RayCronJob.metadata.name: {level: stable, type: string}
field RayCronJob.spec: {level: stable, type: object, required: true}
field RayCronJob.spec.concurrencyPolicy: {level: alpha, type: string, enum: [Allow, Forbid, Replace]}
field RayCronJob.spec.failedJobsHistoryLimit: {level: alpha, type: integer, minimum: 0}
field RayCronJob.spec.jobMetadata: {level: alpha, type: object}
field RayCronJob.spec.jobMetadata.annotations: {level: alpha, type: object}
field RayCronJob.spec.jobMetadata.annotations{}: {level: alpha, type: string}
field RayCronJob.spec.jobMetadata.labels: {level: alpha, type: object}
field RayCronJob.spec.jobMetadata.labels{}: {level: alpha, type: string}
field RayCronJob.spec.jobTemplate: {level: stable, type: object, required: true}
field RayCronJob.spec.schedule: {level: stable, type: string, required: true}
field RayCronJob.spec.startingDeadlineSeconds: {level: alpha, type: integer, minimum: 0}
field RayCronJob.spec.successfulJobsHistoryLimit: {level: alpha, type: integer, minimum: 0}
field RayCronJob.spec.suspend: {level: stable, type: boolean}
field RayCronJob.spec.timeZone: {level: stable, type: string, minLength: 1}
field RayCronJob.status: {level: stable, type: object, default: {}}
field RayCronJob.status.active: {level: alpha, type: array}
field RayCronJob.status.active[]: {level: alpha, type: object}
field RayCronJob.status.active[].apiVersion: {level: alpha, type: string}
field RayCronJob.status.active[].kind: {level: alpha, type: string}
field RayCronJob.status.active[].name: {level: alpha, type: string}
field RayCronJob.status.active[].namespace: {level: alpha, type: string}
field RayCronJob.status.active[].uid: {level: alpha, type: string}
field RayCronJob.status.conditions: {level: alpha, type: array}
field RayCronJob.status.conditions[]: {level: alpha, type: object}
field RayCronJob.status.conditions[].lastTransitionTime: {level: alpha, type: string, required: true}
field RayCronJob.status.conditions[].message: {level: alpha, type: string}
field RayCronJob.status.conditions[].observedGeneration: {level: alpha, type: integer}
field RayCronJob.status.conditions[].reason: {level: alpha, type: string, required: true}
field RayCronJob.status.conditions[].status: {level: alpha, type: string, enum: ['True', 'False', Unknown], required: true}
field RayCronJob.status.conditions[].type: {level: alpha, type: string, required: true}
field RayCronJob.status.crdRevision: {level: alpha, type: integer, default: 1}
field RayCronJob.status.lastScheduleTime: {level: stable, type: string}
field RayCronJob.status.lastSuccessfulTime: {level: alpha, type: string}
field RayCronJob.status.observedGeneration: {level: alpha, type: integer}
field RayJob.metadata: {level: stable, type: object}
field RayJob.metadata.name: {level: stable, type: string}
field RayJob.spec: {level: stable, type: object, required: true}
field RayJob.spec.activeDeadlineSeconds: {level: stable, type: integer}
field RayJob.spec.backoffLimit: {level: stable, type: integer, default: 0}
field RayJob.spec.clusterSelector: {level: stable, type: object}
field RayJob.spec.clusterSelector{}: {level: stable, type: string}
field RayJob.spec.deletionStrategy: {level: stable, type: object, rules: [has(self.onSuccess) == has(self.onFailure) && has(self.onSuccess) != has(self.deletionRules)]}
field RayJob.spec.deletionStrategy.deletionRules: {level: stable, type: array, minItems: 1, maxItems: 64}
field RayJob.spec.deletionStrategy.deletionRules[]: {level: stable, type: object}
field RayJob.spec.deletionStrategy.deletionRules[].condition: {level: stable, type: object, rules: [has(self.jobStatus) != has(self.jobDeploymentStatus)], required: true}
field RayJob.spec.deletionStrategy.deletionRules[].condition.jobDeploymentStatus: {level: stable, type: string, enum: [Failed]}
field RayJob.spec.deletionStrategy.deletionRules[].condition.jobStatus: {level: stable, type: string, enum: [SUCCEEDED, FAILED]}
field RayJob.spec.deletionStrategy.deletionRules[].condition.ttlSeconds: {level: stable, type: integer, default: 0, minimum: 0}
field RayJob.spec.deletionStrategy.deletionRules[].policy: {level: stable, type: string, enum: [DeleteCluster, DeleteWorkers, DeleteSelf, DeleteNone], required: true}
field RayJob.spec.deletionStrategy.onFailure: {level: stable, type: object}
field RayJob.spec.deletionStrategy.onFailure.policy: {level: stable, type: string, enum: [DeleteCluster, DeleteWorkers, DeleteSelf, DeleteNone]}
field RayJob.spec.deletionStrategy.onSuccess: {level: stable, type: object}
field RayJob.spec.deletionStrategy.onSuccess.policy: {level: stable, type: string, enum: [DeleteCluster, DeleteWorkers, DeleteSelf, DeleteNone]}
field RayJob.spec.entrypoint: {level: stable, type: string}
field RayJob.spec.entrypointNumCpus: {level: stable, type: number}
field RayJob.spec.entrypointNumGpus: {level: stable, type: number}
field RayJob.spec.entrypointResources: {level: stable, type: string}
field RayJob.spec.jobId: {level: stable, type: string}
field RayJob.spec.managedBy: {level: stable, type: string, enum: [ray.io/kuberay-operator, kueue.x-k8s.io/multikueue], rules: [self == oldSelf]}
field RayJob.spec.metadata: {level: stable, type: object}
field RayJob.spec.metadata{}: {level: stable, type: string}
field RayJob.spec.minReadyWorkers: {level: alpha, type: integer, minimum: 0}
field RayJob.spec.preRunningDeadlineSeconds: {level: stable, type: integer, minimum: 1}
field RayJob.spec.rayClusterSpec: {level: stable, type: object}
field RayJob.spec.reuseClusterOnRetry: {level: alpha, type: boolean}
field RayJob.spec.runtimeEnvYAML: {level: stable, type: string}
field RayJob.spec.shutdownAfterJobFinishes: {level: stable, type: boolean}
field RayJob.spec.startErrorDeadlineSeconds: {level: alpha, type: integer, minimum: 0}
field RayJob.spec.submissionMode: {level: stable, type: string, default: K8sJobMode}
field RayJob.spec.submitterConfig: {level: stable, type: object}
field RayJob.spec.submitterConfig.backoffLimit: {level: stable, type: integer, minimum: 0}
field RayJob.spec.submitterPodTemplate: {level: stable, type: object, open: true}
field RayJob.spec.suspend: {level: stable, type: boolean}
field RayJob.spec.ttlSecondsAfterFinished: {level: stable, type: integer, default: 0}
field RayJob.status: {level: stable, type: object, default: {}}
field RayJob.status.conditions: {level: alpha, type: array}
field RayJob.status.conditions[]: {level: alpha, type: object}
field RayJob.status.conditions[].lastTransitionTime: {level: alpha, type: string, required: true}
field RayJob.status.conditions[].message: {level: alpha, type: string}
field RayJob.status.conditions[].observedGeneration: {level: alpha, type: integer}
field RayJob.status.conditions[].reason: {level: alpha, type: string, required: true}
field RayJob.status.conditions[].status: {level: alpha, type: string, enum: ['True', 'False', Unknown], required: true}
field RayJob.status.conditions[].type: {level: alpha, type: string, required: true}
field RayJob.status.crdRevision: {level: alpha, type: integer, default: 1}
field RayJob.status.dashboardURL: {level: stable, type: string}
field RayJob.status.endTime: {level: stable, type: string}
field RayJob.status.failed: {level: stable, type: integer, default: 0}
field RayJob.status.jobDeploymentStatus: {level: stable, type: string}
field RayJob.status.jobId: {level: stable, type: string}
field RayJob.status.jobStatus: {level: stable, type: string}
field RayJob.status.jobStatusCheckFailureStartTime: {level: stable, type: string}
field RayJob.status.message: {level: stable, type: string}
field RayJob.status.observedGeneration: {level: stable, type: integer}
field RayJob.status.rayClusterName: {level: stable, type: string}
field RayJob.status.rayClusterStatus: {level: stable, type: object}
field RayJob.status.rayJobInfo: {level: stable, type: object}
field RayJob.status.rayJobInfo.endTime: {level: stable, type: string}
field RayJob.status.rayJobInfo.startTime: {level: stable, type: string}
field RayJob.status.reason: {level: stable, type: string}
field RayJob.status.startTime: {level: stable, type: string}
field RayJob.status.succeeded: {level: stable, type: integer, default: 0}
field RayService.metadata: {level: stable, type: object}
field RayService.metadata.name: {level: stable, type: string}
field RayService.spec: {level: stable, type: object, required: true}
field RayService.spec.deploymentUnhealthySecondThreshold: {level: stable, type: integer}
field RayService.spec.disruptionBudget: {level: alpha, type: object}
field RayService.spec.disruptionBudget.maxUnavailable: {level: alpha, type: integer, minimum: 0}
field RayService.spec.excludeHeadPodFromServeSvc: {level: stable, type: boolean}
field RayService.spec.managedBy: {level: stable, type: string, enum: [ray.io/kuberay-operator, kueue.x-k8s.io/multikueue], rules: [self == oldSelf]}
field RayService.spec.rayClusterConfig: {level: stable, type: object, required: true}
field RayService.spec.rayClusterDeletionDelaySeconds: {level: stable, type: integer, minimum: 0}
field RayService.spec.serveConfigV2: {level: stable, type: string}
field RayService.spec.serveService: {level: stable, type: object, open: true}
field RayService.spec.serviceUnhealthySecondThreshold: {level: stable, type: integer}
field RayService.spec.suspend: {level: stable, type: boolean}
field RayService.spec.upgradeStrategy: {level: stable, type: object}
field RayService.spec.upgradeStrategy.clusterUpgradeOptions: {level: stable, type: object}
field RayService.spec.upgradeStrategy.clusterUpgradeOptions.gatewayClassName: {level: stable, type: string}
field RayService.spec.upgradeStrategy.clusterUpgradeOptions.intervalSeconds: {level: stable, type: integer}
field RayService.spec.upgradeStrategy.clusterUpgradeOptions.maxSurgePercent: {level: stable, type: integer}
field RayService.spec.upgradeStrategy.clusterUpgradeOptions.stepSizePercent: {level: stable, type: integer}
field RayService.spec.upgradeStrategy.drainTimeoutSeconds: {level: alpha, type: integer, minimum: 0}
field RayService.spec.upgradeStrategy.maxSurge: {level: alpha}
field RayService.spec.upgradeStrategy.maxUnavailable: {level: alpha}
field RayService.spec.upgradeStrategy.minDrainSeconds: {level: alpha, type: integer, minimum: 1}
field RayService.spec.upgradeStrategy.minReadySeconds: {level: alpha, type: integer, minimum: 0}
field RayService.spec.upgradeStrategy.progressDeadlineSeconds: {level: alpha, type: integer, minimum: 1}
field RayService.spec.upgradeStrategy.revertFailedConfig: {level: alpha, type: boolean}
field RayService.spec.upgradeStrategy.type: {level: stable, type: string}
field RayService.status: {level: stable, type: object, default: {}}
field RayService.status.activeServiceStatus: {level: stable, type: object}
field RayService.status.activeServiceStatus.applicationStatuses: {level: stable, type: object}
field RayService.status.activeServiceStatus.applicationStatuses{}: {level: stable, type: object}
field RayService.status.activeServiceStatus.applicationStatuses{}.message: {level: stable, type: string}
field RayService.status.activeServiceStatus.applicationStatuses{}.serveDeploymentStatuses: {level: stable, type: object}
field RayService.status.activeServiceStatus.applicationStatuses{}.serveDeploymentStatuses{}: {level: stable, type: object}
field RayService.status.activeServiceStatus.applicationStatuses{}.serveDeploymentStatuses{}.message: {level: stable, type: string}
field RayService.status.activeServiceStatus.applicationStatuses{}.serveDeploymentStatuses{}.status: {level: stable, type: string}
field RayService.status.activeServiceStatus.applicationStatuses{}.status: {level: stable, type: string}
field RayService.status.activeServiceStatus.lastTrafficMigratedTime: {level: stable, type: string}
field RayService.status.activeServiceStatus.rayClusterName: {level: stable, type: string}
field RayService.status.activeServiceStatus.rayClusterStatus: {level: stable, type: object}
field RayService.status.activeServiceStatus.targetCapacity: {level: stable, type: integer}
field RayService.status.activeServiceStatus.trafficRoutedPercent: {level: stable, type: integer}
field RayService.status.conditions: {level: stable, type: array}
field RayService.status.conditions[]: {level: stable, type: object}
field RayService.status.conditions[].lastTransitionTime: {level: stable, type: string, required: true}
field RayService.status.conditions[].message: {level: stable, type: string}
field RayService.status.conditions[].observedGeneration: {level: stable, type: integer}
field RayService.status.conditions[].reason: {level: stable, type: string, required: true}
field RayService.status.conditions[].status: {level: stable, type: string, enum: ['True', 'False', Unknown], required: true}
field RayService.status.conditions[].type: {level: stable, type: string, required: true}
field RayService.status.crdRevision: {level: alpha, type: integer, default: 1}
field RayService.status.failure: {level: alpha, type: object}
field RayService.status.failure.generation: {level: alpha, type: integer, required: true}
field RayService.status.failure.message: {level: alpha, type: string}
field RayService.status.failure.reason: {level: alpha, type: string, required: true}
field RayService.status.lastUpdateTime: {level: stable, type: string}
field RayService.status.numServeEndpoints: {level: stable, type: integer, default: 0}
field RayService.status.observedGeneration: {level: stable, type: integer}
field RayService.status.pendingServiceStatus: {level: stable, type: object}
field RayService.status.pendingServiceStatus.applicationStatuses: {level: stable, type: object}
field RayService.status.pendingServiceStatus.applicationStatuses{}: {level: stable, type: object}
field RayService.status.pendingServiceStatus.applicationStatuses{}.message: {level: stable, type: string}
field RayService.status.pendingServiceStatus.applicationStatuses{}.serveDeploymentStatuses: {level: stable, type: object}
field RayService.status.pendingServiceStatus.applicationStatuses{}.serveDeploymentStatuses{}: {level: stable, type: object}
field RayService.status.pendingServiceStatus.applicationStatuses{}.serveDeploymentStatuses{}.message: {level: stable, type: string}
field RayService.status.pendingServiceStatus.applicationStatuses{}.serveDeploymentStatuses{}.status: {level: stable, type: string}
field RayService.status.pendingServiceStatus.applicationStatuses{}.status: {level: stable, type: string}
field RayService.status.pendingServiceStatus.lastTrafficMigratedTime: {level: stable, type: string}
field RayService.status.pendingServiceStatus.rayClusterName: {level: stable, type: string}
field RayService.status.pendingServiceStatus.rayClusterStatus: {level: stable, type: object}
field RayService.status.pendingServiceStatus.targetCapacity: {level: stable, type: integer}
field RayService.status.pendingServiceStatus.trafficRoutedPercent: {level: stable, type: integer}
field RayService.status.serviceStatus: {level: stable, type: string}
field RayService.status.upgrade: {level: alpha, type: object}
field RayService.status.upgrade.budget: {level: alpha, type: object}
field RayService.status.upgrade.hasServed: {level: alpha, type: boolean, default: false}
field RayService.status.upgrade.head: {level: alpha, type: string}
field RayService.status.upgrade.message: {level: alpha, type: string}
field RayService.status.upgrade.new: {level: alpha, type: object, required: true}
field RayService.status.upgrade.old: {level: alpha, type: object, required: true}
field RayService.status.upgrade.phase: {level: alpha, type: string, required: true}
field RayService.status.upgrade.readyTime: {level: alpha, type: string}
field RayService.status.upgrade.reason: {level: alpha, type: string}
field RayService.status.upgrade.step: {level: alpha, type: integer, default: 0}
field RayService.status.upgrade.stepStartTime: {level: alpha, type: string, required: true}
field RayService.status.upgrade.steps: {level: alpha, type: integer, default: 0}
field RayService.status.upgrade.trafficRoutedPercent: {level: alpha, type: integer, default: 0}
field RayService.status.upgrade.type: {level: alpha, type: string, required: true}
field RayService.status.upgrade.workersToDelete: {level: alpha, type: array}
field RayService.status.upgrade.workersToDelete[]: {level: alpha, type: string}
field metadata: {level: stable, type: object}
field metadata.name: {level: stable, type: string, pattern: '^[a-z]([-a-z0-9]*[a-z0-9])?$', maxLength: 53}
field spec: {level: stable, type: object, required: true}
field spec.authOptions: {level: stable, type: object}
field spec.authOptions.enableK8sTokenAuth: {level: alpha, type: boolean}
field spec.authOptions.mode: {level: stable, type: string, enum: [token, disabled]}
field spec.authOptions.secretName: {level: stable, type: string}
field spec.autoscalerOptions: {level: stable, type: object}
field spec.autoscalerOptions.args: {level: stable, type: array}
field spec.autoscalerOptions.args[]: {level: stable, type: string}
field spec.autoscalerOptions.command: {level: stable, type: array}
field spec.autoscalerOptions.command[]: {level: stable, type: string}
field spec.autoscalerOptions.env: {level: stable, type: array}
field spec.autoscalerOptions.envFrom: {level: stable, type: array}
field spec.autoscalerOptions.envFrom[]: {level: stable, type: object, open: true}
field spec.autoscalerOptions.env[]: {level: stable, type: object, open: true}
field spec.autoscalerOptions.fallbackAfterSeconds: {level: beta, type: integer, minimum: 1}
field spec.autoscalerOptions.idleTimeoutSeconds: {level: stable, type: integer, minimum: 0}
field spec.autoscalerOptions.image: {level: stable, type: string}
field spec.autoscalerOptions.imagePullPolicy: {level: stable, type: string, enum: [Always, IfNotPresent, Never, '']}
field spec.autoscalerOptions.implementation: {level: beta, type: string, enum: [Raytide, Ray]}
field spec.autoscalerOptions.maxGPUs: {level: beta, type: integer, minimum: 0}
field spec.autoscalerOptions.maxRequestedGPUs: {level: alpha, type: integer, minimum: 0}
field spec.autoscalerOptions.protectFromConsolidation: {level: alpha, type: boolean}
field spec.autoscalerOptions.resources: {level: stable, type: object, open: true}
field spec.autoscalerOptions.securityContext: {level: stable, type: object, open: true}
field spec.autoscalerOptions.sidecarImage: {level: beta, type: string}
field spec.autoscalerOptions.upscalingMode: {level: stable, type: string, enum: [Default, Aggressive, Conservative]}
field spec.autoscalerOptions.version: {level: stable, type: string, enum: [v1, v2]}
field spec.autoscalerOptions.volumeMounts: {level: stable, type: array}
field spec.autoscalerOptions.volumeMounts[]: {level: stable, type: object, open: true}
field spec.enableInTreeAutoscaling: {level: stable, type: boolean}
field spec.gangScheduling: {level: beta, type: object}
field spec.gangScheduling.backend: {level: beta, type: string, enum: [none, volcano, scheduler-plugins, kai-scheduler, yunikorn]}
field spec.gangScheduling.bindTimeoutSeconds: {level: beta, type: integer, default: 60, minimum: 1, maximum: 86400}
field spec.gangScheduling.omitMinResources: {level: alpha, type: boolean}
field spec.gangScheduling.schedulerName: {level: beta, type: string, maxLength: 253}
field spec.gangScheduling.startTimeoutSeconds: {level: beta, type: integer, default: 600, minimum: 1, maximum: 86400}
field spec.gangScheduling.strictSpreadTopologyKey: {level: alpha, type: string, maxLength: 253}
field spec.gcsFaultToleranceOptions: {level: stable, type: object}
field spec.gcsFaultToleranceOptions.backend: {level: alpha, type: string, enum: [redis, rocksdb], rules: [self == oldSelf]}
field spec.gcsFaultToleranceOptions.externalStorageNamespace: {level: stable, type: string}
field spec.gcsFaultToleranceOptions.redisAddress: {level: stable, type: string}
field spec.gcsFaultToleranceOptions.redisPassword: {level: stable, type: object}
field spec.gcsFaultToleranceOptions.redisPassword.value: {level: stable, type: string}
field spec.gcsFaultToleranceOptions.redisPassword.valueFrom: {level: stable, type: object, open: true}
field spec.gcsFaultToleranceOptions.redisUsername: {level: stable, type: object}
field spec.gcsFaultToleranceOptions.redisUsername.value: {level: stable, type: string}
field spec.gcsFaultToleranceOptions.redisUsername.valueFrom: {level: stable, type: object, open: true}
field spec.gcsFaultToleranceOptions.storage: {level: alpha, type: object}
field spec.gcsFaultToleranceOptions.storage.accessModes: {level: alpha, type: array}
field spec.gcsFaultToleranceOptions.storage.accessModes[]: {level: alpha, type: string}
field spec.gcsFaultToleranceOptions.storage.claimName: {level: alpha, type: string}
field spec.gcsFaultToleranceOptions.storage.deletionPolicy: {level: alpha, type: string, enum: [DeleteWithCluster, Retain]}
field spec.gcsFaultToleranceOptions.storage.size: {level: alpha}
field spec.gcsFaultToleranceOptions.storage.storageClassName: {level: alpha, type: string}
field spec.gcsFaultToleranceOptions.storage.subPath: {level: alpha, type: string}
field spec.gpuProfile: {level: beta, type: object}
field spec.gpuProfile.cardMemory: {level: beta, type: integer, minimum: 1, maximum: 1048576}
field spec.gpuProfile.coresResource: {level: beta, type: string, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$', maxLength: 253}
field spec.gpuProfile.countResource: {level: beta, type: string, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$', maxLength: 253}
field spec.gpuProfile.deviceClassName: {level: alpha, type: string, pattern: '^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$', maxLength: 253}
field spec.gpuProfile.memoryResource: {level: beta, type: string, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$', maxLength: 253}
field spec.gpuProfile.memoryUnit: {level: beta, type: integer, minimum: 1, maximum: 1048576}
field spec.gpuProfile.preset: {level: beta, type: string, enum: [hami.io, hami, volcano-vgpu, device-plugin, dra, custom]}
field spec.gpuProfile.schedulerName: {level: beta, type: string, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$', maxLength: 253}
field spec.gpuProfile.typeAnnotation: {level: beta, type: string, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$', maxLength: 253}
field spec.gpuProfile.typeNodeLabel: {level: beta, type: string, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$', maxLength: 253}
field spec.headGroupSpec: {level: stable, type: object, required: true}
field spec.headGroupSpec.enableIngress: {level: stable, type: boolean}
field spec.headGroupSpec.gpu: {level: beta, type: object}
field spec.headGroupSpec.gpu.cardMemory: {level: beta, type: integer, minimum: 1}
field spec.headGroupSpec.gpu.cores: {level: beta, type: integer, minimum: 1, maximum: 100}
field spec.headGroupSpec.gpu.count: {level: beta, type: integer, minimum: 0, maximum: 1024}
field spec.headGroupSpec.gpu.memory: {level: beta}
field spec.headGroupSpec.gpu.type: {level: beta, type: string, pattern: '^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$', maxLength: 63}
field spec.headGroupSpec.headService: {level: stable, type: object, open: true}
field spec.headGroupSpec.ingressOptions: {level: stable, type: object}
field spec.headGroupSpec.ingressOptions.host: {level: stable, type: string}
field spec.headGroupSpec.ingressOptions.path: {level: stable, type: string}
field spec.headGroupSpec.ingressOptions.pathType: {level: stable, type: string, enum: [Exact, Prefix, ImplementationSpecific]}
field spec.headGroupSpec.ingressOptions.tls: {level: stable, type: array}
field spec.headGroupSpec.ingressOptions.tls[]: {level: stable, type: object, open: true}
field spec.headGroupSpec.labels: {level: stable, type: object}
field spec.headGroupSpec.labels{}: {level: stable, type: string}
field spec.headGroupSpec.rayStartParams: {level: stable, type: object}
field spec.headGroupSpec.rayStartParams{}: {level: stable, type: string}
field spec.headGroupSpec.resources: {level: stable, type: object}
field spec.headGroupSpec.resources{}: {level: stable, type: string}
field spec.headGroupSpec.serviceType: {level: stable, type: string}
field spec.headGroupSpec.template: {level: stable, type: object, open: true, required: true}
field spec.headGroupSpec.template.spec: {level: stable, type: object, open: true, required: true}
field spec.headGroupSpec.template.spec.containers: {level: stable, type: array, minItems: 1, required: true}
field spec.headGroupSpec.template.spec.containers[]: {level: stable, type: object, open: true}
field spec.headServiceAnnotations: {level: stable, type: object}
field spec.headServiceAnnotations{}: {level: stable, type: string}
field spec.historyServerOptions: {level: alpha, type: object}
field spec.historyServerOptions.collectorOptions: {level: alpha, type: object}
field spec.historyServerOptions.collectorOptions.env: {level: alpha, type: array}
field spec.historyServerOptions.collectorOptions.env[]: {level: alpha, type: object, open: true}
field spec.historyServerOptions.collectorOptions.image: {level: alpha, type: string}
field spec.historyServerOptions.collectorOptions.imagePullPolicy: {level: alpha, type: string, enum: [Always, IfNotPresent, Never, '']}
field spec.historyServerOptions.collectorOptions.resources: {level: alpha, type: object, open: true}
field spec.idleSuspend: {level: beta, type: boolean}
field spec.idleTerminationOptions: {level: beta, type: object}
field spec.idleTerminationOptions.policy: {level: beta, type: string, enum: [Suspend, Delete], default: Suspend}
field spec.idleTerminationOptions.timeoutSeconds: {level: beta, type: integer, minimum: 0, required: true}
field spec.managedBy: {level: stable, type: string, enum: [ray.io/kuberay-operator, kueue.x-k8s.io/multikueue], rules: [self == oldSelf]}
field spec.networkPolicy: {level: beta, type: object}
field spec.networkPolicy.head: {level: beta, type: object}
field spec.networkPolicy.head.egressRules: {level: beta, type: array}
field spec.networkPolicy.head.egressRules[]: {level: beta, type: object, open: true}
field spec.networkPolicy.head.ingressRules: {level: beta, type: array}
field spec.networkPolicy.head.ingressRules[]: {level: beta, type: object, open: true}
field spec.networkPolicy.mode: {level: beta, type: string, enum: [DenyAll, DenyAllIngress, DenyAllEgress], default: DenyAll}
field spec.networkPolicy.worker: {level: beta, type: object}
field spec.networkPolicy.worker.egressRules: {level: beta, type: array}
field spec.networkPolicy.worker.egressRules[]: {level: beta, type: object, open: true}
field spec.networkPolicy.worker.ingressRules: {level: beta, type: array}
field spec.networkPolicy.worker.ingressRules[]: {level: beta, type: object, open: true}
field spec.networkPolicy.workerGroups: {level: beta, type: array}
field spec.networkPolicy.workerGroups[]: {level: beta, type: object}
field spec.networkPolicy.workerGroups[].egressRules: {level: beta, type: array}
field spec.networkPolicy.workerGroups[].egressRules[]: {level: beta, type: object, open: true}
field spec.networkPolicy.workerGroups[].groupName: {level: beta, type: string, required: true}
field spec.networkPolicy.workerGroups[].ingressRules: {level: beta, type: array}
field spec.networkPolicy.workerGroups[].ingressRules[]: {level: beta, type: object, open: true}
field spec.rayVersion: {level: stable, type: string}
field spec.suspend: {level: stable, type: boolean}
field spec.tlsOptions: {level: beta, type: object}
field spec.tlsOptions.enabled: {level: beta, type: boolean}
field spec.upgradeStrategy: {level: stable, type: object}
field spec.upgradeStrategy.type: {level: stable, type: string, enum: [Recreate, None]}
field spec.workerGroupSpecs: {level: stable, type: array, maxItems: 256}
field spec.workerGroupSpecs[]: {level: stable, type: object, rules: [self.minReplicas <= self.maxReplicas, self.groupName != 'headgroup']}
field spec.workerGroupSpecs[].cost: {level: beta}
field spec.workerGroupSpecs[].gpu: {level: beta, type: object}
field spec.workerGroupSpecs[].gpu.cardMemory: {level: beta, type: integer, minimum: 1}
field spec.workerGroupSpecs[].gpu.cores: {level: beta, type: integer, minimum: 1, maximum: 100}
field spec.workerGroupSpecs[].gpu.count: {level: beta, type: integer, minimum: 0, maximum: 1024}
field spec.workerGroupSpecs[].gpu.memory: {level: beta}
field spec.workerGroupSpecs[].gpu.type: {level: beta, type: string, pattern: '^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$', maxLength: 63}
field spec.workerGroupSpecs[].groupName: {level: stable, type: string, pattern: '^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$', maxLength: 63, required: true}
field spec.workerGroupSpecs[].idleTimeoutSeconds: {level: stable, type: integer, minimum: 0}
field spec.workerGroupSpecs[].labels: {level: stable, type: object}
field spec.workerGroupSpecs[].labels{}: {level: stable, type: string}
field spec.workerGroupSpecs[].maxReplicas: {level: stable, type: integer, default: 2147483647, minimum: 0, maximum: 2147483647}
field spec.workerGroupSpecs[].minReplicas: {level: stable, type: integer, default: 0, minimum: 0, maximum: 10000}
field spec.workerGroupSpecs[].numOfHosts: {level: stable, type: integer, default: 1, minimum: 0, maximum: 10000}
field spec.workerGroupSpecs[].priority: {level: stable, type: integer, default: 0}
field spec.workerGroupSpecs[].rayStartParams: {level: stable, type: object}
field spec.workerGroupSpecs[].rayStartParams{}: {level: stable, type: string}
field spec.workerGroupSpecs[].replicas: {level: stable, type: integer, default: 0, minimum: 0, maximum: 10000}
field spec.workerGroupSpecs[].resources: {level: stable, type: object}
field spec.workerGroupSpecs[].resources{}: {level: stable, type: string}
field spec.workerGroupSpecs[].rollingUpdate: {level: beta, type: object}
field spec.workerGroupSpecs[].rollingUpdate.drainTimeoutSeconds: {level: beta, type: integer, default: 600, minimum: 0}
field spec.workerGroupSpecs[].rollingUpdate.maxSurge: {level: beta, default: 1}
field spec.workerGroupSpecs[].rollingUpdate.maxUnavailable: {level: beta, default: 0}
field spec.workerGroupSpecs[].rollingUpdate.onDrainTimeout: {level: beta, type: string, enum: [Delete, Keep], default: Delete}
field spec.workerGroupSpecs[].scaleStrategy: {level: stable, type: object, default: {}}
field spec.workerGroupSpecs[].scaleStrategy.workersToDelete: {level: stable, type: array}
field spec.workerGroupSpecs[].scaleStrategy.workersToDelete[]: {level: stable, type: string}
field spec.workerGroupSpecs[].spareReplicas: {level: beta, type: integer, default: 0, minimum: 0, maximum: 10000}
field spec.workerGroupSpecs[].suspend: {level: stable, type: boolean}
field spec.workerGroupSpecs[].template: {level: stable, type: object, open: true, required: true}
field spec.workerGroupSpecs[].template.spec: {level: stable, type: object, open: true, required: true}
field spec.workerGroupSpecs[].template.spec.containers: {level: stable, type: array, minItems: 1, required: true}
field spec.workerGroupSpecs[].template.spec.containers[]: {level: stable, type: object, open: true}
field status: {level: stable, type: object, default: {}}
field status.availableWorkerReplicas: {level: stable, type: integer}
field status.conditions: {level: stable, type: array}
field status.conditions[]: {level: stable, type: object}
field status.conditions[].lastTransitionTime: {level: stable, type: string, required: true}
field status.conditions[].message: {level: stable, type: string}
field status.conditions[].observedGeneration: {level: stable, type: integer}
field status.conditions[].reason: {level: stable, type: string, required: true}
field status.conditions[].status: {level: stable, type: string, enum: ['True', 'False', Unknown], required: true}
field status.conditions[].type: {level: stable, type: string, required: true}
field status.crdRevision: {level: alpha, type: integer, default: 1}
field status.desiredCPU: {level: stable}
field status.desiredGPU: {level: stable}
field status.desiredMemory: {level: stable}
field status.desiredTPU: {level: stable}
field status.desiredWorkerReplicas: {level: stable, type: integer}
field status.endpoints: {level: stable, type: object}
field status.endpoints{}: {level: stable, type: string}
field status.gangs: {level: beta, type: array}
field status.gangs[]: {level: beta, type: object}
field status.gangs[].bound: {level: beta, type: integer, required: true}
field status.gangs[].message: {level: beta, type: string}
field status.gangs[].name: {level: beta, type: string, required: true}
field status.gangs[].placementGroup: {level: beta, type: string}
field status.gangs[].podGroup: {level: beta, type: string}
field status.gangs[].pods: {level: beta, type: integer, required: true}
field status.gangs[].ready: {level: beta, type: integer, required: true}
field status.gangs[].reason: {level: beta, type: string}
field status.gangs[].stage: {level: beta, type: string, enum: [Creating, WaitingForAdmission, NoPlacement, Binding, Starting, Joined, RolledBack], required: true}
field status.head: {level: stable, type: object}
field status.head.podIP: {level: stable, type: string}
field status.head.podName: {level: stable, type: string}
field status.head.serviceIP: {level: stable, type: string}
field status.head.serviceName: {level: stable, type: string}
field status.lastUpdateTime: {level: stable, type: string}
field status.maxWorkerReplicas: {level: stable, type: integer}
field status.minWorkerReplicas: {level: stable, type: integer}
field status.observedGeneration: {level: stable, type: integer}
field status.readyWorkerReplicas: {level: stable, type: integer}
field status.reason: {level: stable, type: string}
field status.state: {level: stable, type: string}
field status.stateTransitionTimes: {level: stable, type: object}
field status.stateTransitionTimes{}: {level: stable, type: string}
field status.workerGroups: {level: beta, type: array}
field status.workerGroups[]: {level: beta, type: object}
field status.workerGroups[].current: {level: beta, type: integer, required: true}
field status.workerGroups[].desired: {level: beta, type: integer, required: true}
field status.workerGroups[].groupName: {level: beta, type: string, required: true}
field status.workerGroups[].lastFailure: {level: beta, type: object}
field status.workerGroups[].lastFailure.message: {level: beta, type: string, required: true}
field status.workerGroups[].lastFailure.reason: {level: beta, type: string, required: true}
field status.workerGroups[].message: {level: beta, type: string}
field status.workerGroups[].outdated: {level: beta, type: integer, default: 0}
field status.workerGroups[].ready: {level: beta, type: integer, required: true}
field status.workerGroups[].reason: {level: beta, type: string}
field status.workerGroups[].refused: {level: beta, type: boolean}
metric kuberay_cluster_condition_provisioned: {level: stable, type: gauge, labels: [name, namespace, uid, condition]}
metric kuberay_cluster_info: {level: stable, type: gauge, labels: [name, namespace, uid, owner_kind]}
metric kuberay_cluster_provisioned_duration_seconds: {level: stable, type: gauge, labels: [name, namespace, uid]}
metric kuberay_job_deployment_status: {level: alpha, type: gauge, labels: [name, namespace, uid, deployment_status]}
metric kuberay_job_execution_duration_seconds: {level: alpha, type: gauge, labels: [name, namespace, uid, job_deployment_status, retry_count]}
metric kuberay_job_info: {level: alpha, type: gauge, labels: [name, namespace, uid]}
metric kuberay_service_condition_ready: {level: stable, type: gauge, labels: [name, namespace, uid, condition]}
metric kuberay_service_condition_upgrade_in_progress: {level: stable, type: gauge, labels: [name, namespace, uid, condition]}
metric kuberay_service_info: {level: stable, type: gauge, labels: [name, namespace, uid]}
metric raytide_autoscaler_active: {level: stable, type: gauge, labels: []}
metric raytide_autoscaler_api_requests_total: {level: stable, type: counter, labels: [method, code]}
metric raytide_autoscaler_chain_duration_seconds: {level: beta, type: histogram, labels: []}
metric raytide_autoscaler_decisions_total: {level: stable, type: counter, labels: [action]}
metric raytide_autoscaler_drains_total: {level: stable, type: counter, labels: [outcome]}
metric raytide_autoscaler_errors_total: {level: stable, type: counter, labels: [source]}
metric raytide_autoscaler_fallbacks_total: {level: beta, type: counter, labels: []}
metric raytide_autoscaler_gangs_total: {level: beta, type: counter, labels: [outcome]}
metric raytide_autoscaler_gcs_poll_duration_seconds: {level: stable, type: histogram, labels: []}
metric raytide_autoscaler_gcs_up: {level: stable, type: gauge, labels: []}
metric raytide_autoscaler_gpu_allocated_seconds_total: {level: stable, type: counter, labels: [group]}
metric raytide_autoscaler_gpu_idle_seconds_total: {level: stable, type: counter, labels: [group]}
metric raytide_autoscaler_gpus_allocated: {level: stable, type: gauge, labels: [group]}
metric raytide_autoscaler_gpus_idle: {level: stable, type: gauge, labels: [group]}
metric raytide_autoscaler_hop_duration_seconds: {level: beta, type: histogram, labels: [hop]}
metric raytide_autoscaler_patches_total: {level: beta, type: counter, labels: [outcome]}
metric raytide_autoscaler_pending_demand: {level: stable, type: gauge, labels: [reason]}
metric raytide_autoscaler_pending_demand_age_seconds: {level: stable, type: gauge, labels: [reason]}
metric raytide_autoscaler_pinned_workers: {level: beta, type: gauge, labels: [reason]}
metric raytide_autoscaler_raylets_polled: {level: alpha, type: gauge, labels: []}
metric raytide_autoscaler_workers: {level: stable, type: gauge, labels: [group, phase]}
metric raytide_cluster_autoscaler_ready: {level: stable, type: gauge, labels: [namespace, ray_cluster]}
metric raytide_cluster_certificate_expiry_timestamp_seconds: {level: beta, type: gauge, labels: [namespace, ray_cluster]}
metric raytide_cluster_gangs: {level: beta, type: gauge, labels: [namespace, ray_cluster, stage]}
metric raytide_cluster_ready: {level: stable, type: gauge, labels: [namespace, ray_cluster]}
metric raytide_cluster_workers: {level: stable, type: gauge, labels: [namespace, ray_cluster, group, state]}
metric raytide_cronjob_crd_served: {level: alpha, type: gauge, labels: []}
metric raytide_cronjob_last_schedule_timestamp_seconds: {level: alpha, type: gauge, labels: [namespace, ray_cronjob]}
metric raytide_cronjob_last_success_timestamp_seconds: {level: alpha, type: gauge, labels: [namespace, ray_cronjob]}
metric raytide_cronjob_on_schedule: {level: alpha, type: gauge, labels: [namespace, ray_cronjob, reason]}
metric raytide_job_agent_ready: {level: alpha, type: gauge, labels: [namespace, ray_job]}
metric raytide_job_crd_served: {level: alpha, type: gauge, labels: []}
metric raytide_job_retained_gpus: {level: alpha, type: gauge, labels: [namespace, ray_job, reason]}
metric raytide_job_spec_valid: {level: alpha, type: gauge, labels: [namespace, ray_job]}
metric raytide_job_waiting_since_timestamp_seconds: {level: alpha, type: gauge, labels: [namespace, ray_job, reason]}
metric raytide_jobs: {level: alpha, type: gauge, labels: [namespace, deployment_status]}
metric raytide_jobs_left_to_kuberay: {level: alpha, type: gauge, labels: [namespace]}
metric raytide_operator_api_requests_total: {level: stable, type: counter, labels: [method, code]}
metric raytide_operator_leader: {level: stable, type: gauge, labels: []}
metric raytide_operator_pods_created_total: {level: stable, type: counter, labels: [node_type]}
metric raytide_operator_pods_deleted_total: {level: stable, type: counter, labels: [reason]}
metric raytide_operator_queue_depth: {level: stable, type: gauge, labels: []}
metric raytide_operator_reconcile_duration_seconds: {level: stable, type: histogram, labels: []}
metric raytide_operator_reconcile_errors_total: {level: stable, type: counter, labels: []}
metric raytide_operator_unreadable_objects_total: {level: alpha, type: counter, labels: [kind]}
metric raytide_pool_detached_actor_gpus: {level: alpha, type: gauge, labels: [pool, namespace, ray_cluster, actor]}
metric raytide_pool_detached_actor_start_timestamp_seconds: {level: alpha, type: gauge, labels: [pool, namespace, ray_cluster, actor]}
metric raytide_pool_free_gpus: {level: alpha, type: gauge, labels: [pool]}
metric raytide_pool_gpu_seconds_total: {level: alpha, type: counter, labels: [pool, namespace, share, state]}
metric raytide_pool_gpus: {level: alpha, type: gauge, labels: [pool, namespace, share, state]}
metric raytide_pool_hand_overs_total: {level: alpha, type: counter, labels: [pool, result]}
metric raytide_pool_ready: {level: alpha, type: gauge, labels: [pool]}
metric raytide_pool_share_guaranteed_gpus: {level: alpha, type: gauge, labels: [pool, share]}
metric raytide_pool_share_max_gpus: {level: alpha, type: gauge, labels: [pool, share]}
metric raytide_pool_size_gpus: {level: alpha, type: gauge, labels: [pool]}
metric raytide_pool_waiting_gpus: {level: alpha, type: gauge, labels: [pool, namespace, share]}
metric raytide_pool_waiting_since_timestamp_seconds: {level: alpha, type: gauge, labels: [pool, namespace, share]}
metric raytide_service_applications: {level: alpha, type: gauge, labels: [namespace, ray_service, role, status]}
metric raytide_service_condition: {level: alpha, type: gauge, labels: [namespace, ray_service, condition, reason]}
metric raytide_service_crd_served: {level: alpha, type: gauge, labels: []}
metric raytide_service_endpoints: {level: alpha, type: gauge, labels: [namespace, ray_service]}
metric raytide_service_suspended: {level: alpha, type: gauge, labels: [namespace, ray_service]}
metric raytide_service_upgrade_start_timestamp_seconds: {level: alpha, type: gauge, labels: [namespace, ray_service]}
metric raytide_service_upgrade_step: {level: alpha, type: gauge, labels: [namespace, ray_service, phase]}
metric raytide_service_upgrade_steps: {level: alpha, type: gauge, labels: [namespace, ray_service]}
metric raytide_services_left_to_kuberay: {level: alpha, type: gauge, labels: [namespace]}
output plan.gpus: {level: beta, type: integer}
output plan.groups: {level: beta, type: array}
output plan.groups[].gpus: {level: beta, type: integer}
output plan.groups[].minimum: {level: beta, type: integer}
output plan.groups[].name: {level: beta, type: string}
output plan.groups[].pods: {level: beta, type: integer}
output plan.groups[].rayGpus: {level: alpha, type: number}
output plan.groups[].replicas: {level: beta, type: integer}
output plan.groups[].runs: {level: beta, type: array}
output plan.groups[].runs[].count: {level: beta, type: integer}
output plan.groups[].runs[].kind: {level: beta, type: string}
output plan.groups[].runs[].labelSelector: {level: beta, type: object}
output plan.groups[].runs[].resources: {level: beta, type: object}
output plan.groups[].spare: {level: beta, type: integer}
output plan.onHead: {level: beta, type: array}
output plan.onHead[].count: {level: beta, type: integer}
output plan.onHead[].kind: {level: beta, type: string}
output plan.onHead[].labelSelector: {level: beta, type: object}
output plan.onHead[].resources: {level: beta, type: object}
output plan.rayGpus: {level: alpha, type: number}
output plan.replicas: {level: beta, type: object}
output plan.unserved: {level: beta, type: array}
output plan.unserved[].count: {level: beta, type: integer}
output plan.unserved[].kind: {level: beta, type: string}
output plan.unserved[].labelSelector: {level: beta, type: object}
output plan.unserved[].message: {level: beta, type: string}
output plan.unserved[].reason: {level: beta, type: string}
output plan.unserved[].resources: {level: beta, type: object}
output preflight.blocked: {level: beta, type: boolean}
output preflight.clusters: {level: beta, type: array}
output preflight.clusters[].authMode: {level: beta, type: string}
output preflight.clusters[].autoscalerNext: {level: beta, type: string}
output preflight.clusters[].autoscalerNow: {level: beta, type: string}
output preflight.clusters[].findings: {level: beta, type: array}
output preflight.clusters[].findings[].message: {level: beta, type: string}
output preflight.clusters[].findings[].severity: {level: beta, type: string}
output preflight.clusters[].name: {level: beta, type: string}
output preflight.clusters[].namespace: {level: beta, type: string}
output preflight.clusters[].staysOnKubeRay: {level: beta, type: boolean}
output preflight.crd: {level: beta, type: object}
output preflight.crd.featuresOff: {level: beta, type: array}
output preflight.crd.installed: {level: beta, type: string}
output preflight.crd.storesV1alpha1: {level: beta, type: boolean}
output preflight.kubeRayNamespaces: {level: beta, type: object}
output preflight.notes: {level: beta, type: array}
output preflight.rayCronJobs: {level: alpha, type: array}
output preflight.rayCronJobs[].findings: {level: alpha, type: array}
output preflight.rayCronJobs[].findings[].message: {level: alpha, type: string}
output preflight.rayCronJobs[].findings[].severity: {level: alpha, type: string}
output preflight.rayCronJobs[].name: {level: alpha, type: string}
output preflight.rayCronJobs[].namespace: {level: alpha, type: string}
output preflight.rayCronJobs[].staysOnKubeRay: {level: alpha, type: boolean}
output preflight.rayCronJobs[].takenOver: {level: alpha, type: boolean}
output preflight.rayCronJobs[].takeover: {level: alpha, type: string}
output preflight.rayJobs: {level: alpha, type: array}
output preflight.rayJobsRun: {level: alpha, type: string}
output preflight.rayJobs[].findings: {level: alpha, type: array}
output preflight.rayJobs[].findings[].message: {level: alpha, type: string}
output preflight.rayJobs[].findings[].severity: {level: alpha, type: string}
output preflight.rayJobs[].name: {level: alpha, type: string}
output preflight.rayJobs[].namespace: {level: alpha, type: string}
output preflight.rayJobs[].staysOnKubeRay: {level: alpha, type: boolean}
output preflight.rayJobs[].takenOver: {level: alpha, type: boolean}
output preflight.rayJobs[].takeover: {level: alpha, type: string}
output preflight.rayServiceCrd: {level: alpha, type: object}
output preflight.rayServiceCrd.featuresOff: {level: alpha, type: array}
output preflight.rayServiceCrd.installed: {level: alpha, type: string}
output preflight.rayServiceCrd.storesV1alpha1: {level: alpha, type: boolean}
output preflight.rayServices: {level: alpha, type: array}
output preflight.rayServicesRun: {level: alpha, type: string}
output preflight.rayServices[].findings: {level: alpha, type: array}
output preflight.rayServices[].findings[].message: {level: alpha, type: string}
output preflight.rayServices[].findings[].severity: {level: alpha, type: string}
output preflight.rayServices[].name: {level: alpha, type: string}
output preflight.rayServices[].namespace: {level: alpha, type: string}
output preflight.rayServices[].staysOnKubeRay: {level: alpha, type: boolean}
output preflight.rayServices[].takenOver: {level: alpha, type: boolean}
output preflight.rayServices[].takeover: {level: alpha, type: string}
output preflight.watchNamespaces: {level: beta, type: array}
output report.backedOff: {level: alpha, type: array}
output report.decisions: {level: alpha, type: array}
output report.decisions[].action: {level: alpha, type: string}
output report.decisions[].group: {level: alpha, type: string}
output report.decisions[].message: {level: alpha, type: string}
output report.decisions[].time: {level: alpha, type: string}
output report.groups: {level: alpha, type: array}
output report.groups[].awaited: {level: alpha, type: integer}
output report.groups[].busy: {level: alpha, type: integer}
output report.groups[].gpusAllocated: {level: alpha, type: number}
output report.groups[].gpusUsed: {level: alpha, type: number}
output report.groups[].idle: {level: alpha, type: integer}
output report.groups[].name: {level: alpha, type: string}
output report.problem: {level: alpha, type: string}
output report.requestMaker: {level: alpha, type: string}
output report.version: {level: alpha, type: integer}
output report.waiting: {level: alpha, type: array}
output report.waitingOmitted: {level: alpha, type: integer}
output report.waiting[].count: {level: alpha, type: integer}
output report.waiting[].groups: {level: alpha, type: array}
output report.waiting[].kind: {level: alpha, type: string}
output report.waiting[].labelSelector: {level: alpha, type: string}
output report.waiting[].message: {level: alpha, type: string}
output report.waiting[].placementGroup: {level: alpha, type: string}
output report.waiting[].reason: {level: alpha, type: string}
output report.waiting[].resources: {level: alpha, type: object}
output report.waiting[].since: {level: alpha, type: string}
output report.workers: {level: alpha, type: array}
output report.workersOmitted: {level: alpha, type: integer}
output report.workers[].detachedActor: {level: alpha, type: object}
output report.workers[].detachedActor.name: {level: alpha, type: string}
output report.workers[].detachedActor.since: {level: alpha, type: string}
output report.workers[].group: {level: alpha, type: string}
output report.workers[].heldBy: {level: alpha, type: array}
output report.workers[].idle: {level: alpha, type: string}
output report.workers[].idleSince: {level: alpha, type: string}
output report.workers[].message: {level: alpha, type: string}
output report.workers[].pod: {level: alpha, type: string}
output report.workers[].reason: {level: alpha, type: string}
output report.workers[].refused: {level: alpha, type: string}
output report.workers[].since: {level: alpha, type: string}
output simulate.clusters: {level: alpha, type: integer}
output simulate.runs: {level: alpha, type: array}
output simulate.runs[].gpuHours: {level: alpha, type: number}
output simulate.runs[].gpus: {level: alpha, type: integer}
output simulate.runs[].handOvers: {level: alpha, type: integer}
output simulate.runs[].idleTimeoutSeconds: {level: alpha, type: number}
output simulate.runs[].keepWarmSeconds: {level: alpha, type: integer}
output simulate.runs[].meanWaitSeconds: {level: alpha, type: number}
output simulate.runs[].p95WaitSeconds: {level: alpha, type: number}
output simulate.runs[].workerStarts: {level: alpha, type: integer}
output simulate.tasks: {level: alpha, type: integer}
output status-raycronjob.active: {level: alpha, type: array}
output status-raycronjob.ageSeconds: {level: alpha, type: integer}
output status-raycronjob.gpusHeld: {level: alpha, type: number}
output status-raycronjob.jobs: {level: alpha, type: array}
output status-raycronjob.kind: {level: alpha, type: string}
output status-raycronjob.lastScheduleTime: {level: alpha, type: string}
output status-raycronjob.lastSuccessfulTime: {level: alpha, type: string}
output status-raycronjob.missing: {level: alpha, type: array}
output status-raycronjob.name: {level: alpha, type: string}
output status-raycronjob.namespace: {level: alpha, type: string}
output status-raycronjob.nextScheduleTime: {level: alpha, type: string}
output status-raycronjob.problems: {level: alpha, type: array}
output status-raycronjob.problems[].advice: {level: alpha, type: string}
output status-raycronjob.problems[].cause: {level: alpha, type: string}
output status-raycronjob.problems[].holders: {level: alpha, type: array}
output status-raycronjob.problems[].hop: {level: alpha, type: string}
output status-raycronjob.problems[].reason: {level: alpha, type: string}
output status-raycronjob.problems[].seconds: {level: alpha, type: integer}
output status-raycronjob.schedule: {level: alpha, type: string}
output status-raycronjob.state: {level: alpha, type: string}
output status-raycronjob.timeZone: {level: alpha, type: string}
output status-rayjob.ageSeconds: {level: alpha, type: integer}
output status-rayjob.attempts: {level: alpha, type: integer}
output status-rayjob.cluster: {level: alpha, type: object}
output status-rayjob.deadlines: {level: alpha, type: array}
output status-rayjob.deadlines[].advice: {level: alpha, type: string}
output status-rayjob.deadlines[].cause: {level: alpha, type: string}
output status-rayjob.deadlines[].group: {level: alpha, type: string}
output status-rayjob.deadlines[].pods: {level: alpha, type: array}
output status-rayjob.deadlines[].reason: {level: alpha, type: string}
output status-rayjob.deadlines[].secondsLeft: {level: alpha, type: integer}
output status-rayjob.deadlines[].subject: {level: alpha, type: string}
output status-rayjob.deadlines[].time: {level: alpha, type: string}
output status-rayjob.gpusHeld: {level: alpha, type: number}
output status-rayjob.jobStatus: {level: alpha, type: string}
output status-rayjob.kind: {level: alpha, type: string}
output status-rayjob.maxAttempts: {level: alpha, type: integer}
output status-rayjob.message: {level: alpha, type: string}
output status-rayjob.missing: {level: alpha, type: array}
output status-rayjob.name: {level: alpha, type: string}
output status-rayjob.namespace: {level: alpha, type: string}
output status-rayjob.notices: {level: alpha, type: array}
output status-rayjob.notices[].advice: {level: alpha, type: string}
output status-rayjob.notices[].cause: {level: alpha, type: string}
output status-rayjob.notices[].reason: {level: alpha, type: string}
output status-rayjob.notices[].seconds: {level: alpha, type: integer}
output status-rayjob.notices[].subject: {level: alpha, type: string}
output status-rayjob.problems: {level: alpha, type: array}
output status-rayjob.problems[].advice: {level: alpha, type: string}
output status-rayjob.problems[].cause: {level: alpha, type: string}
output status-rayjob.problems[].holders: {level: alpha, type: array}
output status-rayjob.problems[].hop: {level: alpha, type: string}
output status-rayjob.problems[].reason: {level: alpha, type: string}
output status-rayjob.problems[].seconds: {level: alpha, type: integer}
output status-rayjob.rayClusterName: {level: alpha, type: string}
output status-rayjob.state: {level: alpha, type: string}
output status-rayservice.activeCluster: {level: alpha, type: object}
output status-rayservice.ageSeconds: {level: alpha, type: integer}
output status-rayservice.clusters: {level: alpha, type: array}
output status-rayservice.clusters[].applications: {level: alpha, type: array}
output status-rayservice.clusters[].applications[].deployments: {level: alpha, type: array}
output status-rayservice.clusters[].applications[].deployments[].message: {level: alpha, type: string}
output status-rayservice.clusters[].applications[].deployments[].name: {level: alpha, type: string}
output status-rayservice.clusters[].applications[].deployments[].running: {level: alpha, type: integer}
output status-rayservice.clusters[].applications[].deployments[].status: {level: alpha, type: string}
output status-rayservice.clusters[].applications[].deployments[].target: {level: alpha, type: integer}
output status-rayservice.clusters[].applications[].message: {level: alpha, type: string}
output status-rayservice.clusters[].applications[].name: {level: alpha, type: string}
output status-rayservice.clusters[].applications[].status: {level: alpha, type: string}
output status-rayservice.clusters[].gpusHeld: {level: alpha, type: number}
output status-rayservice.clusters[].inService: {level: alpha, type: boolean}
output status-rayservice.clusters[].name: {level: alpha, type: string}
output status-rayservice.clusters[].plannedWorkers: {level: alpha, type: object}
output status-rayservice.clusters[].role: {level: alpha, type: string}
output status-rayservice.clusters[].targetCapacity: {level: alpha, type: number}
output status-rayservice.clusters[].trafficRoutedPercent: {level: alpha, type: integer}
output status-rayservice.clusters[].workers: {level: alpha, type: integer}
output status-rayservice.deadlines: {level: alpha, type: array}
output status-rayservice.deadlines[].advice: {level: alpha, type: string}
output status-rayservice.deadlines[].cause: {level: alpha, type: string}
output status-rayservice.deadlines[].group: {level: alpha, type: string}
output status-rayservice.deadlines[].pods: {level: alpha, type: array}
output status-rayservice.deadlines[].reason: {level: alpha, type: string}
output status-rayservice.deadlines[].secondsLeft: {level: alpha, type: integer}
output status-rayservice.deadlines[].subject: {level: alpha, type: string}
output status-rayservice.deadlines[].time: {level: alpha, type: string}
output status-rayservice.endpoints: {level: alpha, type: integer}
output status-rayservice.gpusHeld: {level: alpha, type: number}
output status-rayservice.kind: {level: alpha, type: string}
output status-rayservice.missing: {level: alpha, type: array}
output status-rayservice.name: {level: alpha, type: string}
output status-rayservice.namespace: {level: alpha, type: string}
output status-rayservice.notices: {level: alpha, type: array}
output status-rayservice.notices[].advice: {level: alpha, type: string}
output status-rayservice.notices[].cause: {level: alpha, type: string}
output status-rayservice.notices[].reason: {level: alpha, type: string}
output status-rayservice.notices[].seconds: {level: alpha, type: integer}
output status-rayservice.notices[].subject: {level: alpha, type: string}
output status-rayservice.pendingCluster: {level: alpha, type: object}
output status-rayservice.problems: {level: alpha, type: array}
output status-rayservice.problems[].advice: {level: alpha, type: string}
output status-rayservice.problems[].cause: {level: alpha, type: string}
output status-rayservice.problems[].holders: {level: alpha, type: array}
output status-rayservice.problems[].hop: {level: alpha, type: string}
output status-rayservice.problems[].reason: {level: alpha, type: string}
output status-rayservice.problems[].seconds: {level: alpha, type: integer}
output status-rayservice.state: {level: alpha, type: string}
output status-rayservice.update: {level: alpha, type: object}
output status-rayservice.update.advice: {level: alpha, type: string}
output status-rayservice.update.cause: {level: alpha, type: string}
output status-rayservice.update.holders: {level: alpha, type: array}
output status-rayservice.update.hop: {level: alpha, type: string}
output status-rayservice.update.reason: {level: alpha, type: string}
output status-rayservice.update.seconds: {level: alpha, type: integer}
output status-rayservice.upgrade: {level: alpha, type: object}
output status-rayservice.upgrade.budget: {level: alpha, type: object}
output status-rayservice.upgrade.budget.devices: {level: alpha, type: object}
output status-rayservice.upgrade.budget.minAvailable: {level: alpha, type: number}
output status-rayservice.upgrade.budget.workers: {level: alpha, type: integer}
output status-rayservice.upgrade.phase: {level: alpha, type: string}
output status-rayservice.upgrade.seconds: {level: alpha, type: integer}
output status-rayservice.upgrade.step: {level: alpha, type: integer}
output status-rayservice.upgrade.steps: {level: alpha, type: integer}
output status-rayservice.upgrade.type: {level: alpha, type: string}
output status.ageSeconds: {level: beta, type: integer}
output status.autoscaler: {level: beta, type: string}
output status.conditions: {level: alpha, type: array}
output status.conditions[].lastTransitionTime: {level: alpha, type: string}
output status.conditions[].message: {level: alpha, type: string}
output status.conditions[].observedGeneration: {level: alpha, type: integer}
output status.conditions[].reason: {level: alpha, type: string}
output status.conditions[].status: {level: alpha, type: string}
output status.conditions[].type: {level: alpha, type: string}
output status.deadlines: {level: alpha, type: array}
output status.deadlines[].advice: {level: alpha, type: string}
output status.deadlines[].cause: {level: alpha, type: string}
output status.deadlines[].group: {level: alpha, type: string}
output status.deadlines[].pods: {level: alpha, type: array}
output status.deadlines[].reason: {level: alpha, type: string}
output status.deadlines[].secondsLeft: {level: alpha, type: integer}
output status.deadlines[].subject: {level: alpha, type: string}
output status.deadlines[].time: {level: alpha, type: string}
output status.decisions: {level: beta, type: array}
output status.decisions[].action: {level: beta, type: string}
output status.decisions[].group: {level: beta, type: string}
output status.decisions[].message: {level: beta, type: string}
output status.decisions[].time: {level: beta, type: string}
output status.gangs: {level: beta, type: array}
output status.gangs[].bound: {level: beta, type: integer}
output status.gangs[].message: {level: beta, type: string}
output status.gangs[].name: {level: beta, type: string}
output status.gangs[].placementGroup: {level: beta, type: string}
output status.gangs[].podGroup: {level: beta, type: string}
output status.gangs[].pods: {level: beta, type: integer}
output status.gangs[].ready: {level: beta, type: integer}
output status.gangs[].reason: {level: beta, type: string}
output status.gangs[].stage: {level: beta, type: string}
output status.gpusAllocated: {level: beta, type: number}
output status.gpusUsed: {level: beta, type: number}
output status.groups: {level: beta, type: array}
output status.groups[].busy: {level: beta, type: integer}
output status.groups[].desired: {level: beta, type: integer}
output status.groups[].gpusAllocated: {level: beta, type: number}
output status.groups[].gpusUsed: {level: beta, type: number}
output status.groups[].idle: {level: beta, type: integer}
output status.groups[].name: {level: beta, type: string}
output status.groups[].outdated: {level: alpha, type: integer}
output status.groups[].pods: {level: beta, type: integer}
output status.groups[].ready: {level: beta, type: integer}
output status.groups[].reason: {level: beta, type: string}
output status.keptWorkers: {level: alpha, type: array}
output status.keptWorkers[].advice: {level: alpha, type: string}
output status.keptWorkers[].cause: {level: alpha, type: string}
output status.keptWorkers[].deadline: {level: alpha, type: string}
output status.keptWorkers[].group: {level: alpha, type: string}
output status.keptWorkers[].heldBy: {level: alpha, type: array}
output status.keptWorkers[].pod: {level: alpha, type: string}
output status.keptWorkers[].reason: {level: alpha, type: string}
output status.keptWorkers[].seconds: {level: alpha, type: integer}
output status.missing: {level: beta, type: array}
output status.missingWorkers: {level: alpha, type: array}
output status.missingWorkers[].advice: {level: alpha, type: string}
output status.missingWorkers[].cause: {level: alpha, type: string}
output status.missingWorkers[].count: {level: alpha, type: integer}
output status.missingWorkers[].group: {level: alpha, type: string}
output status.missingWorkers[].holders: {level: alpha, type: array}
output status.missingWorkers[].hop: {level: alpha, type: string}
output status.missingWorkers[].kind: {level: alpha, type: string}
output status.missingWorkers[].labelSelector: {level: alpha, type: string}
output status.missingWorkers[].maker: {level: alpha, type: string}
output status.missingWorkers[].placementGroup: {level: alpha, type: string}
output status.missingWorkers[].reason: {level: alpha, type: string}
output status.missingWorkers[].resources: {level: alpha, type: object}
output status.missingWorkers[].seconds: {level: alpha, type: integer}
output status.name: {level: beta, type: string}
output status.namespace: {level: beta, type: string}
output status.notices: {level: alpha, type: array}
output status.notices[].advice: {level: alpha, type: string}
output status.notices[].cause: {level: alpha, type: string}
output status.notices[].reason: {level: alpha, type: string}
output status.notices[].seconds: {level: alpha, type: integer}
output status.notices[].subject: {level: alpha, type: string}
output status.problems: {level: alpha, type: array}
output status.problems[].advice: {level: alpha, type: string}
output status.problems[].cause: {level: alpha, type: string}
output status.problems[].holders: {level: alpha, type: array}
output status.problems[].hop: {level: alpha, type: string}
output status.problems[].reason: {level: alpha, type: string}
output status.problems[].seconds: {level: alpha, type: integer}
output status.state: {level: beta, type: string}
output status.updates: {level: alpha, type: array}
output status.updates[].advice: {level: alpha, type: string}
output status.updates[].cause: {level: alpha, type: string}
output status.updates[].group: {level: alpha, type: string}
output status.updates[].maxSurge: {level: alpha, type: integer}
output status.updates[].maxUnavailable: {level: alpha, type: integer}
output status.updates[].outdated: {level: alpha, type: integer}
output status.updates[].reason: {level: alpha, type: string}
output status.updates[].retiring: {level: alpha, type: integer}
output status.updates[].superseded: {level: alpha, type: integer}
output status.waiting: {level: beta, type: integer}
output status.waits: {level: alpha, type: array}
output status.waits[].advice: {level: alpha, type: string}
output status.waits[].cause: {level: alpha, type: string}
output status.waits[].count: {level: alpha, type: integer}
output status.waits[].group: {level: alpha, type: string}
output status.waits[].holders: {level: alpha, type: array}
output status.waits[].hop: {level: alpha, type: string}
output status.waits[].kind: {level: alpha, type: string}
output status.waits[].labelSelector: {level: alpha, type: string}
output status.waits[].maker: {level: alpha, type: string}
output status.waits[].placementGroup: {level: alpha, type: string}
output status.waits[].reason: {level: alpha, type: string}
output status.waits[].resources: {level: alpha, type: object}
output status.waits[].seconds: {level: alpha, type: integer}
output top.name: {level: alpha, type: string}
output top.status: {level: alpha, type: object}
output top.status.conditions: {level: alpha, type: array}
output top.status.conditions[].lastTransitionTime: {level: alpha, type: string}
output top.status.conditions[].message: {level: alpha, type: string}
output top.status.conditions[].observedGeneration: {level: alpha, type: integer}
output top.status.conditions[].reason: {level: alpha, type: string}
output top.status.conditions[].status: {level: alpha, type: string}
output top.status.conditions[].type: {level: alpha, type: string}
output top.status.freeGPUs: {level: alpha, type: number}
output top.status.gpus: {level: alpha, type: object}
output top.status.gpus.busy: {level: alpha, type: number}
output top.status.gpus.other: {level: alpha, type: number}
output top.status.gpus.pinned: {level: alpha, type: number}
output top.status.gpus.starting: {level: alpha, type: number}
output top.status.gpus.warm: {level: alpha, type: number}
output top.status.namespaces: {level: alpha, type: array}
output top.status.namespaces[].gpuHours: {level: alpha, type: object}
output top.status.namespaces[].gpuHours.busy: {level: alpha, type: number}
output top.status.namespaces[].gpuHours.other: {level: alpha, type: number}
output top.status.namespaces[].gpuHours.pinned: {level: alpha, type: number}
output top.status.namespaces[].gpuHours.starting: {level: alpha, type: number}
output top.status.namespaces[].gpuHours.warm: {level: alpha, type: number}
output top.status.namespaces[].gpus: {level: alpha, type: object}
output top.status.namespaces[].gpus.busy: {level: alpha, type: number}
output top.status.namespaces[].gpus.other: {level: alpha, type: number}
output top.status.namespaces[].gpus.pinned: {level: alpha, type: number}
output top.status.namespaces[].gpus.starting: {level: alpha, type: number}
output top.status.namespaces[].gpus.warm: {level: alpha, type: number}
output top.status.namespaces[].namespace: {level: alpha, type: string}
output top.status.namespaces[].share: {level: alpha, type: string}
output top.status.namespaces[].waitingGPUs: {level: alpha, type: number}
output top.status.nodes: {level: alpha, type: integer}
output top.status.observedGeneration: {level: alpha, type: integer}
output top.status.pinned: {level: alpha, type: array}
output top.status.pinned[].actor: {level: alpha, type: string}
output top.status.pinned[].gpus: {level: alpha, type: number}
output top.status.pinned[].namespace: {level: alpha, type: string}
output top.status.pinned[].pod: {level: alpha, type: string}
output top.status.pinned[].rayCluster: {level: alpha, type: string}
output top.status.pinned[].reason: {level: alpha, type: string}
output top.status.pinned[].since: {level: alpha, type: string}
output top.status.totalGPUs: {level: alpha, type: number}
output top.status.waiting: {level: alpha, type: array}
output top.status.waitingGPUs: {level: alpha, type: number}
output top.status.waiting[].gpus: {level: alpha, type: number}
output top.status.waiting[].message: {level: alpha, type: string}
output top.status.waiting[].namespace: {level: alpha, type: string}
output top.status.waiting[].pod: {level: alpha, type: string}
output top.status.waiting[].rayCluster: {level: alpha, type: string}
output top.status.waiting[].reason: {level: alpha, type: string}
output top.status.waiting[].since: {level: alpha, type: string}
output top.warnings: {level: alpha, type: array}
output why-raycronjob.active: {level: alpha, type: array}
output why-raycronjob.ageSeconds: {level: alpha, type: integer}
output why-raycronjob.gpusHeld: {level: alpha, type: number}
output why-raycronjob.jobs: {level: alpha, type: array}
output why-raycronjob.kind: {level: alpha, type: string}
output why-raycronjob.lastScheduleTime: {level: alpha, type: string}
output why-raycronjob.lastSuccessfulTime: {level: alpha, type: string}
output why-raycronjob.missing: {level: alpha, type: array}
output why-raycronjob.name: {level: alpha, type: string}
output why-raycronjob.namespace: {level: alpha, type: string}
output why-raycronjob.nextScheduleTime: {level: alpha, type: string}
output why-raycronjob.problems: {level: alpha, type: array}
output why-raycronjob.problems[].advice: {level: alpha, type: string}
output why-raycronjob.problems[].cause: {level: alpha, type: string}
output why-raycronjob.problems[].holders: {level: alpha, type: array}
output why-raycronjob.problems[].hop: {level: alpha, type: string}
output why-raycronjob.problems[].reason: {level: alpha, type: string}
output why-raycronjob.problems[].seconds: {level: alpha, type: integer}
output why-raycronjob.schedule: {level: alpha, type: string}
output why-raycronjob.state: {level: alpha, type: string}
output why-raycronjob.timeZone: {level: alpha, type: string}
output why-rayjob.ageSeconds: {level: alpha, type: integer}
output why-rayjob.attempts: {level: alpha, type: integer}
output why-rayjob.cluster: {level: alpha, type: object}
output why-rayjob.deadlines: {level: alpha, type: array}
output why-rayjob.deadlines[].advice: {level: alpha, type: string}
output why-rayjob.deadlines[].cause: {level: alpha, type: string}
output why-rayjob.deadlines[].group: {level: alpha, type: string}
output why-rayjob.deadlines[].pods: {level: alpha, type: array}
output why-rayjob.deadlines[].reason: {level: alpha, type: string}
output why-rayjob.deadlines[].secondsLeft: {level: alpha, type: integer}
output why-rayjob.deadlines[].subject: {level: alpha, type: string}
output why-rayjob.deadlines[].time: {level: alpha, type: string}
output why-rayjob.gpusHeld: {level: alpha, type: number}
output why-rayjob.jobStatus: {level: alpha, type: string}
output why-rayjob.kind: {level: alpha, type: string}
output why-rayjob.maxAttempts: {level: alpha, type: integer}
output why-rayjob.message: {level: alpha, type: string}
output why-rayjob.missing: {level: alpha, type: array}
output why-rayjob.name: {level: alpha, type: string}
output why-rayjob.namespace: {level: alpha, type: string}
output why-rayjob.notices: {level: alpha, type: array}
output why-rayjob.notices[].advice: {level: alpha, type: string}
output why-rayjob.notices[].cause: {level: alpha, type: string}
output why-rayjob.notices[].reason: {level: alpha, type: string}
output why-rayjob.notices[].seconds: {level: alpha, type: integer}
output why-rayjob.notices[].subject: {level: alpha, type: string}
output why-rayjob.problems: {level: alpha, type: array}
output why-rayjob.problems[].advice: {level: alpha, type: string}
output why-rayjob.problems[].cause: {level: alpha, type: string}
output why-rayjob.problems[].holders: {level: alpha, type: array}
output why-rayjob.problems[].hop: {level: alpha, type: string}
output why-rayjob.problems[].reason: {level: alpha, type: string}
output why-rayjob.problems[].seconds: {level: alpha, type: integer}
output why-rayjob.rayClusterName: {level: alpha, type: string}
output why-rayjob.state: {level: alpha, type: string}
output why-rayservice.activeCluster: {level: alpha, type: object}
output why-rayservice.ageSeconds: {level: alpha, type: integer}
output why-rayservice.clusters: {level: alpha, type: array}
output why-rayservice.clusters[].applications: {level: alpha, type: array}
output why-rayservice.clusters[].applications[].deployments: {level: alpha, type: array}
output why-rayservice.clusters[].applications[].deployments[].message: {level: alpha, type: string}
output why-rayservice.clusters[].applications[].deployments[].name: {level: alpha, type: string}
output why-rayservice.clusters[].applications[].deployments[].running: {level: alpha, type: integer}
output why-rayservice.clusters[].applications[].deployments[].status: {level: alpha, type: string}
output why-rayservice.clusters[].applications[].deployments[].target: {level: alpha, type: integer}
output why-rayservice.clusters[].applications[].message: {level: alpha, type: string}
output why-rayservice.clusters[].applications[].name: {level: alpha, type: string}
output why-rayservice.clusters[].applications[].status: {level: alpha, type: string}
output why-rayservice.clusters[].gpusHeld: {level: alpha, type: number}
output why-rayservice.clusters[].inService: {level: alpha, type: boolean}
output why-rayservice.clusters[].name: {level: alpha, type: string}
output why-rayservice.clusters[].plannedWorkers: {level: alpha, type: object}
output why-rayservice.clusters[].role: {level: alpha, type: string}
output why-rayservice.clusters[].targetCapacity: {level: alpha, type: number}
output why-rayservice.clusters[].trafficRoutedPercent: {level: alpha, type: integer}
output why-rayservice.clusters[].workers: {level: alpha, type: integer}
output why-rayservice.deadlines: {level: alpha, type: array}
output why-rayservice.deadlines[].advice: {level: alpha, type: string}
output why-rayservice.deadlines[].cause: {level: alpha, type: string}
output why-rayservice.deadlines[].group: {level: alpha, type: string}
output why-rayservice.deadlines[].pods: {level: alpha, type: array}
output why-rayservice.deadlines[].reason: {level: alpha, type: string}
output why-rayservice.deadlines[].secondsLeft: {level: alpha, type: integer}
output why-rayservice.deadlines[].subject: {level: alpha, type: string}
output why-rayservice.deadlines[].time: {level: alpha, type: string}
output why-rayservice.endpoints: {level: alpha, type: integer}
output why-rayservice.gpusHeld: {level: alpha, type: number}
output why-rayservice.kind: {level: alpha, type: string}
output why-rayservice.missing: {level: alpha, type: array}
output why-rayservice.name: {level: alpha, type: string}
output why-rayservice.namespace: {level: alpha, type: string}
output why-rayservice.notices: {level: alpha, type: array}
output why-rayservice.notices[].advice: {level: alpha, type: string}
output why-rayservice.notices[].cause: {level: alpha, type: string}
output why-rayservice.notices[].reason: {level: alpha, type: string}
output why-rayservice.notices[].seconds: {level: alpha, type: integer}
output why-rayservice.notices[].subject: {level: alpha, type: string}
output why-rayservice.pendingCluster: {level: alpha, type: object}
output why-rayservice.problems: {level: alpha, type: array}
output why-rayservice.problems[].advice: {level: alpha, type: string}
output why-rayservice.problems[].cause: {level: alpha, type: string}
output why-rayservice.problems[].holders: {level: alpha, type: array}
output why-rayservice.problems[].hop: {level: alpha, type: string}
output why-rayservice.problems[].reason: {level: alpha, type: string}
output why-rayservice.problems[].seconds: {level: alpha, type: integer}
output why-rayservice.state: {level: alpha, type: string}
output why-rayservice.update: {level: alpha, type: object}
output why-rayservice.update.advice: {level: alpha, type: string}
output why-rayservice.update.cause: {level: alpha, type: string}
output why-rayservice.update.holders: {level: alpha, type: array}
output why-rayservice.update.hop: {level: alpha, type: string}
output why-rayservice.update.reason: {level: alpha, type: string}
output why-rayservice.update.seconds: {level: alpha, type: integer}
output why-rayservice.upgrade: {level: alpha, type: object}
output why-rayservice.upgrade.budget: {level: alpha, type: object}
output why-rayservice.upgrade.budget.devices: {level: alpha, type: object}
output why-rayservice.upgrade.budget.minAvailable: {level: alpha, type: number}
output why-rayservice.upgrade.budget.workers: {level: alpha, type: integer}
output why-rayservice.upgrade.phase: {level: alpha, type: string}
output why-rayservice.upgrade.seconds: {level: alpha, type: integer}
output why-rayservice.upgrade.step: {level: alpha, type: integer}
output why-rayservice.upgrade.steps: {level: alpha, type: integer}
output why-rayservice.upgrade.type: {level: alpha, type: string}
output why.deadlines: {level: alpha, type: array}
output why.deadlines[].advice: {level: alpha, type: string}
output why.deadlines[].cause: {level: alpha, type: string}
output why.deadlines[].group: {level: alpha, type: string}
output why.deadlines[].pods: {level: alpha, type: array}
output why.deadlines[].reason: {level: alpha, type: string}
output why.deadlines[].secondsLeft: {level: alpha, type: integer}
output why.deadlines[].subject: {level: alpha, type: string}
output why.deadlines[].time: {level: alpha, type: string}
output why.keptWorkers: {level: beta, type: array}
output why.keptWorkers[].advice: {level: beta, type: string}
output why.keptWorkers[].cause: {level: beta, type: string}
output why.keptWorkers[].deadline: {level: alpha, type: string}
output why.keptWorkers[].group: {level: beta, type: string}
output why.keptWorkers[].heldBy: {level: alpha, type: array}
output why.keptWorkers[].pod: {level: beta, type: string}
output why.keptWorkers[].reason: {level: beta, type: string}
output why.keptWorkers[].seconds: {level: beta, type: integer}
output why.missing: {level: beta, type: array}
output why.missingWorkers: {level: alpha, type: array}
output why.missingWorkers[].advice: {level: alpha, type: string}
output why.missingWorkers[].cause: {level: alpha, type: string}
output why.missingWorkers[].count: {level: alpha, type: integer}
output why.missingWorkers[].group: {level: alpha, type: string}
output why.missingWorkers[].holders: {level: alpha, type: array}
output why.missingWorkers[].hop: {level: alpha, type: string}
output why.missingWorkers[].kind: {level: alpha, type: string}
output why.missingWorkers[].labelSelector: {level: alpha, type: string}
output why.missingWorkers[].maker: {level: alpha, type: string}
output why.missingWorkers[].placementGroup: {level: alpha, type: string}
output why.missingWorkers[].reason: {level: alpha, type: string}
output why.missingWorkers[].resources: {level: alpha, type: object}
output why.missingWorkers[].seconds: {level: alpha, type: integer}
output why.name: {level: beta, type: string}
output why.namespace: {level: beta, type: string}
output why.notices: {level: alpha, type: array}
output why.notices[].advice: {level: alpha, type: string}
output why.notices[].cause: {level: alpha, type: string}
output why.notices[].reason: {level: alpha, type: string}
output why.notices[].seconds: {level: alpha, type: integer}
output why.notices[].subject: {level: alpha, type: string}
output why.problems: {level: beta, type: array}
output why.problems[].advice: {level: beta, type: string}
output why.problems[].cause: {level: beta, type: string}
output why.problems[].holders: {level: alpha, type: array}
output why.problems[].hop: {level: beta, type: string}
output why.problems[].reason: {level: beta, type: string}
output why.problems[].seconds: {level: beta, type: integer}
output why.updates: {level: alpha, type: array}
output why.updates[].advice: {level: alpha, type: string}
output why.updates[].cause: {level: alpha, type: string}
output why.updates[].group: {level: alpha, type: string}
output why.updates[].maxSurge: {level: alpha, type: integer}
output why.updates[].maxUnavailable: {level: alpha, type: integer}
output why.updates[].outdated: {level: alpha, type: integer}
output why.updates[].reason: {level: alpha, type: string}
output why.updates[].retiring: {level: alpha, type: integer}
output why.updates[].superseded: {level: alpha, type: integer}
output why.waiting: {level: beta, type: array}
output why.waiting[].advice: {level: beta, type: string}
output why.waiting[].cause: {level: beta, type: string}
output why.waiting[].count: {level: beta, type: integer}
output why.waiting[].group: {level: beta, type: string}
output why.waiting[].holders: {level: alpha, type: array}
output why.waiting[].hop: {level: beta, type: string}
output why.waiting[].kind: {level: beta, type: string}
output why.waiting[].labelSelector: {level: beta, type: string}
output why.waiting[].maker: {level: alpha, type: string}
output why.waiting[].placementGroup: {level: beta, type: string}
output why.waiting[].reason: {level: beta, type: string}
output why.waiting[].resources: {level: beta, type: object}
output why.waiting[].seconds: {level: beta, type: integer}
python raytide.packing.demand.Demand: {level: beta, type: class}
python raytide.packing.demand.Demand(distrusted): {level: beta, type: argument, default: frozenset()}
python raytide.packing.demand.Demand(gangs): {level: beta, type: argument, default: ()}
python raytide.packing.demand.Demand(requested): {level: beta, type: argument, default: '{}'}
python raytide.packing.demand.Demand(tasks): {level: beta, type: argument, default: '{}'}
python raytide.packing.demand.Demand.distrusted: {level: beta, type: attribute}
python raytide.packing.demand.Demand.gangs: {level: beta, type: attribute}
python raytide.packing.demand.Demand.requested: {level: beta, type: attribute}
python raytide.packing.demand.Demand.tasks: {level: beta, type: attribute}
python raytide.packing.demand.Gang: {level: beta, type: class}
python raytide.packing.demand.Gang(bundles): {level: beta, type: argument, position: 3, required: true}
python raytide.packing.demand.Gang(id): {level: beta, type: argument, position: 1, required: true}
python raytide.packing.demand.Gang(strategy): {level: beta, type: argument, position: 2, required: true}
python raytide.packing.demand.Gang.bundles: {level: beta, type: attribute}
python raytide.packing.demand.Gang.id: {level: beta, type: attribute}
python raytide.packing.demand.Gang.strategy: {level: beta, type: attribute}
python raytide.packing.demand.LabelRule: {level: beta, type: class}
python raytide.packing.demand.LabelRule(key): {level: beta, type: argument, position: 1, required: true}
python raytide.packing.demand.LabelRule(negated): {level: beta, type: argument, position: 3, default: 'False'}
python raytide.packing.demand.LabelRule(values): {level: beta, type: argument, position: 2, required: true}
python raytide.packing.demand.LabelRule.key: {level: beta, type: attribute}
python raytide.packing.demand.LabelRule.negated: {level: beta, type: attribute}
python raytide.packing.demand.LabelRule.values: {level: beta, type: attribute}
python raytide.packing.demand.STRICT_PACK: {level: beta, type: constant, default: STRICT_PACK}
python raytide.packing.demand.STRICT_SPREAD: {level: beta, type: constant, default: STRICT_SPREAD}
python raytide.packing.demand.Shape: {level: beta, type: class}
python raytide.packing.demand.Shape(amounts): {level: beta, type: argument, position: 1, required: true}
python raytide.packing.demand.Shape(selectors): {level: beta, type: argument, position: 2, default: '((),)'}
python raytide.packing.demand.Shape.amount: {level: beta, type: method}
python raytide.packing.demand.Shape.amount(resource): {level: beta, type: argument, position: 1, required: true}
python raytide.packing.demand.Shape.amounts: {level: beta, type: attribute}
python raytide.packing.demand.Shape.of: {level: beta, type: method}
python raytide.packing.demand.Shape.of(amounts): {level: beta, type: argument, position: 1, required: true}
python raytide.packing.demand.Shape.of(selectors): {level: beta, type: argument, position: 2, default: ()}
python raytide.packing.demand.Shape.resources: {level: beta, type: method}
python raytide.packing.demand.Shape.selectors: {level: beta, type: attribute}
python raytide.packing.demand.UNIT: {level: beta, type: constant, default: 10000}
python raytide.packing.demand.matches: {level: beta, type: function}
python raytide.packing.demand.matches(labels): {level: beta, type: argument, position: 2, required: true}
python raytide.packing.demand.matches(selector): {level: beta, type: argument, position: 1, required: true}
python raytide.packing.demand.to_units: {level: beta, type: function}
python raytide.packing.demand.to_units(amounts): {level: beta, type: argument, position: 1, required: true}
python raytide.packing.demand.written: {level: beta, type: function}
python raytide.packing.demand.written(selector): {level: beta, type: argument, position: 1, required: true}
python raytide.packing.planner.plan: {level: beta, type: function}
python raytide.packing.planner.plan().doubtful: {level: beta, type: attribute}
python raytide.packing.planner.plan().gang_workers: {level: beta, type: method}
python raytide.packing.planner.plan().incidental: {level: beta, type: attribute}
python raytide.packing.planner.plan().launches: {level: beta, type: attribute}
python raytide.packing.planner.plan().placements: {level: beta, type: attribute}
python raytide.packing.planner.plan().placements[].node: {level: beta, type: attribute}
python raytide.packing.planner.plan().placements[].shares: {level: beta, type: attribute}
python raytide.packing.planner.plan().placements[].shares[].amount: {level: beta, type: attribute}
python raytide.packing.planner.plan().placements[].shares[].gang: {level: beta, type: attribute}
python raytide.packing.planner.plan().placements[].shares[].shape: {level: beta, type: attribute}
python raytide.packing.planner.plan().request_launches: {level: alpha, type: attribute}
python raytide.packing.planner.plan().requested: {level: alpha, type: attribute}
python raytide.packing.planner.plan().spare_launches: {level: alpha, type: attribute}
python raytide.packing.planner.plan().spares: {level: beta, type: attribute}
python raytide.packing.planner.plan().waiting: {level: beta, type: attribute}
python raytide.packing.planner.plan().waiting[].cause: {level: beta, type: attribute}
python raytide.packing.planner.plan().waiting[].cause.message: {level: beta, type: attribute}
python raytide.packing.planner.plan().waiting[].cause.reason: {level: beta, type: attribute}
python raytide.packing.planner.plan().waiting[].count: {level: beta, type: attribute}
python raytide.packing.planner.plan().waiting[].gang: {level: beta, type: attribute}
python raytide.packing.planner.plan().waiting[].groups: {level: beta, type: attribute}
python raytide.packing.planner.plan().waiting[].kind: {level: beta, type: attribute}
python raytide.packing.planner.plan().waiting[].shape: {level: beta, type: attribute}
python raytide.packing.planner.plan().workers: {level: beta, type: attribute}
python raytide.packing.planner.plan(demand): {level: beta, type: argument, position: 2, required: true}
python raytide.packing.planner.plan(supply): {level: beta, type: argument, position: 1, required: true}
python raytide.packing.supply.Node: {level: beta, type: class}
python raytide.packing.supply.Node(free): {level: beta, type: argument, required: true}
python raytide.packing.supply.Node(gangs): {level: beta, type: argument, default: frozenset()}
python raytide.packing.supply.Node(group): {level: beta, type: argument, default: ''''''}
python raytide.packing.supply.Node(labels): {level: beta, type: argument, default: '{}'}
python raytide.packing.supply.Node(state): {level: beta, type: argument, required: true}
python raytide.packing.supply.Node(total): {level: beta, type: argument, required: true}
python raytide.packing.supply.Node(worker): {level: beta, type: argument, default: ''''''}
python raytide.packing.supply.Node.free: {level: beta, type: attribute}
python raytide.packing.supply.Node.gangs: {level: beta, type: attribute}
python raytide.packing.supply.Node.group: {level: beta, type: attribute}
python raytide.packing.supply.Node.labels: {level: beta, type: attribute}
python raytide.packing.supply.Node.running: {level: beta, type: attribute}
python raytide.packing.supply.Node.state: {level: beta, type: attribute}
python raytide.packing.supply.Node.total: {level: beta, type: attribute}
python raytide.packing.supply.Node.worker: {level: beta, type: attribute}
python raytide.packing.supply.Offer: {level: beta, type: class}
python raytide.packing.supply.Offer(backed_off): {level: beta, type: argument, default: 'False'}
python raytide.packing.supply.Offer(card_share): {level: beta, type: argument, default: 'Fraction(1, 1)'}
python raytide.packing.supply.Offer(cost): {level: beta, type: argument, default: None}
python raytide.packing.supply.Offer(headroom): {level: beta, type: argument, required: true}
python raytide.packing.supply.Offer(hosts): {level: beta, type: argument, default: '1'}
python raytide.packing.supply.Offer(labels): {level: beta, type: argument, default: '{}'}
python raytide.packing.supply.Offer(max_replicas): {level: beta, type: argument, required: true}
python raytide.packing.supply.Offer(name): {level: beta, type: argument, required: true}
python raytide.packing.supply.Offer(priority): {level: beta, type: argument, default: '0'}
python raytide.packing.supply.Offer(resources): {level: beta, type: argument, required: true}
python raytide.packing.supply.Offer(spare): {level: beta, type: argument, default: '0'}
python raytide.packing.supply.Offer.backed_off: {level: beta, type: attribute}
python raytide.packing.supply.Offer.card_share: {level: beta, type: attribute}
python raytide.packing.supply.Offer.cost: {level: beta, type: attribute}
python raytide.packing.supply.Offer.gpus: {level: beta, type: attribute}
python raytide.packing.supply.Offer.headroom: {level: beta, type: attribute}
python raytide.packing.supply.Offer.hosts: {level: beta, type: attribute}
python raytide.packing.supply.Offer.labels: {level: beta, type: attribute}
python raytide.packing.supply.Offer.max_replicas: {level: beta, type: attribute}
python raytide.packing.supply.Offer.name: {level: beta, type: attribute}
python raytide.packing.supply.Offer.priority: {level: beta, type: attribute}
python raytide.packing.supply.Offer.replica: {level: beta, type: method}
python raytide.packing.supply.Offer.replica(state): {level: beta, type: argument, position: 2, default: '<State.ORDERED: 3>'}
python raytide.packing.supply.Offer.replica(worker): {level: beta, type: argument, position: 1, required: true}
python raytide.packing.supply.Offer.replica_gpu_units: {level: alpha, type: attribute}
python raytide.packing.supply.Offer.replica_gpus: {level: beta, type: attribute}
python raytide.packing.supply.Offer.resources: {level: beta, type: attribute}
python raytide.packing.supply.Offer.spare: {level: beta, type: attribute}
python raytide.packing.supply.State: {level: beta, type: class}
python raytide.packing.supply.State.BUSY: {level: beta, type: constant}
python raytide.packing.supply.State.DRAINING: {level: beta, type: constant}
python raytide.packing.supply.State.IDLE: {level: beta, type: constant}
python raytide.packing.supply.State.ORDERED: {level: beta, type: constant}
python raytide.packing.supply.State.STALLED: {level: beta, type: constant}
python raytide.packing.supply.State.STARTING: {level: beta, type: constant}
python raytide.packing.supply.Supply: {level: beta, type: class}
python raytide.packing.supply.Supply(gpu_cap): {level: beta, type: argument, default: None}
python raytide.packing.supply.Supply(launch_budget): {level: beta, type: argument, default: None}
python raytide.packing.supply.Supply(nodes): {level: beta, type: argument, default: ()}
python raytide.packing.supply.Supply(offers): {level: beta, type: argument, required: true}
python raytide.packing.supply.Supply(pod_headroom): {level: beta, type: argument, default: None}
python raytide.packing.supply.Supply(request_gpu_cap): {level: alpha, type: argument, default: None}
python raytide.packing.supply.Supply.after: {level: beta, type: method}
python raytide.packing.supply.Supply.after(launches): {level: beta, type: argument, position: 1, required: true}
python raytide.packing.supply.Supply.closed: {level: beta, type: method}
python raytide.packing.supply.Supply.gpu_cap: {level: beta, type: attribute}
python raytide.packing.supply.Supply.gpu_units_left: {level: alpha, type: method}
python raytide.packing.supply.Supply.gpus_left: {level: beta, type: method}
python raytide.packing.supply.Supply.launch_budget: {level: beta, type: attribute}
python raytide.packing.supply.Supply.nodes: {level: beta, type: attribute}
python raytide.packing.supply.Supply.offers: {level: beta, type: attribute}
python raytide.packing.supply.Supply.pod_headroom: {level: beta, type: attribute}
python raytide.packing.supply.Supply.pods_of: {level: beta, type: method}
python raytide.packing.supply.Supply.pods_of(launches): {level: beta, type: argument, position: 1, required: true}
python raytide.packing.supply.Supply.request_gpu_cap: {level: alpha, type: attribute}
python raytide.packing.supply.Supply.with_no_spares: {level: beta, type: method}
value admissionPolicy: {level: beta, type: object, closed: true}
value admissionPolicy.enabled: {level: beta, type: boolean, default: true}
value admissionPolicy.mutate: {level: alpha, type: boolean}
value admissionPolicy.remove: {level: alpha, type: boolean}
value affinity: {level: stable, type: object}
value batchScheduler: {level: beta, enum: ['', none, volcano, scheduler-plugins, kai-scheduler, yunikorn]}
value clusterDomain: {level: stable, type: string, pattern: '^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$', default: cluster.local}
value concurrency: {level: stable, type: integer, minimum: 1, maximum: 256, default: 16}
value defaultAuthMode: {level: stable, enum: [token, disabled], default: token}
value enabled: {level: stable, type: boolean}
value global: {level: stable, type: object}
value gpuPools: {level: alpha, type: object, closed: true}
value gpuPools.run: {level: alpha, enum: [auto, always, never], default: auto}
value gpuProfile: {level: beta, type: object, closed: true}
value gpuProfile.cardMemory: {level: beta, type: integer, minimum: 1, maximum: 1048576}
value gpuProfile.coresResource: {level: beta, type: string, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$'}
value gpuProfile.countResource: {level: beta, type: string, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$'}
value gpuProfile.deviceClassName: {level: alpha, type: string, pattern: '^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$'}
value gpuProfile.memoryResource: {level: beta, type: string, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$'}
value gpuProfile.memoryUnit: {level: beta, type: integer, minimum: 1, maximum: 1048576}
value gpuProfile.preset: {level: beta, enum: [hami.io, hami, volcano-vgpu, device-plugin, dra, custom], default: hami.io}
value gpuProfile.schedulerName: {level: beta, type: string, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$'}
value gpuProfile.typeAnnotation: {level: beta, type: string, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$'}
value gpuProfile.typeNodeLabel: {level: beta, type: string, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$'}
value image: {level: stable, type: object, closed: true}
value image.pullPolicy: {level: stable, enum: [Always, IfNotPresent, Never], default: IfNotPresent}
value image.repository: {level: stable, type: string, pattern: ^\S+$, default: raytide}
value image.tag: {level: stable, type: string, pattern: '^([A-Za-z0-9_][A-Za-z0-9_.-]*(@sha256:[0-9a-f]{64})?)?$'}
value imagePullSecrets: {level: stable, type: array, uniqueItems: true}
value imagePullSecrets[]: {level: stable, type: string, pattern: '^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$'}
value logLevel: {level: stable, enum: [debug, info, warning, error], default: info}
value monitoring: {level: stable, type: object, closed: true}
value monitoring.dashboard: {level: beta, type: object, closed: true}
value monitoring.dashboard.annotations: {level: beta, type: object}
value monitoring.dashboard.annotations{}: {level: beta, type: string}
value monitoring.dashboard.enabled: {level: beta, type: boolean, default: false}
value monitoring.dashboard.labels: {level: beta, type: object, default: {grafana_dashboard: '1'}}
value monitoring.dashboard.labels{}: {level: beta, type: string}
value monitoring.interval: {level: stable, type: string, pattern: '^([0-9]+h)?([0-9]+m)?([0-9]+s)?$'}
value monitoring.labels: {level: stable, type: object}
value monitoring.labels{}: {level: stable, type: string}
value monitoring.podMonitors: {level: stable, type: object, closed: true}
value monitoring.podMonitors.autoscaler: {level: stable, type: boolean, default: false}
value monitoring.podMonitors.ray: {level: stable, type: boolean, default: false}
value monitoring.rules: {level: beta, type: object, closed: true}
value monitoring.rules.enabled: {level: beta, type: boolean, default: false}
value monitoring.rules.omit: {level: beta, type: array, uniqueItems: true}
value monitoring.rules.omit[]: {level: beta, type: string}
value monitoring.rules.runbookUrl: {level: beta, type: string, pattern: '^(https?://[^\s#]+)?$'}
value monitoring.scrapeAnnotations: {level: stable, type: boolean, default: false}
value monitoring.serviceMonitor: {level: stable, type: object, closed: true}
value monitoring.serviceMonitor.enabled: {level: stable, type: boolean, default: false}
value nodeSelector: {level: stable, type: object}
value nodeSelector{}: {level: stable, type: string}
value podAnnotations: {level: stable, type: object}
value podAnnotations{}: {level: stable, type: string}
value podLabels: {level: stable, type: object}
value podLabels{}: {level: stable, type: string}
value prePull: {level: alpha, type: object, closed: true}
value prePull.images: {level: alpha, type: array, maxItems: 32}
value prePull.images[]: {level: alpha, type: string, pattern: '^[^\s]+$'}
value prePull.nodeSelector: {level: alpha, type: object}
value prePull.nodeSelector{}: {level: alpha, type: string}
value prePull.setRunAsUser: {level: alpha, type: boolean, default: true}
value prePull.tolerations: {level: alpha, type: array, default: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]}
value prePull.tolerations[]: {level: alpha, type: object}
value priorityClassName: {level: stable, type: string}
value rayJobs: {level: alpha, type: object, closed: true}
value rayJobs.deleteAfterFinish: {level: alpha, type: boolean, default: false}
value rayJobs.run: {level: alpha, enum: [auto, always, never], default: auto}
value rayJobs.statusCheckTimeoutSeconds: {level: alpha, type: integer, minimum: 1, maximum: 2147483647, default: 300}
value rayServices: {level: alpha, type: object, closed: true}
value rayServices.run: {level: alpha, enum: [auto, always, never], default: auto}
value rbac: {level: stable, type: object, closed: true}
value rbac.create: {level: stable, type: boolean, default: true}
value rbac.tenantRoles: {level: alpha, type: boolean}
value replicas: {level: stable, type: integer, minimum: 0, default: 1}
value resources: {level: stable, type: object, default: {requests: {cpu: 100m, memory: 192Mi}, limits: {memory: 1Gi}}}
value serviceAccount: {level: stable, type: object, closed: true}
value serviceAccount.annotations: {level: stable, type: object}
value serviceAccount.annotations{}: {level: stable, type: string}
value serviceAccount.create: {level: stable, type: boolean, default: true}
value serviceAccount.name: {level: stable, type: string}
value setSeccompProfile: {level: alpha, type: boolean, default: true}
value sidecar: {level: stable, type: object, closed: true}
value sidecar.image: {level: stable, type: object, closed: true}
value sidecar.image.pullPolicy: {level: stable, enum: ['', Always, IfNotPresent, Never]}
value sidecar.image.repository: {level: stable, type: string, pattern: ^\S*$}
value sidecar.image.tag: {level: stable, type: string, pattern: '^([A-Za-z0-9_][A-Za-z0-9_.-]*(@sha256:[0-9a-f]{64})?)?$'}
value sidecar.imagePullSecrets: {level: stable, type: array, uniqueItems: true}
value sidecar.imagePullSecrets[]: {level: stable, type: string, pattern: '^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$'}
value tolerations: {level: stable, type: array}
value tolerations[]: {level: stable, type: object}
value watchNamespaces: {level: stable, type: array, uniqueItems: true}
value watchNamespaces[]: {level: stable, type: string, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$', maxLength: 63}
value watchSelector: {level: beta, type: string, pattern: '^[-A-Za-z0-9_./=!,() ]*$', maxLength: 1024}
