{{- /*
Keeps the fields that KubeRay lacks through a write by Kueue, `kubectl ray` or any other client with
KubeRay's Go types. They are put back where Kubernetes can mutate, and elsewhere the write is refused.
*/}}

{{- define "raytide.hasOwnField" -}}
(has(g.gpu) || has(g.cost) || has(g.rollingUpdate) || g.?spareReplicas.orValue(0) > 0)
{{- end }}

{{- define "raytide.droppedFields" -}}
{{- $ofSpec := "'gpuProfile', 'gangScheduling', 'idleTerminationOptions', 'idleSuspend'" }}
{{- $ofAutoscaler := "'implementation', 'sidecarImage', 'maxGPUs', 'maxRequestedGPUs', 'fallbackAfterSeconds', 'protectFromConsolidation'" }}
{{- $ofGroup := "'gpu', 'cost', 'spareReplicas', 'rollingUpdate'" }}
{{- $ofOwner := get (dict "job" "'minReadyWorkers', 'reuseClusterOnRetry', 'startErrorDeadlineSeconds'" "service" "'disruptionBudget'") .noun }}
{{- $ofStrategy := "'maxSurge', 'maxUnavailable', 'minReadySeconds', 'progressDeadlineSeconds', 'minDrainSeconds', 'drainTimeoutSeconds', 'revertFailedConfig'" }}
{{- $isService := eq .noun "service" }}
matchConditions:
  {{- if .cluster }}
  # KubeRay's CRD does not require one.
  - name: has-spec
    expression: has(object.spec) && has(oldObject.spec)
  {{- else }}
  # The operator writes a new hash as it copies a RayService's spec, which may have lost a field on
  # purpose. Any other client leaves the annotation as it was.
  - name: not-copied-from-a-service
    expression: |
      ['raytide.io/config-hash'].all(key, !object.metadata.?annotations[?key].hasValue() ||
        object.metadata.?annotations[?key] == oldObject.metadata.?annotations[?key])
  {{- end }}
  # Go writes a template's metadata and each container's resources even if they are empty, and never
  # an empty list. A merge patch replaces the worker groups, and may leave the head as it was.
  - name: go-types
    expression: |
      {{- if .cluster }}
      !object{{ $.optionalFields }}.hasValue() ||
      {{- end }}
      [object{{ $.fields }}.?workerGroupSpecs.orValue([])].all(workers,
        (workers == [] ? [object{{ $.fields }}.?headGroupSpec.orValue({})] : workers).all(g,
          !{{ include "raytide.hasOwnField" . }} &&
          g.?template.?metadata.hasValue() &&
          g.?template.?spec.?containers.orValue([]).all(c, has(c.resources)) &&
          g.?scaleStrategy.?workersToDelete.orValue(['']) != []))
  # These tools know every field, and so does a server-side apply. `kubectl ray` applies a new cluster,
  # and then updates it under the same name.
  - name: not-a-manifest
    expression: |
      ![request.?options.?fieldManager.orValue('')].exists(manager,
        manager.matches('^(kubectl-(client-side-apply|edit|patch|replace)|helm(-controller)?|argocd-controller)$') ||
        manager != 'ray-kubectl-plugin' && object.metadata.?managedFields.orValue([]).exists(m,
          m.?manager.orValue('') == manager && m.operation == 'Apply'))
