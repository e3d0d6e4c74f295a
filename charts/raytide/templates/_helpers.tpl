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

{{- define "raytide.tag" -}}
{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end -}}

{{- define "raytide.sidecarImage" -}}
{{- $own := .Values.sidecar.image -}}
{{ $own.repository | default .Values.image.repository }}:{{ $own.tag | default (include "raytide.tag" .) }}
{{- end -}}

{{- define "raytide.rules" -}}
- apiGroups: [ray.io]
  resources: [rayclusters]
  # A Role can grant only what its creator holds, and each sidecar patches its RayCluster.
  verbs: [get, list, watch, patch]
- apiGroups: [ray.io]
  resources: [rayclusters/status]
  verbs: [patch]
- apiGroups: [ray.io]
  resources: [rayclusters/finalizers]
  # For owner references that block a foreground deletion.
  verbs: [update]
- apiGroups: [""]
  resources: [pods]
  verbs: [get, list, watch, create, delete]
- apiGroups: [""]
  resources: [services]
  verbs: [get, list, watch, create, patch, delete]
- apiGroups: [""]
  resources: [configmaps, secrets, serviceaccounts]
  verbs: [get, list, watch, create, patch]
- apiGroups: [rbac.authorization.k8s.io]
  resources: [roles, rolebindings]
  verbs: [get, list, watch, create, patch]
- apiGroups: [events.k8s.io]
  resources: [events]
  verbs: [create, patch]
{{- end -}}
