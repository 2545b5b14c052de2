define:
  - &on ["--plugins=node-amplification,*"]
  - &ratios node.koordinator.sh/resource-amplification-ratio
  - &raw node.koordinator.sh/raw-allocatable
  - &unscaled {capacity: {cpu: "4", memory: 17Gi}, allocatable: {cpu: "3", memory: 16Gi, pods: "64"}}
  - &node
    apiVersion: v1
    kind: Node
    metadata: {name: host-1, annotations: {*ratios : '{"cpu":1.15,"memory":1.2,"pods":2}'}}
    status: *unscaled
  - &tripled
    <<: *node
    metadata: {name: host-1, annotations: {*ratios : '{"cpu":3}', *raw : '{"cpu":"3","memory":"16Gi"}'}}
    status: {<<: *unscaled, allocatable: {cpu: "9", memory: 16Gi}}
  - &heartbeat {status: {nodeInfo: {kernelVersion: "6.1"}}}
  - &write {flags: *on, subresource: status}
cases:
  - name: amplification is opt-in
    old: *node
    change: *heartbeat
    subresource: status
  - <<: *write
    name: allocatable cpu and memory are multiplied as doubles, and recorded
    old: *node
    change: *heartbeat
    passes: [node.amplify]
    result:
      metadata: {annotations: {*raw : '{"cpu":"3","memory":"16Gi"}'}}
      status: {<<: *unscaled, allocatable: {cpu: 3449m, memory: 20615843020800m, pods: "64"}}
    e2e: true
  - <<: *write
    name: a heartbeat does not compound the ratio
    old: *tripled
    change: *heartbeat
  - <<: *write
    name: reinvocation changes nothing
    old: *node
    object: *tripled
  - <<: *write
    name: a new quantity from the kubelet is recorded for that resource only
    old: *tripled
    change: {status: {allocatable: {memory: 15Gi}}}
    result: {metadata: {annotations: {*raw : '{"cpu":"3","memory":"15Gi"}'}}, status: {allocatable: {cpu: "9", memory: 15Gi}}}
  - <<: *write
    name: a ratio below 1 restores the unscaled quantity
    old: *tripled
    change: {metadata: {annotations: {*ratios : '{"cpu":0.5}'}}}
    result: {status: {allocatable: {cpu: "3"}}}
  - <<: *write
    name: empty ratios remove raw-allocatable
    old: *tripled
    change: {metadata: {annotations: {*ratios : ""}}}
    result: {metadata: {annotations: {*raw : null}}, status: {allocatable: {cpu: "9"}}}
  - <<: *write
    name: malformed ratios change nothing
    old: *tripled
    change: {metadata: {annotations: {*ratios : "{cpu:3}"}}, status: *unscaled}
  - <<: *write
    name: a malformed raw-allocatable is replaced
    old: *node
    change: {metadata: {annotations: {*ratios : '{"cpu":2}', *raw : '{"cpu":"1","memory":"lots"}'}}}
    result: {metadata: {annotations: {*raw : '{"cpu":"3","memory":"16Gi"}'}}, status: {allocatable: {cpu: "6"}}}
  - <<: *write
    name: a negative quantity in raw-allocatable is ignored
    old: *node
    change: {metadata: {annotations: {*ratios : '{"cpu":2}', *raw : '{"cpu":"-1"}'}}}
    result: {metadata: {annotations: {*raw : '{"cpu":"3","memory":"16Gi"}'}}, status: {allocatable: {cpu: "6"}}}
  - <<: *write
    name: a node without allocatable is unchanged
    old: {<<: *node, status: {}}
    change: *heartbeat
  - <<: *write
    name: a quantity that would overflow is not scaled, with a warning
    old: *node
    change: {metadata: {annotations: {*ratios : '{"cpu":2,"memory":4}'}}, status: {allocatable: {memory: 4Pi}}}
    warns: {node.amplify: "status.allocatable[memory]"}
    result: {metadata: {annotations: {*raw : '{"cpu":"3","memory":"4Pi"}'}}, status: {allocatable: {cpu: "6", memory: 4Pi}}}
    e2e: true
