define:
  - &slo {apiVersion: v1, kind: ConfigMap, metadata: {name: slo-controller-config, namespace: koordinator-system}}
  - &resource-spec scheduling.koordinator.sh/resource-spec
cases:
  - name: a syntax error has its line and column
    object: {<<: *slo, data: {cpu-burst-config: "{\n  \"clusterStrategy\": {}\n  \"nodeStrategies\": []\n}"}}
    denies: {slo.json: "line 3, column 3: expected a comma or }"}

  - name: a syntax error in a JSON scheduler configuration has its line and column
    object:
      <<: *slo
      metadata: {name: koord-scheduler-config, namespace: koordinator-system}
      data: {koord-scheduler-config: "{\n  kind: KubeSchedulerConfiguration}"}
    denies: {scheduler.syntax: "line 2, column 3: expected a key in double quotes"}

  - name: an overflowing number is denied in a known field and only warns in an unknown one
    object: {<<: *slo, data: {cpu-normalization-config: '{"note": [1e999], "defaultRatio": 1e999}'}}
    denies: {slo.json: "defaultRatio: Invalid value: 1e999: must be a number that fits a 64-bit float"}
    warns: {slo.json: "note: unknown field"}

  - name: an overflowing number survives the defaulting of its annotation
    object:
      metadata:
        labels: {koordinator.sh/qosClass: LSR, koordinator.sh/priority-class: koord-prod}
        annotations: {*resource-spec : '{"note": 2e400}'}
      spec: {schedulerName: koord-scheduler, containers: [{resources: {requests: {cpu: "2"}}}]}
    warns: {resource-spec.syntax: "note: unknown field"}
    result: {metadata: {annotations: {*resource-spec : '{"note":2e400,"preferredCPUBindPolicy":"Default"}'}}}
