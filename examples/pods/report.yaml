# Matches the profile `batch`: it becomes BE, and its cpu and memory are translated to batch resources.
apiVersion: v1
kind: Pod
metadata:
  name: report
  namespace: analytics
  labels:
    workload: batch
spec:
  containers:
    - name: report
      image: report:1
      resources:
        requests: {cpu: 500m, memory: 1Gi}
        limits: {cpu: "2", memory: 1Gi}
