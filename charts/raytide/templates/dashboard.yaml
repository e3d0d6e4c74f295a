{{- $chosen := .Values.monitoring.dashboard }}
{{- if $chosen.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "raytide.name" . }}-dashboard
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (include "raytide.labels" . | fromYaml) $chosen.labels | toYaml | nindent 4 }}
  {{- with $chosen.annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
data:
  raytide.json: | {{- .Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
