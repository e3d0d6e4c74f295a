# Every night, runs a command on a cluster that is made for it and deleted afterwards.
apiVersion: ray.io/v1
kind: RayCronJob
metadata:
  name: nightly
spec:
  schedule: "0 4 * * *"
  timeZone: Europe/Paris
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 3600
  successfulJobsHistoryLimit: 3
  failedJobsHistoryLimit: 3
  jobTemplate:
    entrypoint: >-
      python -c "import ray; print(ray.get(ray.remote(num_gpus=1)(lambda: ray.get_gpu_ids()).remote()))"
    shutdownAfterJobFinishes: true
    rayClusterSpec:
      rayVersion: 2.61.0
      enableInTreeAutoscaling: true
      headGroupSpec:
        rayStartParams:
          num-cpus: "0" # keeps tasks off the head
        template:
          spec:
            containers:
              - name: ray
                image: rayproject/ray:2.61.0
                resources:
                  requests: {cpu: 250m, memory: 1Gi}
                  limits: {memory: 4Gi}
      workerGroupSpecs:
        - groupName: gpu
          minReplicas: 0
          maxReplicas: 2
          template:
            spec:
              containers:
                - name: ray
                  image: rayproject/ray:2.61.0
                  resources:
                    requests: {cpu: 100m, memory: 512Mi}
                    limits: {memory: 2Gi, hami.io/gpu: 1}
