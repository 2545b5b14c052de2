define:
  - &api {apiVersion: config.katalyst.kubewharf.io/v1alpha1, metadata: {name: example, namespace: team}}
  - &type {group: config.katalyst.kubewharf.io, version: v1alpha1, resource: irqtuningconfigurations}
  - &keys [{priority: 0, keyList: [tier, site, cores]}, {priority: -2, keyList: [tier]}]
  - &kcc {<<: *api, kind: KatalystCustomConfig, spec: {targetType: *type, nodeLabelSelectorAllowedKeyList: *keys}}
  - &irq {<<: *api, kind: IRQTuningConfiguration}
  - &peer {<<: *irq, metadata: {name: peer, namespace: ops}}
  - &gold {<<: *peer, spec: {nodeLabelSelector: tier=gold}}
  - &ephemeral {ephemeralSelector: {nodeNames: [node-a, node-b], lastDuration: 1h}}
  - &created-in-2020 {name: peer, namespace: ops, creationTimestamp: "2020-01-01T00:00:00Z"}
  - &group {<<: *api, kind: StrategyGroup, spec: {}}
cases:
  - name: a selector does not conflict with disjoint selectors, other priorities or other kinds
    state:
      - *kcc
      - *gold
      - {<<: *irq, metadata: {name: lower, namespace: ops}, spec: {nodeLabelSelector: tier, priority: -2}}
      - {<<: *irq, metadata: {name: broken, namespace: ops}, spec: {nodeLabelSelector: "tier in"}}
      - {<<: *peer, kind: AuthConfiguration, spec: {nodeLabelSelector: site}}
    object: {<<: *irq, spec: {nodeLabelSelector: "tier notin (gold),cores>8", ephemeralSelector: {nodeNames: []}}}
    passes: [kcc.target-field, kcc.target-both, kcc.target-selector, kcc.target-selector-trivial, kcc.target-no-kcc,
             kcc.target-priority, kcc.target-key, kcc.target-overlap, kcc.target-overlap-assumed]

  - name: a global target does not conflict with a terminating one
    state: [*kcc, {<<: *irq, metadata: {name: peer, namespace: ops, deletionTimestamp: "2020-01-01T00:00:00Z"}, spec: {}}]
    object: {<<: *irq, spec: {priority: 0}}
    passes: [kcc.target-global, kcc.target-priority-unused]

  - name: node names do not conflict with an expired target
    state: [*kcc, {<<: *irq, metadata: *created-in-2020, spec: *ephemeral}]
    object: {<<: *irq, spec: *ephemeral}
    passes: [kcc.target-nodes, kcc.target-duration]

  - name: every target violation is reported
    state: [*kcc, {<<: *peer, spec: *ephemeral}]
    object:
      <<: *irq
      spec: {nodeLabelSelector: "tier=gold,", priority: 9, ephemeralSelector: {nodeNames: [node-c, node-b, 7], lastDuration: 2d}}
    denies:
      kcc.target-field: "nodeNames[2]: must be a string"
      kcc.target-both: must not be set together with
      kcc.target-selector: a term is empty
      kcc.target-duration: 'lastDuration: Invalid value: "2d"'
      kcc.target-priority: ["Invalid value: 9", team/example, "[-2, 0]"]
      kcc.target-nodes: 'nodeNames[1]: Invalid value: "node-b": is also listed by ops/peer'
    e2e: true

  - name: nodeNames requires lastDuration
    state: [*kcc]
    object: {<<: *irq, spec: {ephemeralSelector: {nodeNames: [node-a]}}}
    denies: {kcc.target-duration: "lastDuration: Required value"}

  - name: lastDuration requires nodeNames, and must be positive
    state: [*kcc]
    object: {<<: *irq, spec: {ephemeralSelector: {lastDuration: -5m}}}
    denies: {kcc.target-duration: ["nodeNames: Required value", must be a positive duration]}

  - name: an updated lastDuration is measured from creationTimestamp
    state: [*kcc]
    old: {<<: *irq, metadata: *created-in-2020, spec: *ephemeral}
    change: {spec: {ephemeralSelector: {lastDuration: 48h}}}
    warns: {kcc.target-expired: 48h}

  - name: the maximum duration does not overflow the expiry
    state: [*kcc]
    old: {<<: *irq, metadata: *created-in-2020, spec: *ephemeral}
    change: {spec: {ephemeralSelector: {lastDuration: 2562047h}}}
    passes: [kcc.target-expired]

  - name: a whitespace selector matches every node, and is not a global target
    state: [*kcc, {<<: *peer, spec: {}}]
    object: {<<: *irq, spec: {nodeLabelSelector: " "}}
    warns: {kcc.target-selector-trivial: selects every node}

  - name: an unsatisfiable selector warns
    state: [*kcc]
    object: {<<: *irq, spec: {nodeLabelSelector: "cores<0"}}
    warns: {kcc.target-selector-trivial: cannot match any node}

  - name: a second global target is denied, and its unused priority warns
    state: [*kcc, {<<: *peer, spec: {}}]
    object: {<<: *irq, spec: {priority: 5}}
    denies: {kcc.target-global: ["Forbidden: ops/peer", delete the old one first]}
    warns: {kcc.target-priority-unused: "spec.priority: 5"}
    e2e: true

  - name: real overlaps are denied with example labels, and assumed overlaps under their own rule
    state:
      - *kcc
      - {<<: *peer, spec: {nodeLabelSelector: "cores>15,tier"}}
      - {<<: *irq, metadata: {name: small, namespace: ops}, spec: {nodeLabelSelector: cores<8}}
    object: {<<: *irq, spec: {nodeLabelSelector: "cores>9,cores<17,cores!=16,!site,row in (r2,r1)"}}
    denies:
      kcc.target-overlap: [ops/peer, "a node labelled cores=016,row=r1,tier=any matches both"]
      kcc.target-overlap-assumed: is disjoint from ops/small
      kcc.target-key: ['Invalid value: "row"', in a separate apply]
    e2e: true

  - name: two exclusions overlap on a node with no labels
    state: [*kcc, {<<: *peer, spec: {nodeLabelSelector: tier!=gold}}]
    object: {<<: *irq, spec: {nodeLabelSelector: "!site"}}
    denies: {kcc.target-overlap: a node with none of their labels}

  - name: without a KCC, overlaps are validated and keys are not
    state: [{<<: *gold, spec: {nodeLabelSelector: row=r1, priority: 4}}]
    object: {<<: *irq, spec: {nodeLabelSelector: row, priority: 4}}
    denies: {kcc.target-overlap: row=r1}
    warns: {kcc.target-no-kcc: no KatalystCustomConfig names irqtuningconfigurations}

  - name: two KCCs for the kind warn
    state: [*kcc, {<<: *kcc, metadata: {name: twin, namespace: ops}}]
    object: {<<: *irq, spec: {nodeLabelSelector: row}}
    warns: {kcc.target-no-kcc: "ops/twin, team/example"}

  - name: an existing overlap is ratcheted
    state: [*kcc, *gold]
    old: {<<: *irq, spec: {nodeLabelSelector: site}}
    change: {spec: {paused: true}}
    warns: {kcc.target-overlap: ops/peer}

  - name: an overlap at a new priority is not ratcheted by one at the old priority
    state: [*kcc, *gold, {<<: *irq, metadata: {name: lower, namespace: ops}, spec: {nodeLabelSelector: tier, priority: -2}}]
    old: {<<: *irq, spec: {nodeLabelSelector: tier}}
    change: {spec: {priority: -2}}
    denies: {kcc.target-overlap: ops/lower}

  - name: an update that does not change the spec is not validated
    state: [*kcc, *gold]
    old: {<<: *irq, spec: {nodeLabelSelector: site}}
    change: {metadata: {finalizers: [example.com/keep]}}

  - name: a terminating target is not validated
    old: {<<: *irq, metadata: {name: example, namespace: team, deletionTimestamp: "2020-01-01T00:00:00Z"}, spec: {}}
    change: {spec: {nodeLabelSelector: "=="}}

  - name: a CustomNodeConfig is not a target
    state: [{<<: *api, kind: CustomNodeConfig, metadata: {name: node-a}, spec: {}}]
    object: {<<: *api, kind: CustomNodeConfig, metadata: {name: node-b}, spec: {}}
    e2e: true

  - name: StrategyGroups without a KCC are not targets
    state: [{<<: *group, metadata: {name: peer, namespace: ops}}]
    object: *group

  - name: StrategyGroups with a KCC are targets
    state: [{<<: *kcc, spec: {targetType: {<<: *type, resource: strategygroups}}}, {<<: *group, metadata: {name: peer, namespace: ops}}]
    object: *group
    denies: {kcc.target-global: ops/peer}

  - name: the kinds of a group that the flag adds are targets
    flags: ["--katalyst-config-groups=config.katalyst.kubewharf.io,tuning.example.com"]
    state:
      - {<<: *kcc, spec: {targetType: {group: tuning.example.com, version: v1, resource: fans}}}
      - {<<: *peer, apiVersion: tuning.example.com/v1, kind: Fan, spec: {}}
    object: {<<: *api, apiVersion: tuning.example.com/v1, kind: Fan, spec: {}}
    denies: {kcc.target-global: ops/peer}
