define:
  - &koord {schedulerName: koord-scheduler}
  - &with-requests {<<: *koord, containers: [{resources: {requests: {cpu: "2"}, limits: {cpu: "2"}}}]}
  - &cpus scheduling.koordinator.sh/resource-spec
  - &numa scheduling.koordinator.sh/numa-topology-spec
  - &affinity scheduling.koordinator.sh/reservation-affinity
  - &owners scheduling.koordinator.sh/reservation-owners
  - &mode scheduling.koordinator.sh/operating-mode
  - &gang gang.scheduling.koordinator.sh/name
  - &min gang.scheduling.koordinator.sh/min-available
  - &groups gang.scheduling.koordinator.sh/groups
cases:
  - name: valid labels and annotations are admitted
    object:
      metadata:
        labels:
          koordinator.sh/qosClass: LSE
          koordinator.sh/priority-class: koord-prod
          koordinator.sh/priority: "0042"
          *mode : Reservation
          scheduling.koordinator.sh/reservation-order: "9000000000"
        annotations:
          *cpus : '{"RequiredCPUBindPolicy": "FullPCPUs", "preferredCPUExclusivePolicy": null}'
          *numa : '{"numaTopologyPolicy": "None", "numaTopologyPolicy": "BestEffort"}'
          *gang : ranks/a
          *min : "+4"
          *groups : '["team/ranks/a", "other/readers"]'
          gang.scheduling.koordinator.sh/total-number: "4"
          gang.scheduling.koordinator.sh/mode: ""
          gang.scheduling.koordinator.sh/waiting-time: 1m30s
          *affinity : |
            {"requiredDuringSchedulingIgnoredDuringExecution": {"reservationSelectorTerms": [
              {"matchExpressions": [{"key": "size", "operator": "Lt", "values": ["8"]}]},
              {"matchFields": [{"key": "metadata.name", "operator": "NotIn", "values": ["old"]}]}]}}
          scheduling.koordinator.sh/exact-match-reservation: ""
          *owners : '[{"controller": {"kind": "Job", "name": "train"}}]'
          scheduling.koordinator.sh/eviction-cost: "-01"
      spec: *with-requests
    passes: [qos.value, priority.label, resource-spec.syntax, numa.spec, gang.name, gang.min, gang.groups, gang.options,
             reservation.affinity, reservation.exact, reservation.mode, reservation.order, eviction.cost]

  - name: values that leave a pod Pending or crash the scheduler are denied
    object:
      metadata:
        annotations: &invalid
          *cpus : '{"preferredCPUBindPolicy": 1}'
          *numa : '{"numaTopologyPolicy": "SingleNumaNode"}'
          *gang : ranks
          *min : 75%
          *groups : '["team/ranks", "readers", "/a", 3]'
          *affinity : |
            {"requiredDuringSchedulingIgnoredDuringExecution": {"reservationSelectorTerms": [
              {"matchExpressions": [{"key": "size", "operator": "Gt", "values": ["1", "2"]}, null,
                                    {"key": "size", "operator": "Gt", "values": ["-1"]}],
               "matchFields": [{"key": "metadata.name", "operator": "Exists"}]}]}}
          scheduling.koordinator.sh/exact-match-reservation: '{"resourceNames": [1]}'
      spec: *with-requests
    denies:
      resource-spec.syntax: "resource-spec].preferredCPUBindPolicy: Invalid value: 1: must be a string"
      numa.spec: did you mean "SingleNUMANode"?
      gang.min: stays Pending
      gang.groups: ["groups][1]", "groups][2]", "groups][3]"]
      reservation.affinity: [Gt and Lt require exactly one value, 'operator "" must be', 'value "-1" of key', "matchFields[0]"]
      reservation.exact: "resourceNames[0]"
    e2e: true

  - name: the same values only warn under another scheduler
    object:
      metadata: {labels: {scheduling.koordinator.sh/scheduler-name: other}, annotations: *invalid}
      spec: *with-requests
    warns: &all-warn {resource-spec.syntax: "", numa.spec: "", gang.min: "", gang.groups: "", reservation.affinity: "", reservation.exact: ""}

  - name: the same values only warn on a pod with a nodeName
    object: {metadata: {annotations: *invalid}, spec: {<<: *with-requests, nodeName: worker}}
    warns: *all-warn

  - name: koordinator-schedulers selects the pods that are denied
    flags: ["--koordinator-schedulers=a,b"]
    object: {metadata: {annotations: {*numa : ""}}, spec: {schedulerName: b}}
    denies: {numa.spec: the input is empty}

  - name: setting a malformed resource-spec on a bound pod is denied
    old: {spec: {<<: *with-requests, nodeName: worker}}
    change: {metadata: {annotations: {*cpus : "{", *numa : "{"}}}
    denies: {resource-spec.syntax: not valid JSON}
    warns: {numa.spec: not valid JSON}

  - name: setting a malformed resource-spec on a bound pod of another scheduler warns
    old: {spec: {nodeName: worker}}
    change: {metadata: {annotations: {*cpus : "{"}}}
    warns: {resource-spec.syntax: not valid JSON}

  - name: an unknown NUMA policy only warns on a pod without requests
    object: {metadata: {annotations: {*numa : '{"numaTopologyPolicy": "None"}'}}, spec: *koord}
    warns: {numa.spec: None}

  - name: values that Koordinator ignores only warn
    object:
      metadata:
        labels:
          koordinator.sh/qosClass: Ls
          koordinator.sh/priority-class: koord-production
          koordinator.sh/priority: "3000000000"
          *mode : Reservation
          scheduling.koordinator.sh/reservation-order: last
        annotations:
          *cpus : '{"preferredCPUBindPolicy": "ConstrainedBurst", "exclusive": true}'
          *numa : '{"singleNUMANodeExclusive": "required"}'
          *gang : ranks
          *groups : '["team/readers"]'
          gang.scheduling.koordinator.sh/total-number: "-1"
          gang.scheduling.koordinator.sh/mode: Loose
          gang.scheduling.koordinator.sh/waiting-time: "90"
          pod-group.scheduling.sigs.k8s.io/match-policy: all
          *affinity : '{"requiredDuringSchedulingIgnoredDuringExecution": {}}'
          *owners : "[]"
          scheduling.koordinator.sh/eviction-cost: "010"
      spec: *with-requests
    warns:
      qos.value: ['did you mean "LS"?', koord-production]
      priority.label: 32-bit integer
      resource-spec.syntax: [ConstrainedBurst, "exclusive: unknown field", has no effect]
      numa.spec: did you mean "Required"?
      gang.min: is absent
      gang.groups: 'own gang, "team/ranks"'
      gang.options: [total-number, Loose, waiting-time, match-policy]
      reservation.affinity: matches nothing
      reservation.mode: has no owner
      reservation.order: 64-bit integer
      eviction.cost: is read as 0

  - name: an LSE pod below prod priority warns
    object: {metadata: {labels: {koordinator.sh/qosClass: LSE, koordinator.sh/priority-class: koord-mid}}, spec: *with-requests}
    warns: {qos.value: at priority koord-mid}

  - name: an invalid owner selector warns
    object:
      metadata: {labels: {*mode : Reservation}, annotations: {*owners : '[{"labelSelector": {"matchExpressions": [{"key": "a"}]}}]'}}
      spec: *koord
    warns: {reservation.mode: "[0].labelSelector"}

  - name: gang settings without a gang name are not validated
    object: {metadata: {annotations: {*min : many}}, spec: *koord}
    warns: {gang.name: without a gang name}

  - name: gang settings are not validated with a PodGroup label
    object: {metadata: {labels: {pod-group.scheduling.sigs.k8s.io: ranks}, annotations: {*gang : ranks, *min : many}}, spec: *koord}

  - name: the min-available label takes precedence over the annotation
    object:
      metadata:
        labels: {pod-group.scheduling.sigs.k8s.io/name: ranks, pod-group.scheduling.sigs.k8s.io/min-available: "0"}
        annotations: {*min : many, *groups : team/ranks}
      spec: *koord
    warns: {gang.min: "metadata.labels[pod-group", gang.groups: not valid JSON}
