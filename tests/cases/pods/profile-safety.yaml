define:
  - &profile {apiVersion: config.koordinator.sh/v1alpha1, kind: ClusterColocationProfile, metadata: {name: nightly}}
  - &etl {matchLabels: {job: etl}}
  - &suffix {<<: *profile, spec: {labelSuffixes: {app: -night}}}
  - &template {metadata: {labels: {app: shop}}, spec: {containers: &containers [{name: app, image: "app:1"}]}}
  - &job-template {metadata: {labels: {app: shop}}, spec: {containers: *containers, restartPolicy: Never}}
  - &workload {apiVersion: apps/v1, metadata: {name: shop, namespace: team}, spec: {selector: {matchLabels: {app: shop}}, template: *template}}
  - &replica-set {<<: *workload, kind: ReplicaSet}
  - &deployment {<<: *workload, kind: Deployment}
  - &owner {apiVersion: apps/v1, kind: ReplicaSet, name: shop, uid: 8c1f0b1e-3d52-4a7e-9b61-2f4c5d6e7a80, controller: true}
  - &owned {metadata: {labels: {app: shop}, ownerReferences: [*owner]}}
  - &applied {usher.internal/profiles: '{"nightly":{"generation":1,"applied":true}}'}
  - &both-applied {usher.internal/profiles: '{"early":{"generation":1,"applied":true},"nightly":{"generation":1,"applied":true}}'}
  - &suffixed {metadata: {labels: {app: shop-night}, annotations: *applied}}
  - &spare {key: example.com/spare, operator: Exists}
  - &tolerate {<<: *profile, spec: {patch: {spec: {tolerations: [*spare]}}}}
  - &early {<<: *profile, metadata: {name: early}}
  - &gold {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: gold}, value: 9500}
  - &silver {<<: *gold, metadata: {name: silver}, value: 9100}
  - &mirror {kubernetes.io/config.mirror: abc}
