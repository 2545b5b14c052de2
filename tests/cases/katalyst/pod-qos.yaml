define:
  - &level katalyst.kubewharf.io/qos_level
  - &memory katalyst.kubewharf.io/memory_enhancement
  - &cpu katalyst.kubewharf.io/cpu_enhancement
  - &network katalyst.kubewharf.io/network_enhancement
  - &millicpu resource.katalyst.kubewharf.io/reclaimed_millicpu
cases:
  - name: a dedicated pod with valid enhancements passes
    object:
      metadata:
        annotations:
          *level : dedicated_cores
          *memory : '{"numa_binding":"false","numa_binding":"true","numa_exclusive":"true","oom_priority":"100","rss_overuse_threshold":null}'
          *cpu : '{"cpu_burst_policy":"dynamic","cpu_burst_percent":"1e2","CPUSET_POOL":"a"}'
          *network : ""
      spec: {containers: [{resources: {limits: {cpu: "2"}}}]}
    passes: [katalyst-qos.level, katalyst-qos.enhancement, katalyst-qos.dedicated-numa, katalyst-qos.enhancement-value, katalyst-qos.resources]

  - name: a reclaimed pod with valid enhancements passes
    object:
      metadata:
        annotations:
          *level : reclaimed_cores
          *memory : '{"oom_priority":"-1"}'
          *cpu : '{"cpu_burst_policy":"closed","suppression_tolerance_rate":"3"}'
      spec: {containers: [{resources: {limits: {*millicpu : 2k, cpu: "0"}}}]}

  - name: an unknown level is denied, and level-dependent checks are skipped
    object: {metadata: {annotations: {*level : reclaimed_core, *memory : '{"oom_priority":"-5"}', *cpu : '{"cpuset_pool":"a"}'}}}
    denies: {katalyst-qos.level: did you mean "reclaimed_cores"}
    e2e: true

  - name: a JSON boolean does not enable NUMA binding
    object: {metadata: {annotations: {*level : dedicated_cores, *memory : '{"numa_binding":true}'}}}
    denies: {katalyst-qos.dedicated-numa: '{"numa_binding":"true"}'}
    warns: {katalyst-qos.enhancement: "memory_enhancement][numa_binding]: true: must be a string"}
    e2e: true

  - name: numa_binding is read from any enhancement, despite members of the wrong type
    object: {metadata: {annotations: {*level : dedicated_cores, *network : '{"queues":4,"numa_binding":"true"}', *cpu : "{"}}}
    warns: {katalyst-qos.enhancement: ["[queues]", not valid JSON]}

  - name: invalid enhancement values warn
    object:
      metadata:
        annotations:
          *memory : '{"numa_binding":"1","numa_exclusive":"on","rss_overuse_threshold":"-2","oom_priority":"high"}'
          *cpu : '{"suppression_tolerance_rate":"NaN","cpu_burst_policy":"open","cpu_burst_percent":"100.5"}'
          *network : '{"namespace_type":"pod_ns","topology_affinity_restricted":"True"}'
    warns:
      katalyst-qos.enhancement-value:
        [numa_binding, numa_exclusive, rss_overuse_threshold, must be an integer, must be a number, '"open"', the maximum is 100, pod_ns, '"True"']

  - name: values that do not apply to a reclaimed pod warn
    object:
      metadata:
        annotations:
          *level : reclaimed_cores
          *memory : '{"numa_binding":"true","numa_exclusive":"true","oom_priority":"-101"}'
          *cpu : '{"cpuset_pool":"a","cpu_burst_policy":"default"}'
    warns: {katalyst-qos.enhancement-value: [numa_exclusive, "may have -100 to -1, or 300", cpuset_pool, always closed]}

  - name: values that do not apply to a system pod warn
    object: {metadata: {annotations: {*level : system_cores, *memory : '{"oom_priority":"301"}', *cpu : '{"suppression_tolerance_rate":"2"}'}}}
    warns: {katalyst-qos.enhancement-value: [may have 200 to 299, applies only to reclaimed_cores]}

  - name: reclaimed resources at another level, and obsolete names, warn
    object:
      spec:
        initContainers: [{name: first, resources: {limits: {*millicpu : 1k}}}]
        containers: [{resources: {limits: {katalyst.kubewharf.io/reclaimed_memory: 1Gi}}}]
    warns: {katalyst-qos.resources: ["initContainers[0].resources.limits", obsolete]}

  - name: native resources on a reclaimed pod warn once each
    object:
      metadata: {annotations: {*level : reclaimed_cores}}
      spec: {resources: {limits: {memory: 1Gi}}, containers: [{resources: {requests: {cpu: "1"}, limits: {cpu: "1"}}}]}
    warns: {katalyst-qos.resources: ["spec.resources.limits[memory]", "requests[cpu]"]}
    never_says: ["limits[cpu]"]

  - name: an update that does not change the QoS annotations is not validated
    old: {metadata: {annotations: {*level : unknown}}}
    change: {metadata: {annotations: {note: kept}}}

  - name: an update that removes NUMA binding is denied
    old: {metadata: {annotations: {*level : dedicated_cores, *memory : '{"numa_binding":"true"}'}}}
    change: {metadata: {annotations: {*memory : null}}}
    denies: {katalyst-qos.dedicated-numa: ""}
