define:
  - &app {name: app, image: "app:1"}
  - &lsr {app: web, koordinator.sh/qosClass: LSR, koordinator.sh/priority-class: koord-prod}
  - &half {schedulerName: koord-scheduler, containers: [{<<: *app, resources: {requests: {cpu: 500m}}}]}
  - &whole {schedulerName: koord-scheduler, containers: [{<<: *app, resources: {limits: {cpu: "2"}}}]}
  - &selector {matchLabels: {app: web}}
  - &invalid {metadata: {labels: *lsr}, spec: *half}
  - &invalid-job {metadata: {labels: *lsr}, spec: {<<: *half, restartPolicy: Never}}
  - &web {name: web, namespace: team}
  - &deployment {apiVersion: apps/v1, kind: Deployment, metadata: *web, spec: {selector: *selector, template: *invalid}}
  - &valid {<<: *deployment, spec: {selector: *selector, template: {metadata: {labels: *lsr}, spec: *whole}}}
  - &plain {<<: *deployment, spec: {selector: *selector, template: {metadata: {labels: {app: web}}, spec: *half}}}
  - &job {apiVersion: batch/v1, kind: Job, metadata: *web, spec: {template: *invalid-job}}
  - &cron {apiVersion: batch/v1, kind: CronJob, metadata: *web, spec: {schedule: "@yearly", jobTemplate: {spec: {template: *invalid-job}}}}
  - &owner {apiVersion: example.com/v1, kind: Release, name: web, uid: 8c1f0b1e-3d52-4a7e-9b61-2f4c5d6e7a80}
  - &profile {apiVersion: config.koordinator.sh/v1alpha1, kind: ClusterColocationProfile, metadata: {name: web}}
  - &expect-warning {warns: {pod.whole-cpu: [its pods will be denied, ": spec.template.spec"]}, e2e: true}
  - &new-image {spec: {template: {spec: {containers: [{name: app, image: "app:2", resources: {requests: {cpu: 500m}}}]}}}}
