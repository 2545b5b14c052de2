{{/* Returns the RBAC rules that this revision's replicas need, as JSON: {ClusterRole: [...], Role: [...]}. */}}
{{- define "usher.requiredRules" -}}
{{- $rules := dict "ClusterRole" list "Role" list }}
{{- range include "usher.declarations" . | fromJsonArray }}
  {{- if .role }}
    {{- $_ := set $rules .role (append (get $rules .role) .rule) }}
  {{- end }}
{{- end }}
{{- if not (include "usher.certificatePlan" . | fromJson).secretName }}
  {{- $verbs := list "get" "list" "watch" "patch" }}
  {{- $_ := set $rules "Role" (append $rules.Role (dict "apiGroups" (list "") "resources" (list "secrets") "resourceNames" (list "usher-certificates") "verbs" (append $verbs "create"))) }}
  {{- range include "usher.configurations" . | fromJsonArray }}
    {{- $_ := set $rules "ClusterRole" (append $rules.ClusterRole (dict "apiGroups" (list "admissionregistration.k8s.io") "resources" (list (printf "%ss" (lower .kind))) "resourceNames" (list .name) "verbs" $verbs)) }}
  {{- end }}
{{- end }}
{{- toJson $rules }}
{{- end }}
