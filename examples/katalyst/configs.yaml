# Enables reclaim on all nodes, raises it on batch nodes, and disables it on one node for two hours.
apiVersion: config.katalyst.kubewharf.io/v1alpha1
kind: KatalystCustomConfig
metadata: {name: admin-qos, namespace: default}
spec:
  targetType: {group: config.katalyst.kubewharf.io, version: v1alpha1, resource: adminqosconfigurations}
  nodeLabelSelectorAllowedKeyList:
    - {priority: 0, keyList: [pool]}
---
apiVersion: config.katalyst.kubewharf.io/v1alpha1
kind: AdminQoSConfiguration
metadata: {name: all-nodes, namespace: default}
spec:
  config:
    reclaimedResourceConfig:
      enableReclaim: true
      reservedResourceForAllocate: {cpu: 4, memory: 8Gi}
---
apiVersion: config.katalyst.kubewharf.io/v1alpha1
kind: AdminQoSConfiguration
metadata: {name: batch-nodes, namespace: default}
spec:
  nodeLabelSelector: pool in (batch,spot)
  config:
    reclaimedResourceConfig:
      enableReclaim: true
      reservedResourceForAllocate: {cpu: 1, memory: 2Gi}
    evictionConfig:
      cpuPressureEvictionConfig: {enableLoadEviction: true, loadEvictionCoolDownTime: 5m}
      rootfsPressureEvictionConfig: {enableRootfsPressureEviction: true, minimumImageFsFreeThreshold: 15%}
---
apiVersion: config.katalyst.kubewharf.io/v1alpha1
kind: AdminQoSConfiguration
metadata: {name: under-repair, namespace: default}
spec:
  ephemeralSelector: {nodeNames: [worker-17], lastDuration: 2h}
  config:
    reclaimedResourceConfig: {enableReclaim: false}