cases:
  # profile.owner-selector
  - name: a pod is denied when a suffix takes it out of the selector of its ReplicaSet
    state: [*suffix, *replica-set]
    object: *owned
    denies: {profile.owner-selector: ['metadata.labels[app]: Invalid value: "shop-night": changed from "shop" by profile nightly', ReplicaSet shop]}
    e2e: true
  - name: a pod is denied when a label takes it out of the selector of its StatefulSet
    state: [{<<: *profile, spec: {labels: {app: other}}}, {<<: *workload, kind: StatefulSet}]
    object: {metadata: {labels: {app: shop}, ownerReferences: [{<<: *owner, kind: StatefulSet}]}}
    denies: {profile.owner-selector: StatefulSet shop}
  - name: a pod is denied when a patch removes the label that its DaemonSet selects
    state: [{<<: *profile, spec: {patch: {metadata: {labels: {app: null}}}}}, {<<: *workload, kind: DaemonSet}]
    object: {metadata: {labels: {app: shop}, ownerReferences: [{<<: *owner, kind: DaemonSet}]}}
    denies: {profile.owner-selector: [removed by profile nightly, DaemonSet shop]}
  - name: a pod is denied when a patch replaces all labels and its Job selects one
    state:
      - {<<: *profile, spec: {patch: {metadata: {labels: {$patch: replace, tier: night}}}}}
      - {<<: *workload, apiVersion: batch/v1, kind: Job}
    object: {metadata: {labels: {app: shop}, ownerReferences: [{<<: *owner, apiVersion: batch/v1, kind: Job}]}}
    denies: {profile.owner-selector: [removed by profile nightly, Job shop]}
  - name: a pod is denied when a mapping overwrites the label that its ReplicationController selects
    state:
      - {<<: *profile, spec: {labelKeysMapping: {alias: app}}}
      - {<<: *workload, apiVersion: v1, kind: ReplicationController, spec: {selector: {app: shop}, template: *template}}
    object: {metadata: {labels: {app: shop, alias: store}, ownerReferences: [{<<: *owner, apiVersion: v1, kind: ReplicationController}]}}
    denies: {profile.owner-selector: ReplicationController shop}
    e2e: true
  - name: a pod is denied when a patch also removes its ownerReference
    state: [{<<: *profile, spec: {patch: {metadata: {labels: {app: other}, ownerReferences: null}}}}, *replica-set]
    object: *owned
    denies: {profile.owner-selector: ReplicaSet shop}
  - name: the denial names only the profile that writes the label
    state: [{<<: *early, spec: {labels: {seen: "yes"}}}, *suffix, *replica-set]
    object: *owned
    denies: {profile.owner-selector: by profile nightly}
    never_says: [early]
  - name: a label may change to a value that the selector accepts
    state:
      - *suffix
      - {<<: *replica-set, spec: {selector: {matchExpressions: [{key: app, operator: In, values: [shop, shop-night]}]}}}
    object: *owned
    passes: [profile.owner-selector]
    result: *suffixed
  - name: a label may change when a later profile restores it
    state: [{<<: *early, spec: {labels: {app: other}}}, {<<: *profile, spec: {labels: {app: shop}}}, *replica-set]
    object: *owned
    result: {metadata: {annotations: *both-applied}}
  - name: a label may change when the owner is a custom kind with a built-in name
    state: [*suffix, *replica-set]
    object: {metadata: {labels: {app: shop}, ownerReferences: [{<<: *owner, apiVersion: example.com/v1}]}}
    result: *suffixed
  - name: a label may change when the owner does not exist
    state: [*suffix]
    object: *owned
    result: *suffixed
  - name: a label may change when the pod did not match the selector before
    state: [*suffix, {<<: *replica-set, spec: {selector: {matchLabels: {app: cart}}}}]
    object: *owned
    result: *suffixed
  - name: a new Deployment is warned of a changed selector label
    state: [*suffix]
    object: *deployment
    warns: {profile.owner-selector: ["spec.template.metadata.labels[app]", its pods will be denied, Deployment shop]}
    e2e: true
  - name: a workload is warned of an added label that its selector excludes
    state: [{<<: *profile, spec: {labels: {tier: night}}}]
    object:
      <<: *deployment
      spec: {selector: {matchLabels: {app: shop}, matchExpressions: [{key: tier, operator: DoesNotExist}]}, template: *template}
    warns: {profile.owner-selector: added by profile nightly}
    never_says: [will be denied]
  - name: a Deployment is warned of a change to its generated selector label
    state: [{<<: *profile, spec: {patch: {metadata: {labels: {pod-template-hash: null}}}}}]
    object: *deployment
    warns: {profile.owner-selector: "labels[pod-template-hash]"}
  - name: a CronJob is warned of a change to its generated selector label
    state: [{<<: *profile, spec: {patch: {metadata: {labels: {$patch: replace, app: shop}}}}}]
    object: {<<: *workload, apiVersion: batch/v1, kind: CronJob, spec: {schedule: "@yearly", jobTemplate: {spec: {template: *job-template}}}}
    warns: {profile.owner-selector: "labels[batch.kubernetes.io/controller-uid]"}
  - name: a Job is not warned of a label that its generated selector ignores
    state: [*suffix]
    object: {<<: *workload, apiVersion: batch/v1, kind: Job, spec: {template: *job-template}}

  # Restored pods
  - name: a restored pod keeps one suffix
    state: [*suffix]
    object: *suffixed
  - name: a restored pod keeps one suffix of each profile
    state: [{<<: *early, spec: {labelSuffixes: {app: -early}}}, *suffix]
    object: {metadata: {labels: {app: shop-early-night}, annotations: *both-applied}}
  - name: a restored pod gets only the suffix of a new profile
    state: [{<<: *early, spec: {labelSuffixes: {app: -early}}}, *suffix]
    object: *suffixed
    result: {metadata: {labels: {app: shop-night-early}, annotations: *both-applied}}
  - name: a restored pod gets the suffix again after the profile resets the label
    state: [{<<: *profile, spec: {labels: {app: shop}, labelSuffixes: {app: -night}}}]
    object: *suffixed
  - name: a suffix is appended when the label lacks it
    state: [*suffix]
    object: {metadata: {labels: {app: shop}, annotations: *applied}}
    result: *suffixed
  - name: a suffix is appended when the profile is recorded as not applied
    state: [*suffix]
    object: {metadata: {labels: {app: late-night}, annotations: {usher.internal/profiles: '{"nightly":{"generation":1,"applied":false}}'}}}
    result: {metadata: {labels: {app: late-night-night}, annotations: *applied}}
  - name: a suffix is appended when the record is malformed
    state: [*suffix]
    object: {metadata: {labels: {app: late-night}, annotations: {usher.internal/profiles: '{"nightly'}}}
    result: {metadata: {labels: {app: late-night-night}, annotations: *applied}}

  # profile.replaces-list
  - name: a pod that loses a toleration is warned
    state: [*tolerate]
    object: {spec: {tolerations: [*spare, {key: example.com/gpu, operator: Exists}]}}
    warns: {profile.replaces-list: ["spec.tolerations: ", 'profile nightly replaces the whole list and removes the item with key "example.com/gpu";']}
    result: {metadata: {annotations: *applied}, spec: {tolerations: [*spare]}}
  - name: a pod that has only the default tolerations is not warned
    state: [*tolerate]
    object:
      spec:
        tolerations:
          - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
          - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    passes: [profile.replaces-list]
    result: &only-spare {metadata: {annotations: *applied}, spec: {tolerations: [{<<: *spare, effect: null, tolerationSeconds: null}]}}
  - name: a pod that loses its own timeout for an unreachable node is warned
    state: [*tolerate]
    object: {spec: {tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 20}]}}
    warns: {profile.replaces-list: node.kubernetes.io/unreachable}
    result: *only-spare
  - name: a workload is warned of a nested list without its values
    state: [{<<: *profile, spec: {patch: {spec: {containers: [{name: log, image: "log:1"}, {name: app, args: [--quiet]}]}}}}]
    object:
      <<: *deployment
      spec:
        selector: {matchLabels: {app: shop}}
        template: {<<: *template, spec: {containers: [{name: app, image: "app:1", args: [--quiet, --token=hunter2, --fast]}]}}
    warns: {profile.replaces-list: ["spec.template.spec.containers[0].args: ", item 1 and 1 more]}
    never_says: [hunter2]
  - name: a profile that replaces a list is not warned
    object: {<<: *profile, spec: {selector: *etl, patch: {spec: {tolerations: [*spare]}}}}
  - name: evictionResponders are merged by name
    state: [{<<: *profile, spec: {patch: {spec: {evictionResponders: [{name: example.com/drain}]}}}}]
    object: {spec: {evictionResponders: [{name: example.com/backup}]}}
    result: {metadata: {annotations: *applied}, spec: {evictionResponders: [{name: example.com/drain}, {name: example.com/backup}]}}

  # profile.conflict
  - name: a pod is warned of profiles with different classes
    state:
      - *gold
      - *silver
      - {<<: *early, spec: {labels: {koordinator.sh/qosClass: SYSTEM}, priorityClassName: silver}}
      - {<<: *profile, spec: {qosClass: LS, priorityClassName: gold}}
    object: {}
    warns:
      profile.conflict:
        - QoS class LS of profile nightly overrides SYSTEM of profile early
        - PriorityClass gold of profile nightly overrides silver of profile early
    result:
      metadata: {labels: {koordinator.sh/qosClass: LS}, annotations: *both-applied}
      spec: {priorityClassName: gold, priority: 9500, preemptionPolicy: PreemptLowerPriority}
  - name: a workload is warned that a priority class label overrides a later PriorityClass
    state:
      - *gold
      - {<<: *early, spec: {labels: {koordinator.sh/priority-class: koord-free}}}
      - {<<: *profile, spec: {priorityClassName: gold}}
    object: *deployment
    warns: {profile.conflict: label koord-free of profile early overrides PriorityClass gold of profile nightly}
  - name: profiles that set the same class do not conflict
    state: [{<<: *early, spec: {qosClass: LS}}, {<<: *profile, spec: {qosClass: SYSTEM, patch: {metadata: {labels: {koordinator.sh/qosClass: LS}}}}}]
    object: *deployment
    passes: [profile.conflict]
  - name: a profile that is not applied does not conflict
    state: [{<<: *early, spec: {qosClass: SYSTEM, probability: 0}}, {<<: *profile, spec: {qosClass: LS}}]
    object: *deployment
  - name: a profile is not warned of a stored profile that selects by unrelated keys
    state: [{<<: *profile, spec: {selector: {matchLabels: {team: data}}, qosClass: LS}}]
    object: {<<: *early, spec: {selector: *etl, qosClass: SYSTEM}}
    passes: [profile.conflict]
  - name: a profile is warned of a stored profile that selects every pod
    state: [{<<: *profile, spec: {qosClass: LS}}]
    object: {<<: *early, spec: {selector: *etl, qosClass: SYSTEM}}
    warns: {profile.conflict: can also match profile nightly}
  - name: a profile is warned of a stored profile with overlapping selectors
    state: [{<<: *profile, spec: {selector: {matchLabels: {job: etl, team: data}}, qosClass: LS}}]
    object: {<<: *early, spec: {selector: *etl, qosClass: SYSTEM}}
    warns: {profile.conflict: QoS class LS of profile nightly overrides SYSTEM of profile early}
    e2e: true
  - name: a profile is not warned when the pod selectors are disjoint
    state: [{<<: *profile, spec: {selector: {matchExpressions: [{key: job, operator: NotIn, values: [etl]}]}, qosClass: LS}}]
    object: {<<: *early, spec: {selector: *etl, qosClass: SYSTEM}}
  - name: a profile is not warned when the namespace selectors are disjoint
    state: [{<<: *profile, spec: {namespaceSelector: {matchLabels: {job: web}}, qosClass: LS}}]
    object: {<<: *early, spec: {namespaceSelector: *etl, qosClass: SYSTEM}}
  - name: a profile does not conflict with its stored version
    state: [&stored {<<: *profile, spec: {selector: *etl, qosClass: LS}}]
    old: *stored
    change: {spec: {qosClass: SYSTEM}}

  # Mirror pods
  - name: the mirror annotation does not exempt a tenant from profiles
    state: [*suffix]
    object: {metadata: {labels: {app: shop}, annotations: *mirror}, spec: {nodeName: host-1}}
    result: *suffixed
    e2e: true
  - name: the mirror annotation does not let a tenant change the QoS class
    old: {metadata: {annotations: *mirror}, spec: {nodeName: host-1}}
    change: {metadata: {labels: {koordinator.sh/qosClass: SYSTEM}}}
    denies: {pod.immutable: qosClass}
  - name: a pod from a kubelet is mutated when it is not a mirror pod
    state: [*suffix]
    user: {username: "system:node:host-1", groups: ["system:nodes"]}
    object: {metadata: {labels: {app: shop}}}
    result: *suffixed
