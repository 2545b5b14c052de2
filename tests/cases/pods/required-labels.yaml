define:
  - &on ["--plugins=required-labels,*"]
  - &config
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: pod-enhanced-validator-config, namespace: koordinator-system}
    data:
      enable: " True "
      rules: '[{"name": "billing", "requiredLabels": ["cost-centre"], "namespaceWhitelist": ["sandbox"]}]'
cases:
  - name: a missing label is denied
    flags: *on
    state: [*config]
    object: {}
    denies: {pod.required-labels: ["labels[cost-centre]", '"billing"']}
    e2e: true

  - name: a label with an empty value is accepted
    flags: *on
    state: [*config]
    object: {metadata: {labels: {cost-centre: ""}}}
    passes: [pod.required-labels]

  - name: a listed namespace is exempt
    flags: *on
    state: [*config]
    object: {metadata: {namespace: sandbox}}

  - name: the plugin is disabled by default
    state: [*config]
    object: {}
