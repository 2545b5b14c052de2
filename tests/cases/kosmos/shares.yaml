define:
  - &api {apiVersion: systemautoscaler.polimi.it/v1beta1}
  - &scale {<<: *api, kind: PodScale, metadata: {name: web, namespace: team}, status: {}}
  - &names {namespace: team, serviceLevelAgreement: fast, service: cart, pod: web, container: app}
  - &six-cpus {<<: *scale, spec: {<<: *names, desired: {cpu: 6}}}
  - &size {requests: {cpu: 250m, memory: 64Mi}, limits: {cpu: 250m, memory: 64Mi}}
  - &big {requests: {cpu: 1500m, memory: 64Mi}, limits: {cpu: 1500m, memory: 64Mi}}
  - &node {apiVersion: v1, kind: Node, metadata: {name: worker}, status: {allocatable: {cpu: "2", memory: 1Gi}}}
  - &sla-spec {metric: {responseTime: 150m}, service: {selector: {}, container: app}}
  - &sla {<<: *api, kind: ServiceLevelAgreement, metadata: {name: fast, namespace: team}, spec: *sla-spec}
  - &scheduled {nodeName: worker, containers: [{resources: *size}]}
  - &web {metadata: {name: web}, spec: *scheduled}
  - &tenant-pod {metadata: {name: db, namespace: tenant}, spec: {nodeName: worker, containers: [{resources: *big}]}}
  - &tenant-scale {<<: *scale, metadata: {name: db, namespace: tenant}, spec: {<<: *names, namespace: tenant, pod: db, desired: {cpu: 2}}}
  - &long-name worker-0001.rack-seventeen.hall-two.northern-campus.compute.example.com
  - &capped {cpu: "6", memory: 64Mi}  # status.capped of six-cpus.
  - &node-label {labels: {system.autoscaler/node: worker}}
