"""The plugin quota-admission: the rule alone, and a burst of charges to one quota in a real API server."""

from collections.abc import Iterator

from bench import load, processes
from bench.objects import NAMESPACE, make_pod, make_review
from bench.real_cluster import make_namespace, start_control_plane
from bench.scenario import BenchConfig, Measurement, ReviewCase, is_admitted_unchanged
from bench.scenarios.quotas import PREFIX, make_quota

PLUGIN_FLAG = "--plugins=quota-admission,*"


def make_charged_pod_case() -> ReviewCase:
    """Returns the review of a pod whose quota is too large for a benchmark to fill."""
    quota = make_quota("team", "koordinator-root-quota", 1)
    quota["metadata"]["labels"][PREFIX + "is-parent"] = "false"
    quota["spec"]["max"] = {"cpu": "1G", "memory": "1Ei"}
    request = make_review("pods", make_pod({PREFIX + "name": "team"}))
    return ReviewCase(
        "a pod checked by quota-admission",
        "/validate",
        request,
        is_admitted_unchanged,
        [quota],
        [PLUGIN_FLAG],
    )


def make_cases() -> Iterator[ReviewCase]:
    yield make_charged_pod_case()


def run_measurements(config: BenchConfig) -> Iterator[Measurement]:
    case = make_charged_pod_case()
    with start_control_plane(config) as cluster:
        cluster.create_objects([make_namespace(NAMESPACE), *case.state])
        with processes.start_usher(config, [f"--kubeconfig={cluster.kubeconfig}", PLUGIN_FLAG]) as usher:
            load.verify_response(usher, case.endpoint, case)
            (timing,) = load.measure_interleaved(config, case, [(usher, case.endpoint)])
            write_count = usher.get_metric("usher_quota_writes_total")
            pods_per_write = usher.get_metric("usher_reviews_total") / write_count
    yield Measurement(
        f"pods charged to one quota from {load.CONNECTION_COUNT} connections",
        timing.requests_per_second,
        "/s",
    )
    yield Measurement("median latency of a charged pod", timing.p50_ms, "ms")
    yield Measurement("pods in each write of the quota", pods_per_write, "pods")
