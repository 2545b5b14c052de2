"""Validation of a Katalyst configuration against others of its kind, and mutation of a pod with a VPA."""

from collections.abc import Iterator

from bench import load, processes
from bench.fake_api_server import make_collection, start_fake_api_server
from bench.objects import NAMESPACE, add_managed_fields, make_pod, make_review
from bench.scenario import (
    BenchConfig,
    JsonObject,
    Measurement,
    ReviewCase,
    is_admitted_unchanged,
    make_patch_predicate,
)

GROUP = "config.katalyst.kubewharf.io"
PLURAL = "adminqosconfigurations"
PEER_COUNTS = (10, 1_000)


def make_object(api_version: str, kind: str, name: str, **fields: JsonObject) -> JsonObject:
    metadata = {"name": name, "namespace": NAMESPACE, **fields.pop("metadata", {})}
    return {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}


KCC = make_object(
    f"{GROUP}/v1alpha1",
    "KatalystCustomConfig",
    "admin-qos",
    spec={
        "targetType": {"group": GROUP, "version": "v1alpha1", "resource": PLURAL},
        "nodeLabelSelectorAllowedKeyList": [{"priority": 0, "keyList": ["pool", "zone"]}],
    },
)


def make_admin_qos_config(pool: str) -> JsonObject:
    body = {
        "reclaimedResourceConfig": {
            "enableReclaim": True,
            "reservedResourceForAllocate": {"cpu": "4", "memory": "8Gi"},
            "cpuHeadroomConfig": {"utilBasedConfig": {"enable": True, "targetReclaimedCoreUtilization": 0.6}},
        },
        "evictionConfig": {
            "cpuPressureEvictionConfig": {"enableLoadEviction": True, "loadEvictionCoolDownTime": "5m"},
            "rootfsPressureEvictionConfig": {"minimumImageFsFreeThreshold": "15%"},
        },
    }
    spec = {"nodeLabelSelector": f"pool={pool},zone in (east,west)", "config": body}
    return add_managed_fields(
        make_object(f"{GROUP}/v1alpha1", "AdminQoSConfiguration", pool, spec=spec), "kubectl"
    )


def make_config_case(peer_count: int) -> ReviewCase:
    state = [KCC, *(make_admin_qos_config(f"pool-{index}") for index in range(peer_count))]
    request = make_review(PLURAL, make_admin_qos_config("new"))
    return ReviewCase(
        f"a Katalyst config among {peer_count:,} peers", "/validate", request, is_admitted_unchanged, state
    )


def make_vpa_case() -> ReviewCase:
    workload = {"apiVersion": "apps/v1", "kind": "StatefulSet", "name": "rollup"}
    pod = make_pod({})
    pod["metadata"]["ownerReferences"] = [workload]
    annotations = {f"{feature}.katalyst.kubewharf.io/enable": "true" for feature in ("vpa", "spd")}
    spec = {"targetRef": workload}
    state = [
        make_object("apps/v1", "StatefulSet", "rollup", metadata={"annotations": annotations}),
        make_object(
            "workload.katalyst.kubewharf.io/v1alpha1", "ServiceProfileDescriptor", "rollup", spec=spec
        ),
        make_object(
            "autoscaling.katalyst.kubewharf.io/v1alpha1",
            "KatalystVerticalPodAutoscaler",
            "rollup",
            spec=spec,
            status={
                "containerResources": [{"containerName": "worker-0", "requests": {"target": {"cpu": "750m"}}}]
            },
        ),
    ]
    return ReviewCase(
        "give a pod its VPA's resources and its SPD",
        "/mutate",
        make_review("pods", pod),
        make_patch_predicate("750m"),
        state,
    )


def make_cases() -> Iterator[ReviewCase]:
    yield from map(make_config_case, PEER_COUNTS)
    yield make_vpa_case()


def run_measurements(config: BenchConfig) -> Iterator[Measurement]:
    """Measures reviews that use the write log. They run sequentially, so no API call is shared."""
    review_count = 3 if config.is_quick else 100
    crd = {
        "metadata": {"name": f"{PLURAL}.config.katalyst.kubewharf.io"},
        "spec": {"versions": [{"name": "v1alpha1", "served": True}]},
    }
    for case in map(make_config_case, PEER_COUNTS):
        with (
            start_fake_api_server(
                config.temp_directory,
                {
                    "customresourcedefinitions": make_collection([crd]),
                    "katalystcustomconfigs": make_collection([KCC]),
                    PLURAL: make_collection(case.state[1:]),
                },
            ) as api_server,
            processes.start_usher(config, [f"--kubeconfig={api_server.kubeconfig}"]) as usher,
        ):
            load.verify_response(usher, case.endpoint, case)
            start_cpu_seconds = usher.get_cpu_seconds()
            for _ in range(review_count):
                load.verify_response(usher, case.endpoint, case)
            cpu_seconds = usher.get_cpu_seconds() - start_cpu_seconds
            if api_server.request_counts["GET", PLURAL] == 0:
                raise RuntimeError(f"{case.name}: expected a LIST of {PLURAL}, got none")
            yield Measurement(
                f"CPU for {case.name}, with its API calls and a handshake",
                cpu_seconds / review_count * 1e3,
                "ms",
            )
