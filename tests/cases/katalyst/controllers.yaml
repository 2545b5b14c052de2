define:
  - &metadata {metadata: {name: example, namespace: team}}
  - &shop {apiVersion: apps/v1, kind: Deployment, name: shop}
  - &vpa {<<: *metadata, apiVersion: autoscaling.katalyst.kubewharf.io/v1alpha1, kind: KatalystVerticalPodAutoscaler}
  - &ihpa {<<: *metadata, apiVersion: autoscaling.katalyst.kubewharf.io/v1alpha2, kind: IntelligentHorizontalPodAutoscaler}
  - &noc {apiVersion: overcommit.katalyst.kubewharf.io/v1alpha1, kind: NodeOvercommitConfig}
  - &tide {apiVersion: tide.katalyst.kubewharf.io/v1alpha1, kind: TideNodePool}
  - &recommend {<<: *metadata, apiVersion: recommendation.katalyst.kubewharf.io/v1alpha1, kind: ResourceRecommend}
  - &dense {<<: *noc, metadata: {name: dense}, spec: {nodeOvercommitSelectorVal: dense}}
cases:
  - name: a VPA does not conflict with VPAs of other workloads and namespaces
    state:
      - {<<: *vpa, metadata: {name: elsewhere, namespace: ops}, spec: {targetRef: *shop}}
      - {<<: *vpa, metadata: {name: other-kind, namespace: team}, spec: {targetRef: {<<: *shop, kind: StatefulSet}}}
      - {<<: *vpa, metadata: {name: other-group, namespace: team}, spec: {targetRef: {<<: *shop, apiVersion: example.com/v1}}}
    object:
      <<: *vpa
      spec:
        targetRef: *shop
        updatePolicy: {podUpdatingStrategy: Inplace, podMatchingStrategy: All}
        resourcePolicy:
          containerPolicies:
            - {containerName: "", controlledResources: [memory, cpu], minAllowed: {cpu: 2000m, memory: 9Gi, pods: 2}, maxAllowed: {cpu: 2, pods: 1}}
    passes: [vpa.field, vpa.container-name, vpa.resource, vpa.min-max, vpa.target-overlap, vpa.strategy]

  - name: every VPA violation is reported, and workloads are compared without their API version
    state: [{<<: *vpa, metadata: {name: first, namespace: team}, spec: {targetRef: {<<: *shop, apiVersion: apps/v1beta2}}}]
    object:
      <<: *vpa
      spec:
        targetRef: *shop
        updatePolicy: {podUpdatingStrategy: Recreate, podMatchingStrategy: PodMatchingStrategyForFreshPod}
        resourcePolicy:
          containerPolicies: [{controlledResources: [cpu, gpu], minAllowed: {cpu: few, memory: 1Mi}, maxAllowed: {memory: 1M}}]
    denies:
      vpa.field: minAllowed[cpu]
      vpa.container-name: containerPolicies[0].containerName
      vpa.resource: controlledResources[1]
      vpa.min-max: must not exceed maxAllowed[memory] (1M)
      vpa.target-overlap: VPA first
    warns: {vpa.strategy: [Recreate, ForFreshPod]}
    e2e: true

  - name: a valid IHPA is admitted
    object:
      <<: *ihpa
      spec:
        scaleStrategy: Auto
        autoscaler: {scaleTargetRef: {<<: *shop, kind: StatefulSet}, minReplicas: 1, maxReplicas: 1}
        timeBounds:
          - start: "2030-05-01T09:00:00+02:00"
            end: "2030-05-01T07:00:00.5Z"
            bounds: [{cronTab: "TZ=Asia/Tokyo  0 9 * * 1", minReplicas: 6}, {cronTab: "@every 2h", maxReplicas: 1}]
    passes: [ihpa.field, ihpa.target, ihpa.replicas, ihpa.strategy, ihpa.time]

  - name: every IHPA violation is reported
    object:
      <<: *ihpa
      spec:
        scaleStrategy: preView
        autoscaler: {scaleTargetRef: {<<: *shop, kind: DaemonSet}, maxReplicas: 0}
        timeBounds:
          - {start: "2030-02-30T00:00:00Z", bounds: [{cronTab: "TZ=UTC", minReplicas: 3, maxReplicas: 2}]}
          - {start: "2030-05-01T07:00:00Z", end: "2030-05-01T09:00:00+02:00", bounds: [{cronTab: "* * * *"}]}
    denies:
      ihpa.field: timeBounds[0].start
      ihpa.strategy: scales the real workload
      ihpa.target: DaemonSet
      ihpa.replicas: ["autoscaler.maxReplicas: Invalid value: 0", "must be at least minReplicas (3)"]
    warns: {ihpa.time: ["timeBounds[0].bounds[0].cronTab", "timeBounds[1].bounds[0].cronTab", "timeBounds[1].start"]}
    e2e: true

  - name: an unknown scale strategy warns
    object: {<<: *ihpa, spec: {scaleStrategy: Gentle, autoscaler: {scaleTargetRef: *shop, maxReplicas: 3}}}
    warns: {ihpa.strategy: Gentle}

  - name: a valid overcommit config is admitted
    state: [*dense]
    object: {<<: *noc, spec: {nodeOvercommitSelectorVal: denser, resourceOvercommitRatio: {cpu: "1", memory: "15e-1"}}}
    passes: [noc.field, noc.ratio, noc.selector, noc.inert, noc.duplicate]

  - name: every overcommit config violation is reported
    object: {<<: *noc, spec: {nodeOvercommitSelectorVal: very dense, resourceOvercommitRatio: {cpu: 2, memory: infinity}}}
    denies: {noc.field: "[cpu]", noc.ratio: infinity, noc.selector: very dense}
    e2e: true

  - name: an overcommit ratio of 20 is admitted without warnings
    object: {<<: *noc, spec: {nodeOvercommitSelectorVal: dense, resourceOvercommitRatio: {cpu: "20"}}}
    passes: [overcommit.high-ratio]

  - name: an overcommit ratio above 20 warns
    object: {<<: *noc, spec: {nodeOvercommitSelectorVal: dense, resourceOvercommitRatio: {memory: "150"}}}
    warns: {overcommit.high-ratio: 'for 150%, write "1.5"'}

  - name: an overcommit config with no effect warns
    object: {<<: *noc, spec: {resourceOvercommitRatio: {cpu: "0.5", pods: many}}}
    warns: {noc.inert: [is treated as 1, "[pods]", selects no node]}

  - name: a second overcommit config for a pool warns
    state: [*dense]
    object: {<<: *dense, metadata: {name: again}}
    warns: {noc.duplicate: is also the pool of dense}
    e2e: true

  - name: a valid TideNodePool is admitted
    object:
      <<: *tide
      spec:
        nodeConfigs:
          nodeSelector: {tier: swing}
          reserve: {online: 0, offline: 15%}
          onlineLabel: {key: side, value: ""}
          offlineLabel: {key: side, value: ebb}
        evictStrategy: {watermark: {evictOnlinePodTaint: {key: example.com/ebb, value: "", effect: NoExecute}}}
    passes: [tide.field, tide.reserve, tide.label, tide.taint, tide.odd]

  - name: every TideNodePool violation is reported
    object:
      <<: *tide
      spec:
        nodeConfigs:
          nodeSelector: [swing]
          reserve: {online: "3"}
          onlineLabel: {key: side, value: a}
          offlineLabel: {key: side, value: a}
          tideLabel: {key: -side, value: a/b}
        evictStrategy: {watermark: {evictOfflinePodTaint: {key: ebb tide, value: a}}}
    denies:
      tide.field: nodeSelector
      tide.reserve: ['reserve.online: Invalid value: "3"', reserve.offline]
      tide.label: [tideLabel.key, tideLabel.value]
      tide.taint: [evictOfflinePodTaint.key, evictOfflinePodTaint.effect]
    warns: {tide.odd: [selects every node, equals onlineLabel]}
    e2e: true

  - name: a valid ResourceRecommend is admitted
    object:
      <<: *recommend
      spec:
        targetRef: *shop
        resourcePolicy:
          algorithmPolicy: {algorithm: percentile}
          containerPolicies:
            - {containerName: "*", controlledResourcesPolicies: [{resourceName: memory, controlledValues: RequestsOnly, bufferPercent: 100}]}
    passes: [recommend.field, recommend.target, recommend.algorithm, recommend.container, recommend.resource]

  - name: every ResourceRecommend violation is reported
    object:
      <<: *recommend
      spec:
        targetRef: {kind: Job, apiVersion: 1}
        resourcePolicy:
          algorithmPolicy: {algorithm: peak}
          containerPolicies:
            - {containerName: a, controlledResourcesPolicies: [{controlledValues: RequestsAndLimits, bufferPercent: 101}]}
            - {containerName: a, controlledResourcesPolicies: [{resourceName: pods}]}
            - {}
    denies:
      recommend.field: targetRef.apiVersion
      recommend.target: [targetRef.name, targetRef.kind]
      recommend.algorithm: peak
      recommend.container: ["[1].containerName", "[2].containerName", "[2].controlledResourcesPolicies"]
      recommend.resource: [RequestsAndLimits, "101", '"pods"', 'resourceName: Invalid value: ""']
    e2e: true

  - name: a ResourceRecommend requires a container policy
    object: {<<: *recommend, spec: {targetRef: *shop}}
    denies: {recommend.container: "containerPolicies: Required value"}
