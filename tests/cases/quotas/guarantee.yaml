# pool (guaranteed 40) ─┬─ batch (guaranteed 15)
#                       └─ web (min and guaranteed 20) ─┬─ mail (guaranteed 14)
#                                                       └─ search
define:
  - &parent quota.scheduling.koordinator.sh/parent
  - &is-parent quota.scheduling.koordinator.sh/is-parent
  - &tree quota.scheduling.koordinator.sh/tree-id
  - &guaranteed quota.scheduling.koordinator.sh/guaranteed
  - &quota {apiVersion: scheduling.sigs.k8s.io/v1alpha1, kind: ElasticQuota, spec: {max: &max {cpu: 99}}}
  - &guarantee-usage [--quota-guarantee-usage=true]
  - &state
    - <<: *quota
      metadata: {name: pool, namespace: team, labels: {*is-parent : "true", *tree : blue}, annotations: {*guaranteed : '{"cpu":"40"}'}}
      spec: {min: {cpu: 40}, max: *max}
    - <<: *quota
      metadata: {name: batch, namespace: team, labels: {*parent : pool, *tree : blue}, annotations: {*guaranteed : '{"cpu":"15"}'}}
    - <<: *quota
      metadata: {name: web, namespace: team, labels: {*parent : pool, *is-parent : "true", *tree : blue}, annotations: {*guaranteed : '{"cpu":"20"}'}}
      spec: {min: {cpu: 20}, max: *max}
    - <<: *quota
      metadata: {name: mail, namespace: team, labels: {*parent : web, *tree : blue}, annotations: {*guaranteed : '{"cpu":"14"}'}}
  - &search {<<: *quota, metadata: &name {name: search, namespace: team, labels: {*parent : web, *tree : blue}}}
  - &min-12 {spec: {min: {cpu: 12}, max: *max}}
cases:
  - name: a min within the parent's guarantee is admitted
    flags: *guarantee-usage
    state: *state
    old: *search
    change: {spec: {min: {cpu: 6}}}
    passes: [quota.guarantee]
  - name: a min within the grandparent's guarantee is admitted
    flags: *guarantee-usage
    state: *state
    old: *search
    change: {spec: {min: {cpu: 11}}}
  - name: a min above every ancestor's guarantee is denied
    flags: *guarantee-usage
    state: *state
    old: *search
    change: *min-12
    denies: {quota.guarantee: no ancestor's guarantee}
    e2e: true
  - name: guarantees are not validated by default
    state: *state
    old: *search
    change: *min-12
  - name: a min within the quota's own guarantee is admitted
    flags: *guarantee-usage
    state: *state
    old: {<<: *search, metadata: {<<: *name, annotations: {*guaranteed : '{"cpu":"12"}'}}}
    change: *min-12
  - name: a quota with allow-force-update is skipped
    flags: *guarantee-usage
    state: *state
    old: *search
    change: {<<: *min-12, metadata: {labels: {quota.scheduling.koordinator.sh/allow-force-update: "true"}}}
  - name: a leaf under the root is skipped
    flags: *guarantee-usage
    old: {<<: *search, metadata: {<<: *name, labels: {*tree : blue}}}
    change: *min-12
  - name: a parent under the root is limited to its own guarantee
    flags: *guarantee-usage
    old: {<<: *search, metadata: {<<: *name, labels: {*tree : blue, *is-parent : "true"}}}
    change: *min-12
    denies: {quota.guarantee: ""}
  - name: a quota without a tree id is skipped
    flags: *guarantee-usage
    old: {<<: *search, metadata: {<<: *name, labels: {*is-parent : "true"}}}
    change: *min-12
