#!/usr/bin/env python3
"""Turns reprosparse_perf's JSON files into Markdown tables and an SVG chart.

Exits with 1 if ReproSparse failed a case or its fingerprints differ, and with 2 for a bad file.
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from report_chart import chart
from report_contests import Comparison, compare
from report_data import BadFile, Machine, load, mismatches
from report_tables import markdown


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="JSON")
    parser.add_argument("--svg", type=Path, help="write the chart of the main cases here")
    parser.add_argument("--brief", action="store_true", help="leave out the table of each matrix")
    parser.add_argument(
        "--without", action="append", default=[], metavar="VARIANT", help="ignore this peer variant"
    )
    options = parser.parse_args(arguments)
    try:
        machines = load(options.files)
        panels: list[tuple[Machine, list[Comparison]]] = [
            (machine, compare(machine, options.without)) for machine in machines
        ]
        differing = mismatches(machines)
        if options.svg:
            options.svg.write_text(chart(panels), encoding="utf-8")
    except (BadFile, OSError) as error:
        print(f"report: {error}", file=sys.stderr)
        return 2
    print(markdown(panels, differing, options.brief), end="")
    failed = any(f.is_ours for machine in machines for f in machine.failures.values())
    return 1 if differing or failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
