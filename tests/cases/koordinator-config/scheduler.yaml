define:
  - &map {apiVersion: v1, kind: ConfigMap, metadata: {name: koord-scheduler-config, namespace: koordinator-system}}
  - &invalid-threshold |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    profiles:
      - plugins: {filter: {enabled: [{name: LoadAwareScheduling}]}}
        pluginConfig: [{name: LoadAwareScheduling, args: {usageThresholds: {memory: 130}}}]
cases:
  - name: every value at the limit of its range is admitted
    object:
      <<: *map
      data:
        koord-scheduler-config: |
          apiVersion: kubescheduler.config.k8s.io/v1
          kind: KubeSchedulerConfiguration
          parallelism: 1
          percentageOfNodesToScore: 0x64
          podInitialBackoffSeconds: 10.0
          enableProfiling: off
          leaderElection: {anything: goes}
          profiles:
            - schedulerName: services
              percentageOfNodesToScore: 0
              plugins:
                multiPoint:
                  enabled: &koordinator-plugins [{name: LoadAwareScheduling}, {name: NodeNUMAResource}, {name: Reservation},
                                  {name: ElasticQuota}, {name: Coscheduling}, {name: DeviceShare}]
                score: {enabled: *koordinator-plugins, disabled: [{name: "*"}]}
              pluginConfig:
                - {name: NodeAffinity, args: {notValidated: -1}}
                - name: LoadAwareScheduling
                  args:
                    apiVersion: kubescheduler.config.k8s.io/v1
                    kind: LoadAwareSchedulingArgs
                    filterExpiredNodeMetrics: false
                    nodeMetricExpirationSeconds: 1
                    resourceWeights: {memory: 100, example.com/disk: 1}
                    estimatedScalingFactors: {example.com/disk: 1}
                    usageThresholds: {cpu: null, memory: 100}
                    estimator: defaultEstimator
                    aggregated: {usageAggregationType: p50, scoreAggregatedDuration: "0"}
                - name: NodeNUMAResource
                  args:
                    defaultCPUBindPolicy: ""
                    numaScoringStrategy: {type: MostAllocated, resources: [{name: memory, weight: 1}, {name: cpu, weight: 1}]}
                - name: Reservation
                  args: {enablePreemption: true, minCandidateNodesAbsolute: 0, controllerWorkers: 1, gcIntervalSeconds: 0}
                - {name: ElasticQuota, args: {delayEvictTime: 0s, systemQuotaGroupMax: {cpu: 0}, hookPlugins: []}}
                - {name: Coscheduling, args: {defaultTimeout: 0s, controllerWorkers: 1, defaultMatchPolicy: only-waiting}}
                - {name: DeviceShare, args: {allocator: ""}}
            - schedulerName: batch
          ---
    passes: [scheduler.syntax, scheduler.version, scheduler.unknown-field, scheduler.type, scheduler.args-kind,
             scheduler.duplicate, scheduler.range, scheduler.unknown-plugin, scheduler.load.filter-forced,
             scheduler.load.expiry, scheduler.load.weight, scheduler.load.threshold, scheduler.load.factor,
             scheduler.load.estimator, scheduler.load.aggregated, scheduler.score.type, scheduler.score.weight,
             scheduler.numa.bind-policy, scheduler.reservation.workers, scheduler.reservation.candidates,
             scheduler.reservation.seconds, scheduler.quota.duration, scheduler.quota.max, scheduler.quota.hook,
             scheduler.gang.range, scheduler.gang.match, scheduler.device.allocator]
    e2e: true

  - name: a ConfigMap of that name in another namespace is not validated
    object: {<<: *map, metadata: {name: koord-scheduler-config, namespace: team}, data: {koord-scheduler-config: "["}}

  - name: koordinator-namespace selects the ConfigMap
    flags: [--koordinator-namespace=team]
    object: {<<: *map, metadata: {name: koord-scheduler-config, namespace: team}, data: {koord-scheduler-config: "["}}
    denies: {scheduler.syntax: line 2}

  - name: a missing key warns
    object: {<<: *map, data: {config: ""}}
    warns: {scheduler.syntax: "data[koord-scheduler-config]: is absent"}

  - name: a key that a YAML merge duplicates is denied with its line
    object:
      <<: *map
      data:
        koord-scheduler-config: |
          apiVersion: kubescheduler.config.k8s.io/v1
          parallelism: 4
          <<: {parallelism: 8}
    denies: {scheduler.syntax: 'line 3: key "parallelism" is given twice'}
    e2e: true

  - name: a duplicate key in nested JSON is denied
    object: {<<: *map, data: {koord-scheduler-config: ' {"profiles": [{"plugins": {}, "plugins": {}}]}'}}
    denies: {scheduler.syntax: duplicate key "plugins"}

  - name: YAML that starts with a brace is read as JSON
    object: {<<: *map, data: {koord-scheduler-config: "{kind: KubeSchedulerConfiguration}"}}
    denies: {scheduler.syntax: "is read as JSON, not YAML"}

  - name: an empty first document is denied
    object:
      <<: *map
      data: {koord-scheduler-config: "---\n---\napiVersion: kubescheduler.config.k8s.io/v1\nkind: KubeSchedulerConfiguration"}
    denies: {scheduler.syntax: the first document must be}

  - name: a later document only warns, even if it is malformed
    object:
      <<: *map
      data:
        koord-scheduler-config: "\uFEFFapiVersion: kubescheduler.config.k8s.io/v1\r\nkind: KubeSchedulerConfiguration\r\n---\r\n{a: [\r\n"
    warns: {scheduler.syntax: only the first document is read}

  - name: another kind or version is denied
    object: {<<: *map, data: {koord-scheduler-config: "apiVersion: v1alpha1\nkind: Policy"}}
    denies: {scheduler.version: ['.kind: Invalid value: "Policy"', '.apiVersion: Invalid value: "v1alpha1"']}
    e2e: true

  - name: every violation of the document is reported
    object:
      <<: *map
      data:
        koord-scheduler-config: |
          apiVersion: kubescheduler.config.k8s.io/v1
          kind: KubeSchedulerConfiguration
          Extenders: []
          parallelism: "16"
          percentageOfNodesToScore: 101
          podInitialBackoffSeconds: 12
          profiles:
            - schedulerName: one
              plugins: {bind: {enabled: [{name: Reservation}, {name: Reservation}, {name: DefaultBinders}]}}
              pluginConfig:
                - {name: Coscheduling, args: {kind: GangArgs, apiVersion: v1, defaultTimeOut: 1m, enablePreemption: 1}}
            - schedulerName: one
            - {}
    denies:
      scheduler.unknown-field: ['did you mean "extenders"?', 'profiles[0].pluginConfig[0].args.defaultTimeOut: unknown field']
      scheduler.type: [parallelism, enablePreemption]
      scheduler.range: [must be from 0 to 100, "Invalid value: 10: must be at least podInitialBackoffSeconds (12)"]
      scheduler.args-kind: [must be CoschedulingArgs, must be kubescheduler.config.k8s.io/v1]
      scheduler.duplicate: ["bind.enabled[1].name", "profiles[1].schedulerName", "profiles[2].schedulerName"]
    warns: {scheduler.unknown-plugin: 'will not start; did you mean "DefaultBinder"?'}
    e2e: true

  - name: every violation in the args of enabled plugins is reported
    object:
      <<: *map
      data:
        koord-scheduler-config: |
          apiVersion: kubescheduler.config.k8s.io/v1
          kind: KubeSchedulerConfiguration
          profiles:
            - plugins:
                multiPoint:
                  enabled: [{name: LoadAwareScheduling}, {name: NodeNUMAResource}, {name: Reservation},
                            {name: ElasticQuota}, {name: Coscheduling}, {name: DeviceShare}]
              pluginConfig:
                - name: LoadAwareScheduling
                  args:
                    nodeMetricExpirationSeconds: 0
                    resourceWeights: {cpu: null, example.com/disk: 1}
                    usageThresholds: {cpu: 101}
                    prodUsageThresholds: {cpu: -1}
                    estimatedScalingFactors: {memory: 0}
                    estimator: guess
                    aggregated: {usageAggregationType: p98, usageAggregatedDuration: -1s}
                - name: NodeNUMAResource
                  args:
                    defaultCPUBindPolicy: FullPCPU
                    numaScoringStrategy: {resources: [{name: cpu, weight: 5}]}
                - name: Reservation
                  args: {enablePreemption: true, minCandidateNodesPercentage: 0, minCandidateNodesAbsolute: 0,
                         controllerWorkers: 0, resyncIntervalSeconds: -5}
                - name: ElasticQuota
                  args: {revokePodInterval: -1s, defaultQuotaGroupMax: {memory: -1Mi}, hookPlugins: [{key: bill}]}
                - {name: Coscheduling, args: {controllerWorkers: 0, defaultMatchPolicy: waiting}}
                - name: DeviceShare
                  args: {allocator: fast, scoringStrategy: {type: BalancedAllocation, resources: [{name: cpu}]}}
    denies:
      scheduler.load.expiry: must be at least 1
      scheduler.load.weight: "resourceWeights[cpu]: Invalid value: 0"
      scheduler.load.threshold: ".usageThresholds[cpu]"
      scheduler.load.factor: ["estimatedScalingFactors[memory]", "estimatedScalingFactors[example.com/disk]: Required value"]
      scheduler.load.aggregated: [p98, must not be negative]
      scheduler.numa.bind-policy: did you mean "FullPCPUs"?
      scheduler.score.type: ["numaScoringStrategy.type: Required value", BalancedAllocation]
      scheduler.score.weight: "resources[0].weight: Invalid value: 0"
      scheduler.reservation.candidates: minCandidateNodesAbsolute is 0
      scheduler.reservation.seconds: resyncIntervalSeconds
      scheduler.quota.duration: revokePodInterval
      scheduler.quota.max: "defaultQuotaGroupMax[memory]"
      scheduler.quota.hook: "factoryKey: Required value"
      scheduler.gang.range: controllerWorkers
    warns:
      scheduler.load.threshold: prodUsageThresholds
      scheduler.load.estimator: guess
      scheduler.score.weight: is never used
      scheduler.reservation.workers: must be at least 1
      scheduler.quota.hook: will not start
      scheduler.gang.match: waiting
      scheduler.device.allocator: is not used
    e2e: true

  - name: invalid args only warn if their own profile does not enable the plugin
    object:
      <<: *map
      data:
        koord-scheduler-config: |
          apiVersion: kubescheduler.config.k8s.io/v1
          kind: KubeSchedulerConfiguration
          profiles:
            - {schedulerName: a, plugins: {permit: {enabled: [{name: Coscheduling}]}}}
            - schedulerName: b
              pluginConfig:
                - {name: Coscheduling, args: {defaultTimeout: -1m}}
                - {name: DeviceShare, args: {scoringStrategy: {type: MostAllocated}}}
    warns: {scheduler.gang.range: defaultTimeout, scheduler.score.weight: every node scores 0}

  - name: v1beta2 is validated against release 1.4
    object:
      <<: *map
      data:
        koord-scheduler-config: |
          apiVersion: kubescheduler.config.k8s.io/v1beta2
          kind: KubeSchedulerConfiguration
          metricsBindAddress: ""
          profiles:
            - percentageOfNodesToScore: 5
              plugins: {filter: {enabled: [{name: LoadAwareScheduling}]}}
              pluginConfig:
                - name: LoadAwareScheduling
                  args: {filterExpiredNodeMetrics: false, supportedResources: [], aggregated: {scoreAggregationType: max}}
    denies: {scheduler.unknown-field: [percentageOfNodesToScore, supportedResources]}
    warns: {scheduler.version: Koordinator 1.8 rejects, scheduler.load.filter-forced: is forced to true, scheduler.load.aggregated: max}
    never_says: [metricsBindAddress]

  - name: v1beta3 is validated against release 1.7, which also accepts v1 args
    object:
      <<: *map
      data:
        koord-scheduler-config: |
          apiVersion: kubescheduler.config.k8s.io/v1beta3
          kind: KubeSchedulerConfiguration
          profiles:
            - pluginConfig:
                - name: LoadAwareScheduling
                  args: {apiVersion: kubescheduler.config.k8s.io/v1, filterExpiredNodeMetrics: false, supportedResources: []}
                - {name: Reservation, args: {disableGarbageCollection: true}}
    denies: {scheduler.unknown-field: disableGarbageCollection}
    warns: {scheduler.version: v1beta3}
    never_says: [supportedResources]

  - name: an update that does not change the key is not validated
    old: {<<: *map, data: {koord-scheduler-config: *invalid-threshold}}
    change: {data: {notes: updated}}
    e2e: true

  - name: only existing violations are ratcheted
    old: {<<: *map, data: {koord-scheduler-config: *invalid-threshold}}
    change:
      data:
        koord-scheduler-config: |
          apiVersion: kubescheduler.config.k8s.io/v1
          kind: KubeSchedulerConfiguration
          profiles:
            - plugins: {filter: {enabled: [{name: LoadAwareScheduling}]}}
              pluginConfig:
                - {name: DeviceShare}
                - {name: LoadAwareScheduling, args: {usageThresholds: {memory: 130, cpu: 130}}}
    denies: {scheduler.load.threshold: "[cpu]"}
    warns: {scheduler.load.threshold: "[memory]"}
    e2e: true

  - name: a malformed text does not ratchet a different one
    old: {<<: *map, data: {koord-scheduler-config: "a: ["}}
    change: {data: {koord-scheduler-config: "b: ["}}
    denies: {scheduler.syntax: ""}
