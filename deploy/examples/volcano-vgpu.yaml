# Shared cards and gangs together, through volcano-vgpu-device-plugin. The profile implies Volcano.
# Run against Volcano's scheduler at commit ed72c7c81, with a fake plugin and no physical GPU.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: vgpu
spec:
  rayVersion: 2.61.0
  enableInTreeAutoscaling: true
  gpuProfile:
    preset: volcano-vgpu
    cardMemory: 16000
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
    - groupName: quarter
      maxReplicas: 8
      gpu: {memory: 4000}
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.61.0-gpu
              resources:
                requests: {cpu: 100m, memory: 512Mi}
                limits: {memory: 2Gi}
