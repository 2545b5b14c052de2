# The SLA selects the Service by its labels, and the Service selects the pods.
apiVersion: v1
kind: Namespace
metadata:
  name: store
---
apiVersion: v1
kind: Service
metadata:
  name: cart
  namespace: store
  labels: {tier: checkout}
spec:
  selector: {app: cart}
  ports: [{port: 80}]
---
apiVersion: systemautoscaler.polimi.it/v1beta1
kind: ServiceLevelAgreement
metadata:
  name: checkout
  namespace: store
spec:
  metric: {responseTime: 100m}  # 100 ms
  defaultResources: {cpu: 500m, memory: 256Mi}
  minResources: {cpu: 500m}
  maxResources: {cpu: 3}
  service:
    selector:
      matchLabels: {tier: checkout}
    container: app
