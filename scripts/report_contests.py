"""Which of our cases meet which others, and on which matrices a mean is taken."""

from __future__ import annotations

import statistics
from collections import defaultdict
from dataclasses import dataclass, field
from enum import Enum
from typing import Callable, Iterable, Sequence

from report_data import BLOCKS, EXACT, FUSED, GROUPS, MAIN, OPERATIONS, OURS, Case, Machine

Choice = Callable[[Case], bool]

# Parts of the main suite that get rows of their own.
UNSTRUCTURED = "unstructured and real"
COUPLED = "3+ unknowns a node"
SUBSETS: dict[str, Choice] = {
    UNSTRUCTURED: lambda case: case.matrix.partition("_")[0] in ("tet", "geometric", "tiled"),
    COUPLED: lambda case: case.counters.get("unknowns", 1) >= 3,
}
ALL_GROUPS = tuple(GROUPS.values())


class Measure(Enum):
    """A table of the summary, by its caption."""

    PEERS = "Speed-up over the fastest peer on each matrix:"
    OWN = "Speed-up over our own `spmv` in double precision, our separate steps, or our set-up:"
    COST = "Time of exact sums, over that of our ordered `spmv` or of the peer's rounded sum:"

    def show(self, speed_up: float) -> str:
        return f"{1 / speed_up if self is Measure.COST else speed_up:.2f}x"


@dataclass(frozen=True)
class Contest:
    """On each matrix, the fastest of `ours` meets the fastest of `rivals`."""

    operation: str
    rule: str
    ours: Choice
    rivals: Choice
    measure: Measure = Measure.PEERS
    groups: Sequence[str] = ALL_GROUPS


ANY_FORMAT = "any format"


def variant(operation: str, name: str = OURS) -> Choice:
    return lambda case: (case.operation, case.variant) == (operation, name)


def all_ours(*operations: str) -> Choice:
    return lambda case: case.operation in operations and case.is_ours


def peers(*operations: str, copying: bool = True) -> Choice:
    return lambda c: c.operation in operations and not c.is_ours and (copying or not c.copies)


def contests(operation: str) -> list[Contest]:
    ours = variant(operation)
    if operation == "spmv_exact":
        return [Contest(operation, "", ours, variant("spmv"), Measure.COST)]
    if operation == "spmv_mixed":
        return [Contest(operation, "", ours, variant("spmv"), Measure.OWN)]
    if operation == "multigrid_setup":
        return []
    if operation == "multigrid_update":
        return [Contest(operation, "", ours, variant("multigrid_setup"), Measure.OWN)]
    if operation in FUSED:
        return [Contest(operation, "", ours, variant(operation, f"{OURS}_unfused"), Measure.OWN)]
    if operation in EXACT:
        return [Contest(operation, "", ours, peers(operation), Measure.COST)]
    if operation == "bsr_spmv":
        groups = (COUPLED, BLOCKS)
        rivals = peers("spmv", operation)
        return [
            Contest("spmv", "our CSR against any format", variant("spmv"), rivals, groups=groups),
            Contest("spmv", "our BSR against any format", ours, rivals, groups=groups),
        ]
    if operation in ("sptrsv", "gauss_seidel"):
        # The fastest peers always copy the matrix.
        return [
            Contest(operation, "values in place", ours, peers(operation)),
            Contest(operation, "values copied", variant(operation, f"{OURS}_copied"), peers(operation)),
        ]
    has_subset = operation in ("spmv", "spgemm", "spgemm_reuse")
    wanted = (*ALL_GROUPS, UNSTRUCTURED) if has_subset else ALL_GROUPS
    if operation not in ("spmv", "spmv_t", "spmm"):
        return [Contest(operation, "", ours, peers(operation), groups=wanted)]
    alike = (operation, "bsr_spmv") if operation == "spmv" else (operation,)
    on_csr = peers(operation, copying=False)
    return [
        Contest(operation, "on the caller's CSR", ours, on_csr, groups=wanted),
        Contest(operation, ANY_FORMAT, all_ours(*alike), peers(*alike), groups=wanted),
    ]


