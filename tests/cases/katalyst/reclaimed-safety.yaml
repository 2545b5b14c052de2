define:
  - &flags ["--plugins=reclaimed-translation,*"]
  - &bytes resource.katalyst.kubewharf.io/reclaimed_memory
  - &level {katalyst.kubewharf.io/qos_level: reclaimed_cores}
  - &reclaimed {annotations: *level}
  - &mark {usher.internal/translated: reclaimed}
  - &marked {labels: *mark, annotations: *mark}
  - &scheduler {schedulerName: katalyst-scheduler}
  - &range {apiVersion: v1, kind: LimitRange, metadata: {name: limits, namespace: team}}
  - &defaults {<<: *range, spec: {limits: [{type: Container, default: {memory: 512Mi}}]}}
  - &small {requests: {memory: 64Mi}, limits: {memory: 64Mi}}
  - &moved {requests: &moved-list {memory: null, *bytes : 64Mi}, limits: *moved-list}
  - &zeros {requests: {memory: "0"}, limits: {memory: "0"}}
  - &large {requests: {*bytes : 8Gi}, limits: {*bytes : 8Gi}}
cases:
  - name: a LimitRange default beside a reclaimed quantity is zeroed, as is a container without resources
    flags: *flags
    state: [*defaults]
    object:
      metadata: {annotations: {<<: *level, kubernetes.io/limit-ranger: "LimitRanger plugin set: memory request for container app; memory limit for container app"}}
      spec: {<<: *scheduler, containers: [{resources: {requests: &named {memory: 512Mi, *bytes : 8Gi}, limits: *named}}, {name: added}]}
    result: {metadata: *marked, spec: {containers: [{resources: *zeros}, {resources: *zeros}]}}

  - name: a variable reads the submitted request, and a reference to an absent limit is kept
    flags: *flags
    object:
      metadata: *reclaimed
      spec:
        <<: *scheduler
        containers:
          - resources: {requests: {memory: 32Mi}, limits: {memory: 64Mi}}
            env:
              - {name: REQUEST, valueFrom: {resourceFieldRef: {resource: requests.memory, divisor: 1Mi}}}
              - {name: ABSENT, valueFrom: {resourceFieldRef: {containerName: second, resource: limits.memory}}}
          - {name: second, resources: {requests: {memory: 64Mi}}}
    warns: {katalyst-qos.translated-unequal: ""}
    result:
      metadata: {labels: *mark, annotations: {<<: *mark, usher.internal/kept: second/limits.memory}}
      spec: {containers: [{resources: *moved, env: [{value: "32", valueFrom: null}, {value: null}]}, {resources: *moved}]}

  - name: the late hook translates an added container and removes a late native quantity
    flags: *flags
    object: {metadata: *reclaimed, spec: {<<: *scheduler, containers: [{resources: *small}]}}
    late_patch:
      - {op: add, path: /spec/containers/-, value: {name: proxy, resources: *small}}
      - {op: add, path: /spec/containers/0/resources/requests/memory, value: 1Gi}
    warns: {fix.late-native: ['"1Gi"', 64Mi]}
    result: {metadata: *marked, spec: {containers: [{resources: *moved}, {name: proxy, resources: *moved}]}}

  - name: a reclaimed quantity above the container max warns
    state: [{<<: *range, spec: {limits: [{type: Container, max: {memory: 1Gi}}]}}]
    object: {metadata: *reclaimed, spec: {<<: *scheduler, containers: [{resources: *large}]}}
    warns: {translate.tier-max: must be at most 1Gi}
