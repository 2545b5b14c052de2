define:
  - &quota {apiVersion: v1, kind: ResourceQuota, metadata: {name: budget, namespace: team}}
  - &class {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: batch}, value: 5200}
  - &profile {apiVersion: config.koordinator.sh/v1alpha1, kind: ClusterColocationProfile}
  - &encoders {selector: {matchLabels: {app: encoder}}}
cases:
  - name: a ResourceQuota for batch or mid resources warns, with any prefix
    object:
      <<: *quota
      spec: {hard: {requests.kubernetes.io/batch-cpu: 8k, limits.kubernetes.io/mid-memory: 1Gi, kubernetes.io/batch-memory: 1Gi, pods: 9}}
    warns: {resource-quota.uncounted: [never counts kubernetes.io/batch-cpu, mid-memory, batch-memory, ElasticQuota]}
    never_says: ["hard[pods]"]
    e2e: true
  - name: native and extended resources are counted
    object: {<<: *quota, spec: {hard: {requests.cpu: 8, requests.koordinator.sh/gpu-core: 200}}}
    passes: [resource-quota.uncounted]
  - name: deleting a PriorityClass names the profiles that set it
    state:
      - {<<: *profile, metadata: {name: by-field}, spec: {<<: *encoders, qosClass: BE, priorityClassName: batch}}
      - {<<: *profile, metadata: {name: by-patch}, spec: {<<: *encoders, patch: {spec: {priorityClassName: batch, priority: 5200}}}}
      - {<<: *profile, metadata: {name: unrelated}, spec: *encoders}
    old: *class
    warns: {priority-class.in-use: "ClusterColocationProfile by-field, by-patch"}
    never_says: [unrelated]
    e2e: true
  - name: deleting a PriorityClass that no profile sets does not warn
    state: [{<<: *profile, metadata: {name: other}, spec: {<<: *encoders, priorityClassName: batch-2}}]
    old: *class
    passes: [priority-class.in-use]
  - name: an empty profile triggers the translation of a pod that sets its own batch priority
    state: [*class, {<<: *profile, metadata: {name: all}, spec: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: team}}}}]
    object:
      metadata: {labels: {koordinator.sh/qosClass: BE}}
      spec: {priorityClassName: batch, priority: 5200, containers: [{resources: {requests: {cpu: 2}}}]}
    result:
      metadata:
        labels: {usher.internal/translated: batch}
        annotations:
          usher.internal/translated: batch
          usher.internal/profiles: '{"all":{"generation":1,"applied":true}}'
          node.koordinator.sh/extended-resource-spec: '{"containers":{"app":{"requests":{"kubernetes.io/batch-cpu":"2k"}}}}'
      spec: {containers: [{resources: {requests: {cpu: null, kubernetes.io/batch-cpu: 2k}}}]}
