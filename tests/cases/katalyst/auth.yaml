define:
  - &api {apiVersion: config.katalyst.kubewharf.io/v1alpha1, metadata: {name: example, namespace: team}}
  - &state
    - <<: *api
      kind: KatalystCustomConfig
      spec: {targetType: {group: config.katalyst.kubewharf.io, version: v1alpha1, resource: authconfigurations}}
  - &auth {<<: *api, kind: AuthConfiguration}
  - &encoded dGlkYWwtb3R0ZXI=  # tidal-otter
  - &secrets [tidal, otter, dGlkYWw, "918273"]
  - &plain {<<: *auth, spec: {config: {basicAuthConfig: {userPasswordPairs: [{username: ann, password: tidal-otter}]}}}}
cases:
  - name: encoded passwords and known resources pass
    state: *state
    object:
      <<: *auth
      spec:
        config:
          basicAuthConfig: {userPasswordPairs: [{username: ann, password: *encoded}, {username: Ann, password: "dGlkYWwt\r\nb3R0ZXI=\n"}]}
          accessControlConfig: {accessControlPolicies: [{username: ann, policyRule: {resources: ["*", http_endpoint, eviction_plugin]}}]}
    passes: [auth.field, auth.password, auth.username, auth.weak, auth.duplicate, auth.resource]

  - name: invalid credentials are denied without printing their values
    state: *state
    object:
      <<: *auth
      spec:
        config:
          basicAuthConfig:
            userPasswordPairs:
              - {username: ann, password: dGlkYWwtb3R0ZXI}
              - {username: "bob:tidal-otter", password: *encoded}
              - tidal-otter
          accessControlConfig: [918273]
    denies:
      auth.password: "userPasswordPairs[0].password: must be padded standard base64"
      auth.username: "userPasswordPairs[1].username: must not contain a colon"
      auth.field: ["userPasswordPairs[2]: must be an object", "accessControlConfig: must be an object"]
    never_says: *secrets
    e2e: true

  - name: weak and duplicate credentials cause warnings
    state: *state
    object:
      <<: *auth
      spec:
        config:
          basicAuthConfig:
            userPasswordPairs: [{password: *encoded}, {username: otter}, {username: otter, password: dGlkYWwtb3R0ZXIK}]
          accessControlConfig: {accessControlPolicies: [{username: ann}, {username: ann, policyRule: {resources: [http]}}]}
    warns:
      auth.weak: ["[0].username: should not be empty", "[1].password: should not be empty", "[2].password: ends in a newline"]
      auth.duplicate: ["userPasswordPairs[2].username: Duplicate value: overrides the entry at index 1", "accessControlPolicies[1].username"]
      auth.resource: 'resources[0]: "http"'
    never_says: *secrets

  - name: an existing invalid password is ratcheted when its index changes
    state: *state
    old: *plain
    change:
      spec: {config: {basicAuthConfig: {userPasswordPairs: [{username: bob, password: *encoded}, {username: ann, password: tidal-otter}]}}}
    warns: {auth.password: "[1].password"}
    never_says: *secrets

  - name: a different invalid password at the same index is denied
    state: *state
    old: *plain
    change: {spec: {config: {basicAuthConfig: {userPasswordPairs: [{username: ann, password: tidal-otter-2}]}}}}
    denies: {auth.password: "[0].password"}
    never_says: *secrets
