# For `raytide plan deploy/examples/scale-from-zero.yaml deploy/demand/training.yaml`.
tasks:
  - {resources: {GPU: 0.6, CPU: 1}, count: 2}
  - {resources: {CPU: 2, memory: 1Gi}, count: 10}
placementGroups:
  - {strategy: PACK, bundles: [{GPU: 1}, {GPU: 1}], count: 1}
