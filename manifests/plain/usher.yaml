# Rendered from the chart by scripts/update-manifests.
---
apiVersion: v1
kind: Namespace
metadata:
  name: "usher-system"
  labels:
    app.kubernetes.io/name: usher
---
# GKE admits a pod of a system PriorityClass outside kube-system only if a ResourceQuota covers that class.
apiVersion: v1
kind: ResourceQuota
metadata:
  name: usher
  namespace: "usher-system"
  labels:
    app.kubernetes.io/name: usher
spec:
  # High enough never to block a rollout.
  hard: {pods: 1k}
  scopeSelector:
    matchExpressions:
      - {scopeName: PriorityClass, operator: In, values: [system-cluster-critical]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: usher
  namespace: "usher-system"
  labels:
    app.kubernetes.io/name: usher
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: usher
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: usher
  namespace: "usher-system"
  labels:
    app.kubernetes.io/name: usher
---
# usher writes the keys. The chart creates the Secret so that an uninstall deletes them.
apiVersion: v1
kind: Secret
metadata:
  name: usher-certificates
  namespace: "usher-system"
  labels:
    app.kubernetes.io/name: usher
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: usher
  namespace: "usher-system"
  labels:
    app.kubernetes.io/name: usher
data:
  usher.yaml: |
    drain-time: 10s
    listen: :9443
    metrics-listen: :8080
    mode: enforce
    namespace: usher-system
    plugins:
    - '*'
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: usher
  name: usher
rules:
  - {"apiGroups":[""],"resourceNames":["slo-controller-config"],"resources":["configmaps"],"verbs":["list","watch"]}
  - {"apiGroups":[""],"resources":["events"],"verbs":["create"]}
  - {"apiGroups":[""],"resources":["limitranges"],"verbs":["list","watch"]}
  - {"apiGroups":[""],"resources":["namespaces"],"verbs":["list","watch"]}
  - {"apiGroups":[""],"resources":["nodes"],"verbs":["list","watch"]}
  - {"apiGroups":[""],"resources":["pods"],"verbs":["list","watch"]}
  - {"apiGroups":[""],"resources":["pods"],"verbs":["list"]}
  - {"apiGroups":[""],"resources":["replicationcontrollers"],"verbs":["list"]}
  - {"apiGroups":[""],"resources":["resourcequotas"],"verbs":["list","watch"]}
  - {"apiGroups":[""],"resources":["services"],"verbs":["list","watch"]}
  - {"apiGroups":["admissionregistration.k8s.io"],"resourceNames":["000-usher-audit"],"resources":["mutatingwebhookconfigurations"],"verbs":["get","list","watch","patch"]}
  - {"apiGroups":["admissionregistration.k8s.io"],"resourceNames":["usher"],"resources":["mutatingwebhookconfigurations"],"verbs":["get","list","watch","patch"]}
  - {"apiGroups":["admissionregistration.k8s.io"],"resourceNames":["usher"],"resources":["validatingwebhookconfigurations"],"verbs":["get","list","watch","patch"]}
  - {"apiGroups":["admissionregistration.k8s.io"],"resourceNames":["zzz-usher-late"],"resources":["mutatingwebhookconfigurations"],"verbs":["get","list","watch","patch"]}
  - {"apiGroups":["admissionregistration.k8s.io"],"resources":["mutatingwebhookconfigurations"],"verbs":["list","watch"]}
  - {"apiGroups":["admissionregistration.k8s.io"],"resources":["validatingwebhookconfigurations"],"verbs":["list","watch"]}
  - {"apiGroups":["apiextensions.k8s.io"],"resources":["customresourcedefinitions"],"verbs":["list","watch"]}
  - {"apiGroups":["apiextensions.k8s.io"],"resources":["customresourcedefinitions"],"verbs":["list"]}
  - {"apiGroups":["apps"],"resources":["daemonsets"],"verbs":["get"]}
  - {"apiGroups":["apps"],"resources":["daemonsets"],"verbs":["list","watch"]}
  - {"apiGroups":["apps"],"resources":["daemonsets"],"verbs":["list"]}
  - {"apiGroups":["apps"],"resources":["deployments"],"verbs":["list","watch"]}
  - {"apiGroups":["apps"],"resources":["deployments"],"verbs":["list"]}
  - {"apiGroups":["apps"],"resources":["replicasets"],"verbs":["get"]}
  - {"apiGroups":["apps"],"resources":["replicasets"],"verbs":["list","watch"]}
  - {"apiGroups":["apps"],"resources":["replicasets"],"verbs":["list"]}
  - {"apiGroups":["apps"],"resources":["statefulsets"],"verbs":["get"]}
  - {"apiGroups":["apps"],"resources":["statefulsets"],"verbs":["list","watch"]}
  - {"apiGroups":["apps"],"resources":["statefulsets"],"verbs":["list"]}
  - {"apiGroups":["autoscaling.katalyst.kubewharf.io"],"resources":["katalystverticalpodautoscalers"],"verbs":["list","watch"]}
  - {"apiGroups":["autoscaling.katalyst.kubewharf.io"],"resources":["katalystverticalpodautoscalers"],"verbs":["list"]}
  - {"apiGroups":["batch"],"resources":["jobs"],"verbs":["get"]}
  - {"apiGroups":["batch"],"resources":["jobs"],"verbs":["list"]}
  - {"apiGroups":["config.katalyst.kubewharf.io"],"resources":["*"],"verbs":["list","watch"]}
  - {"apiGroups":["config.katalyst.kubewharf.io"],"resources":["*"],"verbs":["list"]}
  - {"apiGroups":["config.katalyst.kubewharf.io"],"resources":["katalystcustomconfigs"],"verbs":["list","watch"]}
  - {"apiGroups":["config.katalyst.kubewharf.io"],"resources":["katalystcustomconfigs"],"verbs":["list"]}
  - {"apiGroups":["config.koordinator.sh"],"resources":["clustercolocationprofiles"],"verbs":["list","watch"]}
  - {"apiGroups":["node.k8s.io"],"resources":["runtimeclasses"],"verbs":["list","watch"]}
  - {"apiGroups":["overcommit.katalyst.kubewharf.io"],"resources":["nodeovercommitconfigs"],"verbs":["list"]}
  - {"apiGroups":["scheduling.k8s.io"],"resources":["priorityclasses"],"verbs":["list","watch"]}
  - {"apiGroups":["scheduling.sigs.k8s.io"],"resources":["elasticquotas"],"verbs":["list","watch"]}
  - {"apiGroups":["scheduling.sigs.k8s.io"],"resources":["elasticquotas"],"verbs":["list"]}
  - {"apiGroups":["systemautoscaler.polimi.it"],"resources":["podscales"],"verbs":["list","watch"]}
  - {"apiGroups":["systemautoscaler.polimi.it"],"resources":["podscales"],"verbs":["list"]}
  - {"apiGroups":["systemautoscaler.polimi.it"],"resources":["podscales"],"verbs":["patch"]}
  - {"apiGroups":["systemautoscaler.polimi.it"],"resources":["servicelevelagreements"],"verbs":["list","watch"]}
  - {"apiGroups":["workload.katalyst.kubewharf.io"],"resources":["serviceprofiledescriptors"],"verbs":["list","watch"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: usher
  name: usher
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: usher}
subjects:
  - {kind: ServiceAccount, name: usher, namespace: "usher-system"}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: usher
  name: usher
  namespace: usher-system
rules:
  - {"apiGroups":[""],"resourceNames":["usher-certificates"],"resources":["secrets"],"verbs":["get","list","watch","patch","create"]}
  - {"apiGroups":["coordination.k8s.io"],"resourceNames":["usher-podscales"],"resources":["leases"],"verbs":["get","update"]}
  - {"apiGroups":["coordination.k8s.io"],"resourceNames":["usher-writes-elasticquotas"],"resources":["leases"],"verbs":["get","update"]}
  - {"apiGroups":["coordination.k8s.io"],"resourceNames":["usher-writes-katalyst-configs"],"resources":["leases"],"verbs":["get","update"]}
  - {"apiGroups":["coordination.k8s.io"],"resourceNames":["usher-writes-katalyst-vpas"],"resources":["leases"],"verbs":["get","update"]}
  - {"apiGroups":["coordination.k8s.io"],"resourceNames":["usher-writes-podscales"],"resources":["leases"],"verbs":["get","update"]}
  - {"apiGroups":["coordination.k8s.io"],"resources":["leases"],"verbs":["create"]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: usher
  name: usher
  namespace: usher-system
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: usher}
subjects:
  - {kind: ServiceAccount, name: usher, namespace: "usher-system"}
---
apiVersion: v1
kind: Service
metadata:
  name: usher
  namespace: "usher-system"
  labels:
    app.kubernetes.io/name: usher
spec:
  selector:
    app.kubernetes.io/name: usher
  ports:
    - {name: webhook, port: 443, targetPort: webhook, protocol: TCP}
    - {name: metrics, port: 8080, targetPort: metrics, protocol: TCP}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: usher
  namespace: "usher-system"
  labels:
    app.kubernetes.io/name: usher
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: usher
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: usher
      annotations:
        usher.internal/config-sha256: 91fd8da20628937e914a4e8ad8a7e4df43b1ea80bd4b4acd2a5b415d1e5641f3
    spec:
      serviceAccountName: usher
      enableServiceLinks: false
      terminationGracePeriodSeconds: 40
      priorityClassName: system-cluster-critical
      nodeSelector:
        kubernetes.io/os: linux
      topologySpreadConstraints:
        - labelSelector:
            matchLabels:
              app.kubernetes.io/name: usher
          matchLabelKeys:
          - pod-template-hash
          maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
        - labelSelector:
            matchLabels:
              app.kubernetes.io/name: usher
          matchLabelKeys:
          - pod-template-hash
          maxSkew: 1
          topologyKey: topology.kubernetes.io/zone
          whenUnsatisfiable: ScheduleAnyway
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: usher
          image: "usher:0.1.0"
          imagePullPolicy: IfNotPresent
          args: [serve, --config=/etc/usher/config/usher.yaml]
          ports:
            - {name: webhook, containerPort: 9443, protocol: TCP}
            - {name: metrics, containerPort: 8080, protocol: TCP}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /livez, port: metrics}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 100m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: config, mountPath: /etc/usher/config, readOnly: true}
      volumes:
        - {name: config, configMap: {name: usher}}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: "000-usher-audit"
  labels:
    app.kubernetes.io/name: usher
