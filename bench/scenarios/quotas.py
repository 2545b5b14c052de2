"""ElasticQuota reviews: with quotas from --state, and with a watch and a write log on an API server."""

from collections.abc import Iterator

from bench import load, processes
from bench.fake_api_server import make_collection, make_crds, start_fake_api_server
from bench.objects import NAMESPACE, add_managed_fields, make_review
from bench.scenario import BenchConfig, JsonObject, Measurement, ReviewCase, is_admitted_unchanged

PREFIX = "quota.scheduling.koordinator.sh/"
DEPARTMENT_COUNT = 10
QUOTA_COUNTS = (100, 5000)


def make_quota(name: str, parent: str, cpu: int) -> JsonObject:
    is_parent = parent == "koordinator-root-quota"
    labels = {PREFIX + "parent": parent, PREFIX + "is-parent": str(is_parent).lower()}
    annotations = {PREFIX + "shared-weight": '{"cpu":"10k","memory":"40Ti"}'}
    if not is_parent:
        annotations[PREFIX + "namespaces"] = f'["{name}"]'
    return {
        "apiVersion": "scheduling.sigs.k8s.io/v1alpha1",
        "kind": "ElasticQuota",
        "metadata": {"name": name, "namespace": NAMESPACE, "labels": labels, "annotations": annotations},
        "spec": {"min": {"cpu": str(cpu), "memory": f"{4 * cpu}Gi"}, "max": {"cpu": "10k", "memory": "40Ti"}},
    }


def make_team_quota(index: int, cpu: int = 8) -> JsonObject:
    return make_quota(f"team-{index}", f"department-{index % DEPARTMENT_COUNT}", cpu)


def make_quota_tree(quota_count: int) -> list[JsonObject]:
    """Returns `quota_count` quotas: departments with unallocated min, and teams spread over them."""
    departments = [
        make_quota(f"department-{index}", "koordinator-root-quota", quota_count)
        for index in range(DEPARTMENT_COUNT)
    ]
    return departments + [make_team_quota(index) for index in range(quota_count - DEPARTMENT_COUNT)]


def make_quota_with_usage(used: int) -> JsonObject:
    """Returns a team quota after koord-scheduler has recorded `used` CPUs and GiB."""
    quota = make_team_quota(0)
    for key in ("runtime", "request", "child-request", "allocated", "guaranteed"):
        quota["metadata"]["annotations"][PREFIX + key] = f'{{"cpu":"{used}","memory":"{used}Gi"}}'
    return add_managed_fields(
        {**quota, "status": {"used": {"cpu": str(used), "memory": f"{used}Gi"}}}, "koord-scheduler"
    )


def make_min_update_review() -> JsonObject:
    return make_review(
        "elasticquotas",
        add_managed_fields(make_team_quota(0, cpu=12), "kubectl"),
        add_managed_fields(make_team_quota(0), "kubectl"),
    )


def make_cases() -> Iterator[ReviewCase]:
    status_review = make_review("elasticquotas", make_quota_with_usage(5), make_quota_with_usage(4))
    for name, request in (
        ("a quota's new min", make_min_update_review()),
        ("the scheduler's status write", status_review),
    ):
        for quota_count in QUOTA_COUNTS:
            is_compared = request is status_review and quota_count == QUOTA_COUNTS[0]
            koord_manager_endpoint = (
                "/validate-scheduling-sigs-k8s-io-v1alpha1-elasticquota" if is_compared else ""
            )
            yield ReviewCase(
                f"{name} among {quota_count:,} quotas",
                "/validate",
                request,
                is_admitted_unchanged,
                make_quota_tree(quota_count),
                koord_manager_endpoint=koord_manager_endpoint,
            )


def run_measurements(config: BenchConfig) -> Iterator[Measurement]:
    case = ReviewCase("a quota's new min", "/validate", make_min_update_review(), is_admitted_unchanged)
    for quota_count in QUOTA_COUNTS[:1] if config.is_quick else QUOTA_COUNTS:
        collections = {
            "customresourcedefinitions": make_crds("elasticquotas.scheduling.sigs.k8s.io"),
            "elasticquotas": make_collection(
                [add_managed_fields(quota, "kubectl") for quota in make_quota_tree(quota_count)]
            ),
        }
        # Enough reviews for their CPU time to far exceed the clock's resolution.
        review_count = 20 if config.is_quick else 1000
        with (
            start_fake_api_server(config.temp_directory, collections) as api_server,
            processes.start_usher(config, [f"--kubeconfig={api_server.kubeconfig}"]) as usher,
        ):
            load.verify_response(usher, case.endpoint, case)
            start_cpu_seconds = usher.get_cpu_seconds()
            for _ in range(review_count):
                load.verify_response(usher, case.endpoint, case)
            cpu_ms = 1000 * (usher.get_cpu_seconds() - start_cpu_seconds) / review_count
        yield Measurement(
            f"CPU for a new min among {quota_count:,} quotas, with its API calls and a handshake",
            cpu_ms,
            "ms",
        )
