#!/usr/bin/env python3
"""Lists the entry points of an installed Kokkos Kernels, and fails on one that the hooks miss.

Usage: entry_points.py SHADOW_FOLDER INCLUDE_FOLDER...

entry_points.tsv has a line for each function and class:

signatures  the most definitions that a supported release has
fate        taken or reported; internal, if it only serves a reported call; unseen, if its bits may
            vary but it cannot be reported; or harmless
through     the name by which the hooks catch it, if not its own
"""

import csv
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Optional

ROOT = Path(__file__).resolve().parents[2]
HOOKS = ROOT / "src/interop/kokkos_kernels/include"
PUBLIC = re.compile(r"(Kokkos(?:Blas|Sparse|Graph))(?:::Experimental)?")
# These have an overload in front of them, which Shadows.cmake cannot redirect.
UNREDIRECTED = {"KokkosGraph_color_d1_spec.hpp", "KokkosSparse_bspgemm_numeric_spec.hpp"}


def definitions(text: str) -> Iterator[tuple[str, str]]:
    """Yields the namespace and name of each function and class that stands directly in one."""
    text = re.sub(r'//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\])*"|\'\\?.\'', " ", text, flags=re.DOTALL)
    text = re.sub(r"^\s*#(?:.*\\\n)*.*", "", text, flags=re.MULTILINE)
    # A namespace's name, or None for any other block.
    blocks: list[Optional[str]] = []
    for head, end in re.findall(r"([^{};]*)([{};])", text):
        if end == "}":
            del blocks[-1:]
        elif end == "{":
            space = re.search(r"\bnamespace\s*([\w:]*)\s*$", head)
            while (bare := re.sub(r"<[^<>]*>|\[\[.*?\]\]", " ", head, flags=re.DOTALL)) != head:
                head = bare
            name = re.search(r"\b(?:struct|class)\s+(\w+)|(?<![\w:])(\w+)\s*\(", head)
            if name and not space and None not in blocks and "enum" not in head.split():
                yield "::".join(filter(None, blocks)), name[1] or name[2]
            blocks.append(space[1] if space else None)


def entry_points(headers: list[Path]) -> Counter[str]:
    found: Counter[str] = Counter()
    for header in headers:
        for space, name in definitions(header.read_text()):
            if public := PUBLIC.fullmatch(space):
                found[f"{public[1]}::{name}"] += 1
    return found


def problems(shadows: Path, folders: list[Path]) -> list[str]:
    headers = [
        header
        for folder in folders
        for library in ("Blas", "Sparse", "Graph")
        for header in folder.glob(f"Kokkos{library}*.hpp")
    ]
    hooks = "".join(file.read_text() for top in (HOOKS, shadows) for file in top.rglob("*.hpp"))
    manual = (ROOT / "docs/switching.md").read_text()
    with open(Path(__file__).with_suffix(".tsv"), newline="") as table:
        known = {row["name"]: row for row in csv.DictReader(table, delimiter="\t")}

    found = entry_points(headers)
    print(f"{len(found)} entry points with {sum(found.values())} signatures")
    lines = [] if "KokkosSparse::spmv" in found else ["these folders hold no Kokkos Kernels"]
    for name, signatures in sorted(found.items()):
        row = known.get(name)
        if row is None:
            lines.append(f"{name} is neither covered, reported nor known to be harmless")
            continue
        if signatures > int(row["signatures"]):
            lines.append(f"{name} has {signatures} signatures, and {row['signatures']} are known")
        short = name.split("::")[1]
        caught = short if row["through"] == "-" else row["through"]
        declaration = rf"(DISPATCHED\(|IN_KERNELS\(\S+ |^struct |^[\w:<>]+ |^){caught}[(,<]"
        is_caught = row["fate"] in ("taken", "reported", "internal")
        if is_caught and not re.search(declaration, hooks, re.MULTILINE):
            lines.append(f"{name} should be {row['fate']}, but no hook declares {caught}")
        if row["fate"] not in ("harmless", "internal") and f"`{short}`" not in manual:
            lines.append(f"{name} is missing from docs/switching.md")
    for header in headers:
        is_redirected = (shadows / "redirected" / header.name).exists()
        has_vendors = re.search(r",\s*bool\s+eti_spec_avail\s*=", header.read_text())
        if has_vendors and not is_redirected and header.name not in UNREDIRECTED:
            lines.append(f"the structs of {header.name} are not redirected")
    return lines


if __name__ == "__main__":
    sys.exit("\n".join(problems(Path(sys.argv[1]), list(map(Path, sys.argv[2:])))) or 0)
