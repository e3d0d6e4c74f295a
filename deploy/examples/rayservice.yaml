# The service of docs/rayservices.md: two replicas with a GPU each, upgraded with one spare GPU.
apiVersion: v1
kind: ConfigMap
metadata:
  name: greeter-code
data:
  greeter.py: |
    import os

    import ray
    from ray import serve

    @serve.deployment
    class Greeter:
        def __call__(self):
            return f"{os.environ['GREETING']} from GPU {ray.get_gpu_ids()[0]}\n"

    app = Greeter.bind()
---
apiVersion: ray.io/v1
kind: RayService
metadata:
  name: greeter
spec:
  upgradeStrategy:
    type: Rolling
  serveConfigV2: |
    applications:
      - name: greeter
        import_path: greeter:app
        runtime_env:
          env_vars: {GREETING: Hello}
        deployments:
          - name: Greeter
            num_replicas: 2
            ray_actor_options: {num_gpus: 1}
  rayClusterConfig:
    rayVersion: 2.61.0
    enableInTreeAutoscaling: true
    headGroupSpec:
      rayStartParams:
        num-cpus: "0" # keeps replicas off the head
      template:
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.61.0
              env: [{name: PYTHONPATH, value: /code}]
              volumeMounts: [{name: code, mountPath: /code}]
              resources:
                requests: {cpu: 250m, memory: 1Gi}
                limits: {memory: 4Gi}
          volumes: [{name: code, configMap: {name: greeter-code}}]
    workerGroupSpecs:
      - groupName: gpu
        minReplicas: 0
        maxReplicas: 4
        template:
          spec:
            containers:
              - name: ray
                image: rayproject/ray:2.61.0
                env: [{name: PYTHONPATH, value: /code}]
                volumeMounts: [{name: code, mountPath: /code}]
                resources:
                  requests: {cpu: 100m, memory: 512Mi}
                  limits: {memory: 2Gi, hami.io/gpu: 1}
            volumes: [{name: code, configMap: {name: greeter-code}}]