@dataclass(frozen=True)
class Pair:
    ours: Case
    other: Case

    @property
    def speed_up(self) -> float:
        return self.other.milliseconds / self.ours.milliseconds


@dataclass
class Comparison:
    """One row of the summary: one contest, on one group of matrices."""

    contest: Contest
    group: str
    # False if the rule lets peers copy the matrix, but none that does was run.
    is_fair: bool
    pairs: list[Pair] = field(default_factory=list)
    # Our cases that no rival finished.
    alone: list[Case] = field(default_factory=list)
    # Those on which the library that is fastest most often failed. They would flatter the mean.
    apart: list[Pair] = field(default_factory=list)
    near_cache: list[Pair] = field(default_factory=list)

    @property
    def title(self) -> str:
        name = ", ".join(filter(None, (self.contest.operation, self.contest.rule)))
        return name if self.is_fair else f"{name} (no peer copied)"

    @property
    def is_subset(self) -> bool:
        return self.group in SUBSETS

    @property
    def repeats_cases(self) -> bool:
        """Whether the main suite's row of the same contest has all of its cases."""
        return self.is_subset and MAIN in self.contest.groups

    @property
    def mean(self) -> float:
        return statistics.geometric_mean(pair.speed_up for pair in self.pairs)

    @property
    def worst(self) -> Pair:
        return min(self.pairs, key=lambda pair: pair.speed_up)


def by_matrix(cases: Iterable[Case], choice: Choice) -> dict[str, list[Case]]:
    found: dict[str, list[Case]] = defaultdict(list)
    for case in filter(choice, cases):
        found[case.matrix].append(case)
    return found


def fastest(cases: Iterable[Case]) -> Case:
    return min(cases, key=lambda case: case.milliseconds)


def set_apart(row: Comparison, failures: Sequence[Case], finished: Sequence[Case]) -> None:
    best = statistics.mode(pair.other.library for pair in row.pairs)

    def matrices(cases: Sequence[Case]) -> set[str]:
        return {case.matrix for case in cases if case.library == best}

    failed = matrices(failures) - matrices(finished)
    row.apart = [pair for pair in row.pairs if pair.ours.matrix in failed]
    row.pairs = [pair for pair in row.pairs if pair.ours.matrix not in failed]


def hold(contest: Contest, group: str, machine: Machine, without: Sequence[str]) -> Comparison:
    def is_member(case: Case) -> bool:
        if group in SUBSETS:
            return case.group == MAIN and SUBSETS[group](case)
        return case.group == group

    def is_rival(case: Case) -> bool:
        return contest.rivals(case) and case.variant not in without

    members = list(filter(is_member, machine.cases.values()))
    rivals = list(filter(is_rival, members))
    is_fair = ANY_FORMAT not in contest.rule or any(case.copies for case in rivals)
    row = Comparison(contest, group, is_fair)
    if contest.rule == ANY_FORMAT and not is_fair:
        # With no copy on either side, it would repeat the contest on the caller's CSR.
        if not any(c.copies or c.operation == "bsr_spmv" for c in members if contest.ours(c)):
            return row
    for matrix, cases in by_matrix(members, contest.ours).items():
        ours = fastest(cases)
        others = [case for case in rivals if (case.matrix, case.shape) == (matrix, ours.shape)]
        if not others:
            row.alone.append(ours)
        elif machine.is_near_cache(ours):
            row.near_cache.append(Pair(ours, fastest(others)))
        else:
            row.pairs.append(Pair(ours, fastest(others)))
    if row.pairs:
        set_apart(row, list(filter(is_rival, machine.failures.values())), rivals)
    return row


def compare(machine: Machine, without: Sequence[str] = ()) -> list[Comparison]:
    rows = [
        hold(contest, group, machine, without)
        for group in (MAIN, *SUBSETS, *ALL_GROUPS[1:])
        for operation in OPERATIONS
        for contest in contests(operation)
        if group in contest.groups
    ]
    return [row for row in rows if row.pairs or row.alone or row.apart or row.near_cache]
