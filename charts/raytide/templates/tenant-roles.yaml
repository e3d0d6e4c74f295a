{{- if include "raytide.tenantRoles" . }}
{{- /* No name of a namespace or release has a colon, so no two releases share a role. */}}
{{- $prefix := printf "raytide:%s:%s" .Release.Namespace .Release.Name }}
# Kubernetes adds these rules to its own roles view, edit and admin.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $prefix }}:view
  labels: {{- include "raytide.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-view: "true"
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [ray.io]
    resources:
      {{- range list "rayclusters" "rayjobs" "raycronjobs" "rayservices" }}
      - {{ . }}
      - {{ . }}/status
      {{- end }}
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $prefix }}:edit
  labels: {{- include "raytide.labels" . | nindent 4 }}
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
    rbac.authorization.k8s.io/aggregate-to-admin: "true"
rules:
  - apiGroups: [ray.io]
    # Only the operator writes the status.
    resources: [rayclusters, rayjobs, raycronjobs, rayservices]
    verbs: [create, update, patch, delete, deletecollection]
{{- end }}
