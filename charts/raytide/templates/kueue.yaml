{{- /*
Has Kueue count the GPUs of a gpu field. Kueue reads only a template's limits, so these are added
where Kubernetes can mutate, and elsewhere the write is refused with the limits to write.
They are those of generated_limits() in raytide.gpu.requests, and the operator checks that they agree.
*/}}

{{- define "raytide.missingLimits" -}}
{{- $hami := dict "memoryResource" "nvidia.com/gpumem" "coresResource" "nvidia.com/gpucores" }}
{{- $presets := dict
  "hami.io" (merge (dict "countResource" "hami.io/gpu") $hami)
  "hami" (merge (dict "countResource" "nvidia.com/gpu") $hami)
  "volcano-vgpu" (dict "countResource" "volcano.sh/vgpu-number" "memoryResource" "volcano.sh/vgpu-memory" "coresResource" "volcano.sh/vgpu-cores")
  "device-plugin" (dict "countResource" "nvidia.com/gpu")
  "dra" dict
  "custom" dict }}
{{- $operators := get $presets (.root.Values.gpuProfile.preset | default "hami.io") | deepCopy }}
{{- range $field, $value := pick .root.Values.gpuProfile "countResource" "memoryResource" "coresResource" "memoryUnit" }}
{{- $_ := set $operators $field (eq $field "memoryUnit" | ternary (int $value) $value | toString) }}
{{- end }}
matchConditions:
  - name: gpu-field
    expression: |
      object{{ $.optionalFields }}.?headGroupSpec.?gpu.hasValue() ||
      object{{ $.optionalFields }}.?workerGroupSpecs.orValue([]).exists(g, has(g.gpu))
  # A profile in the annotation cannot be read here.
  - name: known-profile
    expression: |
      !object.metadata.?annotations[?'raytide.io/spec'].orValue('').contains('gpuProfile')
variables:
  # Not a match condition, since Kueue's webhook may add the label after the first look.
  - name: queued
    expression: object.metadata.?labels[?'kueue.x-k8s.io/queue-name'].orValue('') != ''
  - name: groups
    expression: "[object{{ $.fields }}.headGroupSpec] + object{{ $.fields }}.?workerGroupSpecs.orValue([])"
  # Empty unless the object was in a queue before this write.
  - name: before
    expression: |
      oldObject == null || oldObject.metadata.?labels[?'kueue.x-k8s.io/queue-name'].orValue('') == '' ||
      !oldObject{{ $.optionalFields }}.hasValue() ? [] :
      [oldObject{{ $.fields }}.headGroupSpec] + oldObject{{ $.fields }}.?workerGroupSpecs.orValue([])
  - name: base
    expression: |
      object{{ $.fields }}.?gpuProfile.?preset.hasValue() ?
      {{ toJson $presets }}[object{{ $.fields }}.gpuProfile.preset] :
      {{ toJson $operators }}
  {{- range $field, $default := dict "countResource" "" "memoryResource" "" "coresResource" "" "memoryUnit" "1" }}
  - name: {{ $field }}
    expression: string(object{{ $.fields }}.?gpuProfile.?{{ $field }}.orValue(dyn(variables.base[?'{{ $field }}'].orValue('{{ $default }}'))))
  {{- end }}
  - name: gpuEdited
    expression: variables.before.map(g, g.?gpu.orValue({})) != variables.groups.map(g, g.?gpu.orValue({}))
  # For each group, the name and the amount of each limit that its template lacks, or still has from
  # before an edit of the gpu field.
  - name: missing
    expression: |
      variables.groups.map(g, [g.?gpu.orValue({})].map(gpu, [
        string(gpu.?count.orValue(has(gpu.memory) || has(gpu.cores) || 'type' in gpu ? 1 : 0)),
        string(gpu[?'type'].orValue('')),
        string(gpu.?memory.orValue('0')),
        string(gpu.?cores.orValue(0))
      ]).map(gpu, gpu[0] == '0' ? [] : [
        [gpu[1].matches(r'^(mig-)?([0-9]+c\.)?[0-9]+g\.[0-9]{1,4}gb([-.].*)?$') ?
          'nvidia.com/' + (gpu[1].startsWith('mig-') ? '' : 'mig-') + gpu[1] : variables.countResource, gpu[0]],
        [variables.memoryResource, string((int(variables.memoryUnit) - 1 + (
          gpu[2].matches('^[0-9]{1,9}$') ? int(gpu[2]) :
          gpu[2].matches('^[0-9.]{1,15}([kMG]|[KMG]i|e[0-9]|e1[0-2])?$') && isQuantity(gpu[2]) ?
          (int(quantity(gpu[2]).asApproximateFloat()) + 1048575) / 1048576 : 0)) / int(variables.memoryUnit))],
        [variables.coresResource, gpu[3]]
      ].filter(limit, limit[0] != '' && limit[1] != '0' &&
        ![g.template.spec.containers[0].?resources.orValue(null)].exists(r,
          r != null && r.?limits.orValue(null) != null && r.limits[?limit[0]].orValue(null) != null &&
          !(variables.before != [] && variables.gpuEdited && string(r.limits[limit[0]]) != limit[1]))))[0])
{{- end }}

