define:
  - &reservation node.koordinator.sh/reservation
  - &system-qos node.koordinator.sh/system-qos-resource
  - &ratios node.koordinator.sh/resource-amplification-ratio
  - &bandwidth node.koordinator.sh/network-bandwidth
  - &thresholds scheduling.koordinator.sh/usage-thresholds
  - &numa node.koordinator.sh/numa-topology-policy
  - &node {apiVersion: v1, kind: Node, metadata: {name: host-1}}
  - &misspelt {<<: *node, metadata: {name: host-1, labels: {*numa : restricted}}}
cases:
  - name: valid settings are admitted without warnings
    old: *node
    change:
      metadata:
        labels:
          *numa : BestEffort
          node.koordinator.sh/cpu-normalization-enabled: "F"
          node.koordinator.sh/cpu-bind-policy: None
          node.koordinator.sh/numa-allocate-strategy: ""
          node.koordinator.sh/memory-reclaim-ratio: "1"
          node.koordinator.sh/mid-static-cpu-reserved-ratio: "0"
        annotations:
          *reservation : '{"ReservedCPUs":"2,4090-4096","resources":{"memory":"3Gi"},"applyPolicy":"ReservedCPUsOnly"}'
          *system-qos : '{"cpuset":"","cpusetExclusive":null}'
          *ratios : '{"cpu":1,"memory":1.10}'
          node.koordinator.sh/raw-allocatable: '{"cpu":"31"}'
          node.koordinator.sh/cpu-normalization-ratio: ".5e1"
          *bandwidth : 40G
          *thresholds : '{"usageThresholds":{"cpu":100},"aggregatedUsage":{"usageThresholds":{"cpu":0},"usageAggregationType":"avg"}}'
          node.koordinator.sh/colocation-strategy: '{"enable":false,"batchCPUThresholdPercent":120}'
    passes: [node.reservation, node.system-qos, node.amplification, node.normalization, node.bandwidth, node.numa-policy,
      node.bind-policy, node.numa-strategy, node.thresholds, node.colocation, node.reclaim]
  - name: one denial lists every setting that causes an error in Koordinator
    old: *node
    change:
      metadata:
        labels: {*numa : None, node.koordinator.sh/cpu-normalization-enabled: enabled}
        annotations:
          *reservation : '{"resources":{"cpu":"1C"},"reservedCPUs":"0-5000"}'
          *system-qos : '{"cpuset":"1 2"}'
          *ratios : '{"cpu":"2"}'
          node.koordinator.sh/cpu-normalization-ratio: "-1"
          *bandwidth : " 40G"
    denies:
      node.reservation: ["resources[cpu]", reservedCPUs]
      node.system-qos: cpuset
      node.amplification: must be a number
      node.normalization: [above 0, true or false]
      node.bandwidth: such as 25G
      node.numa-policy: '"None"'
    e2e: true
  - name: values that Koordinator ignores are warnings
    old: *node
    change:
      metadata:
        labels:
          node.koordinator.sh/cpu-bind-policy: FullPCPUOnly
          node.koordinator.sh/numa-allocate-strategy: DistributeEvenly
          node.koordinator.sh/cpu-reclaim-ratio: "60"
          node.koordinator.sh/mid-static-memory-reserved-ratio: NaN
        annotations:
          *reservation : '{"resources":{"cpu":-1},"reservedCPUs":"3-1","applyPolicy":"default","reservedCPU":"1"}'
          *ratios : '{"cpu":0.8}'
          node.koordinator.sh/raw-allocatable: "cpu=4"
          *thresholds : '{"prodUsageThresholds":{"cpu":101},"aggregatedUsage":{"usageAggregationType":"p80","usageAggregatedDuration":"-1m"}}'
          node.koordinator.sh/colocation-strategy: '{"metricMemoryCollectPolicy":"all","degradeTimeMinutes":"5"}'
    warns:
      node.bind-policy: did you mean "FullPCPUsOnly"
      node.numa-strategy: DistributeEvenly
      node.reclaim: [cpu-reclaim-ratio, NaN]
      node.reservation: [must not be negative, reversed range, did you mean "Default", did you mean "reservedCPUs"]
      node.amplification: [at least 1, raw-allocatable]
      node.thresholds: [from 0 to 100, p80, must not be negative, is ignored without]
      node.colocation: [metricMemoryCollectPolicy, degradeTimeMinutes]
  - name: only a reservation may be empty
    old: *node
    change: {metadata: {annotations: {*reservation : "", *system-qos : "", *ratios : ""}}}
    denies: {node.system-qos: "", node.amplification: ""}
  - name: a violation on CREATE is a warning
    object: *misspelt
    warns: {node.numa-policy: did you mean "Restricted"}
    e2e: true
  - name: a violation in a kubelet's update is a warning
    old: *node
    object: *misspelt
    user: {username: "system:node:host-1", groups: ["system:authenticated", "system:nodes"]}
    warns: {node.numa-policy: restricted}
  - name: a status write is not validated
    old: *node
    object: *misspelt
    subresource: status
  - name: unchanged settings are not validated
    old: *misspelt
    change: {metadata: {labels: {rack: r7}}}
  - name: replacing an invalid value with another is denied
    old: *misspelt
    change: {metadata: {labels: {*numa : strict}}}
    denies: {node.numa-policy: strict}
