{{/*
Returns the entries of files/declarations.json for the enabled plugins, as a JSON list. An entry with `when` applies
only if each setting has one of the listed values. An entry that contains ${setting} is repeated for each value of
that setting.
*/}}
{{- define "usher.declarations" -}}
{{- $file := .Files.Get "files/declarations.json" | fromJson }}
{{- $settings := include "usher.resolveSettings" (list $file.settings (include "usher.config" . | fromYaml)) | fromJson }}
{{- $entries := list }}
{{- range $plugin := include "usher.selectPlugins" (list $file.plugins .Values.plugins) | fromJsonArray }}
  {{- range $entry := (get $file.plugins $plugin).entries }}
    {{- $applies := true }}
    {{- range $name, $values := $entry.when }}
      {{- $applies = and $applies (has (get $settings $name | first) $values) }}
    {{- end }}
    {{- if $applies }}
      {{- $entries = append $entries (toJson $entry) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- range $name, $values := $settings }}
  {{- $expanded := list }}
  {{- range $entry := uniq $entries }}
    {{- if regexMatch (printf "\\$\\{%s[.}]" $name) $entry }}
      {{- range $values }}
        {{- $expanded = append $expanded (include "usher.substituteSetting" (list $entry $name .)) }}
      {{- end }}
    {{- else }}
      {{- $expanded = append $expanded $entry }}
    {{- end }}
  {{- end }}
  {{- $entries = $expanded }}
{{- end }}
{{- printf "[%s]" (join "," $entries) }}
{{- end }}

{{/* (defaults, config): returns each setting in `defaults` as a list of strings, overridden by `config`. */}}
{{- define "usher.resolveSettings" -}}
{{- $config := last . }}
{{- $settings := dict }}
{{- range $name, $values := first . }}
  {{- $override := index $config $name }}
  {{- if kindIs "slice" $override }}
    {{- $values = toStrings $override }}
  {{- else if not (kindIs "invalid" $override) }}
    {{- $values = toString $override | nospace | splitList "," }}
  {{- end }}
  {{- range compact $values }}
    {{- if not (regexMatch "^[A-Za-z0-9._-]+(/[a-z0-9.-]+)?$" .) }}
      {{- fail (printf "config.%s: %q may contain only letters, digits, dots, dashes and underscores, and an optional /plural" $name .) }}
    {{- end }}
  {{- end }}
  {{- $_ := set $settings $name (compact $values) }}
{{- end }}
{{- toJson $settings }}
{{- end }}

{{/* (plugins, selection): returns the names that `selection` enables. The first occurrence of a name takes precedence. */}}
{{- define "usher.selectPlugins" -}}
{{- $plugins := first . }}
{{- $selection := last . }}
{{- $overrides := dict }}
{{- range without $selection "*" | reverse }}
  {{- if not (hasKey $plugins (trimPrefix "-" .)) }}
    {{- fail (printf "plugins: unknown plugin %q; valid names are %s" . (keys $plugins | sortAlpha | join ", ")) }}
  {{- end }}
  {{- $_ := set $overrides (trimPrefix "-" .) (not (hasPrefix "-" .)) }}
{{- end }}
{{- $enabled := list }}
{{- range $name, $plugin := $plugins }}
  {{- if dig $name (and (has "*" $selection) (not $plugin.optIn)) $overrides }}
    {{- $enabled = append $enabled $name }}
  {{- end }}
{{- end }}
{{- toJson $enabled }}
{{- end }}

{{/*
(entry, name, value): returns `entry` with ${name} replaced by `value`. For a value of the form
Kind.version.group[/plural], also replaces ${name.plural}, ${name.version} and ${name.group}.
*/}}
{{- define "usher.substituteSetting" -}}
{{- $entry := first . }}
{{- $name := index . 1 }}
{{- $kindAndPlural := splitn "/" 2 (last .) }}
{{- $parts := splitn "." 3 $kindAndPlural._0 }}
{{- $plural := $kindAndPlural._1 | default (include "usher.guessPlural" $parts._0) }}
{{- range $suffix, $value := dict "" (last .) ".plural" $plural ".version" $parts._1 ".group" $parts._2 }}
  {{- $entry = replace (printf "${%s%s}" $name $suffix) $value $entry }}
{{- end }}
{{- $entry }}
{{- end }}

{{/* (kind): returns the resource name of `kind`. Must agree with ApiResource::GuessPlural. */}}
{{- define "usher.guessPlural" -}}
{{- $singular := lower . }}
{{- if regexMatch "(^|[^aeiou])y$" $singular }}
  {{- trimSuffix "y" $singular }}ies
{{- else }}
  {{- $singular }}{{ regexMatch "(s|x|ch|sh)$" $singular | ternary "es" "s" }}
{{- end }}
{{- end }}

{{/*
Returns the webhook configurations of both modes, as a JSON list of {kind, name, endpoint, active}. The inactive one is
first, so that a mode change removes its rules before adding them to the other, and no pod is mutated twice.
*/}}
{{- define "usher.configurations" -}}
{{- $byMode := (.Files.Get "files/declarations.json" | fromJson).configurations }}
{{- $configurations := list }}
{{- range $endpoint, $active := get $byMode .Values.mode }}
  {{- range $byMode }}
    {{- if ne (get . $endpoint).name $active.name }}
      {{- $configurations = append $configurations (merge (dict "endpoint" $endpoint "active" false) (get . $endpoint)) }}
    {{- end }}
  {{- end }}
  {{- $configurations = append $configurations (merge (dict "endpoint" $endpoint "active" true) $active) }}
{{- end }}
{{- toJson $configurations }}
{{- end }}
