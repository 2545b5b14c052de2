define:
  - &api {apiVersion: config.katalyst.kubewharf.io/v1alpha1, metadata: {name: example, namespace: team}}
  - &state
    - <<: *api
      kind: KatalystCustomConfig
      spec: {targetType: {group: config.katalyst.kubewharf.io, version: v1alpha1, resource: adminqosconfigurations}}
  - &aqc {<<: *api, kind: AdminQoSConfiguration}
cases:
  - name: boundary values and unknown fields are admitted
    state: *state
    object:
      <<: *aqc
      spec:
        config:
          notYetInvented: 7
          advisorConfig: {memoryAdvisorConfig: {memoryGuardConfig: {enable: false}}}
          reclaimedResourceConfig:
            enableReclaim: true
            reservedResourceForReport: {cpu: 0, memory: 1Gi}
            cpuHeadroomConfig:
              utilBasedConfig: {targetReclaimedCoreUtilization: 1, maxReclaimedCoreUtilization: 0, maxOversoldRate: 0.01, maxHeadroomCapacityRate: 0}
            memoryHeadroomConfig: {utilBasedConfig: {freeBasedRatio: 0, cacheBasedRatio: 1, staticBasedCapacity: 0}}
          evictionConfig:
            dryRun: ["*", -load, load-2, load-2]
            cpuPressureEvictionConfig:
              {loadUpperBoundRatio: 1, loadThresholdMetPercentage: 1, maxSuppressionToleranceRate: 0, loadMetricRingSize: 1,
               gracePeriod: 0, loadEvictionCoolDownTime: "0", minSuppressionToleranceDuration: 2m30s}
            systemLoadPressureEvictionConfig:
              {softThreshold: 300, hardThreshold: 300, gracePeriod: -1, historySize: 1, syncPeriod: 1, coolDownTime: 1, thresholdMetPercentage: 0}
            memoryPressureEvictionConfig:
              {numaVictimMinimumUtilizationThreshold: 1, rssOveruseRateThreshold: 0, numaFreeBelowWatermarkTimesThreshold: 0,
               systemKswapdRateThreshold: 0, systemKswapdRateExceedDurationThreshold: 0, systemFreeMemoryThresholdMinimum: 1G,
               numaEvictionRankingMetrics: [mem.total.numa.container], systemEvictionRankingMetrics: [owner.pod, native.qos.pod]}
            rootfsPressureEvictionConfig:
              {minimumImageFsFreeThreshold: 100%, podMinimumUsedThreshold: 3Mi, reclaimedQoSPodUsedPriorityThreshold: 0%,
               minimumImageFsInodesFreeThreshold: "0200", podMinimumInodesUsedThreshold: 2.5%, gracePeriod: -1}
            reclaimedResourcesEvictionConfig:
              {evictionThreshold: {resource.katalyst.kubewharf.io/reclaimed_memory: 1}, thresholdMetToleranceDuration: 0}
    passes: [aqc.field, aqc.grace-negative, aqc.rootfs-unit, aqc.rootfs-percent, aqc.rootfs-odd, aqc.resource-list,
             aqc.eviction-threshold, aqc.cpu-headroom, aqc.load-always, aqc.numa-victim, aqc.system-load, aqc.dry-run-shadowed]

  - name: out-of-range values are denied
    state: *state
    object:
      <<: *aqc
      spec:
        config:
          reclaimedResourceConfig:
            cpuHeadroomConfig:
              utilBasedConfig: {targetReclaimedCoreUtilization: -0.1, maxReclaimedCoreUtilization: 1.1, maxOversoldRate: -1, maxHeadroomCapacityRate: -1}
            memoryHeadroomConfig: {utilBasedConfig: {freeBasedRatio: 1.1, cacheBasedRatio: -0.1, staticBasedCapacity: -1}}
          evictionConfig:
            cpuPressureEvictionConfig: {loadUpperBoundRatio: 0.9, loadThresholdMetPercentage: 1.1, maxSuppressionToleranceRate: -1, loadMetricRingSize: 0}
            systemLoadPressureEvictionConfig: {historySize: 0, syncPeriod: 0, coolDownTime: 0}
            memoryPressureEvictionConfig:
              {rssOveruseRateThreshold: -1, numaFreeBelowWatermarkTimesThreshold: -1, systemKswapdRateThreshold: -1,
               systemKswapdRateExceedDurationThreshold: -1}
            reclaimedResourcesEvictionConfig: {thresholdMetToleranceDuration: -1}
    denies:
      aqc.field:
        - "targetReclaimedCoreUtilization: Invalid value: -0.1: must be from 0 to 1"
        - "loadUpperBoundRatio: Invalid value: 0.9: must be at least 1"
        - maxReclaimedCoreUtilization
        - maxOversoldRate
        - maxHeadroomCapacityRate
        - freeBasedRatio
        - cacheBasedRatio
        - staticBasedCapacity
        - loadThresholdMetPercentage
        - maxSuppressionToleranceRate
        - loadMetricRingSize
        - historySize
        - syncPeriod
        - coolDownTime
        - rssOveruseRateThreshold
        - numaFreeBelowWatermarkTimesThreshold
        - systemKswapdRateThreshold
        - systemKswapdRateExceedDurationThreshold
        - thresholdMetToleranceDuration

  - name: type, pattern and enum violations are denied
    state: *state
    object:
      <<: *aqc
      spec:
        config:
          advisorConfig: {memoryAdvisorConfig: {memoryGuardConfig: {enable: "true"}}}
          reclaimedResourceConfig: {minReclaimedResourceForAllocate: {memory: 4GB}}
          evictionConfig:
            dryRun: load
            cpuPressureEvictionConfig: {loadEvictionCoolDownTime: "45", gracePeriod: 1.5}
            memoryPressureEvictionConfig: {numaEvictionRankingMetrics: [qos.pod, owner.pod], systemEvictionRankingMetrics: []}
            rootfsPressureEvictionConfig:
              {minimumImageFsFreeThreshold: 100.5%, podMinimumUsedThreshold: 1.5Gi, podMinimumInodesUsedThreshold: 2k,
               minimumImageFsInodesFreeThreshold: 400%, minimumImageFsDiskCapacityThreshold: big}
    denies:
      aqc.field:
        - memoryGuardConfig.enable
        - minReclaimedResourceForAllocate[memory]
        - 'dryRun: Invalid value: "load": must be a list'
        - loadEvictionCoolDownTime
        - "gracePeriod: Invalid value: 1.5"
        - numaEvictionRankingMetrics[1]
        - "systemEvictionRankingMetrics: Invalid value: []"
        - '"1.5Gi": must be a size'
        - '"2k": must be a count'
        - minimumImageFsDiskCapacityThreshold
      aqc.rootfs-percent: [100.5%, 400%]
    e2e: true

  - name: spec.config is required
    state: *state
    object: {<<: *aqc, spec: {}}
    denies: {aqc.field: "spec.config: Required value"}

  - name: values that agents ignore or misinterpret cause warnings
    state: *state
    object:
      <<: *aqc
      spec:
        config:
          reclaimedResourceConfig:
            reservedResourceForAllocate: {cpu: -500m, storage: 1Gi}
            cpuHeadroomConfig: {utilBasedConfig: {targetReclaimedCoreUtilization: 0.7, maxReclaimedCoreUtilization: 0.6, maxOversoldRate: 0}}
          evictionConfig:
            dryRun: [-load, "*", load]
            cpuPressureEvictionConfig: {gracePeriod: -1, loadThresholdMetPercentage: 0}
            systemLoadPressureEvictionConfig: {softThreshold: 400, hardThreshold: 350, thresholdMetPercentage: 50}
            memoryPressureEvictionConfig: {gracePeriod: -1, numaVictimMinimumUtilizationThreshold: 1.5}
            rootfsPressureEvictionConfig:
              {minimumImageFsFreeThreshold: 20K, podMinimumUsedThreshold: 110%, reclaimedQoSPodUsedPriorityThreshold: 100m,
               podMinimumInodesUsedThreshold: "0"}
            reclaimedResourcesEvictionConfig:
              {gracePeriod: -1, evictionThreshold: {memory: 2, resource.katalyst.kubewharf.io/reclaimed_millicpu: 0.8}}
    warns:
      aqc.resource-list: ['[cpu]: "-500m"', "[storage]"]
      aqc.cpu-headroom: ["should not exceed maxReclaimedCoreUtilization (0.6)", no headroom]
      aqc.dry-run-shadowed: 'dryRun[2]: "load": is ignored because -load precedes it'
      aqc.grace-negative: [cpuPressureEvictionConfig, memoryPressureEvictionConfig, reclaimedResourcesEvictionConfig]
      aqc.load-always: loadThresholdMetPercentage
      aqc.system-load: [should not exceed hardThreshold, "350: should be a multiple of 100", "thresholdMetPercentage: 50"]
      aqc.numa-victim: "1.5"
      aqc.rootfs-unit: 20K
      aqc.rootfs-odd: [110%, thousandths, is zero]
      aqc.eviction-threshold: ["[memory]: 2", "0.8"]
