"""Sends reviews to a server, and measures them under load from wrk."""

import base64
import contextlib
import http.client
import json
import os
import ssl
import statistics
import subprocess
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from http import HTTPStatus
from pathlib import Path

from bench.processes import LOAD_CPU, Server
from bench.scenario import AdmissionResponse, BenchConfig, ReviewCase

CONNECTION_COUNT = 16
_BENCH_DIRECTORY = Path(__file__).parent


@dataclass(frozen=True)
class Timing:
    cpu_us: float  # The server's CPU time per review.
    requests_per_second: float
    p50_ms: float
    p99_ms: float
    peak_mib: float


def compute_median(timings: Sequence[Timing]) -> Timing:
    """Returns the median of each field of `timings`."""
    return Timing(*map(statistics.median, zip(*map(astuple, timings), strict=True)))


def send_review(server: Server, endpoint: str, case: ReviewCase) -> AdmissionResponse:
    """Posts the request of `case` to `endpoint` on a new connection, without verifying the certificate."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    connection = http.client.HTTPSConnection("127.0.0.1", server.port, context=context, timeout=60)
    with contextlib.closing(connection):
        connection.request("POST", endpoint, case.encode_request(), {"Content-Type": "application/json"})
        http_response = connection.getresponse()
        body = http_response.read()
    if http_response.status != HTTPStatus.OK:
        raise RuntimeError(f"{case.name}: POST {endpoint}: HTTP {http_response.status}: {body.decode()}")
    response = json.loads(body)["response"]
    return AdmissionResponse(
        allowed=response["allowed"],
        patch=base64.b64decode(response.get("patch", "")).decode(),
        warnings=response.get("warnings", []),
        message=response.get("status", {}).get("message", ""),
    )


def verify_response(server: Server, endpoint: str, case: ReviewCase) -> None:
    """Sends one review, and raises RuntimeError if `case.is_expected` rejects the response."""
    response = send_review(server, endpoint, case)
    if not case.is_expected(response):
        raise RuntimeError(f"{case.name}: unexpected response from {endpoint}: {response}")


def run_round(config: BenchConfig, server: Server, endpoint: str, case: ReviewCase) -> Timing:
    """Runs wrk against `endpoint` for `config.round_seconds`. Raises RuntimeError if a request fails."""
    body_file = config.temp_directory / "body.json"
    body_file.write_bytes(case.encode_request())
    command = [
        *("taskset", "-c", str(LOAD_CPU), "wrk", "--threads=1", f"--connections={CONNECTION_COUNT}"),
        *(f"--duration={config.round_seconds}s", "--timeout=30s", f"--script={_BENCH_DIRECTORY}/post.lua"),
        *([] if case.keep_alive else ["--header=Connection: close"]),
        *(f"https://127.0.0.1:{server.port}{endpoint}?timeout=5s", "--", str(body_file)),
    ]
    environment = {**os.environ, "OPENSSL_CONF": f"{_BENCH_DIRECTORY}/x25519.cnf"}
    start_cpu_seconds = server.get_cpu_seconds()
    output = subprocess.run(command, check=True, capture_output=True, text=True, env=environment).stdout
    cpu_seconds = server.get_cpu_seconds() - start_cpu_seconds
    summary = json.loads(output.splitlines()[-1])
    if summary["failed"] or not summary["requests"]:
        raise RuntimeError(f"{case.name}: requests failed under load:\n{output}")
    return Timing(
        cpu_us=cpu_seconds * 1e6 / summary["requests"],
        requests_per_second=summary["requests"] * 1e6 / summary["duration"],
        p50_ms=summary["p50"] / 1000,
        p99_ms=summary["p99"] / 1000,
        peak_mib=server.get_peak_mib(),
    )


def measure_interleaved(
    config: BenchConfig, case: ReviewCase, targets: Sequence[tuple[Server, str]]
) -> list[Timing]:
    """Returns the median timing of `case` for each (server, endpoint) pair in `targets`.

    Rounds alternate between the targets, so changes in machine speed affect all of them equally.
    """
    rounds = [[run_round(config, *target, case) for target in targets] for _ in range(config.round_count)]
    return [compute_median(timings) for timings in zip(*rounds, strict=True)]
