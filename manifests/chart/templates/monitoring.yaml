{{- $labels := merge (include "usher.selectorLabels" . | fromYaml) .Values.monitoring.labels }}
{{- $metadata := merge (dict "labels" $labels) (include "usher.metadata" . | fromYaml) }}
{{- if .Values.monitoring.serviceMonitor }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: {{- toYaml $metadata | nindent 2 }}
spec:
  selector:
    matchLabels: {{- include "usher.selectorLabels" . | nindent 6 }}
  endpoints:
    - port: metrics
      # Otherwise the Prometheus Operator's `endpoint` target label would rename usher's to `exported_endpoint`.
      honorLabels: true
{{- end }}
{{- if .Values.monitoring.alerts }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata: {{- toYaml $metadata | nindent 2 }}
spec: {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- merge (dict "name" "usher-dashboard" "labels" (dict "grafana_dashboard" "1")) $metadata | toYaml | nindent 2 }}
data:
  usher.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
