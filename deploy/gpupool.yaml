# One pool of all nodes and namespaces. An idle Ray worker keeps its GPU for an hour, unless a Pod
# needs it. With `spec: {}`, GPUs are handed over all the same, and idle timeouts stay as they are.
apiVersion: raytide.io/v1alpha1
kind: GPUPool
metadata:
  name: default
spec:
  keepWarmSeconds: 3600
