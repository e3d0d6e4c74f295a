apiVersion: v1
kind: Service
metadata:
  name: {{ include "raytide.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "raytide.labels" . | nindent 4 }}
spec:
  selector: {{- include "raytide.selector" . | nindent 4 }}
  # Metrics matter most while the operator is not ready.
  publishNotReadyAddresses: true
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics
