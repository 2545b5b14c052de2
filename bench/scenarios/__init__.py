"""One module for each benchmark area. A module defines one or both of these functions:

make_cases() -> Iterable[ReviewCase]
    Returns the reviews to measure over HTTPS against the echo baseline.
run_measurements(config: BenchConfig) -> Iterable[Measurement]
    Runs any other benchmarks and returns their results.
"""
