"""A kubelet's node status update, with Koordinator's amplification and Katalyst's overcommit."""

import hashlib
import json
from collections.abc import Iterator

from bench.objects import add_managed_fields, make_review
from bench.scenario import JsonObject, ReviewCase, make_patch_predicate

CAPACITY = {"cpu": "64", "memory": "263921400Ki", "ephemeral-storage": "959786032Ki", "pods": "110"}
ALLOCATABLE = {**CAPACITY, "cpu": "63500m", "memory": "259624696Ki"}
IMAGE_COUNT = 33  # Makes the AdmissionReview 17 KB.


def make_image(index: int) -> JsonObject:
    name = f"analytics/service-{index}"
    digest = hashlib.sha256(name.encode()).hexdigest()
    return {"names": [f"{name}@sha256:{digest}", f"{name}:4.18.{index}"], "sizeBytes": 90_000_000 + index}


def make_node(
    annotations: dict[str, str], capacity: dict[str, str], allocatable: dict[str, str]
) -> JsonObject:
    conditions = [
        {
            "type": condition_type,
            "status": str(condition_type == "Ready"),
            "lastHeartbeatTime": "2027-01-01T00:05:00Z",
            "lastTransitionTime": "2027-01-01T00:00:00Z",
            "reason": f"Kubelet{condition_type}",
            "message": f"the kubelet has checked {condition_type}",
        }
        for condition_type in ("MemoryPressure", "DiskPressure", "PIDPressure", "Ready")
    ]
    labels = {"kubernetes.io/hostname": "host-1", "kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64"}
    status = {
        "capacity": capacity,
        "allocatable": allocatable,
        "conditions": conditions,
        "addresses": [{"type": "Hostname", "address": "host-1"}],
        "daemonEndpoints": {"kubeletEndpoint": {"Port": 10250}},
        "nodeInfo": {"kernelVersion": "6.1.0", "kubeletVersion": "v1.34.3", "operatingSystem": "linux"},
        "images": [make_image(index) for index in range(IMAGE_COUNT)],
    }
    metadata = {"name": "host-1", "labels": labels, "annotations": annotations}
    return add_managed_fields(
        {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "spec": {}, "status": status}, "kubelet"
    )


def make_status_update_case(
    name: str, plugin: str, annotations: dict[str, str], stored_capacity: dict[str, str]
) -> ReviewCase:
    """Returns a case in which the kubelet resets a doubled allocatable cpu to the physical quantity."""
    stored_node = make_node(annotations, stored_capacity, {**ALLOCATABLE, "cpu": "127"})
    request = make_review("nodes", make_node(annotations, CAPACITY, ALLOCATABLE), stored_node, "status")
    koord_manager_endpoint = "/mutate-node-status" if plugin == "node-amplification" else ""
    return ReviewCase(
        name,
        "/mutate",
        request,
        make_patch_predicate('"127"'),
        flags=[f"--plugins={plugin},*"],
        koord_manager_endpoint=koord_manager_endpoint,
    )


def make_cases() -> Iterator[ReviewCase]:
    resources = ("cpu", "memory")
    amplification_annotations = {
        "node.koordinator.sh/resource-amplification-ratio": '{"cpu":2.00}',
        "node.koordinator.sh/raw-allocatable": json.dumps(
            {name: ALLOCATABLE[name] for name in resources}, separators=(",", ":")
        ),
    }
    yield make_status_update_case(
        "amplify a node's status", "node-amplification", amplification_annotations, CAPACITY
    )

    overcommit_annotations = {"katalyst.kubewharf.io/cpu_overcommit_ratio": "2"} | {
        f"katalyst.kubewharf.io/original_{field}_{name}": quantities[name]
        for field, quantities in (("capacity", CAPACITY), ("allocatable", ALLOCATABLE))
        for name in resources
    }
    yield make_status_update_case(
        "overcommit a node's status", "node-overcommit", overcommit_annotations, {**CAPACITY, "cpu": "128"}
    )
