"""Warnings on workloads, each of which simulates the admission of a pod."""

from collections.abc import Iterator

from bench.objects import NAMESPACE, add_managed_fields, make_colocation_state, make_pod, make_review
from bench.scenario import AdmissionResponse, JsonObject, ReviewCase, is_admitted_unchanged


def make_deployment(labels: dict[str, str]) -> JsonObject:
    selector_labels = {"app.kubernetes.io/name": "rollup"}
    # Admission adds these fields to a pod, so a template does not have them.
    admission_fields = ("priority", "preemptionPolicy", "tolerations")
    spec = {key: value for key, value in make_pod({})["spec"].items() if key not in admission_fields}
    template = {"metadata": {"labels": selector_labels | labels}, "spec": spec | {"restartPolicy": "Always"}}
    obj = {
        "apiVersion": "apps/v1",
        "kind": "Deployment",
        "metadata": {"name": "rollup", "namespace": NAMESPACE, "labels": selector_labels | {"team": "data"}},
        "spec": {"replicas": 3, "selector": {"matchLabels": selector_labels}, "template": template},
    }
    return add_managed_fields(obj, "kubectl")


def has_denial_warning(response: AdmissionResponse) -> bool:
    return response.allowed and any("pod.qos-priority" in warning for warning in response.warnings)


def make_cases() -> Iterator[ReviewCase]:
    for name, labels, is_expected in (
        ("validate a batch Deployment", {"workload": "batch"}, is_admitted_unchanged),
        ("warn of a Deployment's pods", {"koordinator.sh/qosClass": "BE"}, has_denial_warning),
    ):
        yield ReviewCase(
            name,
            "/validate",
            make_review("deployments", make_deployment(labels)),
            is_expected,
            make_colocation_state(),
        )
