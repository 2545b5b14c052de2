"""Compares the cost of a pod review in a large cluster and in an empty one."""

import contextlib
from collections.abc import Generator, Iterator

from bench import large_cluster, load, objects, processes
from bench.fake_api_server import make_collection, make_crds, start_fake_api_server
from bench.processes import Server
from bench.real_cluster import get_collection_path
from bench.scenario import BenchConfig, JsonObject, Measurement
from bench.scenarios import kosmos, pods

# The KOSMOS CRDs make usher watch every pod and node.
CRDS = make_crds(
    "clustercolocationprofiles.config.koordinator.sh",
    f"podscales.{kosmos.GROUP}",
    f"servicelevelagreements.{kosmos.GROUP}",
)


@contextlib.contextmanager
def start_usher_with_cluster(config: BenchConfig, profile_count: int, pod_count: int) -> Generator[Server]:
    objects_by_plural: dict[str, list[JsonObject]] = {}
    for obj in objects.make_colocation_state(profile_count):
        objects_by_plural.setdefault(get_collection_path(obj).rpartition("/")[2], []).append(obj)
    node_count = pod_count // 30
    collections = {plural: make_collection(items) for plural, items in objects_by_plural.items()} | {
        "customresourcedefinitions": CRDS,
        "nodes": large_cluster.make_nodes(node_count),
        "pods": large_cluster.make_pods(pod_count, node_count),
    }
    directory = config.temp_directory / f"cluster-of-{pod_count}"
    directory.mkdir()
    with (
        start_fake_api_server(directory, collections) as api_server,
        processes.start_usher(config, [f"--kubeconfig={api_server.kubeconfig}"]) as usher,
    ):
        usher.wait_for_leadership()
        yield usher


def run_measurements(config: BenchConfig) -> Iterator[Measurement]:
    case = next(pods.make_cases())
    pod_count = 600 if config.is_quick else 150_000
    with (
        start_usher_with_cluster(config, 10, 0) as small_server,
        start_usher_with_cluster(config, 1000, pod_count) as large_server,
    ):
        targets = [(small_server, case.endpoint), (large_server, case.endpoint)]
        for server, endpoint in targets:
            load.verify_response(server, endpoint, case)
        small_timing, large_timing = load.measure_interleaved(config, case, targets)
    yield Measurement(f"{case.name} among no pods and 10 profiles", small_timing.cpu_us, "µs")
    yield Measurement(f"{case.name} among {pod_count:,} pods and 1,000 profiles", large_timing.cpu_us, "µs")
