define:
  - &name quota.scheduling.koordinator.sh/name
  - &usage quota.scheduling.koordinator.sh/child-request
  - &admission quota.scheduling.koordinator.sh/admission
  - &enabled ["--plugins=quota-admission,*"]
  - &on-update ["--plugins=quota-admission", --quota-admission-on-update=true]
  - &replacing ["--plugins=quota-admission", --quota-admission-replace-resources=true]
  - &quota
    apiVersion: scheduling.sigs.k8s.io/v1alpha1
    kind: ElasticQuota
    spec: {max: {cpu: "4", memory: 8Gi}}
  - &web-metadata {name: web, namespace: platform, annotations: {*usage : '{"cpu":"3","memory":"9Gi"}'}}
  - &web {<<: *quota, metadata: *web-metadata}
  - &lists-team
    <<: *quota
    metadata: {name: web, namespace: platform, annotations: {*usage : '{"cpu":"3"}', quota.scheduling.koordinator.sh/namespaces: '["team"]'}}
  - &in-web {labels: {*name : web}}
  - &one-cpu {containers: [{resources: {requests: {cpu: "1"}}}]}
  - &two-cpus {containers: [{resources: {requests: {cpu: "2"}}}]}
  - &large-pod {metadata: *in-web, spec: *two-cpus}
  - &replaced-pod
    metadata: {<<: *in-web, annotations: {pod.koordinator.sh/replace-resources: "cpu : kubernetes.io/batch-cpu,invalid,memory:"}}
    spec: {containers: [{resources: {requests: {cpu: "2", memory: 1Gi}}}]}
