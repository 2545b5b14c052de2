define:
  - &scheduler {apiVersion: v1, kind: ConfigMap, metadata: {name: koord-scheduler-config, namespace: koordinator-system}}
  - &slo {apiVersion: v1, kind: ConfigMap, metadata: {name: slo-controller-config, namespace: koordinator-system}}
cases:
  - name: Reservation args newer than 1.8 are admitted with a warning
    object:
      <<: *scheduler
      data:
        koord-scheduler-config: |
          apiVersion: kubescheduler.config.k8s.io/v1
          kind: KubeSchedulerConfiguration
          profiles:
            - plugins: {reserve: {enabled: [{name: Reservation}]}}
              pluginConfig:
                - name: Reservation
                  args:
                    ignoredResources: [example.com/card]
                    ignoredResourceGroups: [example.com]
                    reservationSelectorIndex: {enabled: true, keys: [pool, ""], keyPrefixes: [example.com/]}
    warns:
      scheduler.unknown-field: ["ignoredResources: koord-scheduler 1.8 rejects", ignoredResourceGroups, reservationSelectorIndex]
    passes: [scheduler.reservation.ignored]

  - name: ignored resources and groups that are not extended are denied
    object:
      <<: *scheduler
      data:
        koord-scheduler-config: |
          apiVersion: kubescheduler.config.k8s.io/v1
          kind: KubeSchedulerConfiguration
          profiles:
            - plugins: {reserve: {enabled: [{name: Reservation}]}}
              pluginConfig:
                - name: Reservation
                  args:
                    ignoredResources: [cpu, kubernetes.io/batch-cpu, requests.example.com/card, example.com/a b, null]
                    ignoredResourceGroups: [example.com/a, node.kubernetes.io, Example.com, ""]
    denies:
      scheduler.reservation.ignored: ["Resources[0]", "Resources[1]", "Resources[2]", "Resources[3]", "Resources[4]",
                                      "Groups[0]", "Groups[1]", "Groups[2]", "Groups[3]"]
    warns: {scheduler.unknown-field: "1.8"}
    e2e: true

  - name: page cache limits are known fields
    object:
      <<: *slo
      data:
        system-config: '{"clusterStrategy": {"pageCacheLimitEnabled": 1}}'
        resource-qos-config: |
          {"clusterStrategy": {"beClass": {"memoryQOS": {"pageCacheEnable": true, "pageCacheLimitPercent": 100,
                                                         "pageCacheLimitSize": 8589934592, "pageCacheReclaimSync": false}}}}
    passes: [slo.json, slo.range]

  - name: page cache limits out of range are denied
    object:
      <<: *slo
      data:
        system-config: '{"clusterStrategy": {"pageCacheLimitEnabled": 2}}'
        resource-qos-config: '{"clusterStrategy": {"beClass": {"memoryQOS": {"pageCacheLimitPercent": 101}}}}'
    denies: {slo.range: [pageCacheLimitEnabled, pageCacheLimitPercent]}
