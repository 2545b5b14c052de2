"""Starts the servers under test on loopback, and reads their resource usage."""

import contextlib
import itertools
import json
import os
import random
import socket
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Callable, Generator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.scenario import BenchConfig, JsonObject

# With two or more CPUs, the server and the load generator run on different ones.
SERVER_CPU = min(os.sched_getaffinity(0))
LOAD_CPU = max(os.sched_getaffinity(0))

_OPENER_WITHOUT_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))

# Below Linux's ephemeral port range, of which a round without keep-alive uses thousands.
_candidate_ports = itertools.cycle(random.sample(range(10_000, 20_000), 10_000))


def find_free_port() -> int:
    while True:
        with socket.socket() as probe, contextlib.suppress(OSError):
            probe.bind(("127.0.0.1", next(_candidate_ports)))
            return int(probe.getsockname()[1])


@dataclass(frozen=True)
class Server:
    process: subprocess.Popen[bytes]
    log_file: Path
    port: int = 0
    metrics_port: int = 0

    def get_cpu_seconds(self) -> float:
        # The clock ID that clock_getcpuclockid returns on Linux. /proc has a resolution of only 10 ms.
        return time.clock_gettime((~self.process.pid << 3) | 2)

    def get_peak_mib(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def fetch_text(self, path: str) -> str:
        """Returns the body of a GET of `path` on the metrics port."""
        url = f"http://127.0.0.1:{self.metrics_port}{path}"
        with _OPENER_WITHOUT_PROXY.open(url, timeout=10) as response:
            return str(response.read().decode())

    def get_metric(self, name: str, label: str = "") -> float:
        """Returns the sum of the samples of the metric `name` whose line contains `label`."""
        lines = self.fetch_text("/metrics").splitlines()
        samples = (line for line in lines if line.startswith((f"{name}{{", f"{name} ")) and label in line)
        return sum(float(sample.rsplit(" ", 1)[1]) for sample in samples)

    def wait_until(
        self, description: str, predicate: Callable[[], object], timeout_seconds: float = 300
    ) -> None:
        """Polls until `predicate` is true. Raises RuntimeError on timeout or if the process exits."""
        deadline = time.monotonic() + timeout_seconds
        while self.process.poll() is None and time.monotonic() < deadline:
            with contextlib.suppress(OSError):
                if predicate():
                    return
            time.sleep(0.05)
        exit_code = self.process.returncode
        cause = f"timeout after {timeout_seconds} s" if exit_code is None else f"exit code {exit_code}"
        raise RuntimeError(f"{cause} while waiting for {description}:\n{self.log_file.read_text()[-2000:]}")

    def wait_for_port(self) -> None:
        def is_listening() -> bool:
            with socket.create_connection(("127.0.0.1", self.port)):
                return True

        self.wait_until(f"a listener on port {self.port}", is_listening)

    def wait_for_readiness(self) -> None:
        self.wait_until("/readyz", lambda: self.fetch_text("/readyz"))

    def wait_for_leadership(self) -> None:
        """Waits until usher holds the PodScale Lease, which it requests after its caches have synced."""
        self.wait_until("the PodScale Lease", lambda: self.get_metric("usher_podscale_leader"))


@contextlib.contextmanager
def start_process(
    command: Sequence[str | Path],
    port: int = 0,
    metrics_port: int = 0,
    *,
    pin_cpu: bool = True,
    environment: Mapping[str, str] = frozendict(),
) -> Generator[Server]:
    """Runs `command` until the context exits, on SERVER_CPU if `pin_cpu`."""
    prefix = ["taskset", "-c", str(SERVER_CPU)] if pin_cpu else []
    with tempfile.NamedTemporaryFile() as log:
        process = subprocess.Popen(
            [*prefix, *command], stdout=log, stderr=log, env={**os.environ, **environment}
        )
        try:
            yield Server(process, Path(log.name), port, metrics_port)
        finally:
            process.terminate()
            process.wait()


@contextlib.contextmanager
def start_echo(config: BenchConfig) -> Generator[Server]:
    port = find_free_port()
    with start_process([config.build_directory / "usher_echo", f"127.0.0.1:{port}"], port) as server:
        server.wait_for_port()
        yield server


@contextlib.contextmanager
def start_usher(config: BenchConfig, flags: Sequence[str], port: int = 0) -> Generator[Server]:
    """Yields a ready, single-threaded `usher serve`. `flags` must include --state or --kubeconfig."""
    port, metrics_port = port or find_free_port(), find_free_port()
    command: list[str | Path] = [
        *(config.usher_binary, "serve", "--threads=1", "--drain-time=0s"),
        *(f"--listen=127.0.0.1:{port}", f"--metrics-listen=127.0.0.1:{metrics_port}", *flags),
    ]
    with start_process(command, port, metrics_port) as server:
        server.wait_for_readiness()
        yield server


def write_state_file(config: BenchConfig, state: Sequence[JsonObject]) -> Path:
    """Writes `state` to a file for --state, and returns its path."""
    state_file = config.temp_directory / "state.json"
    state_file.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": list(state)}))
    return state_file
