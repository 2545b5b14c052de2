define:
  - &no-record ["--plugins=-extended-resource-spec,*"]
  - &cpu kubernetes.io/batch-cpu
  - &memory kubernetes.io/batch-memory
  - &batch {apiVersion: config.koordinator.sh/v1alpha1, kind: ClusterColocationProfile, metadata: {name: batch}, spec: {}}
  - &range {apiVersion: v1, kind: LimitRange, metadata: {name: limits, namespace: team}}
  - &defaults {<<: *range, spec: {limits: [{type: Container, default: {memory: 512Mi}}]}}
  - &max {<<: *range, spec: {limits: [{type: Container, max: {cpu: "8"}}]}}
  - &labels {koordinator.sh/qosClass: BE, koordinator.sh/priority-class: koord-batch}
  - &be {labels: *labels}
  - &defaulted {labels: *labels, annotations: {kubernetes.io/limit-ranger: "LimitRanger plugin set: memory request for container app; memory limit for container app"}}
  - &profile-record {usher.internal/profiles: '{"batch":{"generation":1,"applied":true}}'}
  - &marks {<<: *profile-record, usher.internal/translated: batch}
  - &translated {labels: {usher.internal/translated: batch}, annotations: *marks}
  - &base {flags: *no-record, state: [*batch]}
  - &named {memory: 512Mi, *memory : 8Gi}
  - &zeroed {resources: {requests: {memory: "0", *memory : 8Gi}, limits: {memory: "0", *memory : 8Gi}}}
  - &small {limits: {memory: 64Mi}}
  - &small-moved {limits: {memory: null, *memory : 64Mi}, requests: {*memory : 64Mi}}
  - &small-zeroed {limits: {memory: "0", *memory : 64Mi}, requests: {memory: "0", *memory : 64Mi}}
  - &zeros {requests: {memory: "0"}, limits: {memory: "0"}}
  - &heap {name: HEAP, valueFrom: {resourceFieldRef: {resource: limits.memory, divisor: 1Mi}}}
  - &oversized {metadata: *be, spec: {containers: [{resources: {requests: {cpu: "0", *cpu : 64k}, limits: {cpu: "0", *cpu : 64k}}}]}}
