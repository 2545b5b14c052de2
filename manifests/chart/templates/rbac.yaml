{{- $rulesByKind := include "usher.requiredRules" . | fromJson }}
{{- $_ := set $rulesByKind "ClusterRole" (concat $rulesByKind.ClusterRole (include "usher.retainedRules" . | fromJsonArray)) }}
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "usher.metadata" . | nindent 2 }}
  {{- with (.Values.serviceAccount).annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
{{- range $kind, $rules := $rulesByKind }}
{{- if $rules }}
{{- $metadata := include "usher.metadata" $ | fromYaml }}
{{- if eq $kind "ClusterRole" }}
  {{- $metadata = omit $metadata "namespace" }}
{{- end }}
{{- $lines := list }}
{{- range $rules }}
  {{- $lines = append $lines (toJson .) }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules:
  {{- range uniq $lines | sortAlpha }}
  - {{ . }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ $kind }}, name: usher}
subjects:
  - {kind: ServiceAccount, name: usher, namespace: {{ $.Release.Namespace | quote }}}
{{- end }}
{{- end }}
