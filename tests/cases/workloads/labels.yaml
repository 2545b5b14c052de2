define:
  - &pod {containers: [{name: app, image: "app:1"}]}
  - &selector {matchLabels: {app: web}}
  - &web {name: web, namespace: team}
  - &plain {selector: *selector, template: {metadata: {labels: {app: web}}, spec: *pod}}
  - &deployment {apiVersion: apps/v1, kind: Deployment, metadata: *web, spec: *plain}
  - &night {<<: *deployment, metadata: {<<: *web, labels: {shift: night, owner: ops}}}
  - &profile {apiVersion: config.koordinator.sh/v1alpha1, kind: ClusterColocationProfile, metadata: {name: nightly}}
  - &nightly {<<: *profile, spec: {selector: {matchLabels: {shift: night}}, labels: {queue: slow}}}
cases:
  - name: a label that a profile selects warns if it is only on the workload
    state: [*nightly]
    object: *night
    warns: {workload.misplaced-label: ["metadata.labels[shift]", profile nightly does not match, spec.template.metadata.labels]}
    never_says: [owner]
    e2e: true

  - name: an update that adds a selected label to the workload warns
    state: [*nightly]
    old: *deployment
    change: {metadata: {labels: {shift: night}}}
    warns: {workload.misplaced-label: ""}
    e2e: true

  - name: a label on both the workload and the template does not warn
    state: [*nightly]
    object: {<<: *night, spec: {selector: *selector, template: {metadata: {labels: {app: web, shift: night}}, spec: *pod}}}
    passes: [workload.misplaced-label]

  - name: a different value on the template does not warn
    state: [*nightly]
    object: {<<: *night, spec: {selector: *selector, template: {metadata: {labels: {app: web, shift: day}}, spec: *pod}}}

  - name: a profile that would not match with the label does not warn
    state:
      - {<<: *profile, spec: {selector: {matchLabels: {shift: night}}, namespaceSelector: {matchLabels: {tier: gold}}}}
      - {<<: *profile, metadata: {name: other}, spec: {selector: {matchLabels: {shift: night, app: db}}}}
    object: *night

  - name: a label that opts out of a profile warns if it is only on the workload
    state: [{<<: *profile, spec: {selector: {matchExpressions: [{key: shift, operator: DoesNotExist}]}}}]
    object: *night
    warns: {workload.misplaced-label: profile nightly still matches}

  - name: a selected label warns if it is only on a CronJob's job template
    state: [*nightly]
    object:
      apiVersion: batch/v1
      kind: CronJob
      metadata: *web
      spec:
        schedule: "@yearly"
        jobTemplate: {metadata: {labels: {shift: night}}, spec: {template: {spec: {<<: *pod, restartPolicy: Never}}}}
    warns: {workload.misplaced-label: [": spec.jobTemplate.metadata.labels[shift]", in spec.jobTemplate.spec.template.metadata.labels]}
    e2e: true

  - name: a Koordinator label warns if it is only on the workload
    object: &classed {<<: *deployment, metadata: {<<: *web, labels: {koordinator.sh/qosClass: LS}}}
    warns: {workload.misplaced-label: Koordinator ignores it}

  - name: a Koordinator label that a profile sets on the pods does not warn
    state: [{<<: *profile, spec: {selector: *selector, qosClass: LS}}]
    object: *classed

  - name: misspelled label keys warn with a suggestion
    object:
      <<: *deployment
      spec:
        selector: *selector
        template:
          metadata:
            labels:
              app: web
              koordinator.sh/qosclass: BE
              koordinator.io/priority: "10"
              koordinator.sh/priorityClass: koord-batch
              koordinator.sh/eviction: "true"
              koordinator.sh/reservation-order: "1"
          spec: *pod
    warns:
      near-miss.label:
        - 'spec.template.metadata.labels[koordinator.sh/qosclass]'
        - mean "koordinator.sh/qosClass"
        - mean "koordinator.sh/priority"
        - mean "koordinator.sh/priority-class"
        - mean "koordinator.sh/eviction-enabled"
        - mean "scheduling.koordinator.sh/reservation-order"
    e2e: true

  - name: a misspelled key in the workload's own labels warns
    object: {<<: *deployment, metadata: {<<: *web, labels: {koordinator.sh/qos: BE}}}
    warns: {near-miss.label: ": metadata.labels[koordinator.sh/qos]"}

  - name: correct keys, unrelated keys and other schedulers pass
    object:
      <<: *deployment
      spec:
        selector: *selector
        template:
          metadata:
            labels: {app: web, priority: high, app.kubernetes.io/name: web, koordinator.sh/enable-colocation: "true", koordinator.sh/priority: "10"}
          spec: {<<: *pod, schedulerName: kube-scheduler}
    passes: [near-miss.label, near-miss.scheduler]

  - name: a misspelled scheduler name warns
    object: {<<: *deployment, spec: {selector: *selector, template: {metadata: {labels: {app: web}}, spec: {<<: *pod, schedulerName: coord-scheduler}}}}
    warns: {near-miss.scheduler: [spec.template.spec.schedulerName, mean "koord-scheduler"]}
    e2e: true

  - name: an unlisted scheduler label that starts with koord warns
    object:
      <<: *deployment
      spec: {selector: *selector, template: {metadata: {labels: {app: web, scheduling.koordinator.sh/scheduler-name: koordinator-scheduler}}, spec: *pod}}
    warns: {near-miss.scheduler: mean "koord-scheduler"}

  - name: a scheduler in koordinator-schedulers does not warn
    flags: ["--koordinator-schedulers=koord-scheduler,koord-scheduler-2"]
    object: {<<: *deployment, spec: {selector: *selector, template: {metadata: {labels: {app: web}}, spec: {<<: *pod, schedulerName: koord-scheduler-2}}}}

  - name: misspellings are found in every field of a profile
    object:
      <<: *profile
      spec:
        selector:
          matchLabels: {koordinator.sh/QoSClass: BE}
          matchExpressions: [{key: app, operator: Exists}, {key: koordinator.sh/priorty, operator: Exists}]
        labels: {koordinator.sh/priority_class: koord-batch}
        labelKeysMapping: {team: quota.scheduling.koordinator.sh/nam}
        labelSuffixes: {quota.koordinator.sh/preemptible: x}
        schedulerName: koord-schedular
        patch: {metadata: {labels: {kordinator.sh/qosClass: BE}}, spec: {schedulerName: koord}}
    warns:
      near-miss.label:
        - spec.selector.matchLabels[
        - spec.selector.matchExpressions[1].key
        - spec.labels[
        - spec.labelKeysMapping[team]
        - spec.labelSuffixes[
        - spec.patch.metadata.labels[
      near-miss.scheduler: [": spec.schedulerName", spec.patch.spec.schedulerName]
    e2e: true

  - name: a profile may map a misspelled key to the correct one
    object: {<<: *profile, spec: {selector: *selector, labelKeysMapping: {koordinator.sh/qos: koordinator.sh/qosClass}, schedulerName: koord-scheduler}}
    passes: [near-miss.label, near-miss.scheduler]