cases:
  - name: the whole budget is granted without warnings
    state: [*node, *sla, *web]
    object: {<<: *scale, spec: {<<: *names, desired: {cpu: 2000m, memory: 1024Mi}}, status: {actual: {cpu: 9, pods: 1}}}
    passes: [podscale.contended, podscale.floors, podscale.untracked]
    result:
      metadata: *node-label
      status: {capped: {cpu: "2", memory: 1Gi}, actual: {cpu: "2", memory: 1Gi, pods: null}}
    e2e: true

  - name: contention is explained in canonical quantities
    state:
      - *node
      - *sla
      - *web
      - {metadata: {name: api}, spec: *scheduled}
      - {<<: *scale, metadata: {name: api, namespace: team}, spec: {<<: *names, pod: api, desired: {cpu: 2, memory: 512Mi}}}
    object: {<<: *scale, spec: {<<: *names, desired: {cpu: 6, memory: 1536Mi}}}
    warns:
      podscale.contended:
        - "status.actual[cpu]: gets 1500m of the capped 6: the PodScales on node worker share a budget of 2"
        - "status.actual[memory]: gets 768Mi of the capped 1536Mi: the PodScales on node worker share a budget of 1Gi"
    passes: [podscale.floors]
    result: {metadata: *node-label, status: {capped: {cpu: "6", memory: 1536Mi}, actual: {cpu: 1500m, memory: 768Mi}}}
    e2e: true

  - name: a PodScale with generateName gets its share
    state: [*node, *sla, *web]
    object: {<<: *six-cpus, metadata: {generateName: web-, namespace: team}}
    warns: {podscale.contended: gets 2 of}
    result: {metadata: *node-label, status: {capped: *capped, actual: {cpu: "2", memory: 64Mi}}}
    e2e: true

  - name: the maximum takes precedence over a greater minimum
    state: [*node, *web, {<<: *sla, spec: {<<: *sla-spec, minResources: {cpu: 1}, maxResources: {cpu: 700m}}}]
    object: {<<: *scale, spec: {<<: *names, desired: {cpu: 10m}}}
    result: {metadata: *node-label, status: {capped: {cpu: 700m, memory: 64Mi}, actual: {cpu: 700m, memory: 64Mi}}}

  - name: the init container of a tracked pod does not count, and its sidecar does
    state:
      - *node
      - *sla
      - metadata: {name: web}
        spec:
          <<: *scheduled
          initContainers: [{name: migrate, resources: *big}, {name: mesh, restartPolicy: Always, resources: *size}]
    object: *six-cpus
    warns: {podscale.contended: budget of 1750m}
    result: {metadata: *node-label, status: {capped: *capped, actual: {cpu: 1750m, memory: 64Mi}}}

  - name: a terminating pod on the node counts, with each request rounded up
    state:
      - *node
      - *sla
      - *web
      - metadata: {name: leaving, deletionTimestamp: "2030-01-01T00:00:00Z"}
        spec:
          nodeName: worker
          containers: [{resources: {requests: {memory: 100m}}}, {name: second, resources: {requests: {memory: 100m}}}]
    object: {<<: *scale, spec: {<<: *names, desired: {memory: 2Gi}}}
    warns: {podscale.contended: ""}
    result: {metadata: *node-label, status: {capped: {cpu: 250m, memory: 2Gi}, actual: {cpu: 250m, memory: "1073741822"}}}

  - name: another PodScale without a desired cpu counts with its cpu request
    state:
      - *node
      - *sla
      - *web
      - {metadata: {name: api}, spec: *scheduled}
      - {<<: *scale, metadata: {name: api, namespace: team}, spec: {<<: *names, pod: api, desired: {memory: 128Mi}}}
    object: *six-cpus
    warns: {podscale.contended: budget of 1750m}
    result: {metadata: *node-label, status: {capped: *capped, actual: {cpu: 1750m, memory: 64Mi}}}

  - name: a quantity that overflows is clamped to the maximum int64
    state: [*node, *sla, *web]
    object: {<<: *scale, spec: {<<: *names, desired: {cpu: "1e100", memory: 9000Ei}}}
    warns: {podscale.contended: 9223372036854775807m}
    result:
      metadata: *node-label
      status: {capped: {cpu: 9223372036854775807m, memory: "9223372036854775807"}, actual: {cpu: "2", memory: 1Gi}}
    e2e: true

  - name: a minimum above the budget gets the budget
    state: [*node, *web, {<<: *sla, spec: {<<: *sla-spec, minResources: {cpu: 3}}}]
    object: *six-cpus
    warns: {podscale.contended: "", podscale.floors: in proportion to them}
    result: {metadata: *node-label, status: {capped: *capped, actual: {cpu: "2", memory: 64Mi}}}

  - name: on an overcommitted node a container keeps its request, even above the desired quantity
    state: [*node, *sla, *web, *tenant-pod, {<<: *tenant-pod, metadata: {name: replica, namespace: tenant}}]
    object: {<<: *scale, spec: {<<: *names, desired: {cpu: 100m}}}
    warns: {podscale.floors: the budget of -1 on node worker}
    passes: [podscale.contended]
    result: {metadata: *node-label, status: {capped: {cpu: 100m, memory: 64Mi}, actual: {cpu: 250m, memory: 64Mi}}}

  - name: a PodScale of another namespace keeps its current request
    state: [*node, *sla, *web, *tenant-pod, *tenant-scale]
    object: *six-cpus
    warns: {podscale.contended: ""}
    result: {metadata: *node-label, status: {capped: *capped, actual: {cpu: 500m, memory: 64Mi}}}

  - name: each namespace keeps its requests when they exceed the budget
    state: [*node, *sla, *web, *tenant-pod, *tenant-scale, &filler {metadata: {name: filler, namespace: tenant}, spec: {nodeName: worker, containers: [{resources: {requests: {cpu: 1900m}}}]}}]
    object: *six-cpus
    warns: {podscale.contended: gets 250m, podscale.floors: loses resources to another namespace}
    result: {metadata: *node-label, status: {capped: *capped, actual: {cpu: 250m, memory: 64Mi}}}

  - name: an untracked pod of another namespace does not shrink a container
    state: [*node, *sla, *web, *filler]
    object: *six-cpus
    warns: {podscale.contended: gets 250m, podscale.floors: the budget of 100m}
    result: {metadata: *node-label, status: {capped: *capped, actual: {cpu: 250m, memory: 64Mi}}}

  - name: an untracked pod of the same namespace shrinks a container
    state: [*node, *sla, *web, {<<: *filler, metadata: {name: filler}}]
    object: *six-cpus
    warns: {podscale.contended: gets 100m}
    result: {metadata: *node-label, status: {capped: *capped, actual: {cpu: 100m, memory: 64Mi}}}

  - name: a pod of another namespace does not prevent sharing within one namespace
    state:
      - *node
      - *sla
      - *web
      - {metadata: {name: api}, spec: {nodeName: worker, containers: [{resources: *big}]}}
      - {<<: *scale, metadata: {name: api, namespace: team}, spec: {<<: *names, pod: api, desired: {cpu: 6}}}
      - {metadata: {name: agent, namespace: tenant}, spec: *scheduled}
    object: *six-cpus
    warns: {podscale.contended: gets 875m}
    result: {metadata: *node-label, status: {capped: *capped, actual: {cpu: 875m, memory: 64Mi}}}

  - name: with the resizer, a resource that requires a restart keeps its request
    flags: ["--plugins=podscale-resizer,*"]
    state:
      - *node
      - *sla
      - &restarting
        metadata: {name: web}
        spec:
          nodeName: worker
          containers:
            - resources: *size
              resizePolicy: [{resourceName: cpu, restartPolicy: NotRequired}, {resourceName: memory, restartPolicy: RestartContainer}]
    object: &both-resources {<<: *scale, spec: {<<: *names, desired: {cpu: 1, memory: 128Mi}}}
    warns: {podscale.untracked: resizePolicy for memory is RestartContainer}
    result: {metadata: *node-label, status: {capped: {cpu: "1", memory: 128Mi}, actual: {cpu: "1", memory: 64Mi}}}

  - name: without the resizer, resizePolicy does not affect the share
    state: [*node, *sla, *restarting]
    object: *both-resources
    result: {metadata: *node-label, status: {capped: {cpu: "1", memory: 128Mi}, actual: {cpu: "1", memory: 128Mi}}}

  - name: podscale-one-team shares the budget across namespaces
    flags: ["--podscale-one-team=true"]
    state: [*node, *sla, *web, *tenant-pod, *tenant-scale]
    object: *six-cpus
    warns: {podscale.contended: ""}
    result: {metadata: *node-label, status: {capped: *capped, actual: {cpu: 1500m, memory: 64Mi}}}

  - name: a pod with pod-level resources is not tracked
    state: [*node, *sla, {<<: *web, spec: {<<: *scheduled, resources: *big}}]
    object: *six-cpus
    warns: {podscale.untracked: spec.resources}
    result: {metadata: *node-label, status: {capped: *capped, actual: {cpu: 250m, memory: 64Mi}}}

  - name: a container without requests has no status.actual
    state: [*node, *sla, {<<: *web, spec: {nodeName: worker}}]
    object: {<<: *six-cpus, status: {actual: {cpu: 6}}}
    warns: {podscale.untracked: not Guaranteed}
    result: {metadata: *node-label, status: {capped: {cpu: "6", memory: null}, actual: null}}

  - name: an unscheduled pod gets status.capped as status.actual, and the node label is removed
    state: [*node, *sla, {<<: *web, spec: {containers: [{resources: *size}]}}]
    object: {<<: *six-cpus, metadata: {name: web, namespace: team, labels: {system.autoscaler/node: worker}}}
    warns: {podscale.untracked: "no node yet, so status.actual of PodScale web equals status.capped until the pod is scheduled"}
    result: {metadata: {labels: {system.autoscaler/node: null}}, status: {capped: *capped, actual: *capped}}

  - name: the node label is omitted if the node name is too long
    state: [{<<: *node, metadata: {name: *long-name}}, *sla, {<<: *web, spec: {<<: *scheduled, nodeName: *long-name}}]
    object: {<<: *scale, spec: {<<: *names, desired: {cpu: 1}}}
    result: {metadata: {labels: null}, status: {capped: {cpu: "1", memory: 64Mi}, actual: {cpu: "1", memory: 64Mi}}}
    e2e: true
