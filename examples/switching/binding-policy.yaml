# Lets only koord-scheduler bind the pods of the selected namespaces. Requires Kubernetes 1.30.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: koord-scheduler-binds
spec:
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods/binding, bindings]}
  validations:
    - expression: request.userInfo.username in ["system:serviceaccount:koordinator-system:koord-scheduler"]
      message: only koord-scheduler may bind the pods of this namespace
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: koord-scheduler-binds
spec:
  policyName: koord-scheduler-binds
  validationActions: [Deny]
  matchResources:
    namespaceSelector:
      matchLabels: {example.com/scheduler: koord-scheduler}
