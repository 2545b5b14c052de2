"""The inputs and outputs of the modules in `bench.scenarios`."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

type JsonObject = dict[str, Any]
type ResponsePredicate = Callable[[AdmissionResponse], bool]


@dataclass(frozen=True)
class BenchConfig:
    build_directory: Path
    temp_directory: Path
    round_seconds: int  # The duration of each round of load.
    round_count: int
    is_quick: bool  # Use small inputs, for a smoke test.
    koord_manager_binary: Path | None

    @property
    def usher_binary(self) -> Path:
        return self.build_directory / "usher"


@dataclass(frozen=True)
class AdmissionResponse:
    allowed: bool
    patch: str  # The decoded JSON Patch, or empty.
    warnings: list[str]
    message: str


def is_admitted_unchanged(response: AdmissionResponse) -> bool:
    return response.allowed and not response.patch and not response.warnings


def make_patch_predicate(substring: str) -> ResponsePredicate:
    """Returns a predicate that accepts an allowed response whose patch contains `substring`."""
    return lambda response: response.allowed and substring in response.patch


@dataclass(frozen=True)
class ReviewCase:
    name: str
    endpoint: str
    request: JsonObject  # An AdmissionReview.
    is_expected: ResponsePredicate  # Checked before the case is measured.
    state: Sequence[JsonObject] = ()  # The objects in the cluster.
    flags: Sequence[str] = ()
    keep_alive: bool = True  # If false, each request opens a new connection.
    koord_manager_endpoint: str = ""  # Empty if koord-manager does not handle this review.

    def encode_request(self) -> bytes:
        return json.dumps(self.request, separators=(",", ":")).encode()


@dataclass(frozen=True)
class Measurement:
    name: str
    value: float
    unit: str
