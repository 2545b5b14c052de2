{{- $plan := include "usher.certificatePlan" . | fromJson }}
{{- if not $plan.secretName }}
---
# usher writes the keys. The chart creates the Secret so that an uninstall deletes them.
apiVersion: v1
kind: Secret
metadata:
  name: usher-certificates
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- include "usher.labels" . | nindent 4 }}
{{- with $plan.additionalCa }}
data:
  additional-ca.crt: {{ b64enc . }}
{{- end }}
{{- end }}

{{- with .Values.certificates }}
{{- if eq .mode "cert-manager" }}
{{- $_ := required "certificates.mode cert-manager requires certificates.issuerRef.name" .issuerRef.name }}
{{- /* Another issuer would overwrite the mounted Secret before the webhooks trust its CA. */}}
{{- if has .secretName (include "usher.installed" $ | fromJson).secretNames }}
  {{- $issuer := (lookup "cert-manager.io/v1" "Certificate" $.Release.Namespace "usher").spec | default dict | dig "issuerRef" dict }}
  {{- $defaults := dict "kind" "Issuer" "group" "cert-manager.io" }}
  {{- if not (deepEqual (merge $issuer $defaults) (merge (deepCopy .issuerRef) $defaults)) }}
    {{- fail (printf "certificates.secretName: the replicas serve from the Secret %s, which issuer %s would overwrite before the webhooks trust its CA; choose another name" .secretName .issuerRef.name) }}
  {{- end }}
{{- end }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "usher.metadata" $ | nindent 2 }}
spec:
  secretName: {{ quote .secretName }}
  dnsNames: [{{ printf "usher.%s.svc" $.Release.Namespace | quote }}]
  privateKey: {algorithm: ECDSA, size: 256}
  issuerRef: {{- toYaml .issuerRef | nindent 4 }}
{{- end }}
{{- end }}