cases:
  - {<<: *expect-warning, name: a Deployment whose pods would be denied is admitted with a warning, object: *deployment}
  - {<<: *expect-warning, name: a StatefulSet whose pods would be denied warns, object: {<<: *deployment, kind: StatefulSet}}
  - {<<: *expect-warning, name: a DaemonSet whose pods would be denied warns, object: {<<: *deployment, kind: DaemonSet}}
  - {<<: *expect-warning, name: a Job whose pods would be denied warns, object: *job}
  - <<: *expect-warning
    name: a ReplicaSet whose owner is not a controller warns
    object: {<<: *deployment, kind: ReplicaSet, metadata: {<<: *web, ownerReferences: [*owner]}}
  - name: a CronJob's warning points into its job template
    object: *cron
    warns: {pod.whole-cpu: ": spec.jobTemplate.spec.template.spec"}
    e2e: true

  - name: a valid template whose requests default to its limits does not warn
    object: *valid
    passes: [workload.unpinned, workload.missing-class]
    e2e: true

  - name: the pod is validated after profiles, and the workload is unchanged
    state: [{<<: *profile, spec: {selector: *selector, qosClass: BE}}]
    object: *plain
    warns: {pod.qos-priority: its pods will be denied}
    e2e: true

  - name: a profile with any non-zero probability counts as applied
    state: [{<<: *profile, spec: {selector: *selector, probability: 1, qosClass: LSR, labels: {koordinator.sh/priority-class: koord-prod}}}]
    object: *plain
    warns: {pod.whole-cpu: its pods will be denied}

  - name: a mutator's warning is returned unchanged
    state: [{<<: *profile, spec: {selector: *selector, labels: {koordinator.sh/priority-class: koord-mid}}}]
    object: {<<: *deployment, spec: {selector: *selector, template: {metadata: {labels: {app: web}}, spec: *whole}}}
    warns: {translate.mid: "spec.template.spec.containers[0].resources.limits[cpu]"}
    never_says: [denied]
    e2e: true

  - name: a mutator's denial is a warning too
    state: [{<<: *profile, spec: {selector: *selector, priorityClassName: absent}}]
    object: *plain
    warns: {profile.priority: its pods will be denied}
    e2e: true

  - name: a rule in warn mode is not reported as a denial
    flags: [--rule=pod.whole-cpu=warn]
    object: *deployment
    warns: {pod.whole-cpu: ""}
    never_says: [denied]

  - name: a rule that is off does not warn
    flags: [--rule=pod.whole-cpu=off]
    object: *deployment

  - name: audit mode does not claim that pods will be denied
    flags: [--mode=audit]
    object: *deployment
    warns: {pod.whole-cpu: "outside audit mode, its pods would be denied"}

  - name: classes that do not exist are named
    object:
      <<: *deployment
      spec:
        selector: *selector
        template: {metadata: {labels: {app: web}}, spec: {priorityClassName: urgent, runtimeClassName: sandbox, containers: [*app]}}
    warns: {workload.missing-class: ['PriorityClass "urgent"', 'RuntimeClass "sandbox"']}
    e2e: true

  - {<<: *expect-warning, name: an update of the template is validated, old: *deployment, change: *new-image}
  - name: an update of a CronJob's template is validated
    old: *cron
    change: {spec: {jobTemplate: {spec: {template: {spec: {hostname: once}}}}}}
    warns: {pod.whole-cpu: ""}
    e2e: true

  - {name: scaling does not warn, old: *deployment, change: {spec: {replicas: 7}}, e2e: true}
  - {name: suspending a CronJob does not warn, old: *cron, change: {spec: {suspend: true}}, e2e: true}
  - {name: a controller's annotation does not warn, old: *deployment, change: {metadata: {annotations: {revision: "2"}}}, e2e: true}
  - {name: a status write does not warn, old: *deployment, subresource: status, change: {status: {replicas: 1}}, e2e: true}
  - name: a terminating workload does not warn
    old: {<<: *deployment, metadata: {<<: *web, deletionTimestamp: "2027-01-01T00:00:00Z"}}
    change: *new-image
  - name: a ReplicaSet with a controller does not warn
    object: {<<: *deployment, kind: ReplicaSet, metadata: &controlled {<<: *web, ownerReferences: [{<<: *owner, controller: true}]}}
    e2e: true
  - {name: a Job with a controller does not warn, object: {<<: *job, metadata: *controlled}, e2e: true}
  - name: a workload in an excluded namespace does not warn
    state: [{apiVersion: v1, kind: Namespace, metadata: {name: team, labels: {control-plane: ""}}}]
    object: *deployment
    e2e: true

  - name: LSR under the default scheduler is not pinned
    object: &unscheduled {<<: *valid, spec: {selector: *selector, template: {metadata: {labels: *lsr}, spec: {<<: *whole, schedulerName: null}}}}
    warns: {workload.unpinned: ['spec.template.spec.schedulerName: "default-scheduler"', LSR pods, use koord-scheduler]}
    e2e: true

  - name: a profile may name the scheduler
    state: [{<<: *profile, spec: {selector: *selector, schedulerName: koord-scheduler}}]
    object: *unscheduled
    passes: [workload.unpinned]

  - name: LSE from a profile counts, and the scheduler label overrides the field
    state: [{<<: *profile, spec: {selector: *selector, qosClass: LSE, labels: {koordinator.sh/priority-class: koord-prod}}}]
    object:
      <<: *valid
      spec: {selector: *selector, template: {metadata: {labels: {app: web, scheduling.koordinator.sh/scheduler-name: volcano}}, spec: *whole}}
    warns: {workload.unpinned: ['scheduler-name]: "volcano"', LSE pods]}

  - name: an LSR pod with nodeName is not pinned
    object: {<<: *valid, spec: {selector: *selector, template: {metadata: {labels: *lsr}, spec: {<<: *whole, nodeName: host-1}}}}
    warns: {workload.unpinned: nodeSelector}

  - name: koordinator-schedulers sets the schedulers that pin CPUs
    flags: [--koordinator-schedulers=default-scheduler]
    object: *unscheduled
    passes: [workload.unpinned]
