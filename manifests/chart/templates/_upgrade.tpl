{{/*
An upgrade replaces RBAC, the Service and the webhook configurations at once, but the replicas only gradually. These
templates read the installed release, and keep what its replicas still need. `lookup` returns nothing for a first
install and under `helm template`, where the output therefore depends on the values alone.
*/}}

{{/*
Returns the state of the installed release as JSON. It is read once, so that all templates see the same state.
  secretName:     the TLS Secret in the Deployment; "" for self-managed; absent if there is no Deployment
  secretNames:    the same, for the Deployment and every pod
  configHashes:   usher.configHash of the Deployment and every pod
  caBundles:      the distinct non-empty CA bundles, in PEM
  injected:       KIND/CONFIGURATION/WEBHOOK for each webhook whose caBundle has a field manager other than Helm
  webhookPort:    the Service port that the webhooks call
  servicePorts:   port name by number, for the Service ports that target the webhook listener
  clusterRules:   the rules of the ClusterRole
  issuedCa:       the CA in the Secret that cert-manager writes, in PEM
*/}}
{{- define "usher.installed" -}}
{{- if not (hasKey . "usherInstalled") }}
  {{- $namespace := .Release.Namespace }}
  {{- $state := dict "secretNames" list "configHashes" list "caBundles" list "injected" list "servicePorts" dict }}
  {{- with lookup "apps/v1" "Deployment" $namespace "usher" }}
    {{- range prepend ((lookup "v1" "Pod" $namespace "").items | default list) .spec.template }}
      {{- $hash := dig "metadata" "annotations" "usher.internal/config-sha256" "" . }}
      {{- if and $hash (not (has (dig "status" "phase" "" .) (list "Failed" "Succeeded"))) }}
        {{- $secretName := "" }}
        {{- range .spec.volumes }}
          {{- if eq .name "tls" }}
            {{- $secretName = .secret.secretName }}
          {{- end }}
        {{- end }}
        {{- $_ := set $state "secretNames" (append $state.secretNames $secretName) }}
        {{- $_ := set $state "secretName" (first $state.secretNames) }}
        {{- $_ := set $state "configHashes" (append $state.configHashes $hash) }}
      {{- end }}
    {{- end }}
    {{- range $configuration := include "usher.configurations" $ | fromJsonArray }}
      {{- $object := lookup "admissionregistration.k8s.io/v1" .kind "" .name }}
      {{- range $webhook := $object.webhooks }}
        {{- $_ := set $state "webhookPort" (.clientConfig.service).port }}
        {{- with .clientConfig.caBundle }}
          {{- $_ := set $state "caBundles" (append $state.caBundles (b64dec .) | uniq) }}
        {{- end }}
        {{- range $object.metadata.managedFields }}
          {{- $fields := dig "fieldsV1" "f:webhooks" (printf `k:{"name":%q}` $webhook.name) "f:clientConfig" dict . }}
          {{- if and (hasKey $fields "f:caBundle") (not (hasPrefix "helm" .manager)) }}
            {{- $_ := set $state "injected" (append $state.injected (list $configuration.kind $configuration.name $webhook.name | join "/")) }}
          {{- end }}
        {{- end }}
      {{- end }}
    {{- end }}
    {{- $service := (lookup "v1" "Service" $namespace "usher").spec | default dict }}
    {{- range $service.ports }}
      {{- if and (not $service.externalName) (eq (toString .targetPort) "webhook") }}
        {{- $_ := set $state.servicePorts (toString .port) .name }}
      {{- end }}
    {{- end }}
    {{- $_ := set $state "clusterRules" (lookup "rbac.authorization.k8s.io/v1" "ClusterRole" "" "usher").rules }}
  {{- end }}
  {{- if eq .Values.certificates.mode "cert-manager" }}
    {{- with lookup "v1" "Secret" $namespace .Values.certificates.secretName }}
      {{- $_ := set $state "issuedCa" (dig "data" "ca.crt" "" . | b64dec) }}
    {{- end }}
  {{- end }}
  {{- $_ := set . "usherInstalled" (toJson $state) }}
{{- end }}
{{- .usherInstalled }}
{{- end }}

