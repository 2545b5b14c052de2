define:
  - &parent quota.scheduling.koordinator.sh/parent
  - &is-parent quota.scheduling.koordinator.sh/is-parent
  - &tree quota.scheduling.koordinator.sh/tree-id
  - &weight quota.scheduling.koordinator.sh/shared-weight
  - &quota {apiVersion: scheduling.sigs.k8s.io/v1alpha1, kind: ElasticQuota}
  - &search {name: search, namespace: team}
  - &max {max: {memory: 3072Mi, cpu: 12}}
cases:
  - name: the parent defaults to the root and the weight to max, and spec is not rewritten
    object: {<<: *quota, metadata: *search, spec: *max}
    result:
      metadata:
        labels: {*parent : koordinator-root-quota, *tree : null}
        annotations: {*weight : '{"cpu":"12","memory":"3Gi"}'}
      spec: *max
      status: null
    e2e: true
  - name: without a max the weight is null
    object: {<<: *quota, metadata: {<<: *search, labels: {*parent : ""}, annotations: {*weight : ""}}}
    result: {metadata: {labels: {*parent : koordinator-root-quota}, annotations: {*weight : "null"}}}
  - name: an empty max gives an empty weight
    object: {<<: *quota, metadata: *search, spec: {max: {}}}
    result: {metadata: {labels: {*parent : koordinator-root-quota}, annotations: {*weight : "{}"}}}
  - name: a weight with the keys of max is not rewritten
    object:
      <<: *quota
      metadata: {<<: *search, labels: {*parent : koordinator-root-quota}, annotations: {*weight : '{"memory": 1, "cpu": "0.5"}'}}
      spec: *max
  - name: a weight gains the keys that it lacks and loses those that max lacks
    object: {<<: *quota, metadata: {<<: *search, annotations: {*weight : '{"pods": 7, "cpu": "0.5"}'}}, spec: *max}
    result: {metadata: {labels: {*parent : koordinator-root-quota}, annotations: {*weight : '{"cpu":"500m","memory":"3Gi"}'}}}
  - name: a null weight is treated as empty
    object: {<<: *quota, metadata: {<<: *search, annotations: {*weight : "null"}}, spec: *max}
    result: {metadata: {labels: {*parent : koordinator-root-quota}, annotations: {*weight : '{"cpu":"12","memory":"3Gi"}'}}}
  - name: a child inherits the tree id of a parent in another namespace
    state:
      - {<<: *quota, metadata: {name: web, namespace: platform, labels: {*is-parent : "true", *tree : blue}}, spec: *max}
    object: {<<: *quota, metadata: {<<: *search, labels: {*parent : web}}, spec: *max}
    result: {metadata: {labels: {*parent : web, *tree : blue}, annotations: {*weight : '{"cpu":"12","memory":"3Gi"}'}}}
    e2e: true
  - name: no tree id is set if the parent has none
    state: [{<<: *quota, metadata: {name: web, namespace: team, labels: {*is-parent : "true"}}, spec: *max}]
    object: {<<: *quota, metadata: {<<: *search, labels: {*parent : web}}, spec: *max}
    result: {metadata: {labels: {*tree : null}, annotations: {*weight : '{"cpu":"12","memory":"3Gi"}'}}}
  - name: the root is not defaulted
    object: {<<: *quota, metadata: {name: koordinator-root-quota, namespace: team}, spec: *max}
  - name: an update is not defaulted
    old: {<<: *quota, metadata: *search, spec: *max}
    change: {spec: {max: {cpu: 14}}}
