apiVersion: v1
kind: ConfigMap
metadata:
  name: slo-controller-config
  namespace: koordinator-system
data:
  colocation-config: |
    {
      "enable": true,
      "cpuReclaimThresholdPercent": 65,
      "nodeConfigs": [
        {"name": "databases", "nodeSelector": {"matchLabels": {"pool": "databases"}}, "enable": false},
        {"name": "analytics", "nodeSelector": {"matchLabels": {"pool": "analytics"}}, "cpuReclaimThresholdPercent": 80}
      ]
    }
  resource-threshold-config: |
    {"clusterStrategy": {"enable": true, "cpuSuppressThresholdPercent": 70, "memoryEvictThresholdPercent": 85}}
  resource-qos-config: |
    {"clusterStrategy": {"beClass": {"cpuQOS": {"enable": true, "groupIdentity": -1}}}}