cases:
  - name: a LimitRange default does not overwrite a batch quantity
    flags: *no-record
    state: [*batch, *defaults]
    object: {metadata: *defaulted, spec: {containers: [{env: [*heap], resources: {requests: *named, limits: *named}}]}}
    result: {metadata: *translated, spec: {containers: [{<<: *zeroed, env: [{value: "8192", valueFrom: null}]}]}}
    e2e: true

  - name: a default limit is not translated beside a batch request
    flags: *no-record
    state: [*batch, *defaults]
    object: {metadata: *defaulted, spec: {containers: [{resources: {requests: *named, limits: {memory: 512Mi}}}]}}
    passes: [translate.conflict]
    result: {metadata: *translated, spec: {containers: [{resources: {requests: {memory: "0"}, limits: {memory: "0", *memory : null}}}]}}

  - name: a submitted quantity that equals the default overwrites a batch quantity
    flags: *no-record
    state: [*batch, *defaults]
    object: {metadata: *be, spec: {containers: [{resources: {requests: *named, limits: *named}}]}}
    result: {metadata: *translated, spec: {containers: [{resources: {requests: &overwritten {memory: "0", *memory : 512Mi}, limits: *overwritten}}]}}

  - name: a default that a mutation changed overwrites a batch quantity
    flags: *no-record
    state: [*batch, *defaults]
    object: {metadata: *defaulted, spec: {containers: [{resources: {requests: &changed {memory: 1Gi, *memory : 8Gi}, limits: *changed}}]}}
    result: {metadata: *translated, spec: {containers: [{resources: {requests: &one-gi {memory: "0", *memory : 1Gi}, limits: *one-gi}}]}}

  - name: a default is recognized when a second LimitRange replaced the annotation
    flags: *no-record
    state: [*batch, *defaults, {<<: *range, metadata: {name: storage, namespace: team}, spec: {limits: [{type: Container, default: {ephemeral-storage: 1Gi}}]}}]
    object:
      metadata: {labels: *labels, annotations: {kubernetes.io/limit-ranger: "LimitRanger plugin set: ephemeral-storage limit for container app"}}
      spec: {containers: [{resources: {requests: *named, limits: *named}}]}
    result: {metadata: *translated, spec: {containers: [*zeroed]}}

  - name: a native request above a batch limit is denied
    <<: *base
    object: {metadata: *be, spec: {containers: [{resources: {requests: {cpu: "1"}, limits: {*cpu : "500"}}}]}}
    denies: {translate.conflict: '"1k": exceeds the limit of 500'}
    e2e: true

  - name: a container without resources gets zeros
    flags: *no-record
    state: [*batch, *defaults]
    object: {metadata: *be, spec: {initContainers: [{name: added}], containers: [{resources: *small}]}}
    result: {metadata: *translated, spec: {initContainers: [{resources: *zeros}], containers: [{resources: *small-zeroed}]}}

  - name: zeros that suppress a default are not translated again
    flags: *no-record
    state: [*batch, *defaults]
    object: {metadata: *be, spec: {containers: [{resources: *zeros}]}}
    result: {metadata: *translated}

  - name: a container that a webhook adds without resources gets zeros
    flags: *no-record
    state: [*batch, *defaults]
    object: {metadata: *be, spec: {containers: [{resources: *small}]}}
    late_patch: [{op: add, path: /spec/containers/-, value: {name: proxy}}]
    passes: [fix.late-native]
    result: {metadata: *translated, spec: {containers: [{resources: *small-zeroed}, {name: proxy, resources: *zeros}]}}

  - name: a native quantity that a webhook sets beside a batch quantity is removed
    <<: *base
    object: {metadata: *be, spec: {containers: [{resources: *small}]}}
    late_patch: [{op: add, path: /spec/containers/0/resources/limits/memory, value: 1Gi}]
    warns: {fix.late-native: ['limits[memory]: "1Gi"', "limits[kubernetes.io/batch-memory]: 64Mi"]}
    result: {metadata: *translated, spec: {containers: [{resources: *small-moved}]}}

  - name: a late native quantity above the max is zeroed
    flags: *no-record
    state: [*batch, {<<: *range, spec: {limits: [{type: Container, max: {memory: 512Mi}}]}}]
    object: {metadata: *be, spec: {containers: [{resources: *small}]}}
    late_patch: [{op: add, path: /spec/containers/0/resources/limits/memory, value: 1Gi}]
    warns: {fix.late-native: 1Gi}
    result: {metadata: *translated, spec: {containers: [{resources: *small-zeroed}]}}

  - name: a late native quantity of another resource is translated
    <<: *base
    object: {metadata: *be, spec: {containers: [{resources: *small}]}}
    late_patch: [{op: add, path: /spec/containers/0/resources/requests/cpu, value: 100m}]
    result: {metadata: *translated, spec: {containers: [{resources: {<<: *small-moved, requests: {*memory : 64Mi, *cpu : "100"}}}]}}

  - name: a late native quantity is translated in a pod that had no resources
    <<: *base
    object: {metadata: *be}
    late_patch: [{op: add, path: /spec/containers/0/resources, value: *small}]
    result: {metadata: *translated, spec: {containers: [{resources: *small-moved}]}}

  - name: variables read the untranslated quantities, rounded up
    <<: *base
    object:
      metadata: *be
      spec:
        initContainers: [{name: setup, resources: *small, env: [{name: A, valueFrom: {resourceFieldRef: {resource: requests.memory}}}]}]
        containers:
          - resources: {requests: {cpu: 1500m}}
            env:
              - {name: CORES, valueFrom: {resourceFieldRef: {resource: requests.cpu}}}
              - {name: MILLICORES, valueFrom: {resourceFieldRef: {resource: requests.cpu, divisor: 1m}}}
              - {name: OTHER, valueFrom: {resourceFieldRef: {containerName: setup, resource: limits.memory, divisor: 1M}}}
              - {name: ABSENT, valueFrom: {resourceFieldRef: {resource: limits.cpu}}}
              - {name: STORAGE, valueFrom: {resourceFieldRef: {resource: limits.ephemeral-storage}}}
              - {name: UNKNOWN, valueFrom: {resourceFieldRef: {containerName: unknown, resource: requests.cpu}}}
    result:
      metadata: {<<: *translated, annotations: {<<: *marks, usher.internal/kept: app/limits.cpu}}
      spec:
        initContainers: [{resources: *small-moved, env: [{value: "67108864", valueFrom: null}]}]
        containers:
          - resources: {requests: {cpu: null, *cpu : "1500"}}
            env:
              - {value: "2", valueFrom: null}
              - {value: "1500", valueFrom: null}
              - {value: "68", valueFrom: null}
              - {value: null}
              - {value: null}
              - {value: null}
    e2e: true

  - name: volume items read the untranslated quantities from annotations
    <<: *base
    object:
      metadata: {labels: *labels, annotations: {usher.internal/quantity-64: stale}}
      spec:
        automountServiceAccountToken: false  # The ServiceAccount admission plugin would add a volume.
        containers: [{resources: *small}]
        volumes:
          - {name: a, downwardAPI: {items: [{path: mib, mode: 256, resourceFieldRef: {containerName: app, resource: limits.memory, divisor: 1Mi}}]}}
          - {name: b, projected: {sources: [{downwardAPI: {items: [{path: gib, resourceFieldRef: {containerName: app, resource: limits.memory, divisor: 1Gi}}]}}]}}
    result:
      metadata: {<<: *translated, annotations: {<<: *marks, usher.internal/quantity-64: "64", usher.internal/quantity-1: "1"}}
      spec:
        containers: [{resources: *small-moved}]
        volumes:
          - downwardAPI: {items: [{mode: 256, resourceFieldRef: null, fieldRef: {apiVersion: v1, fieldPath: "metadata.annotations['usher.internal/quantity-64']"}}]}
          - projected: {sources: [{downwardAPI: {items: [{resourceFieldRef: null, fieldRef: {apiVersion: v1, fieldPath: "metadata.annotations['usher.internal/quantity-1']"}}]}}]}
    e2e: true

  - name: a reference that a webhook adds reads the translated quantity
    <<: *base
    object: {metadata: *be, spec: {containers: [{resources: *small}]}}
    late_patch: [{op: add, path: /spec/containers/0/env, value: [*heap]}]
    result: {metadata: *translated, spec: {containers: [{resources: *small-moved, env: [{name: HEAP, value: "64"}]}]}}

  - name: a reference is kept if the pod names only the batch quantity
    <<: *base
    object: {metadata: *be, spec: {containers: [{env: [*heap], resources: {requests: {*memory : 8Gi}, limits: {*memory : 8Gi}}}]}}
    result: {metadata: {<<: *translated, annotations: {<<: *marks, usher.internal/kept: app/limits.memory}}}

  - name: a quota that allows no BestEffort pods prevents translation and keeps the references
    state: [*batch, {apiVersion: v1, kind: ResourceQuota, metadata: {name: none, namespace: team}, spec: {hard: {pods: "0"}, scopes: [BestEffort]}}]
    object: {metadata: *be, spec: {containers: [{env: [*heap], resources: {requests: {memory: 64Mi}, <<: *small}}]}}
    warns: {translate.quota: ResourceQuota none allows no BestEffort pods}
    result: {metadata: {annotations: *profile-record}}

  - name: empty pod-level resources do not make a pod BestEffort
    <<: *base
    object: {spec: {resources: {}, containers: [{resources: {requests: {cpu: "1"}}}]}}
    result: {metadata: {annotations: *profile-record}}

  - name: a batch quantity above the container max denies a matched pod
    state: [*batch, *max]
    object: *oversized
    denies: {translate.tier-max: '"64k": must be at most 8k, because LimitRange limits has a container max of 8 for cpu'}
    e2e: true

  - name: a batch quantity above the container max only warns for an unmatched pod
    flags: *no-record
    state: [*max]
    object: *oversized
    warns: {translate.tier-max: "spec.containers[0].resources.limits[kubernetes.io/batch-cpu]"}

  - name: a mid request of an init container is bounded, and a quantity equal to the max passes
    state: [*max]
    object:
      spec:
        initContainers: [{name: setup, resources: {requests: {kubernetes.io/mid-cpu: "8001"}}}]
        containers: [{resources: {requests: {kubernetes.io/mid-cpu: 8k}}}]
    warns: {translate.tier-max: "spec.initContainers[0].resources.requests"}
    never_says: [spec.containers]

  - name: under-namespace-limits=translate ignores the container max
    flags: ["--plugins=-extended-resource-spec,*", --under-namespace-limits=translate]
    state: [*max]
    object: *oversized
    passes: [translate.tier-max]

  - name: an init container above the sum of the regular containers and a sidecar are warned about
    flags: *no-record
    object:
      metadata: *be
      spec:
        initContainers:
          - {name: fits, resources: {limits: {*memory : 2Gi}}}
          - {name: exceeds, resources: {requests: {*memory : 3Gi}}}
          - {name: sidecar, restartPolicy: Always, resources: {limits: {*memory : 1Mi}}}
        containers: [{resources: {limits: {*memory : 1Gi}}}, {name: second, resources: {limits: {*memory : 1Gi}}}, {name: idle}]
    warns: {translate.init-containers: ['"3Gi": exceeds 2Gi', '"1Mi": is not included in 2Gi']}
    never_says: ["initContainers[0]"]

  - name: a regular container without a limit leaves the pod unlimited
    flags: *no-record
    object:
      metadata: *be
      spec:
        initContainers: [{name: setup, resources: {limits: {*memory : 3Gi}}}]
        containers: [{resources: {limits: {*memory : 1Gi}}}, {name: second, resources: {requests: {*memory : 1Gi}}}]
    passes: [translate.init-containers]
