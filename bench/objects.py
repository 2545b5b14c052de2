"""Builds objects as an API server sends them: with defaults applied and with managedFields."""

from bench.scenario import JsonObject

NAMESPACE = "analytics"
PRIORITIES = {"koord-prod": 9000, "koord-mid": 7000, "koord-batch": 5000}
_LIST_KEYS = ("mountPath", "containerPort", "uid", "name", "type")


def make_review(
    plural: str, new_object: JsonObject | None, old_object: JsonObject | None = None, subresource: str = ""
) -> JsonObject:
    """Returns an AdmissionReview for a CREATE (no `old_object`), DELETE (no `new_object`) or UPDATE."""
    obj = new_object or old_object or {}
    group, _, version = obj["apiVersion"].rpartition("/")
    kind = {"group": group, "version": version, "kind": obj["kind"]}
    resource = {"group": group, "version": version, "resource": plural}
    operation = "CREATE" if old_object is None else "UPDATE" if new_object else "DELETE"
    request = {
        "uid": "3b7e9f52-81c4-4d06-a5e3-6c2f0d94b718",
        "kind": kind,
        "resource": resource,
        "subResource": subresource,
        "requestKind": kind,
        "requestResource": resource,
        "name": obj["metadata"].get("name", ""),
        "namespace": obj["metadata"].get("namespace", ""),
        "operation": operation,
        "userInfo": {"username": "admin", "groups": ["system:masters", "system:authenticated"]},
        "object": new_object,
        "oldObject": old_object,
        "dryRun": False,
        "options": {"kind": f"{operation.title()}Options", "apiVersion": "meta.k8s.io/v1"},
    }
    return {"kind": "AdmissionReview", "apiVersion": "admission.k8s.io/v1", "request": request}


def _make_field_set(value: object) -> JsonObject:
    """Returns the FieldsV1 set that covers every field of `value`."""
    if isinstance(value, dict):
        return {".": {}, **{f"f:{key}": _make_field_set(member) for key, member in value.items()}}
    if isinstance(value, list) and value and isinstance(value[0], dict):
        key = next((key for key in _LIST_KEYS if key in value[0]), None)
        return {f'k:{{"{key}":"{item[key]}"}}': _make_field_set(item) for item in value} if key else {}
    return {}


def add_managed_fields(obj: JsonObject, manager: str) -> JsonObject:
    entry = {
        "manager": manager,
        "operation": "Update",
        "apiVersion": obj["apiVersion"],
        "time": "2027-01-01T00:00:00Z",
        "fieldsType": "FieldsV1",
        "fieldsV1": _make_field_set({key: obj[key] for key in ("metadata", "spec", "status") if key in obj}),
    }
    return {**obj, "metadata": {**obj["metadata"], "managedFields": [entry]}}


def _make_container(index: int) -> JsonObject:
    variable_names = ("LOG_LEVEL", "QUEUE_URL", "BATCH_SIZE", "REGION", "RETRY_LIMIT", "OUTPUT_PREFIX")
    return {
        "name": f"worker-{index}",
        "image": "analytics/worker:4.18.2",
        "args": ["--config=/etc/worker/config.yaml", f"--shard={index}"],
        "ports": [{"name": f"metrics-{index}", "containerPort": 9100 + index, "protocol": "TCP"}],
        "env": [{"name": name, "value": f"{name.lower()}-{index}"} for name in variable_names],
        "resources": {"limits": {"cpu": "2", "memory": "4Gi"}, "requests": {"cpu": "500m", "memory": "1Gi"}},
        "volumeMounts": [
            {"name": "config", "readOnly": True, "mountPath": "/etc/worker"},
            {"name": "scratch", "mountPath": "/scratch"},
        ],
        "livenessProbe": {
            "httpGet": {"path": "/healthz", "port": 9100 + index, "scheme": "HTTP"},
            "timeoutSeconds": 1,
            "periodSeconds": 10,
            "successThreshold": 1,
            "failureThreshold": 3,
        },
        "terminationMessagePath": "/dev/termination-log",
        "terminationMessagePolicy": "File",
        "imagePullPolicy": "IfNotPresent",
        "securityContext": {
            "capabilities": {"drop": ["ALL"]},
            "runAsNonRoot": True,
            "readOnlyRootFilesystem": True,
            "allowPrivilegeEscalation": False,
        },
    }


def make_pod(
    labels: dict[str, str], container_count: int = 2, annotations: dict[str, str] | None = None
) -> JsonObject:
    """Returns a pod owned by a Job. With two containers, its AdmissionReview is 7 KB."""
    job_uid = "5d1a7c30-9e64-4b2f-8a17-c04e3f6b92d5"
    tolerations = [
        {
            "key": f"node.kubernetes.io/{key}",
            "operator": "Exists",
            "effect": "NoExecute",
            "tolerationSeconds": 300,
        }
        for key in ("not-ready", "unreachable")
    ]
    owner = {"apiVersion": "batch/v1", "kind": "Job", "name": "rollup", "uid": job_uid, "controller": True}
    obj = {
        "kind": "Pod",
        "apiVersion": "v1",
        "metadata": {
            "name": "rollup-x7k2p",
            "namespace": NAMESPACE,
            "labels": {
                "app.kubernetes.io/name": "rollup",
                "batch.kubernetes.io/controller-uid": job_uid,
                "batch.kubernetes.io/job-name": "rollup",
                **labels,
            },
            "annotations": {
                "prometheus.io/scrape": "true",
                "prometheus.io/port": "9100",
                **(annotations or {}),
            },
            "ownerReferences": [owner],
        },
        "spec": {
            "volumes": [
                {"name": "config", "configMap": {"name": "rollup", "defaultMode": 420}},
                {"name": "scratch", "emptyDir": {}},
            ],
            "containers": [_make_container(index) for index in range(container_count)],
            "restartPolicy": "Never",
            "terminationGracePeriodSeconds": 30,
            "dnsPolicy": "ClusterFirst",
            "serviceAccountName": "default",
            "securityContext": {},
            "schedulerName": "default-scheduler",
            "tolerations": tolerations,
            "priority": 0,
            "enableServiceLinks": True,
            "preemptionPolicy": "PreemptLowerPriority",
        },
    }
    return {**add_managed_fields(obj, "kube-controller-manager"), "status": {}}


def make_profile(name: str, workload: str) -> JsonObject:
    return {
        "apiVersion": "config.koordinator.sh/v1alpha1",
        "kind": "ClusterColocationProfile",
        "metadata": {"name": name},
        "spec": {
            "namespaceSelector": {"matchLabels": {"colocation": "enabled"}},
            "selector": {"matchLabels": {"workload": workload}},
            "labels": {"queue": name},
            "qosClass": "BE",
            "priorityClassName": "koord-batch",
            "koordinatorPriority": 1000,
            "schedulerName": "koord-scheduler",
            "patch": {"spec": {"terminationGracePeriodSeconds": 10}},
        },
    }


def make_colocation_state(profile_count: int = 10) -> list[JsonObject]:
    """Returns a Namespace, PriorityClasses and `profile_count` profiles; one selects `workload: batch`."""
    metadata = {"name": NAMESPACE, "labels": {"colocation": "enabled"}}
    return [
        {"apiVersion": "v1", "kind": "Namespace", "metadata": metadata},
        *(
            {
                "apiVersion": "scheduling.k8s.io/v1",
                "kind": "PriorityClass",
                "metadata": {"name": name},
                "value": value,
            }
            for name, value in PRIORITIES.items()
        ),
        make_profile("batch", "batch"),
        *(make_profile(f"team-{index}", f"team-{index}") for index in range(1, profile_count)),
    ]
