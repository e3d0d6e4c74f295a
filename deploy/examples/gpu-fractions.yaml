# A ladder of sizes: a task that asks for a fraction of a GPU gets the smallest slice that holds it.
# HAMi's cap on a slice's memory is hard, so a task that uses more than it asks for fails.
# Run against HAMi's scheduler at commit 4707fb02, with a fake plugin and no physical GPU.
apiVersion: ray.io/v1
kind: RayCluster
metadata:
  name: fractions
spec:
  rayVersion: 2.61.0
  enableInTreeAutoscaling: true
  gpuProfile:
    preset: hami.io # hami, for its stock name nvidia.com/gpu
    cardMemory: 16000 # in MiB, as nvidia-smi shows it for your cards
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
    - groupName: fifth
      maxReplicas: 10
      gpu: {memory: 3200}
      rayStartParams: {num-cpus: "2"}
      template: &worker
        metadata:
          annotations:
            raytide.io/gpu-fraction: "true"
        spec:
          containers:
            - name: ray
              image: rayproject/ray:2.61.0-gpu
              resources:
                requests: {cpu: 100m, memory: 512Mi}
                limits: {memory: 2Gi}
    - groupName: quarter
      maxReplicas: 8
      gpu: {memory: 4000}
      rayStartParams: {num-cpus: "2"}
      template: *worker
    - groupName: half
      maxReplicas: 4
      gpu: {memory: 8000}
      rayStartParams: {num-cpus: "5"}
      template: *worker
    - groupName: whole
      maxReplicas: 2
      gpu: {count: 1}
      rayStartParams: {num-cpus: "10"}
      template: *worker