# A webhook without rules is a standby. It is never called, but has a caBundle by the time an upgrade enables it.
webhooks:
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/mutate","port":443}},"failurePolicy":"Ignore","name":"elasticquotas.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/mutate","port":443}},"failurePolicy":"Ignore","name":"strict.elasticquotas.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/mutate","port":443}},"failurePolicy":"Ignore","name":"node-status.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/mutate","port":443}},"failurePolicy":"Ignore","name":"strict.node-status.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/mutate","port":443}},"failurePolicy":"Ignore","name":"pods.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/mutate","port":443}},"failurePolicy":"Ignore","name":"strict.pods.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/mutate","port":443}},"failurePolicy":"Ignore","name":"podscales.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/mutate","port":443}},"failurePolicy":"Ignore","name":"strict.podscales.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/mutate","port":443}},"failurePolicy":"Ignore","name":"reservations.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/mutate","port":443}},"failurePolicy":"Ignore","name":"strict.reservations.usher.internal","sideEffects":"None"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: "usher"
  labels:
    app.kubernetes.io/name: usher
# A webhook without rules is a standby. It is never called, but has a caBundle by the time an upgrade enables it.
webhooks:
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /mutate
        port: 443
    failurePolicy: Ignore
    name: elasticquotas.usher.internal
    namespaceSelector:
      matchExpressions:
      - key: control-plane
        operator: DoesNotExist
    reinvocationPolicy: Never
    rules:
    - apiGroups:
      - scheduling.sigs.k8s.io
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      resources:
      - elasticquotas
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /mutate
        port: 443
    failurePolicy: Ignore
    name: pods.usher.internal
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values:
        - kube-system
        - usher-system
      - key: control-plane
        operator: DoesNotExist
    reinvocationPolicy: Never
    rules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - pods
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /mutate
        port: 443
    failurePolicy: Ignore
    name: podscales.usher.internal
    namespaceSelector: {}
    reinvocationPolicy: Never
    rules:
    - apiGroups:
      - systemautoscaler.polimi.it
      apiVersions:
      - v1beta1
      operations:
      - CREATE
      - UPDATE
      resources:
      - podscales
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/mutate","port":443}},"failurePolicy":"Ignore","name":"strict.elasticquotas.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/mutate","port":443}},"failurePolicy":"Ignore","name":"node-status.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/mutate","port":443}},"failurePolicy":"Ignore","name":"strict.node-status.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/mutate","port":443}},"failurePolicy":"Ignore","name":"strict.pods.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/mutate","port":443}},"failurePolicy":"Ignore","name":"strict.podscales.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/mutate","port":443}},"failurePolicy":"Ignore","name":"reservations.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/mutate","port":443}},"failurePolicy":"Ignore","name":"strict.reservations.usher.internal","sideEffects":"None"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: "zzz-usher-late"
  labels:
    app.kubernetes.io/name: usher