variables:
  {{- if .cluster }}
  # A cluster loses no field by being added or removed as a whole.
  - name: keepsCluster
    expression: has(object.spec.{{ .cluster }}) && has(oldObject.spec.{{ .cluster }})
  - name: ofOwner
    expression: |
      [{{ $ofOwner }}].filter(f,
        oldObject.spec[?f].orValue(false) != false && !(f in object.spec))
  {{- end }}
  {{- if $isService }}
  - name: ofStrategy
    expression: |
      [{{ $ofStrategy }}].filter(f,
        oldObject.spec.?upgradeStrategy[?f].hasValue() &&
        has(object.spec.upgradeStrategy) && !(f in object.spec.upgradeStrategy))
  {{- end }}
  {{- range $name, $object := dict "spec" "object" "oldSpec" "oldObject" }}
  - name: {{ $name }}
    expression: |
      {{ if $.cluster }}!variables.keepsCluster ? dyn({}) : {{ end }}{{ $object }}{{ $.fields }}
  {{- end }}
  - name: before
    expression: variables.oldSpec.?workerGroupSpecs.orValue([])
  - name: after
    expression: variables.spec.?workerGroupSpecs.orValue([])
  - name: ofSpec
    expression: |
      [{{ $ofSpec }}].filter(f,
        variables.oldSpec[?f].orValue(false) != false && !(f in variables.spec))
  - name: ofAutoscaler
    expression: |
      [{{ $ofAutoscaler }}].filter(f,
        variables.oldSpec.?autoscalerOptions[?f].hasValue() &&
        has(variables.spec.autoscalerOptions) && !(f in variables.spec.autoscalerOptions))
  - name: ofHead
    expression: variables.oldSpec.?headGroupSpec.?gpu.hasValue() && !has(variables.spec.headGroupSpec.gpu)
  - name: groups
    expression: |
      variables.before.filter(g, {{ include "raytide.hasOwnField" . }} &&
        variables.after.exists(now, now.groupName == g.groupName)).map(g, g.groupName)
  - name: fields
    expression: |
      {{- if .cluster }}
      variables.ofOwner +
      {{- end }}
      {{- if $isService }}
      variables.ofStrategy.map(f, 'upgradeStrategy.' + f) +
      {{- end }}
      variables.ofSpec + variables.ofAutoscaler.map(f, 'autoscalerOptions.' + f) +
      (variables.ofHead ? ['headGroupSpec.gpu'] : []) +
      variables.groups.map(name, 'those of group ' + name)
  # A write that changes nothing else can have no other purpose than to remove them.
  - name: changesMore
    expression: |
      ['labels', 'annotations', 'finalizers', 'ownerReferences'].exists(f,
        object.metadata[?f] != oldObject.metadata[?f]) ||
      {{- if .cluster }}
      has(object.spec.{{ .cluster }}) != has(oldObject.spec.{{ .cluster }}) ||
      [object.spec, oldObject.spec].exists(spec, spec.exists(f,
        !(f in [{{ $ofOwner }}, '{{ .cluster }}'{{ if $isService }}, 'upgradeStrategy'{{ end }}]) &&
        object.spec[?f] != oldObject.spec[?f])) ||
      {{- end }}
      {{- if $isService }}
      [object.spec, oldObject.spec].exists(spec, spec.?upgradeStrategy.orValue({}).exists(f,
        !(f in [{{ $ofStrategy }}]) &&
        object.spec.?upgradeStrategy[?f] != oldObject.spec.?upgradeStrategy[?f])) ||
      {{- end }}
      [variables.spec, variables.oldSpec].exists(spec, spec.exists(f,
        !(f in [{{ $ofSpec }}, 'autoscalerOptions', 'headGroupSpec', 'workerGroupSpecs']) &&
        variables.spec[?f] != variables.oldSpec[?f])) ||
      [variables.spec, variables.oldSpec].exists(spec, spec.?autoscalerOptions.orValue({}).exists(f,
        !(f in [{{ $ofAutoscaler }}]) &&
        variables.spec.?autoscalerOptions[?f] != variables.oldSpec.?autoscalerOptions[?f])) ||
      variables.before.map(g, g.groupName) != variables.after.map(g, g.groupName) ||
      ([variables.oldSpec.?headGroupSpec.orValue({})] + variables.before).exists(was,
        ([variables.spec.?headGroupSpec.orValue({})] + variables.after).exists(now, was.?groupName == now.?groupName &&
          [was, now].exists(g, g.exists(f, !(f in [{{ $ofGroup }}]) && was[?f] != now[?f]))))
  - name: accident
    expression: variables.fields != [] && variables.changesMore
{{- end }}

{{- define "raytide.refuseDroppedFields" -}}
{{ include "raytide.droppedFields" . }}
validations:
  - expression: "!variables.accident"
    messageExpression: >-
      "this write would drop fields that KubeRay's Go types lack: " + variables.fields.join(', ') +
      ". Move them into the annotation raytide.io/spec, which every client keeps. To remove them " +
      "on purpose, use kubectl, or a write that changes nothing else"
    message: this write would drop fields that KubeRay's Go types lack; move them into the annotation raytide.io/spec
{{- end }}

