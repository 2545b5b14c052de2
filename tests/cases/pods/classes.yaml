define:
  - &lsr {labels: {koordinator.sh/qosClass: LSR, koordinator.sh/priority-class: koord-prod}}
  - &two-cpus {containers: [{resources: {requests: {cpu: "2"}}}]}
  - &half-cpu {containers: [{resources: {requests: {cpu: 500m}}}]}
  - &pinned {metadata: {annotations: {scheduling.koordinator.sh/resource-spec: '{"preferredCPUBindPolicy":"Default"}'}}}
cases:
  - name: a pinned pod with whole CPUs gets a bind policy
    object: {metadata: *lsr, spec: *two-cpus}
    passes: [pod.whole-cpu, pod.qos-priority, pod.reserve-pod]
    result: *pinned

  - name: the policy flags set only the policies that the pod omits
    flags: [--cpu-bind-policy=FullPCPUs, --cpu-exclusive-policy=PCPULevel]
    object:
      metadata: {<<: *lsr, annotations: {scheduling.koordinator.sh/resource-spec: '{"requiredCPUBindPolicy": "SpreadByPCPUs"}'}}
      spec: *two-cpus
    result:
      metadata:
        annotations:
          scheduling.koordinator.sh/resource-spec: >-
            {"requiredCPUBindPolicy":"SpreadByPCPUs","preferredCPUExclusivePolicy":"PCPULevel"}

  - name: a pinned pod with a fractional CPU request is denied
    object: {metadata: *lsr, spec: *half-cpu}
    denies: {pod.whole-cpu: '"500m"'}
    e2e: true

  - name: sidecars count towards whole CPUs
    object:
      metadata: *lsr
      spec: {<<: *half-cpu, initContainers: [{name: proxy, restartPolicy: Always, resources: {requests: {cpu: 500m}}}]}
    result: *pinned

  - name: a denial lists every violation
    object:
      metadata: {labels: {koordinator.sh/qosClass: LSR}, annotations: {scheduling.koordinator.sh/reserve-pod: ""}}
      spec: {containers: [{resources: {requests: {cpu: "1", kubernetes.io/batch-cpu: "100"}}}]}
    denies:
      pod.reserve-pod: only koord-scheduler may set this
      pod.qos-priority: requires priority koord-prod
      pod.batch-needs-be: must be BE
    e2e: true

  - name: a BE pod with prod priority is denied
    object: {metadata: {labels: {koordinator.sh/qosClass: BE}}, spec: {priority: 9000}}
    denies: {pod.qos-priority: the pod has koord-prod}

  - name: a rule in warn mode admits
    flags: [--rule=pod.qos-priority=warn]
    object: {metadata: {labels: {koordinator.sh/qosClass: BE}}}
    warns: {pod.qos-priority: ""}

  - name: a disabled rule reports nothing
    flags: [--rule=pod.qos-priority=off]
    object: {metadata: {labels: {koordinator.sh/qosClass: BE}}}

  - name: a disabled plugin reports nothing
    flags: ["--plugins=-pod-classes,*"]
    object: {metadata: {labels: {koordinator.sh/qosClass: BE}}}
    e2e: true

  - name: a violation in a mirror pod is a warning
    user: {username: "system:node:host-1", groups: ["system:nodes"]}
    object: {metadata: {labels: {koordinator.sh/qosClass: BE}, annotations: {kubernetes.io/config.mirror: abc}}}
    warns: {pod.qos-priority: ""}

  - name: the class labels are immutable
    old: {metadata: {labels: {koordinator.sh/priority: "1"}}}
    change: {metadata: {labels: {koordinator.sh/qosClass: LS, koordinator.sh/priority: "2"}}}
    denies: {pod.immutable: ["labels[koordinator.sh/qosClass]", 'cannot change from "1"']}
    e2e: true

  - name: mutable-priority-label allows an update of the priority label
    flags: [--mutable-priority-label=true]
    old: {metadata: {labels: {koordinator.sh/priority: "1"}}}
    change: {metadata: {labels: {koordinator.sh/priority: "2"}}}
    passes: [pod.immutable]

  - name: an existing violation does not block the removal of a finalizer
    old: {metadata: {labels: {koordinator.sh/qosClass: BE}, finalizers: [example.com/hold]}}
    change: {metadata: {finalizers: null}}
    warns: {pod.qos-priority: ""}
    e2e: true

  - name: a new violation is denied when an existing one is ratcheted
    old: {metadata: {labels: {koordinator.sh/qosClass: BE}}}
    change: {metadata: {annotations: {scheduling.koordinator.sh/reserve-pod: "true"}}}
    denies: {pod.reserve-pod: ""}
    warns: {pod.qos-priority: ""}

  - name: a resize to a fractional CPU request is denied
    subresource: resize
    old: {metadata: *lsr, spec: *two-cpus}
    change: {spec: *half-cpu}
    denies: {pod.whole-cpu: '"500m"'}
    warns: {pod.resize: recreate it}
    e2e: true

  - name: a resize of an unpinned pod is admitted
    subresource: resize
    old: {spec: *two-cpus}
    change: {spec: *half-cpu}
    passes: [pod.resize]
