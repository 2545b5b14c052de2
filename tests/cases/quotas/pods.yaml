define:
  - &name quota.scheduling.koordinator.sh/name
  - &preemptible quota.scheduling.koordinator.sh/preemptible
  - &quota {apiVersion: scheduling.sigs.k8s.io/v1alpha1, kind: ElasticQuota}
  - &parent {quota.scheduling.koordinator.sh/is-parent: "true"}
  - &web {<<: *quota, metadata: {name: web, namespace: platform, labels: *parent}}
  - &lists-team {<<: *quota, metadata: {name: web, namespace: platform, labels: *parent, annotations: {quota.scheduling.koordinator.sh/namespaces: '["team"]'}}}
  - &in-web {metadata: {labels: {*name : web}}}
  - &unlabelled {metadata: {name: example}}
cases:
  - name: a pod that references a parent quota is denied
    state: [*web]
    object: *in-web
    denies: {quota.pod-leaf: '"web": is a parent quota'}
    e2e: true
  - name: the label takes precedence over the namespace, even if its quota does not exist
    state: [*lists-team]
    object: {metadata: {labels: {*name : unknown}}}
    passes: [quota.pod-leaf]
  - name: a pod whose namespace a parent quota lists is denied
    state: [*lists-team]
    object: *unlabelled
    denies: {quota.pod-leaf: the quota of the pod's namespace is a parent}
  - name: the quota named after the namespace takes precedence over a namespace list
    state: [*lists-team, {<<: *quota, metadata: {name: team, namespace: team}}]
    object: *unlabelled
  - name: a pod is denied if the quota named after its namespace is a parent
    state: [{<<: *quota, metadata: {name: team, namespace: team, labels: *parent}}]
    object: *unlabelled
    denies: {quota.pod-leaf: '"team"'}
  - name: a quota named after the namespace is ignored in another namespace
    state: [{<<: *quota, metadata: {name: team, namespace: platform, labels: *parent}}]
    object: *unlabelled
  - name: the default quota may have pods even as a parent
    state: [{<<: *quota, metadata: {name: koordinator-default-quota, namespace: platform, labels: *parent}}]
    object: {metadata: {labels: {*name : koordinator-default-quota}}}
  - name: with quota-parents-take-pods a parent may have pods
    flags: [--quota-parents-take-pods=true]
    state: [*web]
    object: *in-web
  - name: with quota-by-label-only a namespace list is ignored
    flags: [--quota-by-label-only=true]
    state: [*lists-team]
    object: *unlabelled
  - name: with quota-by-label-only the label is still validated
    flags: [--quota-by-label-only=true]
    state: [*lists-team]
    object: *in-web
    denies: {quota.pod-leaf: ""}
  - name: an update of a pod that is already in a parent quota has no findings
    state: [*web]
    old: *in-web
    change: {metadata: {labels: {track: stable}}}
    passes: [quota.pod-preemptible]
  - name: moving a pod to a parent quota is denied
    state: [*web]
    old: *unlabelled
    change: *in-web
    denies: {quota.pod-leaf: ""}
  - name: changing the preemptible label is denied
    old: {metadata: {labels: {*preemptible : "false"}}}
    change: {metadata: {labels: {*preemptible : null}}}
    denies: {quota.pod-preemptible: 'must remain "false"'}
    e2e: true
  - name: an empty preemptible label equals an absent one
    old: *unlabelled
    change: {metadata: {labels: {*preemptible : ""}}}
    passes: [quota.pod-preemptible]
