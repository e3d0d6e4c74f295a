# For `raytide plan deploy/examples/gpu-fractions.yaml deploy/demand/fractions.yaml`.
tasks:
  - {resources: {GPU: 0.1, CPU: 1}, count: 6}
  - {resources: {GPU: 1, CPU: 1}, count: 1}
