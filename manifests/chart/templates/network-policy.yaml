{{- if (.Values.networkPolicy).enabled }}
{{- $policy := .Values.networkPolicy }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "usher.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "usher.selectorLabels" . | nindent 6 }}
  policyTypes: [Ingress, Egress]
  ingress:
    {{- range $port := list "webhook" "metrics" }}
    - ports: [{port: {{ $port }}, protocol: TCP}]
      {{- with get $policy (print $port "From") }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- end }}
  {{- /* The API server's address and port differ between clusters, so the default allows all egress. */}}
  egress: {{- $policy.egress | default (list dict) | toYaml | nindent 4 }}
{{- end }}
