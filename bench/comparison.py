"""Compares usher with koord-manager, both connected to one real API server."""

import contextlib
import itertools
import json
import random
import statistics
import time
from collections.abc import Generator, Iterable, Iterator
from http import HTTPStatus

from bench import koord_manager, large_cluster, load, objects, processes
from bench.processes import Server
from bench.real_cluster import Cluster, get_collection_path, make_namespace, start_control_plane
from bench.scenario import BenchConfig, JsonObject, Measurement, ReviewCase
from bench.scenarios import pods
from bench.tables import print_header, print_measurements, print_row

_UNREVIEWED_NAMESPACE = "unreviewed"


def _compare_reviews(config: BenchConfig, cluster: Cluster, cases: Iterable[ReviewCase]) -> None:
    print_header(
        "Review", "Echo, µs", "usher, µs", "koord-manager, µs", "Times less", "p99, ms (koord-manager)"
    )
    for case in cases:
        with (
            cluster.create_temporary_objects(case.state),
            processes.start_echo(config) as echo,
            koord_manager.start_server(config, cluster) as manager,
            processes.start_usher(config, [f"--kubeconfig={cluster.kubeconfig}", *case.flags]) as usher,
        ):
            targets = [(usher, case.endpoint), (manager, case.koord_manager_endpoint)]
            for server, endpoint in targets:
                load.verify_response(server, endpoint, case)
            timings = load.measure_interleaved(config, case, [(echo, "/"), *targets])
        _, usher_timing, manager_timing = timings
        print_row(
            case.name,
            *(f"{timing.cpu_us:,.1f}" for timing in timings),
            f"{manager_timing.cpu_us / usher_timing.cpu_us:.1f}",
            f"{usher_timing.p99_ms:.2f} ({manager_timing.p99_ms:.0f})",
        )


@contextlib.contextmanager
def _register_usher(config: BenchConfig, cluster: Cluster) -> Generator[None]:
    """Runs usher with its webhooks registered in `cluster`, and deletes all webhooks on exit."""
    port = processes.find_free_port()
    flags = [
        f"--kubeconfig={cluster.kubeconfig}",
        f"--register-url=https://127.0.0.1:{port}",
        "--yield-to-koordinator=never",  # koord-manager is registered for a different namespace.
    ]
    with processes.start_usher(config, flags, port):
        yield
    for phase in ("mutating", "validating"):
        cluster.send_request("DELETE", f"/apis/admissionregistration.k8s.io/v1/{phase}webhookconfigurations")


def _measure_dry_run_ms(cluster: Cluster, pod: JsonObject, *, expect_translation: bool) -> float:
    path, request_body = f"{get_collection_path(pod)}?dryRun=All", json.dumps(pod).encode()
    start_time = time.perf_counter()
    status, body = cluster.send_request("POST", path, request_body)
    elapsed_seconds = time.perf_counter() - start_time
    if status != HTTPStatus.CREATED or (b"batch-cpu" in body) != expect_translation:
        raise RuntimeError(f"POST {path} with {expect_translation=}: HTTP {status}: {body.decode()}")
    return elapsed_seconds * 1000


def _measure_added_latency(config: BenchConfig, cluster: Cluster) -> Iterator[Measurement]:
    """Yields the latency of a dry-run pod creation, and the latency that each webhook adds.

    Each webhook is registered for one namespace, so requests to the three variants can be interleaved.
    """
    namespaces = (_UNREVIEWED_NAMESPACE, objects.NAMESPACE, koord_manager.NAMESPACE)
    state = objects.make_colocation_state()
    for name in (_UNREVIEWED_NAMESPACE, koord_manager.NAMESPACE):
        labels = {"colocation": "enabled", "control-plane": "excluded-from-usher"}
        state.append({**make_namespace(name), "metadata": {"name": name, "labels": labels}})
    with (
        cluster.create_temporary_objects(state),
        _register_usher(config, cluster),
        koord_manager.start_server(config, cluster, register_webhooks=True),
    ):
        time.sleep(1)  # Lets the API server observe the new webhook configurations.
        for description, labels in (("a batch pod", pods.BATCH_LABELS), ("an unmatched pod", {})):
            pod = objects.make_pod(labels)
            del pod["metadata"]["managedFields"]
            latencies: dict[str, list[float]] = {name: [] for name in namespaces}
            for _ in range(20 if config.is_quick else 200 * config.round_count):
                # In a fixed order, one variant would always include the previous one's garbage collection.
                for name in random.sample(namespaces, len(namespaces)):
                    pod["metadata"]["namespace"] = name
                    is_translated = bool(labels) and name != _UNREVIEWED_NAMESPACE
                    latencies[name].append(
                        _measure_dry_run_ms(cluster, pod, expect_translation=is_translated)
                    )
            baseline_ms, usher_ms, manager_ms = map(statistics.median, latencies.values())
            yield Measurement(f"a dry-run creation of {description}, with no webhook", baseline_ms, "ms")
            yield Measurement("added by usher", usher_ms - baseline_ms, "ms")
            yield Measurement("added by koord-manager", manager_ms - baseline_ms, "ms")


def _measure_peak_memory(config: BenchConfig, cluster: Cluster) -> Iterator[Measurement]:
    node_count, pod_count = (5, 150) if config.is_quick else (500, 15_000)
    cluster.create_objects(make_namespace(f"team-{index}") for index in range(large_cluster.NAMESPACE_COUNT))
    cluster.create_objects(large_cluster.make_nodes(node_count), thread_count=4)
    cluster.create_objects(large_cluster.make_pods(pod_count, node_count), thread_count=4)
    case = next(pods.make_cases())

    def measure_peak_mib(server: Server, endpoint: str) -> float:
        load.verify_response(server, endpoint, case)
        return max(load.run_round(config, server, endpoint, case).peak_mib for _ in range(config.round_count))

    cluster_size = f"with {pod_count:,} pods and {node_count} nodes"
    with cluster.create_temporary_objects(case.state):
        with processes.start_usher(config, [f"--kubeconfig={cluster.kubeconfig}"]) as usher:
            usher.wait_for_leadership()
            peak_mib = measure_peak_mib(usher, case.endpoint)
            yield Measurement(f"usher's peak memory {cluster_size}", peak_mib, "MiB")
        with koord_manager.start_server(config, cluster) as manager:
            peak_mib = measure_peak_mib(manager, case.koord_manager_endpoint)
            yield Measurement(f"koord-manager's {cluster_size}", peak_mib, "MiB")


def run_comparison(config: BenchConfig, cases: Iterable[ReviewCase], *, measure_cluster: bool) -> None:
    """Compares the `cases` that koord-manager supports and, if `measure_cluster`, latency and memory."""
    with start_control_plane(config) as cluster:
        _compare_reviews(config, cluster, (case for case in cases if case.koord_manager_endpoint))
        if measure_cluster:
            print_measurements(
                itertools.chain(
                    _measure_added_latency(config, cluster), _measure_peak_memory(config, cluster)
                )
            )
