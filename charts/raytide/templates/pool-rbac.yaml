{{- if and .Values.rbac.create (include "raytide.runsPools" .) }}
{{- $name := printf "%s-%s-pools" (include "raytide.name" .) .Release.Namespace }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- include "raytide.labels" . | nindent 4 }}
rules:
  - apiGroups: [raytide.io]
    resources: [gpupools]
    verbs: [get, list, watch]
  - apiGroups: [raytide.io]
    resources: [gpupools/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [nodes, namespaces, pods]
    # Watched only while a GPUPool exists: any Pod may hold a node's room, or wait for it.
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "raytide.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: {{ $name }}
subjects:
  - kind: ServiceAccount
    name: {{ include "raytide.serviceAccount" . | quote }}
    namespace: {{ .Release.Namespace | quote }}
{{- end }}
