define:
  - &shop {apiVersion: apps/v1, kind: Deployment, name: shop}
  - &deployment
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: shop, namespace: team, annotations: {vpa.katalyst.kubewharf.io/enable: "true"}}
  - &vpa
    apiVersion: autoscaling.katalyst.kubewharf.io/v1alpha1
    kind: KatalystVerticalPodAutoscaler
    metadata: {name: sizes, namespace: team}
    spec: {targetRef: *shop}
    status: {containerResources: [{containerName: app, requests: {target: {cpu: 500m}}, limits: {target: {cpu: "4"}}}]}
  - &range {apiVersion: v1, kind: LimitRange, metadata: {name: limits, namespace: team}}
  - &owned {ownerReferences: [*shop]}
  - &app {resources: {requests: {cpu: "1"}, limits: {cpu: "2"}}}
  - &pod {metadata: *owned, spec: {containers: [*app]}}
  - &with-sidecar {metadata: *owned, spec: {containers: [*app], initContainers: [{<<: *app, name: proxy, restartPolicy: Always}]}}
cases:
  - name: a recommendation at the bounds of a LimitRange is applied
    state: [*deployment, *vpa, {<<: *range, spec: {limits: [{type: Container, min: {cpu: 500m}, max: {cpu: "4"}, maxLimitRequestRatio: {cpu: "8"}}]}}]
    object: *pod
    passes: [fix.vpa-bounds]
    result: {spec: {containers: [{resources: {requests: {cpu: 500m}, limits: {cpu: "4"}}}]}}

  - name: a recommendation below the container min is not applied
    state: [*deployment, *vpa, {<<: *range, spec: {limits: [{type: Container, min: {cpu: 501m}}]}}]
    object: *pod
    warns: {fix.vpa-bounds: [sizes is not applied, "container app (request 500m, limit 4) would violate the min of 501m in LimitRange limits"]}

  - name: a recommendation above the container max is not applied
    state: [*deployment, *vpa, {<<: *range, spec: {limits: [{type: Container, max: {cpu: "3"}}]}}]
    object: *pod
    warns: {fix.vpa-bounds: max of 3}

  - name: a recommendation above the ratio is not applied
    state: [*deployment, *vpa, {<<: *range, spec: {limits: [{type: Container, maxLimitRequestRatio: {cpu: 7999m}}]}}]
    object: *pod
    warns: {fix.vpa-bounds: maxLimitRequestRatio of 7999m}

  - name: a sidecar counts towards the pod max
    state: [*deployment, *vpa, {<<: *range, spec: {limits: [{type: Pod, max: {cpu: "5"}}]}}]
    object: *with-sidecar
    warns: {fix.vpa-bounds: "the pod (request 1500m, limit 6) would violate the max of 5"}

  - name: a fractional recommendation is not applied to an LSE pod
    state: [*deployment, *vpa]
    object: {<<: *pod, metadata: {<<: *owned, labels: {koordinator.sh/qosClass: LSE}}}
    warns: {fix.vpa-bounds: would request 500m CPUs}
    result: {metadata: {annotations: {scheduling.koordinator.sh/resource-spec: '{"preferredCPUBindPolicy":"Default"}'}}}