cases:
  - name: a pod that fills its quota exactly is admitted, although a resource that it does not request is exceeded
    flags: *enabled
    state: [*web]
    object: {metadata: *in-web, spec: *one-cpu}
    passes: [quota.admit, quota.admit-target]
    e2e: true
  - name: each exceeded resource is reported
    flags: *enabled
    state: [*web]
    object: {metadata: *in-web, spec: {containers: [{resources: {requests: {cpu: 1001m, memory: 1Mi}}}]}}
    denies:
      quota.admit:
        - "exceeded quota platform/web for cpu: requested 1001m, used 3, limited to 4 by spec.max"
        - "for memory: requested 1Mi, used 9Gi, limited to 8Gi"
    e2e: true
  - name: the plugin is disabled by default
    state: [*web]
    object: *large-pod
  - name: the charge is the effective request, with sidecars, init containers and overhead
    flags: *enabled
    state: [*web]
    object:
      metadata: *in-web
      spec:
        overhead: {cpu: 1m}
        initContainers:
          - {name: sidecar, restartPolicy: Always, resources: {requests: {cpu: 200m}}}
          - {name: init, resources: {requests: {cpu: 800m}}}
        containers: [{resources: {requests: {cpu: 500m}}}]
    denies: {quota.admit: requested 1001m}
  - name: the charge of a batch pod is its translated request
    flags: ["--plugins=quota-admission,profiles,translation"]
    state:
      - {<<: *quota, metadata: {name: web, namespace: platform}, spec: {max: {cpu: "1", kubernetes.io/batch-cpu: "1500"}}}
      - {apiVersion: v1, kind: Namespace, metadata: {name: team}}
      - {apiVersion: config.koordinator.sh/v1alpha1, kind: ClusterColocationProfile, metadata: {name: batch}, spec: {qosClass: BE}}
    object: {metadata: *in-web, spec: {<<: *two-cpus, priority: 5500}}
    denies: {quota.admit: "for kubernetes.io/batch-cpu: requested 2k, used 0, limited to 1500"}
    never_says: ["for cpu"]
  - name: the admission annotation replaces max, and does not limit a resource that it omits
    flags: *enabled
    state: [{<<: *quota, metadata: {name: web, namespace: platform, annotations: {*admission : '{"cpu":"1"}'}}}]
    object: {metadata: *in-web, spec: {containers: [{resources: {requests: {cpu: "2", memory: 1Ti}}}]}}
    denies: {quota.admit: limited to 1 by quota.scheduling.koordinator.sh/admission}
    never_says: [memory]
  - name: the admission annotation may exceed max, and does not limit a resource that max omits
    flags: *enabled
    state: [{<<: *quota, metadata: {name: web, namespace: platform, annotations: {*admission : '{"cpu":"9","ephemeral-storage":"1"}'}}}]
    object: {metadata: *in-web, spec: {containers: [{resources: {requests: {cpu: "9", ephemeral-storage: 1Gi}}}]}}
    passes: [quota.admit]
  - name: an empty admission annotation leaves max in effect
    flags: *enabled
    state: [{<<: *quota, metadata: {name: web, namespace: platform, annotations: {*admission : "{}", *usage : '{"cpu":"3"}'}}}]
    object: *large-pod
    denies: {quota.admit: by spec.max}
  - name: a quota that limits only a vendor resource is not charged
    flags: *enabled
    state: [{<<: *quota, metadata: {name: web, namespace: platform}, spec: {max: {example.com/dongle: "1"}}}]
    object: &dongle-pod {metadata: *in-web, spec: {containers: [{resources: {requests: {example.com/dongle: "2"}, limits: {example.com/dongle: "2"}}}]}}
    passes: [quota.admit]
  - name: a vendor resource is charged if the quota also limits cpu
    flags: *enabled
    state: [{<<: *quota, metadata: {name: web, namespace: platform}, spec: {max: {cpu: "1", example.com/dongle: "1"}}}]
    object: *dongle-pod
    denies: {quota.admit: for example.com/dongle}
  - name: a pod without the label is charged to the quota of its namespace
    flags: *enabled
    state: [*lists-team]
    object: {spec: *two-cpus}
    denies: {quota.admit: platform/web}
  - name: with quota-by-label-only a pod without the label is not charged
    flags: ["--plugins=quota-admission", --quota-by-label-only=true]
    state: [*lists-team]
    object: {spec: *two-cpus}
    passes: [quota.admit]
  - name: a pod without a quota is admitted
    flags: *enabled
    state: [*web]
    object: {spec: *two-cpus}
    passes: [quota.admit, quota.admit-target]
  - name: the default quota is not charged
    flags: *enabled
    state: [{<<: *quota, metadata: {<<: *web-metadata, name: koordinator-default-quota}}]
    object: {metadata: {labels: {*name : koordinator-default-quota}}, spec: *two-cpus}
    passes: [quota.admit]
  - name: the system quota need not exist
    flags: *enabled
    object: {metadata: {labels: {*name : koordinator-system-quota}}, spec: *two-cpus}
    passes: [quota.admit-target]
  - name: a pod whose quota does not exist is denied, even without requests
    flags: *enabled
    object: {metadata: *in-web}
    denies: {quota.admit-target: '"web": no ElasticQuota has this name'}
    e2e: true
  - name: a pod whose quota name is not unique is denied
    flags: *enabled
    state: [*web, {<<: *quota, metadata: {name: web, namespace: shop}}]
    object: {metadata: *in-web, spec: *one-cpu}
    denies: {quota.admit-target: both platform/web and shop/web}
  - name: a pod whose quota has a malformed annotation is denied
    flags: *enabled
    state: [{<<: *quota, metadata: {name: web, namespace: platform, annotations: {*admission : "cpu: 4"}}}]
    object: {metadata: *in-web, spec: *one-cpu}
    denies: {quota.admit-target: quota.scheduling.koordinator.sh/admission of platform/web must be a JSON map}
  - name: a mirror pod that exceeds its quota gets a warning
    flags: *enabled
    state: [*web]
    user: {username: "system:node:host-1", groups: ["system:nodes"]}
    object: {metadata: {<<: *in-web, annotations: {kubernetes.io/config.mirror: hash}}, spec: *two-cpus}
    warns: {quota.admit: exceeded quota}
  - name: by default an update that moves a pod is not charged
    flags: *enabled
    state: [*web]
    old: {spec: *two-cpus}
    change: {metadata: *in-web}
    passes: [quota.admit]
  - name: with quota-admission-on-update an update that moves a pod is charged
    flags: *on-update
    state: [*web]
    old: {spec: *two-cpus}
    change: {metadata: *in-web}
    denies: {quota.admit: requested 2}
  - name: an update that labels a pod with the quota of its namespace is not charged
    flags: *on-update
    state: [*lists-team]
    old: {spec: *two-cpus}
    change: {metadata: *in-web}
    passes: [quota.admit]
  - name: a pod whose quota was deleted can be updated
    flags: *on-update
    old: *large-pod
    change: {metadata: {labels: {track: stable}}}
    passes: [quota.admit-target]
  - name: a terminated pod is not charged
    flags: *on-update
    state: [*web]
    old: {spec: *two-cpus, status: {phase: Succeeded}}
    change: {metadata: *in-web}
    passes: [quota.admit]
  - name: a pod whose deletion grace period has ended is not charged
    flags: *on-update
    state: [*web]
    old: {metadata: {deletionTimestamp: "1960-01-01T00:00:00Z", deletionGracePeriodSeconds: 30}, spec: *two-cpus}
    change: {metadata: *in-web}
    passes: [quota.admit]
  - name: a pod within its deletion grace period is charged
    flags: *on-update
    state: [*web]
    old: {metadata: {deletionTimestamp: "2999-01-01T00:00:00Z", deletionGracePeriodSeconds: 30}, spec: *two-cpus}
    change: {metadata: *in-web}
    denies: {quota.admit: requested 2}
  - name: by default the replace-resources annotation is ignored
    flags: *enabled
    state: [*web]
    object: *replaced-pod
    denies: {quota.admit: [for cpu, for memory]}
  - name: with quota-admission-replace-resources the renamed requests are charged
    flags: *replacing
    state: [{<<: *web, spec: {max: {cpu: "4", memory: 8Gi, kubernetes.io/batch-cpu: "1500"}}}]
    object: *replaced-pod
    denies: {quota.admit: "for kubernetes.io/batch-cpu: requested 2k"}
    never_says: [for cpu, for memory]
