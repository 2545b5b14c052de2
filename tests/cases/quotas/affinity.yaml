define:
  - &on ["--plugins=quota-affinity,*"]
  - &required requiredDuringSchedulingIgnoredDuringExecution
  - &blue {quota.scheduling.koordinator.sh/tree-id: blue}
  - &quota {apiVersion: scheduling.sigs.k8s.io/v1alpha1, kind: ElasticQuota}
  - &search {<<: *quota, metadata: {name: search, namespace: platform, labels: *blue}}
  - &amd {key: arch, operator: In, values: [amd64]}
  - &rack {key: rack, operator: In, values: [r7]}
  - &not-spot {key: spot, operator: DoesNotExist}
  - &profile
    apiVersion: quota.koordinator.sh/v1alpha1
    kind: ElasticQuotaProfile
    metadata: {name: blue, namespace: platform, labels: *blue}
    spec: {nodeSelector: {matchExpressions: [*not-spot], matchLabels: {rack: r7, arch: amd64}}}
  - &pod {metadata: {labels: {quota.scheduling.koordinator.sh/name: search}}}
  - &with-affinity {spec: {affinity: {nodeAffinity: {*required : {nodeSelectorTerms: [{matchExpressions: [*amd, *rack, *not-spot]}]}}}}}
cases:
  - name: affinity is opt-in
    state: [*search, *profile]
    object: *pod
  - name: a pod gets node affinity for its tree, with sorted labels before expressions
    flags: *on
    state: [*search, *profile]
    object: *pod
    result: *with-affinity
    e2e: true
  - name: every node selector term gains the requirements that it lacks
    flags: *on
    state: [*search, *profile]
    object:
      <<: *pod
      spec: {affinity: {nodeAffinity: {*required : {nodeSelectorTerms: [
        {matchExpressions: [*not-spot, &r8 {key: rack, operator: In, values: [r7, r8]}]},
        {matchFields: [&host {key: metadata.name, operator: In, values: [host-1]}]}]}}}}
    result:
      spec: {affinity: {nodeAffinity: {*required : {nodeSelectorTerms: [
        {matchExpressions: [*not-spot, *r8, *amd, *rack]},
        {matchFields: [*host], matchExpressions: [*amd, *rack, *not-spot]}]}}}}
  - name: a pod that has every requirement is not changed
    flags: *on
    state: [*search, *profile]
    object: {<<: [*pod, *with-affinity]}
  - name: without a label the quota named after the namespace is used, in any namespace
    flags: *on
    state: [*search, *profile]
    object: {metadata: {namespace: search}}
    result: *with-affinity
  - name: a label that references no quota falls back to the quota that lists the namespace
    flags: *on
    state:
      - *profile
      - {<<: *quota, metadata: {name: mail, namespace: platform, labels: *blue, annotations: {quota.scheduling.koordinator.sh/namespaces: '["team"]'}}}
    object: *pod
    result: *with-affinity
  - name: the first of several profiles by namespace and name is used
    flags: *on
    state:
      - *search
      - {<<: *profile, metadata: {name: azure, namespace: platform-2, labels: *blue}, spec: {nodeSelector: {matchLabels: {rack: r1}}}}
      - *profile
    object: *pod
    result: *with-affinity
  - name: an empty selector adds no term, which would match no node
    flags: *on
    state: [*search, {<<: *profile, spec: {nodeSelector: {}}}]
    object: *pod
  - name: a tree without a profile changes nothing
    flags: *on
    state: [*search]
    object: *pod
