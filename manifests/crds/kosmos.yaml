# PodScale and ServiceLevelAgreement, for a cluster without the CRDs of KOSMOS. usher validates their contents.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: podscales.systemautoscaler.polimi.it
spec:
  group: systemautoscaler.polimi.it
  scope: Namespaced
  names: {kind: PodScale, plural: podscales}
  versions:
    - name: v1beta1
      served: true
      storage: true
      # No status subresource: the mutating webhook writes the status together with the spec.
      schema:
        openAPIV3Schema:
          type: object
          required: [spec, status]
          properties:
            spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
            status: {type: object, x-kubernetes-preserve-unknown-fields: true}
      additionalPrinterColumns:
        - {name: Pod, type: string, jsonPath: .spec.pod}
        - {name: Capped CPU, type: string, jsonPath: .status.capped.cpu}
        - {name: Actual CPU, type: string, jsonPath: .status.actual.cpu}
        - {name: Capped memory, type: string, jsonPath: .status.capped.memory}
        - {name: Actual memory, type: string, jsonPath: .status.actual.memory}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: servicelevelagreements.systemautoscaler.polimi.it
spec:
  group: systemautoscaler.polimi.it
  scope: Namespaced
  names: {kind: ServiceLevelAgreement, plural: servicelevelagreements}
  versions:
    - name: v1beta1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
