# Batch pods run on the resources that services request but do not use.
apiVersion: config.koordinator.sh/v1alpha1
kind: ClusterColocationProfile
metadata:
  name: batch
spec:
  namespaceSelector:
    matchLabels:
      colocation: enabled
  selector:
    matchLabels:
      workload: batch
  qosClass: BE
  priorityClassName: koord-batch
  schedulerName: koord-scheduler
---
# Latency-critical services get dedicated CPUs.
apiVersion: config.koordinator.sh/v1alpha1
kind: ClusterColocationProfile
metadata:
  name: pinned
spec:
  namespaceSelector:
    matchLabels:
      colocation: enabled
  selector:
    matchLabels:
      workload: latency-critical
  qosClass: LSR
  priorityClassName: koord-prod
  schedulerName: koord-scheduler
