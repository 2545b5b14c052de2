# These PodScales use the whole budget of the node. docs/podscales.md shows the result of raising the request of cart-1.
apiVersion: systemautoscaler.polimi.it/v1beta1
kind: PodScale
metadata:
  name: cart-1
  namespace: store
spec:
  namespace: store
  pod: cart-1
  container: app
  service: cart
  serviceLevelAgreement: checkout
  desired: {cpu: 500m}
---
apiVersion: systemautoscaler.polimi.it/v1beta1
kind: PodScale
metadata:
  name: cart-2
  namespace: store
spec:
  namespace: store
  pod: cart-2
  container: app
  service: cart
  serviceLevelAgreement: checkout
  desired: {cpu: 2}
---
apiVersion: systemautoscaler.polimi.it/v1beta1
kind: PodScale
metadata:
  name: cart-3
  namespace: store
spec:
  namespace: store
  pod: cart-3
  container: app
  service: cart
  serviceLevelAgreement: checkout
  desired: {cpu: 200m}
