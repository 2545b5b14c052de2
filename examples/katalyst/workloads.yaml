# New pods of `catalog` get the recommendation of its VPA and the name of its SPD. `thumbnails` uses reclaimed resources.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: catalog
  namespace: default
  annotations:
    vpa.katalyst.kubewharf.io/enable: "true"
    spd.katalyst.kubewharf.io/enable: "true"
spec:
  selector: {matchLabels: {app: catalog}}
  template:
    metadata: {labels: {app: catalog}}
    spec:
      containers:
        - name: server
          image: example.com/catalog:1
          resources: {requests: {cpu: 500m, memory: 1Gi}}
---
apiVersion: autoscaling.katalyst.kubewharf.io/v1alpha1
kind: KatalystVerticalPodAutoscaler
metadata: {name: catalog, namespace: default}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: catalog}
  updatePolicy: {podUpdatingStrategy: Inplace}
  resourcePolicy:
    containerPolicies:
      - {containerName: server, controlledResources: [cpu], minAllowed: {cpu: 250m}, maxAllowed: {cpu: 4}}
---
apiVersion: workload.katalyst.kubewharf.io/v1alpha1
kind: ServiceProfileDescriptor
metadata: {name: catalog, namespace: default}
spec:
  targetRef: {apiVersion: apps/v1, kind: Deployment, name: catalog}
  baselinePercent: 10
---
apiVersion: v1
kind: Pod
metadata:
  name: thumbnails
  namespace: default
  annotations:
    katalyst.kubewharf.io/qos_level: reclaimed_cores
    katalyst.kubewharf.io/cpu_enhancement: '{"suppression_tolerance_rate": "3"}'
spec:
  schedulerName: katalyst-scheduler
  containers:
    - name: worker
      image: example.com/thumbnails:1
      resources:
        limits:
          resource.katalyst.kubewharf.io/reclaimed_millicpu: 2k
          resource.katalyst.kubewharf.io/reclaimed_memory: 4Gi
