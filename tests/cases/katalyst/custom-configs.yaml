define:
  - &api {apiVersion: config.katalyst.kubewharf.io/v1alpha1, metadata: {name: example, namespace: team}}
  - &kcc {<<: *api, kind: KatalystCustomConfig}
  - &qos {group: config.katalyst.kubewharf.io, version: v1alpha1, resource: adminqosconfigurations}
  - &irq {<<: *qos, resource: irqtuningconfigurations}
  - &current
    <<: *kcc
    spec:
      targetType: *qos
      nodeLabelSelectorAllowedKeyList: [{priority: 0, keyList: [tier, site]}, {priority: 3, keyList: [trial]}]
  - &target {<<: *api, kind: AdminQoSConfiguration}
  - &gold {<<: *target, metadata: {name: gold, namespace: ops}, spec: {nodeLabelSelector: tier=gold, config: {}}}
  - &trial {<<: *target, metadata: {name: trial, namespace: ops}, spec: {nodeLabelSelector: trial, priority: 3, config: {}}}
  - &definition
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: adminqosconfigurations.config.katalyst.kubewharf.io}
    spec: {versions: [{name: v1alpha1, served: true}, {name: v1alpha0, served: false}]}
cases:
  - name: a KCC of a served kind that lists the keys of its targets is admitted
    state: [*definition, *gold, *trial, {<<: *kcc, metadata: {name: irq, namespace: team}, spec: {targetType: *irq}}]
    object: *current
    passes: [kcc.field, kcc.group, kcc.type-empty, kcc.type-unknown, kcc.duplicate, kcc.priority-duplicate, kcc.keys,
             kcc.strands-targets]

  - name: every KCC violation is reported
    object:
      <<: *kcc
      spec:
        targetType: {group: batch, version: "", resource: ""}
        nodeLabelSelectorAllowedKeyList:
          - {priority: 2, keyList: []}
          - {priority: 2, keyList: [site, tier=gold]}
          - {priority: high, keyList: [site]}
    denies:
      kcc.field: "[2].priority: Invalid value: \"high\""
      kcc.group: 'spec.targetType.group: Invalid value: "batch"'
      kcc.type-empty: ["targetType.version: Required value", "targetType.resource: Required value"]
      kcc.priority-duplicate: "[1].priority: Invalid value: 2"
    warns: {kcc.keys: ["[0].keyList: []", '[1].keyList[1]: "tier=gold"']}
    e2e: true

  - name: a KCC may target a group that the flag adds
    flags: ["--katalyst-config-groups=tuning.example.com"]
    object: {<<: *kcc, spec: {targetType: {group: tuning.example.com, version: v1, resource: fans}}}
    passes: [kcc.group]

  - name: a kind without a CRD warns
    state: [*definition]
    object: {<<: *kcc, spec: {targetType: {<<: *qos, resource: ../secrets}}}
    warns: {kcc.type-unknown: 'spec.targetType.resource: "../secrets"'}

  - name: a version that is not served warns
    state: [*definition]
    object: {<<: *kcc, spec: {targetType: {<<: *qos, version: v1alpha0}}}
    warns: {kcc.type-unknown: 'spec.targetType.version: "v1alpha0"'}

  - name: a second KCC for a kind is denied in any namespace
    state: [{<<: *current, metadata: {name: example, namespace: ops}}]
    object: *current
    denies: {kcc.duplicate: ops/example}
    e2e: true

  - name: a second KCC only warns while the first is terminating
    state: [{<<: *current, metadata: {name: old, namespace: ops, deletionTimestamp: "2020-01-01T00:00:00Z"}}]
    object: *current
    warns: {kcc.duplicate: "ops/old; neither KCC works until"}

  - name: an update may not remove a key or a priority in use
    state: [*current, *gold, *trial]
    old: *current
    change: {spec: {nodeLabelSelectorAllowedKeyList: [{priority: 0, keyList: [site]}]}}
    denies:
      kcc.strands-targets: ['"tier": this key of priority 0 is not listed, but target ops/gold', "3: this priority is not listed, but target ops/trial"]
    e2e: true

  - name: an update may remove keys that only a terminating target uses
    state: [*current, {<<: *gold, metadata: {name: gold, namespace: ops, deletionTimestamp: "2020-01-01T00:00:00Z"}}]
    old: *current
    change: {spec: {nodeLabelSelectorAllowedKeyList: null}}
    passes: [kcc.strands-targets, kcc.retarget, kcc.duplicate]

  - name: an update that adds the priority of a target but not its key warns
    state: [*trial]
    old: {<<: *kcc, spec: {targetType: *qos}}
    change: {spec: {nodeLabelSelectorAllowedKeyList: [{priority: 3, keyList: [site]}]}}
    warns: {kcc.strands-targets: ops/trial}

  - name: a new KCC that lacks the priority of an existing target warns
    state: [*gold]
    object: {<<: *kcc, spec: {targetType: *qos}}
    warns: {kcc.strands-targets: ops/gold}

  - name: changing the target type warns about the targets of the old type
    state: [*gold, *trial]
    old: *current
    change: {spec: {targetType: *irq}}
    warns: {kcc.retarget: ops/gold and 1 more}

  - name: deleting a KCC in use warns
    state: [*gold]
    old: *current
    warns: {kcc.delete-in-use: ops/gold}
    e2e: true

  - name: deleting a KCC whose kind has no targets passes
    state: [*gold]
    old: {<<: *kcc, spec: {targetType: *irq}}
    passes: [kcc.delete-in-use]
