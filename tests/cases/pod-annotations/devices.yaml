define:
  - &koord {schedulerName: koord-scheduler}
  - &no-gpu-mutation ["--plugins=-gpu-resources,*"]
  - &with-gpu {<<: *koord, containers: [{resources: {requests: &one {amd.com/gpu: "1"}, limits: *one}}]}
  - &hint scheduling.koordinator.sh/device-allocate-hint
  - &joint scheduling.koordinator.sh/device-joint-allocate
  - &partition scheduling.koordinator.sh/gpu-partition-spec
cases:
  - name: valid device annotations are admitted
    object:
      metadata:
        annotations:
          *hint : '{"gpu": {"selector": {"matchLabels": {"model": "any text"}}, "requiredTopologyScope": "PCIe"}}'
          *joint : '{"deviceTypes": ["gpu"], "requiredScope": "SamePCIe"}'
          *partition : '{"allocatePolicy": "Restricted", "ringBusBandwidth": "400G"}'
      spec: *with-gpu
    passes: [device.request, device.hint, device.joint, device.partition]

  - name: malformed device annotations are denied
    object:
      metadata:
        annotations:
          *hint : '{"fpga": null, "gpu": {"vfSelector": {"matchExpressions": [{"key": "a", "operator": "Has"}]}}}'
          *joint : '["gpu"]'
          *partition : '{"ringBusBandwidth": "400 G"}'
      spec: *with-gpu
    denies:
      device.hint: ["[fpga]: Invalid value: null: would crash", "[gpu].vfSelector"]
      device.joint: must be an object
      device.partition: must be a quantity
    e2e: true

  - name: device annotations only warn without a device request
    object: {metadata: {annotations: {*hint : '{"gpu": null}', *joint : "", *partition : ""}}, spec: *koord}
    warns: {device.hint: requests no device, device.joint: "", device.partition: ""}

  - name: unknown enum values warn
    object:
      metadata:
        annotations:
          *hint : '{"GPU": {"allocateStrategy": "All", "exclusivePolicy": "PCIe", "requiredTopologyScope": "Rack"}}'
          *joint : '{"deviceTypes": ["gpu", "rdma"], "requiredScope": "Same"}'
          *partition : '{"allocatePolicy": "Strict"}'
      spec: *with-gpu
    warns:
      device.hint: ['did you mean "gpu"?', allocateStrategy, exclusivePolicy, requiredTopologyScope]
      device.joint: ['deviceTypes[1]: "rdma"', requiredScope]
      device.partition: Strict

  - name: requests are summed over the pod
    object:
      spec:
        <<: *koord
        containers:
          - {name: a, resources: {requests: &a {nvidia.com/gpu: "1", koordinator.sh/rdma: "70"}, limits: *a}}
          - {name: b, resources: {requests: &b {dcu.com/gpu: "1", koordinator.sh/rdma: "70"}, limits: *b}}
    denies: {device.request: ["Unsupported value: nvidia.com/gpu + dcu.com/gpu: ", "[koordinator.sh/rdma]: Invalid value: 140"]}
    e2e: true

  - name: a deprecated name counts only in a container that lacks the current name
    object:
      spec:
        <<: *koord
        containers:
          - {name: a, resources: {requests: {kubernetes.io/fpga: "7", koordinator.sh/fpga: "100"}}}
          - {name: b, resources: {requests: {kubernetes.io/fpga: "50"}}}
    denies: {device.request: "Invalid value: 150"}
    warns: {resource.deprecated: ""}

  - name: a request of zero counts as absent
    flags: *no-gpu-mutation
    object: {spec: {<<: *koord, containers: [{resources: {requests: {nvidia.com/gpu: "0", koordinator.sh/gpu: "300"}}}]}}

  - name: gpu-core and gpu-memory-ratio must divide into shares of at most 100
    flags: *no-gpu-mutation
    object:
      spec:
        <<: *koord
        containers: [{resources: {requests: {koordinator.sh/gpu.shared: "2", koordinator.sh/gpu-core: "75", koordinator.sh/gpu-memory-ratio: "400"}}}]
    denies: {device.request: ["gpu-core]: Invalid value: 75", "gpu-memory-ratio]: Invalid value: 400"]}

  - name: without shares gpu-core must be a percentage
    flags: *no-gpu-mutation
    object: {spec: {<<: *koord, containers: [{resources: {requests: {koordinator.sh/gpu-core: "250", koordinator.sh/gpu-memory: 1Gi}}}]}}
    denies: {device.request: or a multiple of 100}

  - name: a slice of an NPU must have one share
    flags: *no-gpu-mutation
    object:
      spec:
        <<: *koord
        containers:
          - resources:
              requests: {koordinator.sh/gpu.shared: "3", koordinator.sh/gpu-memory: 6Gi, huawei.com/npu-core: "2",
                         huawei.com/npu-cpu: "1", huawei.com/npu-dvpp: "200"}
    denies: {device.request: [must be 1 for a slice, "npu-dvpp]: Invalid value: 200"]}
