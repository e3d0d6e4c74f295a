{{- /*
What a release does outside its namespaces. Each helper gives "true" or nothing, unless it says
otherwise. Whoever installs a release without ClusterRoles may have no rights there at all.
*/}}

{{- define "raytide.readsQueues" -}}
{{- $volcano := or (eq .Values.batchScheduler "volcano") (eq .Values.gpuProfile.preset "volcano-vgpu") -}}
{{- if and .Values.rbac.create (or $volcano (empty .Values.watchNamespaces)) }}true{{ end -}}
{{- end -}}

{{- /* `helm upgrade --reuse-values` may leave gpuPools.run unset. */}}
{{- define "raytide.runsPools" -}}
{{- $run := (.Values.gpuPools | default dict).run | default "auto" -}}
{{- $servesAll := and (empty .Values.watchNamespaces) (empty .Values.watchSelector) -}}
{{- if or (eq $run "always") (and (eq $run "auto") $servesAll) }}true{{ end -}}
{{- end -}}

{{- define "raytide.tenantRoles" -}}
{{- $everywhere := and .Values.rbac.create (empty .Values.watchNamespaces) -}}
{{- if dig "tenantRoles" $everywhere .Values.rbac }}true{{ end -}}
{{- end -}}

{{- /* Gives the field that holds an admission policy to the release's namespaces. */}}
{{- define "raytide.namespaceSelector" -}}
{{- with .Values.watchNamespaces -}}
namespaceSelector:
  matchExpressions:
    - key: kubernetes.io/metadata.name
      operator: In
      values: {{ toJson . }}
{{- end -}}
{{- end -}}

{{- /* Gives the API version in which to make MutatingAdmissionPolicies, if there is one. */}}
{{- define "raytide.mutatingApi" -}}
{{- $served := "" -}}
{{- range list "admissionregistration.k8s.io/v1beta1" "admissionregistration.k8s.io/v1" -}}
{{- if $.Capabilities.APIVersions.Has (printf "%s/MutatingAdmissionPolicy" .) }}{{ $served = . }}{{ end -}}
{{- end -}}
{{- if dig "mutate" true .Values.admissionPolicy }}{{ $served }}{{ end -}}
{{- end -}}

{{- /* Gives "true" or "false" as the running revision recorded it, and nothing if it did not. */}}
{{- define "raytide.hadPolicy" -}}
{{- if .Release.IsUpgrade -}}
{{- $running := lookup "apps/v1" "Deployment" .Release.Namespace (include "raytide.name" .) -}}
{{- dig "metadata" "annotations" "raytide.io/admission-policy" "" $running -}}
{{- end -}}
{{- end -}}

{{- define "raytide.policyIsOff" -}}
{{- $served := .Capabilities.APIVersions.Has "admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy" -}}
{{- if and $served (not .Values.admissionPolicy.enabled) }}true{{ end -}}
{{- end -}}

{{- /* A lookup that is forbidden fails the release, so by default it takes a sign of the right. */}}
{{- define "raytide.removesPolicy" -}}
{{- if include "raytide.policyIsOff" . -}}
{{- $clusterRoles := or (include "raytide.readsQueues" .) (include "raytide.tenantRoles" .) -}}
{{- $mayLook := or $clusterRoles (eq (include "raytide.hadPolicy" .) "true") -}}
{{- if dig "remove" $mayLook .Values.admissionPolicy }}true{{ end -}}
{{- end -}}
{{- end -}}
