# Generated from the models in raytide.api by `make generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: raycronjobs.ray.io
  annotations: {helm.sh/resource-policy: keep, argocd.argoproj.io/sync-options: 'Delete=false,Prune=false'}
spec:
  group: ray.io
  scope: Namespaced
  names:
    kind: RayCronJob
    listKind: RayCronJobList
    plural: raycronjobs
    singular: raycronjob
    categories: [all]
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: schedule, type: string, jsonPath: .spec.schedule}
    - {name: timezone, type: string, jsonPath: .spec.timeZone}
    - {name: last schedule, type: date, jsonPath: .status.lastScheduleTime}
    - {name: age, type: date, jsonPath: .metadata.creationTimestamp}
    - {name: suspend, type: boolean, jsonPath: .spec.suspend}
    - {name: reason, type: string, jsonPath: '.status.conditions[?(@.type=="OnSchedule")].reason', priority: 1}
    schema:
      openAPIV3Schema:
        description: Creates a RayJob at each time of a schedule.
        type: object
        required: [spec]
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata:
            type: object
            properties:
              name: {type: string}
          spec:
            description: The schedule, and the job to run.
            required: [schedule, jobTemplate]
            type: object
            properties:
              schedule: {description: 'Five cron fields, a name such as @hourly, or @every and a duration.',
                type: string}
              timeZone: {description: 'The schedule''s time zone, such as Europe/Paris. Default: UTC.',
                minLength: 1, type: string}
              suspend: {description: Create no RayJob until this is unset. Running ones go on., type: boolean}
              jobTemplate:
                description: The spec of each RayJob.
                type: object
                properties:
                  entrypoint: {type: string}
                  runtimeEnvYAML: {type: string}
                  metadata:
                    additionalProperties: {type: string}
                    type: object
                  entrypointNumCpus: {type: number}
                  entrypointNumGpus: {type: number}
                  entrypointResources: {type: string}
                  jobId: {type: string}
                  rayClusterSpec:
                    required: [headGroupSpec]
                    type: object
                    properties:
                      headGroupSpec:
                        required: [template]
                        type: object
                        properties:
                          template:
                            required: [spec]
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              metadata:
                                nullable: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  annotations:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    additionalProperties: {nullable: true, type: string}
                                  creationTimestamp:
                                    nullable: true
                                    type: string
                                    pattern: ^[-\d]+T[:\d]+(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                                    allOf:
                                    - {format: date-time}
                                  deletionGracePeriodSeconds: {nullable: true, type: integer}
                                  deletionTimestamp:
                                    nullable: true
                                    type: string
                                    pattern: ^[-\d]+T[:\d]+(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                                    allOf:
                                    - {format: date-time}
                                  finalizers:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items: {nullable: true, type: string}
                                  generateName: {nullable: true, type: string}
                                  generation: {nullable: true, type: integer}
                                  labels:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    additionalProperties: {nullable: true, type: string}
                                  managedFields:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items:
                                      nullable: true
                                      type: object
                                      properties:
                                        apiVersion: {nullable: true, type: string}
                                        fieldsType: {nullable: true, type: string}
                                        fieldsV1: {nullable: true, x-kubernetes-preserve-unknown-fields: true}
                                        manager: {nullable: true, type: string}
                                        operation: {nullable: true, type: string}
                                        subresource: {nullable: true, type: string}
                                        time:
                                          nullable: true
                                          type: string
                                          pattern: ^[-\d]+T[:\d]+(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                                          allOf:
                                          - {format: date-time}
                                    additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                  name: {nullable: true, type: string}
                                  namespace: {nullable: true, type: string}
                                  ownerReferences:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items:
                                      nullable: true
                                      type: object
                                      properties:
                                        apiVersion: {nullable: true, type: string}
                                        blockOwnerDeletion: {nullable: true, type: boolean}
                                        controller: {nullable: true, type: boolean}
                                        kind: {nullable: true, type: string}
                                        name: {nullable: true, type: string}
                                        uid: {nullable: true, type: string}
                                    additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                  resourceVersion: {nullable: true, type: string}
                                  selfLink: {nullable: true, type: string}
                                  uid: {nullable: true, type: string}
                              spec:
                                required: [containers]
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  activeDeadlineSeconds: {nullable: true, type: integer}
                                  affinity:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      nodeAffinity:
                                        nullable: true
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        properties:
                                          preferredDuringSchedulingIgnoredDuringExecution:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                preference:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    matchExpressions:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items:
                                                        nullable: true
                                                        type: object
                                                        properties:
                                                          key: {nullable: true, type: string}
                                                          operator: {nullable: true, type: string}
                                                          values:
                                                            nullable: true
                                                            type: array
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            items: {nullable: true, type: string}
                                                    matchFields:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items:
                                                        nullable: true
                                                        type: object
                                                        properties:
                                                          key: {nullable: true, type: string}
                                                          operator: {nullable: true, type: string}
                                                          values:
                                                            nullable: true
                                                            type: array
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            items: {nullable: true, type: string}
                                                weight: {nullable: true, type: integer, minimum: -2147483648,
                                                  maximum: 2147483647}
                                            additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                          requiredDuringSchedulingIgnoredDuringExecution:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              nodeSelectorTerms:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items:
                                                  nullable: true
                                                  type: object
                                                  properties:
                                                    matchExpressions:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items:
                                                        nullable: true
                                                        type: object
                                                        properties:
                                                          key: {nullable: true, type: string}
                                                          operator: {nullable: true, type: string}
                                                          values:
                                                            nullable: true
                                                            type: array
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            items: {nullable: true, type: string}
                                                    matchFields:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items:
                                                        nullable: true
                                                        type: object
                                                        properties:
                                                          key: {nullable: true, type: string}
                                                          operator: {nullable: true, type: string}
                                                          values:
                                                            nullable: true
                                                            type: array
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            items: {nullable: true, type: string}
                                                additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                      podAffinity:
                                        nullable: true
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        properties:
                                          preferredDuringSchedulingIgnoredDuringExecution:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                podAffinityTerm:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    labelSelector:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        matchExpressions:
                                                          nullable: true
                                                          type: array
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          items:
                                                            nullable: true
                                                            type: object
                                                            properties:
                                                              key: {nullable: true, type: string}
                                                              operator: {nullable: true, type: string}
                                                              values:
                                                                nullable: true
                                                                type: array
                                                                x-kubernetes-preserve-unknown-fields: true
                                                                items: {nullable: true, type: string}
                                                        matchLabels:
                                                          nullable: true
                                                          type: object
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          additionalProperties: {nullable: true, type: string}
                                                    matchLabelKeys:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                                    mismatchLabelKeys:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                                    namespaceSelector:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        matchExpressions:
                                                          nullable: true
                                                          type: array
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          items:
                                                            nullable: true
                                                            type: object
                                                            properties:
                                                              key: {nullable: true, type: string}
                                                              operator: {nullable: true, type: string}
                                                              values:
                                                                nullable: true
                                                                type: array
                                                                x-kubernetes-preserve-unknown-fields: true
                                                                items: {nullable: true, type: string}
                                                        matchLabels:
                                                          nullable: true
                                                          type: object
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          additionalProperties: {nullable: true, type: string}
                                                    namespaces:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                                    topologyKey: {nullable: true, type: string}
                                                weight: {nullable: true, type: integer, minimum: -2147483648,
                                                  maximum: 2147483647}
                                            additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                          requiredDuringSchedulingIgnoredDuringExecution:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                labelSelector:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    matchExpressions:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items:
                                                        nullable: true
                                                        type: object
                                                        properties:
                                                          key: {nullable: true, type: string}
                                                          operator: {nullable: true, type: string}
                                                          values:
                                                            nullable: true
                                                            type: array
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            items: {nullable: true, type: string}
                                                    matchLabels:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      additionalProperties: {nullable: true, type: string}
                                                matchLabelKeys:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                                mismatchLabelKeys:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                                namespaceSelector:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    matchExpressions:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items:
                                                        nullable: true
                                                        type: object
                                                        properties:
                                                          key: {nullable: true, type: string}
                                                          operator: {nullable: true, type: string}
                                                          values:
                                                            nullable: true
                                                            type: array
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            items: {nullable: true, type: string}
                                                    matchLabels:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      additionalProperties: {nullable: true, type: string}
                                                namespaces:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                                topologyKey: {nullable: true, type: string}
                                            additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                      podAntiAffinity:
                                        nullable: true
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        properties:
                                          preferredDuringSchedulingIgnoredDuringExecution:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                podAffinityTerm:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    labelSelector:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        matchExpressions:
                                                          nullable: true
                                                          type: array
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          items:
                                                            nullable: true
                                                            type: object
                                                            properties:
                                                              key: {nullable: true, type: string}
                                                              operator: {nullable: true, type: string}
                                                              values:
                                                                nullable: true
                                                                type: array
                                                                x-kubernetes-preserve-unknown-fields: true
                                                                items: {nullable: true, type: string}
                                                        matchLabels:
                                                          nullable: true
                                                          type: object
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          additionalProperties: {nullable: true, type: string}
                                                    matchLabelKeys:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                                    mismatchLabelKeys:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                                    namespaceSelector:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        matchExpressions:
                                                          nullable: true
                                                          type: array
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          items:
                                                            nullable: true
                                                            type: object
                                                            properties:
                                                              key: {nullable: true, type: string}
                                                              operator: {nullable: true, type: string}
                                                              values:
                                                                nullable: true
                                                                type: array
                                                                x-kubernetes-preserve-unknown-fields: true
                                                                items: {nullable: true, type: string}
                                                        matchLabels:
                                                          nullable: true
                                                          type: object
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          additionalProperties: {nullable: true, type: string}
                                                    namespaces:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                                    topologyKey: {nullable: true, type: string}
                                                weight: {nullable: true, type: integer, minimum: -2147483648,
                                                  maximum: 2147483647}
                                            additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                          requiredDuringSchedulingIgnoredDuringExecution:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                labelSelector:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    matchExpressions:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items:
                                                        nullable: true
                                                        type: object
                                                        properties:
                                                          key: {nullable: true, type: string}
                                                          operator: {nullable: true, type: string}
                                                          values:
                                                            nullable: true
                                                            type: array
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            items: {nullable: true, type: string}
                                                    matchLabels:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      additionalProperties: {nullable: true, type: string}
                                                matchLabelKeys:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                                mismatchLabelKeys:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                                namespaceSelector:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    matchExpressions:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items:
                                                        nullable: true
                                                        type: object
                                                        properties:
                                                          key: {nullable: true, type: string}
                                                          operator: {nullable: true, type: string}
                                                          values:
                                                            nullable: true
                                                            type: array
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            items: {nullable: true, type: string}
                                                    matchLabels:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      additionalProperties: {nullable: true, type: string}
                                                namespaces:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                                topologyKey: {nullable: true, type: string}
                                            additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                  automountServiceAccountToken: {nullable: true, type: boolean}
                                  containers:
                                    minItems: 1
                                    type: array
                                    items:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      properties:
                                        args:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items: {nullable: true, type: string}
                                        command:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items: {nullable: true, type: string}
                                        env:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items:
                                            nullable: true
                                            type: object
                                            properties:
                                              name: {nullable: true, type: string}
                                              value: {nullable: true, type: string}
                                              valueFrom:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  configMapKeyRef:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      key: {nullable: true, type: string}
                                                      name: {nullable: true, type: string}
                                                      optional: {nullable: true, type: boolean}
                                                  fieldRef:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      apiVersion: {nullable: true, type: string}
                                                      fieldPath: {nullable: true, type: string}
                                                  fileKeyRef:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      key: {nullable: true, type: string}
                                                      optional: {nullable: true, type: boolean}
                                                      path: {nullable: true, type: string}
                                                      volumeName: {nullable: true, type: string}
                                                  resourceFieldRef:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      containerName: {nullable: true, type: string}
                                                      divisor:
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                          *$
                                                        not:
                                                          enum:
                                                          - true
                                                          - false
                                                          - []
                                                          - {}
                                                        maxItems: 0
                                                        maxProperties: 0
                                                      resource: {nullable: true, type: string}
                                                  secretKeyRef:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      key: {nullable: true, type: string}
                                                      name: {nullable: true, type: string}
                                                      optional: {nullable: true, type: boolean}
                                        envFrom:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items:
                                            nullable: true
                                            type: object
                                            properties:
                                              configMapRef:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  name: {nullable: true, type: string}
                                                  optional: {nullable: true, type: boolean}
                                              prefix: {nullable: true, type: string}
                                              secretRef:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  name: {nullable: true, type: string}
                                                  optional: {nullable: true, type: boolean}
                                        image: {nullable: true, type: string}
                                        imagePullPolicy: {nullable: true, type: string}
                                        lifecycle:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            postStart:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                exec:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    command:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                                httpGet:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    host: {nullable: true, type: string}
                                                    httpHeaders:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items:
                                                        nullable: true
                                                        type: object
                                                        properties:
                                                          name: {nullable: true, type: string}
                                                          value: {nullable: true, type: string}
                                                    path: {nullable: true, type: string}
                                                    port: {nullable: true, x-kubernetes-int-or-string: true,
                                                      minimum: -2147483648, maximum: 2147483647}
                                                    protocol: {nullable: true, type: string}
                                                    scheme: {nullable: true, type: string}
                                                sleep:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    seconds: {nullable: true, type: integer}
                                                tcpSocket:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    host: {nullable: true, type: string}
                                                    port: {nullable: true, x-kubernetes-int-or-string: true,
                                                      minimum: -2147483648, maximum: 2147483647}
                                            preStop:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                exec:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    command:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                                httpGet:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    host: {nullable: true, type: string}
                                                    httpHeaders:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items:
                                                        nullable: true
                                                        type: object
                                                        properties:
                                                          name: {nullable: true, type: string}
                                                          value: {nullable: true, type: string}
                                                    path: {nullable: true, type: string}
                                                    port: {nullable: true, x-kubernetes-int-or-string: true,
                                                      minimum: -2147483648, maximum: 2147483647}
                                                    protocol: {nullable: true, type: string}
                                                    scheme: {nullable: true, type: string}
                                                sleep:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    seconds: {nullable: true, type: integer}
                                                tcpSocket:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    host: {nullable: true, type: string}
                                                    port: {nullable: true, x-kubernetes-int-or-string: true,
                                                      minimum: -2147483648, maximum: 2147483647}
                                            stopSignal: {nullable: true, type: string}
                                        livenessProbe:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            exec:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                command:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                            failureThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            grpc:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                mode: {nullable: true, type: string}
                                                port: {nullable: true, type: integer, minimum: -2147483648,
                                                  maximum: 2147483647}
                                                service: {nullable: true, type: string}
                                            httpGet:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                host: {nullable: true, type: string}
                                                httpHeaders:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items:
                                                    nullable: true
                                                    type: object
                                                    properties:
                                                      name: {nullable: true, type: string}
                                                      value: {nullable: true, type: string}
                                                path: {nullable: true, type: string}
                                                port: {nullable: true, x-kubernetes-int-or-string: true,
                                                  minimum: -2147483648, maximum: 2147483647}
                                                protocol: {nullable: true, type: string}
                                                scheme: {nullable: true, type: string}
                                            initialDelaySeconds: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            periodSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            successThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            tcpSocket:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                host: {nullable: true, type: string}
                                                port: {nullable: true, x-kubernetes-int-or-string: true,
                                                  minimum: -2147483648, maximum: 2147483647}
                                            terminationGracePeriodSeconds: {nullable: true, type: integer}
                                            timeoutSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                        name: {nullable: true, type: string}
                                        ports:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items:
                                            nullable: true
                                            type: object
                                            properties:
                                              containerPort: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              hostIP: {nullable: true, type: string}
                                              hostPort: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              name: {nullable: true, type: string}
                                              protocol: {nullable: true, type: string}
                                        readinessProbe:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            exec:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                command:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                            failureThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            grpc:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                mode: {nullable: true, type: string}
                                                port: {nullable: true, type: integer, minimum: -2147483648,
                                                  maximum: 2147483647}
                                                service: {nullable: true, type: string}
                                            httpGet:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                host: {nullable: true, type: string}
                                                httpHeaders:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items:
                                                    nullable: true
                                                    type: object
                                                    properties:
                                                      name: {nullable: true, type: string}
                                                      value: {nullable: true, type: string}
                                                path: {nullable: true, type: string}
                                                port: {nullable: true, x-kubernetes-int-or-string: true,
                                                  minimum: -2147483648, maximum: 2147483647}
                                                protocol: {nullable: true, type: string}
                                                scheme: {nullable: true, type: string}
                                            initialDelaySeconds: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            periodSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            successThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            tcpSocket:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                host: {nullable: true, type: string}
                                                port: {nullable: true, x-kubernetes-int-or-string: true,
                                                  minimum: -2147483648, maximum: 2147483647}
                                            terminationGracePeriodSeconds: {nullable: true, type: integer}
                                            timeoutSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                        resizePolicy:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items:
                                            nullable: true
                                            type: object
                                            properties:
                                              resourceName: {nullable: true, type: string}
                                              restartPolicy: {nullable: true, type: string}
                                        resources:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            claims:
                                              nullable: true
                                              type: array
                                              x-kubernetes-preserve-unknown-fields: true
                                              items:
                                                nullable: true
                                                type: object
                                                properties:
                                                  name: {nullable: true, type: string}
                                                  request: {nullable: true, type: string}
                                            limits:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              additionalProperties:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                                pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                  *$
                                                not:
                                                  enum:
                                                  - true
                                                  - false
                                                  - []
                                                  - {}
                                                maxItems: 0
                                                maxProperties: 0
                                            requests:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              additionalProperties:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                                pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                  *$
                                                not:
                                                  enum:
                                                  - true
                                                  - false
                                                  - []
                                                  - {}
                                                maxItems: 0
                                                maxProperties: 0
                                        restartPolicy: {nullable: true, type: string}
                                        restartPolicyRules:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items:
                                            nullable: true
                                            type: object
                                            properties:
                                              action: {nullable: true, type: string}
                                              exitCodes:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  operator: {nullable: true, type: string}
                                                  values:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: integer, minimum: -2147483648,
                                                      maximum: 2147483647}
                                        securityContext:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            allowPrivilegeEscalation: {nullable: true, type: boolean}
                                            appArmorProfile:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                localhostProfile: {nullable: true, type: string}
                                                type: {nullable: true, type: string}
                                            capabilities:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                add:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                                drop:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                            privileged: {nullable: true, type: boolean}
                                            procMount: {nullable: true, type: string}
                                            readOnlyRootFilesystem: {nullable: true, type: boolean}
                                            runAsGroup: {nullable: true, type: integer}
                                            runAsNonRoot: {nullable: true, type: boolean}
                                            runAsUser: {nullable: true, type: integer}
                                            seLinuxOptions:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                level: {nullable: true, type: string}
                                                role: {nullable: true, type: string}
                                                type: {nullable: true, type: string}
                                                user: {nullable: true, type: string}
                                            seccompProfile:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                localhostProfile: {nullable: true, type: string}
                                                type: {nullable: true, type: string}
                                            windowsOptions:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                gmsaCredentialSpec: {nullable: true, type: string}
                                                gmsaCredentialSpecName: {nullable: true, type: string}
                                                hostProcess: {nullable: true, type: boolean}
                                                runAsUserName: {nullable: true, type: string}
                                        startupProbe:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            exec:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                command:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                            failureThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            grpc:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                mode: {nullable: true, type: string}
                                                port: {nullable: true, type: integer, minimum: -2147483648,
                                                  maximum: 2147483647}
                                                service: {nullable: true, type: string}
                                            httpGet:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                host: {nullable: true, type: string}
                                                httpHeaders:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items:
                                                    nullable: true
                                                    type: object
                                                    properties:
                                                      name: {nullable: true, type: string}
                                                      value: {nullable: true, type: string}
                                                path: {nullable: true, type: string}
                                                port: {nullable: true, x-kubernetes-int-or-string: true,
                                                  minimum: -2147483648, maximum: 2147483647}
                                                protocol: {nullable: true, type: string}
                                                scheme: {nullable: true, type: string}
                                            initialDelaySeconds: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            periodSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            successThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            tcpSocket:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                host: {nullable: true, type: string}
                                                port: {nullable: true, x-kubernetes-int-or-string: true,
                                                  minimum: -2147483648, maximum: 2147483647}
                                            terminationGracePeriodSeconds: {nullable: true, type: integer}
                                            timeoutSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                        stdin: {nullable: true, type: boolean}
                                        stdinOnce: {nullable: true, type: boolean}
                                        terminationMessagePath: {nullable: true, type: string}
                                        terminationMessagePolicy: {nullable: true, type: string}
                                        tty: {nullable: true, type: boolean}
                                        volumeDevices:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items:
                                            nullable: true
                                            type: object
                                            properties:
                                              devicePath: {nullable: true, type: string}
                                              name: {nullable: true, type: string}
                                        volumeMounts:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items:
                                            nullable: true
                                            type: object
                                            properties:
                                              bindMountOptions:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items: {nullable: true, type: string}
                                              mountPath: {nullable: true, type: string}
                                              mountPropagation: {nullable: true, type: string}
                                              name: {nullable: true, type: string}
                                              readOnly: {nullable: true, type: boolean}
                                              recursiveReadOnly: {nullable: true, type: string}
                                              subPath: {nullable: true, type: string}
                                              subPathExpr: {nullable: true, type: string}
                                        workingDir: {nullable: true, type: string}
                                    x-kubernetes-preserve-unknown-fields: true
                                    additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                  dnsConfig:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      nameservers:
                                        nullable: true
                                        type: array
                                        x-kubernetes-preserve-unknown-fields: true
                                        items: {nullable: true, type: string}
                                      options:
                                        nullable: true
                                        type: array
                                        x-kubernetes-preserve-unknown-fields: true
                                        items:
                                          nullable: true
                                          type: object
                                          properties:
                                            name: {nullable: true, type: string}
                                            value: {nullable: true, type: string}
                                        additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                      searches:
                                        nullable: true
                                        type: array
                                        x-kubernetes-preserve-unknown-fields: true
                                        items: {nullable: true, type: string}
                                  dnsPolicy: {nullable: true, type: string}
                                  enableServiceLinks: {nullable: true, type: boolean}
                                  ephemeralContainers:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    maxItems: 0
                                    items: {x-kubernetes-preserve-unknown-fields: true}
                                  evictionResponders:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items:
                                      nullable: true
                                      type: object
                                      properties:
                                        name: {nullable: true, type: string}
                                        priority: {nullable: true, type: integer, minimum: -2147483648,
                                          maximum: 2147483647}
                                    additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                  hostAliases:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items:
                                      nullable: true
                                      type: object
                                      properties:
                                        hostnames:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items: {nullable: true, type: string}
                                        ip: {nullable: true, type: string}
                                    additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                  hostIPC: {nullable: true, type: boolean}
                                  hostNetwork: {nullable: true, type: boolean}
                                  hostPID: {nullable: true, type: boolean}
                                  hostUsers: {nullable: true, type: boolean}
                                  hostname: {nullable: true, type: string}
                                  hostnameOverride: {nullable: true, type: string}
                                  imagePullSecrets:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items:
                                      nullable: true
                                      type: object
                                      properties:
                                        name: {nullable: true, type: string}
                                    additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                  initContainers:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items:
                                      nullable: true
                                      type: object
                                      properties:
                                        args:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items: {nullable: true, type: string}
                                        command:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items: {nullable: true, type: string}
                                        env:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items:
                                            nullable: true
                                            type: object
                                            properties:
                                              name: {nullable: true, type: string}
                                              value: {nullable: true, type: string}
                                              valueFrom:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  configMapKeyRef:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      key: {nullable: true, type: string}
                                                      name: {nullable: true, type: string}
                                                      optional: {nullable: true, type: boolean}
                                                  fieldRef:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      apiVersion: {nullable: true, type: string}
                                                      fieldPath: {nullable: true, type: string}
                                                  fileKeyRef:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      key: {nullable: true, type: string}
                                                      optional: {nullable: true, type: boolean}
                                                      path: {nullable: true, type: string}
                                                      volumeName: {nullable: true, type: string}
                                                  resourceFieldRef:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      containerName: {nullable: true, type: string}
                                                      divisor:
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                          *$
                                                        not:
                                                          enum:
                                                          - true
                                                          - false
                                                          - []
                                                          - {}
                                                        maxItems: 0
                                                        maxProperties: 0
                                                      resource: {nullable: true, type: string}
                                                  secretKeyRef:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      key: {nullable: true, type: string}
                                                      name: {nullable: true, type: string}
                                                      optional: {nullable: true, type: boolean}
                                        envFrom:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items:
                                            nullable: true
                                            type: object
                                            properties:
                                              configMapRef:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  name: {nullable: true, type: string}
                                                  optional: {nullable: true, type: boolean}
                                              prefix: {nullable: true, type: string}
                                              secretRef:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  name: {nullable: true, type: string}
                                                  optional: {nullable: true, type: boolean}
                                        image: {nullable: true, type: string}
                                        imagePullPolicy: {nullable: true, type: string}
                                        lifecycle:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            postStart:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                exec:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    command:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                                httpGet:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    host: {nullable: true, type: string}
                                                    httpHeaders:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items:
                                                        nullable: true
                                                        type: object
                                                        properties:
                                                          name: {nullable: true, type: string}
                                                          value: {nullable: true, type: string}
                                                    path: {nullable: true, type: string}
                                                    port: {nullable: true, x-kubernetes-int-or-string: true,
                                                      minimum: -2147483648, maximum: 2147483647}
                                                    protocol: {nullable: true, type: string}
                                                    scheme: {nullable: true, type: string}
                                                sleep:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    seconds: {nullable: true, type: integer}
                                                tcpSocket:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    host: {nullable: true, type: string}
                                                    port: {nullable: true, x-kubernetes-int-or-string: true,
                                                      minimum: -2147483648, maximum: 2147483647}
                                            preStop:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                exec:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    command:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                                httpGet:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    host: {nullable: true, type: string}
                                                    httpHeaders:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items:
                                                        nullable: true
                                                        type: object
                                                        properties:
                                                          name: {nullable: true, type: string}
                                                          value: {nullable: true, type: string}
                                                    path: {nullable: true, type: string}
                                                    port: {nullable: true, x-kubernetes-int-or-string: true,
                                                      minimum: -2147483648, maximum: 2147483647}
                                                    protocol: {nullable: true, type: string}
                                                    scheme: {nullable: true, type: string}
                                                sleep:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    seconds: {nullable: true, type: integer}
                                                tcpSocket:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    host: {nullable: true, type: string}
                                                    port: {nullable: true, x-kubernetes-int-or-string: true,
                                                      minimum: -2147483648, maximum: 2147483647}
                                            stopSignal: {nullable: true, type: string}
                                        livenessProbe:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            exec:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                command:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                            failureThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            grpc:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                mode: {nullable: true, type: string}
                                                port: {nullable: true, type: integer, minimum: -2147483648,
                                                  maximum: 2147483647}
                                                service: {nullable: true, type: string}
                                            httpGet:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                host: {nullable: true, type: string}
                                                httpHeaders:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items:
                                                    nullable: true
                                                    type: object
                                                    properties:
                                                      name: {nullable: true, type: string}
                                                      value: {nullable: true, type: string}
                                                path: {nullable: true, type: string}
                                                port: {nullable: true, x-kubernetes-int-or-string: true,
                                                  minimum: -2147483648, maximum: 2147483647}
                                                protocol: {nullable: true, type: string}
                                                scheme: {nullable: true, type: string}
                                            initialDelaySeconds: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            periodSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            successThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            tcpSocket:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                host: {nullable: true, type: string}
                                                port: {nullable: true, x-kubernetes-int-or-string: true,
                                                  minimum: -2147483648, maximum: 2147483647}
                                            terminationGracePeriodSeconds: {nullable: true, type: integer}
                                            timeoutSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                        name: {nullable: true, type: string}
                                        ports:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items:
                                            nullable: true
                                            type: object
                                            properties:
                                              containerPort: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              hostIP: {nullable: true, type: string}
                                              hostPort: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              name: {nullable: true, type: string}
                                              protocol: {nullable: true, type: string}
                                        readinessProbe:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            exec:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                command:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                            failureThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            grpc:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                mode: {nullable: true, type: string}
                                                port: {nullable: true, type: integer, minimum: -2147483648,
                                                  maximum: 2147483647}
                                                service: {nullable: true, type: string}
                                            httpGet:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                host: {nullable: true, type: string}
                                                httpHeaders:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items:
                                                    nullable: true
                                                    type: object
                                                    properties:
                                                      name: {nullable: true, type: string}
                                                      value: {nullable: true, type: string}
                                                path: {nullable: true, type: string}
                                                port: {nullable: true, x-kubernetes-int-or-string: true,
                                                  minimum: -2147483648, maximum: 2147483647}
                                                protocol: {nullable: true, type: string}
                                                scheme: {nullable: true, type: string}
                                            initialDelaySeconds: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            periodSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            successThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            tcpSocket:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                host: {nullable: true, type: string}
                                                port: {nullable: true, x-kubernetes-int-or-string: true,
                                                  minimum: -2147483648, maximum: 2147483647}
                                            terminationGracePeriodSeconds: {nullable: true, type: integer}
                                            timeoutSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                        resizePolicy:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items:
                                            nullable: true
                                            type: object
                                            properties:
                                              resourceName: {nullable: true, type: string}
                                              restartPolicy: {nullable: true, type: string}
                                        resources:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            claims:
                                              nullable: true
                                              type: array
                                              x-kubernetes-preserve-unknown-fields: true
                                              items:
                                                nullable: true
                                                type: object
                                                properties:
                                                  name: {nullable: true, type: string}
                                                  request: {nullable: true, type: string}
                                            limits:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              additionalProperties:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                                pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                  *$
                                                not:
                                                  enum:
                                                  - true
                                                  - false
                                                  - []
                                                  - {}
                                                maxItems: 0
                                                maxProperties: 0
                                            requests:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              additionalProperties:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                                pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                  *$
                                                not:
                                                  enum:
                                                  - true
                                                  - false
                                                  - []
                                                  - {}
                                                maxItems: 0
                                                maxProperties: 0
                                        restartPolicy: {nullable: true, type: string}
                                        restartPolicyRules:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items:
                                            nullable: true
                                            type: object
                                            properties:
                                              action: {nullable: true, type: string}
                                              exitCodes:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  operator: {nullable: true, type: string}
                                                  values:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: integer, minimum: -2147483648,
                                                      maximum: 2147483647}
                                        securityContext:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            allowPrivilegeEscalation: {nullable: true, type: boolean}
                                            appArmorProfile:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                localhostProfile: {nullable: true, type: string}
                                                type: {nullable: true, type: string}
                                            capabilities:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                add:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                                drop:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                            privileged: {nullable: true, type: boolean}
                                            procMount: {nullable: true, type: string}
                                            readOnlyRootFilesystem: {nullable: true, type: boolean}
                                            runAsGroup: {nullable: true, type: integer}
                                            runAsNonRoot: {nullable: true, type: boolean}
                                            runAsUser: {nullable: true, type: integer}
                                            seLinuxOptions:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                level: {nullable: true, type: string}
                                                role: {nullable: true, type: string}
                                                type: {nullable: true, type: string}
                                                user: {nullable: true, type: string}
                                            seccompProfile:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                localhostProfile: {nullable: true, type: string}
                                                type: {nullable: true, type: string}
                                            windowsOptions:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                gmsaCredentialSpec: {nullable: true, type: string}
                                                gmsaCredentialSpecName: {nullable: true, type: string}
                                                hostProcess: {nullable: true, type: boolean}
                                                runAsUserName: {nullable: true, type: string}
                                        startupProbe:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            exec:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                command:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                            failureThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            grpc:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                mode: {nullable: true, type: string}
                                                port: {nullable: true, type: integer, minimum: -2147483648,
                                                  maximum: 2147483647}
                                                service: {nullable: true, type: string}
                                            httpGet:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                host: {nullable: true, type: string}
                                                httpHeaders:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items:
                                                    nullable: true
                                                    type: object
                                                    properties:
                                                      name: {nullable: true, type: string}
                                                      value: {nullable: true, type: string}
                                                path: {nullable: true, type: string}
                                                port: {nullable: true, x-kubernetes-int-or-string: true,
                                                  minimum: -2147483648, maximum: 2147483647}
                                                protocol: {nullable: true, type: string}
                                                scheme: {nullable: true, type: string}
                                            initialDelaySeconds: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            periodSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            successThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            tcpSocket:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                host: {nullable: true, type: string}
                                                port: {nullable: true, x-kubernetes-int-or-string: true,
                                                  minimum: -2147483648, maximum: 2147483647}
                                            terminationGracePeriodSeconds: {nullable: true, type: integer}
                                            timeoutSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                        stdin: {nullable: true, type: boolean}
                                        stdinOnce: {nullable: true, type: boolean}
                                        terminationMessagePath: {nullable: true, type: string}
                                        terminationMessagePolicy: {nullable: true, type: string}
                                        tty: {nullable: true, type: boolean}
                                        volumeDevices:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items:
                                            nullable: true
                                            type: object
                                            properties:
                                              devicePath: {nullable: true, type: string}
                                              name: {nullable: true, type: string}
                                        volumeMounts:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items:
                                            nullable: true
                                            type: object
                                            properties:
                                              bindMountOptions:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items: {nullable: true, type: string}
                                              mountPath: {nullable: true, type: string}
                                              mountPropagation: {nullable: true, type: string}
                                              name: {nullable: true, type: string}
                                              readOnly: {nullable: true, type: boolean}
                                              recursiveReadOnly: {nullable: true, type: string}
                                              subPath: {nullable: true, type: string}
                                              subPathExpr: {nullable: true, type: string}
                                        workingDir: {nullable: true, type: string}
                                    additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                  nodeName: {nullable: true, type: string}
                                  nodeSelector:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    additionalProperties: {nullable: true, type: string}
                                  os:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      name: {nullable: true, type: string}
                                  overhead:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    additionalProperties:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                      pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                        *$
                                      not:
                                        enum:
                                        - true
                                        - false
                                        - []
                                        - {}
                                      maxItems: 0
                                      maxProperties: 0
                                  preemptionPolicy: {nullable: true, type: string}
                                  priority: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
                                  priorityClassName: {nullable: true, type: string}
                                  readinessGates:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items:
                                      nullable: true
                                      type: object
                                      properties:
                                        conditionType: {nullable: true, type: string}
                                    additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                  resourceClaims:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items:
                                      nullable: true
                                      type: object
                                      properties:
                                        name: {nullable: true, type: string}
                                        resourceClaimName: {nullable: true, type: string}
                                        resourceClaimTemplateName: {nullable: true, type: string}
                                    additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                  resources:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      claims:
                                        nullable: true
                                        type: array
                                        x-kubernetes-preserve-unknown-fields: true
                                        items:
                                          nullable: true
                                          type: object
                                          properties:
                                            name: {nullable: true, type: string}
                                            request: {nullable: true, type: string}
                                        additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                      limits:
                                        nullable: true
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        additionalProperties:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                          pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                            *$
                                          not:
                                            enum:
                                            - true
                                            - false
                                            - []
                                            - {}
                                          maxItems: 0
                                          maxProperties: 0
                                      requests:
                                        nullable: true
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        additionalProperties:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                          pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                            *$
                                          not:
                                            enum:
                                            - true
                                            - false
                                            - []
                                            - {}
                                          maxItems: 0
                                          maxProperties: 0
                                  restartPolicy: {nullable: true, type: string}
                                  runtimeClassName: {nullable: true, type: string}
                                  schedulerName: {nullable: true, type: string}
                                  schedulingGates:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items:
                                      nullable: true
                                      type: object
                                      properties:
                                        name: {nullable: true, type: string}
                                    additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                  schedulingGroup:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      podGroupName: {nullable: true, type: string}
                                  securityContext:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      appArmorProfile:
                                        nullable: true
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        properties:
                                          localhostProfile: {nullable: true, type: string}
                                          type: {nullable: true, type: string}
                                      fsGroup: {nullable: true, type: integer}
                                      fsGroupChangePolicy: {nullable: true, type: string}
                                      runAsGroup: {nullable: true, type: integer}
                                      runAsNonRoot: {nullable: true, type: boolean}
                                      runAsUser: {nullable: true, type: integer}
                                      seLinuxChangePolicy: {nullable: true, type: string}
                                      seLinuxOptions:
                                        nullable: true
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        properties:
                                          level: {nullable: true, type: string}
                                          role: {nullable: true, type: string}
                                          type: {nullable: true, type: string}
                                          user: {nullable: true, type: string}
                                      seccompProfile:
                                        nullable: true
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        properties:
                                          localhostProfile: {nullable: true, type: string}
                                          type: {nullable: true, type: string}
                                      supplementalGroups:
                                        nullable: true
                                        type: array
                                        x-kubernetes-preserve-unknown-fields: true
                                        items: {nullable: true, type: integer}
                                      supplementalGroupsPolicy: {nullable: true, type: string}
                                      sysctls:
                                        nullable: true
                                        type: array
                                        x-kubernetes-preserve-unknown-fields: true
                                        items:
                                          nullable: true
                                          type: object
                                          properties:
                                            name: {nullable: true, type: string}
                                            value: {nullable: true, type: string}
                                        additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                      windowsOptions:
                                        nullable: true
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        properties:
                                          gmsaCredentialSpec: {nullable: true, type: string}
                                          gmsaCredentialSpecName: {nullable: true, type: string}
                                          hostProcess: {nullable: true, type: boolean}
                                          runAsUserName: {nullable: true, type: string}
                                  serviceAccount: {nullable: true, type: string}
                                  serviceAccountName: {nullable: true, type: string}
                                  setHostnameAsFQDN: {nullable: true, type: boolean}
                                  shareProcessNamespace: {nullable: true, type: boolean}
                                  subdomain: {nullable: true, type: string}
                                  terminationGracePeriodSeconds: {nullable: true, type: integer}
                                  tolerations:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items:
                                      nullable: true
                                      type: object
                                      properties:
                                        effect: {nullable: true, type: string}
                                        key: {nullable: true, type: string}
                                        operator: {nullable: true, type: string}
                                        tolerationSeconds: {nullable: true, type: integer}
                                        value: {nullable: true, type: string}
                                    additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                  topologySpreadConstraints:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items:
                                      nullable: true
                                      type: object
                                      properties:
                                        labelSelector:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            matchExpressions:
                                              nullable: true
                                              type: array
                                              x-kubernetes-preserve-unknown-fields: true
                                              items:
                                                nullable: true
                                                type: object
                                                properties:
                                                  key: {nullable: true, type: string}
                                                  operator: {nullable: true, type: string}
                                                  values:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: string}
                                            matchLabels:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              additionalProperties: {nullable: true, type: string}
                                        matchLabelKeys:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items: {nullable: true, type: string}
                                        maxSkew: {nullable: true, type: integer, minimum: -2147483648,
                                          maximum: 2147483647}
                                        minDomains: {nullable: true, type: integer, minimum: -2147483648,
                                          maximum: 2147483647}
                                        nodeAffinityPolicy: {nullable: true, type: string}
                                        nodeTaintsPolicy: {nullable: true, type: string}
                                        topologyKey: {nullable: true, type: string}
                                        whenUnsatisfiable: {nullable: true, type: string}
                                    additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                  volumes:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items:
                                      nullable: true
                                      type: object
                                      properties:
                                        awsElasticBlockStore:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            fsType: {nullable: true, type: string}
                                            partition: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            readOnly: {nullable: true, type: boolean}
                                            volumeID: {nullable: true, type: string}
                                        azureDisk:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            cachingMode: {nullable: true, type: string}
                                            diskName: {nullable: true, type: string}
                                            diskURI: {nullable: true, type: string}
                                            fsType: {nullable: true, type: string}
                                            kind: {nullable: true, type: string}
                                            readOnly: {nullable: true, type: boolean}
                                        azureFile:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            readOnly: {nullable: true, type: boolean}
                                            secretName: {nullable: true, type: string}
                                            shareName: {nullable: true, type: string}
                                        cephfs:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            monitors:
                                              nullable: true
                                              type: array
                                              x-kubernetes-preserve-unknown-fields: true
                                              items: {nullable: true, type: string}
                                            path: {nullable: true, type: string}
                                            readOnly: {nullable: true, type: boolean}
                                            secretFile: {nullable: true, type: string}
                                            secretRef:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                name: {nullable: true, type: string}
                                            user: {nullable: true, type: string}
                                        cinder:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            fsType: {nullable: true, type: string}
                                            readOnly: {nullable: true, type: boolean}
                                            secretRef:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                name: {nullable: true, type: string}
                                            volumeID: {nullable: true, type: string}
                                        configMap:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            defaultMode: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            defaultUser: {nullable: true, type: integer}
                                            items:
                                              nullable: true
                                              type: array
                                              x-kubernetes-preserve-unknown-fields: true
                                              items:
                                                nullable: true
                                                type: object
                                                properties:
                                                  key: {nullable: true, type: string}
                                                  mode: {nullable: true, type: integer, minimum: -2147483648,
                                                    maximum: 2147483647}
                                                  path: {nullable: true, type: string}
                                                  user: {nullable: true, type: integer}
                                            name: {nullable: true, type: string}
                                            optional: {nullable: true, type: boolean}
                                        csi:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            driver: {nullable: true, type: string}
                                            fsType: {nullable: true, type: string}
                                            nodePublishSecretRef:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                name: {nullable: true, type: string}
                                            readOnly: {nullable: true, type: boolean}
                                            volumeAttributes:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              additionalProperties: {nullable: true, type: string}
                                        downwardAPI:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            defaultMode: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            defaultUser: {nullable: true, type: integer}
                                            items:
                                              nullable: true
                                              type: array
                                              x-kubernetes-preserve-unknown-fields: true
                                              items:
                                                nullable: true
                                                type: object
                                                properties:
                                                  fieldRef:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      apiVersion: {nullable: true, type: string}
                                                      fieldPath: {nullable: true, type: string}
                                                  mode: {nullable: true, type: integer, minimum: -2147483648,
                                                    maximum: 2147483647}
                                                  path: {nullable: true, type: string}
                                                  resourceFieldRef:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      containerName: {nullable: true, type: string}
                                                      divisor:
                                                        nullable: true
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                          *$
                                                        not:
                                                          enum:
                                                          - true
                                                          - false
                                                          - []
                                                          - {}
                                                        maxItems: 0
                                                        maxProperties: 0
                                                      resource: {nullable: true, type: string}
                                                  user: {nullable: true, type: integer}
                                        emptyDir:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            medium: {nullable: true, type: string}
                                            mode: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            sizeLimit:
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                              pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                *$
                                              not:
                                                enum:
                                                - true
                                                - false
                                                - []
                                                - {}
                                              maxItems: 0
                                              maxProperties: 0
                                        ephemeral:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            volumeClaimTemplate:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                metadata:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    annotations:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      additionalProperties: {nullable: true, type: string}
                                                    creationTimestamp:
                                                      nullable: true
                                                      type: string
                                                      pattern: ^[-\d]+T[:\d]+(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                                                      allOf:
                                                      - {format: date-time}
                                                    deletionGracePeriodSeconds: {nullable: true, type: integer}
                                                    deletionTimestamp:
                                                      nullable: true
                                                      type: string
                                                      pattern: ^[-\d]+T[:\d]+(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                                                      allOf:
                                                      - {format: date-time}
                                                    finalizers:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                                    generateName: {nullable: true, type: string}
                                                    generation: {nullable: true, type: integer}
                                                    labels:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      additionalProperties: {nullable: true, type: string}
                                                    managedFields:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items:
                                                        nullable: true
                                                        type: object
                                                        properties:
                                                          apiVersion: {nullable: true, type: string}
                                                          fieldsType: {nullable: true, type: string}
                                                          fieldsV1: {nullable: true, x-kubernetes-preserve-unknown-fields: true}
                                                          manager: {nullable: true, type: string}
                                                          operation: {nullable: true, type: string}
                                                          subresource: {nullable: true, type: string}
                                                          time:
                                                            nullable: true
                                                            type: string
                                                            pattern: ^[-\d]+T[:\d]+(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                                                            allOf:
                                                            - {format: date-time}
                                                    name: {nullable: true, type: string}
                                                    namespace: {nullable: true, type: string}
                                                    ownerReferences:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items:
                                                        nullable: true
                                                        type: object
                                                        properties:
                                                          apiVersion: {nullable: true, type: string}
                                                          blockOwnerDeletion: {nullable: true, type: boolean}
                                                          controller: {nullable: true, type: boolean}
                                                          kind: {nullable: true, type: string}
                                                          name: {nullable: true, type: string}
                                                          uid: {nullable: true, type: string}
                                                    resourceVersion: {nullable: true, type: string}
                                                    selfLink: {nullable: true, type: string}
                                                    uid: {nullable: true, type: string}
                                                spec:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    accessModes:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                                    dataSource:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        apiGroup: {nullable: true, type: string}
                                                        kind: {nullable: true, type: string}
                                                        name: {nullable: true, type: string}
                                                    dataSourceRef:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        apiGroup: {nullable: true, type: string}
                                                        kind: {nullable: true, type: string}
                                                        name: {nullable: true, type: string}
                                                        namespace: {nullable: true, type: string}
                                                    resources:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        limits:
                                                          nullable: true
                                                          type: object
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          additionalProperties:
                                                            nullable: true
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                              *$
                                                            not:
                                                              enum:
                                                              - true
                                                              - false
                                                              - []
                                                              - {}
                                                            maxItems: 0
                                                            maxProperties: 0
                                                        requests:
                                                          nullable: true
                                                          type: object
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          additionalProperties:
                                                            nullable: true
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                              *$
                                                            not:
                                                              enum:
                                                              - true
                                                              - false
                                                              - []
                                                              - {}
                                                            maxItems: 0
                                                            maxProperties: 0
                                                    selector:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        matchExpressions:
                                                          nullable: true
                                                          type: array
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          items:
                                                            nullable: true
                                                            type: object
                                                            properties:
                                                              key: {nullable: true, type: string}
                                                              operator: {nullable: true, type: string}
                                                              values:
                                                                nullable: true
                                                                type: array
                                                                x-kubernetes-preserve-unknown-fields: true
                                                                items: {nullable: true, type: string}
                                                        matchLabels:
                                                          nullable: true
                                                          type: object
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          additionalProperties: {nullable: true, type: string}
                                                    storageClassName: {nullable: true, type: string}
                                                    volumeAttributesClassName: {nullable: true, type: string}
                                                    volumeMode: {nullable: true, type: string}
                                                    volumeName: {nullable: true, type: string}
                                        fc:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            fsType: {nullable: true, type: string}
                                            lun: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            readOnly: {nullable: true, type: boolean}
                                            targetWWNs:
                                              nullable: true
                                              type: array
                                              x-kubernetes-preserve-unknown-fields: true
                                              items: {nullable: true, type: string}
                                            wwids:
                                              nullable: true
                                              type: array
                                              x-kubernetes-preserve-unknown-fields: true
                                              items: {nullable: true, type: string}
                                        flexVolume:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            driver: {nullable: true, type: string}
                                            fsType: {nullable: true, type: string}
                                            options:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              additionalProperties: {nullable: true, type: string}
                                            readOnly: {nullable: true, type: boolean}
                                            secretRef:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                name: {nullable: true, type: string}
                                        flocker:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            datasetName: {nullable: true, type: string}
                                            datasetUUID: {nullable: true, type: string}
                                        gcePersistentDisk:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            fsType: {nullable: true, type: string}
                                            partition: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            pdName: {nullable: true, type: string}
                                            readOnly: {nullable: true, type: boolean}
                                        gitRepo:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            directory: {nullable: true, type: string}
                                            repository: {nullable: true, type: string}
                                            revision: {nullable: true, type: string}
                                        glusterfs:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            endpoints: {nullable: true, type: string}
                                            path: {nullable: true, type: string}
                                            readOnly: {nullable: true, type: boolean}
                                        hostPath:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            path: {nullable: true, type: string}
                                            type: {nullable: true, type: string}
                                        image:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            pullPolicy: {nullable: true, type: string}
                                            reference: {nullable: true, type: string}
                                        iscsi:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            chapAuthDiscovery: {nullable: true, type: boolean}
                                            chapAuthSession: {nullable: true, type: boolean}
                                            fsType: {nullable: true, type: string}
                                            initiatorName: {nullable: true, type: string}
                                            iqn: {nullable: true, type: string}
                                            iscsiInterface: {nullable: true, type: string}
                                            lun: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            portals:
                                              nullable: true
                                              type: array
                                              x-kubernetes-preserve-unknown-fields: true
                                              items: {nullable: true, type: string}
                                            readOnly: {nullable: true, type: boolean}
                                            secretRef:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                name: {nullable: true, type: string}
                                            targetPortal: {nullable: true, type: string}
                                        name: {nullable: true, type: string}
                                        nfs:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            path: {nullable: true, type: string}
                                            readOnly: {nullable: true, type: boolean}
                                            server: {nullable: true, type: string}
                                        persistentVolumeClaim:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            claimName: {nullable: true, type: string}
                                            readOnly: {nullable: true, type: boolean}
                                        photonPersistentDisk:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            fsType: {nullable: true, type: string}
                                            pdID: {nullable: true, type: string}
                                        portworxVolume:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            fsType: {nullable: true, type: string}
                                            readOnly: {nullable: true, type: boolean}
                                            volumeID: {nullable: true, type: string}
                                        projected:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            defaultMode: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            defaultUser: {nullable: true, type: integer}
                                            sources:
                                              nullable: true
                                              type: array
                                              x-kubernetes-preserve-unknown-fields: true
                                              items:
                                                nullable: true
                                                type: object
                                                properties:
                                                  clusterTrustBundle:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      labelSelector:
                                                        nullable: true
                                                        type: object
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        properties:
                                                          matchExpressions:
                                                            nullable: true
                                                            type: array
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            items:
                                                              nullable: true
                                                              type: object
                                                              properties:
                                                                key: {nullable: true, type: string}
                                                                operator: {nullable: true, type: string}
                                                                values:
                                                                  nullable: true
                                                                  type: array
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                  items: {nullable: true, type: string}
                                                          matchLabels:
                                                            nullable: true
                                                            type: object
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            additionalProperties: {nullable: true, type: string}
                                                      name: {nullable: true, type: string}
                                                      optional: {nullable: true, type: boolean}
                                                      path: {nullable: true, type: string}
                                                      signerName: {nullable: true, type: string}
                                                      user: {nullable: true, type: integer}
                                                  configMap:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      items:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items:
                                                          nullable: true
                                                          type: object
                                                          properties:
                                                            key: {nullable: true, type: string}
                                                            mode: {nullable: true, type: integer, minimum: -2147483648,
                                                              maximum: 2147483647}
                                                            path: {nullable: true, type: string}
                                                            user: {nullable: true, type: integer}
                                                      name: {nullable: true, type: string}
                                                      optional: {nullable: true, type: boolean}
                                                  downwardAPI:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      items:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items:
                                                          nullable: true
                                                          type: object
                                                          properties:
                                                            fieldRef:
                                                              nullable: true
                                                              type: object
                                                              x-kubernetes-preserve-unknown-fields: true
                                                              properties:
                                                                apiVersion: {nullable: true, type: string}
                                                                fieldPath: {nullable: true, type: string}
                                                            mode: {nullable: true, type: integer, minimum: -2147483648,
                                                              maximum: 2147483647}
                                                            path: {nullable: true, type: string}
                                                            resourceFieldRef:
                                                              nullable: true
                                                              type: object
                                                              x-kubernetes-preserve-unknown-fields: true
                                                              properties:
                                                                containerName: {nullable: true, type: string}
                                                                divisor:
                                                                  nullable: true
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                  pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                                    *$
                                                                  not:
                                                                    enum:
                                                                    - true
                                                                    - false
                                                                    - []
                                                                    - {}
                                                                  maxItems: 0
                                                                  maxProperties: 0
                                                                resource: {nullable: true, type: string}
                                                            user: {nullable: true, type: integer}
                                                  podCertificate:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      certificateChainPath: {nullable: true, type: string}
                                                      credentialBundlePath: {nullable: true, type: string}
                                                      keyPath: {nullable: true, type: string}
                                                      keyType: {nullable: true, type: string}
                                                      maxExpirationSeconds: {nullable: true, type: integer,
                                                        minimum: -2147483648, maximum: 2147483647}
                                                      signerName: {nullable: true, type: string}
                                                      user: {nullable: true, type: integer}
                                                      userAnnotations:
                                                        nullable: true
                                                        type: object
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        additionalProperties: {nullable: true, type: string}
                                                  secret:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      items:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items:
                                                          nullable: true
                                                          type: object
                                                          properties:
                                                            key: {nullable: true, type: string}
                                                            mode: {nullable: true, type: integer, minimum: -2147483648,
                                                              maximum: 2147483647}
                                                            path: {nullable: true, type: string}
                                                            user: {nullable: true, type: integer}
                                                      name: {nullable: true, type: string}
                                                      optional: {nullable: true, type: boolean}
                                                  serviceAccountToken:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      audience: {nullable: true, type: string}
                                                      expirationSeconds: {nullable: true, type: integer}
                                                      path: {nullable: true, type: string}
                                                      user: {nullable: true, type: integer}
                                        quobyte:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            group: {nullable: true, type: string}
                                            readOnly: {nullable: true, type: boolean}
                                            registry: {nullable: true, type: string}
                                            tenant: {nullable: true, type: string}
                                            user: {nullable: true, type: string}
                                            volume: {nullable: true, type: string}
                                        rbd:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            fsType: {nullable: true, type: string}
                                            image: {nullable: true, type: string}
                                            keyring: {nullable: true, type: string}
                                            monitors:
                                              nullable: true
                                              type: array
                                              x-kubernetes-preserve-unknown-fields: true
                                              items: {nullable: true, type: string}
                                            pool: {nullable: true, type: string}
                                            readOnly: {nullable: true, type: boolean}
                                            secretRef:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                name: {nullable: true, type: string}
                                            user: {nullable: true, type: string}
                                        scaleIO:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            fsType: {nullable: true, type: string}
                                            gateway: {nullable: true, type: string}
                                            protectionDomain: {nullable: true, type: string}
                                            readOnly: {nullable: true, type: boolean}
                                            secretRef:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                name: {nullable: true, type: string}
                                            sslEnabled: {nullable: true, type: boolean}
                                            storageMode: {nullable: true, type: string}
                                            storagePool: {nullable: true, type: string}
                                            system: {nullable: true, type: string}
                                            volumeName: {nullable: true, type: string}
                                        secret:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            defaultMode: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            defaultUser: {nullable: true, type: integer}
                                            items:
                                              nullable: true
                                              type: array
                                              x-kubernetes-preserve-unknown-fields: true
                                              items:
                                                nullable: true
                                                type: object
                                                properties:
                                                  key: {nullable: true, type: string}
                                                  mode: {nullable: true, type: integer, minimum: -2147483648,
                                                    maximum: 2147483647}
                                                  path: {nullable: true, type: string}
                                                  user: {nullable: true, type: integer}
                                            optional: {nullable: true, type: boolean}
                                            secretName: {nullable: true, type: string}
                                        storageos:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            fsType: {nullable: true, type: string}
                                            readOnly: {nullable: true, type: boolean}
                                            secretRef:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                name: {nullable: true, type: string}
                                            volumeName: {nullable: true, type: string}
                                            volumeNamespace: {nullable: true, type: string}
                                        vsphereVolume:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            fsType: {nullable: true, type: string}
                                            storagePolicyID: {nullable: true, type: string}
                                            storagePolicyName: {nullable: true, type: string}
                                            volumePath: {nullable: true, type: string}
                                    additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                          rayStartParams:
                            additionalProperties: {type: string}
                            type: object
                          resources:
                            additionalProperties: {type: string}
                            type: object
                          labels:
                            additionalProperties: {type: string}
                            type: object
                          gpu:
                            type: object
                            properties:
                              count: {format: int32, maximum: 1024, minimum: 0, type: integer}
                              memory:
                                anyOf:
                                - {type: integer}
                                - {type: string}
                                x-kubernetes-int-or-string: true
                              cores: {format: int32, maximum: 100, minimum: 1, type: integer}
                              type: {maxLength: 63, pattern: '^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$',
                                type: string}
                              cardMemory: {format: int32, minimum: 1, type: integer, maximum: 2147483647}
                          serviceType: {type: string}
                          headService:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              apiVersion: {nullable: true, type: string}
                              kind: {nullable: true, type: string}
                              metadata:
                                nullable: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  annotations:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    additionalProperties: {nullable: true, type: string}
                                  creationTimestamp:
                                    nullable: true
                                    type: string
                                    pattern: ^[-\d]+T[:\d]+(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                                    allOf:
                                    - {format: date-time}
                                  deletionGracePeriodSeconds: {nullable: true, type: integer}
                                  deletionTimestamp:
                                    nullable: true
                                    type: string
                                    pattern: ^[-\d]+T[:\d]+(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                                    allOf:
                                    - {format: date-time}
                                  finalizers:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items: {nullable: true, type: string}
                                  generateName: {nullable: true, type: string}
                                  generation: {nullable: true, type: integer}
                                  labels:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    additionalProperties: {nullable: true, type: string}
                                  managedFields:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items:
                                      nullable: true
                                      type: object
                                      properties:
                                        apiVersion: {nullable: true, type: string}
                                        fieldsType: {nullable: true, type: string}
                                        fieldsV1: {nullable: true, x-kubernetes-preserve-unknown-fields: true}
                                        manager: {nullable: true, type: string}
                                        operation: {nullable: true, type: string}
                                        subresource: {nullable: true, type: string}
                                        time:
                                          nullable: true
                                          type: string
                                          pattern: ^[-\d]+T[:\d]+(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                                          allOf:
                                          - {format: date-time}
                                    additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                  name: {nullable: true, type: string}
                                  namespace: {nullable: true, type: string}
                                  ownerReferences:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items:
                                      nullable: true
                                      type: object
                                      properties:
                                        apiVersion: {nullable: true, type: string}
                                        blockOwnerDeletion: {nullable: true, type: boolean}
                                        controller: {nullable: true, type: boolean}
                                        kind: {nullable: true, type: string}
                                        name: {nullable: true, type: string}
                                        uid: {nullable: true, type: string}
                                    additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                  resourceVersion: {nullable: true, type: string}
                                  selfLink: {nullable: true, type: string}
                                  uid: {nullable: true, type: string}
                              spec:
                                nullable: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  allocateLoadBalancerNodePorts: {nullable: true, type: boolean}
                                  clusterIP: {nullable: true, type: string}
                                  clusterIPs:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items: {nullable: true, type: string}
                                  externalIPs:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items: {nullable: true, type: string}
                                  externalName: {nullable: true, type: string}
                                  externalTrafficPolicy: {nullable: true, type: string}
                                  healthCheckNodePort: {nullable: true, type: integer, minimum: -2147483648,
                                    maximum: 2147483647}
                                  internalTrafficPolicy: {nullable: true, type: string}
                                  ipFamilies:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items: {nullable: true, type: string}
                                  ipFamilyPolicy: {nullable: true, type: string}
                                  loadBalancerClass: {nullable: true, type: string}
                                  loadBalancerIP: {nullable: true, type: string}
                                  loadBalancerSourceRanges:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items: {nullable: true, type: string}
                                  ports:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items:
                                      nullable: true
                                      type: object
                                      properties:
                                        appProtocol: {nullable: true, type: string}
                                        name: {nullable: true, type: string}
                                        nodePort: {nullable: true, type: integer, minimum: -2147483648,
                                          maximum: 2147483647}
                                        port: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
                                        protocol: {nullable: true, type: string}
                                        targetPort: {nullable: true, x-kubernetes-int-or-string: true,
                                          minimum: -2147483648, maximum: 2147483647}
                                    additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                  publishNotReadyAddresses: {nullable: true, type: boolean}
                                  selector:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    additionalProperties: {nullable: true, type: string}
                                  sessionAffinity: {nullable: true, type: string}
                                  sessionAffinityConfig:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      clientIP:
                                        nullable: true
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        properties:
                                          timeoutSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                            maximum: 2147483647}
                                  trafficDistribution: {nullable: true, type: string}
                                  type: {nullable: true, type: string}
                              status:
                                nullable: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  conditions:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items:
                                      nullable: true
                                      type: object
                                      properties:
                                        lastTransitionTime:
                                          nullable: true
                                          type: string
                                          pattern: ^[-\d]+T[:\d]+(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                                          allOf:
                                          - {format: date-time}
                                        message: {nullable: true, type: string}
                                        observedGeneration: {nullable: true, type: integer}
                                        reason: {nullable: true, type: string}
                                        status: {nullable: true, type: string}
                                        type: {nullable: true, type: string}
                                    additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                  loadBalancer:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      ingress:
                                        nullable: true
                                        type: array
                                        x-kubernetes-preserve-unknown-fields: true
                                        items:
                                          nullable: true
                                          type: object
                                          properties:
                                            hostname: {nullable: true, type: string}
                                            ip: {nullable: true, type: string}
                                            ipMode: {nullable: true, type: string}
                                            ports:
                                              nullable: true
                                              type: array
                                              x-kubernetes-preserve-unknown-fields: true
                                              items:
                                                nullable: true
                                                type: object
                                                properties:
                                                  error: {nullable: true, type: string}
                                                  port: {nullable: true, type: integer, minimum: -2147483648,
                                                    maximum: 2147483647}
                                                  protocol: {nullable: true, type: string}
                                        additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                          enableIngress: {type: boolean}
                          ingressOptions:
                            type: object
                            properties:
                              host: {type: string}
                              path: {type: string}
                              pathType:
                                enum: [Exact, Prefix, ImplementationSpecific]
                                type: string
                              tls:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    hosts:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items: {nullable: true, type: string}
                                    secretName: {nullable: true, type: string}
                      workerGroupSpecs:
                        maxItems: 256
                        type: array
                        x-kubernetes-list-map-keys: [groupName]
                        x-kubernetes-list-type: map
                        items:
                          required: [template, groupName]
                          type: object
                          x-kubernetes-validations:
                          - {fieldPath: .minReplicas, message: minReplicas must not be above maxReplicas,
                            rule: self.minReplicas <= self.maxReplicas}
                          - {fieldPath: .groupName, message: headgroup is the name of the head's group,
                            rule: self.groupName != 'headgroup'}
                          properties:
                            template:
                              required: [spec]
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                metadata:
                                  nullable: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    annotations:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      additionalProperties: {nullable: true, type: string}
                                    creationTimestamp:
                                      nullable: true
                                      type: string
                                      pattern: ^[-\d]+T[:\d]+(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                                      allOf:
                                      - {format: date-time}
                                    deletionGracePeriodSeconds: {nullable: true, type: integer}
                                    deletionTimestamp:
                                      nullable: true
                                      type: string
                                      pattern: ^[-\d]+T[:\d]+(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                                      allOf:
                                      - {format: date-time}
                                    finalizers:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items: {nullable: true, type: string}
                                    generateName: {nullable: true, type: string}
                                    generation: {nullable: true, type: integer}
                                    labels:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      additionalProperties: {nullable: true, type: string}
                                    managedFields:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          apiVersion: {nullable: true, type: string}
                                          fieldsType: {nullable: true, type: string}
                                          fieldsV1: {nullable: true, x-kubernetes-preserve-unknown-fields: true}
                                          manager: {nullable: true, type: string}
                                          operation: {nullable: true, type: string}
                                          subresource: {nullable: true, type: string}
                                          time:
                                            nullable: true
                                            type: string
                                            pattern: ^[-\d]+T[:\d]+(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                                            allOf:
                                            - {format: date-time}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                    name: {nullable: true, type: string}
                                    namespace: {nullable: true, type: string}
                                    ownerReferences:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          apiVersion: {nullable: true, type: string}
                                          blockOwnerDeletion: {nullable: true, type: boolean}
                                          controller: {nullable: true, type: boolean}
                                          kind: {nullable: true, type: string}
                                          name: {nullable: true, type: string}
                                          uid: {nullable: true, type: string}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                    resourceVersion: {nullable: true, type: string}
                                    selfLink: {nullable: true, type: string}
                                    uid: {nullable: true, type: string}
                                spec:
                                  required: [containers]
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    activeDeadlineSeconds: {nullable: true, type: integer}
                                    affinity:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      properties:
                                        nodeAffinity:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            preferredDuringSchedulingIgnoredDuringExecution:
                                              nullable: true
                                              type: array
                                              x-kubernetes-preserve-unknown-fields: true
                                              items:
                                                nullable: true
                                                type: object
                                                properties:
                                                  preference:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      matchExpressions:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items:
                                                          nullable: true
                                                          type: object
                                                          properties:
                                                            key: {nullable: true, type: string}
                                                            operator: {nullable: true, type: string}
                                                            values:
                                                              nullable: true
                                                              type: array
                                                              x-kubernetes-preserve-unknown-fields: true
                                                              items: {nullable: true, type: string}
                                                      matchFields:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items:
                                                          nullable: true
                                                          type: object
                                                          properties:
                                                            key: {nullable: true, type: string}
                                                            operator: {nullable: true, type: string}
                                                            values:
                                                              nullable: true
                                                              type: array
                                                              x-kubernetes-preserve-unknown-fields: true
                                                              items: {nullable: true, type: string}
                                                  weight: {nullable: true, type: integer, minimum: -2147483648,
                                                    maximum: 2147483647}
                                              additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                            requiredDuringSchedulingIgnoredDuringExecution:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                nodeSelectorTerms:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items:
                                                    nullable: true
                                                    type: object
                                                    properties:
                                                      matchExpressions:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items:
                                                          nullable: true
                                                          type: object
                                                          properties:
                                                            key: {nullable: true, type: string}
                                                            operator: {nullable: true, type: string}
                                                            values:
                                                              nullable: true
                                                              type: array
                                                              x-kubernetes-preserve-unknown-fields: true
                                                              items: {nullable: true, type: string}
                                                      matchFields:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items:
                                                          nullable: true
                                                          type: object
                                                          properties:
                                                            key: {nullable: true, type: string}
                                                            operator: {nullable: true, type: string}
                                                            values:
                                                              nullable: true
                                                              type: array
                                                              x-kubernetes-preserve-unknown-fields: true
                                                              items: {nullable: true, type: string}
                                                  additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                        podAffinity:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            preferredDuringSchedulingIgnoredDuringExecution:
                                              nullable: true
                                              type: array
                                              x-kubernetes-preserve-unknown-fields: true
                                              items:
                                                nullable: true
                                                type: object
                                                properties:
                                                  podAffinityTerm:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      labelSelector:
                                                        nullable: true
                                                        type: object
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        properties:
                                                          matchExpressions:
                                                            nullable: true
                                                            type: array
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            items:
                                                              nullable: true
                                                              type: object
                                                              properties:
                                                                key: {nullable: true, type: string}
                                                                operator: {nullable: true, type: string}
                                                                values:
                                                                  nullable: true
                                                                  type: array
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                  items: {nullable: true, type: string}
                                                          matchLabels:
                                                            nullable: true
                                                            type: object
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            additionalProperties: {nullable: true, type: string}
                                                      matchLabelKeys:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items: {nullable: true, type: string}
                                                      mismatchLabelKeys:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items: {nullable: true, type: string}
                                                      namespaceSelector:
                                                        nullable: true
                                                        type: object
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        properties:
                                                          matchExpressions:
                                                            nullable: true
                                                            type: array
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            items:
                                                              nullable: true
                                                              type: object
                                                              properties:
                                                                key: {nullable: true, type: string}
                                                                operator: {nullable: true, type: string}
                                                                values:
                                                                  nullable: true
                                                                  type: array
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                  items: {nullable: true, type: string}
                                                          matchLabels:
                                                            nullable: true
                                                            type: object
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            additionalProperties: {nullable: true, type: string}
                                                      namespaces:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items: {nullable: true, type: string}
                                                      topologyKey: {nullable: true, type: string}
                                                  weight: {nullable: true, type: integer, minimum: -2147483648,
                                                    maximum: 2147483647}
                                              additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                            requiredDuringSchedulingIgnoredDuringExecution:
                                              nullable: true
                                              type: array
                                              x-kubernetes-preserve-unknown-fields: true
                                              items:
                                                nullable: true
                                                type: object
                                                properties:
                                                  labelSelector:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      matchExpressions:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items:
                                                          nullable: true
                                                          type: object
                                                          properties:
                                                            key: {nullable: true, type: string}
                                                            operator: {nullable: true, type: string}
                                                            values:
                                                              nullable: true
                                                              type: array
                                                              x-kubernetes-preserve-unknown-fields: true
                                                              items: {nullable: true, type: string}
                                                      matchLabels:
                                                        nullable: true
                                                        type: object
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        additionalProperties: {nullable: true, type: string}
                                                  matchLabelKeys:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: string}
                                                  mismatchLabelKeys:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: string}
                                                  namespaceSelector:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      matchExpressions:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items:
                                                          nullable: true
                                                          type: object
                                                          properties:
                                                            key: {nullable: true, type: string}
                                                            operator: {nullable: true, type: string}
                                                            values:
                                                              nullable: true
                                                              type: array
                                                              x-kubernetes-preserve-unknown-fields: true
                                                              items: {nullable: true, type: string}
                                                      matchLabels:
                                                        nullable: true
                                                        type: object
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        additionalProperties: {nullable: true, type: string}
                                                  namespaces:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: string}
                                                  topologyKey: {nullable: true, type: string}
                                              additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                        podAntiAffinity:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            preferredDuringSchedulingIgnoredDuringExecution:
                                              nullable: true
                                              type: array
                                              x-kubernetes-preserve-unknown-fields: true
                                              items:
                                                nullable: true
                                                type: object
                                                properties:
                                                  podAffinityTerm:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      labelSelector:
                                                        nullable: true
                                                        type: object
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        properties:
                                                          matchExpressions:
                                                            nullable: true
                                                            type: array
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            items:
                                                              nullable: true
                                                              type: object
                                                              properties:
                                                                key: {nullable: true, type: string}
                                                                operator: {nullable: true, type: string}
                                                                values:
                                                                  nullable: true
                                                                  type: array
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                  items: {nullable: true, type: string}
                                                          matchLabels:
                                                            nullable: true
                                                            type: object
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            additionalProperties: {nullable: true, type: string}
                                                      matchLabelKeys:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items: {nullable: true, type: string}
                                                      mismatchLabelKeys:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items: {nullable: true, type: string}
                                                      namespaceSelector:
                                                        nullable: true
                                                        type: object
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        properties:
                                                          matchExpressions:
                                                            nullable: true
                                                            type: array
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            items:
                                                              nullable: true
                                                              type: object
                                                              properties:
                                                                key: {nullable: true, type: string}
                                                                operator: {nullable: true, type: string}
                                                                values:
                                                                  nullable: true
                                                                  type: array
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                  items: {nullable: true, type: string}
                                                          matchLabels:
                                                            nullable: true
                                                            type: object
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            additionalProperties: {nullable: true, type: string}
                                                      namespaces:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items: {nullable: true, type: string}
                                                      topologyKey: {nullable: true, type: string}
                                                  weight: {nullable: true, type: integer, minimum: -2147483648,
                                                    maximum: 2147483647}
                                              additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                            requiredDuringSchedulingIgnoredDuringExecution:
                                              nullable: true
                                              type: array
                                              x-kubernetes-preserve-unknown-fields: true
                                              items:
                                                nullable: true
                                                type: object
                                                properties:
                                                  labelSelector:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      matchExpressions:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items:
                                                          nullable: true
                                                          type: object
                                                          properties:
                                                            key: {nullable: true, type: string}
                                                            operator: {nullable: true, type: string}
                                                            values:
                                                              nullable: true
                                                              type: array
                                                              x-kubernetes-preserve-unknown-fields: true
                                                              items: {nullable: true, type: string}
                                                      matchLabels:
                                                        nullable: true
                                                        type: object
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        additionalProperties: {nullable: true, type: string}
                                                  matchLabelKeys:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: string}
                                                  mismatchLabelKeys:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: string}
                                                  namespaceSelector:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      matchExpressions:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items:
                                                          nullable: true
                                                          type: object
                                                          properties:
                                                            key: {nullable: true, type: string}
                                                            operator: {nullable: true, type: string}
                                                            values:
                                                              nullable: true
                                                              type: array
                                                              x-kubernetes-preserve-unknown-fields: true
                                                              items: {nullable: true, type: string}
                                                      matchLabels:
                                                        nullable: true
                                                        type: object
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        additionalProperties: {nullable: true, type: string}
                                                  namespaces:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: string}
                                                  topologyKey: {nullable: true, type: string}
                                              additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                    automountServiceAccountToken: {nullable: true, type: boolean}
                                    containers:
                                      minItems: 1
                                      type: array
                                      items:
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                        properties:
                                          args:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items: {nullable: true, type: string}
                                          command:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items: {nullable: true, type: string}
                                          env:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                name: {nullable: true, type: string}
                                                value: {nullable: true, type: string}
                                                valueFrom:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    configMapKeyRef:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        key: {nullable: true, type: string}
                                                        name: {nullable: true, type: string}
                                                        optional: {nullable: true, type: boolean}
                                                    fieldRef:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        apiVersion: {nullable: true, type: string}
                                                        fieldPath: {nullable: true, type: string}
                                                    fileKeyRef:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        key: {nullable: true, type: string}
                                                        optional: {nullable: true, type: boolean}
                                                        path: {nullable: true, type: string}
                                                        volumeName: {nullable: true, type: string}
                                                    resourceFieldRef:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        containerName: {nullable: true, type: string}
                                                        divisor:
                                                          nullable: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                            *$
                                                          not:
                                                            enum:
                                                            - true
                                                            - false
                                                            - []
                                                            - {}
                                                          maxItems: 0
                                                          maxProperties: 0
                                                        resource: {nullable: true, type: string}
                                                    secretKeyRef:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        key: {nullable: true, type: string}
                                                        name: {nullable: true, type: string}
                                                        optional: {nullable: true, type: boolean}
                                          envFrom:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                configMapRef:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    name: {nullable: true, type: string}
                                                    optional: {nullable: true, type: boolean}
                                                prefix: {nullable: true, type: string}
                                                secretRef:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    name: {nullable: true, type: string}
                                                    optional: {nullable: true, type: boolean}
                                          image: {nullable: true, type: string}
                                          imagePullPolicy: {nullable: true, type: string}
                                          lifecycle:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              postStart:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  exec:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      command:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items: {nullable: true, type: string}
                                                  httpGet:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      host: {nullable: true, type: string}
                                                      httpHeaders:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items:
                                                          nullable: true
                                                          type: object
                                                          properties:
                                                            name: {nullable: true, type: string}
                                                            value: {nullable: true, type: string}
                                                      path: {nullable: true, type: string}
                                                      port: {nullable: true, x-kubernetes-int-or-string: true,
                                                        minimum: -2147483648, maximum: 2147483647}
                                                      protocol: {nullable: true, type: string}
                                                      scheme: {nullable: true, type: string}
                                                  sleep:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      seconds: {nullable: true, type: integer}
                                                  tcpSocket:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      host: {nullable: true, type: string}
                                                      port: {nullable: true, x-kubernetes-int-or-string: true,
                                                        minimum: -2147483648, maximum: 2147483647}
                                              preStop:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  exec:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      command:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items: {nullable: true, type: string}
                                                  httpGet:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      host: {nullable: true, type: string}
                                                      httpHeaders:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items:
                                                          nullable: true
                                                          type: object
                                                          properties:
                                                            name: {nullable: true, type: string}
                                                            value: {nullable: true, type: string}
                                                      path: {nullable: true, type: string}
                                                      port: {nullable: true, x-kubernetes-int-or-string: true,
                                                        minimum: -2147483648, maximum: 2147483647}
                                                      protocol: {nullable: true, type: string}
                                                      scheme: {nullable: true, type: string}
                                                  sleep:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      seconds: {nullable: true, type: integer}
                                                  tcpSocket:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      host: {nullable: true, type: string}
                                                      port: {nullable: true, x-kubernetes-int-or-string: true,
                                                        minimum: -2147483648, maximum: 2147483647}
                                              stopSignal: {nullable: true, type: string}
                                          livenessProbe:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              exec:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  command:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: string}
                                              failureThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              grpc:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  mode: {nullable: true, type: string}
                                                  port: {nullable: true, type: integer, minimum: -2147483648,
                                                    maximum: 2147483647}
                                                  service: {nullable: true, type: string}
                                              httpGet:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  host: {nullable: true, type: string}
                                                  httpHeaders:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items:
                                                      nullable: true
                                                      type: object
                                                      properties:
                                                        name: {nullable: true, type: string}
                                                        value: {nullable: true, type: string}
                                                  path: {nullable: true, type: string}
                                                  port: {nullable: true, x-kubernetes-int-or-string: true,
                                                    minimum: -2147483648, maximum: 2147483647}
                                                  protocol: {nullable: true, type: string}
                                                  scheme: {nullable: true, type: string}
                                              initialDelaySeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              periodSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              successThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              tcpSocket:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  host: {nullable: true, type: string}
                                                  port: {nullable: true, x-kubernetes-int-or-string: true,
                                                    minimum: -2147483648, maximum: 2147483647}
                                              terminationGracePeriodSeconds: {nullable: true, type: integer}
                                              timeoutSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                          name: {nullable: true, type: string}
                                          ports:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                containerPort: {nullable: true, type: integer, minimum: -2147483648,
                                                  maximum: 2147483647}
                                                hostIP: {nullable: true, type: string}
                                                hostPort: {nullable: true, type: integer, minimum: -2147483648,
                                                  maximum: 2147483647}
                                                name: {nullable: true, type: string}
                                                protocol: {nullable: true, type: string}
                                          readinessProbe:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              exec:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  command:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: string}
                                              failureThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              grpc:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  mode: {nullable: true, type: string}
                                                  port: {nullable: true, type: integer, minimum: -2147483648,
                                                    maximum: 2147483647}
                                                  service: {nullable: true, type: string}
                                              httpGet:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  host: {nullable: true, type: string}
                                                  httpHeaders:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items:
                                                      nullable: true
                                                      type: object
                                                      properties:
                                                        name: {nullable: true, type: string}
                                                        value: {nullable: true, type: string}
                                                  path: {nullable: true, type: string}
                                                  port: {nullable: true, x-kubernetes-int-or-string: true,
                                                    minimum: -2147483648, maximum: 2147483647}
                                                  protocol: {nullable: true, type: string}
                                                  scheme: {nullable: true, type: string}
                                              initialDelaySeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              periodSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              successThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              tcpSocket:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  host: {nullable: true, type: string}
                                                  port: {nullable: true, x-kubernetes-int-or-string: true,
                                                    minimum: -2147483648, maximum: 2147483647}
                                              terminationGracePeriodSeconds: {nullable: true, type: integer}
                                              timeoutSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                          resizePolicy:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                resourceName: {nullable: true, type: string}
                                                restartPolicy: {nullable: true, type: string}
                                          resources:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              claims:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items:
                                                  nullable: true
                                                  type: object
                                                  properties:
                                                    name: {nullable: true, type: string}
                                                    request: {nullable: true, type: string}
                                              limits:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                additionalProperties:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                    *$
                                                  not:
                                                    enum:
                                                    - true
                                                    - false
                                                    - []
                                                    - {}
                                                  maxItems: 0
                                                  maxProperties: 0
                                              requests:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                additionalProperties:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                    *$
                                                  not:
                                                    enum:
                                                    - true
                                                    - false
                                                    - []
                                                    - {}
                                                  maxItems: 0
                                                  maxProperties: 0
                                          restartPolicy: {nullable: true, type: string}
                                          restartPolicyRules:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                action: {nullable: true, type: string}
                                                exitCodes:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    operator: {nullable: true, type: string}
                                                    values:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: integer, minimum: -2147483648,
                                                        maximum: 2147483647}
                                          securityContext:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              allowPrivilegeEscalation: {nullable: true, type: boolean}
                                              appArmorProfile:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  localhostProfile: {nullable: true, type: string}
                                                  type: {nullable: true, type: string}
                                              capabilities:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  add:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: string}
                                                  drop:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: string}
                                              privileged: {nullable: true, type: boolean}
                                              procMount: {nullable: true, type: string}
                                              readOnlyRootFilesystem: {nullable: true, type: boolean}
                                              runAsGroup: {nullable: true, type: integer}
                                              runAsNonRoot: {nullable: true, type: boolean}
                                              runAsUser: {nullable: true, type: integer}
                                              seLinuxOptions:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  level: {nullable: true, type: string}
                                                  role: {nullable: true, type: string}
                                                  type: {nullable: true, type: string}
                                                  user: {nullable: true, type: string}
                                              seccompProfile:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  localhostProfile: {nullable: true, type: string}
                                                  type: {nullable: true, type: string}
                                              windowsOptions:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  gmsaCredentialSpec: {nullable: true, type: string}
                                                  gmsaCredentialSpecName: {nullable: true, type: string}
                                                  hostProcess: {nullable: true, type: boolean}
                                                  runAsUserName: {nullable: true, type: string}
                                          startupProbe:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              exec:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  command:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: string}
                                              failureThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              grpc:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  mode: {nullable: true, type: string}
                                                  port: {nullable: true, type: integer, minimum: -2147483648,
                                                    maximum: 2147483647}
                                                  service: {nullable: true, type: string}
                                              httpGet:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  host: {nullable: true, type: string}
                                                  httpHeaders:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items:
                                                      nullable: true
                                                      type: object
                                                      properties:
                                                        name: {nullable: true, type: string}
                                                        value: {nullable: true, type: string}
                                                  path: {nullable: true, type: string}
                                                  port: {nullable: true, x-kubernetes-int-or-string: true,
                                                    minimum: -2147483648, maximum: 2147483647}
                                                  protocol: {nullable: true, type: string}
                                                  scheme: {nullable: true, type: string}
                                              initialDelaySeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              periodSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              successThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              tcpSocket:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  host: {nullable: true, type: string}
                                                  port: {nullable: true, x-kubernetes-int-or-string: true,
                                                    minimum: -2147483648, maximum: 2147483647}
                                              terminationGracePeriodSeconds: {nullable: true, type: integer}
                                              timeoutSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                          stdin: {nullable: true, type: boolean}
                                          stdinOnce: {nullable: true, type: boolean}
                                          terminationMessagePath: {nullable: true, type: string}
                                          terminationMessagePolicy: {nullable: true, type: string}
                                          tty: {nullable: true, type: boolean}
                                          volumeDevices:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                devicePath: {nullable: true, type: string}
                                                name: {nullable: true, type: string}
                                          volumeMounts:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                bindMountOptions:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                                mountPath: {nullable: true, type: string}
                                                mountPropagation: {nullable: true, type: string}
                                                name: {nullable: true, type: string}
                                                readOnly: {nullable: true, type: boolean}
                                                recursiveReadOnly: {nullable: true, type: string}
                                                subPath: {nullable: true, type: string}
                                                subPathExpr: {nullable: true, type: string}
                                          workingDir: {nullable: true, type: string}
                                      x-kubernetes-preserve-unknown-fields: true
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                    dnsConfig:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      properties:
                                        nameservers:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items: {nullable: true, type: string}
                                        options:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items:
                                            nullable: true
                                            type: object
                                            properties:
                                              name: {nullable: true, type: string}
                                              value: {nullable: true, type: string}
                                          additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                        searches:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items: {nullable: true, type: string}
                                    dnsPolicy: {nullable: true, type: string}
                                    enableServiceLinks: {nullable: true, type: boolean}
                                    ephemeralContainers:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      maxItems: 0
                                      items: {x-kubernetes-preserve-unknown-fields: true}
                                    evictionResponders:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          name: {nullable: true, type: string}
                                          priority: {nullable: true, type: integer, minimum: -2147483648,
                                            maximum: 2147483647}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                    hostAliases:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          hostnames:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items: {nullable: true, type: string}
                                          ip: {nullable: true, type: string}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                    hostIPC: {nullable: true, type: boolean}
                                    hostNetwork: {nullable: true, type: boolean}
                                    hostPID: {nullable: true, type: boolean}
                                    hostUsers: {nullable: true, type: boolean}
                                    hostname: {nullable: true, type: string}
                                    hostnameOverride: {nullable: true, type: string}
                                    imagePullSecrets:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          name: {nullable: true, type: string}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                    initContainers:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          args:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items: {nullable: true, type: string}
                                          command:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items: {nullable: true, type: string}
                                          env:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                name: {nullable: true, type: string}
                                                value: {nullable: true, type: string}
                                                valueFrom:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    configMapKeyRef:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        key: {nullable: true, type: string}
                                                        name: {nullable: true, type: string}
                                                        optional: {nullable: true, type: boolean}
                                                    fieldRef:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        apiVersion: {nullable: true, type: string}
                                                        fieldPath: {nullable: true, type: string}
                                                    fileKeyRef:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        key: {nullable: true, type: string}
                                                        optional: {nullable: true, type: boolean}
                                                        path: {nullable: true, type: string}
                                                        volumeName: {nullable: true, type: string}
                                                    resourceFieldRef:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        containerName: {nullable: true, type: string}
                                                        divisor:
                                                          nullable: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                            *$
                                                          not:
                                                            enum:
                                                            - true
                                                            - false
                                                            - []
                                                            - {}
                                                          maxItems: 0
                                                          maxProperties: 0
                                                        resource: {nullable: true, type: string}
                                                    secretKeyRef:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        key: {nullable: true, type: string}
                                                        name: {nullable: true, type: string}
                                                        optional: {nullable: true, type: boolean}
                                          envFrom:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                configMapRef:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    name: {nullable: true, type: string}
                                                    optional: {nullable: true, type: boolean}
                                                prefix: {nullable: true, type: string}
                                                secretRef:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    name: {nullable: true, type: string}
                                                    optional: {nullable: true, type: boolean}
                                          image: {nullable: true, type: string}
                                          imagePullPolicy: {nullable: true, type: string}
                                          lifecycle:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              postStart:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  exec:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      command:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items: {nullable: true, type: string}
                                                  httpGet:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      host: {nullable: true, type: string}
                                                      httpHeaders:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items:
                                                          nullable: true
                                                          type: object
                                                          properties:
                                                            name: {nullable: true, type: string}
                                                            value: {nullable: true, type: string}
                                                      path: {nullable: true, type: string}
                                                      port: {nullable: true, x-kubernetes-int-or-string: true,
                                                        minimum: -2147483648, maximum: 2147483647}
                                                      protocol: {nullable: true, type: string}
                                                      scheme: {nullable: true, type: string}
                                                  sleep:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      seconds: {nullable: true, type: integer}
                                                  tcpSocket:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      host: {nullable: true, type: string}
                                                      port: {nullable: true, x-kubernetes-int-or-string: true,
                                                        minimum: -2147483648, maximum: 2147483647}
                                              preStop:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  exec:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      command:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items: {nullable: true, type: string}
                                                  httpGet:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      host: {nullable: true, type: string}
                                                      httpHeaders:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items:
                                                          nullable: true
                                                          type: object
                                                          properties:
                                                            name: {nullable: true, type: string}
                                                            value: {nullable: true, type: string}
                                                      path: {nullable: true, type: string}
                                                      port: {nullable: true, x-kubernetes-int-or-string: true,
                                                        minimum: -2147483648, maximum: 2147483647}
                                                      protocol: {nullable: true, type: string}
                                                      scheme: {nullable: true, type: string}
                                                  sleep:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      seconds: {nullable: true, type: integer}
                                                  tcpSocket:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      host: {nullable: true, type: string}
                                                      port: {nullable: true, x-kubernetes-int-or-string: true,
                                                        minimum: -2147483648, maximum: 2147483647}
                                              stopSignal: {nullable: true, type: string}
                                          livenessProbe:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              exec:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  command:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: string}
                                              failureThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              grpc:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  mode: {nullable: true, type: string}
                                                  port: {nullable: true, type: integer, minimum: -2147483648,
                                                    maximum: 2147483647}
                                                  service: {nullable: true, type: string}
                                              httpGet:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  host: {nullable: true, type: string}
                                                  httpHeaders:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items:
                                                      nullable: true
                                                      type: object
                                                      properties:
                                                        name: {nullable: true, type: string}
                                                        value: {nullable: true, type: string}
                                                  path: {nullable: true, type: string}
                                                  port: {nullable: true, x-kubernetes-int-or-string: true,
                                                    minimum: -2147483648, maximum: 2147483647}
                                                  protocol: {nullable: true, type: string}
                                                  scheme: {nullable: true, type: string}
                                              initialDelaySeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              periodSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              successThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              tcpSocket:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  host: {nullable: true, type: string}
                                                  port: {nullable: true, x-kubernetes-int-or-string: true,
                                                    minimum: -2147483648, maximum: 2147483647}
                                              terminationGracePeriodSeconds: {nullable: true, type: integer}
                                              timeoutSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                          name: {nullable: true, type: string}
                                          ports:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                containerPort: {nullable: true, type: integer, minimum: -2147483648,
                                                  maximum: 2147483647}
                                                hostIP: {nullable: true, type: string}
                                                hostPort: {nullable: true, type: integer, minimum: -2147483648,
                                                  maximum: 2147483647}
                                                name: {nullable: true, type: string}
                                                protocol: {nullable: true, type: string}
                                          readinessProbe:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              exec:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  command:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: string}
                                              failureThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              grpc:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  mode: {nullable: true, type: string}
                                                  port: {nullable: true, type: integer, minimum: -2147483648,
                                                    maximum: 2147483647}
                                                  service: {nullable: true, type: string}
                                              httpGet:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  host: {nullable: true, type: string}
                                                  httpHeaders:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items:
                                                      nullable: true
                                                      type: object
                                                      properties:
                                                        name: {nullable: true, type: string}
                                                        value: {nullable: true, type: string}
                                                  path: {nullable: true, type: string}
                                                  port: {nullable: true, x-kubernetes-int-or-string: true,
                                                    minimum: -2147483648, maximum: 2147483647}
                                                  protocol: {nullable: true, type: string}
                                                  scheme: {nullable: true, type: string}
                                              initialDelaySeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              periodSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              successThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              tcpSocket:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  host: {nullable: true, type: string}
                                                  port: {nullable: true, x-kubernetes-int-or-string: true,
                                                    minimum: -2147483648, maximum: 2147483647}
                                              terminationGracePeriodSeconds: {nullable: true, type: integer}
                                              timeoutSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                          resizePolicy:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                resourceName: {nullable: true, type: string}
                                                restartPolicy: {nullable: true, type: string}
                                          resources:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              claims:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items:
                                                  nullable: true
                                                  type: object
                                                  properties:
                                                    name: {nullable: true, type: string}
                                                    request: {nullable: true, type: string}
                                              limits:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                additionalProperties:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                    *$
                                                  not:
                                                    enum:
                                                    - true
                                                    - false
                                                    - []
                                                    - {}
                                                  maxItems: 0
                                                  maxProperties: 0
                                              requests:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                additionalProperties:
                                                  nullable: true
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                    *$
                                                  not:
                                                    enum:
                                                    - true
                                                    - false
                                                    - []
                                                    - {}
                                                  maxItems: 0
                                                  maxProperties: 0
                                          restartPolicy: {nullable: true, type: string}
                                          restartPolicyRules:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                action: {nullable: true, type: string}
                                                exitCodes:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  properties:
                                                    operator: {nullable: true, type: string}
                                                    values:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: integer, minimum: -2147483648,
                                                        maximum: 2147483647}
                                          securityContext:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              allowPrivilegeEscalation: {nullable: true, type: boolean}
                                              appArmorProfile:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  localhostProfile: {nullable: true, type: string}
                                                  type: {nullable: true, type: string}
                                              capabilities:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  add:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: string}
                                                  drop:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: string}
                                              privileged: {nullable: true, type: boolean}
                                              procMount: {nullable: true, type: string}
                                              readOnlyRootFilesystem: {nullable: true, type: boolean}
                                              runAsGroup: {nullable: true, type: integer}
                                              runAsNonRoot: {nullable: true, type: boolean}
                                              runAsUser: {nullable: true, type: integer}
                                              seLinuxOptions:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  level: {nullable: true, type: string}
                                                  role: {nullable: true, type: string}
                                                  type: {nullable: true, type: string}
                                                  user: {nullable: true, type: string}
                                              seccompProfile:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  localhostProfile: {nullable: true, type: string}
                                                  type: {nullable: true, type: string}
                                              windowsOptions:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  gmsaCredentialSpec: {nullable: true, type: string}
                                                  gmsaCredentialSpecName: {nullable: true, type: string}
                                                  hostProcess: {nullable: true, type: boolean}
                                                  runAsUserName: {nullable: true, type: string}
                                          startupProbe:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              exec:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  command:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items: {nullable: true, type: string}
                                              failureThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              grpc:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  mode: {nullable: true, type: string}
                                                  port: {nullable: true, type: integer, minimum: -2147483648,
                                                    maximum: 2147483647}
                                                  service: {nullable: true, type: string}
                                              httpGet:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  host: {nullable: true, type: string}
                                                  httpHeaders:
                                                    nullable: true
                                                    type: array
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    items:
                                                      nullable: true
                                                      type: object
                                                      properties:
                                                        name: {nullable: true, type: string}
                                                        value: {nullable: true, type: string}
                                                  path: {nullable: true, type: string}
                                                  port: {nullable: true, x-kubernetes-int-or-string: true,
                                                    minimum: -2147483648, maximum: 2147483647}
                                                  protocol: {nullable: true, type: string}
                                                  scheme: {nullable: true, type: string}
                                              initialDelaySeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              periodSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              successThreshold: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              tcpSocket:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  host: {nullable: true, type: string}
                                                  port: {nullable: true, x-kubernetes-int-or-string: true,
                                                    minimum: -2147483648, maximum: 2147483647}
                                              terminationGracePeriodSeconds: {nullable: true, type: integer}
                                              timeoutSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                          stdin: {nullable: true, type: boolean}
                                          stdinOnce: {nullable: true, type: boolean}
                                          terminationMessagePath: {nullable: true, type: string}
                                          terminationMessagePolicy: {nullable: true, type: string}
                                          tty: {nullable: true, type: boolean}
                                          volumeDevices:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                devicePath: {nullable: true, type: string}
                                                name: {nullable: true, type: string}
                                          volumeMounts:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items:
                                              nullable: true
                                              type: object
                                              properties:
                                                bindMountOptions:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                                mountPath: {nullable: true, type: string}
                                                mountPropagation: {nullable: true, type: string}
                                                name: {nullable: true, type: string}
                                                readOnly: {nullable: true, type: boolean}
                                                recursiveReadOnly: {nullable: true, type: string}
                                                subPath: {nullable: true, type: string}
                                                subPathExpr: {nullable: true, type: string}
                                          workingDir: {nullable: true, type: string}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                    nodeName: {nullable: true, type: string}
                                    nodeSelector:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      additionalProperties: {nullable: true, type: string}
                                    os:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      properties:
                                        name: {nullable: true, type: string}
                                    overhead:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      additionalProperties:
                                        nullable: true
                                        x-kubernetes-preserve-unknown-fields: true
                                        pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                          *$
                                        not:
                                          enum:
                                          - true
                                          - false
                                          - []
                                          - {}
                                        maxItems: 0
                                        maxProperties: 0
                                    preemptionPolicy: {nullable: true, type: string}
                                    priority: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
                                    priorityClassName: {nullable: true, type: string}
                                    readinessGates:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          conditionType: {nullable: true, type: string}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                    resourceClaims:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          name: {nullable: true, type: string}
                                          resourceClaimName: {nullable: true, type: string}
                                          resourceClaimTemplateName: {nullable: true, type: string}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                    resources:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      properties:
                                        claims:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items:
                                            nullable: true
                                            type: object
                                            properties:
                                              name: {nullable: true, type: string}
                                              request: {nullable: true, type: string}
                                          additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                        limits:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          additionalProperties:
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                            pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                              *$
                                            not:
                                              enum:
                                              - true
                                              - false
                                              - []
                                              - {}
                                            maxItems: 0
                                            maxProperties: 0
                                        requests:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          additionalProperties:
                                            nullable: true
                                            x-kubernetes-preserve-unknown-fields: true
                                            pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                              *$
                                            not:
                                              enum:
                                              - true
                                              - false
                                              - []
                                              - {}
                                            maxItems: 0
                                            maxProperties: 0
                                    restartPolicy: {nullable: true, type: string}
                                    runtimeClassName: {nullable: true, type: string}
                                    schedulerName: {nullable: true, type: string}
                                    schedulingGates:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          name: {nullable: true, type: string}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                    schedulingGroup:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      properties:
                                        podGroupName: {nullable: true, type: string}
                                    securityContext:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      properties:
                                        appArmorProfile:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            localhostProfile: {nullable: true, type: string}
                                            type: {nullable: true, type: string}
                                        fsGroup: {nullable: true, type: integer}
                                        fsGroupChangePolicy: {nullable: true, type: string}
                                        runAsGroup: {nullable: true, type: integer}
                                        runAsNonRoot: {nullable: true, type: boolean}
                                        runAsUser: {nullable: true, type: integer}
                                        seLinuxChangePolicy: {nullable: true, type: string}
                                        seLinuxOptions:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            level: {nullable: true, type: string}
                                            role: {nullable: true, type: string}
                                            type: {nullable: true, type: string}
                                            user: {nullable: true, type: string}
                                        seccompProfile:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            localhostProfile: {nullable: true, type: string}
                                            type: {nullable: true, type: string}
                                        supplementalGroups:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items: {nullable: true, type: integer}
                                        supplementalGroupsPolicy: {nullable: true, type: string}
                                        sysctls:
                                          nullable: true
                                          type: array
                                          x-kubernetes-preserve-unknown-fields: true
                                          items:
                                            nullable: true
                                            type: object
                                            properties:
                                              name: {nullable: true, type: string}
                                              value: {nullable: true, type: string}
                                          additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                        windowsOptions:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            gmsaCredentialSpec: {nullable: true, type: string}
                                            gmsaCredentialSpecName: {nullable: true, type: string}
                                            hostProcess: {nullable: true, type: boolean}
                                            runAsUserName: {nullable: true, type: string}
                                    serviceAccount: {nullable: true, type: string}
                                    serviceAccountName: {nullable: true, type: string}
                                    setHostnameAsFQDN: {nullable: true, type: boolean}
                                    shareProcessNamespace: {nullable: true, type: boolean}
                                    subdomain: {nullable: true, type: string}
                                    terminationGracePeriodSeconds: {nullable: true, type: integer}
                                    tolerations:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          effect: {nullable: true, type: string}
                                          key: {nullable: true, type: string}
                                          operator: {nullable: true, type: string}
                                          tolerationSeconds: {nullable: true, type: integer}
                                          value: {nullable: true, type: string}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                    topologySpreadConstraints:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          labelSelector:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              matchExpressions:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items:
                                                  nullable: true
                                                  type: object
                                                  properties:
                                                    key: {nullable: true, type: string}
                                                    operator: {nullable: true, type: string}
                                                    values:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                              matchLabels:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                additionalProperties: {nullable: true, type: string}
                                          matchLabelKeys:
                                            nullable: true
                                            type: array
                                            x-kubernetes-preserve-unknown-fields: true
                                            items: {nullable: true, type: string}
                                          maxSkew: {nullable: true, type: integer, minimum: -2147483648,
                                            maximum: 2147483647}
                                          minDomains: {nullable: true, type: integer, minimum: -2147483648,
                                            maximum: 2147483647}
                                          nodeAffinityPolicy: {nullable: true, type: string}
                                          nodeTaintsPolicy: {nullable: true, type: string}
                                          topologyKey: {nullable: true, type: string}
                                          whenUnsatisfiable: {nullable: true, type: string}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                    volumes:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          awsElasticBlockStore:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              fsType: {nullable: true, type: string}
                                              partition: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              readOnly: {nullable: true, type: boolean}
                                              volumeID: {nullable: true, type: string}
                                          azureDisk:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              cachingMode: {nullable: true, type: string}
                                              diskName: {nullable: true, type: string}
                                              diskURI: {nullable: true, type: string}
                                              fsType: {nullable: true, type: string}
                                              kind: {nullable: true, type: string}
                                              readOnly: {nullable: true, type: boolean}
                                          azureFile:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              readOnly: {nullable: true, type: boolean}
                                              secretName: {nullable: true, type: string}
                                              shareName: {nullable: true, type: string}
                                          cephfs:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              monitors:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items: {nullable: true, type: string}
                                              path: {nullable: true, type: string}
                                              readOnly: {nullable: true, type: boolean}
                                              secretFile: {nullable: true, type: string}
                                              secretRef:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  name: {nullable: true, type: string}
                                              user: {nullable: true, type: string}
                                          cinder:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              fsType: {nullable: true, type: string}
                                              readOnly: {nullable: true, type: boolean}
                                              secretRef:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  name: {nullable: true, type: string}
                                              volumeID: {nullable: true, type: string}
                                          configMap:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              defaultMode: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              defaultUser: {nullable: true, type: integer}
                                              items:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items:
                                                  nullable: true
                                                  type: object
                                                  properties:
                                                    key: {nullable: true, type: string}
                                                    mode: {nullable: true, type: integer, minimum: -2147483648,
                                                      maximum: 2147483647}
                                                    path: {nullable: true, type: string}
                                                    user: {nullable: true, type: integer}
                                              name: {nullable: true, type: string}
                                              optional: {nullable: true, type: boolean}
                                          csi:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              driver: {nullable: true, type: string}
                                              fsType: {nullable: true, type: string}
                                              nodePublishSecretRef:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  name: {nullable: true, type: string}
                                              readOnly: {nullable: true, type: boolean}
                                              volumeAttributes:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                additionalProperties: {nullable: true, type: string}
                                          downwardAPI:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              defaultMode: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              defaultUser: {nullable: true, type: integer}
                                              items:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items:
                                                  nullable: true
                                                  type: object
                                                  properties:
                                                    fieldRef:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        apiVersion: {nullable: true, type: string}
                                                        fieldPath: {nullable: true, type: string}
                                                    mode: {nullable: true, type: integer, minimum: -2147483648,
                                                      maximum: 2147483647}
                                                    path: {nullable: true, type: string}
                                                    resourceFieldRef:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        containerName: {nullable: true, type: string}
                                                        divisor:
                                                          nullable: true
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                            *$
                                                          not:
                                                            enum:
                                                            - true
                                                            - false
                                                            - []
                                                            - {}
                                                          maxItems: 0
                                                          maxProperties: 0
                                                        resource: {nullable: true, type: string}
                                                    user: {nullable: true, type: integer}
                                          emptyDir:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              medium: {nullable: true, type: string}
                                              mode: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              sizeLimit:
                                                nullable: true
                                                x-kubernetes-preserve-unknown-fields: true
                                                pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                  *$
                                                not:
                                                  enum:
                                                  - true
                                                  - false
                                                  - []
                                                  - {}
                                                maxItems: 0
                                                maxProperties: 0
                                          ephemeral:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              volumeClaimTemplate:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  metadata:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      annotations:
                                                        nullable: true
                                                        type: object
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        additionalProperties: {nullable: true, type: string}
                                                      creationTimestamp:
                                                        nullable: true
                                                        type: string
                                                        pattern: ^[-\d]+T[:\d]+(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                                                        allOf:
                                                        - {format: date-time}
                                                      deletionGracePeriodSeconds: {nullable: true, type: integer}
                                                      deletionTimestamp:
                                                        nullable: true
                                                        type: string
                                                        pattern: ^[-\d]+T[:\d]+(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                                                        allOf:
                                                        - {format: date-time}
                                                      finalizers:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items: {nullable: true, type: string}
                                                      generateName: {nullable: true, type: string}
                                                      generation: {nullable: true, type: integer}
                                                      labels:
                                                        nullable: true
                                                        type: object
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        additionalProperties: {nullable: true, type: string}
                                                      managedFields:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items:
                                                          nullable: true
                                                          type: object
                                                          properties:
                                                            apiVersion: {nullable: true, type: string}
                                                            fieldsType: {nullable: true, type: string}
                                                            fieldsV1: {nullable: true, x-kubernetes-preserve-unknown-fields: true}
                                                            manager: {nullable: true, type: string}
                                                            operation: {nullable: true, type: string}
                                                            subresource: {nullable: true, type: string}
                                                            time:
                                                              nullable: true
                                                              type: string
                                                              pattern: ^[-\d]+T[:\d]+(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$
                                                              allOf:
                                                              - {format: date-time}
                                                      name: {nullable: true, type: string}
                                                      namespace: {nullable: true, type: string}
                                                      ownerReferences:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items:
                                                          nullable: true
                                                          type: object
                                                          properties:
                                                            apiVersion: {nullable: true, type: string}
                                                            blockOwnerDeletion: {nullable: true, type: boolean}
                                                            controller: {nullable: true, type: boolean}
                                                            kind: {nullable: true, type: string}
                                                            name: {nullable: true, type: string}
                                                            uid: {nullable: true, type: string}
                                                      resourceVersion: {nullable: true, type: string}
                                                      selfLink: {nullable: true, type: string}
                                                      uid: {nullable: true, type: string}
                                                  spec:
                                                    nullable: true
                                                    type: object
                                                    x-kubernetes-preserve-unknown-fields: true
                                                    properties:
                                                      accessModes:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items: {nullable: true, type: string}
                                                      dataSource:
                                                        nullable: true
                                                        type: object
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        properties:
                                                          apiGroup: {nullable: true, type: string}
                                                          kind: {nullable: true, type: string}
                                                          name: {nullable: true, type: string}
                                                      dataSourceRef:
                                                        nullable: true
                                                        type: object
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        properties:
                                                          apiGroup: {nullable: true, type: string}
                                                          kind: {nullable: true, type: string}
                                                          name: {nullable: true, type: string}
                                                          namespace: {nullable: true, type: string}
                                                      resources:
                                                        nullable: true
                                                        type: object
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        properties:
                                                          limits:
                                                            nullable: true
                                                            type: object
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            additionalProperties:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                              pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                                *$
                                                              not:
                                                                enum:
                                                                - true
                                                                - false
                                                                - []
                                                                - {}
                                                              maxItems: 0
                                                              maxProperties: 0
                                                          requests:
                                                            nullable: true
                                                            type: object
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            additionalProperties:
                                                              nullable: true
                                                              x-kubernetes-preserve-unknown-fields: true
                                                              pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                                *$
                                                              not:
                                                                enum:
                                                                - true
                                                                - false
                                                                - []
                                                                - {}
                                                              maxItems: 0
                                                              maxProperties: 0
                                                      selector:
                                                        nullable: true
                                                        type: object
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        properties:
                                                          matchExpressions:
                                                            nullable: true
                                                            type: array
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            items:
                                                              nullable: true
                                                              type: object
                                                              properties:
                                                                key: {nullable: true, type: string}
                                                                operator: {nullable: true, type: string}
                                                                values:
                                                                  nullable: true
                                                                  type: array
                                                                  x-kubernetes-preserve-unknown-fields: true
                                                                  items: {nullable: true, type: string}
                                                          matchLabels:
                                                            nullable: true
                                                            type: object
                                                            x-kubernetes-preserve-unknown-fields: true
                                                            additionalProperties: {nullable: true, type: string}
                                                      storageClassName: {nullable: true, type: string}
                                                      volumeAttributesClassName: {nullable: true, type: string}
                                                      volumeMode: {nullable: true, type: string}
                                                      volumeName: {nullable: true, type: string}
                                          fc:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              fsType: {nullable: true, type: string}
                                              lun: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              readOnly: {nullable: true, type: boolean}
                                              targetWWNs:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items: {nullable: true, type: string}
                                              wwids:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items: {nullable: true, type: string}
                                          flexVolume:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              driver: {nullable: true, type: string}
                                              fsType: {nullable: true, type: string}
                                              options:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                additionalProperties: {nullable: true, type: string}
                                              readOnly: {nullable: true, type: boolean}
                                              secretRef:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  name: {nullable: true, type: string}
                                          flocker:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              datasetName: {nullable: true, type: string}
                                              datasetUUID: {nullable: true, type: string}
                                          gcePersistentDisk:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              fsType: {nullable: true, type: string}
                                              partition: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              pdName: {nullable: true, type: string}
                                              readOnly: {nullable: true, type: boolean}
                                          gitRepo:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              directory: {nullable: true, type: string}
                                              repository: {nullable: true, type: string}
                                              revision: {nullable: true, type: string}
                                          glusterfs:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              endpoints: {nullable: true, type: string}
                                              path: {nullable: true, type: string}
                                              readOnly: {nullable: true, type: boolean}
                                          hostPath:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              path: {nullable: true, type: string}
                                              type: {nullable: true, type: string}
                                          image:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              pullPolicy: {nullable: true, type: string}
                                              reference: {nullable: true, type: string}
                                          iscsi:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              chapAuthDiscovery: {nullable: true, type: boolean}
                                              chapAuthSession: {nullable: true, type: boolean}
                                              fsType: {nullable: true, type: string}
                                              initiatorName: {nullable: true, type: string}
                                              iqn: {nullable: true, type: string}
                                              iscsiInterface: {nullable: true, type: string}
                                              lun: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              portals:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items: {nullable: true, type: string}
                                              readOnly: {nullable: true, type: boolean}
                                              secretRef:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  name: {nullable: true, type: string}
                                              targetPortal: {nullable: true, type: string}
                                          name: {nullable: true, type: string}
                                          nfs:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              path: {nullable: true, type: string}
                                              readOnly: {nullable: true, type: boolean}
                                              server: {nullable: true, type: string}
                                          persistentVolumeClaim:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              claimName: {nullable: true, type: string}
                                              readOnly: {nullable: true, type: boolean}
                                          photonPersistentDisk:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              fsType: {nullable: true, type: string}
                                              pdID: {nullable: true, type: string}
                                          portworxVolume:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              fsType: {nullable: true, type: string}
                                              readOnly: {nullable: true, type: boolean}
                                              volumeID: {nullable: true, type: string}
                                          projected:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              defaultMode: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              defaultUser: {nullable: true, type: integer}
                                              sources:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items:
                                                  nullable: true
                                                  type: object
                                                  properties:
                                                    clusterTrustBundle:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        labelSelector:
                                                          nullable: true
                                                          type: object
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          properties:
                                                            matchExpressions:
                                                              nullable: true
                                                              type: array
                                                              x-kubernetes-preserve-unknown-fields: true
                                                              items:
                                                                nullable: true
                                                                type: object
                                                                properties:
                                                                  key: {nullable: true, type: string}
                                                                  operator: {nullable: true, type: string}
                                                                  values:
                                                                    nullable: true
                                                                    type: array
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                    items: {nullable: true, type: string}
                                                            matchLabels:
                                                              nullable: true
                                                              type: object
                                                              x-kubernetes-preserve-unknown-fields: true
                                                              additionalProperties: {nullable: true, type: string}
                                                        name: {nullable: true, type: string}
                                                        optional: {nullable: true, type: boolean}
                                                        path: {nullable: true, type: string}
                                                        signerName: {nullable: true, type: string}
                                                        user: {nullable: true, type: integer}
                                                    configMap:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        items:
                                                          nullable: true
                                                          type: array
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          items:
                                                            nullable: true
                                                            type: object
                                                            properties:
                                                              key: {nullable: true, type: string}
                                                              mode: {nullable: true, type: integer, minimum: -2147483648,
                                                                maximum: 2147483647}
                                                              path: {nullable: true, type: string}
                                                              user: {nullable: true, type: integer}
                                                        name: {nullable: true, type: string}
                                                        optional: {nullable: true, type: boolean}
                                                    downwardAPI:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        items:
                                                          nullable: true
                                                          type: array
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          items:
                                                            nullable: true
                                                            type: object
                                                            properties:
                                                              fieldRef:
                                                                nullable: true
                                                                type: object
                                                                x-kubernetes-preserve-unknown-fields: true
                                                                properties:
                                                                  apiVersion: {nullable: true, type: string}
                                                                  fieldPath: {nullable: true, type: string}
                                                              mode: {nullable: true, type: integer, minimum: -2147483648,
                                                                maximum: 2147483647}
                                                              path: {nullable: true, type: string}
                                                              resourceFieldRef:
                                                                nullable: true
                                                                type: object
                                                                x-kubernetes-preserve-unknown-fields: true
                                                                properties:
                                                                  containerName: {nullable: true, type: string}
                                                                  divisor:
                                                                    nullable: true
                                                                    x-kubernetes-preserve-unknown-fields: true
                                                                    pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                                      *$
                                                                    not:
                                                                      enum:
                                                                      - true
                                                                      - false
                                                                      - []
                                                                      - {}
                                                                    maxItems: 0
                                                                    maxProperties: 0
                                                                  resource: {nullable: true, type: string}
                                                              user: {nullable: true, type: integer}
                                                    podCertificate:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        certificateChainPath: {nullable: true, type: string}
                                                        credentialBundlePath: {nullable: true, type: string}
                                                        keyPath: {nullable: true, type: string}
                                                        keyType: {nullable: true, type: string}
                                                        maxExpirationSeconds: {nullable: true, type: integer,
                                                          minimum: -2147483648, maximum: 2147483647}
                                                        signerName: {nullable: true, type: string}
                                                        user: {nullable: true, type: integer}
                                                        userAnnotations:
                                                          nullable: true
                                                          type: object
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          additionalProperties: {nullable: true, type: string}
                                                    secret:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        items:
                                                          nullable: true
                                                          type: array
                                                          x-kubernetes-preserve-unknown-fields: true
                                                          items:
                                                            nullable: true
                                                            type: object
                                                            properties:
                                                              key: {nullable: true, type: string}
                                                              mode: {nullable: true, type: integer, minimum: -2147483648,
                                                                maximum: 2147483647}
                                                              path: {nullable: true, type: string}
                                                              user: {nullable: true, type: integer}
                                                        name: {nullable: true, type: string}
                                                        optional: {nullable: true, type: boolean}
                                                    serviceAccountToken:
                                                      nullable: true
                                                      type: object
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      properties:
                                                        audience: {nullable: true, type: string}
                                                        expirationSeconds: {nullable: true, type: integer}
                                                        path: {nullable: true, type: string}
                                                        user: {nullable: true, type: integer}
                                          quobyte:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              group: {nullable: true, type: string}
                                              readOnly: {nullable: true, type: boolean}
                                              registry: {nullable: true, type: string}
                                              tenant: {nullable: true, type: string}
                                              user: {nullable: true, type: string}
                                              volume: {nullable: true, type: string}
                                          rbd:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              fsType: {nullable: true, type: string}
                                              image: {nullable: true, type: string}
                                              keyring: {nullable: true, type: string}
                                              monitors:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items: {nullable: true, type: string}
                                              pool: {nullable: true, type: string}
                                              readOnly: {nullable: true, type: boolean}
                                              secretRef:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  name: {nullable: true, type: string}
                                              user: {nullable: true, type: string}
                                          scaleIO:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              fsType: {nullable: true, type: string}
                                              gateway: {nullable: true, type: string}
                                              protectionDomain: {nullable: true, type: string}
                                              readOnly: {nullable: true, type: boolean}
                                              secretRef:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  name: {nullable: true, type: string}
                                              sslEnabled: {nullable: true, type: boolean}
                                              storageMode: {nullable: true, type: string}
                                              storagePool: {nullable: true, type: string}
                                              system: {nullable: true, type: string}
                                              volumeName: {nullable: true, type: string}
                                          secret:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              defaultMode: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
                                              defaultUser: {nullable: true, type: integer}
                                              items:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items:
                                                  nullable: true
                                                  type: object
                                                  properties:
                                                    key: {nullable: true, type: string}
                                                    mode: {nullable: true, type: integer, minimum: -2147483648,
                                                      maximum: 2147483647}
                                                    path: {nullable: true, type: string}
                                                    user: {nullable: true, type: integer}
                                              optional: {nullable: true, type: boolean}
                                              secretName: {nullable: true, type: string}
                                          storageos:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              fsType: {nullable: true, type: string}
                                              readOnly: {nullable: true, type: boolean}
                                              secretRef:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                properties:
                                                  name: {nullable: true, type: string}
                                              volumeName: {nullable: true, type: string}
                                              volumeNamespace: {nullable: true, type: string}
                                          vsphereVolume:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              fsType: {nullable: true, type: string}
                                              storagePolicyID: {nullable: true, type: string}
                                              storagePolicyName: {nullable: true, type: string}
                                              volumePath: {nullable: true, type: string}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                            rayStartParams:
                              additionalProperties: {type: string}
                              type: object
                            resources:
                              additionalProperties: {type: string}
                              type: object
                            labels:
                              additionalProperties: {type: string}
                              type: object
                            gpu:
                              type: object
                              properties:
                                count: {format: int32, maximum: 1024, minimum: 0, type: integer}
                                memory:
                                  anyOf:
                                  - {type: integer}
                                  - {type: string}
                                  x-kubernetes-int-or-string: true
                                cores: {format: int32, maximum: 100, minimum: 1, type: integer}
                                type: {maxLength: 63, pattern: '^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$',
                                  type: string}
                                cardMemory: {format: int32, minimum: 1, type: integer, maximum: 2147483647}
                            groupName: {maxLength: 63, pattern: '^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$',
                              type: string}
                            replicas: {default: 0, format: int32, maximum: 10000, minimum: 0, type: integer}
                            minReplicas: {default: 0, format: int32, maximum: 10000, minimum: 0, type: integer}
                            maxReplicas: {default: 2147483647, format: int32, maximum: 2147483647, minimum: 0,
                              type: integer}
                            numOfHosts: {default: 1, format: int32, maximum: 10000, minimum: 0, type: integer}
                            idleTimeoutSeconds: {format: int32, minimum: 0, type: integer, maximum: 2147483647}
                            priority: {default: 0, format: int32, type: integer, minimum: -2147483648,
                              maximum: 2147483647}
                            cost:
                              anyOf:
                              - {type: integer}
                              - {type: string}
                              x-kubernetes-int-or-string: true
                            spareReplicas: {default: 0, format: int32, maximum: 10000, minimum: 0, type: integer}
                            suspend: {type: boolean}
                            rollingUpdate:
                              type: object
                              properties:
                                maxSurge:
                                  anyOf:
                                  - {type: integer}
                                  - {type: string}
                                  default: 1
                                  x-kubernetes-int-or-string: true
                                maxUnavailable:
                                  anyOf:
                                  - {type: integer}
                                  - {type: string}
                                  default: 0
                                  x-kubernetes-int-or-string: true
                                drainTimeoutSeconds: {default: 600, format: int32, minimum: 0, type: integer,
                                  maximum: 2147483647}
                                onDrainTimeout:
                                  default: Delete
                                  enum: [Delete, Keep]
                                  type: string
                            scaleStrategy:
                              default: {}
                              type: object
                              properties:
                                workersToDelete:
                                  type: array
                                  items: {type: string}
                      rayVersion: {type: string}
                      enableInTreeAutoscaling: {type: boolean}
                      autoscalerOptions:
                        type: object
                        properties:
                          idleTimeoutSeconds: {format: int32, minimum: 0, type: integer, maximum: 2147483647}
                          upscalingMode:
                            enum: [Default, Aggressive, Conservative]
                            type: string
                          maxGPUs: {format: int32, minimum: 0, type: integer, maximum: 2147483647}
                          maxRequestedGPUs: {format: int32, minimum: 0, type: integer, maximum: 2147483647}
                          fallbackAfterSeconds: {format: int32, minimum: 1, type: integer, maximum: 2147483647}
                          protectFromConsolidation: {type: boolean}
                          implementation:
                            enum: [Raytide, Ray]
                            type: string
                          version:
                            enum: [v1, v2]
                            type: string
                          image: {type: string}
                          command:
                            type: array
                            items: {type: string}
                          args:
                            type: array
                            items: {type: string}
                          sidecarImage: {type: string}
                          imagePullPolicy:
                            enum: [Always, IfNotPresent, Never, '']
                            type: string
                          resources:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              claims:
                                nullable: true
                                type: array
                                x-kubernetes-preserve-unknown-fields: true
                                items:
                                  nullable: true
                                  type: object
                                  properties:
                                    name: {nullable: true, type: string}
                                    request: {nullable: true, type: string}
                                additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                              limits:
                                nullable: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                additionalProperties:
                                  nullable: true
                                  x-kubernetes-preserve-unknown-fields: true
                                  pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                    *$
                                  not:
                                    enum:
                                    - true
                                    - false
                                    - []
                                    - {}
                                  maxItems: 0
                                  maxProperties: 0
                              requests:
                                nullable: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                additionalProperties:
                                  nullable: true
                                  x-kubernetes-preserve-unknown-fields: true
                                  pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                    *$
                                  not:
                                    enum:
                                    - true
                                    - false
                                    - []
                                    - {}
                                  maxItems: 0
                                  maxProperties: 0
                          securityContext:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              allowPrivilegeEscalation: {nullable: true, type: boolean}
                              appArmorProfile:
                                nullable: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  localhostProfile: {nullable: true, type: string}
                                  type: {nullable: true, type: string}
                              capabilities:
                                nullable: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  add:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items: {nullable: true, type: string}
                                  drop:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items: {nullable: true, type: string}
                              privileged: {nullable: true, type: boolean}
                              procMount: {nullable: true, type: string}
                              readOnlyRootFilesystem: {nullable: true, type: boolean}
                              runAsGroup: {nullable: true, type: integer}
                              runAsNonRoot: {nullable: true, type: boolean}
                              runAsUser: {nullable: true, type: integer}
                              seLinuxOptions:
                                nullable: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  level: {nullable: true, type: string}
                                  role: {nullable: true, type: string}
                                  type: {nullable: true, type: string}
                                  user: {nullable: true, type: string}
                              seccompProfile:
                                nullable: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  localhostProfile: {nullable: true, type: string}
                                  type: {nullable: true, type: string}
                              windowsOptions:
                                nullable: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  gmsaCredentialSpec: {nullable: true, type: string}
                                  gmsaCredentialSpecName: {nullable: true, type: string}
                                  hostProcess: {nullable: true, type: boolean}
                                  runAsUserName: {nullable: true, type: string}
                          env:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                name: {nullable: true, type: string}
                                value: {nullable: true, type: string}
                                valueFrom:
                                  nullable: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    configMapKeyRef:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      properties:
                                        key: {nullable: true, type: string}
                                        name: {nullable: true, type: string}
                                        optional: {nullable: true, type: boolean}
                                    fieldRef:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      properties:
                                        apiVersion: {nullable: true, type: string}
                                        fieldPath: {nullable: true, type: string}
                                    fileKeyRef:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      properties:
                                        key: {nullable: true, type: string}
                                        optional: {nullable: true, type: boolean}
                                        path: {nullable: true, type: string}
                                        volumeName: {nullable: true, type: string}
                                    resourceFieldRef:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      properties:
                                        containerName: {nullable: true, type: string}
                                        divisor:
                                          nullable: true
                                          x-kubernetes-preserve-unknown-fields: true
                                          pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                            *$
                                          not:
                                            enum:
                                            - true
                                            - false
                                            - []
                                            - {}
                                          maxItems: 0
                                          maxProperties: 0
                                        resource: {nullable: true, type: string}
                                    secretKeyRef:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      properties:
                                        key: {nullable: true, type: string}
                                        name: {nullable: true, type: string}
                                        optional: {nullable: true, type: boolean}
                          envFrom:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                configMapRef:
                                  nullable: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    name: {nullable: true, type: string}
                                    optional: {nullable: true, type: boolean}
                                prefix: {nullable: true, type: string}
                                secretRef:
                                  nullable: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    name: {nullable: true, type: string}
                                    optional: {nullable: true, type: boolean}
                          volumeMounts:
                            type: array
                            items:
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              properties:
                                bindMountOptions:
                                  nullable: true
                                  type: array
                                  x-kubernetes-preserve-unknown-fields: true
                                  items: {nullable: true, type: string}
                                mountPath: {nullable: true, type: string}
                                mountPropagation: {nullable: true, type: string}
                                name: {nullable: true, type: string}
                                readOnly: {nullable: true, type: boolean}
                                recursiveReadOnly: {nullable: true, type: string}
                                subPath: {nullable: true, type: string}
                                subPathExpr: {nullable: true, type: string}
                      suspend: {type: boolean}
                      idleSuspend: {type: boolean}
                      idleTerminationOptions:
                        required: [timeoutSeconds]
                        type: object
                        properties:
                          timeoutSeconds: {format: int32, minimum: 0, type: integer, maximum: 2147483647}
                          policy:
                            default: Suspend
                            enum: [Suspend, Delete]
                            type: string
                      managedBy:
                        enum: [ray.io/kuberay-operator, kueue.x-k8s.io/multikueue]
                        type: string
                        x-kubernetes-validations:
                        - {message: managedBy cannot be changed, rule: self == oldSelf}
                      upgradeStrategy:
                        type: object
                        properties:
                          type:
                            enum: [Recreate, None]
                            type: string
                      headServiceAnnotations:
                        additionalProperties: {type: string}
                        type: object
                      authOptions:
                        type: object
                        properties:
                          mode:
                            enum: [token, disabled]
                            type: string
                          secretName: {type: string}
                          enableK8sTokenAuth: {type: boolean}
                      gcsFaultToleranceOptions:
                        type: object
                        properties:
                          backend:
                            enum: [redis, rocksdb]
                            type: string
                            x-kubernetes-validations:
                            - {message: backend cannot be changed, rule: self == oldSelf}
                          redisAddress: {type: string}
                          redisUsername:
                            type: object
                            properties:
                              value: {type: string}
                              valueFrom:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  configMapKeyRef:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      key: {nullable: true, type: string}
                                      name: {nullable: true, type: string}
                                      optional: {nullable: true, type: boolean}
                                  fieldRef:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      apiVersion: {nullable: true, type: string}
                                      fieldPath: {nullable: true, type: string}
                                  fileKeyRef:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      key: {nullable: true, type: string}
                                      optional: {nullable: true, type: boolean}
                                      path: {nullable: true, type: string}
                                      volumeName: {nullable: true, type: string}
                                  resourceFieldRef:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      containerName: {nullable: true, type: string}
                                      divisor:
                                        nullable: true
                                        x-kubernetes-preserve-unknown-fields: true
                                        pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                          *$
                                        not:
                                          enum:
                                          - true
                                          - false
                                          - []
                                          - {}
                                        maxItems: 0
                                        maxProperties: 0
                                      resource: {nullable: true, type: string}
                                  secretKeyRef:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      key: {nullable: true, type: string}
                                      name: {nullable: true, type: string}
                                      optional: {nullable: true, type: boolean}
                          redisPassword:
                            type: object
                            properties:
                              value: {type: string}
                              valueFrom:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  configMapKeyRef:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      key: {nullable: true, type: string}
                                      name: {nullable: true, type: string}
                                      optional: {nullable: true, type: boolean}
                                  fieldRef:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      apiVersion: {nullable: true, type: string}
                                      fieldPath: {nullable: true, type: string}
                                  fileKeyRef:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      key: {nullable: true, type: string}
                                      optional: {nullable: true, type: boolean}
                                      path: {nullable: true, type: string}
                                      volumeName: {nullable: true, type: string}
                                  resourceFieldRef:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      containerName: {nullable: true, type: string}
                                      divisor:
                                        nullable: true
                                        x-kubernetes-preserve-unknown-fields: true
                                        pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                          *$
                                        not:
                                          enum:
                                          - true
                                          - false
                                          - []
                                          - {}
                                        maxItems: 0
                                        maxProperties: 0
                                      resource: {nullable: true, type: string}
                                  secretKeyRef:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      key: {nullable: true, type: string}
                                      name: {nullable: true, type: string}
                                      optional: {nullable: true, type: boolean}
                          externalStorageNamespace: {type: string}
                          storage:
                            type: object
                            properties:
                              claimName: {type: string}
                              size:
                                anyOf:
                                - {type: integer}
                                - {type: string}
                                x-kubernetes-int-or-string: true
                                pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                  *$
                              storageClassName: {type: string}
                              accessModes:
                                type: array
                                items: {type: string}
                              subPath: {type: string}
                              deletionPolicy:
                                enum: [DeleteWithCluster, Retain]
                                type: string
                      tlsOptions:
                        type: object
                        properties:
                          enabled: {type: boolean}
                      networkPolicy:
                        type: object
                        properties:
                          mode:
                            default: DenyAll
                            enum: [DenyAll, DenyAllIngress, DenyAllEgress]
                            type: string
                          head:
                            type: object
                            properties:
                              ingressRules:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    from:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          ipBlock:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              cidr: {nullable: true, type: string}
                                              except:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items: {nullable: true, type: string}
                                          namespaceSelector:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              matchExpressions:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items:
                                                  nullable: true
                                                  type: object
                                                  properties:
                                                    key: {nullable: true, type: string}
                                                    operator: {nullable: true, type: string}
                                                    values:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                              matchLabels:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                additionalProperties: {nullable: true, type: string}
                                          podSelector:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              matchExpressions:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items:
                                                  nullable: true
                                                  type: object
                                                  properties:
                                                    key: {nullable: true, type: string}
                                                    operator: {nullable: true, type: string}
                                                    values:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                              matchLabels:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                additionalProperties: {nullable: true, type: string}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                    ports:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          endPort: {nullable: true, type: integer, minimum: -2147483648,
                                            maximum: 2147483647}
                                          port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                            maximum: 2147483647}
                                          protocol: {nullable: true, type: string}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                              egressRules:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    ports:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          endPort: {nullable: true, type: integer, minimum: -2147483648,
                                            maximum: 2147483647}
                                          port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                            maximum: 2147483647}
                                          protocol: {nullable: true, type: string}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                    to:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          ipBlock:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              cidr: {nullable: true, type: string}
                                              except:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items: {nullable: true, type: string}
                                          namespaceSelector:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              matchExpressions:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items:
                                                  nullable: true
                                                  type: object
                                                  properties:
                                                    key: {nullable: true, type: string}
                                                    operator: {nullable: true, type: string}
                                                    values:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                              matchLabels:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                additionalProperties: {nullable: true, type: string}
                                          podSelector:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              matchExpressions:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items:
                                                  nullable: true
                                                  type: object
                                                  properties:
                                                    key: {nullable: true, type: string}
                                                    operator: {nullable: true, type: string}
                                                    values:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                              matchLabels:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                additionalProperties: {nullable: true, type: string}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                          worker:
                            type: object
                            properties:
                              ingressRules:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    from:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          ipBlock:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              cidr: {nullable: true, type: string}
                                              except:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items: {nullable: true, type: string}
                                          namespaceSelector:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              matchExpressions:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items:
                                                  nullable: true
                                                  type: object
                                                  properties:
                                                    key: {nullable: true, type: string}
                                                    operator: {nullable: true, type: string}
                                                    values:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                              matchLabels:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                additionalProperties: {nullable: true, type: string}
                                          podSelector:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              matchExpressions:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items:
                                                  nullable: true
                                                  type: object
                                                  properties:
                                                    key: {nullable: true, type: string}
                                                    operator: {nullable: true, type: string}
                                                    values:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                              matchLabels:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                additionalProperties: {nullable: true, type: string}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                    ports:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          endPort: {nullable: true, type: integer, minimum: -2147483648,
                                            maximum: 2147483647}
                                          port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                            maximum: 2147483647}
                                          protocol: {nullable: true, type: string}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                              egressRules:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    ports:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          endPort: {nullable: true, type: integer, minimum: -2147483648,
                                            maximum: 2147483647}
                                          port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                            maximum: 2147483647}
                                          protocol: {nullable: true, type: string}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                    to:
                                      nullable: true
                                      type: array
                                      x-kubernetes-preserve-unknown-fields: true
                                      items:
                                        nullable: true
                                        type: object
                                        properties:
                                          ipBlock:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              cidr: {nullable: true, type: string}
                                              except:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items: {nullable: true, type: string}
                                          namespaceSelector:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              matchExpressions:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items:
                                                  nullable: true
                                                  type: object
                                                  properties:
                                                    key: {nullable: true, type: string}
                                                    operator: {nullable: true, type: string}
                                                    values:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                              matchLabels:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                additionalProperties: {nullable: true, type: string}
                                          podSelector:
                                            nullable: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                            properties:
                                              matchExpressions:
                                                nullable: true
                                                type: array
                                                x-kubernetes-preserve-unknown-fields: true
                                                items:
                                                  nullable: true
                                                  type: object
                                                  properties:
                                                    key: {nullable: true, type: string}
                                                    operator: {nullable: true, type: string}
                                                    values:
                                                      nullable: true
                                                      type: array
                                                      x-kubernetes-preserve-unknown-fields: true
                                                      items: {nullable: true, type: string}
                                              matchLabels:
                                                nullable: true
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                                additionalProperties: {nullable: true, type: string}
                                      additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                          workerGroups:
                            type: array
                            items:
                              required: [groupName]
                              type: object
                              properties:
                                ingressRules:
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      from:
                                        nullable: true
                                        type: array
                                        x-kubernetes-preserve-unknown-fields: true
                                        items:
                                          nullable: true
                                          type: object
                                          properties:
                                            ipBlock:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                cidr: {nullable: true, type: string}
                                                except:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                            namespaceSelector:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                matchExpressions:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items:
                                                    nullable: true
                                                    type: object
                                                    properties:
                                                      key: {nullable: true, type: string}
                                                      operator: {nullable: true, type: string}
                                                      values:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items: {nullable: true, type: string}
                                                matchLabels:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  additionalProperties: {nullable: true, type: string}
                                            podSelector:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                matchExpressions:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items:
                                                    nullable: true
                                                    type: object
                                                    properties:
                                                      key: {nullable: true, type: string}
                                                      operator: {nullable: true, type: string}
                                                      values:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items: {nullable: true, type: string}
                                                matchLabels:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  additionalProperties: {nullable: true, type: string}
                                        additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                      ports:
                                        nullable: true
                                        type: array
                                        x-kubernetes-preserve-unknown-fields: true
                                        items:
                                          nullable: true
                                          type: object
                                          properties:
                                            endPort: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                              maximum: 2147483647}
                                            protocol: {nullable: true, type: string}
                                        additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                egressRules:
                                  type: array
                                  items:
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    properties:
                                      ports:
                                        nullable: true
                                        type: array
                                        x-kubernetes-preserve-unknown-fields: true
                                        items:
                                          nullable: true
                                          type: object
                                          properties:
                                            endPort: {nullable: true, type: integer, minimum: -2147483648,
                                              maximum: 2147483647}
                                            port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                              maximum: 2147483647}
                                            protocol: {nullable: true, type: string}
                                        additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                      to:
                                        nullable: true
                                        type: array
                                        x-kubernetes-preserve-unknown-fields: true
                                        items:
                                          nullable: true
                                          type: object
                                          properties:
                                            ipBlock:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                cidr: {nullable: true, type: string}
                                                except:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items: {nullable: true, type: string}
                                            namespaceSelector:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                matchExpressions:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items:
                                                    nullable: true
                                                    type: object
                                                    properties:
                                                      key: {nullable: true, type: string}
                                                      operator: {nullable: true, type: string}
                                                      values:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items: {nullable: true, type: string}
                                                matchLabels:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  additionalProperties: {nullable: true, type: string}
                                            podSelector:
                                              nullable: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                              properties:
                                                matchExpressions:
                                                  nullable: true
                                                  type: array
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  items:
                                                    nullable: true
                                                    type: object
                                                    properties:
                                                      key: {nullable: true, type: string}
                                                      operator: {nullable: true, type: string}
                                                      values:
                                                        nullable: true
                                                        type: array
                                                        x-kubernetes-preserve-unknown-fields: true
                                                        items: {nullable: true, type: string}
                                                matchLabels:
                                                  nullable: true
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                  additionalProperties: {nullable: true, type: string}
                                        additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                groupName: {type: string}
                      gpuProfile:
                        type: object
                        properties:
                          preset:
                            enum: [hami.io, hami, volcano-vgpu, device-plugin, dra, custom]
                            type: string
                          countResource: {maxLength: 253, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$',
                            type: string}
                          memoryResource: {maxLength: 253, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$',
                            type: string}
                          coresResource: {maxLength: 253, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$',
                            type: string}
                          deviceClassName: {maxLength: 253, pattern: '^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$',
                            type: string}
                          memoryUnit: {format: int32, maximum: 1048576, minimum: 1, type: integer}
                          cardMemory: {format: int32, maximum: 1048576, minimum: 1, type: integer}
                          typeAnnotation: {maxLength: 253, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$',
                            type: string}
                          typeNodeLabel: {maxLength: 253, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$',
                            type: string}
                          schedulerName: {maxLength: 253, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$',
                            type: string}
                      gangScheduling:
                        type: object
                        properties:
                          backend:
                            enum: [none, volcano, scheduler-plugins, kai-scheduler, yunikorn]
                            type: string
                          schedulerName: {maxLength: 253, type: string}
                          bindTimeoutSeconds: {default: 60, format: int32, maximum: 86400, minimum: 1,
                            type: integer}
                          startTimeoutSeconds: {default: 600, format: int32, maximum: 86400, minimum: 1,
                            type: integer}
                          omitMinResources: {type: boolean}
                          strictSpreadTopologyKey: {maxLength: 253, type: string}
                      historyServerOptions:
                        type: object
                        properties:
                          collectorOptions:
                            type: object
                            properties:
                              image: {type: string}
                              imagePullPolicy:
                                enum: [Always, IfNotPresent, Never, '']
                                type: string
                              resources:
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                properties:
                                  claims:
                                    nullable: true
                                    type: array
                                    x-kubernetes-preserve-unknown-fields: true
                                    items:
                                      nullable: true
                                      type: object
                                      properties:
                                        name: {nullable: true, type: string}
                                        request: {nullable: true, type: string}
                                    additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                                  limits:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    additionalProperties:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                      pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                        *$
                                      not:
                                        enum:
                                        - true
                                        - false
                                        - []
                                        - {}
                                      maxItems: 0
                                      maxProperties: 0
                                  requests:
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                    additionalProperties:
                                      nullable: true
                                      x-kubernetes-preserve-unknown-fields: true
                                      pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                        *$
                                      not:
                                        enum:
                                        - true
                                        - false
                                        - []
                                        - {}
                                      maxItems: 0
                                      maxProperties: 0
                              env:
                                type: array
                                items:
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    name: {nullable: true, type: string}
                                    value: {nullable: true, type: string}
                                    valueFrom:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      properties:
                                        configMapKeyRef:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            key: {nullable: true, type: string}
                                            name: {nullable: true, type: string}
                                            optional: {nullable: true, type: boolean}
                                        fieldRef:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            apiVersion: {nullable: true, type: string}
                                            fieldPath: {nullable: true, type: string}
                                        fileKeyRef:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            key: {nullable: true, type: string}
                                            optional: {nullable: true, type: boolean}
                                            path: {nullable: true, type: string}
                                            volumeName: {nullable: true, type: string}
                                        resourceFieldRef:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            containerName: {nullable: true, type: string}
                                            divisor:
                                              nullable: true
                                              x-kubernetes-preserve-unknown-fields: true
                                              pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                                *$
                                              not:
                                                enum:
                                                - true
                                                - false
                                                - []
                                                - {}
                                              maxItems: 0
                                              maxProperties: 0
                                            resource: {nullable: true, type: string}
                                        secretKeyRef:
                                          nullable: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                          properties:
                                            key: {nullable: true, type: string}
                                            name: {nullable: true, type: string}
                                            optional: {nullable: true, type: boolean}
                  clusterSelector:
                    additionalProperties: {type: string}
                    type: object
                  submissionMode: {default: K8sJobMode, type: string}
                  submitterPodTemplate:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                    properties:
                      metadata:
                        nullable: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          annotations:
                            nullable: true
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            additionalProperties: {nullable: true, type: string}
                          labels:
                            nullable: true
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            additionalProperties: {nullable: true, type: string}
                          name: {nullable: true, type: string}
                      spec:
                        nullable: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
                          containers:
                            nullable: true
                            type: array
                            x-kubernetes-preserve-unknown-fields: true
                            items:
                              nullable: true
                              type: object
                              properties:
                                args:
                                  nullable: true
                                  type: array
                                  x-kubernetes-preserve-unknown-fields: true
                                  items: {nullable: true, type: string}
                                command:
                                  nullable: true
                                  type: array
                                  x-kubernetes-preserve-unknown-fields: true
                                  items: {nullable: true, type: string}
                                env:
                                  nullable: true
                                  type: array
                                  x-kubernetes-preserve-unknown-fields: true
                                  items:
                                    nullable: true
                                    type: object
                                    properties:
                                      name: {nullable: true, type: string}
                                      value: {nullable: true, type: string}
                                image: {nullable: true, type: string}
                                name: {nullable: true, type: string}
                                ports:
                                  nullable: true
                                  type: array
                                  x-kubernetes-preserve-unknown-fields: true
                                  items:
                                    nullable: true
                                    type: object
                                    properties:
                                      containerPort: {nullable: true, type: integer, minimum: -2147483648,
                                        maximum: 2147483647}
                                      name: {nullable: true, type: string}
                                resources:
                                  nullable: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    limits:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      additionalProperties:
                                        nullable: true
                                        x-kubernetes-preserve-unknown-fields: true
                                        pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                          *$
                                        not:
                                          enum:
                                          - true
                                          - false
                                          - []
                                          - {}
                                        maxItems: 0
                                        maxProperties: 0
                                    requests:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      additionalProperties:
                                        nullable: true
                                        x-kubernetes-preserve-unknown-fields: true
                                        pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                          *$
                                        not:
                                          enum:
                                          - true
                                          - false
                                          - []
                                          - {}
                                        maxItems: 0
                                        maxProperties: 0
                            additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                          initContainers:
                            nullable: true
                            type: array
                            x-kubernetes-preserve-unknown-fields: true
                            items:
                              nullable: true
                              type: object
                              properties:
                                args:
                                  nullable: true
                                  type: array
                                  x-kubernetes-preserve-unknown-fields: true
                                  items: {nullable: true, type: string}
                                command:
                                  nullable: true
                                  type: array
                                  x-kubernetes-preserve-unknown-fields: true
                                  items: {nullable: true, type: string}
                                env:
                                  nullable: true
                                  type: array
                                  x-kubernetes-preserve-unknown-fields: true
                                  items:
                                    nullable: true
                                    type: object
                                    properties:
                                      name: {nullable: true, type: string}
                                      value: {nullable: true, type: string}
                                image: {nullable: true, type: string}
                                name: {nullable: true, type: string}
                                ports:
                                  nullable: true
                                  type: array
                                  x-kubernetes-preserve-unknown-fields: true
                                  items:
                                    nullable: true
                                    type: object
                                    properties:
                                      containerPort: {nullable: true, type: integer, minimum: -2147483648,
                                        maximum: 2147483647}
                                      name: {nullable: true, type: string}
                                resources:
                                  nullable: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                  properties:
                                    limits:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      additionalProperties:
                                        nullable: true
                                        x-kubernetes-preserve-unknown-fields: true
                                        pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                          *$
                                        not:
                                          enum:
                                          - true
                                          - false
                                          - []
                                          - {}
                                        maxItems: 0
                                        maxProperties: 0
                                    requests:
                                      nullable: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                      additionalProperties:
                                        nullable: true
                                        x-kubernetes-preserve-unknown-fields: true
                                        pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                          *$
                                        not:
                                          enum:
                                          - true
                                          - false
                                          - []
                                          - {}
                                        maxItems: 0
                                        maxProperties: 0
                            additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                          nodeSelector:
                            nullable: true
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            additionalProperties: {nullable: true, type: string}
                          resources:
                            nullable: true
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            properties:
                              limits:
                                nullable: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                additionalProperties:
                                  nullable: true
                                  x-kubernetes-preserve-unknown-fields: true
                                  pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                    *$
                                  not:
                                    enum:
                                    - true
                                    - false
                                    - []
                                    - {}
                                  maxItems: 0
                                  maxProperties: 0
                              requests:
                                nullable: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                                additionalProperties:
                                  nullable: true
                                  x-kubernetes-preserve-unknown-fields: true
                                  pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                                    *$
                                  not:
                                    enum:
                                    - true
                                    - false
                                    - []
                                    - {}
                                  maxItems: 0
                                  maxProperties: 0
                          tolerations:
                            nullable: true
                            type: array
                            x-kubernetes-preserve-unknown-fields: true
                            items:
                              nullable: true
                              type: object
                              properties:
                                key: {nullable: true, type: string}
                                value: {nullable: true, type: string}
                            additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                  submitterConfig:
                    type: object
                    properties:
                      backoffLimit: {format: int32, minimum: 0, type: integer, maximum: 2147483647}
                  backoffLimit: {default: 0, format: int32, type: integer, minimum: -2147483648, maximum: 2147483647}
                  activeDeadlineSeconds: {format: int32, type: integer, minimum: -2147483648, maximum: 2147483647}
                  preRunningDeadlineSeconds: {format: int32, minimum: 1, type: integer, maximum: 2147483647}
                  suspend: {type: boolean}
                  shutdownAfterJobFinishes: {type: boolean}
                  ttlSecondsAfterFinished: {default: 0, format: int32, type: integer, minimum: -2147483648,
                    maximum: 2147483647}
                  deletionStrategy:
                    type: object
                    x-kubernetes-validations:
                    - {message: 'set either deletionRules, or both onSuccess and onFailure', rule: has(self.onSuccess)
                        == has(self.onFailure) && has(self.onSuccess) != has(self.deletionRules)}
                    properties:
                      onSuccess:
                        type: object
                        properties:
                          policy:
                            enum: [DeleteCluster, DeleteWorkers, DeleteSelf, DeleteNone]
                            type: string
                      onFailure:
                        type: object
                        properties:
                          policy:
                            enum: [DeleteCluster, DeleteWorkers, DeleteSelf, DeleteNone]
                            type: string
                      deletionRules:
                        maxItems: 64
                        minItems: 1
                        type: array
                        items:
                          required: [policy, condition]
                          type: object
                          properties:
                            policy:
                              enum: [DeleteCluster, DeleteWorkers, DeleteSelf, DeleteNone]
                              type: string
                            condition:
                              type: object
                              x-kubernetes-validations:
                              - {message: set either jobStatus or jobDeploymentStatus, rule: has(self.jobStatus)
                                  != has(self.jobDeploymentStatus)}
                              properties:
                                jobStatus:
                                  enum: [SUCCEEDED, FAILED]
                                  type: string
                                jobDeploymentStatus:
                                  enum: [Failed]
                                  type: string
                                ttlSeconds: {default: 0, format: int32, minimum: 0, type: integer, maximum: 2147483647}
                  managedBy:
                    enum: [ray.io/kuberay-operator, kueue.x-k8s.io/multikueue]
                    type: string
                    x-kubernetes-validations:
                    - {message: managedBy cannot be changed, rule: self == oldSelf}
                  minReadyWorkers: {format: int32, minimum: 0, type: integer, maximum: 2147483647}
                  reuseClusterOnRetry: {type: boolean}
                  startErrorDeadlineSeconds: {format: int32, minimum: 0, type: integer, maximum: 2147483647}
              jobMetadata:
                description: The labels and annotations of each RayJob.
                type: object
                properties:
                  labels:
                    description: Labels of each RayJob, such as Kueue's queue name.
                    additionalProperties: {type: string}
                    type: object
                  annotations:
                    description: Annotations of each RayJob.
                    additionalProperties: {type: string}
                    type: object
              concurrencyPolicy:
                description: 'If a RayJob is unfinished when the next is due: Allow both, Forbid the next
                  until it has finished, or Replace it. Default: Allow.'
                enum: [Allow, Forbid, Replace]
                type: string
              startingDeadlineSeconds: {description: 'Skip a run that has not started this long after
                  its time. Default: no deadline.', format: int32, minimum: 0, type: integer, maximum: 2147483647}
              successfulJobsHistoryLimit: {description: 'How many successful RayJobs to keep. Default:
                  all.', format: int32, minimum: 0, type: integer, maximum: 2147483647}
              failedJobsHistoryLimit: {description: 'How many failed RayJobs to keep. Default: all.',
                format: int32, minimum: 0, type: integer, maximum: 2147483647}
          status:
            description: The runs as the operator last saw them.
            type: object
            properties:
              lastScheduleTime: {description: The latest tick that got a RayJob., format: date-time, type: string}
              lastSuccessfulTime: {description: When a RayJob last ended with success., format: date-time,
                type: string}
              active:
                description: The unfinished RayJobs, or the newest 100.
                type: array
                items:
                  type: object
                  properties:
                    apiVersion: {description: The RayJob's API version., type: string}
                    kind: {description: Always RayJob., type: string}
                    namespace: {description: Its namespace., type: string}
                    name: {description: Its name., type: string}
                    uid: {description: Its UID., type: string}
              observedGeneration: {description: The generation of the spec that this status describes.,
                type: integer}
              crdRevision: {description: 'Filled in by Raytide''s CRD, which shows the operator that it
                  is installed.', format: int32, type: integer, default: 1, minimum: -2147483648, maximum: 2147483647}
              conditions:
                description: SpecValid, and OnSchedule, which says why a due run has not started.
                type: array
                x-kubernetes-list-map-keys: [type]
                x-kubernetes-list-type: map
                items:
                  required: [type, status, reason, lastTransitionTime]
                  type: object
                  properties:
                    type: {description: What the condition is about., type: string}
                    status:
                      description: Whether it holds.
                      enum: ['True', 'False', Unknown]
                      type: string
                    reason: {description: 'The cause, as one word.', type: string}
                    message: {description: 'The cause, for people.', type: string}
                    lastTransitionTime: {description: When status last changed., format: date-time, type: string}
                    observedGeneration: {description: The generation of the spec that it was judged on.,
                      type: integer}
            default: {}
