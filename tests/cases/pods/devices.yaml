define:
  - &validating ["--plugins=gpu-validation,*"]
cases:
  - name: a GPU percentage is split, with one share for each whole GPU
    flags: *validating
    object: {spec: {containers: [{resources: {limits: {koordinator.sh/gpu: "200"}}}]}}
    passes: [pod.gpu, resource.deprecated]
    result:
      spec:
        containers:
          - resources:
              requests: &split
                koordinator.sh/gpu: null
                koordinator.sh/gpu-core: "200"
                koordinator.sh/gpu-memory-ratio: "200"
                koordinator.sh/gpu.shared: "2"
              limits: *split
    e2e: true

  - name: gpu-shares=false adds no shares
    flags: [--gpu-shares=false]
    object: {spec: {containers: [{resources: {limits: {koordinator.sh/gpu: "50"}}}]}}
    result:
      spec:
        containers:
          - resources:
              requests: &unshared
                {koordinator.sh/gpu: null, koordinator.sh/gpu-core: "50", koordinator.sh/gpu-memory-ratio: "50", koordinator.sh/gpu.shared: null}
              limits: *unshared

  - name: a whole NPU gets no share
    object:
      spec:
        containers:
          - resources: {requests: &npu {huawei.com/npu-core: "8", koordinator.sh/gpu-memory-ratio: "100"}, limits: *npu}

  - name: shares must divide the ratio
    flags: *validating
    object:
      spec:
        containers:
          - resources:
              requests: &uneven {koordinator.sh/gpu.shared: "3", koordinator.sh/gpu-memory-ratio: "100"}
              limits: *uneven
    denies: {pod.gpu: must be a multiple of koordinator.sh/gpu.shared (3)}
    warns: {device.request: ""}
    e2e: true

  - name: an old resource name is kept, with a warning
    object: {spec: {containers: [{resources: {requests: {kubernetes.io/rdma: "1"}}}]}}
    warns: {resource.deprecated: use koordinator.sh/rdma}

  - name: a valid device-allocated annotation is admitted
    object: {metadata: {annotations: {scheduling.koordinator.sh/device-allocated: '{"gpu":[{"minor":1}]}'}}}
    passes: [device.allocated]

  - name: a null device is denied under any scheduler
    object: {metadata: {annotations: {scheduling.koordinator.sh/device-allocated: '{"gpu":[{"minor":1},null]}'}}}
    denies: {device.allocated: "[gpu][1]"}
    e2e: true

  - name: a malformed device-allocated annotation denies a pending pod of koord-scheduler
    object:
      metadata: &malformed {annotations: {scheduling.koordinator.sh/device-allocated: '{"gpu":[{"minor":"1"}]}'}}
      spec: {schedulerName: koord-scheduler}
    denies: {device.allocated: minor}

  - name: a malformed device-allocated annotation is a warning for another scheduler
    object: {metadata: *malformed}
    warns: {device.allocated: minor}
