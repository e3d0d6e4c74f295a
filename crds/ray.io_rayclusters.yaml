# Generated from the models in raytide.api by `make generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rayclusters.ray.io
  annotations: {helm.sh/resource-policy: keep, argocd.argoproj.io/sync-options: 'Delete=false,Prune=false'}
spec:
  group: ray.io
  scope: Namespaced
  names:
    kind: RayCluster
    listKind: RayClusterList
    plural: rayclusters
    singular: raycluster
    categories: [all]
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: desired workers, type: integer, jsonPath: .status.desiredWorkerReplicas}
    - {name: available workers, type: integer, jsonPath: .status.availableWorkerReplicas}
    - {name: cpus, type: string, jsonPath: .status.desiredCPU}
    - {name: memory, type: string, jsonPath: .status.desiredMemory}
    - {name: gpus, type: string, jsonPath: .status.desiredGPU}
    - {name: tpus, type: string, jsonPath: .status.desiredTPU, priority: 1}
    - {name: status, type: string, jsonPath: .status.state}
    - {name: reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
    - {name: waiting, type: string, jsonPath: '.status.conditions[?(@.type=="WorkersWaiting")].reason'}
    - {name: age, type: date, jsonPath: .metadata.creationTimestamp}
    - {name: head pod IP, type: string, jsonPath: .status.head.podIP, priority: 1}
    - {name: head service IP, type: string, jsonPath: .status.head.serviceIP, priority: 1}
    schema:
      openAPIV3Schema:
        description: 'A Ray cluster: one head and groups of workers.'
        type: object
        required: [spec]
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata:
            type: object
            properties:
              name: {type: string, maxLength: 53, pattern: '^[a-z]([-a-z0-9]*[a-z0-9])?$'}
          spec:
            description: The cluster as it should be.
            required: [headGroupSpec]
            type: object
            properties:
              headGroupSpec:
                description: The head node.
                required: [template]
                type: object
                properties:
                  template:
                    description: The group's Pods. The first container runs Ray.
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
                        description: A Pod's spec, passed through whole.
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
                            description: The first container runs Ray.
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
                                            port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                              maximum: 2147483647}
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
                                            port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                              maximum: 2147483647}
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
                                            port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                              maximum: 2147483647}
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
                                            port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                              maximum: 2147483647}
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
                                        port: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                                        port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                          maximum: 2147483647}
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
                                        port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                          maximum: 2147483647}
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
                                        port: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                                        port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                          maximum: 2147483647}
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
                                        port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                          maximum: 2147483647}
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
                                        port: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                                        port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                          maximum: 2147483647}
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
                                        port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                          maximum: 2147483647}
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
                                priority: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                                            port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                              maximum: 2147483647}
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
                                            port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                              maximum: 2147483647}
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
                                            port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                              maximum: 2147483647}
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
                                            port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                              maximum: 2147483647}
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
                                        port: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                                        port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                          maximum: 2147483647}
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
                                        port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                          maximum: 2147483647}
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
                                        port: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                                        port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                          maximum: 2147483647}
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
                                        port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                          maximum: 2147483647}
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
                                        port: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                                        port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                          maximum: 2147483647}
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
                                        port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                          maximum: 2147483647}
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
                                maxSkew: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
                                minDomains: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                                    partition: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                                    mode: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                                    lun: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                                    partition: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                                    lun: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                                              maxExpirationSeconds: {nullable: true, type: integer, minimum: -2147483648,
                                                maximum: 2147483647}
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
                    description: Flags of `ray start`, without the dashes. "true" gives a bare flag and
                      "false" leaves it out. The shell expands $VARIABLES in a value.
                    additionalProperties: {type: string}
                    type: object
                  resources:
                    description: Logical Ray resources of each node (CPU, GPU, memory or a custom name),
                      in place of those derived from the container. The Pod's own resources stay as they
                      are.
                    additionalProperties: {type: string}
                    type: object
                  labels:
                    description: Ray node labels. The Pods carry them too.
                    additionalProperties: {type: string}
                    type: object
                  gpu:
                    description: The group's GPUs, in place of raw limits, and their cards.
                    type: object
                    properties:
                      count: {description: 'GPUs for each Pod; each is one GPU to Ray. Default: 1 if memory,
                          cores or type is set, and otherwise what the container''s limits say.', format: int32,
                        maximum: 1024, minimum: 0, type: integer}
                      memory:
                        description: 'The memory of each GPU: MiB, or a size such as 4Gi. Default: a whole
                          card''s.'
                        anyOf:
                        - {type: integer}
                        - {type: string}
                        x-kubernetes-int-or-string: true
                      cores: {description: The percentage of a card's compute for each GPU., format: int32,
                        maximum: 100, minimum: 1, type: integer}
                      type: {description: 'The type of card, such as A100, which is also Ray''s accelerator_type.
                          With a plain device plugin: the node''s product label, or a MIG profile such
                          as 1g.10gb.', maxLength: 63, pattern: '^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$',
                        type: string}
                      cardMemory: {description: 'The memory of one whole card of the group''s nodes, in
                          MiB. It gives a whole card its gpu_memory, and a slice its cost. Default: the
                          profile''s.', format: int32, minimum: 1, type: integer, maximum: 2147483647}
                  serviceType: {description: 'The type of the head Service. Default: ClusterIP, headless.',
                    type: string}
                  headService:
                    description: A Service to start the head Service from. Its name, type and ports are
                      kept; its selector and namespace are replaced.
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
                          healthCheckNodePort: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                                nodePort: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
                                port: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
                                protocol: {nullable: true, type: string}
                                targetPort: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                  maximum: 2147483647}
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
                  enableIngress: {description: Create an Ingress to the dashboard., type: boolean}
                  ingressOptions:
                    description: Settings of that Ingress.
                    type: object
                    properties:
                      host: {description: 'The host to match. Default: any.', type: string}
                      path: {description: 'The path to match. Default: /.', type: string}
                      pathType:
                        description: 'How the path is matched. Default: Prefix.'
                        enum: [Exact, Prefix, ImplementationSpecific]
                        type: string
                      tls:
                        description: The Ingress's TLS entries.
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
                description: The groups of workers.
                maxItems: 256
                type: array
                x-kubernetes-list-map-keys: [groupName]
                x-kubernetes-list-type: map
                items:
                  required: [template, groupName]
                  type: object
                  x-kubernetes-validations:
                  - {fieldPath: .minReplicas, message: minReplicas must not be above maxReplicas, rule: self.minReplicas
                      <= self.maxReplicas}
                  - {fieldPath: .groupName, message: headgroup is the name of the head's group, rule: self.groupName
                      != 'headgroup'}
                  properties:
                    template:
                      description: The group's Pods. The first container runs Ray.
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
                          description: A Pod's spec, passed through whole.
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
                              description: The first container runs Ray.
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
                                          port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                            maximum: 2147483647}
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
                                          port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                            maximum: 2147483647}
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
                                          port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                            maximum: 2147483647}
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
                                          port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                            maximum: 2147483647}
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
                                          port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                            maximum: 2147483647}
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
                                          port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                            maximum: 2147483647}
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
                                  priority: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                                          port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                            maximum: 2147483647}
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
                                          port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                            maximum: 2147483647}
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
                                          port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                            maximum: 2147483647}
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
                                          port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                            maximum: 2147483647}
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
                                          port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                            maximum: 2147483647}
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
                                          port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                            maximum: 2147483647}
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
                                  maxSkew: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
                                  minDomains: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                                      mode: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                                      lun: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                                      lun: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                      description: Flags of `ray start`, without the dashes. "true" gives a bare flag
                        and "false" leaves it out. The shell expands $VARIABLES in a value.
                      additionalProperties: {type: string}
                      type: object
                    resources:
                      description: Logical Ray resources of each node (CPU, GPU, memory or a custom name),
                        in place of those derived from the container. The Pod's own resources stay as
                        they are.
                      additionalProperties: {type: string}
                      type: object
                    labels:
                      description: Ray node labels. The Pods carry them too.
                      additionalProperties: {type: string}
                      type: object
                    gpu:
                      description: The group's GPUs, in place of raw limits, and their cards.
                      type: object
                      properties:
                        count: {description: 'GPUs for each Pod; each is one GPU to Ray. Default: 1 if
                            memory, cores or type is set, and otherwise what the container''s limits say.',
                          format: int32, maximum: 1024, minimum: 0, type: integer}
                        memory:
                          description: 'The memory of each GPU: MiB, or a size such as 4Gi. Default: a
                            whole card''s.'
                          anyOf:
                          - {type: integer}
                          - {type: string}
                          x-kubernetes-int-or-string: true
                        cores: {description: The percentage of a card's compute for each GPU., format: int32,
                          maximum: 100, minimum: 1, type: integer}
                        type: {description: 'The type of card, such as A100, which is also Ray''s accelerator_type.
                            With a plain device plugin: the node''s product label, or a MIG profile such
                            as 1g.10gb.', maxLength: 63, pattern: '^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$',
                          type: string}
                        cardMemory: {description: 'The memory of one whole card of the group''s nodes,
                            in MiB. It gives a whole card its gpu_memory, and a slice its cost. Default:
                            the profile''s.', format: int32, minimum: 1, type: integer, maximum: 2147483647}
                    groupName: {description: 'The group''s identity, unique in the cluster.', maxLength: 63,
                      pattern: '^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$', type: string}
                    replicas: {description: 'Replicas wanted, held within minReplicas and maxReplicas.
                        With autoscaling on, the autoscaler writes this field.', default: 0, format: int32,
                      maximum: 10000, minimum: 0, type: integer}
                    minReplicas: {description: The fewest replicas to keep., default: 0, format: int32,
                      maximum: 10000, minimum: 0, type: integer}
                    maxReplicas: {description: The most replicas to start., default: 2147483647, format: int32,
                      maximum: 2147483647, minimum: 0, type: integer}
                    numOfHosts: {description: Pods in each replica. They are created and deleted together.,
                      default: 1, format: int32, maximum: 10000, minimum: 0, type: integer}
                    idleTimeoutSeconds: {description: 'How long a worker may be idle. Default: autoscalerOptions.idleTimeoutSeconds.',
                      format: int32, minimum: 0, type: integer, maximum: 2147483647}
                    priority: {description: 'Among groups that fit pending work, the highest is started.',
                      default: 0, format: int32, type: integer, minimum: -2147483648, maximum: 2147483647}
                    cost:
                      description: 'What one Pod costs, such as 2 or "0.4". Among groups of one priority,
                        the cheapest plan wins. Default: its GPUs, each as its share of a card.'
                      anyOf:
                      - {type: integer}
                      - {type: string}
                      x-kubernetes-int-or-string: true
                    spareReplicas: {description: 'Idle replicas to keep ready for new work, within maxReplicas.',
                      default: 0, format: int32, maximum: 10000, minimum: 0, type: integer}
                    suspend: {description: Delete the group's Pods., type: boolean}
                    rollingUpdate:
                      description: Replace the group's Pods, a few at a time, when their template changes.
                        Without it, only new Pods get the change.
                      type: object
                      properties:
                        maxSurge:
                          description: 'Replicas that may exist beyond the wanted ones: a count or a %.'
                          anyOf:
                          - {type: integer}
                          - {type: string}
                          default: 1
                          x-kubernetes-int-or-string: true
                        maxUnavailable:
                          description: 'Wanted replicas that may be missing: a count or a %.'
                          anyOf:
                          - {type: integer}
                          - {type: string}
                          default: 0
                          x-kubernetes-int-or-string: true
                        drainTimeoutSeconds: {description: How long Raytide's autoscaler lets a busy worker
                            finish its work., default: 600, format: int32, minimum: 0, type: integer,
                          maximum: 2147483647}
                        onDrainTimeout:
                          description: Delete ends the work that is left, actors included. Keep leaves
                            the worker, which takes no new work, until that work has ended.
                          default: Delete
                          enum: [Delete, Keep]
                          type: string
                    scaleStrategy:
                      description: Which Pods go when the group shrinks.
                      default: {}
                      type: object
                      properties:
                        workersToDelete:
                          description: Pods of this group to delete. Lower replicas too, or they are replaced.
                          type: array
                          items: {type: string}
              rayVersion: {description: 'The version of Ray in the images. It selects no image. Default:
                  the version in the tag of the head''s image.', type: string}
              enableInTreeAutoscaling: {description: Run the autoscaler beside the head., type: boolean}
              autoscalerOptions:
                description: Settings of the autoscaler and its container.
                type: object
                properties:
                  idleTimeoutSeconds: {description: 'How long a worker may be idle. Default: 60.', format: int32,
                    minimum: 0, type: integer, maximum: 2147483647}
                  upscalingMode:
                    description: Conservative starts at most as many workers at once as are running.
                    enum: [Default, Aggressive, Conservative]
                    type: string
                  maxGPUs: {description: 'The most GPUs that the autoscaler launches up to, on all workers
                      together.', format: int32, minimum: 0, type: integer, maximum: 2147483647}
                  maxRequestedGPUs: {description: 'The most GPUs that workers with no GPU work may hold
                      for the sake of request_resources(), which Ray Data and Train call. With 0, only
                      pending work starts or keeps a GPU worker. Default: no limit.', format: int32, minimum: 0,
                    type: integer, maximum: 2147483647}
                  fallbackAfterSeconds: {description: 'How long a group''s Pods may fail to be created,
                      scheduled or started before their work goes to the next group. Default: 30.', format: int32,
                    minimum: 1, type: integer, maximum: 2147483647}
                  protectFromConsolidation: {description: 'Annotate the head and every worker that is
                      not idle, so that Cluster Autoscaler and Karpenter do not evict them.', type: boolean}
                  implementation:
                    description: 'Whose autoscaler runs. Default: Ray''s own if image, command, args or
                      version v1 is set or if Ray is too old for Raytide''s, and otherwise Raytide''s.'
                    enum: [Raytide, Ray]
                    type: string
                  version:
                    description: The version of Ray's own autoscaler.
                    enum: [v1, v2]
                    type: string
                  image: {description: An image for Ray's own autoscaler., type: string}
                  command:
                    description: A command for Ray's own autoscaler.
                    type: array
                    items: {type: string}
                  args:
                    description: Arguments of that command.
                    type: array
                    items: {type: string}
                  sidecarImage: {description: 'An image for Raytide''s autoscaler, in place of the operator''s.',
                    type: string}
                  imagePullPolicy:
                    description: The sidecar's pull policy.
                    enum: [Always, IfNotPresent, Never, '']
                    type: string
                  resources:
                    description: The sidecar's requests and limits.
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
                    description: The sidecar's security context.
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
                    description: More variables for the sidecar.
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
                    description: More sources of variables for the sidecar.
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
                    description: More mounts for the sidecar.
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
              suspend: {description: Delete all Pods and keep the rest., type: boolean}
              idleSuspend: {description: 'Like suspend, but set by the autoscaler. Set it to false to
                  resume.', type: boolean}
              idleTerminationOptions:
                description: Suspend or delete the cluster when nobody uses it.
                required: [timeoutSeconds]
                type: object
                properties:
                  timeoutSeconds: {description: How long the cluster may have no driver and no work.,
                    format: int32, minimum: 0, type: integer, maximum: 2147483647}
                  policy:
                    description: Whether idleSuspend is then set or the cluster deleted.
                    default: Suspend
                    enum: [Suspend, Delete]
                    type: string
              managedBy:
                description: With kueue.x-k8s.io/multikueue, the operator leaves the cluster alone.
                enum: [ray.io/kuberay-operator, kueue.x-k8s.io/multikueue]
                type: string
                x-kubernetes-validations:
                - {message: managedBy cannot be changed, rule: self == oldSelf}
              upgradeStrategy:
                description: What a change of the spec does to running Pods.
                type: object
                properties:
                  type:
                    description: Recreate replaces every Pod when the spec changes. With None, the default,
                      only new Pods get the change.
                    enum: [Recreate, None]
                    type: string
              headServiceAnnotations:
                description: Annotations for the head Service.
                additionalProperties: {type: string}
                type: object
              authOptions:
                description: How Ray authenticates clients and nodes.
                type: object
                properties:
                  mode:
                    description: 'Whether Ray asks clients for a token. Default: as the operator is set
                      up.'
                    enum: [token, disabled]
                    type: string
                  secretName: {description: 'A Secret of your own with the key auth_token. Default: one
                      is generated.', type: string}
                  enableK8sTokenAuth: {description: Have Ray check Kubernetes tokens instead of a shared
                      one., type: boolean}
              gcsFaultToleranceOptions:
                description: Keep the GCS's state across the loss of the head.
                type: object
                properties:
                  backend:
                    description: 'Where the GCS keeps its state. Default: redis.'
                    enum: [redis, rocksdb]
                    type: string
                    x-kubernetes-validations:
                    - {message: backend cannot be changed, rule: self == oldSelf}
                  redisAddress: {description: 'The Redis server, as host:port.', type: string}
                  redisUsername:
                    description: The Redis user.
                    type: object
                    properties:
                      value: {description: The value itself., type: string}
                      valueFrom:
                        description: Where to read it, as for a container's variable.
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
                    description: That user's password.
                    type: object
                    properties:
                      value: {description: The value itself., type: string}
                      valueFrom:
                        description: Where to read it, as for a container's variable.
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
                  externalStorageNamespace: {description: 'The prefix of the cluster''s keys. Default:
                      its UID.', type: string}
                  storage:
                    description: The volume for rocksdb.
                    type: object
                    properties:
                      claimName: {description: 'A PersistentVolumeClaim of your own. Default: one is made.',
                        type: string}
                      size:
                        description: 'The claim''s size. Default: 1Gi.'
                        anyOf:
                        - {type: integer}
                        - {type: string}
                        x-kubernetes-int-or-string: true
                        pattern: ^ *[+-]?(\d+(\.\d*)?|\.\d+|\b)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?
                          *$
                      storageClassName: {description: The claim's class., type: string}
                      accessModes:
                        description: 'The claim''s access modes. Default: ReadWriteOnce.'
                        type: array
                        items: {type: string}
                      subPath: {description: A folder in the volume to use., type: string}
                      deletionPolicy:
                        description: 'Whether the claim outlives the cluster. Default: it does not.'
                        enum: [DeleteWithCluster, Retain]
                        type: string
              tlsOptions:
                description: TLS between Ray's nodes.
                type: object
                properties:
                  enabled: {description: Use mutual TLS between Ray's nodes., type: boolean}
              networkPolicy:
                description: NetworkPolicies around the cluster.
                type: object
                properties:
                  mode:
                    description: Which traffic across the cluster's edge is denied.
                    default: DenyAll
                    enum: [DenyAll, DenyAllIngress, DenyAllEgress]
                    type: string
                  head:
                    description: Exceptions for the head.
                    type: object
                    properties:
                      ingressRules:
                        description: Incoming traffic to allow.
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
                                  endPort: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
                                  port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                    maximum: 2147483647}
                                  protocol: {nullable: true, type: string}
                              additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                      egressRules:
                        description: Outgoing traffic to allow.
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
                                  endPort: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                    description: Exceptions for all workers.
                    type: object
                    properties:
                      ingressRules:
                        description: Incoming traffic to allow.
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
                                  endPort: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
                                  port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                    maximum: 2147483647}
                                  protocol: {nullable: true, type: string}
                              additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                      egressRules:
                        description: Outgoing traffic to allow.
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
                                  endPort: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                    description: Exceptions for single groups, in place of worker.
                    type: array
                    items:
                      required: [groupName]
                      type: object
                      properties:
                        ingressRules:
                          description: Incoming traffic to allow.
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
                                    endPort: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
                                    port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                      maximum: 2147483647}
                                    protocol: {nullable: true, type: string}
                                additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                        egressRules:
                          description: Outgoing traffic to allow.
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
                                    endPort: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                        groupName: {description: The worker group that these rules are for., type: string}
              gpuProfile:
                description: 'What GPUs are called here. Default: the operator''s profile.'
                type: object
                properties:
                  preset:
                    description: 'hami.io is HAMi installed with the count name hami.io/gpu, hami is HAMi
                      with its stock names, dra is Dynamic Resource Allocation, and custom sets no name.
                      Default: the operator''s profile.'
                    enum: [hami.io, hami, volcano-vgpu, device-plugin, dra, custom]
                    type: string
                  countResource: {description: The limit that counts a container's GPUs., maxLength: 253,
                    pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$', type: string}
                  memoryResource: {description: The limit for the memory of each GPU., maxLength: 253,
                    pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$', type: string}
                  coresResource: {description: The limit for the percentage of a card's compute., maxLength: 253,
                    pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$', type: string}
                  deviceClassName: {description: 'The DeviceClass from which Pods claim whole GPUs, in
                      place of countResource.', maxLength: 253, pattern: '^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$',
                    type: string}
                  memoryUnit: {description: 'MiB in one unit of memoryResource: HAMi''s memoryFactor,
                      or Volcano''s gpuMemoryFactor. Default: 1.', format: int32, maximum: 1048576, minimum: 1,
                    type: integer}
                  cardMemory: {description: 'The memory of a card in MiB, for groups that state none.
                      Default: 15360.', format: int32, maximum: 1048576, minimum: 1, type: integer}
                  typeAnnotation: {description: The Pod annotation that chooses a type of card., maxLength: 253,
                    pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$', type: string}
                  typeNodeLabel: {description: The node label that chooses a type of card., maxLength: 253,
                    pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$', type: string}
                  schedulerName: {description: The scheduler of Pods that ask for GPUs with a gpu field.,
                    maxLength: 253, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$', type: string}
              gangScheduling:
                description: The batch scheduler, and the deadlines of gangs.
                type: object
                properties:
                  backend:
                    description: 'The batch scheduler of the cluster''s Pods. With none, deadlines alone
                      keep a gang all or nothing. Default: the operator''s batchScheduler.'
                    enum: [none, volcano, scheduler-plugins, kai-scheduler, yunikorn]
                    type: string
                  schedulerName: {description: 'What that scheduler is called, if not by its usual name.',
                    maxLength: 253, type: string}
                  bindTimeoutSeconds: {description: 'How long a gang may go without one more Pod being
                      bound before it is rolled back. Up to half as much is added, so that rivals do not
                      give up together.', default: 60, format: int32, maximum: 86400, minimum: 1, type: integer}
                  startTimeoutSeconds: {description: How long a bound gang may go without one more worker
                      starting., default: 600, format: int32, maximum: 86400, minimum: 1, type: integer}
                  omitMinResources: {description: 'Leave minResources out of PodGroups, so that a gang
                      is admitted before the nodes for it exist. Set it where a node autoscaler adds them.',
                    type: boolean}
                  strictSpreadTopologyKey: {description: 'A node label, such as kubernetes.io/hostname.
                      The workers started for one STRICT_SPREAD placement group must differ in it.', maxLength: 253,
                    type: string}
              historyServerOptions:
                description: Collect logs and events for Ray's history server.
                type: object
                properties:
                  collectorOptions:
                    description: A sidecar in every Pod that ships logs and events.
                    type: object
                    properties:
                      image: {description: The collector's image., type: string}
                      imagePullPolicy:
                        description: Its pull policy.
                        enum: [Always, IfNotPresent, Never, '']
                        type: string
                      resources:
                        description: Its requests and limits.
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
                        description: Its variables. STORAGE_BACKEND is required.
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
          status:
            description: The cluster as the operator last saw it.
            type: object
            properties:
              state: {description: 'ready or suspended, else unset. Prefer the conditions.', type: string}
              reason: {description: Why the cluster is not ready., type: string}
              stateTransitionTimes:
                description: When each state was last entered.
                additionalProperties: {format: date-time, type: string}
                type: object
              lastUpdateTime: {description: When the status last changed., format: date-time, type: string}
              observedGeneration: {description: The generation of the spec that this status describes.,
                type: integer}
              desiredWorkerReplicas: {description: Worker Pods wanted., format: int32, type: integer,
                minimum: -2147483648, maximum: 2147483647}
              minWorkerReplicas: {description: Their lower bound., format: int32, type: integer, minimum: -2147483648,
                maximum: 2147483647}
              maxWorkerReplicas: {description: Their upper bound., format: int32, type: integer, minimum: -2147483648,
                maximum: 2147483647}
              availableWorkerReplicas: {description: Worker Pods that are running., format: int32, type: integer,
                minimum: -2147483648, maximum: 2147483647}
              readyWorkerReplicas: {description: Worker Pods that are running and ready., format: int32,
                type: integer, minimum: -2147483648, maximum: 2147483647}
              desiredCPU:
                description: CPUs of the head and the wanted workers.
                anyOf:
                - {type: integer}
                - {type: string}
                x-kubernetes-int-or-string: true
              desiredMemory:
                description: Their memory.
                anyOf:
                - {type: integer}
                - {type: string}
                x-kubernetes-int-or-string: true
              desiredGPU:
                description: Their GPUs.
                anyOf:
                - {type: integer}
                - {type: string}
                x-kubernetes-int-or-string: true
              desiredTPU:
                description: Their TPUs.
                anyOf:
                - {type: integer}
                - {type: string}
                x-kubernetes-int-or-string: true
              endpoints:
                description: The head Service's ports, by name.
                additionalProperties: {type: string}
                type: object
              head:
                description: Where the head is.
                type: object
                properties:
                  podName: {description: The head Pod., type: string}
                  podIP: {description: Its address., type: string}
                  serviceName: {description: The head Service., type: string}
                  serviceIP: {description: 'Its address, or the Pod''s if it is headless.', type: string}
              workerGroups:
                description: The counts of each group, and why it is short.
                type: array
                x-kubernetes-list-map-keys: [groupName]
                x-kubernetes-list-type: map
                items:
                  required: [groupName, desired, current, ready]
                  type: object
                  properties:
                    groupName: {description: The group., type: string}
                    desired: {description: Pods wanted., format: int32, type: integer, minimum: -2147483648,
                      maximum: 2147483647}
                    current: {description: Pods that exist and are not on their way out., format: int32,
                      type: integer, minimum: -2147483648, maximum: 2147483647}
                    ready: {description: Pods that are ready., format: int32, type: integer, minimum: -2147483648,
                      maximum: 2147483647}
                    outdated: {description: Pods that were made from an earlier template., default: 0,
                      format: int32, type: integer, minimum: -2147483648, maximum: 2147483647}
                    reason: {description: 'Why the group is short, as one word.', type: string}
                    message: {description: 'Why the group is short, for people.', type: string}
                    refused: {description: Its Pods cannot be created., type: boolean}
                    lastFailure:
                      description: How a Pod last failed at its start, if none has started since.
                      required: [reason, message]
                      type: object
                      properties:
                        reason: {description: Kubernetes' word for it., type: string}
                        message: {description: 'The Pod''s name, and its last words.', type: string}
              gangs:
                description: Up to 50 gangs, those that have not joined first.
                type: array
                x-kubernetes-list-map-keys: [name]
                x-kubernetes-list-type: map
                items:
                  required: [name, stage, pods, bound, ready]
                  type: object
                  properties:
                    name: {description: The value of its Pods' label raytide.io/gang., type: string}
                    stage:
                      description: Where it stands.
                      enum: [Creating, WaitingForAdmission, NoPlacement, Binding, Starting, Joined, RolledBack]
                      type: string
                    pods: {description: Pods that it needs., format: int32, type: integer, minimum: -2147483648,
                      maximum: 2147483647}
                    bound: {description: Those that have a node., format: int32, type: integer, minimum: -2147483648,
                      maximum: 2147483647}
                    ready: {description: Those that are ready., format: int32, type: integer, minimum: -2147483648,
                      maximum: 2147483647}
                    podGroup: {description: Its PodGroup., type: string}
                    placementGroup: {description: Ray's id of what it is for., type: string}
                    reason: {description: 'What holds it up, as one word.', type: string}
                    message: {description: 'The same, in the scheduler''s words.', type: string}
              crdRevision: {description: 'Filled in by Raytide''s CRD, which shows the operator that it
                  is installed.', format: int32, type: integer, default: 1, minimum: -2147483648, maximum: 2147483647}
              conditions:
                description: The cluster's conditions. Ready sums them up.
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
  - name: v1alpha1
    served: true
    storage: false
    deprecated: true
    deprecationWarning: 'ray.io/v1alpha1 is deprecated: write ray.io/v1 instead'
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: desired workers, type: integer, jsonPath: .status.desiredWorkerReplicas}
    - {name: available workers, type: integer, jsonPath: .status.availableWorkerReplicas}
    - {name: cpus, type: string, jsonPath: .status.desiredCPU}
    - {name: memory, type: string, jsonPath: .status.desiredMemory}
    - {name: gpus, type: string, jsonPath: .status.desiredGPU}
    - {name: tpus, type: string, jsonPath: .status.desiredTPU, priority: 1}
    - {name: status, type: string, jsonPath: .status.state}
    - {name: reason, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].reason'}
    - {name: waiting, type: string, jsonPath: '.status.conditions[?(@.type=="WorkersWaiting")].reason'}
    - {name: age, type: date, jsonPath: .metadata.creationTimestamp}
    - {name: head pod IP, type: string, jsonPath: .status.head.podIP, priority: 1}
    - {name: head service IP, type: string, jsonPath: .status.head.serviceIP, priority: 1}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata:
            type: object
            properties:
              name: {type: string, maxLength: 53, pattern: '^[a-z]([-a-z0-9]*[a-z0-9])?$'}
          spec:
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
                          labels:
                            nullable: true
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                            additionalProperties: {nullable: true, type: string}
                          name: {nullable: true, type: string}
                      spec:
                        required: [containers]
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                        properties:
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
                            x-kubernetes-preserve-unknown-fields: true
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
                      type: {maxLength: 63, pattern: '^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$', type: string}
                      cardMemory: {format: int32, minimum: 1, type: integer, maximum: 2147483647}
                  serviceType: {type: string}
                  headService:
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
                          ports:
                            nullable: true
                            type: array
                            x-kubernetes-preserve-unknown-fields: true
                            items:
                              nullable: true
                              type: object
                              properties:
                                name: {nullable: true, type: string}
                                port: {nullable: true, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                        items: {type: object, x-kubernetes-preserve-unknown-fields: true}
              workerGroupSpecs:
                maxItems: 256
                type: array
                x-kubernetes-list-map-keys: [groupName]
                x-kubernetes-list-type: map
                items:
                  required: [template, groupName]
                  type: object
                  x-kubernetes-validations:
                  - {fieldPath: .minReplicas, message: minReplicas must not be above maxReplicas, rule: self.minReplicas
                      <= self.maxReplicas}
                  - {fieldPath: .groupName, message: headgroup is the name of the head's group, rule: self.groupName
                      != 'headgroup'}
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
                            labels:
                              nullable: true
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                              additionalProperties: {nullable: true, type: string}
                            name: {nullable: true, type: string}
                        spec:
                          required: [containers]
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                          properties:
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
                              x-kubernetes-preserve-unknown-fields: true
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
                        type: {maxLength: 63, pattern: '^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$', type: string}
                        cardMemory: {format: int32, minimum: 1, type: integer, maximum: 2147483647}
                    groupName: {maxLength: 63, pattern: '^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$',
                      type: string}
                    replicas: {default: 0, format: int32, maximum: 10000, minimum: 0, type: integer}
                    minReplicas: {default: 0, format: int32, maximum: 10000, minimum: 0, type: integer}
                    maxReplicas: {default: 2147483647, format: int32, maximum: 2147483647, minimum: 0,
                      type: integer}
                    numOfHosts: {default: 1, format: int32, maximum: 10000, minimum: 0, type: integer}
                    idleTimeoutSeconds: {format: int32, minimum: 0, type: integer, maximum: 2147483647}
                    priority: {default: 0, format: int32, type: integer, minimum: -2147483648, maximum: 2147483647}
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
                  securityContext: {type: object, x-kubernetes-preserve-unknown-fields: true}
                  env:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        name: {nullable: true, type: string}
                        value: {nullable: true, type: string}
                  envFrom:
                    type: array
                    items: {type: object, x-kubernetes-preserve-unknown-fields: true}
                  volumeMounts:
                    type: array
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      properties:
                        name: {nullable: true, type: string}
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
                      valueFrom: {type: object, x-kubernetes-preserve-unknown-fields: true}
                  redisPassword:
                    type: object
                    properties:
                      value: {type: string}
                      valueFrom: {type: object, x-kubernetes-preserve-unknown-fields: true}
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
                            ports:
                              nullable: true
                              type: array
                              x-kubernetes-preserve-unknown-fields: true
                              items:
                                nullable: true
                                type: object
                                properties:
                                  port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                    maximum: 2147483647}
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
                                  port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                    maximum: 2147483647}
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
                            ports:
                              nullable: true
                              type: array
                              x-kubernetes-preserve-unknown-fields: true
                              items:
                                nullable: true
                                type: object
                                properties:
                                  port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                    maximum: 2147483647}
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
                                  port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                    maximum: 2147483647}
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
                              ports:
                                nullable: true
                                type: array
                                x-kubernetes-preserve-unknown-fields: true
                                items:
                                  nullable: true
                                  type: object
                                  properties:
                                    port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                      maximum: 2147483647}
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
                                    port: {nullable: true, x-kubernetes-int-or-string: true, minimum: -2147483648,
                                      maximum: 2147483647}
                                additionalProperties: {x-kubernetes-preserve-unknown-fields: true}
                        groupName: {type: string}
              gpuProfile:
                type: object
                properties:
                  preset:
                    enum: [hami.io, hami, volcano-vgpu, device-plugin, dra, custom]
                    type: string
                  countResource: {maxLength: 253, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$', type: string}
                  memoryResource: {maxLength: 253, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$', type: string}
                  coresResource: {maxLength: 253, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$', type: string}
                  deviceClassName: {maxLength: 253, pattern: '^([a-z0-9]([-a-z0-9.]*[a-z0-9])?)?$', type: string}
                  memoryUnit: {format: int32, maximum: 1048576, minimum: 1, type: integer}
                  cardMemory: {format: int32, maximum: 1048576, minimum: 1, type: integer}
                  typeAnnotation: {maxLength: 253, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$', type: string}
                  typeNodeLabel: {maxLength: 253, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$', type: string}
                  schedulerName: {maxLength: 253, pattern: '^([A-Za-z0-9][-A-Za-z0-9_./]*)?$', type: string}
              gangScheduling:
                type: object
                properties:
                  backend:
                    enum: [none, volcano, scheduler-plugins, kai-scheduler, yunikorn]
                    type: string
                  schedulerName: {maxLength: 253, type: string}
                  bindTimeoutSeconds: {default: 60, format: int32, maximum: 86400, minimum: 1, type: integer}
                  startTimeoutSeconds: {default: 600, format: int32, maximum: 86400, minimum: 1, type: integer}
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
          status:
            type: object
            properties:
              state: {type: string}
              reason: {type: string}
              stateTransitionTimes:
                additionalProperties: {format: date-time, type: string}
                type: object
              lastUpdateTime: {format: date-time, type: string}
              observedGeneration: {type: integer}
              desiredWorkerReplicas: {format: int32, type: integer, minimum: -2147483648, maximum: 2147483647}
              minWorkerReplicas: {format: int32, type: integer, minimum: -2147483648, maximum: 2147483647}
              maxWorkerReplicas: {format: int32, type: integer, minimum: -2147483648, maximum: 2147483647}
              availableWorkerReplicas: {format: int32, type: integer, minimum: -2147483648, maximum: 2147483647}
              readyWorkerReplicas: {format: int32, type: integer, minimum: -2147483648, maximum: 2147483647}
              desiredCPU:
                anyOf:
                - {type: integer}
                - {type: string}
                x-kubernetes-int-or-string: true
              desiredMemory:
                anyOf:
                - {type: integer}
                - {type: string}
                x-kubernetes-int-or-string: true
              desiredGPU:
                anyOf:
                - {type: integer}
                - {type: string}
                x-kubernetes-int-or-string: true
              desiredTPU:
                anyOf:
                - {type: integer}
                - {type: string}
                x-kubernetes-int-or-string: true
              endpoints:
                additionalProperties: {type: string}
                type: object
              head:
                type: object
                properties:
                  podName: {type: string}
                  podIP: {type: string}
                  serviceName: {type: string}
                  serviceIP: {type: string}
              workerGroups:
                type: array
                x-kubernetes-list-map-keys: [groupName]
                x-kubernetes-list-type: map
                items:
                  required: [groupName, desired, current, ready]
                  type: object
                  properties:
                    groupName: {type: string}
                    desired: {format: int32, type: integer, minimum: -2147483648, maximum: 2147483647}
                    current: {format: int32, type: integer, minimum: -2147483648, maximum: 2147483647}
                    ready: {format: int32, type: integer, minimum: -2147483648, maximum: 2147483647}
                    outdated: {default: 0, format: int32, type: integer, minimum: -2147483648, maximum: 2147483647}
                    reason: {type: string}
                    message: {type: string}
                    refused: {type: boolean}
                    lastFailure:
                      required: [reason, message]
                      type: object
                      properties:
                        reason: {type: string}
                        message: {type: string}
              gangs:
                type: array
                x-kubernetes-list-map-keys: [name]
                x-kubernetes-list-type: map
                items:
                  required: [name, stage, pods, bound, ready]
                  type: object
                  properties:
                    name: {type: string}
                    stage:
                      enum: [Creating, WaitingForAdmission, NoPlacement, Binding, Starting, Joined, RolledBack]
                      type: string
                    pods: {format: int32, type: integer, minimum: -2147483648, maximum: 2147483647}
                    bound: {format: int32, type: integer, minimum: -2147483648, maximum: 2147483647}
                    ready: {format: int32, type: integer, minimum: -2147483648, maximum: 2147483647}
                    podGroup: {type: string}
                    placementGroup: {type: string}
                    reason: {type: string}
                    message: {type: string}
              crdRevision: {format: int32, type: integer, default: 1, minimum: -2147483648, maximum: 2147483647}
              conditions:
                type: array
                x-kubernetes-list-map-keys: [type]
                x-kubernetes-list-type: map
                items:
                  required: [type, status, reason, lastTransitionTime]
                  type: object
                  properties:
                    type: {type: string}
                    status:
                      enum: ['True', 'False', Unknown]
                      type: string
                    reason: {type: string}
                    message: {type: string}
                    lastTransitionTime: {format: date-time, type: string}
                    observedGeneration: {type: integer}
            default: {}
