define:
  - &old-node {apiVersion: v1, kind: Node, metadata: {name: old}, status: {allocatable: {koordinator.sh/gpu-core: "800", koordinator.sh/gpu.shared: "0"}}}
  - &new-node {apiVersion: v1, kind: Node, metadata: {name: new}, status: {allocatable: {koordinator.sh/gpu-core: "800", koordinator.sh/gpu.shared: "800"}}}
  - &cpu-node {apiVersion: v1, kind: Node, metadata: {name: cpu}, status: {allocatable: {cpu: "8"}}}
  - &half {koordinator.sh/gpu-core: "50", koordinator.sh/gpu-memory-ratio: "50"}
  - &pod {spec: {containers: [{resources: {requests: *half, limits: *half}}]}}
  - &shared {spec: {containers: [{resources: {requests: &share {koordinator.sh/gpu.shared: "1"}, limits: *share}}]}}
cases:
  - {name: no share is added if no GPU node advertises shares, state: [*old-node, *cpu-node], object: *pod}
  - {name: a share is added if one node advertises shares, state: [*old-node, *new-node], object: *pod, result: *shared}
  - {name: a share is added if there is no GPU node, state: [*cpu-node], object: *pod, result: *shared}
  - {name: gpu-shares=true overrides the nodes, flags: [--gpu-shares=true], state: [*old-node], object: *pod, result: *shared}
  - {name: gpu-shares=false overrides the nodes, flags: [--gpu-shares=false], state: [*new-node], object: *pod}
