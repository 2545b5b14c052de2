define:
  - &reservation {apiVersion: scheduling.koordinator.sh/v1alpha1, kind: Reservation}
  - &profile {apiVersion: config.koordinator.sh/v1alpha1, kind: ClusterColocationProfile}
  - &profiles-on ["--plugins=reservation-profiles,*"]
  - &pod-spec {schedulerName: koord-scheduler, containers: [{name: app, image: "app:1", resources: {requests: {cpu: "1"}}}]}
  - &spec {owners: [{labelSelector: {matchLabels: {app: cart}}}], template: {spec: *pod-spec}}
  - &standby {<<: *reservation, metadata: {labels: {use: standby}}, spec: *spec}
  - &no-policy {scheduling.koordinator.sh/numa-topology-spec: '{"numaTopologyPolicy": "None"}'}
  - &selects-standby {selector: {matchLabels: {use: standby}}}
cases:
  - name: restricted options are validated only under the policy Restricted
    object: {<<: *reservation, metadata: {annotations: {scheduling.koordinator.sh/reservation-restricted-options: cpu}}, spec: *spec}
    passes: [reservation.validate]

  - name: a reservation that no pod could use is denied
    object:
      <<: *reservation
      metadata: {annotations: {scheduling.koordinator.sh/reservation-restricted-options: '{"resources": "cpu"}'}}
      spec: {<<: *spec, allocatePolicy: Restricted, owners: [{labelSelector: {matchExpressions: [{key: app, operator: NotIn}]}}]}
    denies: {reservation.validate: ["spec.owners[0].labelSelector", "options].resources"]}
    e2e: true

  - name: violations have the template's paths, and the reservation's own metadata takes precedence
    object:
      <<: *reservation
      metadata: {annotations: {scheduling.koordinator.sh/eviction-cost: "5", scheduling.koordinator.sh/exact-match-reservation: "["}}
      spec:
        <<: *spec
        template:
          metadata: {annotations: {<<: *no-policy, scheduling.koordinator.sh/eviction-cost: five}}
          spec: {<<: *pod-spec, nodeName: requested, containers: [{name: app, resources: {requests: {koordinator.sh/fpga: "101"}}}]}
    denies:
      numa.spec: "numa.spec: spec.template.metadata.annotations["
      reservation.exact: "reservation.exact: metadata.annotations["
      device.request: "spec.template.spec.containers[*]"

  - name: a bound reservation only warns
    old: {<<: *reservation, spec: *spec, status: {nodeName: worker}}
    change: {metadata: {annotations: *no-policy}}
    warns: {numa.spec: None}

  - name: profiles do not apply to reservations by default
    state: [{<<: *profile, spec: {<<: *selects-standby, labels: {a: b}}}]
    object: *standby

  - name: a profile sets the reservation's metadata and its template's scheduling fields
    flags: *profiles-on
    state:
      - {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: offline}, value: 5500}
      - <<: *profile
        spec:
          <<: *selects-standby
          namespaceSelector: {matchLabels: {never: matches}}
          qosClass: BE
          priorityClassName: offline
          patch: {spec: {ttl: 1h, template: {spec: {containers: [{name: app, image: "app:2"}]}}}}
    object: *standby
    result:
      metadata: {labels: {koordinator.sh/qosClass: BE}}
      spec:
        ttl: 1h
        template:
          spec:
            priority: 5500
            priorityClassName: offline
            preemptionPolicy: PreemptLowerPriority
            containers: [{image: "app:2", resources: {requests: {cpu: "1"}}}]
    e2e: true

  - name: profiles are matched before any is applied, and never by namespace alone
    flags: *profiles-on
    state:
      - {<<: *profile, metadata: {name: a}, spec: {labels: {seen: "yes"}}}
      - {<<: *profile, metadata: {name: b}, spec: {selector: {matchLabels: {seen: "yes"}}, labels: {chained: "yes"}}}
      - {<<: *profile, metadata: {name: c}, spec: {namespaceSelector: {matchLabels: {a: b}}, labels: {scoped: "yes"}}}
      - {<<: *profile, metadata: {name: d}, spec: {selector: {matchExpressions: [{key: use, operator: In}]}, labels: {broken: "yes"}}}
    object: *standby
    warns: {profile.selector: profile d is skipped}
    result: {metadata: {labels: {seen: "yes", chained: null, scoped: null, broken: null}}}

  - name: a patch that gives the template a wrong type is denied
    flags: *profiles-on
    state: [{<<: *profile, spec: {<<: *selects-standby, patch: {spec: {template: {spec: {containers: 1}}}}}}]
    object: *standby
    denies: {profile.patch: spec.patch.spec.template.spec.containers must be a list}