{{/*
Returns the certificate settings of this revision as JSON. A change of certificate source advances one step with each
upgrade: the webhooks trust both CAs; the replicas move to the new source; the previous CA is removed.
  secretName:    the TLS Secret that the pods mount; "" for self-managed
  caBundle:      the PEM bundle to render; "" if usher or cert-manager injects it
  additionalCa:  PEM certificates that self-managed replicas append to the bundle that they inject
  certManager:   whether cert-manager injects the bundle
  nextStep:      what the next upgrade does; "" if the change is complete
*/}}
{{- define "usher.certificatePlan" -}}
{{- $values := .Values.certificates }}
{{- $installed := include "usher.installed" . | fromJson }}
{{- $installedBundle := join "\n" $installed.caBundles }}
{{- $secretName := "" }}
{{- $ca := $installed.issuedCa | default "" }}
{{- if ne $values.mode "self-managed" }}
  {{- $secretName = required (printf "certificates.mode %s requires certificates.secretName" $values.mode) $values.secretName }}
{{- end }}
{{- if eq $values.mode "secret" }}
  {{- $ca = required "certificates.mode secret requires certificates.caBundle" $values.caBundle }}
{{- end }}
{{- $isTrusted := true }}
{{- /* usher re-encodes the certificates that it injects, so the text around them is not compared. */}}
{{- $certificates := regexFindAll "-----BEGINCERTIFICATE-----[^-]+" (nospace $ca) -1 | default (list (nospace $ca)) }}
{{- range $bundle := $installed.caBundles }}
  {{- range $certificates }}
    {{- $isTrusted = and $isTrusted (or (not $secretName) (and (ne . "") (contains . (nospace $bundle)))) }}
  {{- end }}
{{- end }}
{{- $bothBundles := $isTrusted | ternary $installedBundle (list $installedBundle $ca | compact | join "\n") }}

{{- $plan := dict "secretName" $secretName "caBundle" "" "additionalCa" "" "certManager" false "nextStep" "" }}
{{- if and (not $isTrusted) (ne $secretName ($installed.secretName | default "")) }}
  {{- $_ := set $plan "secretName" ($installed.secretName | default "") }}
  {{- $_ := set $plan "nextStep" (printf "move the replicas to the Secret %s, once the webhooks trust its CA" $secretName) }}
  {{- if $plan.secretName }}
    {{- $_ := set $plan "caBundle" $bothBundles }}
  {{- else }}
    {{- $_ := set $plan "additionalCa" $ca }}
  {{- end }}
{{- else if or (without $installed.secretNames $secretName) (and (not $isTrusted) (eq $values.mode "secret")) }}
  {{- $_ := set $plan "caBundle" $bothBundles }}
  {{- $_ := set $plan "additionalCa" $installedBundle }}
  {{- $_ := set $plan "nextStep" "remove the previous CA from the webhook configurations (add --force-conflicts if Helm reports a conflict on caBundle)" }}
{{- else if eq $values.mode "secret" }}
  {{- $_ := set $plan "caBundle" $ca }}
{{- else }}
  {{- $_ := set $plan "certManager" (eq $values.mode "cert-manager") }}
{{- end }}
{{- toJson $plan }}
{{- end }}

{{/*
Returns the Service's webhook ports as JSON. A change of service.port advances one step with each upgrade, because
kube-proxy programs a port asynchronously: the Service gains the port; the webhooks call it; the previous port is removed.
  ports:        port name by number. A port keeps its name, by which its endpoints are matched
  webhookPort:  the port that the webhooks call
  nextStep:     what the next upgrade does; "" if the change is complete
*/}}
{{- define "usher.servicePlan" -}}
{{- $installed := include "usher.installed" . | fromJson }}
{{- $port := int .Values.service.port | toString }}
{{- $previous := int $installed.webhookPort | toString }}
{{- $names := empty .Values.service.externalName | ternary $installed.servicePorts dict }}
{{- $plan := dict "ports" (pick $names $port $previous) "webhookPort" $port "nextStep" "" }}
{{- if and (ne $port $previous) (hasKey $names $previous) }}
  {{- if hasKey $names $port }}
    {{- $_ := set $plan "nextStep" (printf "remove port %s from the Service" $previous) }}
  {{- else }}
    {{- $_ := set $plan "webhookPort" $previous }}
    {{- $_ := set $plan "nextStep" (printf "make the webhooks call port %s" $port) }}
  {{- end }}
{{- end }}
{{- $_ := merge $plan.ports (dict $port (has "webhook" (values $plan.ports) | ternary (print "webhook-" $port) "webhook")) }}
{{- toJson $plan }}
{{- end }}

{{/*
Returns, as a JSON list, the read permissions that the installed ClusterRole has and this revision's lacks, if a replica
with another configuration may be running. Without them, that replica would fail each review that needs a live read.
*/}}
{{- define "usher.retainedRules" -}}
{{- $installed := include "usher.installed" . | fromJson }}
{{- $retained := list }}
{{- if without $installed.configHashes (include "usher.configHash" .) }}
  {{- $required := (include "usher.requiredRules" . | fromJson).ClusterRole }}
  {{- range $installed.clusterRules }}
    {{- if not (or (has . $required) (without .verbs "list" "watch")) }}
      {{- $retained = append $retained . }}
    {{- end }}
  {{- end }}
{{- end }}
{{- toJson $retained }}
{{- end }}
