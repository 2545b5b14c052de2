define:
  - &qos koordinator.sh/qosClass
  - &priority koordinator.sh/priority-class
  - &quota quota.scheduling.koordinator.sh/name
  - &flags
    - --plugins=class-entitlements,*
    - >-
      --class-entitlements=[
      {namespaceSelector: {}, qosClasses: [LS, BE], priorityClasses: [koord-batch], priorityClassNames: [cheap]},
      {namespaceSelector: {matchLabels: {tier: gold}}, qosClasses: [LSR], priorityClasses: ['*'], elasticQuotas: [gold]}]
  - &gold {apiVersion: v1, kind: Namespace, metadata: {name: team, labels: {tier: gold}}}
  - &class {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass}
  - &urgent {<<: *class, metadata: {name: urgent}, value: 9100}
  - &own-quota {apiVersion: scheduling.sigs.k8s.io/v1alpha1, kind: ElasticQuota, metadata: {name: team, namespace: team}}
  - &plain {metadata: {name: example}}
  - &system {metadata: {labels: {*qos : SYSTEM}}}
  - &mirror {metadata: {labels: {*qos : SYSTEM}, annotations: {kubernetes.io/config.mirror: f00d}}, spec: {nodeName: host-1}}
cases:
  - name: without the plugin any pod may claim anything
    object: {metadata: {labels: {*qos : SYSTEM, *priority : koord-prod, *quota : gold}}}
  - name: a pod that claims nothing needs no entitlement
    flags: ["--plugins=class-entitlements,*"]
    object: *plain
    e2e: true
  - name: a namespace that no entry selects may claim nothing
    flags: ["--plugins=class-entitlements,*"]
    object: *system
    denies: {entitlement.qos: 'namespace "team" may use no QoS classes'}
  - name: a denial lists the allowed QoS classes
    flags: *flags
    object: *system
    denies: {entitlement.qos: '"SYSTEM": namespace "team" may use only these QoS classes: BE, LS'}
    e2e: true
  - name: a namespace gets the union of the entries that select it
    flags: *flags
    state: [*gold]
    object: {metadata: {labels: {*qos : LS, *priority : koord-prod, *quota : gold}}}
    passes: [entitlement.qos, entitlement.priority, entitlement.quota]
    e2e: true
  - name: a wildcard in one list grants nothing in another
    flags: *flags
    state: [*gold]
    object: *system
    denies: {entitlement.qos: "BE, LS, LSR"}
  - name: the priority label is a claim
    flags: *flags
    object: {metadata: {labels: {*priority : koord-prod}}}
    denies: {entitlement.priority: 'priority-class]: Invalid value: "koord-prod"'}
    e2e: true
  - name: a PriorityClass that is denied by name and by value gives one error
    flags: *flags
    state: [*urgent]
    object: {spec: {priorityClassName: urgent, priority: 9100}}
    denies: {entitlement.priority-class-name: 'spec.priorityClassName: Invalid value: "urgent": namespace "team" may use only these PriorityClasses: cheap'}
    e2e: true
  - name: a lenient rule for the name does not exempt the priority value
    flags: ["--plugins=class-entitlements,*", --rule=entitlement.priority-class-name=warn]
    object: {spec: {priorityClassName: urgent, priority: 9100}}
    denies: {entitlement.priority: spec.priority}
    warns: {entitlement.priority-class-name: urgent}
  - name: an allowed PriorityClass with a value in another class is denied
    flags: *flags
    object: {spec: {priorityClassName: cheap, priority: 9100}}
    denies: {entitlement.priority: 'spec.priority: Invalid value: "koord-prod"'}
  - name: a denied label and a denied PriorityClass give one error each
    flags: *flags
    object: {metadata: {labels: {*priority : koord-prod}}, spec: {priorityClassName: urgent, priority: 9100}}
    denies: {entitlement.priority: "priority-class]", entitlement.priority-class-name: urgent}
  - name: an allowed label does not exempt the PriorityClass
    flags: *flags
    object: {metadata: {labels: {*priority : koord-batch}}, spec: {priorityClassName: urgent, priority: 9100}}
    denies: {entitlement.priority-class-name: urgent}
  - name: an allowed PriorityClass passes
    flags: *flags
    object: {spec: {priorityClassName: cheap, priority: 5100}}
    passes: [entitlement.priority-class-name]
  - name: a class that a profile sets is denied with the profile's name
    flags: *flags
    state:
      - apiVersion: config.koordinator.sh/v1alpha1
        kind: ClusterColocationProfile
        metadata: {name: daemons}
        spec: {selector: {matchLabels: {role: daemon}}, qosClass: SYSTEM}
    object: {metadata: {labels: {role: daemon}}}
    denies: {entitlement.qos: [SYSTEM, 'mutated by ClusterColocationProfile "daemons"']}
    e2e: true

  - name: another team's quota is denied
    flags: *flags
    state: [*own-quota]
    object: {metadata: {labels: {*quota : gold}}}
    denies: {entitlement.quota: "may use only these ElasticQuotas: team"}
    e2e: true
  - name: a pod may reference the quota of its namespace
    flags: *flags
    state: [*own-quota]
    object: {metadata: {labels: {*quota : team}}}
  - name: the default quota is denied if the namespace has a quota
    flags: *flags
    state: [*own-quota]
    object: {metadata: {labels: {*quota : koordinator-default-quota}}}
    denies: {entitlement.quota: ""}
  - name: with quota-by-label-only a namespace has no implicit quota
    flags: ["--plugins=class-entitlements,*", --quota-by-label-only=true]
    state: [*own-quota]
    object: {metadata: {labels: {*quota : team}}}
    denies: {entitlement.quota: may use no ElasticQuotas}

  - name: relabelling a running pod into a quota is denied
    flags: *flags
    old: *plain
    change: {metadata: {labels: {*quota : gold}}}
    denies: {entitlement.quota: gold}
    e2e: true
  - name: a status update that changes the classes is denied
    flags: *flags
    old: *plain
    change: {metadata: {labels: {*qos : LSR, *priority : koord-prod}}}
    subresource: status
    denies: {entitlement.qos: LSR, entitlement.priority: koord-prod}
    e2e: true
  - name: removing a label that overrides spec.priority is a claim
    flags: *flags
    state: [*urgent]
    old: {metadata: {labels: {*priority : ""}}, spec: {priorityClassName: urgent, priority: 9100}}
    change: {metadata: {labels: null}}
    subresource: status
    denies: {entitlement.priority: spec.priority}
    e2e: true
  - name: an update that changes no claim is admitted
    flags: *flags
    old: *system
    change: {metadata: {labels: {track: stable}}}

  - name: the mirror annotation does not exempt a tenant
    flags: *flags
    object: *mirror
    denies: {entitlement.qos: SYSTEM}
    e2e: true
  - name: a kubelet's mirror pod only warns
    flags: *flags
    object: *mirror
    user: {username: "system:node:host-1", groups: ["system:nodes"]}
    warns: {entitlement.qos: SYSTEM}
