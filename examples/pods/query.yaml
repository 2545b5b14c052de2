# Matches the profile `pinned`: it becomes LSR, and gets a CPU bind policy. With cpu 1500m it would be denied.
apiVersion: v1
kind: Pod
metadata:
  name: query
  namespace: analytics
  labels:
    workload: latency-critical
spec:
  containers:
    - name: query
      image: query:1
      resources:
        requests: {cpu: "2", memory: 4Gi}
        limits: {cpu: "2", memory: 4Gi}
