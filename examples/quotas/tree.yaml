# A department with two teams. Apply a parent before its children.
apiVersion: scheduling.sigs.k8s.io/v1alpha1
kind: ElasticQuota
metadata:
  name: research
  namespace: default
  labels:
    quota.scheduling.koordinator.sh/is-parent: "true"
spec:
  min: {cpu: 40, memory: 160Gi}
  max: {cpu: 80, memory: 320Gi}
---
apiVersion: scheduling.sigs.k8s.io/v1alpha1
kind: ElasticQuota
metadata:
  name: vision
  namespace: default
  labels:
    quota.scheduling.koordinator.sh/parent: research
  annotations:
    # Pods in these namespaces are charged to this quota, unless their label references another one.
    quota.scheduling.koordinator.sh/namespaces: '["vision-dev", "vision-prod"]'
spec:
  min: {cpu: 24, memory: 96Gi}
  max: {cpu: 80, memory: 320Gi}
---
apiVersion: scheduling.sigs.k8s.io/v1alpha1
kind: ElasticQuota
metadata:
  name: speech
  namespace: default
  labels:
    quota.scheduling.koordinator.sh/parent: research
spec:
  min: {cpu: 16, memory: 64Gi}
  max: {cpu: 40, memory: 160Gi}
---
apiVersion: v1
kind: Pod
metadata:
  name: transcriber
  namespace: default
  labels:
    quota.scheduling.koordinator.sh/name: speech
spec:
  schedulerName: koord-scheduler
  containers:
    - name: app
      image: busybox
      resources:
        requests: {cpu: 2, memory: 4Gi}
