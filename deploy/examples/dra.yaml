# Whole cards through Dynamic Resource Allocation, which needs Kubernetes 1.34 and a DRA driver.
# Run against Kubernetes 1.34's default scheduler, with a fake driver and no physical GPU.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: dra
spec:
  rayVersion: 2.61.0
  enableInTreeAutoscaling: true
  gpuProfile:
    preset: dra # its deviceClassName is gpu.nvidia.com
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
