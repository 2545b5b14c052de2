define:
  - &class {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: batch}, value: 5200}
  - &profile
    apiVersion: config.koordinator.sh/v1alpha1
    kind: ClusterColocationProfile
    metadata: {name: batch}
    spec: {selector: {matchLabels: &labels {app: encoder}}, qosClass: BE, priorityClassName: batch}
  - &template
    metadata: {labels: *labels}
    spec:
      containers:
        - {name: app, image: encoder, resources: {requests: {cpu: 2}}}
        - {name: logs, image: shipper, resources: {requests: {memory: 64Mi}}}
  - &deployment
    apiVersion: apps/v1
    kind: Deployment
    metadata: &encoder {name: encoder, namespace: team}
    spec: {selector: {matchLabels: *labels}, template: *template}
  - &state [*class, *profile, *deployment]
  - &hpa {apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: *encoder}
  - &spec {maxReplicas: 8, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: encoder}}
  - &half {type: Utilization, averageUtilization: 50}
  - &on-cpu {<<: *hpa, spec: {<<: *spec, metrics: [{type: Resource, resource: {name: cpu, target: *half}}]}}
cases:
  - name: cpu utilization of a translated Deployment warns
    state: *state
    object: *on-cpu
    warns: {hpa.utilization: ["spec.metrics[0].resource.target", Deployment encoder request kubernetes.io/batch-cpu, AverageValue]}
    e2e: true
  - name: LimitRange defaults do not suppress the warning
    state:
      - *class
      - *profile
      - *deployment
      - {apiVersion: v1, kind: LimitRange, metadata: *encoder, spec: {limits: [{type: Container, defaultRequest: {memory: 32Mi}}]}}
    object:
      <<: *hpa
      spec: {<<: *spec, metrics: [{type: ContainerResource, containerResource: {name: memory, container: app, target: *half}}]}
    warns: {hpa.utilization: ["containerResource.target", batch-memory]}
    e2e: true
  - name: no metrics means cpu utilization, and a StatefulSet is followed too
    state: [*class, *profile, {<<: *deployment, kind: StatefulSet}]
    object: {<<: *hpa, spec: {<<: *spec, scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: encoder}}}
    warns: {hpa.utilization: StatefulSet encoder}
  - name: a Deployment that Katalyst's translation mutates warns
    flags: ["--plugins=reclaimed-translation,*"]
    state:
      - <<: *deployment
        spec:
          template:
            metadata: {annotations: {katalyst.kubewharf.io/qos_level: reclaimed_cores}}
            spec: {schedulerName: katalyst-scheduler, containers: [{name: app, resources: {limits: {cpu: 2}}}]}
    object: *on-cpu
    warns: {hpa.utilization: reclaimed_millicpu}
  - name: an AverageValue target does not warn
    state: *state
    object: {<<: *hpa, spec: {<<: *spec, metrics: [{type: Resource, resource: {name: cpu, target: {type: AverageValue, averageValue: 1}}}]}}
    passes: [hpa.utilization]
  - name: a container that translates none of that resource does not warn
    state: *state
    object:
      <<: *hpa
      spec: {<<: *spec, metrics: [{type: ContainerResource, containerResource: {name: cpu, container: logs, target: *half}}]}
  - name: a target that stays native does not warn
    state: [*deployment]
    object: *on-cpu
  - name: a target that does not exist yet does not warn
    state: [*class, *profile]
    object: *on-cpu
    e2e: true
  - name: an update that does not change the spec does not warn
    state: *state
    old: *on-cpu
    change: {metadata: {labels: {owner: media}}}
