define:
  - &enable {vpa.katalyst.kubewharf.io/enable: "true"}
  - &shop {apiVersion: apps/v1, kind: Deployment, name: shop}
  - &by-shop [{<<: *shop, uid: 7c1f3a52-0b44-4d1e-8a67-2f9e5d3c6b10}]
  - &workload-spec {selector: {matchLabels: {app: shop}}, template: {metadata: {labels: {app: shop}}, spec: {containers: [{name: app, image: "app:1"}]}}}
  - &deployment {apiVersion: apps/v1, kind: Deployment, metadata: {name: shop, namespace: team, annotations: *enable}, spec: *workload-spec}
  - &replicas {apiVersion: apps/v1, kind: ReplicaSet, metadata: {name: shop-1, namespace: team, ownerReferences: *by-shop}, spec: *workload-spec}
  - &owned {ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: shop-1, uid: 3e8b6d14-95a2-4c70-b1f3-6a0d7c2e4f58}]}
  - &vpa
    apiVersion: autoscaling.katalyst.kubewharf.io/v1alpha1
    kind: KatalystVerticalPodAutoscaler
    metadata: {name: sizes, namespace: team}
    spec: {targetRef: *shop}
    status:
      containerResources: [{containerName: app, requests: {target: {cpu: 600m, pods: 3}}}]
      podResources: [{podName: large, containerRecommendations: [{containerName: app, limits: {target: {memory: 4Gi}}}]}]
  - &state [*deployment, *replicas, *vpa]
  - &app {resources: {requests: {cpu: 100m, memory: 1Gi}}}
  - &helper {<<: *app, name: helper}
  - &pod {metadata: *owned, spec: {containers: [*app]}}
  - &resized {spec: {containers: [{resources: {requests: {cpu: 600m, memory: 1Gi, pods: null}}}]}}
  - &resize pod.kubernetes.io/resizeResources
cases:
  - name: a pod takes the recommendation for its Deployment
    state: *state
    object: *pod
    result: *resized
    e2e: true

  - name: podResources takes precedence over containerResources, and that over the annotation
    state: *state
    object:
      metadata: {<<: *owned, name: large, annotations: {*resize : '{"app":{"requests":{"cpu":9}},"helper":{"Requests":{"cpu":0.25}}}'}}
      spec: {containers: [*app, *helper]}
    result:
      spec: {containers: [{resources: {requests: {cpu: 100m}, limits: {memory: 4Gi}}}, {resources: {requests: {cpu: 250m}}}]}

  - name: the pod is unchanged if the annotation does not parse
    state: *state
    object: {<<: *pod, metadata: {<<: *owned, annotations: {*resize : '{"gone":{"limits":{"cpu":"lots"}}}'}}}

  - name: the pod is unchanged if a quantity is negative
    state: *state
    object: {metadata: {<<: *owned, annotations: {*resize : '{"helper":{"requests":{"memory":"-1"}}}'}}, spec: {containers: [*app, *helper]}}

  - name: the pod is unchanged if a request would exceed its limit
    state: *state
    object: {<<: *pod, spec: {containers: [{resources: {requests: {cpu: 100m}, limits: {cpu: 599m}}}]}}

  - name: the pod is unchanged if a request would exceed a zero limit
    state: *state
    object: {<<: *pod, spec: {containers: [{resources: {requests: {cpu: "0", memory: 1Gi}, limits: {cpu: "0"}}}]}}

  - name: the pod is unchanged if requests would exceed the pod-level requests
    state: *state
    object: {<<: *pod, spec: {resources: {requests: {cpu: 650m}}, containers: [*app, *helper]}}

  - name: requests within the pod-level requests are applied
    state: *state
    object: {<<: *pod, spec: {resources: {requests: {cpu: 600m}}, containers: [*app]}}
    result: *resized

  - name: a BestEffort pod is unchanged
    state: *state
    object: {metadata: *owned}

  - name: a new limit whose default request would make the pod Guaranteed is not applied
    state: *state
    object: {metadata: {<<: *owned, name: large}, spec: {containers: [{resources: {requests: {cpu: "1"}, limits: {cpu: "1"}}}]}}

  - name: an init container keeps a pod Burstable, before and after
    state: *state
    object:
      metadata: *owned
      spec: {initContainers: [{name: first}], containers: [{resources: {requests: {cpu: "1", memory: 1Gi}, limits: {cpu: "1", memory: 1Gi}}}]}
    result: *resized

  - name: a workload without the enable annotation is ignored
    state: [{<<: *deployment, metadata: {name: shop, namespace: team}}, *replicas, *vpa]
    object: *pod

  - name: a workload that names a VPA ignores other VPAs
    state:
      - {<<: *deployment, metadata: {name: shop, namespace: team, annotations: {<<: *enable, vpa.katalyst.kubewharf.io/name: other}}}
      - *replicas
      - *vpa
    object: *pod

  - name: the nearest owner with a VPA is used, even without the enable annotation
    state:
      - *deployment
      - *replicas
      - *vpa
      - {<<: *vpa, metadata: {name: near, namespace: team}, spec: {targetRef: {<<: *shop, kind: ReplicaSet, name: shop-1}}}
    object: *pod

  - name: podUpdatingStrategy defaults to Off
    state: [*deployment, *replicas, {<<: *vpa, spec: {targetRef: *shop, updatePolicy: {}}}]
    object: *pod

  - name: a VPA for existing pods does not mutate new pods
    state:
      - *deployment
      - *replicas
      - {<<: *vpa, spec: {targetRef: *shop, updatePolicy: {podUpdatingStrategy: Inplace, podMatchingStrategy: ForHistoricalPod}}}
    object: *pod

  - name: a VPA of another namespace does not apply
    state: [*deployment, *replicas, {<<: *vpa, metadata: {name: sizes, namespace: ops}}]
    object: *pod

  - name: the owner search terminates on a cycle
    state:
      - {<<: *deployment, metadata: {<<: *owned, name: shop, namespace: team, annotations: *enable}}
      - *replicas
      - *vpa
    object: *pod
    result: *resized

  - name: an owner kind that the flag adds is followed
    flags: ["--katalyst-workloads=Fleet.v2.example.com"]
    state:
      - {<<: *deployment, apiVersion: example.com/v2, kind: Fleet}
      - {<<: *vpa, spec: {targetRef: &fleet {apiVersion: example.com/v2, kind: Fleet, name: shop}}}
    object: {<<: *pod, metadata: {ownerReferences: [*fleet]}}
    result: *resized

  - name: an owner kind that the flag omits is not followed
    flags: ["--katalyst-workloads=Deployment.v1.apps"]
    state: *state
    object: *pod
