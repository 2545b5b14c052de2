define:
  - &cpu katalyst.kubewharf.io/cpu_overcommit_ratio
  - &memory katalyst.kubewharf.io/memory_overcommit_ratio
  - &realtime katalyst.kubewharf.io/realtime_cpu_overcommit_ratio
  - &set-capacity katalyst.kubewharf.io/overcommit_capacity_cpu
  - &set-allocatable katalyst.kubewharf.io/overcommit_allocatable_cpu
  - &unscaled {capacity: {cpu: "4", memory: 16Gi}, allocatable: {cpu: "3", memory: 10G}}
  - &record
    katalyst.kubewharf.io/original_capacity_cpu: "4"
    katalyst.kubewharf.io/original_allocatable_cpu: "3"
    katalyst.kubewharf.io/original_capacity_memory: 16Gi
    katalyst.kubewharf.io/original_allocatable_memory: 10G
  - &node {apiVersion: v1, kind: Node, metadata: {name: host-1}, status: *unscaled}
  - &tripled
    <<: *node
    metadata: {name: host-1, annotations: {<<: *record, *cpu : "3"}}
    status: {capacity: {cpu: "12", memory: 16Gi}, allocatable: {cpu: "9", memory: 10G}}
  - &write {flags: ["--plugins=node-overcommit,*"], subresource: status, old: *node}
  - &only-recorded {<<: *write, result: {metadata: {annotations: *record}, status: *unscaled}}
cases:
  - name: overcommit is opt-in
    old: *node
    change: {metadata: {annotations: {*cpu : "3"}}}
    subresource: status
  - <<: *write
    name: capacity and allocatable are multiplied, to millicores and to bytes
    change: {metadata: {annotations: {*cpu : "1.15", *memory : "1.2"}}}
    result:
      metadata: {annotations: *record}
      status: {capacity: {cpu: 4600m, memory: "20615843020"}, allocatable: {cpu: 3449m, memory: 12G}}
    e2e: true
  - <<: *write
    name: a lower realtime ratio takes precedence
    change: {metadata: {annotations: {*cpu : "3", *realtime : "1.5"}}}
    result: {metadata: {annotations: *record}, status: {capacity: {cpu: "6"}, allocatable: {cpu: 4500m}}}
  - <<: *write
    name: the controller's overrides take precedence even over a malformed ratio
    change: {metadata: {annotations: {*cpu : "", *set-capacity : "10", *set-allocatable : "7"}}}
    result: {metadata: {annotations: *record}, status: {capacity: {cpu: "10"}, allocatable: {cpu: "7"}}}
  - <<: *write
    name: both overrides are ignored if one is negative
    change: {metadata: {annotations: {*cpu : "2", *set-capacity : "10", *set-allocatable : "-7"}}}
    result: {metadata: {annotations: *record}, status: {capacity: {cpu: "8"}, allocatable: {cpu: "6"}}}
  - <<: *only-recorded
    name: without a ratio the quantities are only recorded
    change: {metadata: {annotations: {*realtime : "2", *set-capacity : "10", *set-allocatable : "7"}}}
  - <<: *only-recorded
    name: a malformed realtime ratio disables scaling
    change: {metadata: {annotations: {*cpu : "2", *realtime : "", *memory : "0.9"}}}
  - <<: *only-recorded
    name: a ratio that is not finite disables scaling
    change: {metadata: {annotations: {*cpu : Inf, *memory : NaN}}}
  - <<: *only-recorded
    name: allocatable is not scaled if capacity would overflow
    change: {metadata: {annotations: {*cpu : "1e300", *memory : "6e8"}}}
  - <<: *write
    name: a write of conditions alone does not compound the ratio
    old: *tripled
    change: {status: {conditions: [{type: Ready, status: "True"}]}}
  - <<: *write
    name: reinvocation changes nothing
    object: *tripled
  - <<: *write
    name: a new quantity from the kubelet is recorded and scaled
    old: *tripled
    change: {status: {capacity: {cpu: "4"}, allocatable: {cpu: "2"}}}
    result:
      metadata: {annotations: {<<: *record, katalyst.kubewharf.io/original_allocatable_cpu: "2"}}
      status: {capacity: {cpu: "12"}, allocatable: {cpu: "6"}}
  - <<: *only-recorded
    name: removing the ratio restores the unscaled quantities
    old: *tripled
    change: {metadata: {annotations: {*cpu : null}}}
  - <<: *write
    name: a node with an empty status is unchanged
    old: {<<: *node, status: {}}
    change: {metadata: {annotations: {*cpu : "2"}}}
