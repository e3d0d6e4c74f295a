# The operator's image. None is published: build the Dockerfile and push it to your registry.
image:
  repository: raytide
  # Default: the chart's appVersion.
  tag: ""
  pullPolicy: IfNotPresent
# Names of Secrets in the release's namespace.
imagePullSecrets: []

# The autoscaler runs in each head Pod, so its image is pulled in the tenants' namespaces.
sidecar:
  image:
    # Each defaults to the operator's.
    repository: ""
    tag: ""
    pullPolicy: ""
  # Names of Secrets that exist in every namespace with a RayCluster.
  imagePullSecrets: []

# The namespaces whose RayClusters are run. Empty means all. With a list, the operator gets a
# Role in each and no cluster-wide rights, except to read Volcano's queues.
watchNamespaces: []
# A label selector, such as shard=a. Only the RayClusters that match it are run.
watchSelector: ""

# For a new cluster whose manifest chooses none: token or disabled.
defaultAuthMode: token
# The gang back end of clusters that choose none: volcano, scheduler-plugins, kai-scheduler or
# yunikorn. Empty leaves the scheduler to each template.
batchScheduler: ""
# What GPUs are called, for clusters that do not say. It takes the fields of spec.gpuProfile.
gpuProfile:
  # hami.io, hami, volcano-vgpu, device-plugin, dra or custom.
  preset: hami.io
clusterDomain: cluster.local
# RayClusters reconciled at once.
concurrency: 16
logLevel: info
# Give the operator, and Raytide's containers in Ray Pods, the seccomp profile RuntimeDefault. Some
# of OpenShift's security context constraints refuse a Pod that names any.
setSeccompProfile: true

rayJobs:
  # Whether to run RayJobs and RayCronJobs: auto, always or never. auto leaves them to KubeRay while
  # their CRD is KubeRay's, and in a namespace that has a RayJob which KubeRay started.
  run: auto
  # Have shutdownAfterJobFinishes delete the RayJob too, and not only its cluster.
  deleteAfterFinish: false
  # A job fails if its status cannot be read from Ray for this long.
  statusCheckTimeoutSeconds: 300
rayServices:
  # Whether to run RayServices: auto, always or never. auto leaves them to KubeRay while their CRD
  # is KubeRay's, and in a namespace that has a RayService which KubeRay started.
  run: auto
gpuPools:
  # Whether to run GPUPools: auto, always or never. auto does unless watchNamespaces or
  # watchSelector is set. Only one release may, and it gets to read every Node, Namespace and Pod.
  run: auto

# Operator Pods. One leads, and the others stand by.
replicas: 1
# Holds each sidecar to its own orders, and keeps Raytide's own fields safe from Kueue and other
# clients with KubeRay's Go types. It needs Kubernetes 1.30, and is not namespaced.
admissionPolicy:
  enabled: true
  # While it is off, delete the policy that an earlier revision left. That takes the right to read
  # it, so unless this is set, it happens only if the release has ClusterRoles or had the policy.
  # remove: true
  # Where Kubernetes serves MutatingAdmissionPolicies, mend the writes that would otherwise be refused.
  # mutate: true

serviceAccount:
  create: true
  # Default: the release's name.
  name: ""
  annotations: {}
rbac:
  create: true
  # ClusterRoles that add Ray's kinds to Kubernetes' roles view, edit and admin. Unless this is
  # set, they are made if rbac.create is true and watchNamespaces is empty.
  # tenantRoles: true

resources:
  requests:
    cpu: 100m
    memory: 192Mi
  limits:
    memory: 1Gi
podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ""

# Pulls images onto nodes ahead of need, since a GPU image of Ray takes minutes to pull.
prePull:
  # Such as rayproject/ray:2.61.0-gpu. With none, no DaemonSet is made.
  images: []
  # Such as nvidia.com/gpu.present: "true". Empty means every node.
  nodeSelector: {}
  tolerations:
    - {key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}
  # Run as the user 65532, whatever the image's is. OpenShift assigns a user, and refuses this.
  setRunAsUser: true

monitoring:
  # These three, and the rules, need prometheus-operator's CRDs.
  serviceMonitor:
    # Scrape the operator.
    enabled: false
  podMonitors:
    # Scrape the autoscaler in each head Pod of the watched namespaces.
    autoscaler: false
    # Scrape Ray's own metrics from each of their Ray Pods. In a cluster with a token, Ray answers
    # only from containers that set RAY_AUTH_SKIP_METRICS=1.
    ray: false
  # Empty leaves it to Prometheus.
  interval: ""
  # For the monitors and the rules, so that your Prometheus selects them.
  labels: {}
  # Put prometheus.io/scrape annotations on the operator's Pod and on new Ray Pods.
  scrapeAnnotations: false
  rules:
    enabled: false
    # Names of alerts to leave out.
    omit: []
    # Where you serve docs/runbook.md. Each alert then links to its section.
    runbookUrl: ""
  # A ConfigMap for Grafana's dashboard sidecar.
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"
    annotations: {}
