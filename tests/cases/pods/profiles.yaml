define:
  - &profile {apiVersion: config.koordinator.sh/v1alpha1, kind: ClusterColocationProfile, metadata: {name: nightly}}
  - &class {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: gold}, value: 9500}
  - &profile-record {usher.internal/profiles: '{"nightly":{"generation":1,"applied":true}}'}
cases:
  - name: a pod that no profile matches is unchanged
    state:
      - {<<: *profile, spec: {selector: {matchLabels: {job: etl}}, labels: {seen: "yes"}}}
    object: {metadata: {labels: {job: web}}}
    passes: [profile.selector]

  - name: every field of a profile is applied, and the profile is recorded
    state:
      - *class
      - <<: *profile
        spec:
          labels: {queue: etl}
          annotations: {owner: data}
          labelKeysMapping: {queue: copy}
          annotationKeysMapping: {owner: contact}
          labelSuffixes: {queue: -spot, absent: -spot}
          schedulerName: koord-scheduler
          qosClass: LS
          priorityClassName: gold
          koordinatorPriority: 0
          patch: {spec: {subdomain: jobs}}
    object: {metadata: {labels: {queue: mine}}}
    passes: [profile.priority, profile.patch]
    result:
      metadata:
        labels: {queue: etl-spot, copy: etl, absent: null, koordinator.sh/qosClass: LS, koordinator.sh/priority: "0"}
        annotations:
          owner: data
          contact: data
          usher.internal/profiles: '{"nightly":{"generation":1,"applied":true}}'
      spec:
        schedulerName: koord-scheduler
        priorityClassName: gold
        priority: 9500
        preemptionPolicy: PreemptLowerPriority
        subdomain: jobs
    e2e: true

  - name: both selectors must match
    state:
      - {apiVersion: v1, kind: Namespace, metadata: {name: team, labels: {tier: batch}}}
      - <<: *profile
        metadata: {name: both}
        spec: {namespaceSelector: {matchLabels: {tier: batch}}, selector: {matchLabels: {job: etl}}, labels: {both: "1"}}
      - <<: *profile
        metadata: {name: one}
        spec: {namespaceSelector: {matchLabels: {tier: web}}, selector: {matchLabels: {job: etl}}, labels: {one: "1"}}
    object: {metadata: {labels: {job: etl}}}
    result: {metadata: {labels: {both: "1", one: null}, annotations: {usher.internal/profiles: '{"both":{"generation":1,"applied":true}}'}}}
    e2e: true

  - name: profiles are matched against the submitted labels and applied in name order
    state:
      - {<<: *profile, metadata: {name: b}, spec: {labels: {winner: b}}}
      - {<<: *profile, metadata: {name: a}, spec: {labels: {winner: a, step: one}}}
      - {<<: *profile, metadata: {name: c}, spec: {selector: {matchLabels: {step: one}}, labels: {winner: c}}}
    object: {}
    result:
      metadata:
        labels: {winner: b, step: one}
        annotations: {usher.internal/profiles: '{"a":{"generation":1,"applied":true},"b":{"generation":1,"applied":true}}'}

  - name: a mapping reads every source before it writes, and skips an absent one
    state:
      - {<<: *profile, spec: {labelKeysMapping: {a: b, b: a, missing: c}}}
    object: {metadata: {labels: {a: "1", b: "2", c: "3"}}}
    result: {metadata: {labels: {a: "2", b: "1", c: "3"}, annotations: *profile-record}}

  - name: a profile with an invalid selector matches nothing
    state:
      - {<<: *profile, spec: {selector: {matchExpressions: [{key: job, operator: In}]}, labels: {seen: "yes"}}}
    object: {}
    warns: {profile.selector: profile nightly is skipped}

  - name: a profile with probability 0 is recorded and not applied
    state:
      - {<<: *profile, spec: {probability: 0%, labels: {seen: "yes"}}}
    object: {}
    passes: [profile.probability]
    result:
      metadata:
        labels: null
        annotations: {usher.internal/profiles: '{"nightly":{"generation":1,"applied":false}}'}

  - name: a probability string without a percent sign denies matching pods
    state:
      - {<<: *profile, spec: {probability: "50"}}
    object: {}
    denies: {profile.probability: 'profile nightly: spec.probability "50"'}
    e2e: true

  - name: a missing PriorityClass denies, naming it and the profile
    state:
      - {<<: *profile, spec: {priorityClassName: silver}}
    object: {}
    denies: {profile.priority: ['"silver"', profile nightly]}
    e2e: true

  - name: a patch merges containers by name, new ones first
    state:
      - <<: *profile
        spec: {patch: {spec: {containers: [{name: log, image: "log:1"}, {name: app, workingDir: /srv}]}}}
    object: {}
    result:
      metadata: {annotations: *profile-record}
      spec: {containers: [{name: log, image: "log:1"}, {name: app, image: "app:1", workingDir: /srv}]}

  - name: a patch with a list item that lacks its merge key denies
    state:
      - {<<: *profile, spec: {patch: {spec: {containers: [{image: "log:1"}]}}}}
    object: {}
    denies: {profile.patch: the patch of profile nightly}
    e2e: true

  - name: a failed patch in warn mode is not partially applied
    flags: [--rule=profile.patch=warn]
    state:
      - {<<: *profile, spec: {patch: {spec: {subdomain: jobs, volumes: [{emptyDir: {}}]}}}}
    object: {spec: {volumes: [{name: data, emptyDir: {}}]}}
    warns: {profile.patch: nightly}
    result: {metadata: {annotations: *profile-record}, spec: {subdomain: null}}

  - name: submitted usher.internal labels and annotations are removed
    object:
      metadata:
        labels: {usher.internal/translated: batch}
        annotations: {usher.internal/profiles: "{}", usher.internal/translated: batch, mine: kept}
    result:
      metadata:
        labels: {usher.internal/translated: null}
        annotations: {usher.internal/profiles: null, usher.internal/translated: null, mine: kept}

  - name: a mirror pod is not mutated
    state:
      - {<<: *profile, spec: {labels: {seen: "yes"}}}
    user: {username: "system:node:host-1", groups: ["system:nodes"]}
    object: {metadata: {annotations: {kubernetes.io/config.mirror: abc}}}
