# Generated from the chart's defaults by `make generate`. Do not edit.
apiVersion: v1
kind: Namespace
metadata:
  name: raytide-system
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: "raytide"
  namespace: "raytide-system"
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
  annotations:
    helm.sh/resource-policy: keep
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: raytide-raytide-system-pools
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
rules:
  - apiGroups: [raytide.io]
    resources: [gpupools]
    verbs: [get, list, watch]
  - apiGroups: [raytide.io]
    resources: [gpupools/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [nodes, namespaces, pods]
    # Watched only while a GPUPool exists: any Pod may hold a node's room, or wait for it.
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: raytide-operator
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
rules:
  - apiGroups: [ray.io]
    resources: [rayclusters]
    # Patch is also passed on to each sidecar. Create is for the clusters of jobs and services.
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [ray.io]
    resources: [rayjobs]
    # Create is for RayCronJobs.
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [ray.io]
    resources: [rayservices]
    verbs: [get, list, watch, patch]
  - apiGroups: [ray.io]
    resources: [raycronjobs]
    verbs: [get, list, watch]
  - apiGroups: [ray.io]
    resources: [rayclusters/status, rayjobs/status, raycronjobs/status, rayservices/status]
    verbs: [patch]
  - apiGroups: [ray.io]
    resources:
      [rayclusters/finalizers, rayjobs/finalizers, raycronjobs/finalizers, rayservices/finalizers]
    # For owner references that block a foreground deletion.
    verbs: [update]
  - apiGroups: [""]
    resources: [pods, services]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [pods/resize]
    # Only to pass on to Ray's own autoscaler.
    verbs: [patch]
  - apiGroups: [""]
    resources: [configmaps, secrets, serviceaccounts]
    # Adopting an orphan changes its owner. The admission plugin OwnerReferencesPermissionEnforcement
    # allows that only to those who may delete the object.
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    # Changing a claim's owner, for its deletion policy, takes the right to delete it.
    verbs: [get, create, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses, networkpolicies]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    # They say which Pods of a RayService get requests.
    verbs: [list, watch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [gateways, httproutes]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [scheduling.volcano.sh, scheduling.x-k8s.io]
    resources: [podgroups]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [resource.k8s.io]
    resources: [resourceclaimtemplates]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [kueue.x-k8s.io]
    resources: [workloads]
    # They say why Kueue lets a cluster or a job wait.
    verbs: [list]
  - apiGroups: [""]
    resources: [resourcequotas]
    # A multi-host replica is not begun unless all of it fits.
    verbs: [list]
  - apiGroups: [""]
    resources: [limitranges]
    # The containers that Raytide adds to a Pod keep within them.
    verbs: [list, watch]
  - apiGroups: [batch]
    resources: [jobs]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [events]
    # They say whether a node is being added, and why Volcano admits no gang.
    verbs: [list]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create, patch]
---
# Queues belong to no namespace. The operator reads one to say why a gang waits.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: raytide-raytide-system-queues
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
rules:
  - apiGroups: [scheduling.volcano.sh]
    resources: [queues]
    verbs: [get]
---
# Kubernetes adds these rules to its own roles view, edit and admin.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: raytide:raytide-system:raytide:view
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
    rbac.authorization.k8s.io/aggregate-to-view: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [ray.io]
    resources:
      - rayclusters
      - rayclusters/status
      - rayjobs
      - rayjobs/status
      - raycronjobs
      - raycronjobs/status
      - rayservices
      - rayservices/status
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: raytide:raytide-system:raytide:edit
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [ray.io]
    # Only the operator writes the status.
    resources: [rayclusters, rayjobs, raycronjobs, rayservices]
    verbs: [create, update, patch, delete, deletecollection]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: raytide-raytide-system-pools
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: raytide-raytide-system-pools
subjects:
  - kind: ServiceAccount
    name: "raytide"
    namespace: "raytide-system"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: raytide-operator
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: raytide-operator
subjects:
  - kind: ServiceAccount
    name: "raytide"
    namespace: "raytide-system"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: raytide-raytide-system-queues
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: raytide-raytide-system-queues
subjects:
  - kind: ServiceAccount
    name: "raytide"
    namespace: "raytide-system"
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: raytide-lease
  namespace: "raytide-system"
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
  annotations:
    helm.sh/resource-policy: keep
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    # A create cannot be limited by name.
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: ["raytide"]
    verbs: [get, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: raytide-lease
  namespace: "raytide-system"
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
  annotations:
    helm.sh/resource-policy: keep
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: raytide-lease
subjects:
  - kind: ServiceAccount
    name: "raytide"
    namespace: "raytide-system"
---
apiVersion: v1
kind: Service
metadata:
  name: raytide
  namespace: "raytide-system"
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  selector:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
  # Metrics matter most while the operator is not ready.
  publishNotReadyAddresses: true
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: raytide
  namespace: "raytide-system"
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
  annotations:
    # Tells the next upgrade whether there is a policy to remove.
    raytide.io/admission-policy: "true"
spec:
  replicas: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: raytide
      app.kubernetes.io/instance: "raytide"
  template:
    metadata:
      labels:
        app.kubernetes.io/instance: raytide
        app.kubernetes.io/name: raytide
        app.kubernetes.io/version: 0.2.0
    spec:
      serviceAccountName: "raytide"
      enableServiceLinks: false
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: raytide
              app.kubernetes.io/instance: "raytide"
      containers:
        - name: operator
          image: "raytide:0.2.0"
          imagePullPolicy: IfNotPresent
          command: [raytide-operator]
          args:
            - "--namespaces="
            - "--sidecar-image=raytide:0.2.0"
            - "--sidecar-pull-policy=IfNotPresent"
            - "--sidecar-pull-secrets="
            - "--default-auth-mode=token"
            - "--cluster-domain=cluster.local"
            - "--gpu-profile={\"preset\":\"hami.io\"}"
            - "--lease=raytide-system/raytide"
            - "--identity=$(POD_NAME)"
            - "--concurrency=16"
            - "--log-level=info"
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
          ports:
            - name: metrics
              containerPort: 8080
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            limits:
              memory: 1Gi
            requests:
              cpu: 100m
              memory: 192Mi
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
            seccompProfile:
              type: RuntimeDefault
---
# RBAC lets a sidecar patch its RayCluster, and cannot say which fields. This does.
# Sidecars outlive an uninstall, and so must what holds them.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: raytide-raytide-system-sidecar
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
  annotations:
    helm.sh/resource-policy: keep
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [ray.io]
        apiVersions: ["*"]
        operations: [UPDATE]
        resources: [rayclusters]
  matchConditions:
    # An account with the cluster's name can also be a user's or the operator's, and is then known
    # by a right that no sidecar has. The spec cannot tell: it can change under a running head.
    - name: sidecar
      expression: |
        [['system:serviceaccount', request.namespace, request.name].join(':')].exists(account,
          request.userInfo.username == account + '.autoscaler' ||
          request.userInfo.username == account &&
          !authorizer.requestResource.check('create').allowed() &&
          !authorizer.requestResource.subresource('status').check('patch').allowed())
  variables:
    - name: before
      expression: oldObject.spec.?workerGroupSpecs.orValue([])
    - name: after
      expression: object.spec.?workerGroupSpecs.orValue([])
    - name: orders
      expression: |
        ['cancelled-workers', 'drained-workers', 'gangs', 'idle-delete'].map(n, 'raytide.io/' + n)
  validations:
    - message: the autoscaler may change no field of the spec but replicas, workersToDelete and idleSuspend
      expression: |
        [object.spec, oldObject.spec].all(spec, spec.all(field,
          field == 'workerGroupSpecs' ||
          field == 'idleSuspend' && (has(oldObject.spec.idleTerminationOptions) ||
            oldObject.metadata.?annotations[?'raytide.io/spec'].orValue('').contains('idleTerminationOptions')) ||
          object.spec[?field] == oldObject.spec[?field]))
    - message: the autoscaler may change no field of a group but replicas and workersToDelete
      expression: |
        variables.before.map(g, g.groupName) == variables.after.map(g, g.groupName) &&
        variables.after.all(now, variables.before.all(was, was.groupName != now.groupName ||
          [was, now].all(group, group.all(field,
            field in ['replicas', 'scaleStrategy'] || was[?field] == now[?field]))))
    - message: the autoscaler may change no annotation but its orders
      expression: |
        [object, oldObject].all(o, o.metadata.?annotations.orValue({}).all(key,
          key in variables.orders ||
          object.metadata.?annotations[?key] == oldObject.metadata.?annotations[?key]))
    # Ray's own autoscaler adds that one finalizer before it deletes an idle cluster.
    - message: the autoscaler may change no label, owner or finalizer
      expression: |
        object.metadata.?labels == oldObject.metadata.?labels &&
        object.metadata.?ownerReferences == oldObject.metadata.?ownerReferences &&
        [object, oldObject].all(o, o.metadata.?finalizers.orValue([]).all(name,
          name == 'ray.io/idle-termination-cleanup-finalizer' ||
          name in object.metadata.?finalizers.orValue([]) &&
          name in oldObject.metadata.?finalizers.orValue([])))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: raytide-raytide-system-kueue-limits
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [ray.io]
        apiVersions: [v1, v1alpha1]
        operations: ["CREATE","UPDATE"]
        resources: [rayclusters]
  matchConditions:
    - name: gpu-field
      expression: |
        object.?spec.?headGroupSpec.?gpu.hasValue() ||
        object.?spec.?workerGroupSpecs.orValue([]).exists(g, has(g.gpu))
    # A profile in the annotation cannot be read here.
    - name: known-profile
      expression: |
        !object.metadata.?annotations[?'raytide.io/spec'].orValue('').contains('gpuProfile')
  variables:
    # Not a match condition, since Kueue's webhook may add the label after the first look.
    - name: queued
      expression: object.metadata.?labels[?'kueue.x-k8s.io/queue-name'].orValue('') != ''
    - name: groups
      expression: "[object.spec.headGroupSpec] + object.spec.?workerGroupSpecs.orValue([])"
    # Empty unless the object was in a queue before this write.
    - name: before
      expression: |
        oldObject == null || oldObject.metadata.?labels[?'kueue.x-k8s.io/queue-name'].orValue('') == '' ||
        !oldObject.?spec.hasValue() ? [] :
        [oldObject.spec.headGroupSpec] + oldObject.spec.?workerGroupSpecs.orValue([])
    - name: base
      expression: |
        object.spec.?gpuProfile.?preset.hasValue() ?
        {"custom":{},"device-plugin":{"countResource":"nvidia.com/gpu"},"dra":{},"hami":{"coresResource":"nvidia.com/gpucores","countResource":"nvidia.com/gpu","memoryResource":"nvidia.com/gpumem"},"hami.io":{"coresResource":"nvidia.com/gpucores","countResource":"hami.io/gpu","memoryResource":"nvidia.com/gpumem"},"volcano-vgpu":{"coresResource":"volcano.sh/vgpu-cores","countResource":"volcano.sh/vgpu-number","memoryResource":"volcano.sh/vgpu-memory"}}[object.spec.gpuProfile.preset] :
        {"coresResource":"nvidia.com/gpucores","countResource":"hami.io/gpu","memoryResource":"nvidia.com/gpumem"}
    - name: coresResource
      expression: string(object.spec.?gpuProfile.?coresResource.orValue(dyn(variables.base[?'coresResource'].orValue(''))))
    - name: countResource
      expression: string(object.spec.?gpuProfile.?countResource.orValue(dyn(variables.base[?'countResource'].orValue(''))))
    - name: memoryResource
      expression: string(object.spec.?gpuProfile.?memoryResource.orValue(dyn(variables.base[?'memoryResource'].orValue(''))))
    - name: memoryUnit
      expression: string(object.spec.?gpuProfile.?memoryUnit.orValue(dyn(variables.base[?'memoryUnit'].orValue('1'))))
    - name: gpuEdited
      expression: variables.before.map(g, g.?gpu.orValue({})) != variables.groups.map(g, g.?gpu.orValue({}))
    # For each group, the name and the amount of each limit that its template lacks, or still has from
    # before an edit of the gpu field.
    - name: missing
      expression: |
        variables.groups.map(g, [g.?gpu.orValue({})].map(gpu, [
          string(gpu.?count.orValue(has(gpu.memory) || has(gpu.cores) || 'type' in gpu ? 1 : 0)),
          string(gpu[?'type'].orValue('')),
          string(gpu.?memory.orValue('0')),
          string(gpu.?cores.orValue(0))
        ]).map(gpu, gpu[0] == '0' ? [] : [
          [gpu[1].matches(r'^(mig-)?([0-9]+c\.)?[0-9]+g\.[0-9]{1,4}gb([-.].*)?$') ?
            'nvidia.com/' + (gpu[1].startsWith('mig-') ? '' : 'mig-') + gpu[1] : variables.countResource, gpu[0]],
          [variables.memoryResource, string((int(variables.memoryUnit) - 1 + (
            gpu[2].matches('^[0-9]{1,9}$') ? int(gpu[2]) :
            gpu[2].matches('^[0-9.]{1,15}([kMG]|[KMG]i|e[0-9]|e1[0-2])?$') && isQuantity(gpu[2]) ?
            (int(quantity(gpu[2]).asApproximateFloat()) + 1048575) / 1048576 : 0)) / int(variables.memoryUnit))],
          [variables.coresResource, gpu[3]]
        ].filter(limit, limit[0] != '' && limit[1] != '0' &&
          ![g.template.spec.containers[0].?resources.orValue(null)].exists(r,
            r != null && r.?limits.orValue(null) != null && r.limits[?limit[0]].orValue(null) != null &&
            !(variables.before != [] && variables.gpuEdited && string(r.limits[limit[0]]) != limit[1]))))[0])
  validations:
    # A cluster that is stored without them must still take Kueue's and the autoscaler's writes.
    - expression: |
        !variables.queued || !variables.gpuEdited || variables.missing.all(limits, limits == [])
      messageExpression: >-
        "Kueue counts only a template's limits, so a group with a gpu field needs them in Ray's " +
        "container too. Add " + variables.missing.filter(limits, limits != []).map(limits,
        '{' + limits.map(limit, limit.join(': ')).join(', ') + '}').join(', then ')
      message: Kueue counts only a template's limits, so a group with a gpu field needs them in Ray's container too
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: raytide-raytide-system-job-kueue-limits
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [ray.io]
        apiVersions: [v1, v1alpha1]
        operations: ["CREATE","UPDATE"]
        resources: [rayjobs]
  matchConditions:
    - name: gpu-field
      expression: |
        object.?spec.?rayClusterSpec.?headGroupSpec.?gpu.hasValue() ||
        object.?spec.?rayClusterSpec.?workerGroupSpecs.orValue([]).exists(g, has(g.gpu))
    # A profile in the annotation cannot be read here.
    - name: known-profile
      expression: |
        !object.metadata.?annotations[?'raytide.io/spec'].orValue('').contains('gpuProfile')
  variables:
    # Not a match condition, since Kueue's webhook may add the label after the first look.
    - name: queued
      expression: object.metadata.?labels[?'kueue.x-k8s.io/queue-name'].orValue('') != ''
    - name: groups
      expression: "[object.spec.rayClusterSpec.headGroupSpec] + object.spec.rayClusterSpec.?workerGroupSpecs.orValue([])"
    # Empty unless the object was in a queue before this write.
    - name: before
      expression: |
        oldObject == null || oldObject.metadata.?labels[?'kueue.x-k8s.io/queue-name'].orValue('') == '' ||
        !oldObject.?spec.?rayClusterSpec.hasValue() ? [] :
        [oldObject.spec.rayClusterSpec.headGroupSpec] + oldObject.spec.rayClusterSpec.?workerGroupSpecs.orValue([])
    - name: base
      expression: |
        object.spec.rayClusterSpec.?gpuProfile.?preset.hasValue() ?
        {"custom":{},"device-plugin":{"countResource":"nvidia.com/gpu"},"dra":{},"hami":{"coresResource":"nvidia.com/gpucores","countResource":"nvidia.com/gpu","memoryResource":"nvidia.com/gpumem"},"hami.io":{"coresResource":"nvidia.com/gpucores","countResource":"hami.io/gpu","memoryResource":"nvidia.com/gpumem"},"volcano-vgpu":{"coresResource":"volcano.sh/vgpu-cores","countResource":"volcano.sh/vgpu-number","memoryResource":"volcano.sh/vgpu-memory"}}[object.spec.rayClusterSpec.gpuProfile.preset] :
        {"coresResource":"nvidia.com/gpucores","countResource":"hami.io/gpu","memoryResource":"nvidia.com/gpumem"}
    - name: coresResource
      expression: string(object.spec.rayClusterSpec.?gpuProfile.?coresResource.orValue(dyn(variables.base[?'coresResource'].orValue(''))))
    - name: countResource
      expression: string(object.spec.rayClusterSpec.?gpuProfile.?countResource.orValue(dyn(variables.base[?'countResource'].orValue(''))))
    - name: memoryResource
      expression: string(object.spec.rayClusterSpec.?gpuProfile.?memoryResource.orValue(dyn(variables.base[?'memoryResource'].orValue(''))))
    - name: memoryUnit
      expression: string(object.spec.rayClusterSpec.?gpuProfile.?memoryUnit.orValue(dyn(variables.base[?'memoryUnit'].orValue('1'))))
    - name: gpuEdited
      expression: variables.before.map(g, g.?gpu.orValue({})) != variables.groups.map(g, g.?gpu.orValue({}))
    # For each group, the name and the amount of each limit that its template lacks, or still has from
    # before an edit of the gpu field.
    - name: missing
      expression: |
        variables.groups.map(g, [g.?gpu.orValue({})].map(gpu, [
          string(gpu.?count.orValue(has(gpu.memory) || has(gpu.cores) || 'type' in gpu ? 1 : 0)),
          string(gpu[?'type'].orValue('')),
          string(gpu.?memory.orValue('0')),
          string(gpu.?cores.orValue(0))
        ]).map(gpu, gpu[0] == '0' ? [] : [
          [gpu[1].matches(r'^(mig-)?([0-9]+c\.)?[0-9]+g\.[0-9]{1,4}gb([-.].*)?$') ?
            'nvidia.com/' + (gpu[1].startsWith('mig-') ? '' : 'mig-') + gpu[1] : variables.countResource, gpu[0]],
          [variables.memoryResource, string((int(variables.memoryUnit) - 1 + (
            gpu[2].matches('^[0-9]{1,9}$') ? int(gpu[2]) :
            gpu[2].matches('^[0-9.]{1,15}([kMG]|[KMG]i|e[0-9]|e1[0-2])?$') && isQuantity(gpu[2]) ?
            (int(quantity(gpu[2]).asApproximateFloat()) + 1048575) / 1048576 : 0)) / int(variables.memoryUnit))],
          [variables.coresResource, gpu[3]]
        ].filter(limit, limit[0] != '' && limit[1] != '0' &&
          ![g.template.spec.containers[0].?resources.orValue(null)].exists(r,
            r != null && r.?limits.orValue(null) != null && r.limits[?limit[0]].orValue(null) != null &&
            !(variables.before != [] && variables.gpuEdited && string(r.limits[limit[0]]) != limit[1]))))[0])
  validations:
    # A cluster that is stored without them must still take Kueue's and the autoscaler's writes.
    - expression: |
        !variables.queued || !variables.gpuEdited || variables.missing.all(limits, limits == [])
      messageExpression: >-
        "Kueue counts only a template's limits, so a group with a gpu field needs them in Ray's " +
        "container too. Add " + variables.missing.filter(limits, limits != []).map(limits,
        '{' + limits.map(limit, limit.join(': ')).join(', ') + '}').join(', then ')
      message: Kueue counts only a template's limits, so a group with a gpu field needs them in Ray's container too
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: raytide-raytide-system-service-kueue-limits
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [ray.io]
        apiVersions: [v1, v1alpha1]
        operations: ["CREATE","UPDATE"]
        resources: [rayservices]
  matchConditions:
    - name: gpu-field
      expression: |
        object.?spec.?rayClusterConfig.?headGroupSpec.?gpu.hasValue() ||
        object.?spec.?rayClusterConfig.?workerGroupSpecs.orValue([]).exists(g, has(g.gpu))
    # A profile in the annotation cannot be read here.
    - name: known-profile
      expression: |
        !object.metadata.?annotations[?'raytide.io/spec'].orValue('').contains('gpuProfile')
  variables:
    # Not a match condition, since Kueue's webhook may add the label after the first look.
    - name: queued
      expression: object.metadata.?labels[?'kueue.x-k8s.io/queue-name'].orValue('') != ''
    - name: groups
      expression: "[object.spec.rayClusterConfig.headGroupSpec] + object.spec.rayClusterConfig.?workerGroupSpecs.orValue([])"
    # Empty unless the object was in a queue before this write.
    - name: before
      expression: |
        oldObject == null || oldObject.metadata.?labels[?'kueue.x-k8s.io/queue-name'].orValue('') == '' ||
        !oldObject.?spec.?rayClusterConfig.hasValue() ? [] :
        [oldObject.spec.rayClusterConfig.headGroupSpec] + oldObject.spec.rayClusterConfig.?workerGroupSpecs.orValue([])
    - name: base
      expression: |
        object.spec.rayClusterConfig.?gpuProfile.?preset.hasValue() ?
        {"custom":{},"device-plugin":{"countResource":"nvidia.com/gpu"},"dra":{},"hami":{"coresResource":"nvidia.com/gpucores","countResource":"nvidia.com/gpu","memoryResource":"nvidia.com/gpumem"},"hami.io":{"coresResource":"nvidia.com/gpucores","countResource":"hami.io/gpu","memoryResource":"nvidia.com/gpumem"},"volcano-vgpu":{"coresResource":"volcano.sh/vgpu-cores","countResource":"volcano.sh/vgpu-number","memoryResource":"volcano.sh/vgpu-memory"}}[object.spec.rayClusterConfig.gpuProfile.preset] :
        {"coresResource":"nvidia.com/gpucores","countResource":"hami.io/gpu","memoryResource":"nvidia.com/gpumem"}
    - name: coresResource
      expression: string(object.spec.rayClusterConfig.?gpuProfile.?coresResource.orValue(dyn(variables.base[?'coresResource'].orValue(''))))
    - name: countResource
      expression: string(object.spec.rayClusterConfig.?gpuProfile.?countResource.orValue(dyn(variables.base[?'countResource'].orValue(''))))
    - name: memoryResource
      expression: string(object.spec.rayClusterConfig.?gpuProfile.?memoryResource.orValue(dyn(variables.base[?'memoryResource'].orValue(''))))
    - name: memoryUnit
      expression: string(object.spec.rayClusterConfig.?gpuProfile.?memoryUnit.orValue(dyn(variables.base[?'memoryUnit'].orValue('1'))))
    - name: gpuEdited
      expression: variables.before.map(g, g.?gpu.orValue({})) != variables.groups.map(g, g.?gpu.orValue({}))
    # For each group, the name and the amount of each limit that its template lacks, or still has from
    # before an edit of the gpu field.
    - name: missing
      expression: |
        variables.groups.map(g, [g.?gpu.orValue({})].map(gpu, [
          string(gpu.?count.orValue(has(gpu.memory) || has(gpu.cores) || 'type' in gpu ? 1 : 0)),
          string(gpu[?'type'].orValue('')),
          string(gpu.?memory.orValue('0')),
          string(gpu.?cores.orValue(0))
        ]).map(gpu, gpu[0] == '0' ? [] : [
          [gpu[1].matches(r'^(mig-)?([0-9]+c\.)?[0-9]+g\.[0-9]{1,4}gb([-.].*)?$') ?
            'nvidia.com/' + (gpu[1].startsWith('mig-') ? '' : 'mig-') + gpu[1] : variables.countResource, gpu[0]],
          [variables.memoryResource, string((int(variables.memoryUnit) - 1 + (
            gpu[2].matches('^[0-9]{1,9}$') ? int(gpu[2]) :
            gpu[2].matches('^[0-9.]{1,15}([kMG]|[KMG]i|e[0-9]|e1[0-2])?$') && isQuantity(gpu[2]) ?
            (int(quantity(gpu[2]).asApproximateFloat()) + 1048575) / 1048576 : 0)) / int(variables.memoryUnit))],
          [variables.coresResource, gpu[3]]
        ].filter(limit, limit[0] != '' && limit[1] != '0' &&
          ![g.template.spec.containers[0].?resources.orValue(null)].exists(r,
            r != null && r.?limits.orValue(null) != null && r.limits[?limit[0]].orValue(null) != null &&
            !(variables.before != [] && variables.gpuEdited && string(r.limits[limit[0]]) != limit[1]))))[0])
  validations:
    # A cluster that is stored without them must still take Kueue's and the autoscaler's writes.
    - expression: |
        !variables.queued || !variables.gpuEdited || variables.missing.all(limits, limits == [])
      messageExpression: >-
        "Kueue counts only a template's limits, so a group with a gpu field needs them in Ray's " +
        "container too. Add " + variables.missing.filter(limits, limits != []).map(limits,
        '{' + limits.map(limit, limit.join(': ')).join(', ') + '}').join(', then ')
      message: Kueue counts only a template's limits, so a group with a gpu field needs them in Ray's container too
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: raytide-raytide-system-own-fields
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [ray.io]
        apiVersions: [v1, v1alpha1]
        operations: ["UPDATE"]
        resources: [rayclusters]
  matchConditions:
    # The operator writes a new hash as it copies a RayService's spec, which may have lost a field on
    # purpose. Any other client leaves the annotation as it was.
    - name: not-copied-from-a-service
      expression: |
        ['raytide.io/config-hash'].all(key, !object.metadata.?annotations[?key].hasValue() ||
          object.metadata.?annotations[?key] == oldObject.metadata.?annotations[?key])
    # Go writes a template's metadata and each container's resources even if they are empty, and never
    # an empty list. A merge patch replaces the worker groups, and may leave the head as it was.
    - name: go-types
      expression: |
        [object.spec.?workerGroupSpecs.orValue([])].all(workers,
          (workers == [] ? [object.spec.?headGroupSpec.orValue({})] : workers).all(g,
            !(has(g.gpu) || has(g.cost) || has(g.rollingUpdate) || g.?spareReplicas.orValue(0) > 0) &&
            g.?template.?metadata.hasValue() &&
            g.?template.?spec.?containers.orValue([]).all(c, has(c.resources)) &&
            g.?scaleStrategy.?workersToDelete.orValue(['']) != []))
    # These tools know every field, and so does a server-side apply. `kubectl ray` applies a new cluster,
    # and then updates it under the same name.
    - name: not-a-manifest
      expression: |
        ![request.?options.?fieldManager.orValue('')].exists(manager,
          manager.matches('^(kubectl-(client-side-apply|edit|patch|replace)|helm(-controller)?|argocd-controller)$') ||
          manager != 'ray-kubectl-plugin' && object.metadata.?managedFields.orValue([]).exists(m,
            m.?manager.orValue('') == manager && m.operation == 'Apply'))
  variables:
    - name: oldSpec
      expression: |
        oldObject.spec
    - name: spec
      expression: |
        object.spec
    - name: before
      expression: variables.oldSpec.?workerGroupSpecs.orValue([])
    - name: after
      expression: variables.spec.?workerGroupSpecs.orValue([])
    - name: ofSpec
      expression: |
        ['gpuProfile', 'gangScheduling', 'idleTerminationOptions', 'idleSuspend'].filter(f,
          variables.oldSpec[?f].orValue(false) != false && !(f in variables.spec))
    - name: ofAutoscaler
      expression: |
        ['implementation', 'sidecarImage', 'maxGPUs', 'maxRequestedGPUs', 'fallbackAfterSeconds', 'protectFromConsolidation'].filter(f,
          variables.oldSpec.?autoscalerOptions[?f].hasValue() &&
          has(variables.spec.autoscalerOptions) && !(f in variables.spec.autoscalerOptions))
    - name: ofHead
      expression: variables.oldSpec.?headGroupSpec.?gpu.hasValue() && !has(variables.spec.headGroupSpec.gpu)
    - name: groups
      expression: |
        variables.before.filter(g, (has(g.gpu) || has(g.cost) || has(g.rollingUpdate) || g.?spareReplicas.orValue(0) > 0) &&
          variables.after.exists(now, now.groupName == g.groupName)).map(g, g.groupName)
    - name: fields
      expression: |
        variables.ofSpec + variables.ofAutoscaler.map(f, 'autoscalerOptions.' + f) +
        (variables.ofHead ? ['headGroupSpec.gpu'] : []) +
        variables.groups.map(name, 'those of group ' + name)
    # A write that changes nothing else can have no other purpose than to remove them.
    - name: changesMore
      expression: |
        ['labels', 'annotations', 'finalizers', 'ownerReferences'].exists(f,
          object.metadata[?f] != oldObject.metadata[?f]) ||
        [variables.spec, variables.oldSpec].exists(spec, spec.exists(f,
          !(f in ['gpuProfile', 'gangScheduling', 'idleTerminationOptions', 'idleSuspend', 'autoscalerOptions', 'headGroupSpec', 'workerGroupSpecs']) &&
          variables.spec[?f] != variables.oldSpec[?f])) ||
        [variables.spec, variables.oldSpec].exists(spec, spec.?autoscalerOptions.orValue({}).exists(f,
          !(f in ['implementation', 'sidecarImage', 'maxGPUs', 'maxRequestedGPUs', 'fallbackAfterSeconds', 'protectFromConsolidation']) &&
          variables.spec.?autoscalerOptions[?f] != variables.oldSpec.?autoscalerOptions[?f])) ||
        variables.before.map(g, g.groupName) != variables.after.map(g, g.groupName) ||
        ([variables.oldSpec.?headGroupSpec.orValue({})] + variables.before).exists(was,
          ([variables.spec.?headGroupSpec.orValue({})] + variables.after).exists(now, was.?groupName == now.?groupName &&
            [was, now].exists(g, g.exists(f, !(f in ['gpu', 'cost', 'spareReplicas', 'rollingUpdate']) && was[?f] != now[?f]))))
    - name: accident
      expression: variables.fields != [] && variables.changesMore
  validations:
    - expression: "!variables.accident"
      messageExpression: >-
        "this write would drop fields that KubeRay's Go types lack: " + variables.fields.join(', ') +
        ". Move them into the annotation raytide.io/spec, which every client keeps. To remove them " +
        "on purpose, use kubectl, or a write that changes nothing else"
      message: this write would drop fields that KubeRay's Go types lack; move them into the annotation raytide.io/spec
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: raytide-raytide-system-job-own-fields
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [ray.io]
        apiVersions: [v1, v1alpha1]
        operations: ["UPDATE"]
        resources: [rayjobs]
  matchConditions:
    # KubeRay's CRD does not require one.
    - name: has-spec
      expression: has(object.spec) && has(oldObject.spec)
    # Go writes a template's metadata and each container's resources even if they are empty, and never
    # an empty list. A merge patch replaces the worker groups, and may leave the head as it was.
    - name: go-types
      expression: |
        !object.?spec.?rayClusterSpec.hasValue() ||
        [object.spec.rayClusterSpec.?workerGroupSpecs.orValue([])].all(workers,
          (workers == [] ? [object.spec.rayClusterSpec.?headGroupSpec.orValue({})] : workers).all(g,
            !(has(g.gpu) || has(g.cost) || has(g.rollingUpdate) || g.?spareReplicas.orValue(0) > 0) &&
            g.?template.?metadata.hasValue() &&
            g.?template.?spec.?containers.orValue([]).all(c, has(c.resources)) &&
            g.?scaleStrategy.?workersToDelete.orValue(['']) != []))
    # These tools know every field, and so does a server-side apply. `kubectl ray` applies a new cluster,
    # and then updates it under the same name.
    - name: not-a-manifest
      expression: |
        ![request.?options.?fieldManager.orValue('')].exists(manager,
          manager.matches('^(kubectl-(client-side-apply|edit|patch|replace)|helm(-controller)?|argocd-controller)$') ||
          manager != 'ray-kubectl-plugin' && object.metadata.?managedFields.orValue([]).exists(m,
            m.?manager.orValue('') == manager && m.operation == 'Apply'))
  variables:
    # A cluster loses no field by being added or removed as a whole.
    - name: keepsCluster
      expression: has(object.spec.rayClusterSpec) && has(oldObject.spec.rayClusterSpec)
    - name: ofOwner
      expression: |
        ['minReadyWorkers', 'reuseClusterOnRetry', 'startErrorDeadlineSeconds'].filter(f,
          oldObject.spec[?f].orValue(false) != false && !(f in object.spec))
    - name: oldSpec
      expression: |
        !variables.keepsCluster ? dyn({}) : oldObject.spec.rayClusterSpec
    - name: spec
      expression: |
        !variables.keepsCluster ? dyn({}) : object.spec.rayClusterSpec
    - name: before
      expression: variables.oldSpec.?workerGroupSpecs.orValue([])
    - name: after
      expression: variables.spec.?workerGroupSpecs.orValue([])
    - name: ofSpec
      expression: |
        ['gpuProfile', 'gangScheduling', 'idleTerminationOptions', 'idleSuspend'].filter(f,
          variables.oldSpec[?f].orValue(false) != false && !(f in variables.spec))
    - name: ofAutoscaler
      expression: |
        ['implementation', 'sidecarImage', 'maxGPUs', 'maxRequestedGPUs', 'fallbackAfterSeconds', 'protectFromConsolidation'].filter(f,
          variables.oldSpec.?autoscalerOptions[?f].hasValue() &&
          has(variables.spec.autoscalerOptions) && !(f in variables.spec.autoscalerOptions))
    - name: ofHead
      expression: variables.oldSpec.?headGroupSpec.?gpu.hasValue() && !has(variables.spec.headGroupSpec.gpu)
    - name: groups
      expression: |
        variables.before.filter(g, (has(g.gpu) || has(g.cost) || has(g.rollingUpdate) || g.?spareReplicas.orValue(0) > 0) &&
          variables.after.exists(now, now.groupName == g.groupName)).map(g, g.groupName)
    - name: fields
      expression: |
        variables.ofOwner +
        variables.ofSpec + variables.ofAutoscaler.map(f, 'autoscalerOptions.' + f) +
        (variables.ofHead ? ['headGroupSpec.gpu'] : []) +
        variables.groups.map(name, 'those of group ' + name)
    # A write that changes nothing else can have no other purpose than to remove them.
    - name: changesMore
      expression: |
        ['labels', 'annotations', 'finalizers', 'ownerReferences'].exists(f,
          object.metadata[?f] != oldObject.metadata[?f]) ||
        has(object.spec.rayClusterSpec) != has(oldObject.spec.rayClusterSpec) ||
        [object.spec, oldObject.spec].exists(spec, spec.exists(f,
          !(f in ['minReadyWorkers', 'reuseClusterOnRetry', 'startErrorDeadlineSeconds', 'rayClusterSpec']) &&
          object.spec[?f] != oldObject.spec[?f])) ||
        [variables.spec, variables.oldSpec].exists(spec, spec.exists(f,
          !(f in ['gpuProfile', 'gangScheduling', 'idleTerminationOptions', 'idleSuspend', 'autoscalerOptions', 'headGroupSpec', 'workerGroupSpecs']) &&
          variables.spec[?f] != variables.oldSpec[?f])) ||
        [variables.spec, variables.oldSpec].exists(spec, spec.?autoscalerOptions.orValue({}).exists(f,
          !(f in ['implementation', 'sidecarImage', 'maxGPUs', 'maxRequestedGPUs', 'fallbackAfterSeconds', 'protectFromConsolidation']) &&
          variables.spec.?autoscalerOptions[?f] != variables.oldSpec.?autoscalerOptions[?f])) ||
        variables.before.map(g, g.groupName) != variables.after.map(g, g.groupName) ||
        ([variables.oldSpec.?headGroupSpec.orValue({})] + variables.before).exists(was,
          ([variables.spec.?headGroupSpec.orValue({})] + variables.after).exists(now, was.?groupName == now.?groupName &&
            [was, now].exists(g, g.exists(f, !(f in ['gpu', 'cost', 'spareReplicas', 'rollingUpdate']) && was[?f] != now[?f]))))
    - name: accident
      expression: variables.fields != [] && variables.changesMore
  validations:
    - expression: "!variables.accident"
      messageExpression: >-
        "this write would drop fields that KubeRay's Go types lack: " + variables.fields.join(', ') +
        ". Move them into the annotation raytide.io/spec, which every client keeps. To remove them " +
        "on purpose, use kubectl, or a write that changes nothing else"
      message: this write would drop fields that KubeRay's Go types lack; move them into the annotation raytide.io/spec
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: raytide-raytide-system-service-own-fields
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [ray.io]
        apiVersions: [v1, v1alpha1]
        operations: ["UPDATE"]
        resources: [rayservices]
  matchConditions:
    # KubeRay's CRD does not require one.
    - name: has-spec
      expression: has(object.spec) && has(oldObject.spec)
    # Go writes a template's metadata and each container's resources even if they are empty, and never
    # an empty list. A merge patch replaces the worker groups, and may leave the head as it was.
    - name: go-types
      expression: |
        !object.?spec.?rayClusterConfig.hasValue() ||
        [object.spec.rayClusterConfig.?workerGroupSpecs.orValue([])].all(workers,
          (workers == [] ? [object.spec.rayClusterConfig.?headGroupSpec.orValue({})] : workers).all(g,
            !(has(g.gpu) || has(g.cost) || has(g.rollingUpdate) || g.?spareReplicas.orValue(0) > 0) &&
            g.?template.?metadata.hasValue() &&
            g.?template.?spec.?containers.orValue([]).all(c, has(c.resources)) &&
            g.?scaleStrategy.?workersToDelete.orValue(['']) != []))
    # These tools know every field, and so does a server-side apply. `kubectl ray` applies a new cluster,
    # and then updates it under the same name.
    - name: not-a-manifest
      expression: |
        ![request.?options.?fieldManager.orValue('')].exists(manager,
          manager.matches('^(kubectl-(client-side-apply|edit|patch|replace)|helm(-controller)?|argocd-controller)$') ||
          manager != 'ray-kubectl-plugin' && object.metadata.?managedFields.orValue([]).exists(m,
            m.?manager.orValue('') == manager && m.operation == 'Apply'))
  variables:
    # A cluster loses no field by being added or removed as a whole.
    - name: keepsCluster
      expression: has(object.spec.rayClusterConfig) && has(oldObject.spec.rayClusterConfig)
    - name: ofOwner
      expression: |
        ['disruptionBudget'].filter(f,
          oldObject.spec[?f].orValue(false) != false && !(f in object.spec))
    - name: ofStrategy
      expression: |
        ['maxSurge', 'maxUnavailable', 'minReadySeconds', 'progressDeadlineSeconds', 'minDrainSeconds', 'drainTimeoutSeconds', 'revertFailedConfig'].filter(f,
          oldObject.spec.?upgradeStrategy[?f].hasValue() &&
          has(object.spec.upgradeStrategy) && !(f in object.spec.upgradeStrategy))
    - name: oldSpec
      expression: |
        !variables.keepsCluster ? dyn({}) : oldObject.spec.rayClusterConfig
    - name: spec
      expression: |
        !variables.keepsCluster ? dyn({}) : object.spec.rayClusterConfig
    - name: before
      expression: variables.oldSpec.?workerGroupSpecs.orValue([])
    - name: after
      expression: variables.spec.?workerGroupSpecs.orValue([])
    - name: ofSpec
      expression: |
        ['gpuProfile', 'gangScheduling', 'idleTerminationOptions', 'idleSuspend'].filter(f,
          variables.oldSpec[?f].orValue(false) != false && !(f in variables.spec))
    - name: ofAutoscaler
      expression: |
        ['implementation', 'sidecarImage', 'maxGPUs', 'maxRequestedGPUs', 'fallbackAfterSeconds', 'protectFromConsolidation'].filter(f,
          variables.oldSpec.?autoscalerOptions[?f].hasValue() &&
          has(variables.spec.autoscalerOptions) && !(f in variables.spec.autoscalerOptions))
    - name: ofHead
      expression: variables.oldSpec.?headGroupSpec.?gpu.hasValue() && !has(variables.spec.headGroupSpec.gpu)
    - name: groups
      expression: |
        variables.before.filter(g, (has(g.gpu) || has(g.cost) || has(g.rollingUpdate) || g.?spareReplicas.orValue(0) > 0) &&
          variables.after.exists(now, now.groupName == g.groupName)).map(g, g.groupName)
    - name: fields
      expression: |
        variables.ofOwner +
        variables.ofStrategy.map(f, 'upgradeStrategy.' + f) +
        variables.ofSpec + variables.ofAutoscaler.map(f, 'autoscalerOptions.' + f) +
        (variables.ofHead ? ['headGroupSpec.gpu'] : []) +
        variables.groups.map(name, 'those of group ' + name)
    # A write that changes nothing else can have no other purpose than to remove them.
    - name: changesMore
      expression: |
        ['labels', 'annotations', 'finalizers', 'ownerReferences'].exists(f,
          object.metadata[?f] != oldObject.metadata[?f]) ||
        has(object.spec.rayClusterConfig) != has(oldObject.spec.rayClusterConfig) ||
        [object.spec, oldObject.spec].exists(spec, spec.exists(f,
          !(f in ['disruptionBudget', 'rayClusterConfig', 'upgradeStrategy']) &&
          object.spec[?f] != oldObject.spec[?f])) ||
        [object.spec, oldObject.spec].exists(spec, spec.?upgradeStrategy.orValue({}).exists(f,
          !(f in ['maxSurge', 'maxUnavailable', 'minReadySeconds', 'progressDeadlineSeconds', 'minDrainSeconds', 'drainTimeoutSeconds', 'revertFailedConfig']) &&
          object.spec.?upgradeStrategy[?f] != oldObject.spec.?upgradeStrategy[?f])) ||
        [variables.spec, variables.oldSpec].exists(spec, spec.exists(f,
          !(f in ['gpuProfile', 'gangScheduling', 'idleTerminationOptions', 'idleSuspend', 'autoscalerOptions', 'headGroupSpec', 'workerGroupSpecs']) &&
          variables.spec[?f] != variables.oldSpec[?f])) ||
        [variables.spec, variables.oldSpec].exists(spec, spec.?autoscalerOptions.orValue({}).exists(f,
          !(f in ['implementation', 'sidecarImage', 'maxGPUs', 'maxRequestedGPUs', 'fallbackAfterSeconds', 'protectFromConsolidation']) &&
          variables.spec.?autoscalerOptions[?f] != variables.oldSpec.?autoscalerOptions[?f])) ||
        variables.before.map(g, g.groupName) != variables.after.map(g, g.groupName) ||
        ([variables.oldSpec.?headGroupSpec.orValue({})] + variables.before).exists(was,
          ([variables.spec.?headGroupSpec.orValue({})] + variables.after).exists(now, was.?groupName == now.?groupName &&
            [was, now].exists(g, g.exists(f, !(f in ['gpu', 'cost', 'spareReplicas', 'rollingUpdate']) && was[?f] != now[?f]))))
    - name: accident
      expression: variables.fields != [] && variables.changesMore
  validations:
    - expression: "!variables.accident"
      messageExpression: >-
        "this write would drop fields that KubeRay's Go types lack: " + variables.fields.join(', ') +
        ". Move them into the annotation raytide.io/spec, which every client keeps. To remove them " +
        "on purpose, use kubectl, or a write that changes nothing else"
      message: this write would drop fields that KubeRay's Go types lack; move them into the annotation raytide.io/spec
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: raytide-raytide-system-queued-fields
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [ray.io]
        apiVersions: [v1, v1alpha1]
        operations: ["CREATE","UPDATE"]
        resources: [rayclusters]
  matchConditions:
    # It has its owner's label, but Kueue writes the worker groups of the owner.
    - name: not-of-a-job-or-service
      expression: |
        !object.metadata.?ownerReferences.orValue([]).exists(owner,
          owner.kind in ['RayJob', 'RayService'] && owner.?controller.orValue(false))
  validations:
    - expression: |
        [object, oldObject].map(o, o != null &&
          o.metadata.?labels[?'kueue.x-k8s.io/queue-name'].orValue('') != '' &&
          o.?spec.?workerGroupSpecs.orValue([]).exists(g, (has(g.gpu) || has(g.cost) || has(g.rollingUpdate) || g.?spareReplicas.orValue(0) > 0))
        ) != [true, false]
      message: >-
        Kueue's writes would drop a worker group's gpu, cost, spareReplicas and rollingUpdate. Move
        them into the annotation raytide.io/spec, and write a gpu's limits in Ray's container too
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: raytide-raytide-system-job-queued-fields
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [ray.io]
        apiVersions: [v1, v1alpha1]
        operations: ["CREATE","UPDATE"]
        resources: [rayjobs]
  validations:
    - expression: |
        [object, oldObject].map(o, o != null &&
          o.metadata.?labels[?'kueue.x-k8s.io/queue-name'].orValue('') != '' &&
          o.?spec.?rayClusterSpec.?workerGroupSpecs.orValue([]).exists(g, (has(g.gpu) || has(g.cost) || has(g.rollingUpdate) || g.?spareReplicas.orValue(0) > 0))
        ) != [true, false]
      message: >-
        Kueue's writes would drop a worker group's gpu, cost, spareReplicas and rollingUpdate. Move
        them into the annotation raytide.io/spec, and write a gpu's limits in Ray's container too
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: raytide-raytide-system-service-queued-fields
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [ray.io]
        apiVersions: [v1, v1alpha1]
        operations: ["CREATE","UPDATE"]
        resources: [rayservices]
  validations:
    - expression: |
        [object, oldObject].map(o, o != null &&
          o.metadata.?labels[?'kueue.x-k8s.io/queue-name'].orValue('') != '' &&
          o.?spec.?rayClusterConfig.?workerGroupSpecs.orValue([]).exists(g, (has(g.gpu) || has(g.cost) || has(g.rollingUpdate) || g.?spareReplicas.orValue(0) > 0))
        ) != [true, false]
      message: >-
        Kueue's writes would drop a worker group's gpu, cost, spareReplicas and rollingUpdate. Move
        them into the annotation raytide.io/spec, and write a gpu's limits in Ray's container too
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: raytide-raytide-system-sidecar
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
  annotations:
    helm.sh/resource-policy: keep
spec:
  policyName: raytide-raytide-system-sidecar
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: raytide-raytide-system-kueue-limits
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  policyName: raytide-raytide-system-kueue-limits
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: raytide-raytide-system-job-kueue-limits
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  policyName: raytide-raytide-system-job-kueue-limits
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: raytide-raytide-system-service-kueue-limits
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  policyName: raytide-raytide-system-service-kueue-limits
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: raytide-raytide-system-own-fields
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  policyName: raytide-raytide-system-own-fields
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: raytide-raytide-system-job-own-fields
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  policyName: raytide-raytide-system-job-own-fields
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: raytide-raytide-system-service-own-fields
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  policyName: raytide-raytide-system-service-own-fields
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: raytide-raytide-system-queued-fields
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  policyName: raytide-raytide-system-queued-fields
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: raytide-raytide-system-job-queued-fields
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  policyName: raytide-raytide-system-job-queued-fields
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: raytide-raytide-system-service-queued-fields
  labels:
    app.kubernetes.io/name: raytide
    app.kubernetes.io/instance: "raytide"
    app.kubernetes.io/version: "0.2.0"
spec:
  policyName: raytide-raytide-system-service-queued-fields
  validationActions: [Deny]
