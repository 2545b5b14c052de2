define:
  - &sla
    apiVersion: systemautoscaler.polimi.it/v1beta1
    kind: ServiceLevelAgreement
    metadata: {name: fast, namespace: team}
    spec: {metric: {responseTime: 150m}, defaultResources: {cpu: 500m}, service: {selector: {}, container: app}}
  - &service {apiVersion: v1, kind: Service, metadata: {name: cart, namespace: team}, spec: {clusterIP: None, selector: {app: cart}}}
  - &range {apiVersion: v1, kind: LimitRange, metadata: {name: limits, namespace: team}}
  - &spec {containers: [{name: app}, {name: proxy, resources: {requests: {cpu: "1"}, limits: {cpu: "1"}}}]}
  - &pod {metadata: {labels: {app: cart}}, spec: *spec}
cases:
  - name: defaults at the pod max are applied, even with empty pod-level resources
    state: [*sla, *service, {<<: *range, spec: {limits: [{type: Pod, max: {cpu: 1500m}}]}}]
    object: {<<: *pod, spec: {<<: *spec, resources: {}}}
    passes: [sla.defaults-skipped]
    result: {spec: {containers: [{resources: {requests: {cpu: 500m}, limits: {cpu: 500m}}}, {}]}}

  - name: defaults above the pod max are not applied
    state: [*sla, *service, {<<: *range, spec: {limits: [{type: Pod, max: {cpu: 1499m}}]}}]
    object: *pod
    warns: {sla.defaults-skipped: [ServiceLevelAgreement fast, max of 1499m in LimitRange limits]}

  - name: fractional defaults are not applied to an LSE pod
    state: [*sla, *service]
    object: {<<: *pod, metadata: {labels: {app: cart, koordinator.sh/qosClass: LSE}}}
    warns: {sla.defaults-skipped: would request 1500m CPUs}
    result: {metadata: {annotations: {scheduling.koordinator.sh/resource-spec: '{"preferredCPUBindPolicy":"Default"}'}}}

  - name: defaults are not applied if a quota would then require another resource
    state:
      - *sla
      - *service
      - {apiVersion: v1, kind: ResourceQuota, metadata: {name: sized, namespace: team}, spec: {scopes: [NotBestEffort], hard: {cpu: "9", limits.memory: 9Gi}}}
    object: {metadata: {labels: {app: cart}}}
    warns: {sla.defaults-skipped: ResourceQuota sized would require limits.memory}

  - name: defaults are not applied to a matched batch pod that is not BE
    state: [*sla, *service, {apiVersion: config.koordinator.sh/v1alpha1, kind: ClusterColocationProfile, metadata: {name: any}, spec: {}}]
    object: {metadata: {labels: {app: cart, koordinator.sh/priority-class: koord-batch}}}
    warns: {sla.defaults-skipped: pod.batch-needs-be}
    result: {metadata: {annotations: {usher.internal/profiles: '{"any":{"generation":1,"applied":true}}'}}}
