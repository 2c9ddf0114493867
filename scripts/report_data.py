"""Reads benchmark results."""

from __future__ import annotations

import json
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Sequence

OURS = "reprosparse"
# A variant with one of these words in its name may multiply by a copy of the matrix.
COPYING = {"copied", "optimized", "sell", "bsr", "bsrmv", "transposed"}
# A time on a CPU counts only if the case moves this many times the last-level cache.
CACHE_MULTIPLE = 4
SKIPPED = "skipped: "
MILLISECONDS = {"ns": 1e-6, "us": 1e-3, "ms": 1.0, "s": 1e3}
# Exact sums do more work than what they are set against, so they show as a cost.
EXACT = ("spmv_exact", "dot", "dots", "sum", "norm1", "norm2", "gemv_t")
FUSED = ("spmv_residual", "spmv_update", "spmv_dot")
# These have no peer, and are set against the copy bandwidth.
DIGESTS = ("fingerprint", "pattern_hash")
SWEEPS = ("sptrsv", "sptrsv_analysis", "ilu", "gauss_seidel")
SYSTEMS = ("solve", "multigrid_setup", "multigrid_update")
OPERATIONS = (
    "spmv", "bsr_spmv", "spmv_oneshot", "spmv_t", "spmm", "spmv_mixed", *FUSED,
    "spgemm", "spgemm_reuse", "jacobi", "galerkin", "transpose", "assemble",
    "spadd", "spadd_reuse", *SWEEPS, *SYSTEMS, *DIGESTS,
    "axpby", "scale", "multiply_entries", "divide_entries", "reciprocal", "norm_inf", "gemv",
    *EXACT,
)  # fmt: skip

# A matrix's name starts with its group, unless it is in the main suite.
MAIN = "suite"
SMALL = "small"
BLOCKS = "block sizes"
GROUPS = {
    "": MAIN,
    "block": BLOCKS,
    "file": "files",
    "flat": "nearly constant x",
    "small": SMALL,
    "smoothing": "aggregations",
    "tenth": "a tenth of the rows",
    "float": "float",
    "complex": "complex double",
    "cfloat": "complex float",
}


class BadFile(Exception):
    pass


@dataclass(frozen=True)
class Case:
    operation: str
    variant: str
    matrix: str
    milliseconds: float = 0.0
    counters: dict[str, float] = field(default_factory=dict)
    fingerprint: str = ""
    # The cause of a failure or a skip, or the algorithm that a peer fell back on.
    remark: str = ""

    @property
    def name(self) -> str:
        return f"{self.operation}/{self.variant}/{self.matrix}"

    @property
    def library(self) -> str:
        return self.variant.partition("_")[0]

    @property
    def is_ours(self) -> bool:
        return self.library == OURS

    @property
    def copies(self) -> bool:
        return not COPYING.isdisjoint(self.variant.split("_"))

    @property
    def shape(self) -> tuple[float | None, ...]:
        """Tells inputs of one name apart. They change with the scale, and between releases."""
        return tuple(self.counters.get(name) for name in ("rows", "entries", "products"))

    @property
    def group(self) -> str:
        return GROUPS.get(self.matrix.partition("_")[0], MAIN)

    @property
    def varies(self) -> bool:
        return self.counters.get("distinct_results", 1) > 1


@dataclass
class Machine:
    """The files of one device at one scale. A case that was run again replaces the earlier one."""

    context: dict[str, Any]
    cases: dict[str, Case] = field(default_factory=dict)
    failures: dict[str, Case] = field(default_factory=dict)
    # Variants whose format does not suit the matrix.
    skips: dict[str, Case] = field(default_factory=dict)
    # Every run of ours with the file that it came from, replaced ones included.
    history: list[tuple[str, Case]] = field(default_factory=list)
    cut_short: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        threads = self.context.get("threads")
        suffix = f", {threads} thread{'' if threads == '1' else 's'}" if threads else ""
        return f"{self.context['device']}{suffix}"

    def is_near_cache(self, case: Case) -> bool:
        """Small cases are meant to be, and a solve has a whole hierarchy to move.

        Files of releases that recorded no sizes are trusted.
        """
        if case.operation in SYSTEMS:
            return False
        least = CACHE_MULTIPLE * float(self.context.get("cache_bytes", 0))
        return case.group != SMALL and case.counters.get("moved_bytes", least) < least


def read_json(path: Path) -> tuple[Any, bool]:
    """Also reads a file whose job was killed, up to its last whole case, and says if it did."""
    text = path.read_text(encoding="utf-8")
    try:
        return json.loads(text), False
    except json.JSONDecodeError:
        end = "\n    }"
        return json.loads(text.rpartition(end)[0] + end + "]}"), True


def add_run(machine: Machine, source: str, run: dict[str, Any]) -> None:
    operation, variant, matrix = run["name"].split("/")[:3]
    if operation not in OPERATIONS:
        raise ValueError(f"unknown operation {operation}")
    for known in (machine.cases, machine.failures, machine.skips):
        known.pop(f"{operation}/{variant}/{matrix}", None)
    if run.get("error_occurred"):
        case = Case(operation, variant, matrix, remark=run["error_message"])
        (machine.skips if case.remark.startswith(SKIPPED) else machine.failures)[case.name] = case
        return
    fingerprint, _, remark = run["label"].partition(" ")
    counters = {key: value for key, value in run.items() if isinstance(value, (int, float))}
    time = run["real_time"] * MILLISECONDS[run["time_unit"]]
    case = Case(operation, variant, matrix, time, counters, fingerprint, remark)
    machine.cases[case.name] = case
    if case.is_ours:
        machine.history.append((source, case))


def load(paths: Sequence[Path]) -> list[Machine]:
    machines: dict[tuple[Any, ...], Machine] = {}
    for path in paths:
        try:
            data, cut_short = read_json(path)
            context = data["context"]
            key = (context["device"], context["backend"], context.get("threads"), context["scale"])
            machine = machines.setdefault(key, Machine(context))
            machine.context = {**context, **machine.context}
            if cut_short:
                machine.cut_short.append(path.name)
            for run in data["benchmarks"]:
                if run.get("run_type") != "aggregate":
                    add_run(machine, path.name, run)
        except (ValueError, KeyError, TypeError) as error:
            raise BadFile(f"{path} is not the output of reprosparse_perf ({error!r})") from error
    return list(machines.values())


def results_by_input(machines: Sequence[Machine]) -> dict[tuple[Any, ...], list[tuple[str, Case]]]:
    """Our results, by what was computed."""
    results: dict[tuple[Any, ...], list[tuple[str, Case]]] = defaultdict(list)
    for machine in machines:
        for source, case in machine.history:
            results[(case.name, *case.shape)].append((f"{machine.title} ({source})", case))
    return results


def mismatches(machines: Sequence[Machine]) -> list[list[tuple[str, Case]]]:
    return [
        results
        for results in results_by_input(machines).values()
        if len({case.fingerprint for _, case in results}) > 1
    ]
