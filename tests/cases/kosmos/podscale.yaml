define:
  - &api {apiVersion: systemautoscaler.polimi.it/v1beta1}
  - &scale {<<: *api, kind: PodScale, metadata: {name: web, namespace: team}, status: {}}
  - &spec {namespace: team, serviceLevelAgreement: fast, service: cart, pod: web, container: app, desired: {cpu: 1}}
  - &size {requests: {cpu: 250m, memory: 64Mi}, limits: {cpu: 250m, memory: 64Mi}}
  - &node {apiVersion: v1, kind: Node, metadata: {name: worker}, status: {allocatable: {cpu: "4", memory: 8Gi}}}
  - &sla
    <<: *api
    kind: ServiceLevelAgreement
    metadata: {name: fast, namespace: team}
    spec: {metric: {responseTime: 150m}, service: {selector: {}, container: app}}
  - &pod
    metadata: {name: web}
    spec: {nodeName: worker, containers: [{resources: *size}, {name: proxy, resources: *size}], initContainers: [{name: migrate, resources: *size}]}
  - &first {<<: *scale, metadata: {name: original, namespace: team}, spec: *spec}
  - &one-cpu {cpu: "1", memory: 64Mi}
  - &node-label {labels: {system.autoscaler/node: worker}}
cases:
  - name: each container of a pod may have a PodScale, and other resources are not checked
    state: [*node, *sla, *pod, *first]
    object: {<<: *scale, spec: {<<: *spec, container: proxy, desired: {cpu: 1n, example.com/fpga: 0}}}
    passes: [podscale.namespace, podscale.desired, podscale.container, podscale.duplicate, podscale.references]
    result: {metadata: *node-label, status: {capped: {cpu: 1m, memory: 64Mi}, actual: {cpu: 1m, memory: 64Mi, example.com/fpga: null}}}
    e2e: true

  - name: a PodScale may not reference another namespace, and the denial discloses nothing from it
    state: [*node, *sla, {<<: *pod, metadata: {name: web, namespace: elsewhere}}]
    object: {<<: *api, kind: PodScale, metadata: {name: web, namespace: team}, spec: {<<: *spec, namespace: elsewhere, container: guess}}
    denies: {podscale.namespace: must be "team"}
    never_says: [worker, proxy]
    e2e: true

  - name: desired resources must be positive quantities
    state: [*node, *sla, *pod]
    object: {<<: *scale, spec: {<<: *spec, desired: {cpu: "0", memory: "1e1.5"}}}
    denies: {podscale.desired: ["spec.desired[cpu]", "spec.desired[memory]"]}
    e2e: true

  - name: an init container cannot be scaled
    state: [*node, *sla, *pod]
    object: {<<: *scale, spec: {<<: *spec, container: migrate}}
    denies: {podscale.container: "containers of pod web: app, proxy"}
    e2e: true

  - name: a container has only one PodScale
    state: [*node, *sla, *pod, *first]
    object: {<<: *scale, spec: *spec}
    denies: {podscale.duplicate: PodScale original already references}
    e2e: true

  - name: an existing duplicate is ratcheted, and its status is unchanged
    state: [*node, *sla, *pod, *first, {<<: *scale, spec: *spec}]
    old: {<<: *scale, spec: *spec}
    change: {spec: {desired: {cpu: 2}}}
    warns: {podscale.duplicate: original}

  - name: a PodScale that references another namespace is not a duplicate, and gets no share
    state: [*node, *sla, *pod, {<<: *first, spec: {<<: *spec, namespace: elsewhere, desired: {cpu: 50}}}]
    object: {<<: *scale, spec: *spec}
    passes: [podscale.duplicate]
    result: {metadata: *node-label, status: {capped: *one-cpu, actual: *one-cpu}}

  - name: the container cannot change
    state: [*node, *sla, *pod]
    old: {<<: *scale, spec: *spec}
    change: {spec: {container: proxy}}
    denies: {podscale.immutable: field is immutable (was "app")}
    e2e: true

  - name: the pod cannot change
    state: [*node, *sla, *pod, {<<: *pod, metadata: {name: other}}]
    old: {<<: *scale, spec: *spec}
    change: {spec: {pod: other}}
    denies: {podscale.immutable: field is immutable (was "web")}

  - name: the SLA can change, even to one that does not exist
    state: [*node, *sla, *pod]
    old: {<<: *scale, spec: *spec}
    change: {spec: {serviceLevelAgreement: faster}}
    passes: [podscale.immutable]
    warns: {podscale.references: no such ServiceLevelAgreement}
    result: {metadata: *node-label, status: {capped: *one-cpu, actual: *one-cpu}}

  - name: an invalid pod name is treated as a missing pod
    state: [*sla]
    object: {<<: *scale, spec: {<<: *spec, pod: "../web?watch=true,a=b"}}
    warns: {podscale.references: no such pod, podscale.untracked: does not exist}
    result: {status: {capped: {cpu: "1"}, actual: {cpu: "1", memory: null}}}
    e2e: true