{{- define "raytide.restoreDroppedFields" -}}
{{ include "raytide.droppedFields" . }}
  - name: was
    expression: "variables.before.transformMapEntry(i, g, {g.groupName: g})"
mutations:
  - patchType: JSONPatch
    jsonPatch:
      expression: |
        !variables.accident ? [] :
        {{- if .cluster }}
        variables.ofOwner.map(f, JSONPatch{op: 'add', path: '/spec/' + f, value: oldObject.spec[f]}) +
        {{- end }}
        {{- if eq .noun "service" }}
        variables.ofStrategy.map(f, JSONPatch{
          op: 'add', path: '/spec/upgradeStrategy/' + f, value: oldObject.spec.upgradeStrategy[f]}) +
        {{- end }}
        variables.ofSpec.map(f, JSONPatch{op: 'add', path: '{{ $.path }}/' + f, value: variables.oldSpec[f]}) +
        variables.ofAutoscaler.map(f, JSONPatch{
          op: 'add', path: '{{ $.path }}/autoscalerOptions/' + f, value: variables.oldSpec.autoscalerOptions[f]}) +
        {{- range list "gpu" "cost" "spareReplicas" "rollingUpdate" }}
        variables.after.transformList(i, g, variables.was[?g.groupName].?{{ . }}.hasValue(), JSONPatch{
          op: 'add', path: '{{ $.path }}/workerGroupSpecs/' + string(i) + '/{{ . }}',
          value: variables.was[g.groupName].{{ . }}}) +
        {{- end }}
        (variables.ofHead ? [JSONPatch{
          op: 'add', path: '{{ $.path }}/headGroupSpec/gpu', value: variables.oldSpec.headGroupSpec.gpu}] : [])
  # The types of KubeRay 1.6 lack priority too, and no suspension or admission means to change it.
  - patchType: JSONPatch
    jsonPatch:
      expression: |
        {{- if eq .noun "service" }}
        variables.spec.?suspend.orValue(false) == variables.oldSpec.?suspend.orValue(false) &&
        {{- end }}
        object.spec.?suspend.orValue(false) == oldObject.spec.?suspend.orValue(false) ||
        variables.after.exists(g, g.?priority.orValue(0) != 0) ? [] :
        variables.after.transformList(i, g, variables.was[?g.groupName].?priority.orValue(0) != 0, JSONPatch{
          op: 'add', path: '{{ $.path }}/workerGroupSpecs/' + string(i) + '/priority',
          value: variables.was[g.groupName].priority})
{{- end }}

{{- /* If Kueue's writes were refused, it could neither start such an object nor preempt it. */}}
{{- define "raytide.refuseFieldsInQueue" -}}
{{- if not .cluster }}
matchConditions:
  # It has its owner's label, but Kueue writes the worker groups of the owner.
  - name: not-of-a-job-or-service
    expression: |
      !object.metadata.?ownerReferences.orValue([]).exists(owner,
        owner.kind in ['RayJob', 'RayService'] && owner.?controller.orValue(false))
{{- end }}
validations:
  - expression: |
      [object, oldObject].map(o, o != null &&
        o.metadata.?labels[?'kueue.x-k8s.io/queue-name'].orValue('') != '' &&
        o{{ $.optionalFields }}.?workerGroupSpecs.orValue([]).exists(g, {{ include "raytide.hasOwnField" . }})
      ) != [true, false]
    message: >-
      Kueue's writes would drop a worker group's gpu, cost, spareReplicas and rollingUpdate. Move
      them into the annotation raytide.io/spec, and write a gpu's limits in Ray's container too
{{- end }}

{{- $policy := dict "root" . "name" "own-fields" "operations" (list "UPDATE") }}
{{- include "raytide.policy" (merge (dict "kind" "Validating" "rules" "raytide.refuseDroppedFields") $policy) }}
{{- include "raytide.policy" (merge (dict "kind" "Mutating" "rules" "raytide.restoreDroppedFields") $policy) }}
{{- if not (include "raytide.mutatingApi" .) }}
{{- $queued := dict "root" . "name" "queued-fields" "operations" (list "CREATE" "UPDATE") }}
{{- include "raytide.policy" (merge (dict "kind" "Validating" "rules" "raytide.refuseFieldsInQueue") $queued) }}
{{- end }}
