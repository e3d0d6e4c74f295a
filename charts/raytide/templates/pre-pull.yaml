{{- /*
Keeps images on the GPU nodes, so that a new worker does not wait minutes for a pull. Each container
goes on sleeping, because the kubelet's garbage collection spares only the images that are in use.
*/ -}}
{{- /* After `helm upgrade --reuse-values` from a release without the value, it is unset. */ -}}
{{- $prePull := .Values.prePull | default dict | deepCopy -}}
{{- if not (hasKey $prePull "tolerations") }}
{{- $_ := set $prePull "tolerations" (list (dict "key" "nvidia.com/gpu" "operator" "Exists" "effect" "NoSchedule")) }}
{{- end }}
{{- with $prePull.images }}
{{- /* The operator's Service and its monitors select by the name, so this has another. */}}
{{- $selector := dict "app.kubernetes.io/name" "raytide-pre-pull" "app.kubernetes.io/instance" $.Release.Name }}
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: {{ include "raytide.name" $ }}-pre-pull
  namespace: {{ $.Release.Namespace | quote }}
  labels: {{- include "raytide.labels" $ | nindent 4 }}
spec:
  selector:
    matchLabels: {{- toYaml $selector | nindent 6 }}
  updateStrategy:
    # These Pods serve nobody, and one node at a time would take a pull's minutes for each.
    rollingUpdate: {maxUnavailable: 25%}
  template:
    metadata:
      labels: {{- toYaml $selector | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # As PID 1, sleep ignores SIGTERM.
      terminationGracePeriodSeconds: 1
      {{- with $.Values.imagePullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ . | quote }}
        {{- end }}
      {{- end }}
      {{- range $field := list "nodeSelector" "tolerations" }}
      {{- with index $prePull $field }}
      {{ $field }}: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      containers:
        {{- range $index, $image := uniq . }}
        - name: image-{{ $index }}
          image: {{ $image | quote }}
          imagePullPolicy: IfNotPresent
          command: [sleep, infinity]
          env:
            # A CUDA image would otherwise be given every card of its node.
            - {name: NVIDIA_VISIBLE_DEVICES, value: void}
          resources:
            requests: {cpu: 1m, memory: 8Mi}
            limits: {memory: 32Mi}
          securityContext:
            runAsNonRoot: true
            {{- if ne (toString $prePull.setRunAsUser) "false" }}
            runAsUser: 65532
            {{- end }}
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
            {{- if ne (toString $.Values.setSeccompProfile) "false" }}
            seccompProfile:
              type: RuntimeDefault
            {{- end }}
        {{- end }}
{{- end }}
