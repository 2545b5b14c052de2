"""Pod annotations, profiles, and Koordinator's two ConfigMaps."""

import json
from collections.abc import Iterator
from pathlib import Path
from textwrap import dedent

from bench.objects import add_managed_fields, make_colocation_state, make_pod, make_profile, make_review
from bench.scenario import JsonObject, ReviewCase, is_admitted_unchanged

SCHEDULER_EXAMPLE_FILE = Path(__file__).parents[2] / "examples/koordinator-config/scheduler.yaml"


def make_config_map_review(name: str, data: dict[str, str]) -> JsonObject:
    metadata = {"name": name, "namespace": "koordinator-system"}
    obj = add_managed_fields({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata}, "kubectl")
    return make_review("configmaps", obj | {"data": data})


def make_scheduler_config_review() -> JsonObject:
    _, _, block = SCHEDULER_EXAMPLE_FILE.read_text().partition("koord-scheduler-config: |\n")
    return make_config_map_review("koord-scheduler-config", {"koord-scheduler-config": dedent(block)})


def make_slo_config_review() -> JsonObject:
    node_strategies = [
        {
            "name": f"pool-{index}",
            "nodeSelector": {"matchLabels": {"pool": f"pool-{index}"}},
            "cpuSuppressThresholdPercent": 60 + index,
            "memoryEvictLowerPercent": 70 + index,
            "memoryEvictThresholdPercent": 80 + index,
        }
        for index in range(5)
    ]
    colocation = {"enable": True, "cpuReclaimThresholdPercent": 60, "memoryCalculatePolicy": "usage"}
    thresholds = {
        "clusterStrategy": {"enable": True, "cpuSuppressPolicy": "cpuset"},
        "nodeStrategies": node_strategies,
    }
    data = {"colocation-config": colocation, "resource-threshold-config": thresholds}
    return make_config_map_review(
        "slo-controller-config", {key: json.dumps(value) for key, value in data.items()}
    )


def make_nodes(node_count: int) -> list[JsonObject]:
    return [
        {
            "apiVersion": "v1",
            "kind": "Node",
            "metadata": {
                "name": f"node-{index}",
                "labels": {
                    "kubernetes.io/arch": "amd64",
                    "kubernetes.io/os": "linux",
                    "kubernetes.io/hostname": f"node-{index}",
                    "topology.kubernetes.io/zone": f"zone-{index % 3}",
                    "pool": f"pool-{index % 5}",
                },
            },
        }
        for index in range(node_count)
    ]


def make_training_pod_review() -> JsonObject:
    annotations = {
        "gang.scheduling.koordinator.sh/name": "rollup",
        "gang.scheduling.koordinator.sh/min-available": "4",
        "scheduling.koordinator.sh/numa-topology-spec": '{"numaTopologyPolicy":"SingleNUMANode"}',
        "scheduling.koordinator.sh/device-joint-allocate": '{"deviceTypes":["gpu","rdma"]}',
        "scheduling.koordinator.sh/reservation-affinity": '{"reservationSelector":{"use":"training"}}',
    }
    pod = make_pod({"koordinator.sh/qosClass": "LS"}, annotations=annotations)
    pod["spec"]["schedulerName"] = "koord-scheduler"
    for quantities in pod["spec"]["containers"][0]["resources"].values():
        quantities.update({"nvidia.com/gpu": "2", "koordinator.sh/rdma": "100"})
    return make_review("pods", pod)


def make_cases() -> Iterator[ReviewCase]:
    state = make_colocation_state()
    yield ReviewCase(
        "validate a pod with five annotations",
        "/validate",
        make_training_pod_review(),
        is_admitted_unchanged,
        state,
    )
    profile_review = make_review("clustercolocationprofiles", make_profile("nightly", "nightly"))
    yield ReviewCase("validate a profile", "/validate", profile_review, is_admitted_unchanged, state)
    yield ReviewCase(
        "validate the scheduler's ConfigMap",
        "/validate",
        make_scheduler_config_review(),
        is_admitted_unchanged,
    )
    yield ReviewCase(
        "validate an SLO config of 5 node strategies",
        "/validate",
        make_slo_config_review(),
        is_admitted_unchanged,
        make_nodes(5),
        koord_manager_endpoint="/validate-configmap",
    )
    yield ReviewCase(
        "validate it against 1,000 nodes",
        "/validate",
        make_slo_config_review(),
        is_admitted_unchanged,
        make_nodes(1000),
    )
