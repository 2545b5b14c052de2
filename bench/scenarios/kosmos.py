"""PodScale reviews, and the memory usage of the caches that they read."""

import time
from collections.abc import Iterator

from bench import large_cluster, processes
from bench.fake_api_server import Collection, generate_collection, make_crds, start_fake_api_server
from bench.objects import NAMESPACE, add_managed_fields, make_pod, make_review
from bench.scenario import (
    AdmissionResponse,
    BenchConfig,
    JsonObject,
    Measurement,
    ReviewCase,
    is_admitted_unchanged,
    make_patch_predicate,
)

GROUP = "systemautoscaler.polimi.it"
CRDS = make_crds(f"podscales.{GROUP}", f"servicelevelagreements.{GROUP}")
SLA: JsonObject = {
    "apiVersion": f"{GROUP}/v1beta1",
    "kind": "ServiceLevelAgreement",
    "metadata": {"name": "fast", "namespace": NAMESPACE},
    "spec": {
        "metric": {"responseTime": "100m"},
        "defaultResources": large_cluster.CONTAINER_RESOURCES,
        "minResources": {"cpu": "50m"},
        "service": {"selector": {}, "container": "worker-0"},
    },
}


def make_podscale(name: str, namespace: str, node: str, desired: dict[str, str]) -> JsonObject:
    target = {"namespace": namespace, "pod": name, "container": "worker-0"}
    scale = {
        "apiVersion": f"{GROUP}/v1beta1",
        "kind": "PodScale",
        "metadata": {
            "name": name,
            "namespace": namespace,
            "uid": "8c2f6a1e-07d4-4b59-b3e8-52a9d1c7f640",
            "resourceVersion": "48211937",
            "labels": {"system.autoscaler/node": node},
        },
        "spec": {**target, "serviceLevelAgreement": "fast", "service": "checkout", "desired": desired},
        "status": {"capped": desired, "actual": desired},
    }
    return add_managed_fields(scale, "recommender")


def make_contended_node(scale_count: int) -> tuple[list[JsonObject], JsonObject]:
    """Returns the cluster state and the review of a PodScale update.

    The state has one node with `scale_count` PodScales, each requesting more than the node's capacity.
    """
    node = next(iter(large_cluster.make_nodes(1)))
    pods = list(large_cluster.make_pods(scale_count, 1))
    for pod in pods:
        pod["metadata"]["namespace"] = NAMESPACE

    def make_scale_for_pod(pod: JsonObject, cpu: str) -> JsonObject:
        desired = {"cpu": cpu, "memory": "300Gi"}
        return make_podscale(pod["metadata"]["name"], NAMESPACE, pod["spec"]["nodeName"], desired)

    scales = [make_scale_for_pod(pod, "100") for pod in pods]
    update = make_review("podscales", make_scale_for_pod(pods[0], "120"), scales[0])
    return [SLA, node, *pods, *scales], update


def is_contended(response: AdmissionResponse) -> bool:
    has_warning = any("podscale.contended" in warning for warning in response.warnings)
    return has_warning and make_patch_predicate("/status/actual")(response)


def make_cases() -> Iterator[ReviewCase]:
    for scale_count in (10, 110):
        state, update = make_contended_node(scale_count)
        yield ReviewCase(
            f"share a node among {scale_count} PodScales", "/mutate", update, is_contended, state
        )
    yield ReviewCase("validate one of 110 PodScales", "/validate", update, is_admitted_unchanged, state)

    pod = make_pod({})
    pod["spec"]["containers"][0]["resources"] = {}
    service = {
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": {"name": "rollup", "namespace": NAMESPACE},
        "spec": {"selector": {"app.kubernetes.io/name": "rollup"}},
    }
    request = make_review("pods", pod)
    yield ReviewCase(
        "give a pod its SLA's defaults", "/mutate", request, make_patch_predicate("512Mi"), [SLA, service]
    )


def measure_peak_memory(
    config: BenchConfig, node_count: int, pod_count: int, scale_count: int
) -> tuple[float, float]:
    """Returns peak memory in MiB after the initial sync, and after relisting nodes, pods and PodScales."""
    scale_template = make_podscale("%(name)s", "%(namespace)s", "%(node)s", large_cluster.CONTAINER_RESOURCES)
    collections: dict[str, Collection] = {
        "nodes": large_cluster.make_nodes(node_count),
        "pods": large_cluster.make_pods(pod_count, node_count),
        "podscales": generate_collection(
            scale_count, scale_template, lambda index: large_cluster.get_pod_fields(index, node_count)
        ),
    }
    with (
        start_fake_api_server(
            config.temp_directory, {**collections, "customresourcedefinitions": CRDS}
        ) as api_server,
        processes.start_usher(config, [f"--kubeconfig={api_server.kubeconfig}"]) as usher,
    ):

        def get_list_count(plural: str) -> float:
            return usher.get_metric("usher_cache_lists_total", f'resource="{plural}')

        def is_idle() -> bool:
            start_cpu_seconds = usher.get_cpu_seconds()
            time.sleep(0.5)
            return usher.get_cpu_seconds() - start_cpu_seconds < 0.01

        # The leader reconciles every node.
        usher.wait_for_leadership()
        usher.wait_until("an idle rebalancer", is_idle)
        initial_mib = usher.get_peak_mib()
        initial_counts = {plural: get_list_count(plural) for plural in collections}
        for plural in collections:
            api_server.expire_watches(plural)
        usher.wait_until(
            "the relists",
            lambda: all(get_list_count(plural) > initial_counts[plural] for plural in collections),
        )
        usher.wait_until("an idle rebalancer", is_idle)
        if patch_count := api_server.request_counts["PATCH", "podscales"]:
            raise RuntimeError(f"expected no PATCH of up-to-date PodScales, got {patch_count}")
        return initial_mib, usher.get_peak_mib()


def run_measurements(config: BenchConfig) -> Iterator[Measurement]:
    sizes = [(1, 0, 0), (500, 15_000, 0), (5_000, 150_000, 0), (5_000, 150_000, 15_000)]
    for node_count, pod_count, scale_count in [(20, 600, 60)] if config.is_quick else sizes:
        initial_mib, relist_mib = measure_peak_memory(config, node_count, pod_count, scale_count)
        name = f"peak memory with {node_count:,} nodes, {pod_count:,} pods and {scale_count:,} PodScales"
        yield Measurement(name, initial_mib, "MiB")
        yield Measurement("the same, through a relist", relist_mib, "MiB")
