"""Nodes and running pods for the fake API server, with realistic name lengths."""

from bench import objects
from bench.fake_api_server import Collection, generate_collection

NAMESPACE_COUNT = 200
CONTAINER_RESOURCES = {"cpu": "250m", "memory": "512Mi"}  # For each of a pod's two containers.


def get_node_name(index: int) -> str:
    return f"ip-10-40-{index // 250}-{index % 250}.eu-west-1.compute.internal"


def get_pod_fields(index: int, node_count: int) -> dict[str, str]:
    return {
        "name": f"checkout-7d9f8b6c54-{index:06x}",
        "namespace": f"team-{index % NAMESPACE_COUNT}",
        "node": get_node_name(index % node_count),
    }


def make_nodes(item_count: int) -> Collection:
    capacity = {"cpu": "64", "memory": "256Gi", "ephemeral-storage": "500Gi", "pods": "110"}
    images = [
        {
            "names": [f"shop/service-{index}@sha256:{index:064x}", f"shop/service-{index}:1.0"],
            "sizeBytes": 10**8,
        }
        for index in range(40)
    ]
    node = {
        "apiVersion": "v1",
        "kind": "Node",
        "metadata": {"name": "%(name)s", "labels": {"kubernetes.io/hostname": "%(name)s"}},
        "status": {"capacity": capacity, "allocatable": capacity, "images": images},
    }
    return generate_collection(
        item_count, objects.add_managed_fields(node, "kubelet"), lambda index: {"name": get_node_name(index)}
    )


def make_pods(item_count: int, node_count: int) -> Collection:
    """Returns `item_count` Guaranteed pods of 7 KB each, spread evenly over `node_count` nodes."""
    pod = objects.make_pod({})
    pod["metadata"].update(name="%(name)s", namespace="%(namespace)s")
    pod["spec"]["nodeName"] = "%(node)s"
    for container in pod["spec"]["containers"]:
        container["resources"] = {"limits": CONTAINER_RESOURCES, "requests": CONTAINER_RESOURCES}
    condition_types = ("PodScheduled", "Initialized", "PodReadyToStartContainers", "ContainersReady", "Ready")
    conditions = [
        {"type": condition_type, "status": "True", "lastTransitionTime": "2027-01-01T00:00:00Z"}
        for condition_type in condition_types
    ]
    pod["status"] = {"phase": "Running", "qosClass": "Guaranteed", "conditions": conditions}
    return generate_collection(item_count, pod, lambda index: get_pod_fields(index, node_count))
