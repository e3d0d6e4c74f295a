# The job of docs/tutorial.md. It starts with no workers, gets a GPU for each task, and gives all back.
apiVersion: ray.io/v1
kind: RayJob
metadata:
  name: squares
spec:
  shutdownAfterJobFinishes: true
  entrypoint: |
    python - <<'END'
    import ray

    @ray.remote(num_gpus=1)
    def square(n):
        return f"{n} squared is {n * n}, on GPU {ray.get_gpu_ids()}"

    print(*ray.get([square.remote(n) for n in (2, 3)]), sep="\n")
    END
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
