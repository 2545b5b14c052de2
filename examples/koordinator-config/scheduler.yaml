apiVersion: v1
kind: ConfigMap
metadata:
  name: koord-scheduler-config
  namespace: koordinator-system
data:
  koord-scheduler-config: |
    apiVersion: kubescheduler.config.k8s.io/v1
    kind: KubeSchedulerConfiguration
    leaderElection:
      leaderElect: true
      resourceName: koord-scheduler
      resourceNamespace: koordinator-system
    profiles:
      - schedulerName: koord-scheduler
        plugins:
          multiPoint:
            enabled:
              - {name: LoadAwareScheduling, weight: 2}
              - {name: NodeNUMAResource}
              - {name: DeviceShare}
              - {name: Reservation, weight: 5000}
              - {name: ElasticQuota}
              - {name: DefaultPreBind}
        pluginConfig:
          - name: LoadAwareScheduling
            args:
              nodeMetricExpirationSeconds: 300
              usageThresholds: {cpu: 75, memory: 85}
              aggregated:
                usageThresholds: {cpu: 65}
                usageAggregationType: p95
                usageAggregatedDuration: 15m
          - name: NodeNUMAResource
            args:
              defaultCPUBindPolicy: FullPCPUs
          - name: DeviceShare
            args:
              scoringStrategy:
                type: MostAllocated
                resources:
                  - {name: koordinator.sh/gpu-memory-ratio, weight: 1}
          - name: ElasticQuota
            args:
              delayEvictTime: 3m
              enableCheckParentQuota: true
