{{- $tlsSecretName := (include "usher.certificatePlan" . | fromJson).secretName }}
{{- $clientCaConfigMap := .Values.certificates.clients.configMap }}
{{- range $name, $port := .Values.ports }}
  {{- if and $.Values.hostNetwork (eq (int $port) 10250) }}
    {{- fail (printf "ports.%s: 10250 is the kubelet's port, so it cannot be used with hostNetwork" $name) }}
  {{- end }}
{{- end }}
{{- if eq (int .Values.ports.webhook) (int .Values.ports.metrics) }}
  {{- fail (printf "ports.webhook and ports.metrics must differ; both are %d" (int .Values.ports.webhook)) }}
{{- end }}
{{- $constraints := .Values.topologySpreadConstraints | default (list (dict "topologyKey" "kubernetes.io/hostname") (dict "topologyKey" "topology.kubernetes.io/zone")) }}
apiVersion: v1
kind: ConfigMap
metadata: {{- include "usher.metadata" . | nindent 2 }}
data:
  usher.yaml: | {{- include "usher.config" . | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "usher.metadata" . | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  selector:
    matchLabels: {{- include "usher.selectorLabels" . | nindent 6 }}
  strategy:
    {{- /* With hostNetwork, a new pod may be unschedulable until an old one releases its ports. A sole replica is kept. */}}
    rollingUpdate: {maxSurge: 1, maxUnavailable: {{ ternary 1 0 (and .Values.hostNetwork (gt (int .Values.replicas) 1)) }}}
  template:
    metadata:
      labels: {{- merge (include "usher.selectorLabels" . | fromYaml) .Values.podLabels (.Values.commonLabels | default dict) | toYaml | nindent 8 }}
      annotations: {{- merge (dict "usher.internal/config-sha256" (include "usher.configHash" .)) .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      serviceAccountName: usher
      enableServiceLinks: false
      terminationGracePeriodSeconds: {{ add .Values.drainSeconds 30 }}
      {{- if .Values.hostNetwork }}
      hostNetwork: true
      {{- end }}
      {{- range $field := list "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
      {{- with get $.Values $field }}
      {{- dict $field . | toYaml | nindent 6 }}
      {{- end }}
      {{- end }}
      {{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
      {{- end }}
      topologySpreadConstraints:
        {{- range $constraints }}
        {{- $defaults := dict "maxSkew" 1 "whenUnsatisfiable" "ScheduleAnyway" }}
        {{- if not .labelSelector }}
          {{- $_ := set $defaults "labelSelector" (dict "matchLabels" (include "usher.selectorLabels" $ | fromYaml)) }}
          {{- /* Counts only pods of the same revision, so that the spread is even after a rollout. */}}
          {{- $_ := set $defaults "matchLabelKeys" (list "pod-template-hash") }}
        {{- end }}
        {{- list (merge (deepCopy .) $defaults) | toYaml | nindent 8 }}
        {{- end }}
      securityContext:
        runAsNonRoot: true
        {{- with .Values.runAsUser }}
        runAsUser: {{ int64 . }}
        runAsGroup: {{ int64 . }}
        {{- end }}
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: usher
          {{- with .Values.image }}
          image: {{ print .repository (ternary (print ":" (.tag | default $.Chart.AppVersion)) (print "@" .digest) (empty .digest)) | quote }}
          imagePullPolicy: {{ .pullPolicy }}
          {{- end }}
          args: [serve, --config=/etc/usher/config/usher.yaml]
          ports:
            - {name: webhook, containerPort: {{ .Values.ports.webhook }}, protocol: TCP}
            - {name: metrics, containerPort: {{ .Values.ports.metrics }}, protocol: TCP}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /livez, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: config, mountPath: /etc/usher/config, readOnly: true}
            {{- if $tlsSecretName }}
            - {name: tls, mountPath: /etc/usher/tls, readOnly: true}
            {{- end }}
            {{- if $clientCaConfigMap }}
            - {name: clients, mountPath: /etc/usher/clients, readOnly: true}
            {{- end }}
      volumes:
        - {name: config, configMap: {name: usher}}
        {{- if $tlsSecretName }}
        - {name: tls, secret: {secretName: {{ quote $tlsSecretName }}}}
        {{- end }}
        {{- with $clientCaConfigMap }}
        - {name: clients, configMap: {name: {{ quote . }}}}
        {{- end }}
{{- if and (hasPrefix "system-" (.Values.priorityClassName | default "")) (ne .Release.Namespace "kube-system") }}
---
# GKE admits a pod of a system PriorityClass outside kube-system only if a ResourceQuota covers that class.
apiVersion: v1
kind: ResourceQuota
metadata: {{- include "usher.metadata" . | nindent 2 }}
spec:
  # High enough never to block a rollout.
  hard: {pods: 1k}
  scopeSelector:
    matchExpressions:
      - {scopeName: PriorityClass, operator: In, values: [{{ .Values.priorityClassName }}]}
{{- end }}
{{- if .Values.disruptionBudget }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "usher.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "usher.selectorLabels" . | nindent 6 }}
{{- end }}
