{{/*
Values added after 0.1.0 are read as (.Values.parent).child, because `helm upgrade --reuse-values` leaves them unset.
*/}}

{{/* Returns the metadata of a namespaced object. Names are fixed, because a cluster has one release. */}}
{{- define "usher.metadata" -}}
name: usher
namespace: {{ .Release.Namespace | quote }}
labels: {{- include "usher.labels" . | nindent 2 }}
{{- end }}

{{/* Returns the labels that select the pods. They exclude commonLabels: a Deployment's selector is immutable. */}}
{{- define "usher.selectorLabels" -}}
app.kubernetes.io/name: usher
{{- end }}

{{/* Returns the labels of every object. */}}
{{- define "usher.labels" -}}
{{- merge (include "usher.selectorLabels" . | fromYaml) (.Values.commonLabels | default dict) | toYaml }}
{{- end }}

{{/* Returns usher's config file. */}}
{{- define "usher.config" -}}
{{- $flags := dict
  "mode" .Values.mode
  "plugins" .Values.plugins
  "namespace" .Release.Namespace
  "listen" (printf ":%d" (int .Values.ports.webhook))
  "metrics-listen" (printf ":%d" (int .Values.ports.metrics))
  "drain-time" (printf "%ds" (int .Values.drainSeconds)) }}
{{- $reserved := list "service" "tls-cert" "tls-key" "client-ca" "client-names" "failure-policy" "webhook-timeout" "register-url" }}
{{- range concat (keys $flags | sortAlpha) $reserved }}
  {{- if hasKey $.Values.config . }}
    {{- fail (printf "config.%s is set by the chart; use the corresponding value in values.yaml" .) }}
  {{- end }}
{{- end }}
{{- if (include "usher.certificatePlan" . | fromJson).secretName }}
  {{- $flags = merge $flags (dict "tls-cert" "/etc/usher/tls/tls.crt" "tls-key" "/etc/usher/tls/tls.key") }}
{{- end }}
{{- with .Values.certificates.clients }}
  {{- if .configMap }}
    {{- $flags = merge $flags (dict "client-ca" "/etc/usher/clients/ca.crt" "client-names" .names) }}
  {{- else if .names }}
    {{- fail "certificates.clients.names requires certificates.clients.configMap" }}
  {{- end }}
{{- end }}
{{- merge $flags .Values.config | toYaml }}
{{- end }}

{{/* Returns a hash of the inputs that determine a replica's behavior and permissions. */}}
{{- define "usher.configHash" -}}
{{- print .Chart.AppVersion (include "usher.config" .) | sha256sum }}
{{- end }}
