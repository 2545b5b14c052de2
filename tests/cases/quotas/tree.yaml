# web ─┬─ search
#      └─ mail
define:
  - &parent quota.scheduling.koordinator.sh/parent
  - &is-parent quota.scheduling.koordinator.sh/is-parent
  - &tree quota.scheduling.koordinator.sh/tree-id
  - &weight quota.scheduling.koordinator.sh/shared-weight
  - &forced quota.scheduling.koordinator.sh/allow-force-update
  - &quota {apiVersion: scheduling.sigs.k8s.io/v1alpha1, kind: ElasticQuota}
  - &max {cpu: 64, memory: 256Gi}
  - &web
    <<: *quota
    metadata: {name: web, namespace: platform, labels: {*is-parent : "true"}}
    spec: {min: {cpu: 30, memory: 100Gi}, max: *max}
  - &search
    <<: *quota
    metadata: &search-name {name: search, namespace: team, labels: {*parent : web}}
    spec: {min: {cpu: 18}, max: *max}
  - &mail {<<: *search, metadata: {name: mail, namespace: team, labels: {*parent : web}}, spec: {min: {cpu: 12}, max: *max}}
  - &oversized-mail {<<: *mail, spec: {min: {cpu: 20}, max: *max}}
  - &top-level {<<: *search, metadata: {name: search, namespace: team}}
  - &search-pod {metadata: {name: indexer, namespace: guests, labels: {quota.scheduling.koordinator.sh/name: search}}}
  - &make-parent {metadata: {labels: {*is-parent : "true"}}}
