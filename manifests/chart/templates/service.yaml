apiVersion: v1
kind: Service
metadata: {{- include "usher.metadata" . | nindent 2 }}
spec:
  {{- with .Values.service.externalName }}
  type: ExternalName
  externalName: {{ quote . }}
  {{- else }}
  selector: {{- include "usher.selectorLabels" . | nindent 4 }}
  {{- end }}
  {{- /* Target ports are named, so they resolve for each pod while a change of `ports` rolls out. */}}
  ports:
    {{- range $port, $name := (include "usher.servicePlan" . | fromJson).ports }}
    - {name: {{ $name }}, port: {{ $port }}, targetPort: webhook, protocol: TCP}
    {{- end }}
    - {name: metrics, port: {{ .Values.ports.metrics }}, targetPort: metrics, protocol: TCP}
