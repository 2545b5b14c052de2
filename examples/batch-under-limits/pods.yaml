# This batch pod requests twice the cpu that the quota `services` allows.
apiVersion: v1
kind: Pod
metadata:
  name: monthly
  namespace: reports
  labels:
    workload: batch
spec:
  restartPolicy: Never
  containers:
    - name: app
      image: busybox
      resources:
        requests: {cpu: 4, memory: 8Gi}
        limits: {cpu: 4, memory: 8Gi}
---
# This service pod gets the LimitRange's defaults, and is charged for them.
apiVersion: v1
kind: Pod
metadata:
  name: viewer
  namespace: reports
spec:
  containers:
    - name: app
      image: busybox
