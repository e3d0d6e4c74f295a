{{- /* After `helm upgrade --reuse-values` from a release without the value, it is unset. */ -}}
{{- $seccomp := ne (toString .Values.setSeccompProfile) "false" -}}
{{- $jobs := include "raytide.rayJobs" . | fromYaml -}}
{{- $runServices := include "raytide.runServices" . -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "raytide.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "raytide.labels" . | nindent 4 }}
  annotations:
    # Tells the next upgrade whether there is a policy to remove.
    raytide.io/admission-policy: {{ .Values.admissionPolicy.enabled | toString | quote }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "raytide.selector" . | nindent 6 }}
  template:
    metadata:
      labels: {{- merge (include "raytide.labels" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      {{- with merge (dict) .Values.podAnnotations (include "raytide.scrapeAnnotations" . | fromYaml) }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: {{ include "raytide.serviceAccount" . | quote }}
      enableServiceLinks: false
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ . | quote }}
        {{- end }}
      {{- end }}
      {{- range $field := list "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
      {{- with index $.Values $field }}
      {{ $field }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "raytide.selector" . | nindent 14 }}
      containers:
        - name: operator
          image: "{{ .Values.image.repository }}:{{ include "raytide.tag" . }}"
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [raytide-operator]
          args:
            - "--namespaces={{ join "," .Values.watchNamespaces }}"
            {{- with .Values.watchSelector }}
            - {{ printf "--selector=%s" . | quote }}
            {{- end }}
            - "--sidecar-image={{ include "raytide.sidecarImage" . }}"
            - "--sidecar-pull-policy={{ .Values.sidecar.image.pullPolicy | default .Values.image.pullPolicy }}"
            - "--sidecar-pull-secrets={{ join "," .Values.sidecar.imagePullSecrets }}"
            - "--default-auth-mode={{ .Values.defaultAuthMode }}"
            - "--cluster-domain={{ .Values.clusterDomain }}"
            {{- with .Values.batchScheduler }}
            - "--batch-scheduler={{ . }}"
            {{- end }}
            - {{ printf "--gpu-profile=%s" (toJson .Values.gpuProfile) | quote }}
            - "--lease={{ .Release.Namespace }}/{{ include "raytide.name" . }}"
            - "--identity=$(POD_NAME)"
            - "--concurrency={{ .Values.concurrency }}"
            - "--log-level={{ .Values.logLevel }}"
            {{- if .Values.monitoring.scrapeAnnotations }}
            - "--scrape-annotations=true"
            {{- end }}
            {{- if not $seccomp }}
            - "--set-seccomp-profile=false"
            {{- end }}
            {{- if ne $jobs.run "auto" }}
            - "--ray-jobs={{ $jobs.run }}"
            {{- end }}
            {{- if $jobs.deleteAfterFinish }}
            - "--delete-finished-jobs=true"
            {{- end }}
            {{- if ne (int $jobs.statusCheckTimeoutSeconds) 300 }}
            - "--job-status-timeout={{ int $jobs.statusCheckTimeoutSeconds }}"
            {{- end }}
            {{- if ne $runServices "auto" }}
            - "--ray-services={{ $runServices }}"
            {{- end }}
            {{- with (.Values.gpuPools | default dict).run }}
            {{- if ne . "auto" }}
            - "--gpu-pools={{ . }}"
            {{- end }}
            {{- end }}
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef: {fieldPath: metadata.name}
          ports:
            - name: metrics
              containerPort: 8080
          startupProbe:
            httpGet: {path: /healthz, port: metrics}
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{- toYaml .Values.resources | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
            {{- if $seccomp }}
            seccompProfile:
              type: RuntimeDefault
            {{- end }}
