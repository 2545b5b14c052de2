"""Measures usher beside a bare TLS echo on the same server code, and prints Markdown tables."""

import argparse
import importlib
import pkgutil
import tempfile
from collections.abc import Iterable
from pathlib import Path

from bench import comparison, load, processes, scenarios
from bench.scenario import BenchConfig, ReviewCase
from bench.tables import print_header, print_measurements, print_row

AREAS = [module.name for module in pkgutil.iter_modules(scenarios.__path__)]


def measure_reviews(config: BenchConfig, cases: Iterable[ReviewCase]) -> None:
    """Prints one table row for each of `cases`, comparing usher with the echo server."""
    print_header(
        "Review",
        "KB",
        "Echo, µs",
        "usher, µs",
        "Ratio",
        "Per second",
        "p50, ms",
        "p99, ms",
        "Peak MiB (echo)",
    )
    for case in cases:
        flags = [f"--state={processes.write_state_file(config, case.state)}", *case.flags]
        with processes.start_echo(config) as echo, processes.start_usher(config, flags) as usher:
            load.verify_response(usher, case.endpoint, case)
            baseline, timing = load.measure_interleaved(config, case, [(echo, "/"), (usher, case.endpoint)])
        print_row(
            case.name,
            f"{len(case.encode_request()) / 1000:.1f}",
            f"{baseline.cpu_us:.1f}",
            f"{timing.cpu_us:.1f}",
            f"{timing.cpu_us / baseline.cpu_us:.2f}",
            f"{timing.requests_per_second:,.0f}",
            f"{timing.p50_ms:.2f}",
            f"{timing.p99_ms:.2f}",
            f"{timing.peak_mib:.0f} ({baseline.peak_mib:.0f})",
        )


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("areas", nargs="*", metavar="AREA", help=f"any of {', '.join(AREAS)}; default: all")
    parser.add_argument("-k", default="", metavar="TEXT", help="run only reviews whose name contains TEXT")
    parser.add_argument("--seconds", type=int, default=1, help="duration of each round of load")
    parser.add_argument("--rounds", type=int, default=3, help="number of rounds; the median is reported")
    parser.add_argument("--quick", action="store_true", help="smoke test with one round and small inputs")
    parser.add_argument("--koord-manager", type=Path, metavar="BINARY", help="compare usher with BINARY")
    parser.add_argument("--build", type=Path, default=Path("build/release"), help="the build directory")
    args = parser.parse_args()
    if unknown_areas := set(args.areas) - set(AREAS):
        parser.error(f"unknown area {min(unknown_areas)!r}: must be one of {', '.join(AREAS)}")
    return args


def main() -> None:
    args = parse_arguments()
    modules = [importlib.import_module(f"{scenarios.__name__}.{area}") for area in args.areas or AREAS]
    all_cases = [*module.make_cases() for module in modules if hasattr(module, "make_cases")]
    cases = [case for case in all_cases if args.k in case.name]
    with tempfile.TemporaryDirectory(prefix="usher-bench-") as temp_directory:
        config = BenchConfig(
            build_directory=args.build.resolve(),
            temp_directory=Path(temp_directory),
            round_seconds=args.seconds,
            round_count=1 if args.quick else args.rounds,
            is_quick=args.quick,
            koord_manager_binary=args.koord_manager,
        )
        if args.koord_manager:
            comparison.run_comparison(config, cases, measure_cluster=not args.k)
            return
        if cases:
            measure_reviews(config, cases)
        runners = [module.run_measurements for module in modules if hasattr(module, "run_measurements")]
        if runners and not args.k:
            print_measurements(result for run_measurements in runners for result in run_measurements(config))


main()
