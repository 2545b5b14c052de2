# A fake Node and its pods, for a control plane without kubelets. The budget for PodScales is 3 CPUs.
apiVersion: v1
kind: Node
metadata:
  name: worker-1
status:
  capacity: {cpu: 4, memory: 8Gi}
  allocatable: {cpu: 4, memory: 8Gi}
---
apiVersion: v1
kind: Pod
metadata:
  name: log-shipper
  namespace: store
spec:
  nodeName: worker-1
  containers:
    - name: shipper
      image: shipper:1
      resources:
        requests: {cpu: 700m}
---
apiVersion: v1
kind: Pod
metadata:
  name: cart-1
  namespace: store
  labels: {app: cart}
spec:
  nodeName: worker-1
  containers:
    - name: app
      image: cart:1
      resources:
        requests: {cpu: 500m, memory: 256Mi}
        limits: {cpu: 500m, memory: 256Mi}
    - name: proxy
      image: proxy:1
      resources:
        requests: {cpu: 300m, memory: 64Mi}
        limits: {cpu: 300m, memory: 64Mi}
---
apiVersion: v1
kind: Pod
metadata:
  name: cart-2
  namespace: store
  labels: {app: cart}
spec:
  nodeName: worker-1
  containers:
    - name: app
      image: cart:1
      resources:
        requests: {cpu: 500m, memory: 256Mi}
        limits: {cpu: 500m, memory: 256Mi}
---
apiVersion: v1
kind: Pod
metadata:
  name: cart-3
  namespace: store
  labels: {app: cart}
spec:
  nodeName: worker-1
  containers:
    - name: app
      image: cart:1
      resources:
        requests: {cpu: 500m, memory: 256Mi}
        limits: {cpu: 500m, memory: 256Mi}
