define:
  - &invalid {key: zone, operator: In}
  - &profile
    apiVersion: config.koordinator.sh/v1alpha1
    kind: ClusterColocationProfile
    metadata: {name: example}
    spec: {selector: {matchExpressions: [*invalid, {key: team, operator: In, values: [a b]}]}}
  - &slo {apiVersion: v1, kind: ConfigMap, metadata: {name: slo-controller-config, namespace: koordinator-system}}
  - &katalyst {apiVersion: config.katalyst.kubewharf.io/v1alpha1, metadata: {name: example, namespace: team}}
  - &kcc
    <<: *katalyst
    kind: KatalystCustomConfig
    spec:
      targetType: {group: config.katalyst.kubewharf.io, version: v1alpha1, resource: irqtuningconfigurations}
      nodeLabelSelectorAllowedKeyList: [{priority: 0, keyList: [tier]}]
  - &irq {<<: *katalyst, kind: IRQTuningConfiguration}
  - &affinity scheduling.koordinator.sh/reservation-affinity
cases:
  - name: a profile's invalid terms only warn when other terms and values change
    old: *profile
    change:
      spec:
        selector:
          matchLabels: {app: web}
          matchExpressions: [{key: tier, operator: Exists}, {key: team, operator: In, values: [c, a b]}, *invalid]
    warns: {profile.selector: ['spec.selector.matchExpressions[2]: Invalid value: key "zone" needs values', 'value "a b"']}

  - name: a new invalid term or value is denied beside an old one
    old: *profile
    change:
      spec: {selector: {matchExpressions: [*invalid, {key: rack, operator: In}, {key: team, operator: In, values: [a b, c d]}]}}
    denies: {profile.selector: ['key "rack"', 'value "c d"']}
    warns: {profile.selector: ['key "zone"', 'value "a b"']}

  - name: an SLO entry's invalid label only warns when another label is added
    old: {<<: *slo, data: {cpu-burst-config: '{"nodeStrategies": [{"nodeSelector": {"matchLabels": {"a b": "c"}}}]}'}}
    change: {data: {cpu-burst-config: '{"nodeStrategies": [{"nodeSelector": {"matchLabels": {"d": "e", "a b": "c"}}}]}'}}
    warns: {slo.selector: "matchLabels[a b]"}

  - name: an invalid value in a reservation affinity only warns when another value is added
    old:
      metadata:
        annotations:
          *affinity : '{"requiredDuringSchedulingIgnoredDuringExecution": {"reservationSelectorTerms": [{"matchExpressions":
            [{"key": "a", "operator": "In", "values": ["b c"]}]}]}}'
      spec: {schedulerName: koord-scheduler}
    change:
      metadata:
        annotations:
          *affinity : '{"requiredDuringSchedulingIgnoredDuringExecution": {"reservationSelectorTerms": [{"matchExpressions":
            [{"key": "a", "operator": "In", "values": ["d", "b c"]}]}]}}'
    warns: {reservation.affinity: 'value "b c"'}

  - name: an SLA's invalid term only warns when a label is added
    old:
      apiVersion: systemautoscaler.polimi.it/v1beta1
      kind: ServiceLevelAgreement
      metadata: {name: fast, namespace: team}
      spec:
        metric: {responseTime: 150m}
        defaultResources: {cpu: 500m, memory: 256Mi}
        service: {selector: {matchExpressions: [*invalid]}, container: app}
    change: {spec: {service: {selector: {matchLabels: {tier: front}}}}}
    warns: {sla.service: 'key "zone"'}

  - name: a target's unlisted key only warns, and a new one is denied
    state: [*kcc]
    old: {<<: *irq, spec: {nodeLabelSelector: row=r1}}
    change: {spec: {nodeLabelSelector: "row=r1,tier=gold,rack=r2"}}
    denies: {kcc.target-key: '"rack"'}
    warns: {kcc.target-key: '"row"'}

  - name: a target's malformed term only warns, and a new one is denied
    state: [*kcc]
    old: {<<: *irq, spec: {nodeLabelSelector: tier in gold}}
    change: {spec: {nodeLabelSelector: "tier notin (a,b), tier in gold,tier in (c,d"}}
    denies: {kcc.target-selector: '"tier in (c,d"'}
    warns: {kcc.target-selector: '"tier in gold"'}

  - name: an IHPA's unsupported target kind only warns when the name changes
    old:
      apiVersion: autoscaling.katalyst.kubewharf.io/v1alpha2
      kind: IntelligentHorizontalPodAutoscaler
      metadata: {name: example, namespace: team}
      spec: {autoscaler: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: DaemonSet, name: a}}}
    change: {spec: {autoscaler: {scaleTargetRef: {name: b}}}}
    warns: {ihpa.target: scaleTargetRef.kind}
