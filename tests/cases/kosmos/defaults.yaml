define:
  - &sla {apiVersion: systemautoscaler.polimi.it/v1beta1, kind: ServiceLevelAgreement, metadata: {name: fast, namespace: team}}
  - &sla-spec
    metric: {responseTime: 150m}
    defaultResources: {cpu: 500m, memory: 1G, ephemeral-storage: 1Gi}
    maxResources: {cpu: 100m}
    service: {selector: {matchLabels: {tier: front}}, container: app}
  - &fast {<<: *sla, spec: *sla-spec}
  - &cart
    apiVersion: v1
    kind: Service
    metadata: {name: cart, namespace: team, labels: {tier: front}}
    spec: {clusterIP: None, selector: {app: cart, track: stable}}
  - &selected {labels: {app: cart, track: stable}}
  - &quantities {cpu: 500m, memory: 1G, ephemeral-storage: null}
cases:
  - name: the tracked container gets the default cpu and memory, unclamped
    state: [*fast, *cart]
    object: {metadata: *selected, spec: {containers: [{name: proxy}, {name: app}]}}
    result: {spec: {containers: [{resources: {requests: null}}, {resources: {requests: *quantities, limits: *quantities}}]}}
    e2e: true

  - name: an explicit zero request is not defaulted
    state: [*fast, *cart]
    object: {metadata: *selected, spec: {containers: [{name: proxy}, {name: app, resources: {requests: {cpu: "0"}}}]}}

  - name: a pod with pod-level resources gets no defaults
    state: [*fast, *cart]
    object: {metadata: *selected, spec: {resources: {limits: {cpu: "1"}}}}

  - name: an init container of the tracked name gets no defaults
    state: [*fast, *cart]
    object: {metadata: *selected, spec: {initContainers: [{name: app}], containers: [{name: web}]}}

  - name: a pod must have every label that the Service selects
    state: [*fast, *cart]
    object: {metadata: {labels: {app: cart}}}

  - name: a Service without a selector selects no pod
    state: [*fast, {<<: *cart, spec: {clusterIP: None}}]
    object: {metadata: *selected}

  - name: the first SLA by name applies, across Services
    state:
      - *fast
      - *cart
      - {<<: *cart, metadata: {name: checkout, namespace: team, labels: {tier: pay}}}
      - <<: *sla
        metadata: {name: careful, namespace: team}
        spec: {<<: *sla-spec, defaultResources: {cpu: 2}, service: {selector: {matchLabels: {tier: pay}}, container: app}}
    object: {metadata: *selected}
    result: {spec: {containers: [{resources: {requests: {cpu: "2", memory: null}, limits: {cpu: "2", memory: null}}}]}}

  - name: the first SLA applies even if it has no defaults
    state: [*fast, *cart, {<<: *sla, metadata: {name: bare, namespace: team}, spec: {<<: *sla-spec, defaultResources: {}}}]
    object: {metadata: *selected}

  - name: an SLA with an invalid selector selects nothing
    state:
      - *cart
      - {<<: *sla, spec: {<<: *sla-spec, service: {selector: {matchExpressions: [{key: size, operator: NotIn}]}, container: app}}}
    object: {metadata: *selected}
