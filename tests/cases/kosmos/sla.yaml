define:
  - &sla {apiVersion: systemautoscaler.polimi.it/v1beta1, kind: ServiceLevelAgreement, metadata: {name: fast, namespace: team}}
  - &sla-spec
    metric: {responseTime: 150m}
    defaultResources: {cpu: 500m, memory: 256Mi}
    service: {selector: {matchLabels: {tier: front}}, container: app}
  - &service {apiVersion: v1, kind: Service, metadata: {name: cart, namespace: team, labels: {tier: front}}, spec: {clusterIP: None}}
cases:
  - name: an SLA with boundary values is admitted without warnings
    object:
      <<: *sla
      spec:
        <<: *sla-spec
        metric: {responseTime: 1n}
        recommenderLogic: adaptiveGainControl
        minResources: {cpu: "0.5", memory: 0}
        maxResources: {cpu: 500m, memory: 268435456}
        minReplicas: 0
        maxReplicas: 0
        service: {selector: {}, container: app}
    passes: [sla.response-time, sla.logic, sla.bounds, sla.default-in-bounds, sla.replicas, sla.service]
    e2e: true

  - name: every SLA violation is reported
    object:
      <<: *sla
      spec:
        metric: {responseTime: 0}
        defaultResources: {cpu: -1}
        minResources: {memory: 2Gi}
        maxResources: {cpu: 0, memory: 2G}
        minReplicas: 4
        maxReplicas: 3
        service: {selector: {matchExpressions: [{key: tier, operator: Near}]}, container: ""}
    denies:
      sla.response-time: must be a positive quantity
      sla.bounds: ["spec.defaultResources[cpu]", "spec.maxResources[cpu]", "must not exceed spec.maxResources[memory] (2G)"]
      sla.replicas: must not exceed maxReplicas (3)
      sla.service: ['operator "Near"', spec.service.container]
    e2e: true

  - name: a fractional exponent is not a quantity
    object: {<<: *sla, spec: {<<: *sla-spec, metric: {responseTime: "1e1.5"}, minResources: {cpu: "2e0.5"}}}
    denies: {sla.response-time: 1e1.5, sla.bounds: 2e0.5}

  - name: an SLA requires a response time and a selector
    object: {<<: *sla, spec: {<<: *sla-spec, metric: {}, service: {container: app}}}
    denies: {sla.response-time: spec.metric.responseTime, sla.service: "{} selects every Service"}

  - name: a selector value that is not a string is denied, and does not fail the review
    object: {<<: *sla, spec: {<<: *sla-spec, service: {selector: {matchLabels: {public: true}}, container: app}}}
    denies: {sla.service: must be a string}

  - name: minReplicas must not exceed the default maxReplicas
    object: {<<: *sla, spec: {<<: *sla-spec, minReplicas: 250}}
    denies: {sla.replicas: maxReplicas (100)}

  - name: replica counts must be non-negative integers
    object: {<<: *sla, spec: {<<: *sla-spec, minReplicas: few, maxReplicas: -2}}
    denies: {sla.replicas: [spec.minReplicas, spec.maxReplicas]}

  - name: a misspelled recommenderLogic gets a suggestion
    object: {<<: *sla, spec: {<<: *sla-spec, recommenderLogic: adaptiveGainContol}}
    warns: {sla.logic: did you mean "adaptiveGainControl"}

  - name: the spelling in the API reference of KOSMOS passes
    object: {<<: *sla, spec: {<<: *sla-spec, recommenderLogic: fixed_gain_control}}
    passes: [sla.logic]

  - name: defaults outside the bounds warn
    object: {<<: *sla, spec: {<<: *sla-spec, minResources: {cpu: 1}, maxResources: {memory: 100Mi}}}
    warns: {sla.default-in-bounds: ["below spec.minResources[cpu] (1)", "above spec.maxResources[memory] (100Mi)"]}

  - name: resources other than cpu and memory are ignored
    object: {<<: *sla, spec: {<<: *sla-spec, defaultResources: {ephemeral-storage: -1}, maxResources: {example.com/fpga: 0}}}
    warns: {sla.default-in-bounds: has no cpu or memory}

  - name: an overlap names the other SLA, the Service and the SLA that applies
    state: [*service, {<<: *sla, metadata: {name: basic, namespace: team}, spec: *sla-spec}]
    object: {<<: *sla, spec: *sla-spec}
    warns: {sla.overlap: "basic also selects Service cart, and only basic applies"}
    e2e: true

  - name: an SLA overlaps neither itself, nor one of another namespace, nor one with an invalid selector
    state:
      - *service
      - {<<: *sla, spec: *sla-spec}
      - {<<: *sla, metadata: {name: basic, namespace: elsewhere}, spec: *sla-spec}
      - <<: *sla
        metadata: {name: broken, namespace: team}
        spec: {<<: *sla-spec, service: {selector: {matchExpressions: [{key: size, operator: NotIn}]}, container: app}}
    old: {<<: *sla, spec: *sla-spec}
    change: {spec: {maxReplicas: 7}}
    passes: [sla.overlap]

  - name: an existing violation is ratcheted
    old: {<<: *sla, spec: {<<: *sla-spec, maxResources: {cpu: 0}}}
    change: {spec: {maxReplicas: 7}}
    warns: {sla.bounds: must be positive}
