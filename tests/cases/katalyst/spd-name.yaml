define:
  - &name spd.katalyst.kubewharf.io/name
  - &store {apiVersion: apps/v1, kind: StatefulSet, name: store}
  - &workload
    apiVersion: apps/v1
    kind: StatefulSet
    metadata: {name: store, namespace: team, annotations: {spd.katalyst.kubewharf.io/enable: "true"}}
    spec:
      selector: {matchLabels: {app: store}}
      template: {metadata: {labels: {app: store}}, spec: {containers: [{name: app, image: "app:1"}]}}
  - &spd
    apiVersion: workload.katalyst.kubewharf.io/v1alpha1
    kind: ServiceProfileDescriptor
    metadata: {name: latency, namespace: team}
    spec: {targetRef: *store}
  - &same-name {<<: *spd, metadata: {name: store, namespace: team}}
  - &owned {ownerReferences: [{<<: *store, uid: 5a2d9e70-1c36-4b8f-a4e1-0f7b3c6d8e92}]}
cases:
  - name: the SPD with the name of the workload takes precedence
    state: [*workload, *spd, *same-name]
    object: {metadata: *owned}
    result: {metadata: {annotations: {*name : store}}}
    e2e: true

  - name: an SPD of the same name for another workload is skipped, and a stale annotation is replaced
    state: [*workload, *spd, {<<: *same-name, spec: {targetRef: {<<: *store, kind: Deployment}}}]
    object: {metadata: {<<: *owned, annotations: {*name : gone}}}
    result: {metadata: {annotations: {*name : latency}}}

  - name: an annotation that names an existing SPD is unchanged
    state: [*workload, *spd, *same-name]
    object: {metadata: {<<: *owned, annotations: {*name : latency}}}

  - name: a pod without an owner is found by the workload's selector
    state: [*workload, *spd]
    object: {metadata: {labels: {app: store}}}
    result: {metadata: {annotations: {*name : latency}}}

  - name: a pod that no selector matches is not annotated
    state: [*workload, *spd]
    object: {metadata: {labels: {app: shop}}}

  - name: a workload without a selector matches no pod
    state: [{<<: *workload, spec: {}}, *spd]
    object: {metadata: {labels: {app: store}}}

  - name: a workload without the enable annotation is ignored
    state: [{<<: *workload, metadata: {name: store, namespace: team}}, *spd]
    object: {metadata: {<<: *owned, labels: {app: store}}}

  - name: an SPD of another namespace is not used
    state: [*workload, {<<: *spd, metadata: {name: store, namespace: ops}}]
    object: {metadata: *owned}