{{- define "raytide.refuseMissingLimits" -}}
{{ include "raytide.missingLimits" . }}
validations:
  # A cluster that is stored without them must still take Kueue's and the autoscaler's writes.
  - expression: |
      !variables.queued || !variables.gpuEdited || variables.missing.all(limits, limits == [])
    messageExpression: >-
      "Kueue counts only a template's limits, so a group with a gpu field needs them in Ray's " +
      "container too. Add " + variables.missing.filter(limits, limits != []).map(limits,
      '{' + limits.map(limit, limit.join(': ')).join(', ') + '}').join(', then ')
    message: Kueue counts only a template's limits, so a group with a gpu field needs them in Ray's container too
{{- end }}

{{- define "raytide.addMissingLimits" -}}
{{ include "raytide.missingLimits" . }}
  - name: resources
    expression: variables.groups.map(g, g.template.spec.containers[0].?resources.orValue(null))
  - name: paths
    expression: |
      variables.groups.transformList(i, g,
        (i == 0 ? '{{ $.path }}/headGroupSpec' : '{{ $.path }}/workerGroupSpecs/' + string(i - 1)) +
        '/template/spec/containers/0/resources')
mutations:
  # Kueue would suspend a running cluster whose templates change along with its replicas.
  - patchType: JSONPatch
    jsonPatch:
      expression: |
        !variables.queued ||
        variables.before.map(g, [g.template, g.?gpu.orValue({})]) ==
        variables.groups.map(g, [g.template, g.?gpu.orValue({})]) ? [] :
        variables.missing.transformList(i, limits, limits != [] && variables.resources[i] == null,
          JSONPatch{op: 'add', path: variables.paths[i], value: {}}) +
        variables.missing.transformList(i, limits, limits != [] &&
          (variables.resources[i] == null || variables.resources[i].?limits.orValue(null) == null),
          JSONPatch{op: 'add', path: variables.paths[i] + '/limits', value: {}})
        {{- range $n := until 3 }} +
        variables.missing.transformList(i, limits, size(limits) > {{ $n }}, JSONPatch{
          op: 'add', path: variables.paths[i] + '/limits/' + jsonpatch.escapeKey(limits[{{ $n }}][0]),
          value: limits[{{ $n }}][1]})
        {{- end }}
{{- end }}

{{- /* Kueue's webhook writes null for a group's missing rayStartParams, which no CRD of Ray's takes. */}}
{{- define "raytide.addStartParams" -}}
matchConditions:
  - name: queued
    expression: object.metadata.?labels[?'kueue.x-k8s.io/queue-name'].orValue('') != ''
  - name: has-cluster
    expression: object{{ $.optionalFields }}.hasValue()
mutations:
  - patchType: JSONPatch
    jsonPatch:
      expression: |
        ([object{{ $.fields }}.headGroupSpec] + object{{ $.fields }}.?workerGroupSpecs.orValue([])).transformList(i, g,
          g.?rayStartParams.orValue(null) == null, JSONPatch{op: 'add', value: {}, path:
            (i == 0 ? '{{ $.path }}/headGroupSpec' : '{{ $.path }}/workerGroupSpecs/' + string(i - 1)) + '/rayStartParams'})
{{- end }}

{{- $startParams := dict "root" . "name" "kueue-start-params" "operations" (list "CREATE") }}
{{- include "raytide.policy" (merge (dict "kind" "Mutating" "rules" "raytide.addStartParams") $startParams) }}
{{- $policy := dict "root" . "name" "kueue-limits" "operations" (list "CREATE" "UPDATE") }}
{{- include "raytide.policy" (merge (dict "kind" "Validating" "rules" "raytide.refuseMissingLimits") $policy) }}
{{- include "raytide.policy" (merge (dict "kind" "Mutating" "rules" "raytide.addMissingLimits") $policy) }}
