# The messages that tell a tenant which field to change, and which profiles mutated the pod.
define:
  - &profile {apiVersion: config.koordinator.sh/v1alpha1, kind: ClusterColocationProfile}
  - &selector {selector: {matchLabels: {app: cache}}}
  - &lsr {koordinator.sh/qosClass: LSR, koordinator.sh/priority-class: koord-prod}
cases:
  - name: a fractional CPU denial names each request and only the applied profiles
    state:
      - {<<: *profile, metadata: {name: pinning}, spec: {<<: *selector, labels: *lsr}}
      - {<<: *profile, metadata: {name: skipped}, spec: {<<: *selector, probability: 0, labels: {a: b}}}
    object:
      metadata: {labels: {app: cache}}
      spec:
        initContainers: [{name: proxy, restartPolicy: Always, resources: {requests: {cpu: 100m}}}]
        containers: [{name: app, resources: {requests: {cpu: "2"}}}, {name: logs}]
        overhead: {cpu: 250m}
    denies:
      pod.whole-cpu: >-
        Invalid value: "2350m": QoS class LSR requires a total of 1 or more whole CPUs
        (init container "proxy": 100m, container "app": 2, container "logs": 0, spec.overhead: 250m);
        the pod was mutated by ClusterColocationProfile "pinning"
    never_says: [skipped]

  - name: a missing priority points to spec.priorityClassName
    object: {metadata: {labels: {koordinator.sh/qosClass: BE}}}
    denies: {pod.qos-priority: but the pod has none; set spec.priorityClassName}
    never_says: [ClusterColocationProfile]

  - name: a priority from the label points to the label
    object: {metadata: {labels: {koordinator.sh/qosClass: BE, koordinator.sh/priority-class: koord-prod}}}
    denies: {pod.qos-priority: but the pod has koord-prod; change the label koordinator.sh/priority-class}
