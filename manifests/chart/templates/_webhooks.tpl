{{/* (entries, endpoint): returns the endpoint's webhooks by name, each with the rules of every plugin that uses it. */}}
{{- define "usher.mergeWebhooks" -}}
{{- $endpoint := last . }}
{{- $webhooks := dict }}
{{- $rulesByWebhook := dict }}
{{- $withSideEffects := list }}
{{- range first . }}
  {{- $withSideEffects = append $withSideEffects .sideEffectWebhook }}
  {{- if eq (.endpoint | default "") $endpoint }}
    {{- $name := .webhook.name }}
    {{- $_ := set $webhooks $name .webhook }}
    {{- $rulesByResource := dig $name dict $rulesByWebhook }}
    {{- range .webhook.rules }}
      {{- $key := concat .apiGroups .apiVersions .resources | join " " }}
      {{- $operations := concat .operations (dig $key "operations" list $rulesByResource) | uniq | sortAlpha }}
      {{- $_ := set $rulesByResource $key (set . "operations" $operations) }}
    {{- end }}
    {{- $_ := set $rulesByWebhook $name $rulesByResource }}
  {{- end }}
{{- end }}
{{- range $name, $webhook := $webhooks }}
  {{- $sortedRules := list }}
  {{- range get $rulesByWebhook $name }}
    {{- $sortedRules = append $sortedRules . }}
  {{- end }}
  {{- $_ := set $webhook "rules" $sortedRules }}
  {{- if has (splitList "." $name | first) (compact $withSideEffects) }}
    {{- $_ := set $webhook "sideEffects" "NoneOnDryRun" }}
  {{- end }}
{{- end }}
{{- toJson $webhooks }}
{{- end }}

{{/*
(root, webhook): returns `webhook` with .Values.webhooks applied, by name. With failClosedIn, the result also has the
fail-closed variant strict.NAME.
*/}}
{{- define "usher.configureWebhook" -}}
{{- $root := first . }}
{{- $webhook := last . }}
{{- $shortName := splitList "." $webhook.name | first }}
{{- $options := deepCopy (dig "default" dict $root.Values.webhooks) }}
{{- range $key, $value := deepCopy (dig $shortName dict $root.Values.webhooks) }}
  {{- $_ := set $options $key $value }}
{{- end }}
{{- $webhook = mergeOverwrite $webhook (pick $options "failurePolicy" "timeoutSeconds") }}

{{- range $field := list "namespaceSelector" "objectSelector" }}
  {{- if or (hasKey $webhook $field) (hasKey $options $field) }}
    {{- $extraSelector := dig $field dict $options }}
    {{- $selector := pick $extraSelector "matchLabels" }}
    {{- with concat (dig $field "matchExpressions" list $webhook) (dig "matchExpressions" list $extraSelector) }}
      {{- $_ := set $selector "matchExpressions" . }}
    {{- end }}
    {{- $_ := set $webhook $field $selector }}
  {{- end }}
{{- end }}

{{- range $condition := $options.matchConditions }}
  {{- range $webhook.matchConditions }}
    {{- if eq .name $condition.name }}
      {{- fail (printf "webhooks.%s.matchConditions: %s already has a condition named %q" $shortName $webhook.name .name) }}
    {{- end }}
  {{- end }}
  {{- $_ := set $webhook "matchConditions" (append (dig "matchConditions" list $webhook) $condition) }}
{{- end }}

{{- $variants := dict $webhook.name $webhook }}
{{- if eq $root.Values.mode "audit" }}
  {{- $_ := set $webhook "failurePolicy" "Ignore" }}
{{- else if and $options.failClosedIn (eq $webhook.failurePolicy "Ignore") }}
  {{- $strict := mergeOverwrite (deepCopy $webhook) (dict "name" (print "strict." $webhook.name) "failurePolicy" "Fail") }}
  {{- range $strict.rules }}
    {{- /* A cluster-scoped object matches every namespace selector, so both variants would be called. */}}
    {{- $_ := set . "scope" "Namespaced" }}
  {{- end }}
  {{- $expressions := dig "matchExpressions" list $webhook.namespaceSelector }}
  {{- range $operator, $variant := dict "In" $strict "NotIn" $webhook }}
    {{- $_ := set $variant.namespaceSelector "matchExpressions" (append $expressions (merge (dict "operator" $operator) $options.failClosedIn)) }}
  {{- end }}
  {{- $_ := set $variants $strict.name $strict }}
{{- end }}
{{- toJson $variants }}
{{- end }}

{{/*
(root, entries, configuration): returns the webhooks of `configuration` as a JSON list, without clientConfig. Each webhook
that other values could enable is included as a standby, with no rules. A standby is never called, but receives the CA
bundle, so it works from the moment that an upgrade gives it rules.
*/}}
{{- define "usher.listWebhooks" -}}
{{- $root := first . }}
{{- $configuration := last . }}
{{- $enabled := dict }}
{{- if $configuration.active }}
  {{- range include "usher.mergeWebhooks" (list (index . 1) $configuration.endpoint) | fromJson }}
    {{- $enabled = merge $enabled (include "usher.configureWebhook" (list $root .) | fromJson) }}
  {{- end }}
{{- end }}
{{- $names := list }}
{{- range ($root.Files.Get "files/declarations.json" | fromJson).plugins }}
  {{- range .entries }}
    {{- if eq (.endpoint | default "") $configuration.endpoint }}
      {{- $names = append $names .webhook.name }}
    {{- end }}
  {{- end }}
{{- end }}
{{- $active := list }}
{{- $standby := list }}
{{- range uniq $names | sortAlpha }}
  {{- range $name := list . (print "strict." .) }}
    {{- with get $enabled $name }}
      {{- $active = append $active . }}
    {{- else }}
      {{- $standby = append $standby (dict "name" $name "admissionReviewVersions" (list "v1") "sideEffects" "None" "failurePolicy" "Ignore") }}
    {{- end }}
  {{- end }}
{{- end }}
{{- concat $active $standby | toJson }}
{{- end }}
