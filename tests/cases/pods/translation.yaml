define:
  - &batch
    apiVersion: config.koordinator.sh/v1alpha1
    kind: ClusterColocationProfile
    metadata: {name: batch}
    spec: {qosClass: BE, labels: {koordinator.sh/priority-class: koord-batch}}
  - &mid {<<: *batch, spec: {labels: {koordinator.sh/priority-class: koord-mid}}}
  - &range {apiVersion: v1, kind: LimitRange, metadata: {name: limits, namespace: team}}
  - &quota
    apiVersion: v1
    kind: ResourceQuota
    metadata: {name: compute, namespace: team}
    spec: {hard: {requests.cpu: "10"}}
    status: {hard: {requests.cpu: "10"}, used: {requests.cpu: "0"}}
  - &one-cpu {spec: {containers: [{resources: {requests: {cpu: "1"}}}]}}
  - &profile-record {usher.internal/profiles: '{"batch":{"generation":1,"applied":true}}'}
  - &batch-labels {koordinator.sh/qosClass: BE, koordinator.sh/priority-class: koord-batch}
  - &native-metadata {labels: *batch-labels, annotations: *profile-record}
  - &mid-metadata
    labels: {koordinator.sh/priority-class: koord-mid, usher.internal/translated: mid}
    annotations: {<<: *profile-record, node.koordinator.sh/extended-resource-spec: null, usher.internal/translated: mid}
  - &native {metadata: *native-metadata, spec: {containers: [{resources: {requests: {cpu: "1", kubernetes.io/batch-cpu: null}}}]}}
  - &translated
    metadata: &translated-metadata
      labels: {<<: *batch-labels, usher.internal/translated: batch}
      annotations:
        <<: *profile-record
        usher.internal/translated: batch
        node.koordinator.sh/extended-resource-spec: '{"containers":{"app":{"requests":{"kubernetes.io/batch-cpu":"1k"}}}}'
    spec: {containers: [{resources: {requests: {cpu: null, kubernetes.io/batch-cpu: 1k}}}]}
