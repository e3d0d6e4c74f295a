{{- define "raytide.name" -}}
{{- if contains "raytide" .Release.Name -}}
{{ .Release.Name }}
{{- else -}}
{{ .Release.Name }}-raytide
{{- end -}}
{{- end -}}

{{- define "raytide.selector" -}}
app.kubernetes.io/name: raytide
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "raytide.labels" -}}
{{ include "raytide.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{- define "raytide.serviceAccount" -}}
{{ .Values.serviceAccount.name | default (include "raytide.name" .) }}
{{- end -}}

{{- define "raytide.policyName" -}}
{{ include "raytide.name" . }}-{{ .Release.Namespace }}-sidecar
{{- end -}}

{{- define "raytide.tag" -}}
{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end -}}

{{- define "raytide.sidecarImage" -}}
{{- $own := .Values.sidecar.image -}}
{{ $own.repository | default .Values.image.repository }}:{{ $own.tag | default (include "raytide.tag" .) }}
{{- end -}}

{{- /* Gives rayJobs with its defaults, which `helm upgrade --reuse-values` may leave unset. */}}
{{- define "raytide.rayJobs" -}}
{{- $defaults := dict "run" "auto" "statusCheckTimeoutSeconds" 300 -}}
{{ merge (dict) (.Values.rayJobs | default dict) $defaults | toYaml }}
{{- end -}}

{{- /* Gives rayServices.run, which `helm upgrade --reuse-values` may leave unset. */}}
{{- define "raytide.runServices" -}}
{{ (.Values.rayServices | default dict).run | default "auto" }}
{{- end -}}

{{- define "raytide.rules" -}}
- apiGroups: [ray.io]
  resources: [rayclusters]
  # Patch is also passed on to each sidecar. Create is for the clusters of jobs and services.
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [ray.io]
  resources: [rayjobs]
  # Create is for RayCronJobs.
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [ray.io]
  resources: [rayservices]
  verbs: [get, list, watch, patch]
- apiGroups: [ray.io]
  resources: [raycronjobs]
  verbs: [get, list, watch]
- apiGroups: [ray.io]
  resources: [rayclusters/status, rayjobs/status, raycronjobs/status, rayservices/status]
  verbs: [patch]
- apiGroups: [ray.io]
  resources:
    [rayclusters/finalizers, rayjobs/finalizers, raycronjobs/finalizers, rayservices/finalizers]
  # For owner references that block a foreground deletion.
  verbs: [update]
- apiGroups: [""]
  resources: [pods, services]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [""]
  resources: [pods/resize]
  # Only to pass on to Ray's own autoscaler.
  verbs: [patch]
- apiGroups: [""]
  resources: [configmaps, secrets, serviceaccounts]
  # Adopting an orphan changes its owner. The admission plugin OwnerReferencesPermissionEnforcement
  # allows that only to those who may delete the object.
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [""]
  resources: [persistentvolumeclaims]
  # Changing a claim's owner, for its deletion policy, takes the right to delete it.
  verbs: [get, create, patch, delete]
- apiGroups: [rbac.authorization.k8s.io]
  resources: [roles, rolebindings]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [networking.k8s.io]
  resources: [ingresses, networkpolicies]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [discovery.k8s.io]
  resources: [endpointslices]
  # They say which Pods of a RayService get requests.
  verbs: [list, watch]
- apiGroups: [gateway.networking.k8s.io]
  resources: [gateways, httproutes]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [policy]
  resources: [poddisruptionbudgets]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [scheduling.volcano.sh, scheduling.x-k8s.io]
  resources: [podgroups]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [resource.k8s.io]
  resources: [resourceclaimtemplates]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [kueue.x-k8s.io]
  resources: [workloads]
  # They say why Kueue lets a cluster or a job wait.
  verbs: [list]
- apiGroups: [""]
  resources: [resourcequotas]
  # A multi-host replica is not begun unless all of it fits.
  verbs: [list]
- apiGroups: [""]
  resources: [limitranges]
  # The containers that Raytide adds to a Pod keep within them.
  verbs: [list, watch]
- apiGroups: [batch]
  resources: [jobs]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [""]
  resources: [events]
  # They say whether a node is being added, and why Volcano admits no gang.
  verbs: [list]
- apiGroups: [events.k8s.io]
  resources: [events]
  verbs: [create, patch]
{{- end -}}
