{{- $monitoring := .Values.monitoring }}
{{- if $monitoring.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "raytide.name" . }}-operator
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "raytide.monitorLabels" . | nindent 4 }}
spec:
  namespaceSelector:
    matchNames: [{{ .Release.Namespace | quote }}]
  selector:
    matchLabels: {{- include "raytide.selector" . | nindent 6 }}
  endpoints:
    - port: metrics
      {{- with $monitoring.interval }}
      interval: {{ . }}
      {{- end }}
      # A RayCluster's series name its namespace, which is not the operator's.
      honorLabels: true
{{- end }}
{{- if $monitoring.podMonitors.autoscaler }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "raytide.name" . }}-autoscaler
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "raytide.monitorLabels" . | nindent 4 }}
spec:
  namespaceSelector: {{- include "raytide.watchedNamespaces" . | nindent 4 }}
  selector:
    matchLabels:
      ray.io/node-type: head
  podMetricsEndpoints:
    - port: raytide-metrics
      {{- with $monitoring.interval }}
      interval: {{ . }}
      {{- end }}
      # A tenant chooses what runs in this Pod, so Kubernetes says whose series these are.
      relabelings:
        - sourceLabels: [__meta_kubernetes_pod_label_ray_io_cluster]
          targetLabel: ray_cluster
      metricRelabelings:
        - action: labeldrop
          regex: exported_(namespace|ray_cluster)
{{- end }}
{{- if $monitoring.podMonitors.ray }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: {{ include "raytide.name" . }}-ray
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "raytide.monitorLabels" . | nindent 4 }}
spec:
  namespaceSelector: {{- include "raytide.watchedNamespaces" . | nindent 4 }}
  selector:
    matchLabels:
      ray.io/is-ray-node: "yes"
  podMetricsEndpoints:
    - port: metrics
      {{- with $monitoring.interval }}
      interval: {{ . }}
      {{- end }}
      relabelings:
        - sourceLabels: [__meta_kubernetes_pod_label_ray_io_cluster]
          targetLabel: ray_cluster
        # Ray's own dashboards select a cluster by this name.
        - sourceLabels: [__meta_kubernetes_pod_label_ray_io_cluster]
          targetLabel: ray_io_cluster
        - sourceLabels: [__meta_kubernetes_pod_label_ray_io_group]
          targetLabel: group
{{- end }}
