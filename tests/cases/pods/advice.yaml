define:
  - &profile
    apiVersion: config.koordinator.sh/v1alpha1
    kind: ClusterColocationProfile
    metadata: {name: mid}
    spec: {selector: {matchLabels: {app: web}}, labels: {koordinator.sh/priority-class: koord-mid}}
  - &only-advice [--plugins=pod-advice]
  - &lsr {labels: {koordinator.sh/qosClass: LSR, koordinator.sh/priority-class: koord-prod}}
  - &pod-level {resources: {requests: {cpu: "2"}, limits: {cpu: "4"}}}
cases:
  - name: a tier CPU amount that is a fraction or below 10 warns
    flags: *only-advice
    object:
      spec:
        initContainers: [{name: init, resources: {requests: {kubernetes.io/mid-cpu: 10500m}}}]
        containers: [{resources: {limits: {kubernetes.io/batch-cpu: "9"}, requests: {kubernetes.io/batch-cpu: 200m}}}]
    warns:
      resource.millicore-unit:
        - "spec.initContainers[0].resources.requests[kubernetes.io/mid-cpu]"
        - 'limits[kubernetes.io/batch-cpu]: "9": is a number of millicores, not of CPUs; write 9000'
        - "write 200 for the equivalent of cpu: 200m"

  - name: a request that equals its limit is not reported again
    flags: *only-advice
    object: {spec: {containers: [{resources: {limits: &two {kubernetes.io/batch-cpu: "2", koordinator.sh/gpus: "1"}, requests: *two}}]}}
    warns: {resource.millicore-unit: limits, resource.unknown-name: limits}
    never_says: [requests]

  - name: known names, unrelated names and plausible amounts do not warn
    flags: *only-advice
    object:
      metadata:
        labels: {koordinator.sh/qosClass: BE, koordinator.sh/gpu-isolation-provider: HAMi-core}
        annotations: {koordinator.sh/qosClass: BE, koordinator.sh/cpuBurst: "{}"}
      spec:
        containers:
          - resources:
              limits: {kubernetes.io/batch-cpu: "10", kubernetes.io/mid-cpu: "0", kubernetes.io/batch-memory: "2",
                       kubernetes.io/gpu-core: "1", koordinator.sh/gpu.shared: "1", kubernetes.io/bandwidth: "1",
                       example.com/gpu-cores: "1"}
    passes: [resource.millicore-unit, resource.unknown-name, pod.misplaced-key, gpu.isolation-provider]

  - name: a small amount that translation writes does not warn
    flags: ["--plugins=profiles,pod-advice,translation"]
    state: [*profile]
    object: {metadata: {labels: {app: web}}, spec: {containers: [{resources: {requests: {cpu: 5m}}}]}}
    passes: [resource.millicore-unit]
    result:
      metadata:
        labels: {app: web, koordinator.sh/priority-class: koord-mid, usher.internal/translated: mid}
        annotations: {usher.internal/translated: mid, usher.internal/profiles: '{"mid":{"generation":1,"applied":true}}'}
      spec: {containers: [{resources: {requests: {cpu: null, kubernetes.io/mid-cpu: "5"}}}]}

  - name: a small amount that koord-manager has translated does not warn
    flags: *only-advice
    object:
      metadata: {annotations: {node.koordinator.sh/extended-resource-spec: "{}"}}
      spec: {containers: [{resources: {requests: {kubernetes.io/batch-cpu: "5"}}}]}
    passes: [resource.millicore-unit]

  - name: a misspelled, truncated or wrongly prefixed resource name warns
    flags: *only-advice
    object:
      spec:
        containers:
          - resources:
              limits: {koordinator.sh/gpu-shared: "1", koordinator.sh/gpu-cores: "1", koordinator.sh/gpu-mem: "1",
                       koordinator.sh/mid-cpu: "100", kubernetes.io/Batch-Memory: 1Gi}
    warns:
      resource.unknown-name: ['"koordinator.sh/gpu.shared"?', '"koordinator.sh/gpu-core"?', '"koordinator.sh/gpu-memory"?',
                              '"kubernetes.io/mid-cpu"?', '"kubernetes.io/batch-memory"?']

  - name: a label set as an annotation and an annotation set as a label warn
    object:
      metadata: {labels: {gang.scheduling.koordinator.sh/name: train}, annotations: {koordinator.sh/qosClass: BE}}
    warns:
      pod.misplaced-key:
        - 'metadata.annotations[koordinator.sh/qosClass]: "BE": Koordinator reads this key only from labels'
        - 'metadata.labels[gang.scheduling.koordinator.sh/name]: "train": Koordinator reads this key only from annotations'
    e2e: true

  - name: a workload gets the warnings of its pod template
    object:
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: shop, namespace: team}
      spec:
        template:
          metadata: {labels: {koordinator.sh/gpu-isolation-provider: hami-core}}
          spec: {containers: [{name: app, resources: {limits: {kubernetes.io/mid-cpu: "2"}}}]}
    warns:
      gpu.isolation-provider: ["spec.template.metadata.labels[", '"HAMi-core"']
      resource.millicore-unit: "spec.template.spec.containers[0].resources.limits["

  - name: a pod-level resize to a fractional CPU request is denied
    subresource: resize
    old: {metadata: *lsr, spec: *pod-level}
    change: {spec: {resources: {requests: {cpu: 2500m}}}}
    denies: {pod.whole-cpu: 'spec.resources.requests[cpu]: Invalid value: "2500m"'}
    warns: {pod.resize: "spec.resources: "}

  - name: a pod-level resize of the CPU limit warns
    subresource: resize
    old: {metadata: *lsr, spec: *pod-level}
    change: {spec: {resources: {limits: {cpu: "3"}}}}
    warns: {pod.resize: "spec.resources: "}

  - name: a pod-level resize of memory does not warn
    subresource: resize
    old: {metadata: *lsr, spec: *pod-level}
    change: {spec: {resources: {requests: {cpu: 2000m, memory: 1Gi}}}}
    passes: [pod.resize, pod.whole-cpu]
