# Whole GPUs under Volcano: each placement group gets all its new workers or none.
# Run against Volcano's scheduler at commit ed72c7c81, with a fake plugin and no physical GPU.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: volcano
  labels:
    volcano.sh/queue-name: default
spec:
  rayVersion: 2.61.0
  enableInTreeAutoscaling: true
  gpuProfile:
    preset: device-plugin
  gangScheduling:
    backend: volcano
  headGroupSpec:
    rayStartParams:
      num-cpus: "0"
    template:
      spec:
        containers:
          - name: ray
            image: rayproject/ray:2.61.0
            resources:
              requests: {cpu: 250m, memory: 1Gi}
              limits: {memory: 4Gi}
  workerGroupSpecs:
    - groupName: card
      maxReplicas: 8
      gpu: {count: 1}
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.61.0-gpu
              resources:
                requests: {cpu: 100m, memory: 512Mi}
                limits: {memory: 2Gi}
