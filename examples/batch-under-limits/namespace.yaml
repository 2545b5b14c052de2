# Batch pods with a LimitRange and a ResourceQuota. Apply examples/cluster first, for its profile and PriorityClasses.
apiVersion: v1
kind: Namespace
metadata:
  name: reports
  labels:
    colocation: enabled
---
# Defaults and a container max allow translation. A min, a maxLimitRequestRatio or a pod max would prevent it.
apiVersion: v1
kind: LimitRange
metadata:
  name: containers
  namespace: reports
spec:
  limits:
    - type: Container
      defaultRequest: {cpu: 100m, memory: 128Mi}
      default: {cpu: 500m, memory: 512Mi}
      max: {cpu: 8, memory: 16Gi}
---
# The quota on cpu and memory excludes the batch PriorityClass.
apiVersion: v1
kind: ResourceQuota
metadata:
  name: services
  namespace: reports
spec:
  hard: {requests.cpu: 2, requests.memory: 8Gi}
  scopeSelector:
    matchExpressions:
      - {scopeName: PriorityClass, operator: NotIn, values: [koord-batch]}
---
# Kubernetes cannot count batch resources, but it can count batch pods.
apiVersion: v1
kind: ResourceQuota
metadata:
  name: batch
  namespace: reports
spec:
  hard: {pods: 3}
  scopeSelector:
    matchExpressions:
      - {scopeName: PriorityClass, operator: In, values: [koord-batch]}
