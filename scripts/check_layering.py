"""Reports each #include in the product that violates the layering of docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path, PurePath

# A layer may include itself and the layers before it. An unlisted subdirectory belongs to its parent.
LAYERS = [
    "base",
    "json",
    "model/apimachinery",
    "model/kubernetes",
    "model/koordinator",
    "model/katalyst",
    "model/kosmos",
    "model/common",
    "cache",
    "cache/kinds",
    "admission",
    "admission/hooks",
    "admission/simulator",
    "mutators",
    "validators",
    "cluster",
    "certs",
    "controllers",
    "server",
    "offline",
    "cli",
]
# The top-level directories that a layer must not include, although they precede it.
FORBIDDEN_DIRECTORIES = {
    "validators": {"mutators"},
    "cluster": {"admission", "mutators", "validators"},
    "server": {"cluster"},
}
PRODUCT_DIRECTORIES = {layer.partition("/")[0] for layer in LAYERS}
INCLUDE_PATTERN = re.compile(r'\s*#\s*include\s*(?P<delimiter>["<])(?P<header>[^">]+)')


def find_layer(path: PurePath) -> str | None:
    """Returns the innermost layer that contains `path`, which is relative to the project root, or None."""
    if ".." in path.parts:
        return None
    return next((str(parent) for parent in path.parents if str(parent) in LAYERS), None)


def is_include_allowed(layer: str, header: PurePath) -> bool:
    header_layer = find_layer(header)
    return (
        header_layer is not None
        and LAYERS.index(header_layer) <= LAYERS.index(layer)
        and header.parts[0] not in FORBIDDEN_DIRECTORIES.get(layer, ())
    )


def find_violations(root: Path, source: PurePath) -> Iterator[str]:
    """Yields one message for each violation in `source`, which is relative to `root`."""
    layer = find_layer(source)
    if layer is None:
        yield f"{source}: directory is not in LAYERS of scripts/check_layering.py"
        return
    for line_number, line in enumerate((root / source).read_text().splitlines(), start=1):
        if not (match := INCLUDE_PATTERN.match(line)):
            continue
        header = PurePath(match["header"])
        is_project_header = match["delimiter"] == '"' or (root / header).is_file()
        if is_project_header and not is_include_allowed(layer, header):
            yield f"{source}:{line_number}: {layer}/ must not include {header}"


def main() -> int:
    root = Path(__file__).resolve().parent.parent
    violations = [
        violation
        for directory in sorted(PRODUCT_DIRECTORIES)
        for path in sorted((root / directory).rglob("*"))
        if path.suffix in {".cc", ".h"}
        for violation in find_violations(root, path.relative_to(root))
    ]
    for violation in violations:
        print(violation, file=sys.stderr)
    return 1 if violations else 0


if __name__ == "__main__":
    sys.exit(main())
