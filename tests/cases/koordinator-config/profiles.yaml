define:
  - &profile {apiVersion: config.koordinator.sh/v1alpha1, kind: ClusterColocationProfile}
  - &selector {selector: {matchLabels: {tier: offline}}}
  - &class {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass}
  - &classes [{<<: *class, metadata: {name: offline}, value: 5500}, {<<: *class, metadata: {name: online}, value: 9500}]
cases:
  - name: a profile that uses every field is admitted
    state: *classes
    object:
      <<: *profile
      spec:
        selector: {matchLabels: {tier: not a label value}}
        probability: 100%
        qosClass: BE
        priorityClassName: offline
        koordinatorPriority: 0
        schedulerName: koord-scheduler
        labels: {empty: ""}
        annotations: {Example.com/Note: any text, gang.scheduling.koordinator.sh/min-available: "3"}
        labelKeysMapping: {team: owner}
        annotationKeysMapping: {squad: owner}
        labelSuffixes: {queue: -low}
        patch:
          metadata: {labels: {gone: null}}
          spec:
            containers: [{name: debug, $patch: delete}, {name: app, env: [{$patch: replace}, {name: A, value: b}]}]
            volumes: [{name: data, $retainKeys: [name, emptyDir], emptyDir: {}}]
            tolerations: [{operator: Exists}]
    passes: [profile.selector, profile.probability, profile.metadata, profile.patch, profile.values, profile.classes,
             profile.broad, profile.mapping]
    e2e: true

  - name: every violation of a profile is reported
    object:
      <<: *profile
      spec:
        namespaceSelector: {matchExpressions: [{key: env, operator: Exists, values: [dev]}]}
        probability: "50"
        schedulerName: koord-scheduler
        koordinatorPriority: -3
        labels: {bad key: a, owner: a@b, queue: fast}
        annotations:
          scheduling.koordinator.sh/reserve-pod: ""
          scheduling.koordinator.sh/numa-topology-spec: '{"numaTopologyPolicy": "None"}'
        labelKeysMapping: {a: /b}
        labelSuffixes: {queue: "-"}
        patch:
          metadata: {labels: {patched: two words}}
          spec:
            affinity: {$patch: drop}
            initContainers: [{name: setup, ports: [{name: http}]}]
            resources: []
    denies:
      profile.selector: "spec.namespaceSelector.match"
      profile.probability: such as "50%"
      profile.metadata: ["spec.labels[bad key]", a@b, reserve-pod, "labelKeysMapping[a]", "labelSuffixes[queue]",
                         koordinatorPriority, "spec.patch.metadata.labels[patched]"]
      profile.patch: [spec.affinity.$patch, "initContainers[0].ports[0].containerPort: Required value", "spec.resources: "]
      profile.values: "(on a pod: numa.spec)"
    e2e: true

  - name: wrong types are denied
    object: {<<: *profile, spec: {selector: {matchLabels: {a: 1}}, labels: {b: true}, probability: 2147483648, patch: text}}
    denies: {profile.selector: must be a string, profile.metadata: must be a string, profile.probability: "", profile.patch: must be an object}

  - name: a directive that is inconsistent with its patch is denied
    object: {<<: *profile, spec: {<<: *selector, patch: {spec: {volumes: [{name: data, $retainKeys: [name], emptyDir: {}}]}}}}
    denies: {profile.patch: $retainKeys must list "emptyDir"}

  - name: risky settings only warn
    object:
      <<: *profile
      spec:
        probability: 120
        priorityClassName: missing
        labelKeysMapping: {a: c, b: c}
        annotationKeysMapping: {a: b, b: c}
        annotations: {scheduling.koordinator.sh/exact-match-reservation: cpu}
        patch: {metadata: {namespace: other}, spec: {priority: 1}}
    warns:
      profile.broad: mutates every new pod
      profile.probability: acts as 100
      profile.classes: until this PriorityClass exists
      profile.mapping: [is also the target of "a", is also a source]
      profile.values: reservation.exact
      profile.patch: [metadata.namespace, spec.priority]
    e2e: true

  - name: incompatible QoS and priority classes warn
    state: *classes
    object: {<<: *profile, spec: {<<: *selector, qosClass: BE, priorityClassName: online}}
    warns: {profile.classes: but the profile sets koord-prod}

  - name: the priority-class label takes precedence over the PriorityClass
    state: *classes
    object: {<<: *profile, spec: {<<: *selector, qosClass: BE, priorityClassName: online, labels: {koordinator.sh/priority-class: koord-free}}}

  - name: batch priority without BE warns
    state: *classes
    object: {<<: *profile, spec: {<<: *selector, priorityClassName: offline}}
    warns: {profile.classes: should be BE}

  - name: batch priority needs no qosClass if the selector matches the QoS label
    state: *classes
    object: {<<: *profile, spec: {selector: {matchLabels: {koordinator.sh/qosClass: BE}}, priorityClassName: offline}}

  - name: the pod is assumed to supply what an injected value requires
    object:
      <<: *profile
      spec:
        <<: *selector
        schedulerName: koord-scheduler
        labels: {scheduling.koordinator.sh/operating-mode: Reservation}
        annotations:
          scheduling.koordinator.sh/resource-spec: '{"preferredCPUBindPolicy": "FullPCPUs"}'
          scheduling.koordinator.sh/device-allocate-hint: '{"gpu": {}}'
          scheduling.koordinator.sh/device-joint-allocate: '{"deviceTypes": ["gpu"]}'
          gang.scheduling.koordinator.sh/groups: '["a/b"]'

  - name: values that the patch sets are validated, and values that it removes are not
    object:
      <<: *profile
      spec:
        <<: *selector
        qosClass: lse
        annotations: {scheduling.koordinator.sh/eviction-cost: dear}
        patch:
          metadata: {annotations: {scheduling.koordinator.sh/eviction-cost: null, scheduling.koordinator.sh/device-allocated: '{"gpu": [null]}'}}
          spec: {schedulerName: koord-scheduler}
    denies: {profile.values: "spec.patch.metadata.annotations[scheduling.koordinator.sh/device-allocated][gpu][0]"}
    warns: {profile.values: 'spec.qosClass: "lse"'}
    never_says: [dear]

  - name: an existing violation is ratcheted
    old: {<<: *profile, spec: {<<: *selector, probability: half}}
    change: {spec: {labels: {wave: "2"}}}
    warns: {profile.probability: half}
