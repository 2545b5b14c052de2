define:
  - &flags ["--plugins=pod-annotations"]
  - &replace pod.koordinator.sh/replace-resources
  - &mixed {schedulerName: koord-scheduler, containers: [{resources: {requests: {nvidia.com/gpu: "1", amd.com/gpu: "1"}}}]}
cases:
  - name: an erased resource is not part of the device request
    flags: *flags
    object: {metadata: {annotations: {*replace : "a:b, amd.com/gpu : "}}, spec: *mixed}
    passes: [device.request]

  - name: malformed entries and renames to a requested resource have no effect
    flags: *flags
    object: {metadata: {annotations: {*replace : "amd.com/gpu,amd.com/gpu::,amd.com/gpu:nvidia.com/gpu"}}, spec: *mixed}
    denies: {device.request: nvidia.com/gpu + amd.com/gpu}

  - name: a resource is validated under its new name, after deprecated names are mapped
    flags: *flags
    object:
      metadata: {annotations: {*replace : "example.com/nic:koordinator.sh/rdma,koordinator.sh/fpga:"}}
      spec:
        schedulerName: koord-scheduler
        containers: [{resources: {requests: {example.com/nic: "150", kubernetes.io/fpga: "150"}}}]
    denies: {device.request: "[koordinator.sh/rdma]: Invalid value: 150"}
    never_says: [fpga]

  - name: a resource can be renamed to an erased name
    flags: *flags
    object: {metadata: {annotations: {*replace : "amd.com/gpu:koordinator.sh/gpu,koordinator.sh/gpu:"}}, spec: {
      schedulerName: koord-scheduler, containers: [{resources: {requests: {amd.com/gpu: "150", koordinator.sh/gpu: "50"}}}]}}
    denies: {device.request: "[koordinator.sh/gpu]: Invalid value: 150"}

  - name: another scheduler's pod with only vendor resources is not validated
    flags: *flags
    object: {spec: {<<: *mixed, schedulerName: volcano}}
    passes: [device.request]

  - name: another scheduler's pod with a Koordinator resource warns
    flags: *flags
    object: {spec: {schedulerName: volcano, containers: [{resources: {requests: {kubernetes.io/gpu-core: "50"}}}]}}
    warns: {device.request: koordinator.sh/gpu-core}
