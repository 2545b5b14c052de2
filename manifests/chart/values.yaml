image:
  # No image is published. Build one with `./dev image`, and push it to a registry that your nodes can reach.
  repository: usher
  tag: ""  # Defaults to the chart's appVersion.
  digest: ""  # Takes precedence over the tag.
  pullPolicy: IfNotPresent
  pullSecrets: []

# enforce or audit. In audit mode nothing is patched or denied, and every webhook fails open.
mode: enforce
# "*" selects the default plugins, NAME enables one and -NAME disables one. Determines the webhook rules and RBAC.
plugins: ["*"]
# Any other flag of `usher serve`, without the leading dashes, such as `rule: {pod.whole-cpu: warn}`.
config: {}

# Options by webhook name. Those under `default` apply to each webhook that does not set the same option.
#   failurePolicy: Ignore or Fail
#   timeoutSeconds: 1 to 30
#   namespaceSelector, objectSelector: added to the built-in selectors
#   matchConditions: a list of {name, expression} in CEL, added to the built-in conditions
#   failClosedIn: {key: LABEL, values: [...]}; the failure policy is Fail in namespaces with that label
webhooks:
  default:
    timeoutSeconds: 5

certificates:
  # self-managed, cert-manager (requires issuerRef) or secret (requires caBundle).
  mode: self-managed
  secretName: usher-tls  # The TLS Secret, in the modes cert-manager and secret.
  issuerRef: {}
  caBundle: ""  # PEM.
  # Requires a client certificate issued by ca.crt in this ConfigMap, for one of `names` unless that is empty.
  clients:
    configMap: ""
    names: []

replicas: 2
# How long a pod continues to serve after SIGTERM, while its removal from the endpoints propagates.
drainSeconds: 10
resources:
  requests: {cpu: 100m, memory: 64Mi}
  limits: {memory: 256Mi}
disruptionBudget: true
# Lets usher preempt the workloads that it admits. For a system-* class outside kube-system, the chart adds the
# ResourceQuota that GKE requires.
priorityClassName: system-cluster-critical
nodeSelector: {kubernetes.io/os: linux}
tolerations: []
affinity: {}
# If empty, pods are spread over nodes and zones. An item requires topologyKey, and defaults to maxSkew: 1,
# whenUnsatisfiable: ScheduleAnyway, and a selector for usher's pods of the same revision.
topologySpreadConstraints: []
# Added to every object and to the pods, but not to selectors.
commonLabels: {}
podLabels: {}
podAnnotations: {}
serviceAccount:
  annotations: {}
# Set to null on a platform that assigns user IDs.
runAsUser: 65532

# For a control plane that cannot reach pod addresses. The ports must be free on the nodes; 10250 is the kubelet's.
hostNetwork: false
ports:
  webhook: 9443
  metrics: 8080
service:
  port: 443
  # Routes calls to this host, on service.port, instead of to the pods.
  externalName: ""
# Allows ingress only to the two ports. Each empty list allows every peer.
networkPolicy:
  enabled: false
  webhookFrom: []  # NetworkPolicy peers. Must include the API server.
  metricsFrom: []  # NetworkPolicy peers.
  egress: []  # NetworkPolicy egress rules. usher connects only to the API server.

# Renders the Namespace too. For `helm template`; `helm install` has --create-namespace.
createNamespace: false
# Minimal CRDs, by file name in files/crds without .yaml. Only for a cluster without the project that defines them.
crds: []
# Creates koord-prod, koord-mid, koord-batch and koord-free. Koordinator's chart also creates them.
priorityClasses: false

monitoring:
  serviceMonitor: false
  alerts: false  # A PrometheusRule.
  dashboard: false  # A ConfigMap for Grafana's sidecar.
  labels: {}  # Added to these three objects, for Prometheus's selectors.
