# Generated from the models in raytide.api by `make generate`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: gpupools.raytide.io
  annotations: {helm.sh/resource-policy: keep, argocd.argoproj.io/sync-options: 'Delete=false,Prune=false'}
spec:
  group: raytide.io
  scope: Cluster
  names: {kind: GPUPool, listKind: GPUPoolList, plural: gpupools, singular: gpupool}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources:
      status: {}
    additionalPrinterColumns:
    - {name: ready, type: string, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
    - {name: gpus, type: number, jsonPath: .status.totalGPUs}
    - {name: free, type: number, jsonPath: .status.freeGPUs}
    - {name: busy, type: number, jsonPath: .status.gpus.busy}
    - {name: warm, type: number, jsonPath: .status.gpus.warm}
    - {name: pinned, type: number, jsonPath: .status.gpus.pinned}
    - {name: waiting, type: number, jsonPath: .status.waitingGPUs}
    - {name: age, type: date, jsonPath: .metadata.creationTimestamp}
    schema:
      openAPIV3Schema:
        description: Hands the GPUs of idle Ray workers to whichever Pod waits for them.
        type: object
        required: [spec]
        properties:
          apiVersion: {type: string}
          kind: {type: string}
          metadata:
            type: object
            properties:
              name: {type: string, maxLength: 63}
          spec:
            description: The pool's nodes, namespaces and rules. Every field is optional.
            type: object
            properties:
              nodeSelector:
                description: 'The pool''s nodes. One that several pools select is the oldest pool''s.
                  Default: all.'
                type: object
                properties:
                  matchLabels:
                    description: Labels that must be there.
                    additionalProperties: {maxLength: 63, type: string}
                    maxProperties: 64
                    type: object
                  matchExpressions:
                    description: Requirements that must all hold.
                    maxItems: 64
                    type: array
                    items:
                      required: [key, operator]
                      type: object
                      x-kubernetes-validations:
                      - {fieldPath: .values, message: 'In and NotIn need values, and the others take none',
                        rule: '(self.operator in [''In'', ''NotIn'']) == (has(self.values) && size(self.values)
                          > 0)'}
                      properties:
                        key: {description: The label's key., maxLength: 317, pattern: '^[A-Za-z0-9][-A-Za-z0-9_./]*$',
                          type: string}
                        operator:
                          description: How the label is compared with the values.
                          enum: [In, NotIn, Exists, DoesNotExist]
                          type: string
                        values:
                          description: For In and NotIn.
                          maxItems: 64
                          type: array
                          items: {maxLength: 63, type: string}
              namespaceSelector:
                description: 'The namespaces that give and take GPUs. Default: all.'
                type: object
                properties:
                  matchLabels:
                    description: Labels that must be there.
                    additionalProperties: {maxLength: 63, type: string}
                    maxProperties: 64
                    type: object
                  matchExpressions:
                    description: Requirements that must all hold.
                    maxItems: 64
                    type: array
                    items:
                      required: [key, operator]
                      type: object
                      x-kubernetes-validations:
                      - {fieldPath: .values, message: 'In and NotIn need values, and the others take none',
                        rule: '(self.operator in [''In'', ''NotIn'']) == (has(self.values) && size(self.values)
                          > 0)'}
                      properties:
                        key: {description: The label's key., maxLength: 317, pattern: '^[A-Za-z0-9][-A-Za-z0-9_./]*$',
                          type: string}
                        operator:
                          description: How the label is compared with the values.
                          enum: [In, NotIn, Exists, DoesNotExist]
                          type: string
                        values:
                          description: For In and NotIn.
                          maxItems: 64
                          type: array
                          items: {maxLength: 63, type: string}
              keepWarmSeconds: {description: 'How long an idle worker with at most one GPU stays while
                  nobody needs it, if its cluster states no idle timeout. 0 leaves the usual timeout.',
                default: 0, format: int32, maximum: 604800, minimum: 0, type: integer}
              minIdleSeconds: {description: A worker that has been idle for less is not reclaimed., default: 2,
                format: int32, maximum: 604800, minimum: 0, type: integer}
              shares:
                description: The guaranteed and the largest number of GPUs for groups of namespaces.
                maxItems: 256
                type: array
                x-kubernetes-list-map-keys: [name]
                x-kubernetes-list-type: map
                items:
                  required: [name, namespaces]
                  type: object
                  x-kubernetes-validations:
                  - {fieldPath: .guaranteedGPUs, message: is more than maxGPUs, rule: '!has(self.maxGPUs)
                      || self.guaranteedGPUs <= self.maxGPUs'}
                  properties:
                    name: {description: 'The team''s name, for the status and the metrics.', maxLength: 63,
                      pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$', type: string}
                    namespaces:
                      description: The team's namespaces.
                      maxItems: 256
                      minItems: 1
                      type: array
                      items: {maxLength: 63, pattern: '^[a-z0-9]([-a-z0-9]*[a-z0-9])?$', type: string}
                    guaranteedGPUs: {description: 'Up to this many, the team takes GPUs back from busy
                        borrowers.', default: 0, format: int32, minimum: 0, type: integer, maximum: 2147483647}
                    maxGPUs: {description: 'The team''s Ray clusters get no Pod that would take it past
                        this. Default: no limit.', format: int32, minimum: 0, type: integer, maximum: 2147483647}
              preemption:
                description: How a team under its guarantee takes GPUs back.
                default: {}
                type: object
                properties:
                  graceSeconds: {description: How long a borrower's worker has to finish its work., default: 300,
                    format: int32, maximum: 604800, minimum: 0, type: integer}
                  minRunSeconds: {description: A worker that has had its GPUs for less is not preempted.,
                    default: 60, format: int32, maximum: 604800, minimum: 0, type: integer}
              noticeTaints:
                description: 'The keys of the taints that mean that a node is about to go. Default: those
                  of Karpenter, Cluster Autoscaler, AWS''s termination handler, GKE and AKS.'
                maxItems: 64
                type: array
                items: {maxLength: 317, pattern: '^[A-Za-z0-9][-A-Za-z0-9_./]*$', type: string}
          status:
            description: Who holds the pool's GPUs, and who waits for them.
            type: object
            properties:
              observedGeneration: {description: The generation of the spec that this status describes.,
                type: integer}
              nodes: {description: The pool's nodes that have GPUs., default: 0, format: int32, type: integer,
                minimum: -2147483648, maximum: 2147483647}
              totalGPUs: {description: The GPUs of those nodes., default: 0, type: number}
              freeGPUs: {description: Those that no Pod holds., default: 0, type: number}
              waitingGPUs: {description: GPUs waited for., default: 0, type: number}
              gpus:
                description: The GPUs that Pods hold.
                default: {}
                type: object
                properties:
                  busy: {description: 'Of workers that run work, or may do.', default: 0, type: number}
                  starting: {description: Of workers that are starting or stopping., default: 0, type: number}
                  warm: {description: Of idle workers that can be reclaimed., default: 0, type: number}
                  pinned: {description: 'Of heads, and of workers that an actor, an object or a minimum
                      keeps.', default: 0, type: number}
                  other: {description: Of Pods that are not the pool's Ray Pods., default: 0, type: number}
              namespaces:
                description: The accounts of up to 1000 namespaces.
                type: array
                items:
                  required: [namespace]
                  type: object
                  properties:
                    namespace: {description: The namespace., type: string}
                    share: {description: The share that it belongs to., type: string}
                    gpus:
                      description: The GPUs that it holds now.
                      default: {}
                      type: object
                      properties:
                        busy: {description: 'Of workers that run work, or may do.', default: 0, type: number}
                        starting: {description: Of workers that are starting or stopping., default: 0,
                          type: number}
                        warm: {description: Of idle workers that can be reclaimed., default: 0, type: number}
                        pinned: {description: 'Of heads, and of workers that an actor, an object or a
                            minimum keeps.', default: 0, type: number}
                        other: {description: Of Pods that are not the pool's Ray Pods., default: 0, type: number}
                    gpuHours:
                      description: Its GPU-hours since the pool was made.
                      default: {}
                      type: object
                      properties:
                        busy: {description: 'Of workers that run work, or may do.', default: 0, type: number}
                        starting: {description: Of workers that are starting or stopping., default: 0,
                          type: number}
                        warm: {description: Of idle workers that can be reclaimed., default: 0, type: number}
                        pinned: {description: 'Of heads, and of workers that an actor, an object or a
                            minimum keeps.', default: 0, type: number}
                        other: {description: Of Pods that are not the pool's Ray Pods., default: 0, type: number}
                    waitingGPUs: {description: GPUs it waits for., default: 0, type: number}
              waiting:
                description: The first 100 that wait.
                type: array
                items:
                  required: [namespace, gpus, reason, message]
                  type: object
                  properties:
                    namespace: {description: Its namespace., type: string}
                    rayCluster: {description: 'Its RayCluster, unless it is a plain Pod.', type: string}
                    pod: {description: 'The Pod, or the first Pod of a gang, if it has been created.',
                      type: string}
                    gpus: {description: The GPUs that it waits for., type: number}
                    since: {description: When the Pod was created., format: date-time, type: string}
                    reason: {description: 'What the pool does about it, as one word.', type: string}
                    message: {description: 'The same, for people.', type: string}
              pinned:
                description: Up to 100 pinned workers, those of detached actors first.
                type: array
                items:
                  required: [namespace, rayCluster, pod, gpus, reason]
                  type: object
                  properties:
                    namespace: {description: Its namespace., type: string}
                    rayCluster: {description: Its RayCluster., type: string}
                    pod: {description: Its Pod., type: string}
                    gpus: {description: The GPUs that it holds., type: number}
                    reason: {description: 'What keeps it, as one word.', type: string}
                    actor: {description: 'The name, or else the class, of a detached actor that keeps
                        it.', type: string}
                    since: {description: 'When that actor started, or else when the reason began.', format: date-time,
                      type: string}
              conditions:
                description: Ready, and SharesValid if there are shares.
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
