define:
  - &map {apiVersion: v1, kind: ConfigMap, metadata: {name: slo-controller-config, namespace: koordinator-system}}
  - &node {apiVersion: v1, kind: Node}
  - &arm-gpu-node {<<: *node, metadata: {name: both, labels: {arch: arm, accelerator: gpu}}}
  - &arm-and-gpu |
    {"nodeConfigs": [{"name": "arm", "nodeSelector": {"matchLabels": {"arch": "arm"}}},
                     {"name": "gpu", "nodeSelector": {"matchLabels": {"accelerator": "gpu"}}}]}
  - &stored {<<: *map, data: {colocation-config: *arm-and-gpu}}
  - &arm-node {<<: *node, metadata: {name: worker, labels: {arch: arm}}}
cases:
  - name: every value at the limit of its range is admitted
    flags: [--node-strategy-name-need-check=true]
    state: [*arm-node]
    object:
      <<: *map
      data:
        colocation-config: *arm-and-gpu
        resource-threshold-config: |
          {"ClusterStrategy": {"memoryEvictLowerPercent": 69, "cpuEvictThresholdPercent": 100, "enable": null,
                               "cpuEvictBESatisfactionLowerPercent": 60, "cpuEvictBESatisfactionUpperPercent": 99,
                               "cpuSuppressPolicy": "cfsQuota"}}
        cpu-burst-config: '{"clusterStrategy": {"cpuBurstPercent": 0, "cfsQuotaBurstPeriodSeconds": -1}}'
        system-config: '{"clusterStrategy": {"totalNetworkBandwidth": "1G", "watermarkScaleFactor": 400}}'
        resource-qos-config: |
          {"clusterStrategy": {"lsClass": {"networkQOS": {"egressRequest": "600M", "egressLimit": 100}},
                               "beClass": {"networkQOS": {"egressRequest": "400M"}, "resctrlQOS": {"catRangeStartPercent": 29}},
                               "systemClass": {"networkQOS": {"egressRequest": 500}}}}
        host-application-config: '{"applications": [{"name": "agent", "strategy": {}, "cgroupPath": {"base": "Kubepods"}}]}'
        cpu-normalization-config: '{"enable": true, "defaultRatio": 5, "ratioModel": {"x1": {"baseRatio": 1}}}'
        resource-amplification-config: '{"enable": true, "resourceAmplificationRatio": {"memory": 1}}'
    passes: [slo.json, slo.range, slo.enum, slo.pair, slo.net, slo.selector, slo.name, slo.overlap, slo.node-conflict]
    e2e: true

  - name: every violation of every key is reported
    object:
      <<: *map
      data:
        colocation-config: |
          {"resourceDiffThreshold": 0, "metricMemoryCollectPolicy": "usageWithPagecache", "midReclaimMode": "dynamic",
           "degradeTimeMinute": 5, "nodeConfigs": [{"enable": "yes"}]}
        resource-threshold-config: |
          {"clusterStrategy": {"memoryEvictLowerPercent": 75, "cpuEvictBESatisfactionLowerPercent": 61}}
        cpu-burst-config: "null"
        system-config: ""
        resource-qos-config: |
          {"clusterStrategy": {"lsrClass": {"networkQOS": {"ingressRequest": 60, "egressLimit": "10%"}},
                               "lsClass": {"networkQOS": {"ingressRequest": 41, "egressRequest": "5M"}}}}
        cpu-normalisation-config: "{}"
    denies:
      slo.json: ["nodeConfigs[0].enable", "data[cpu-burst-config]"]
      slo.range: must be above 0 and at most 1
      slo.enum: did you mean "usageWithPageCache"?
      slo.pair: 'Invalid value: 75: must be below memoryEvictThresholdPercent (70)'
      slo.net: [egressLimit, "Invalid value: 101: must sum to at most 100", may not mix percents and quantities]
      slo.selector: requires matchLabels or matchExpressions
    warns:
      slo.json: ['did you mean "degradeTimeMinutes"?', 'did you mean "cpu-normalization-config"?', "data[system-config]: is empty"]
      slo.range: only if this is from 1 to 60
      slo.enum: midReclaimMode
      slo.pair: has no effect without cpuEvictBESatisfactionUpperPercent
    e2e: true

  - name: a node entry inherits a missing bound from the cluster, then from the defaults
    object:
      <<: *map
      data:
        resource-qos-config: |
          {"clusterStrategy": {"lsClass": {"resctrlQOS": {"catRangeEndPercent": 50}}},
           "nodeStrategies": [{"nodeSelector": {"matchLabels": {"a": "b"}},
                               "lsClass": {"resctrlQOS": {"catRangeStartPercent": 50}},
                               "lsrClass": {"resctrlQOS": {"catRangeStartPercent": 50}},
                               "beClass": {"resctrlQOS": {"catRangeStartPercent": 50}}}]}
    denies: {slo.pair: ['lsClass.resctrlQOS.catRangeStartPercent: Invalid value: 50: must be below catRangeEndPercent (50)', "catRangeEndPercent (30)"]}
    never_says: [lsrClass]

  - name: changing either bound of an invalid pair is denied
    old: {<<: *map, data: {resource-threshold-config: '{"clusterStrategy": {"cpuEvictLowerPercent": 60, "cpuEvictThresholdPercent": 50}}'}}
    change: {data: {resource-threshold-config: '{"clusterStrategy": {"cpuEvictLowerPercent": 60, "cpuEvictThresholdPercent": 40}}'}}
    denies: {slo.pair: "60: must be below cpuEvictThresholdPercent (40)"}

  - name: requests are compared with the total bandwidth of the same selector, else the cluster's
    object:
      <<: *map
      data:
        system-config: |
          {"clusterStrategy": {"totalNetworkBandwidth": "1G"},
           "nodeStrategies": [{"nodeSelector": {"matchLabels": {"nic": "fast", "zone": "a"}}, "totalNetworkBandwidth": "100G"}]}
        resource-qos-config: |
          {"nodeStrategies": [
            {"nodeSelector": {"matchLabels": {"zone": "a", "nic": "fast"}}, "lsClass": {"networkQOS": {"ingressRequest": "40G"}}},
            {"nodeSelector": {"matchLabels": {"nic": "slow"}}, "lsClass": {"networkQOS": {"ingressRequest": "2G"}}}]}
    warns: {slo.net: '"2G": the sum exceeds totalNetworkBandwidth in system-config (1G)'}
    never_says: [40G]

  - name: an out-of-range ratio is denied only where it takes effect
    object:
      <<: *map
      data:
        cpu-normalization-config: |
          {"defaultRatio": 9, "ratioModel": {"kept": {"baseRatio": 8}, "replaced": {"baseRatio": 7}},
           "nodeConfigs": [{"nodeSelector": {"matchLabels": {"a": "b"}}, "enable": true, "defaultRatio": 2, "ratioModel": {"replaced": {}}}]}
        resource-amplification-config: |
          {"enable": true, "resourceAmplificationRatio": {"cpu": 0.5},
           "nodeConfigs": [{"nodeSelector": {"matchLabels": {"a": "b"}}, "resourceAmplificationRatio": {"memory": null}},
                           {"nodeSelector": {"matchLabels": {"a": "c"}}, "enable": false, "resourceAmplificationRatio": {"pods": 0.5}}]}
    denies: {slo.range: ["ratioModel[kept].baseRatio", "[memory]: Invalid value: 0"]}
    warns: {slo.range: [defaultRatio, "ratioModel[replaced]", "[cpu]", "[pods]"]}

  - name: matchLabels is validated even without matchExpressions
    object: {<<: *map, data: {host-application-config: '{"nodeConfigs": [{"nodeSelector": {"matchLabels": {"a b": "c"}}}]}'}}
    denies: {slo.selector: key "a b" must be}

  - name: entry names are validated with node-strategy-name-need-check
    flags: [--node-strategy-name-need-check=true]
    object: &unnamed
      <<: *map
      data:
        cpu-burst-config: |
          {"nodeStrategies": [{"name": "x", "nodeSelector": {"matchLabels": {"a": "1"}}},
                              {"name": "x", "nodeSelector": {"matchLabels": {"a": "2"}}},
                              {"nodeSelector": {"matchLabels": {"a": "3"}}}]}
    denies: {slo.name: ["[1].name", "[2].name: Required value"]}
    e2e: true

  - name: entry names are not validated by default
    object: *unnamed

  - name: an overlap names both entries, and labels that match them
    object:
      <<: *map
      data:
        system-config: |
          {"nodeStrategies": [
            {"name": "zones", "nodeSelector": {"matchExpressions": [{"key": "zone", "operator": "In", "values": ["a", "b", "c"]},
                                                                    {"key": "rack", "operator": "In", "values": ["1", "2"]}]}},
            {"name": "corner", "nodeSelector": {"matchExpressions": [{"key": "zone", "operator": "NotIn", "values": ["a", "b"]},
                                                                     {"key": "rack", "operator": "NotIn", "values": ["1"]}]}}]}
    denies: {slo.overlap: 'a node labelled rack=2,zone=c matches both nodeStrategies[0] "zones" and nodeStrategies[1] "corner"'}
    e2e: true

  - name: an existing node that matches two entries is reported
    state: [*arm-node, *arm-gpu-node]
    object: *stored
    denies: {slo.node-conflict: 'node "both" matches both nodeConfigs[0] "arm" and nodeConfigs[1] "gpu"'}
    e2e: true

  - name: a conflict only warns in a key that Koordinator's webhook skips
    state: [*arm-gpu-node]
    object: {<<: *map, data: {cpu-normalization-config: *arm-and-gpu}}
    warns: {slo.node-conflict: 'node "both"'}

  - name: an existing conflict is ratcheted when its entries move, and a new one is denied
    state: [*arm-gpu-node]
    old: *stored
    change:
      data:
        colocation-config: |
          {"nodeConfigs": [{"name": "gpu", "nodeSelector": {"matchLabels": {"accelerator": "gpu"}}, "enable": true},
                           {"name": "arm", "nodeSelector": {"matchLabels": {"arch": "arm"}}},
                           {"name": "any", "nodeSelector": {"matchExpressions": [{"key": "accelerator", "operator": "Exists"},
                                                                                 {"key": "arch", "operator": "Exists"}]}}]}
    denies: {slo.node-conflict: '"arm" and nodeConfigs[2] "any"'}
    warns: {slo.node-conflict: '"gpu" and nodeConfigs[1] "arm"'}

  - name: an update is validated only on the keys that it changes
    old: {<<: *map, data: {colocation-config: "{", notes: kept}}
    change: {data: {cpu-burst-config: "{}"}}
    e2e: true

  - name: a label that makes a node match two entries is denied
    state: [*stored]
    old: *arm-node
    change: {metadata: {labels: {accelerator: gpu}}}
    denies: {node.slo-conflict: '"arm" and nodeConfigs[1] "gpu" in colocation-config'}
    e2e: true

  - name: a label may move a node from one entry to another
    state: [*stored]
    old: *arm-node
    change: {metadata: {labels: {accelerator: gpu, arch: null}}}
    passes: [node.slo-conflict]

  - name: a kubelet's conflicting label only warns
    state: [*stored]
    user: {username: "system:node:worker", groups: ["system:nodes"]}
    old: *arm-node
    change: {metadata: {labels: {accelerator: gpu}}}
    warns: {node.slo-conflict: ""}

  - name: a node with an existing conflict can be relabelled
    state: [*stored]
    old: *arm-gpu-node
    change: {metadata: {labels: {rack: "7"}}}
    warns: {node.slo-conflict: ""}

  - name: a malformed stored key selects no node
    state:
      - <<: *map
        data:
          colocation-config: |
            {"enable": 1, "nodeConfigs": [{"nodeSelector": {"matchLabels": {"arch": "arm"}}},
                                          {"nodeSelector": {"matchLabels": {"accelerator": "gpu"}}}]}
    object: *arm-gpu-node
