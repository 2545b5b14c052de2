define:
  - &labels {app: etl, koordinator.sh/qosClass: BE, koordinator.sh/priority-class: koord-batch}
  - &app {name: app, image: "app:1"}
  - &native {containers: [{<<: *app, resources: {requests: {cpu: "1", memory: 1Gi}}}]}
  - &selector {matchLabels: {app: etl}}
  - &deployment
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: etl, namespace: team}
    spec: {selector: *selector, template: {metadata: {labels: *labels}, spec: *native}}
  - &profile {apiVersion: config.koordinator.sh/v1alpha1, kind: ClusterColocationProfile, metadata: {name: any}, spec: {}}
  - &quota {apiVersion: scheduling.sigs.k8s.io/v1alpha1, kind: ElasticQuota, metadata: {name: team, namespace: team}}
  - &native-quota {<<: *quota, spec: {max: {cpu: "8", memory: 8Gi, kubernetes.io/batch-memory: 8Gi}}}
cases:
  - name: a BE batch workload that no profile matches warns
    state: [*native-quota]
    object: *deployment
    warns: {translate.unmatched: "spec.template.spec.containers[*].resources: no ClusterColocationProfile matches"}

  - name: an unmatched workload that requests batch resources passes
    object:
      <<: *deployment
      spec: {selector: *selector, template: {metadata: {labels: *labels}, spec: {containers: [{<<: *app, resources: {requests: {kubernetes.io/batch-cpu: 1k}}}]}}}
    passes: [translate.unmatched, translate.elastic-quota]

  - name: a quota that limits cpu but not batch-cpu warns
    state: [*profile, *native-quota]
    object: *deployment
    warns: {translate.elastic-quota: "request kubernetes.io/batch-cpu, which ElasticQuota team/team does not limit"}
    e2e: true

  - name: a quota that limits batch-cpu and no memory passes
    state: [*profile, {<<: *quota, spec: {max: {cpu: "8", kubernetes.io/batch-cpu: 8k}}}]
    object: *deployment
    passes: [translate.unmatched, translate.elastic-quota]

  - name: the quota label selects the quota
    state: [*profile, {<<: *quota, metadata: {name: etl, namespace: platform}, spec: {max: {memory: 8Gi}}}]
    object:
      <<: *deployment
      spec: {selector: *selector, template: {metadata: {labels: {<<: *labels, quota.scheduling.koordinator.sh/name: etl}}, spec: *native}}
    warns: {translate.elastic-quota: "batch-memory, which ElasticQuota platform/etl"}
