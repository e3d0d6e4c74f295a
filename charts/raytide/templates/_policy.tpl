{{- /*
An admission policy and its binding for each of RayClusters, RayJobs and RayServices. It takes a dict
of `root`, `kind` (Validating or Mutating), `name`, `operations`, and `rules`: the name of the template
that gives the rest of a policy's spec. That template gets a dict of `root`, `noun` (cluster, job or
service), `cluster` (the field of a job's or a service's spec that holds its cluster's), and the way
from an object to its cluster's spec: as CEL's `fields`, as `optionalFields`, and as a JSON `path`.

A mutation that fails is skipped, and the validating policy of the same name then refuses the write.
*/}}
{{- define "raytide.policy" -}}
{{- $mutates := eq .kind "Mutating" }}
{{- $api := ternary (include "raytide.mutatingApi" .root) "admissionregistration.k8s.io/v1" $mutates }}
{{- $root := .root }}
{{- if and $api $root.Values.admissionPolicy.enabled }}
{{- range $noun, $cluster := dict "cluster" "" "job" "rayClusterSpec" "service" "rayClusterConfig" }}
{{- $fields := printf ".spec.%s" $cluster | trimSuffix "." }}
{{- $target := dict "root" $root "noun" $noun "cluster" $cluster "fields" $fields "optionalFields" (replace "." ".?" $fields) "path" (replace "." "/" $fields) }}
{{- $name := printf "%s-%s-%s%s" (include "raytide.name" $root) $root.Release.Namespace (ternary "" (printf "%s-" $noun) (empty $cluster)) $.name }}
---
apiVersion: {{ $api }}
kind: {{ $.kind }}AdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "raytide.labels" $root | nindent 4 }}
spec:
  failurePolicy: {{ ternary "Ignore" "Fail" $mutates }}
  {{- if $mutates }}
  reinvocationPolicy: IfNeeded
  {{- end }}
  matchConstraints:
    resourceRules:
      - apiGroups: [ray.io]
        apiVersions: [v1, v1alpha1]
        operations: {{ toJson $.operations }}
        resources: [ray{{ $noun }}s]
    {{- include "raytide.namespaceSelector" $root | nindent 4 }}
  {{- include $.rules $target | trim | nindent 2 }}
---
apiVersion: {{ $api }}
kind: {{ $.kind }}AdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "raytide.labels" $root | nindent 4 }}
spec:
  policyName: {{ $name }}
  {{- if not $mutates }}
  validationActions: [Deny]
  {{- end }}
{{- end }}
{{- end }}
{{- end -}}
