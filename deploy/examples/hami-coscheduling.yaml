# Shared cards and gangs together, with the coscheduling plugin in HAMi's scheduler.
# Not run against that plugin: only its PodGroups were, on a real API server. No physical GPU was used.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: cosched
spec:
  rayVersion: 2.61.0
  enableInTreeAutoscaling: true
  gpuProfile:
    preset: hami.io
    cardMemory: 16000
  gangScheduling:
    backend: scheduler-plugins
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
