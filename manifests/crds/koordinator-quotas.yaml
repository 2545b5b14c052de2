# The minimum that usher needs without Koordinator. If Koordinator is installed, use its CRDs instead.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: elasticquotas.scheduling.sigs.k8s.io
  annotations:
    # The API server requires this annotation on every CRD in a k8s.io group.
    api-approved.kubernetes.io: unapproved, a minimal stand-in for the CRD that Koordinator installs
spec:
  group: scheduling.sigs.k8s.io
  scope: Namespaced
  names: {kind: ElasticQuota, plural: elasticquotas}
  versions:
    # No status subresource, as in Koordinator: the scheduler's writes pass through admission.
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: elasticquotaprofiles.quota.koordinator.sh
spec:
  group: quota.koordinator.sh
  scope: Namespaced
  names: {kind: ElasticQuotaProfile, plural: elasticquotaprofiles}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
