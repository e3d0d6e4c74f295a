# Workers that share cards through HAMi, which must be installed with resourceName=hami.io/gpu.
# Run against HAMi's scheduler at commit 4707fb02, with a fake plugin and no physical GPU.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: hami
spec:
  rayVersion: 2.61.0
  enableInTreeAutoscaling: true
  gpuProfile:
    preset: hami.io # hami, for its stock name nvidia.com/gpu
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