# A webhook without rules is a standby. It is never called, but has a caBundle by the time an upgrade enables it.
webhooks:
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /mutate/late
        port: 443
    failurePolicy: Ignore
    name: pods.late.usher.internal
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values:
        - kube-system
        - usher-system
      - key: control-plane
        operator: DoesNotExist
    objectSelector:
      matchExpressions:
      - key: usher.internal/translated
        operator: Exists
    reinvocationPolicy: IfNeeded
    rules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - pods
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/mutate/late","port":443}},"failurePolicy":"Ignore","name":"strict.pods.late.usher.internal","sideEffects":"None"}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: "usher"
  labels:
    app.kubernetes.io/name: usher
# A webhook without rules is a standby. It is never called, but has a caBundle by the time an upgrade enables it.
webhooks:
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /validate
        port: 443
    failurePolicy: Ignore
    matchConditions:
    - expression: 'request.operation != ''UPDATE'' || (!has(object.metadata.deletionTimestamp)
        && (has(object.spec) ? !has(oldObject.spec) || object.spec != oldObject.spec :
        has(oldObject.spec)))'
      name: changes-spec
    name: autoscalers.usher.internal
    namespaceSelector: {}
    rules:
    - apiGroups:
      - autoscaling
      apiVersions:
      - v2
      operations:
      - CREATE
      - UPDATE
      resources:
      - horizontalpodautoscalers
    sideEffects: None
    timeoutSeconds: 5
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /validate
        port: 443
    failurePolicy: Ignore
    name: elasticquotas.usher.internal
    namespaceSelector:
      matchExpressions:
      - key: control-plane
        operator: DoesNotExist
    rules:
    - apiGroups:
      - scheduling.sigs.k8s.io
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      - DELETE
      - UPDATE
      resources:
      - elasticquotas
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /validate
        port: 443
    failurePolicy: Fail
    matchConditions:
    - expression: 'request.operation != ''UPDATE'' || (!has(object.metadata.deletionTimestamp)
        && (has(object.spec) ? !has(oldObject.spec) || object.spec != oldObject.spec :
        has(oldObject.spec)))'
      name: changes-spec
    - expression: '!(request.resource.resource in [''customnodeconfigs'', ''strategygroups''])'
      name: not-generated
    name: katalyst-configs.usher.internal
    namespaceSelector: {}
    rules:
    - apiGroups:
      - config.katalyst.kubewharf.io
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - '*'
    - apiGroups:
      - config.katalyst.kubewharf.io
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      - UPDATE
      resources:
      - adminqosconfigurations
    - apiGroups:
      - config.katalyst.kubewharf.io
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      - UPDATE
      resources:
      - authconfigurations
    - apiGroups:
      - config.katalyst.kubewharf.io
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      - UPDATE
      resources:
      - katalystcustomconfigs
    - apiGroups:
      - config.katalyst.kubewharf.io
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      - UPDATE
      resources:
      - transparentmemoryoffloadingconfigurations
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /validate
        port: 443
    failurePolicy: Fail
    matchConditions:
    - expression: 'request.operation != ''UPDATE'' || (!has(object.metadata.deletionTimestamp)
        && (has(object.spec) ? !has(oldObject.spec) || object.spec != oldObject.spec :
        has(oldObject.spec)))'
      name: changes-spec
    name: katalyst-controllers.usher.internal
    namespaceSelector: {}
    rules:
    - apiGroups:
      - autoscaling.katalyst.kubewharf.io
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      - UPDATE
      resources:
      - katalystverticalpodautoscalers
    - apiGroups:
      - autoscaling.katalyst.kubewharf.io
      apiVersions:
      - v1alpha2
      operations:
      - CREATE
      - UPDATE
      resources:
      - intelligenthorizontalpodautoscalers
    - apiGroups:
      - overcommit.katalyst.kubewharf.io
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      - UPDATE
      resources:
      - nodeovercommitconfigs
    - apiGroups:
      - recommendation.katalyst.kubewharf.io
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      - UPDATE
      resources:
      - resourcerecommends
    - apiGroups:
      - tide.katalyst.kubewharf.io
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      - UPDATE
      resources:
      - tidenodepools
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /validate
        port: 443
    failurePolicy: Ignore
    matchConditions:
    - expression: 'request.operation != ''UPDATE'' || (!has(object.metadata.deletionTimestamp)
        && (has(object.spec) ? !has(oldObject.spec) || object.spec != oldObject.spec :
        has(oldObject.spec)))'
      name: changes-spec
    name: katalyst-lenient.usher.internal
    namespaceSelector: {}
    rules:
    - apiGroups:
      - config.katalyst.kubewharf.io
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - strategygroups
    - apiGroups:
      - config.katalyst.kubewharf.io
      apiVersions:
      - v1alpha1
      operations:
      - DELETE
      resources:
      - katalystcustomconfigs
    - apiGroups:
      - workload.katalyst.kubewharf.io
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      - UPDATE
      resources:
      - serviceprofiledescriptors
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /validate
        port: 443
    failurePolicy: Fail
    matchConditions:
    - expression: object.metadata.name == "koord-scheduler-config"
      name: has-name
    - expression: 'request.operation != ''UPDATE'' || (has(object.data) ? !has(oldObject.data)
        || object.data != oldObject.data : has(oldObject.data))'
      name: changes-data
    name: koord-scheduler-config.usher.internal
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: In
        values:
        - koordinator-system
    rules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - configmaps
    sideEffects: None
    timeoutSeconds: 5
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /validate
        port: 443
    failurePolicy: Ignore
    name: nodes.usher.internal
    namespaceSelector: {}
    rules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - nodes
    sideEffects: None
    timeoutSeconds: 5
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /validate
        port: 443
    failurePolicy: Ignore
    name: pods.usher.internal
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values:
        - kube-system
        - usher-system
      - key: control-plane
        operator: DoesNotExist
    rules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - pods
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - UPDATE
      resources:
      - pods/resize
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /validate
        port: 443
    failurePolicy: Ignore
    name: podscales.usher.internal
    namespaceSelector: {}
    rules:
    - apiGroups:
      - systemautoscaler.polimi.it
      apiVersions:
      - v1beta1
      operations:
      - CREATE
      - UPDATE
      resources:
      - podscales
    sideEffects: NoneOnDryRun
    timeoutSeconds: 5
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /validate
        port: 443
    failurePolicy: Ignore
    name: priorityclasses.usher.internal
    namespaceSelector: {}
    rules:
    - apiGroups:
      - scheduling.k8s.io
      apiVersions:
      - v1
      operations:
      - DELETE
      resources:
      - priorityclasses
    sideEffects: None
    timeoutSeconds: 5
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /validate
        port: 443
    failurePolicy: Fail
    matchConditions:
    - expression: 'request.operation != ''UPDATE'' || (!has(object.metadata.deletionTimestamp)
        && (has(object.spec) ? !has(oldObject.spec) || object.spec != oldObject.spec :
        has(oldObject.spec)))'
      name: changes-spec
    name: profiles.usher.internal
    namespaceSelector: {}
    rules:
    - apiGroups:
      - config.koordinator.sh
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      - UPDATE
      resources:
      - clustercolocationprofiles
    sideEffects: None
    timeoutSeconds: 5
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /validate
        port: 443
    failurePolicy: Ignore
    name: reservations.usher.internal
    namespaceSelector: {}
    rules:
    - apiGroups:
      - scheduling.koordinator.sh
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      - UPDATE
      resources:
      - reservations
    sideEffects: None
    timeoutSeconds: 5
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /validate
        port: 443
    failurePolicy: Ignore
    matchConditions:
    - expression: 'request.operation != ''UPDATE'' || (!has(object.metadata.deletionTimestamp)
        && (has(object.spec) ? !has(oldObject.spec) || object.spec != oldObject.spec :
        has(oldObject.spec)))'
      name: changes-spec
    name: resourcequotas.usher.internal
    namespaceSelector: {}
    rules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - resourcequotas
    sideEffects: None
    timeoutSeconds: 5
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /validate
        port: 443
    failurePolicy: Fail
    matchConditions:
    - expression: 'request.operation != ''UPDATE'' || (!has(object.metadata.deletionTimestamp)
        && (has(object.spec) ? !has(oldObject.spec) || object.spec != oldObject.spec :
        has(oldObject.spec)))'
      name: changes-spec
    name: servicelevelagreements.usher.internal
    namespaceSelector: {}
    rules:
    - apiGroups:
      - systemautoscaler.polimi.it
      apiVersions:
      - v1beta1
      operations:
      - CREATE
      - UPDATE
      resources:
      - servicelevelagreements
    sideEffects: None
    timeoutSeconds: 5
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /validate
        port: 443
    failurePolicy: Fail
    matchConditions:
    - expression: object.metadata.name == "slo-controller-config"
      name: has-name
    - expression: 'request.operation != ''UPDATE'' || (has(object.data) ? !has(oldObject.data)
        || object.data != oldObject.data : has(oldObject.data))'
      name: changes-data
    name: slo-controller-config.usher.internal
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: In
        values:
        - koordinator-system
    rules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - configmaps
    sideEffects: None
    timeoutSeconds: 5
  - admissionReviewVersions:
    - v1
    clientConfig:
      service:
        name: usher
        namespace: usher-system
        path: /validate
        port: 443
    failurePolicy: Ignore
    matchConditions:
    - expression: '!has(object.metadata.ownerReferences) || !object.metadata.ownerReferences.exists(owner,
        has(owner.controller) && owner.controller)'
      name: made-by-no-controller
    - expression: 'request.operation != ''UPDATE'' || (!has(object.metadata.deletionTimestamp)
        && ((has(object.spec.template) ? !has(oldObject.spec.template) || object.spec.template
        != oldObject.spec.template : has(oldObject.spec.template)) || (has(object.spec.jobTemplate)
        ? !has(oldObject.spec.jobTemplate) || object.spec.jobTemplate != oldObject.spec.jobTemplate
        : has(oldObject.spec.jobTemplate)) || (has(object.metadata.labels) ? !has(oldObject.metadata.labels)
        || object.metadata.labels != oldObject.metadata.labels : has(oldObject.metadata.labels))))'
      name: changes-template-or-labels
    name: workloads.usher.internal
    namespaceSelector:
      matchExpressions:
      - key: kubernetes.io/metadata.name
        operator: NotIn
        values:
        - kube-system
        - usher-system
      - key: control-plane
        operator: DoesNotExist
    rules:
    - apiGroups:
      - apps
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - daemonsets
    - apiGroups:
      - apps
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - deployments
    - apiGroups:
      - apps
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - replicasets
    - apiGroups:
      - apps
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - statefulsets
    - apiGroups:
      - batch
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - cronjobs
    - apiGroups:
      - batch
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - jobs
    sideEffects: None
    timeoutSeconds: 5
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/validate","port":443}},"failurePolicy":"Ignore","name":"strict.autoscalers.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/validate","port":443}},"failurePolicy":"Ignore","name":"strict.elasticquotas.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/validate","port":443}},"failurePolicy":"Ignore","name":"entitlements.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/validate","port":443}},"failurePolicy":"Ignore","name":"strict.entitlements.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/validate","port":443}},"failurePolicy":"Ignore","name":"strict.katalyst-configs.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/validate","port":443}},"failurePolicy":"Ignore","name":"strict.katalyst-controllers.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/validate","port":443}},"failurePolicy":"Ignore","name":"strict.katalyst-lenient.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/validate","port":443}},"failurePolicy":"Ignore","name":"strict.koord-scheduler-config.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/validate","port":443}},"failurePolicy":"Ignore","name":"strict.nodes.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/validate","port":443}},"failurePolicy":"Ignore","name":"strict.pods.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/validate","port":443}},"failurePolicy":"Ignore","name":"strict.podscales.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/validate","port":443}},"failurePolicy":"Ignore","name":"strict.priorityclasses.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/validate","port":443}},"failurePolicy":"Ignore","name":"strict.profiles.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/validate","port":443}},"failurePolicy":"Ignore","name":"strict.reservations.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/validate","port":443}},"failurePolicy":"Ignore","name":"strict.resourcequotas.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/validate","port":443}},"failurePolicy":"Ignore","name":"strict.servicelevelagreements.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/validate","port":443}},"failurePolicy":"Ignore","name":"strict.slo-controller-config.usher.internal","sideEffects":"None"}
  - {"admissionReviewVersions":["v1"],"clientConfig":{"service":{"name":"usher","namespace":"usher-system","path":"/validate","port":443}},"failurePolicy":"Ignore","name":"strict.workloads.usher.internal","sideEffects":"None"}
