# Two CPU workers and no autoscaler. Change `replicas` to resize it.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: fixed
spec:
  rayVersion: 2.61.0
  headGroupSpec:
    template:
      spec:
        containers:
          - name: ray
            image: rayproject/ray:2.61.0
            resources:
              limits: {cpu: 1, memory: 4Gi}
  workerGroupSpecs:
    - groupName: cpu
      replicas: 2
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.61.0
              resources:
                limits: {cpu: 2, memory: 4Gi}
