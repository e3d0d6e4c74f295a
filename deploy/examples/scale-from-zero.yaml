# No workers at rest. CPU work starts the cpu group, and GPU work the gpu group.
# With `replicas` left out, server-side apply leaves that field to the autoscaler.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: mixed
spec:
  rayVersion: 2.61.0
  enableInTreeAutoscaling: true
  headGroupSpec:
    rayStartParams:
      num-cpus: "0"
    template:
      spec:
        containers:
          - name: ray
            image: rayproject/ray:2.61.0
            resources:
              limits: {cpu: 2, memory: 4Gi}
  workerGroupSpecs:
    - groupName: cpu
      maxReplicas: 10
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.61.0
              resources:
                limits: {cpu: 4, memory: 8Gi}
    - groupName: gpu
      maxReplicas: 4
      idleTimeoutSeconds: 30
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.61.0-gpu
              resources:
                limits: {cpu: 4, memory: 16Gi, hami.io/gpu: 1}
