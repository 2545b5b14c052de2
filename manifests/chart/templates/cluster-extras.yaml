{{- if .Values.createNamespace }}
---
apiVersion: v1
kind: Namespace
metadata:
  name: {{ .Release.Namespace | quote }}
  labels: {{- include "usher.labels" . | nindent 4 }}
{{- end }}

{{- /* CRDs and PriorityClasses are kept on uninstall, because users' objects depend on them. */}}
{{- $keptMetadata := dict "annotations" (dict "helm.sh/resource-policy" "keep") }}
{{- with .Values.commonLabels }}
  {{- $_ := set $keptMetadata "labels" . }}
{{- end }}
{{- range $name := .Values.crds }}
{{- $manifest := $.Files.Get (printf "files/crds/%s.yaml" $name) | required (printf "crds: unknown name %q; files/crds has no %s.yaml" $name $name) }}
{{- range regexSplit "(?m)^---.*$" $manifest -1 }}
{{- $document := fromYaml . }}
{{- range dig "items" (list $document) $document | compact }}
---
{{ merge . (dict "metadata" $keptMetadata) | toYaml }}
{{- end }}
{{- end }}
{{- end }}

{{- if .Values.priorityClasses }}
{{- range $name, $value := dict "koord-prod" 9000 "koord-mid" 7000 "koord-batch" 5000 "koord-free" 3000 }}
---
apiVersion: scheduling.k8s.io/v1
kind: PriorityClass
metadata: {{- merge (dict "name" $name) $keptMetadata | toYaml | nindent 2 }}
value: {{ $value }}
{{- end }}
{{- end }}