cases:
  - name: children whose min sums to exactly the parent's min are admitted
    state: [*web, *mail]
    object: *search
    passes: [quota.parent, quota.cycle, quota.keys, quota.min-sum, quota.tree-id]
    result: {metadata: {annotations: {*weight : '{"cpu":"64","memory":"256Gi"}'}}}

  - name: a missing parent is denied
    object: *search
    denies: {quota.parent: '"web": no such quota exists'}
    e2e: true
  - name: the is-parent label must be exactly true
    state: [{<<: *web, metadata: {name: web, namespace: platform, labels: {*is-parent : "TRUE"}}}]
    object: *search
    denies: {quota.parent: is not a parent}
  - name: an existing missing parent is ratcheted
    old: *search
    change: {spec: {min: {cpu: 1}}}
    warns: {quota.parent: no such quota}

  - name: moving a quota under its grandchild is denied
    state:
      - *web
      - {<<: *web, metadata: {name: front, namespace: team, labels: {*parent : web, *is-parent : "true"}}}
      - {<<: *web, metadata: {name: edge, namespace: team, labels: {*parent : front, *is-parent : "true"}}}
    old: *web
    change: {metadata: {labels: {*parent : edge}}}
    denies: {quota.cycle: '"edge": forms a cycle; must not be "web" or one of its descendants'}
    e2e: true
  - name: a new quota that is its own parent is denied
    object: {<<: *web, metadata: {name: web, namespace: team, labels: {*parent : web, *is-parent : "true"}}}
    denies: {quota.cycle: ""}
  - name: a cycle among the ancestors does not hang the review
    flags: [--quota-guarantee-usage=true]
    state:
      - {<<: *web, metadata: {name: web, namespace: team, labels: {*parent : ring, *is-parent : "true", *tree : blue}}}
      - {<<: *quota, metadata: {name: ring, namespace: team, labels: {*parent : web, *is-parent : "true", *tree : blue}}}
    object: *search
    denies: {quota.guarantee: ""}
    passes: [quota.cycle]

  - name: a parent with children cannot become a leaf
    state: [*web, *search, *mail]
    old: *web
    change: {metadata: {labels: {*is-parent : null}}}
    denies: {quota.is-parent: mail and 1 more}
    e2e: true
  - name: a parent without children may become a leaf
    old: *web
    change: {metadata: {labels: {*is-parent : "false"}}}
    passes: [quota.is-parent]
  - name: a quota that a pod references cannot become a parent
    state: [*search-pod]
    old: *top-level
    change: *make-parent
    denies: {quota.is-parent: guests/indexer}
    e2e: true
  - name: a quota named after a namespace with pods cannot become a parent
    state: [{metadata: {name: plain, namespace: search}}]
    old: *top-level
    change: *make-parent
    denies: {quota.is-parent: search/plain}
  - name: a quota whose stored list has a namespace with pods cannot become a parent
    state: [{metadata: {name: plain, namespace: dev}}]
    old: {<<: *search, metadata: {name: search, namespace: team, annotations: {quota.scheduling.koordinator.sh/namespaces: '["dev"]'}}}
    change: {metadata: {labels: {*is-parent : "true"}, annotations: null}}
    denies: {quota.is-parent: dev/plain}
    e2e: true
  - name: pods in the quota's own namespace do not prevent it from becoming a parent
    state: [{metadata: {name: plain, namespace: team}}]
    old: *top-level
    change: *make-parent
    passes: [quota.is-parent]

  - name: changing the tree id is denied
    old: *top-level
    change: {metadata: {labels: {*tree : blue}}}
    denies: {quota.tree-id: field is immutable}
    e2e: true
  - name: a tree id that differs from the parent's is denied
    state: [*web]
    object: {<<: *search, metadata: {<<: *search-name, labels: {*parent : web, *tree : blue}}}
    denies: {quota.tree-id: 'Invalid value: "blue": must equal the tree id of parent quota "web" ("")'}
  - name: a new parent is denied if existing children have another tree id
    state: [{<<: *search, metadata: {<<: *search-name, labels: {*parent : web, *tree : blue}}}]
    object: *web
    denies: {quota.tree-id: 'child quota "search" ("blue")'}

  - name: resources that differ from the parent's are denied
    state: [*web]
    object: {<<: *search, spec: {min: {pods: 0}, max: {cpu: 1, pods: 9}}}
    denies:
      quota.keys:
        - 'spec.min[pods]: Forbidden: parent quota "web" does not guarantee pods'
        - 'spec.max[pods]: Forbidden: parent quota "web" does not limit pods; with --quota-subset-keys'
        - 'spec.max[memory]: Required value: parent quota "web" limits memory; --quota-subset-keys'
    e2e: true
  - name: a child's max may exceed its parent's
    state: [*web]
    object: {<<: *search, spec: {max: {cpu: 900, memory: 9Ti}}}
    passes: [quota.keys]
    result: {metadata: {annotations: {*weight : '{"cpu":"900","memory":"9Ti"}'}}}
  - name: resources that differ from a child's are denied
    state: [*web, *search]
    old: *web
    change: {metadata: {labels: {*forced : "true"}}, spec: {min: {cpu: null}, max: {cpu: null, pods: 9}}}
    denies:
      quota.keys:
        - 'spec.min[cpu]: Required value: child quota "search" guarantees cpu'
        - 'spec.max[cpu]: Required value: child quota "search" limits cpu'
        - 'spec.max[pods]: Forbidden: child quota "search" does not limit pods; --quota-subset-keys'
  - name: with quota-subset-keys a child may have fewer max resources
    flags: [--quota-subset-keys=true]
    state: [*web]
    object: {<<: *search, spec: {max: {cpu: 1}}}
    result: {metadata: {annotations: {*weight : '{"cpu":"1"}'}}}
  - name: with quota-subset-keys a parent may gain a max resource
    flags: [--quota-subset-keys=true]
    state: [*web, *search]
    old: *web
    change: {spec: {max: {pods: 9}}}
  - name: with quota-subset-keys a max resource that the parent lacks is still denied
    flags: [--quota-subset-keys=true]
    state: [*web]
    object: {<<: *search, spec: {max: {pods: 9}}}
    denies: {quota.keys: "spec.max[pods]"}

  - name: a sibling sum above the parent's min is denied
    state: [*web, *mail]
    object: {<<: *search, spec: {min: {cpu: 18001m}, max: *max}}
    denies: {quota.min-sum: 'its siblings (30001m) must not exceed the min of parent quota "web" (30)'}
    e2e: true
  - name: the sibling sum of an update uses the new min
    state: [*web, *search, *mail]
    old: *search
    change: {spec: {min: {cpu: 17}}}
    passes: [quota.min-sum]
  - name: a min below the sum of the children is denied
    state: [*web, *search, *mail]
    old: *web
    change: {spec: {min: {cpu: 29}}}
    denies: {quota.min-sum: must be at least 30}
  - name: a quota with allow-force-update may exceed the parent's min
    state: [*web, *oversized-mail]
    object: {<<: *search, metadata: {<<: *search-name, labels: {*parent : web, *forced : "true"}}}
    result: {metadata: {annotations: {*weight : '{"cpu":"64","memory":"256Gi"}'}}}
  - name: a quota with is-root may have a min below the sum of its children
    state: [*web, *search]
    old: *web
    change: {metadata: {labels: {quota.scheduling.koordinator.sh/is-root: "true"}}, spec: {min: {cpu: 1}}}
  - name: decreasing an excessive sibling sum warns
    state: [*web, *search, *oversized-mail]
    old: *search
    change: {spec: {min: {cpu: 15}}}
    warns: {quota.min-sum: its siblings (35)}
  - name: increasing an excessive sibling sum is denied
    state: [*web, *search, *oversized-mail]
    old: *search
    change: {spec: {min: {cpu: 19}}}
    denies: {quota.min-sum: its siblings (39)}
  - name: increasing a min that remains below the sum of the children warns
    state: [*web, *search, *oversized-mail]
    old: *web
    change: {spec: {min: {cpu: 31}}}
    warns: {quota.min-sum: must be at least 38}
  - name: moving to a parent without capacity is denied, even with a lower min
    state: [*web, *oversized-mail]
    old: *top-level
    change: {metadata: {labels: {*parent : web}}, spec: {min: {cpu: 11}}}
    denies: {quota.min-sum: its siblings (31)}
  - name: the root quota is not validated against the tree
    state: [*web, *top-level]
    object: {<<: *quota, metadata: {name: koordinator-root-quota, namespace: team, labels: {*parent : gone}}}
    passes: [quota.min-sum, quota.parent]

  - name: deleting a quota with children is denied
    state: [*web, *search]
    old: *web
    denies: {quota.delete: has children (search)}
    e2e: true
  - name: deleting a quota that a terminated pod references is denied
    state: [{<<: *search-pod, status: {phase: Failed}}]
    old: *top-level
    denies: {quota.delete: guests/indexer}
    e2e: true
  - name: pods that do not reference a quota do not prevent its deletion
    state: [{metadata: {name: plain, namespace: search}}]
    old: *top-level
    passes: [quota.delete]
  - name: a quota that is its own parent can be deleted
    state: [&own-parent {<<: *web, metadata: {name: web, namespace: team, labels: {*parent : web}}}]
    old: *own-parent
