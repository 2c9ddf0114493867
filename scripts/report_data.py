"""Reads benchmark results, and sets each of ours against the fastest peer."""

from __future__ import annotations

import json
import statistics
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Sequence

OURS = "reprosparse"
COPIED = "reprosparse_copied"
MILLISECONDS = {"ns": 1e-6, "us": 1e-3, "ms": 1.0, "s": 1e3}
# Exact sums do more work than what they are set against, so they show as a cost.
EXACT = ("spmv_exact", "dot", "dots", "sum", "norm1", "norm2", "gemv_t")
OPERATIONS = (
    "spmv", "spmv_oneshot", "spmv_t", "spmm", "spgemm", "spgemm_reuse", "spadd", "spadd_reuse",
    "axpby", "scale", "multiply_entries", "divide_entries", "reciprocal", "norm_inf", "gemv",
    *EXACT,
)  # fmt: skip

# A matrix's name starts with its group, unless it is in the main suite.
MAIN = "suite"
GROUPS = {
    "": MAIN,
    "file": "files",
    "flat": "nearly constant x",
    "small": "small",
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
    # The cause of a failure, or the algorithm that a peer fell back on.
    remark: str = ""

    @property
    def name(self) -> str:
        return f"{self.operation}/{self.variant}/{self.matrix}"

    @property
    def library(self) -> str:
        return self.variant.partition("_")[0]

    @property
    def is_ours(self) -> bool:
        return self.variant in (OURS, COPIED)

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
    # Every run of ours with the file that it came from, replaced ones included.
    history: list[tuple[str, Case]] = field(default_factory=list)
    cut_short: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        threads = self.context.get("threads")
        suffix = f", {threads} thread{'' if threads == '1' else 's'}" if threads else ""
        return f"{self.context['device']}{suffix}"


@dataclass(frozen=True)
class Pair:
    ours: Case
    other: Case

    @property
    def speed_up(self) -> float:
        return self.other.milliseconds / self.ours.milliseconds


@dataclass
class Comparison:
    """One row of the summary: one operation of ours, on one group of matrices."""

    operation: str
    variant: str
    group: str
    pairs: list[Pair] = field(default_factory=list)
    # Our cases that no peer finished.
    alone: list[Case] = field(default_factory=list)
    # Those on which the library that is fastest most often failed. They would flatter the mean.
    apart: list[Pair] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.operation + (", values copied" if self.variant == COPIED else "")

    @property
    def is_exact(self) -> bool:
        return self.operation in EXACT

    @property
    def mean(self) -> float:
        return statistics.geometric_mean(pair.speed_up for pair in self.pairs)

    @property
    def worst(self) -> Pair:
        return min(self.pairs, key=lambda pair: pair.speed_up)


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
    if run.get("error_occurred"):
        case = Case(operation, variant, matrix, remark=run["error_message"])
        machine.cases.pop(case.name, None)
        machine.failures[case.name] = case
        return
    fingerprint, _, remark = run["label"].partition(" ")
    counters = {key: value for key, value in run.items() if isinstance(value, (int, float))}
    time = run["real_time"] * MILLISECONDS[run["time_unit"]]
    case = Case(operation, variant, matrix, time, counters, fingerprint, remark)
    machine.failures.pop(case.name, None)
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
            if cut_short:
                machine.cut_short.append(path.name)
            for run in data["benchmarks"]:
                if run.get("run_type") != "aggregate":
                    add_run(machine, path.name, run)
        except (ValueError, KeyError, TypeError) as error:
            raise BadFile(f"{path} is not the output of reprosparse_perf ({error!r})") from error
    return list(machines.values())


def rivals(ours: Case, machine: Machine, peers: list[Case]) -> list[Case]:
    if ours.operation == "spmv_exact":
        ordered = machine.cases.get(f"spmv/{OURS}/{ours.matrix}")
        return [ordered] if ordered else []
    # MKL's optimised form copies the values, so it meets our plans that do. There is no such plan
    # for multivectors.
    if ours.variant == OURS and ours.operation != "spmm":
        return [peer for peer in peers if peer.variant != "mkl_optimized"]
    return peers


def set_apart(row: Comparison, machine: Machine) -> None:
    best = statistics.mode(pair.other.library for pair in row.pairs)

    def matrices(cases: dict[str, Case]) -> set[str]:
        wanted = (row.operation, best)
        return {case.matrix for case in cases.values() if (case.operation, case.library) == wanted}

    failed = matrices(machine.failures) - matrices(machine.cases)
    row.apart = [pair for pair in row.pairs if pair.ours.matrix in failed]
    row.pairs = [pair for pair in row.pairs if pair.ours.matrix not in failed]


def compare(machine: Machine, without: Sequence[str] = ()) -> list[Comparison]:
    peers: dict[tuple[str, str], list[Case]] = defaultdict(list)
    for case in machine.cases.values():
        if not case.is_ours and case.variant not in without:
            peers[case.operation, case.matrix].append(case)
    rows: dict[tuple[str, str, str], Comparison] = {}
    for case in machine.cases.values():
        if case.is_ours:
            key = (case.operation, case.variant, case.group)
            row = rows.setdefault(key, Comparison(*key))
            others = rivals(case, machine, peers[case.operation, case.matrix])
            if others:
                row.pairs.append(Pair(case, min(others, key=lambda other: other.milliseconds)))
            else:
                row.alone.append(case)
    for row in rows.values():
        if row.pairs:
            set_apart(row, machine)
    groups = list(GROUPS.values())
    return sorted(
        rows.values(),
        key=lambda row: (groups.index(row.group), OPERATIONS.index(row.operation), row.variant),
    )


def results_by_input(machines: Sequence[Machine]) -> dict[tuple[Any, ...], list[tuple[str, Case]]]:
    """Our results, by what was computed. A name's matrix changes with the scale."""
    results: dict[tuple[Any, ...], list[tuple[str, Case]]] = defaultdict(list)
    for machine in machines:
        for source, case in machine.history:
            sizes = (case.counters.get(name) for name in ("rows", "entries", "products"))
            results[(case.name, *sizes)].append((f"{machine.title} ({source})", case))
    return results


def mismatches(machines: Sequence[Machine]) -> list[list[tuple[str, Case]]]:
    return [
        results
        for results in results_by_input(machines).values()
        if len({case.fingerprint for _, case in results}) > 1
    ]
