define:
  - &parent quota.scheduling.koordinator.sh/parent
  - &weight quota.scheduling.koordinator.sh/shared-weight
  - &namespaces quota.scheduling.koordinator.sh/namespaces
  - &strict quota.scheduling.koordinator.sh/max-strict-check-resource-keys
  - &quota {apiVersion: scheduling.sigs.k8s.io/v1alpha1, kind: ElasticQuota}
  - &name {name: search, namespace: team}
  - &spec {min: {cpu: 3}, max: {cpu: 12, memory: 2048Mi}}
  - &search {<<: *quota, metadata: *name, spec: *spec}
  - &system {<<: *search, metadata: {name: koordinator-system-quota, namespace: team}}
  - &default {<<: *search, metadata: {name: koordinator-default-quota, namespace: team}}
  - &lists-namespaces {<<: *search, metadata: {name: mail, namespace: platform, annotations: {*namespaces : '["dev","qa"]'}}}
  - &in-use {<<: *search, metadata: {<<: *name, annotations: {*strict : '["cpu","pods"]'}}, status: {used: {cpu: 9, memory: 1Gi}}}
  - &min-above-max {<<: *search, spec: {min: {cpu: 13}, max: {cpu: 12, memory: 1Gi}}}
cases:
  - name: changing the system quota is denied
    old: *system
    change: {spec: {max: {cpu: 20}}}
    denies: {quota.builtin: koordinator-system-quota}
    e2e: true
  - name: adding namespaces to the root quota is denied
    old: {<<: *search, metadata: {name: koordinator-root-quota, namespace: team}}
    change: {metadata: {annotations: {*namespaces : '["dev"]'}}}
    denies: {quota.builtin: cannot change}
  - name: rewriting the system quota with equal quantities is admitted
    old: *system
    change: {spec: {min: {cpu: "3"}, max: {cpu: "12", memory: 2Gi}}, status: {used: {cpu: "1"}}}
    passes: [quota.builtin]
  - name: the default quota may change
    old: *default
    change: {spec: {max: {cpu: 20}}}
    passes: [quota.builtin]
  - name: deleting the default quota is denied
    old: *default
    denies: {quota.builtin: cannot be deleted}

  - name: a name that exists in another namespace is denied
    state: [{<<: *search, metadata: {name: search, namespace: platform}}]
    object: *search
    denies: {quota.unique: 'namespace "platform"'}
    e2e: true
  - name: a duplicate name in the same namespace is left to the API server
    state: [*search]
    object: *search
    passes: [quota.unique]
    result: {metadata: {labels: {*parent : koordinator-root-quota}, annotations: {*weight : '{"cpu":"12","memory":"2Gi"}'}}}
  - name: a quota whose name is already duplicated can be updated
    state: [*search, {<<: *search, metadata: {name: search, namespace: platform}}]
    old: *search
    change: {spec: {max: {cpu: 20}}}
    passes: [quota.unique]

  - name: a namespace that another quota lists is denied
    state: [*lists-namespaces]
    object: {<<: *search, metadata: {<<: *name, annotations: {*namespaces : '["prod","qa"]'}}}
    denies: {quota.namespaces: 'Duplicate value: "qa": quota "mail" already lists'}
    never_says: [prod]
    e2e: true
  - name: a quota does not conflict with its own stored namespaces
    state: [*lists-namespaces]
    old: *lists-namespaces
    change: {metadata: {annotations: {*namespaces : '["qa","qa","prod"]'}}}
    passes: [quota.namespaces]
  - name: an existing namespace conflict is ratcheted, and a new one is denied
    state: [*lists-namespaces]
    old: {<<: *search, metadata: {<<: *name, annotations: {*namespaces : '["qa"]'}}}
    change: {metadata: {annotations: {*namespaces : '["dev","qa"]'}}}
    denies: {quota.namespaces: '"dev"'}
    warns: {quota.namespaces: '"qa"'}
  - name: a namespace list that contains a number warns
    state: [*lists-namespaces]
    old: *search
    change: {metadata: {annotations: {*namespaces : '["qa",7]'}}}
    warns: {quota.namespaces: binds no namespace}

  - name: every negative quantity is reported
    object:
      <<: *quota
      metadata: {<<: *name, annotations: {*weight : '{"cpu":"-5"}'}}
      spec: {min: {cpu: -3}, max: {cpu: -2}}
    denies: {quota.non-negative: ["spec.min[cpu]", "spec.max[cpu]", "shared-weight][cpu]"]}
    e2e: true
  - name: a quantity of zero is admitted
    object: {<<: *search, spec: {min: {cpu: 0}, max: {cpu: "0"}}}
    passes: [quota.non-negative, quota.min-le-max]
    result: {metadata: {labels: {*parent : koordinator-root-quota}, annotations: {*weight : '{"cpu":"0"}'}}}
  - name: a malformed max is reported, and not used for defaulting
    object: {<<: *search, spec: {max: {memory: 4GB}}}
    denies: {quota.non-negative: 'spec.max[memory]: Invalid value: "4GB"'}
  - name: a weight that is not JSON is denied
    object: {<<: *search, metadata: {<<: *name, annotations: {*weight : "cpu: 1"}}}
    denies: {quota.non-negative: shared-weight}
  - name: a weight is validated when no other field changes
    old: *min-above-max
    change: {metadata: {annotations: {*weight : '{"cpu":-1}'}}}
    denies: {quota.non-negative: must not be negative}

  - name: a min above max, or without a max, is denied
    object: {<<: *search, spec: {min: {memory: 1Gi, pods: 0}, max: {memory: 1073M}}}
    denies: {quota.min-le-max: ['Invalid value: "1Gi": must not exceed spec.max[memory] (1073M)', "requires spec.max[pods]"]}
    e2e: true
  - name: min and max are compared by value
    object: {<<: *search, spec: {min: {cpu: 12000m}, max: {cpu: 12}}}
    passes: [quota.min-le-max]
    result: {metadata: {labels: {*parent : koordinator-root-quota}, annotations: {*weight : '{"cpu":"12"}'}}}
  - name: an existing min above max is ratcheted
    old: *min-above-max
    change: {spec: {max: {memory: 2Gi}}}
    warns: {quota.min-le-max: "spec.min[cpu]"}
  - name: lowering max further below min is denied
    old: *min-above-max
    change: {spec: {max: {cpu: 11}}}
    denies: {quota.min-le-max: "spec.max[cpu] (11)"}
  - name: a status update of an invalid quota is not validated
    old: *min-above-max
    change: {status: {used: {cpu: 1}}, metadata: {annotations: {quota.scheduling.koordinator.sh/request: '{"cpu":"1"}'}}}
    passes: [quota.min-le-max]

  - name: a strictly checked max below the usage is denied
    old: *in-use
    change: {spec: {max: {cpu: 8999m}}}
    denies: {quota.max-ge-used: "at least status.used[cpu] (9)"}
    e2e: true
  - name: removing a strictly checked max that is in use is denied
    old: *in-use
    change: {spec: {min: null, max: {cpu: null}}}
    denies: {quota.max-ge-used: "spec.max[cpu]: Required value: "}
  - name: only resources that are strictly checked and in use limit max
    old: *in-use
    change: {spec: {max: {cpu: 9, memory: 1Mi}}}
    passes: [quota.max-ge-used]
  - name: a malformed list of strict keys is denied when no other field changes
    old: *search
    change: {metadata: {annotations: {*strict : '{"cpu":true}'}}}
    denies: {quota.max-ge-used: must be a list}
