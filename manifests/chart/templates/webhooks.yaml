{{- $entries := include "usher.declarations" . | fromJsonArray }}
{{- $names := list "default" }}
{{- range $entries }}
  {{- with .webhook }}
    {{- $names = append $names (splitList "." .name | first) }}
  {{- end }}
{{- end }}
{{- range $name, $_ := .Values.webhooks }}
  {{- if not (has $name $names) }}
    {{- fail (printf "webhooks.%s: unknown webhook; valid names for the enabled plugins are %s" $name (uniq $names | sortAlpha | join ", ")) }}
  {{- end }}
{{- end }}

{{- $installed := include "usher.installed" . | fromJson }}
{{- $certificates := include "usher.certificatePlan" . | fromJson }}
{{- $port := int (include "usher.servicePlan" . | fromJson).webhookPort }}
{{- range $configuration := include "usher.configurations" . | fromJsonArray }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ .kind }}
metadata:
  name: {{ quote .name }}
  labels: {{- include "usher.labels" $ | nindent 4 }}
  {{- if $certificates.certManager }}
  annotations:
    cert-manager.io/inject-ca-from: {{ printf "%s/usher" $.Release.Namespace | quote }}
  {{- end }}
# A webhook without rules is a standby. It is never called, but has a caBundle by the time an upgrade enables it.
webhooks:
  {{- range include "usher.listWebhooks" (list $ $entries .) | fromJsonArray }}
  {{- $_ := set . "clientConfig" (dict "service" (dict "name" "usher" "namespace" $.Release.Namespace "path" $configuration.endpoint "port" $port)) }}
  {{- $caBundle := $certificates.caBundle }}
  {{- /*
  Copies the installed bundle to a webhook that has no standby, as after 0.1.0. Also to one whose bundle only Helm
  manages, because Helm deletes a field that it stops rendering.
  */}}
  {{- if and (not $caBundle) .rules (not (has (list $configuration.kind $configuration.name .name | join "/") $installed.injected)) }}
    {{- $caBundle = join "\n" $installed.caBundles }}
  {{- end }}
  {{- if $caBundle }}
    {{- $_ := set .clientConfig "caBundle" (b64enc $caBundle) }}
  {{- end }}
  - {{ empty .rules | ternary (toJson .) (toYaml . | indent 4 | trim) }}
  {{- end }}
{{- end }}
