define:
  - &flags ["--plugins=reclaimed-translation,*"]
  - &millicpu resource.katalyst.kubewharf.io/reclaimed_millicpu
  - &bytes resource.katalyst.kubewharf.io/reclaimed_memory
  - &reclaimed {annotations: {katalyst.kubewharf.io/qos_level: reclaimed_cores}}
  - &marked {labels: &mark {usher.internal/translated: reclaimed}, annotations: *mark}
  - &quantities {cpu: 1500m, memory: 3Gi}
  - &equal {resources: {requests: *quantities, limits: *quantities}}
  - &spec {schedulerName: katalyst-scheduler, containers: [*equal]}
  - &pod {metadata: *reclaimed, spec: *spec}
  - &translated-quantities {cpu: null, memory: null, *millicpu : "1500", *bytes : 3Gi}
  - &translated {resources: {requests: *translated-quantities, limits: *translated-quantities}}
  - &quota {apiVersion: v1, kind: ResourceQuota, metadata: {name: budget, namespace: team}, spec: {hard: {requests.cpu: "8"}}}
  - &native {katalyst-qos.resources: is native}
cases:
  - name: cpu and memory are translated in every container
    flags: *flags
    object: {metadata: *reclaimed, spec: {<<: *spec, initContainers: [{<<: *equal, name: first}], overhead: {cpu: 50m}}}
    result: {metadata: *marked, spec: {initContainers: [*translated], containers: [*translated], overhead: {cpu: 50m}}}
    passes: [katalyst-qos.translated-unequal, katalyst-qos.untranslated]

  - name: the limit, or else the request, is used and rounded up
    flags: *flags
    object: {metadata: *reclaimed, spec: {<<: *spec, containers: [{resources: {requests: {cpu: 10m, memory: 1500m}, limits: {cpu: "0.2001"}}}]}}
    result: {metadata: *marked, spec: {containers: [{resources: {requests: &rounded {cpu: null, memory: null, *millicpu : "201", *bytes : "2"}, limits: *rounded}}]}}
    warns: {katalyst-qos.translated-unequal: ["limits[cpu]", "requests[memory]"]}
    e2e: true

  - name: a resource is unchanged if its reclaimed resource is already set
    flags: *flags
    object: {metadata: *reclaimed, spec: {<<: *spec, containers: [{resources: {limits: {cpu: "1", *millicpu : "300"}}}]}}
    result: {metadata: {labels: *mark, annotations: {<<: *mark, usher.internal/kept: app/cpu}}}
    warns: *native

  - name: translation is off by default
    object: *pod
    warns: *native

  - name: a pod of another scheduler stays native
    flags: ["--plugins=reclaimed-translation,*", --katalyst-schedulers=packer]
    object: *pod
    warns: *native

  - name: a pod with pod-level resources stays native
    flags: *flags
    object: {metadata: *reclaimed, spec: {<<: *spec, resources: {limits: *quantities}}}
    warns: *native

  - name: Koordinator's translation takes precedence
    flags: *flags
    state:
      - apiVersion: config.koordinator.sh/v1alpha1
        kind: ClusterColocationProfile
        metadata: {name: batch}
        spec: {qosClass: BE, priorityClassName: koord-batch}
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: koord-batch}, value: 5000}
    object: *pod
    result:
      metadata:
        labels: {koordinator.sh/qosClass: BE, usher.internal/translated: batch}
        annotations:
          usher.internal/translated: batch
          usher.internal/profiles: '{"batch":{"generation":1,"applied":true}}'
          node.koordinator.sh/extended-resource-spec: >-
            {"containers":{"app":{"limits":{"kubernetes.io/batch-cpu":"1500","kubernetes.io/batch-memory":"3Gi"},"requests":{"kubernetes.io/batch-cpu":"1500","kubernetes.io/batch-memory":"3Gi"}}}}
      spec:
        priorityClassName: koord-batch
        priority: 5000
        preemptionPolicy: PreemptLowerPriority
        containers:
          - resources:
              requests: &batch {cpu: null, memory: null, kubernetes.io/batch-cpu: "1500", kubernetes.io/batch-memory: 3Gi, *millicpu : null}
              limits: *batch

  - name: zero quantities prevent LimitRange defaulting
    flags: *flags
    state:
      - {apiVersion: v1, kind: LimitRange, metadata: {name: defaults, namespace: team}, spec: {limits: [{type: Container, default: {cpu: 200m}}]}}
    object: *pod
    result: {metadata: *marked, spec: {containers: [{resources: {requests: &zeroed {<<: *translated-quantities, cpu: "0"}, limits: *zeroed}}]}}
    e2e: true

  - name: a pod under a cpu quota stays native
    flags: *flags
    state: [*quota]
    object: *pod
    warns: {<<: *native, katalyst-qos.untranslated: ResourceQuota budget counts requests.cpu}

  - name: under-namespace-limits=deny denies a pod under a cpu quota
    flags: ["--plugins=reclaimed-translation,*", --under-namespace-limits=deny]
    state: [*quota]
    object: *pod
    denies: {katalyst-qos.untranslated: ResourceQuota budget}
    e2e: true

  - name: under-namespace-limits=translate translates a pod under a cpu quota
    flags: ["--plugins=reclaimed-translation,*", --under-namespace-limits=translate]
    state: [*quota]
    object: *pod
    result: {metadata: *marked, spec: {containers: [*translated]}}

  - name: a pod with huge pages stays native
    flags: *flags
    object: {metadata: *reclaimed, spec: {<<: *spec, containers: [{resources: {limits: {memory: 1Gi, hugepages-2Mi: 64Mi}}}]}}
    warns: {<<: *native, katalyst-qos.untranslated: "limits[hugepages-2Mi] needs native cpu or memory"}
