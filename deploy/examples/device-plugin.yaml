# Whole cards and MIG slices from NVIDIA's device plugin, with its mixed strategy.
# Run against Kubernetes 1.34's default scheduler, with a fake plugin and no physical GPU.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: plain
spec:
  rayVersion: 2.61.0
  enableInTreeAutoscaling: true
  gpuProfile:
    preset: device-plugin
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
      gpu: {count: 1, cardMemory: 40960}
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.61.0-gpu
              resources:
                requests: {cpu: 100m, memory: 512Mi}
                limits: {memory: 2Gi}
    - groupName: mig
      maxReplicas: 8
      gpu: {type: 1g.5gb, cardMemory: 40960}
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.61.0-gpu
              resources:
                requests: {cpu: 100m, memory: 512Mi}
                limits: {memory: 2Gi}
