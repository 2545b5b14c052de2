"""Prints Markdown tables, flushing each row as soon as it is measured."""

from collections.abc import Iterable

from bench.scenario import Measurement


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def print_header(*titles: str) -> None:
    print()
    print_row(*titles)
    print_row(*("---" for _ in titles))


def print_measurements(measurements: Iterable[Measurement]) -> None:
    print_header("Measure", "Value")
    for measurement in measurements:
        precision = 0 if measurement.value >= 100 else 2
        print_row(measurement.name, f"{measurement.value:,.{precision}f} {measurement.unit}")
