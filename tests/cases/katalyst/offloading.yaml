define:
  - &api {apiVersion: config.katalyst.kubewharf.io/v1alpha1, metadata: {name: example, namespace: team}}
  - &state
    - <<: *api
      kind: KatalystCustomConfig
      spec: {targetType: {group: config.katalyst.kubewharf.io, version: v1alpha1, resource: transparentmemoryoffloadingconfigurations}}
  - &tmo {<<: *api, kind: TransparentMemoryOffloadingConfiguration}
  - &spd {<<: *api, apiVersion: workload.katalyst.kubewharf.io/v1alpha1, kind: ServiceProfileDescriptor}
  - &detail
    enableTMO: true
    enableSwap: null
    interval: 1m
    policyName: Integrated
    psiPolicy: {maxProbe: 0, psiAvg60Threshold: 0.001}
    refaultPolicy: {maxProbe: 1, reclaimAccuracyTarget: 1, reclaimScanEfficiencyTarget: 0}
cases:
  - name: a valid offloading configuration is admitted
    state: *state
    object:
      <<: *tmo
      spec:
        config:
          qosLevelConfig: [{qosLevel: system_cores, configDetail: *detail}]
          CgroupConfig: [{cgroupPath: /sys/fs/cgroup, configDetail: *detail}, {cgroupPath: /sys/fs//cgroup/a/../b/, configDetail: {}}]
          cgroupConfig: [{cgroupPath: not read, in lower case}]
    passes: [tmo.field, tmo.refault-pair, tmo.accuracy-ignored, tmo.psi-threshold, tmo.cgroup-path, tmo.ratio, tmo.policy, tmo.qos-level]

  - name: values that would stop or crash agents are denied
    state: *state
    object:
      <<: *tmo
      spec:
        config:
          qosLevelConfig: [{qosLevel: shared_cores, configDetail: {interval: 1w, refaultPolicy: {reclaimScanEfficiencyTarget: 0.4}}}]
          CgroupConfig: [{cgroupPath: /sys/fs/cgroup/../jobs}, {cgroupPath: /sys/fs/cgroups}, {cgroupPath: sys/fs/cgroup}, {}]
          poolNameConfig: [{poolName: jobs, configDetail: {enableTMO: true, psiPolicy: {psiAvg60Threshold: 0}}}]
    denies:
      tmo.field: qosLevelConfig[0].configDetail.interval
      tmo.refault-pair: requires reclaimAccuracyTarget
      tmo.cgroup-path: ["CgroupConfig[0]", "CgroupConfig[1]", "CgroupConfig[2]", "CgroupConfig[3]"]
      tmo.psi-threshold: poolNameConfig[0].configDetail.psiPolicy.psiAvg60Threshold
    e2e: true

  - name: values that agents would ignore cause warnings
    state: *state
    object:
      <<: *tmo
      spec:
        config:
          qosLevelConfig:
            - {qosLevel: reclaimed, configDetail: {policyName: refault, psiPolicy: {maxProbe: 2, psiAvg60Threshold: -1}}}
            - qosLevel: shared_cores
              configDetail: {enableTMO: true, policyName: Refault, psiPolicy: {psiAvg60Threshold: 0}, refaultPolicy: {reclaimAccuracyTarget: 90}}
    warns:
      tmo.qos-level: '"reclaimed"'
      tmo.policy: did you mean "Refault"
      tmo.ratio: ["maxProbe: 2", "reclaimAccuracyTarget: 90"]
      tmo.psi-threshold: ["[0]", "[1]"]
      tmo.accuracy-ignored: unless reclaimScanEfficiencyTarget is also set

  - name: an SPD with boundary baselines is admitted, and other indicators are not validated
    object:
      <<: *spd
      spec:
        baselinePercent: 100
        extendedIndicator:
          - {name: TransparentMemoryOffloading, baselinePercent: 0, indicators: {configDetail: *detail}}
          - {name: Prefetch, indicators: {configDetail: {interval: never}}}
    passes: [spd.field, spd.baseline]

  - name: an SPD with invalid baselines and offloading is denied
    object:
      <<: *spd
      spec:
        targetRef: shop
        baselinePercent: 101
        extendedIndicator:
          - {name: Prefetch, baselinePercent: -1}
          - {name: TransparentMemoryOffloading, indicators: {configDetail: {enableSwap: 1}}}
    denies:
      spd.field: spec.targetRef
      spd.baseline: ["spec.baselinePercent: Invalid value: 101", "extendedIndicator[0].baselinePercent"]
      tmo.field: spec.extendedIndicator[1].indicators.configDetail.enableSwap
    e2e: true