cases:
  - name: a batch pod is translated, and its regular containers are listed in extended-resource-spec
    state: [*batch]
    object:
      spec:
        initContainers: [{name: setup, resources: {requests: {cpu: 250m}}}]
        containers: [{resources: {requests: {cpu: 1500m, memory: 1Gi}, limits: {cpu: "2", ephemeral-storage: 1Gi}}}]
    passes: [translate.quota, translate.hugepages, translate.pod-level, pod.batch-needs-be]
    result:
      metadata:
        labels: {<<: *batch-labels, usher.internal/translated: batch}
        annotations:
          <<: *profile-record
          usher.internal/translated: batch
          node.koordinator.sh/extended-resource-spec: >-
            {"containers":{"app":{"limits":{"kubernetes.io/batch-cpu":"2k"},"requests":{"kubernetes.io/batch-cpu":"1500","kubernetes.io/batch-memory":"1Gi"}}}}
      spec:
        initContainers: [{resources: {requests: {cpu: null, kubernetes.io/batch-cpu: "250"}}}]
        containers:
          - resources:
              requests: {cpu: null, memory: null, kubernetes.io/batch-cpu: "1500", kubernetes.io/batch-memory: 1Gi}
              limits: {cpu: null, kubernetes.io/batch-cpu: 2k, ephemeral-storage: 1Gi}
    e2e: true

  - name: without a matching profile nothing is translated
    object:
      <<: *one-cpu
      metadata: {labels: {koordinator.sh/qosClass: BE, koordinator.sh/priority-class: koord-batch}}

  - name: skip-update-resources on a matched profile disables translation
    state:
      - {<<: *batch, metadata: {name: batch, annotations: {config.koordinator.sh/skip-update-resources: ""}}}
    object: *one-cpu
    result: *native

  - name: a mid request is translated without a warning or an extended-resource-spec
    state: [*mid]
    object: *one-cpu
    passes: [translate.mid]
    result:
      metadata: *mid-metadata
      spec: {containers: [{resources: {requests: {cpu: null, kubernetes.io/mid-cpu: 1k}}}]}

  - name: a mid limit gives a warning, and is the default request
    state: [*mid]
    object: {spec: {containers: [{resources: {limits: {memory: 1Gi}}}]}}
    warns: {translate.mid: "spec.containers[0].resources.limits[memory]"}
    result:
      metadata: *mid-metadata
      spec: {containers: [{resources: {requests: &mid-memory {memory: null, kubernetes.io/mid-memory: 1Gi}, limits: *mid-memory}}]}

  - name: pod-level resources are not translated
    state: [*batch]
    object: {spec: {resources: {limits: {cpu: "2"}}}}
    warns: {translate.pod-level: spec.resources}
    result: {metadata: {labels: {<<: *batch-labels, usher.internal/translated: batch}, annotations: {<<: *profile-record, usher.internal/translated: batch}}, spec: {resources: {limits: {cpu: "2"}}}}

  - name: a batch pod with huge pages is denied
    state: [*batch]
    object: {spec: {containers: [{resources: {limits: {memory: 1Gi, hugepages-2Mi: 64Mi}}}]}}
    denies: {translate.hugepages: "limits[hugepages-2Mi]"}
    e2e: true

  - name: zero quantities suppress a LimitRange's defaults
    state:
      - *batch
      - {<<: *range, spec: {limits: [{type: Container, defaultRequest: {cpu: 100m}}]}}
    object: *one-cpu
    result: {metadata: *translated-metadata, spec: {containers: [{resources: {requests: {cpu: "0", kubernetes.io/batch-cpu: 1k}}}]}}
    e2e: true

  - name: a LimitRange min prevents translation
    state:
      - *batch
      - {<<: *range, spec: {limits: [{type: Container, min: {cpu: 100m}}]}}
    object: *one-cpu
    warns: {translate.quota: LimitRange limits}
    result: *native

  - name: a quota that counts the pod prevents translation
    state: [*batch, *quota]
    object: *one-cpu
    warns: {translate.quota: ResourceQuota compute counts requests.cpu}
    result: *native

  - name: a quota whose scope excludes the pod allows translation
    state:
      - *batch
      - {<<: *quota, spec: {hard: {requests.cpu: "10"}, scopes: [Terminating]}}
    object: *one-cpu
    passes: [translate.quota]
    result: *translated

  - name: under-namespace-limits=translate ignores a quota
    flags: [--under-namespace-limits=translate]
    state: [*batch, *quota]
    object: *one-cpu
    result: *translated

  - name: under-namespace-limits=deny denies a pod that a quota counts
    flags: [--under-namespace-limits=deny]
    state: [*batch, *quota]
    object: *one-cpu
    denies: {translate.quota: [cannot translate cpu and memory to batch resources, scopeSelector]}
    e2e: true

  - name: a denial that warn mode lowers says that the pod is admitted
    flags: [--under-namespace-limits=deny, --rule=translate.quota=warn]
    state: [*batch, *quota]
    object: *one-cpu
    warns: {translate.quota: usher admits the pod}
    result: *native

  - name: the warning says that the pod is admitted, and lists every obstacle
    state:
      - *batch
      - *quota
      - {<<: *quota, metadata: {name: second, namespace: team}}
      - {<<: *range, spec: {limits: [{type: Pod, min: {memory: 1Mi}, max: {memory: 4Gi}}]}}
    object: {spec: {containers: [{resources: {limits: {cpu: "1", hugepages-2Mi: 64Mi}}}]}}
    warns:
      translate.quota:
        - "usher admits the pod without translating cpu and memory to batch resources: "
        - ResourceQuota compute counts requests.cpu
        - ResourceQuota second counts requests.cpu
        - LimitRange limits has a min and a pod max for memory
        - spec.containers[0].resources.limits[hugepages-2Mi] needs native cpu or memory
    result: {metadata: *native-metadata, spec: {containers: [{resources: {limits: {cpu: "1", kubernetes.io/batch-cpu: null}}}]}}

  - name: containers above a LimitRange max prevent translation, and are counted
    state:
      - *batch
      - {<<: *range, spec: {limits: [{type: Container, max: {cpu: "2"}}]}}
    object:
      spec:
        containers:
          - {name: equal, resources: {limits: {cpu: "2"}}}
          - {name: limit-above, resources: {limits: {cpu: "3"}}}
          - {name: request-above, resources: {requests: {cpu: "3"}}}
    warns:
      translate.quota: >-
        LimitRange limits has a max of 2 for cpu (lower spec.containers[1].resources.limits[cpu] and 1 more)
    result: {metadata: *native-metadata}

  - name: a stale extended-resource-spec is emptied even if it is not JSON
    object: {metadata: {annotations: {node.koordinator.sh/extended-resource-spec: "{"}}}
    result: {metadata: {annotations: {node.koordinator.sh/extended-resource-spec: "{}"}}}
