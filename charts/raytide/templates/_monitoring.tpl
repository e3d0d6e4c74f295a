{{- define "raytide.scrapeAnnotations" -}}
{{- if .Values.monitoring.scrapeAnnotations -}}
prometheus.io/scrape: "true"
prometheus.io/port: "8080"
prometheus.io/path: /metrics
{{- end -}}
{{- end -}}

{{- define "raytide.monitorLabels" -}}
{{ merge (include "raytide.labels" . | fromYaml) .Values.monitoring.labels | toYaml }}
{{- end -}}

{{- define "raytide.watchedNamespaces" -}}
{{- with .Values.watchNamespaces -}}
matchNames: {{ toJson . }}
{{- else -}}
any: true
{{- end -}}
{{- end -}}
