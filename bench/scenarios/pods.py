"""Pod mutation and validation."""

import copy
from collections.abc import Iterator

from bench.objects import make_colocation_state, make_pod, make_review
from bench.scenario import (
    JsonObject,
    ResponsePredicate,
    ReviewCase,
    is_admitted_unchanged,
    make_patch_predicate,
)

BATCH_LABELS = {"workload": "batch"}
is_translated = make_patch_predicate("batch-cpu")


def make_mutation_case(
    name: str,
    pod: JsonObject,
    is_expected: ResponsePredicate,
    *,
    profile_count: int = 10,
    keep_alive: bool = True,
) -> ReviewCase:
    request, state = make_review("pods", pod), make_colocation_state(profile_count)
    return ReviewCase(
        name,
        "/mutate",
        request,
        is_expected,
        state,
        keep_alive=keep_alive,
        koord_manager_endpoint="/mutate-pod",
    )


def make_admitted_batch_pod() -> JsonObject:
    class_labels = {"koordinator.sh/qosClass": "BE", "koordinator.sh/priority": "1000"}
    pod = make_pod(BATCH_LABELS | class_labels)
    pod["spec"].update(priority=5000, priorityClassName="koord-batch", schedulerName="koord-scheduler")
    quantities = {"kubernetes.io/batch-cpu": "500", "kubernetes.io/batch-memory": "1Gi"}
    for container in pod["spec"]["containers"]:
        container["resources"] = {"limits": quantities, "requests": quantities}
    return pod


def make_cases() -> Iterator[ReviewCase]:
    yield make_mutation_case("mutate a batch pod", make_pod(BATCH_LABELS), is_translated)
    yield make_mutation_case(
        "mutate it among 100 profiles", make_pod(BATCH_LABELS), is_translated, profile_count=100
    )
    yield make_mutation_case("mutate an unmatched pod", make_pod({}), is_admitted_unchanged)
    yield make_mutation_case(
        "mutate a 30-container pod", make_pod(BATCH_LABELS, container_count=30), is_translated
    )

    old_pod = make_admitted_batch_pod()
    new_pod = copy.deepcopy(old_pod)
    new_pod["metadata"]["labels"]["attempt"] = "2"
    for name, request in (
        ("a new pod", make_review("pods", old_pod)),
        ("a pod update", make_review("pods", new_pod, old_pod)),
    ):
        yield ReviewCase(
            f"validate {name}",
            "/validate",
            request,
            is_admitted_unchanged,
            make_colocation_state(),
            koord_manager_endpoint="/validate-pod",
        )

    yield make_mutation_case("a new connection", make_pod(BATCH_LABELS), is_translated, keep_alive=False)
