# With --plugins=node-amplification,* the next status write multiplies allocatable cpu by 1.5.
apiVersion: v1
kind: Node
metadata:
  name: amplified
  labels:
    node.koordinator.sh/numa-topology-policy: SingleNUMANode
    node.koordinator.sh/cpu-reclaim-ratio: "0.6"
  annotations:
    node.koordinator.sh/resource-amplification-ratio: '{"cpu": 1.5}'
    node.koordinator.sh/reservation: '{"reservedCPUs": "0-1", "resources": {"memory": "2Gi"}}'
    scheduling.koordinator.sh/usage-thresholds: '{"usageThresholds": {"cpu": 70, "memory": 90}}'
---
# With --plugins=node-overcommit,* cpu is multiplied by 2. Katalyst's controller normally sets the annotation.
apiVersion: v1
kind: Node
metadata:
  name: overcommitted
  annotations:
    katalyst.kubewharf.io/cpu_overcommit_ratio: "2"
