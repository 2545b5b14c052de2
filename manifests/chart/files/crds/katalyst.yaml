# The minimum that usher needs without Katalyst. If Katalyst is installed, use its CRDs instead.
apiVersion: v1
kind: List
items:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: katalystcustomconfigs.config.katalyst.kubewharf.io}
    spec:
      group: config.katalyst.kubewharf.io
      scope: Namespaced
      names: {kind: KatalystCustomConfig, plural: katalystcustomconfigs}
      versions:
        - &v1alpha1
          name: v1alpha1
          served: true
          storage: true
          subresources: {status: {}}
          schema:
            openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: adminqosconfigurations.config.katalyst.kubewharf.io}
    spec:
      group: config.katalyst.kubewharf.io
      scope: Namespaced
      names: {kind: AdminQoSConfiguration, plural: adminqosconfigurations}
      versions: [*v1alpha1]
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: authconfigurations.config.katalyst.kubewharf.io}
    spec:
      group: config.katalyst.kubewharf.io
      scope: Namespaced
      names: {kind: AuthConfiguration, plural: authconfigurations}
      versions: [*v1alpha1]
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: transparentmemoryoffloadingconfigurations.config.katalyst.kubewharf.io}
    spec:
      group: config.katalyst.kubewharf.io
      scope: Namespaced
      names: {kind: TransparentMemoryOffloadingConfiguration, plural: transparentmemoryoffloadingconfigurations}
      versions: [*v1alpha1]
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: irqtuningconfigurations.config.katalyst.kubewharf.io}
    spec:
      group: config.katalyst.kubewharf.io
      scope: Namespaced
      names: {kind: IRQTuningConfiguration, plural: irqtuningconfigurations}
      versions: [*v1alpha1]
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: customnodeconfigs.config.katalyst.kubewharf.io}
    spec:
      group: config.katalyst.kubewharf.io
      scope: Cluster
      names: {kind: CustomNodeConfig, plural: customnodeconfigs}
      versions: [*v1alpha1]
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: katalystverticalpodautoscalers.autoscaling.katalyst.kubewharf.io}
    spec:
      group: autoscaling.katalyst.kubewharf.io
      scope: Namespaced
      names: {kind: KatalystVerticalPodAutoscaler, plural: katalystverticalpodautoscalers}
      versions: [*v1alpha1]
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: intelligenthorizontalpodautoscalers.autoscaling.katalyst.kubewharf.io}
    spec:
      group: autoscaling.katalyst.kubewharf.io
      scope: Namespaced
      names: {kind: IntelligentHorizontalPodAutoscaler, plural: intelligenthorizontalpodautoscalers}
      versions: [{<<: *v1alpha1, name: v1alpha2}]
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: serviceprofiledescriptors.workload.katalyst.kubewharf.io}
    spec:
      group: workload.katalyst.kubewharf.io
      scope: Namespaced
      names: {kind: ServiceProfileDescriptor, plural: serviceprofiledescriptors}
      versions: [*v1alpha1]
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: nodeovercommitconfigs.overcommit.katalyst.kubewharf.io}
    spec:
      group: overcommit.katalyst.kubewharf.io
      scope: Cluster
      names: {kind: NodeOvercommitConfig, plural: nodeovercommitconfigs}
      versions: [*v1alpha1]
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: tidenodepools.tide.katalyst.kubewharf.io}
    spec:
      group: tide.katalyst.kubewharf.io
      scope: Cluster
      names: {kind: TideNodePool, plural: tidenodepools}
      versions: [*v1alpha1]
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: resourcerecommends.recommendation.katalyst.kubewharf.io}
    spec:
      group: recommendation.katalyst.kubewharf.io
      scope: Namespaced
      names: {kind: ResourceRecommend, plural: resourcerecommends}
      versions: [*v1alpha1]
