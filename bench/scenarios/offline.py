"""`usher review` on files, and `usher scan` on a large cluster."""

import contextlib
import os
import subprocess
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bench import large_cluster, objects, processes
from bench.fake_api_server import generate_collection, make_collection, start_fake_api_server
from bench.scenario import BenchConfig, JsonObject, Measurement

PODS_PER_DEPLOYMENT = 10
MAX_SCAN_MIB = 200
MAX_COST_RATIO = 2  # CPU per object with the largest input, divided by that with a tenth of the input.

DEPLOYMENT_TEMPLATE = """---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker-{index}
  namespace: analytics
spec:
  selector:
    matchLabels: {{app: worker-{index}}}
  template:
    metadata:
      labels: {{app: worker-{index}, workload: batch}}
    spec:
      containers:
        - name: worker
          image: analytics/worker:4.18.2
          args: [--config=/etc/worker/config.yaml, --shard={index}]
          env:
            - {{name: LOG_LEVEL, value: info}}
          resources:
            requests: {{cpu: 500m, memory: 1Gi}}
            limits: {{cpu: "2", memory: 4Gi}}
"""


@dataclass(frozen=True)
class ProcessResult:
    seconds: float
    cpu_seconds: float
    peak_mib: float
    output: str


def run_usher(config: BenchConfig, arguments: Sequence[str]) -> ProcessResult:
    output_file = config.temp_directory / "output.txt"
    with output_file.open("w") as stdout:
        start_time = time.monotonic()
        process = subprocess.Popen([config.usher_binary, *arguments], stdout=stdout)
        peak_mib = 0.0
        # ru_maxrss would include this process's memory, which the child inherits from fork.
        while not (wait_result := os.wait4(process.pid, os.WNOHANG))[0]:
            with contextlib.suppress(IndexError):  # An exited process has no VmHWM.
                peak_mib = processes.Server(process, output_file).get_peak_mib()
            time.sleep((time.monotonic() - start_time) / 100)
        _, status, usage = wait_result
        seconds = time.monotonic() - start_time
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        raise RuntimeError(f"usher {arguments[0]} exited with code {process.returncode}")
    return ProcessResult(seconds, usage.ru_utime + usage.ru_stime, peak_mib, output_file.read_text())


def run_review(config: BenchConfig, deployment_count: int) -> ProcessResult:
    input_file = config.temp_directory / "deployments.yaml"
    input_file.write_text(
        "".join(DEPLOYMENT_TEMPLATE.format(index=index) for index in range(deployment_count))
    )
    state_file = processes.write_state_file(config, objects.make_colocation_state())
    result = run_usher(config, ["review", f"--state={state_file}", str(input_file)])
    if f"{deployment_count} admitted ({deployment_count} changed)" not in result.output:
        raise RuntimeError(f"expected {deployment_count} changed Deployments, got: {result.output[-200:]}")
    return result


def _make_template(obj: JsonObject, name: str, owner_kind: str) -> JsonObject:
    metadata = {**obj["metadata"], "name": name, "namespace": "%(namespace)s", "ownerReferences": []}
    if owner_kind:
        owner = {"apiVersion": "apps/v1", "kind": owner_kind, "name": "%(app)s", "controller": True}
        metadata["ownerReferences"] = [owner]
    return {**obj, "metadata": metadata}


def _get_fields(deployment_index: int, pod_index: int = 0) -> dict[str, object]:
    return {
        "app": f"worker-{deployment_index}",
        "namespace": f"team-{deployment_index % large_cluster.NAMESPACE_COUNT}",
        "pod": pod_index,
    }


def run_scan(config: BenchConfig, pod_count: int) -> ProcessResult:
    """Scans `pod_count` pods of 7 KB. No pod has its profile applied, so every Deployment is reported."""
    deployment_count = pod_count // PODS_PER_DEPLOYMENT
    pod = objects.make_pod({"workload": "batch"})
    template = {"metadata": {"labels": pod["metadata"]["labels"]}, "spec": pod["spec"]}
    workload = {"metadata": {}, "spec": {"template": template}}
    namespace, *other_objects = objects.make_colocation_state()
    namespace["metadata"]["name"] = "%(namespace)s"
    collections = {
        "namespaces": generate_collection(large_cluster.NAMESPACE_COUNT, namespace, _get_fields),
        "priorityclasses": make_collection([obj for obj in other_objects if obj["kind"] == "PriorityClass"]),
        "clustercolocationprofiles": make_collection(
            [obj for obj in other_objects if obj["kind"] != "PriorityClass"]
        ),
        "deployments": generate_collection(
            deployment_count, _make_template(workload, "%(app)s", ""), _get_fields
        ),
        "replicasets": generate_collection(
            deployment_count, _make_template(workload, "%(app)s", "Deployment"), _get_fields
        ),
        "pods": generate_collection(
            pod_count,
            _make_template(pod, "%(app)s-%(pod)s", "ReplicaSet"),
            lambda index: _get_fields(index // PODS_PER_DEPLOYMENT, index),
        ),
    }
    with start_fake_api_server(config.temp_directory, collections) as api_server:
        result = run_usher(config, ["scan", f"--kubeconfig={api_server.kubeconfig}", "--progress=never"])
        if {method for method, _ in api_server.request_counts} != {"GET"}:
            raise RuntimeError(f"expected only GET requests, got: {api_server.request_counts}")
    if (
        f"changed by profile batch: {deployment_count}\n" not in result.output
        or f"Pod {pod_count}," not in result.output
    ):
        raise RuntimeError(f"expected a report on {pod_count} pods, got: {result.output[-300:]}")
    if result.peak_mib > MAX_SCAN_MIB:
        raise RuntimeError(f"peak memory {result.peak_mib:.0f} MiB exceeds {MAX_SCAN_MIB=}")
    return result


def measure_scaling(name: str, small_result: ProcessResult, large_result: ProcessResult) -> Measurement:
    ratio = large_result.cpu_seconds / (10 * small_result.cpu_seconds)
    if ratio > MAX_COST_RATIO:
        raise RuntimeError(f"{name}: CPU per object grew {ratio:.1f} times, which exceeds {MAX_COST_RATIO=}")
    return Measurement(f"{name}: CPU per object, of the largest input over a tenth of it", ratio, "times")


def run_measurements(config: BenchConfig) -> Iterator[Measurement]:
    results = []
    for deployment_count in (10, 100) if config.is_quick else (10, 1_000, 10_000):
        results.append(run_review(config, deployment_count))
        yield Measurement(f"review {deployment_count:,} Deployments", results[-1].seconds * 1000, "ms")
    yield measure_scaling("review", *results[-2:])
    for pod_count in (100, 1_000) if config.is_quick else (15_000, 150_000):
        result = run_scan(config, pod_count)
        results.append(result)
        yield Measurement(f"scan {pod_count:,} pods, with the fake API server's time", result.seconds, "s")
        yield Measurement("the same, usher's CPU time", result.cpu_seconds, "s")
        yield Measurement("the same, peak memory", result.peak_mib, "MiB")
    yield measure_scaling("scan", *results[-2:])
