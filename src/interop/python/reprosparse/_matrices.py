"""Operations that make a sparse matrix. It is in CSC if A is, and otherwise in CSR."""

from collections.abc import Callable
from operator import index
from typing import NoReturn

from . import _core
from ._library import Layout, Sparse, factor, untracked
from ._operand import Operand
from ._untraced import untraced


def _pair(A: Sparse, B: Sparse, is_product: bool) -> tuple[Operand, Operand]:
    a = Operand.constant("A", A)
    b = a if B is A else Operand.constant("B", B)
    a.meet("B", b.library, b.parts.values)
    first, second = a.parts.shape, b.parts.shape
    if first[1] != second[0] if is_product else first != second:
        raise ValueError(f"A has the shape {first}, which does not suit B's {second}")
    return a, b


def _factors(a: Operand, b: Operand) -> tuple[_core.Matrix, _core.Matrix, int, int]:
    """A product in CSC is B^T * A^T in CSR, which is also how SciPy orders its sums."""
    if a.flip:
        return b.matrix, a.matrix, a.flip ^ b.flip, 0
    return a.matrix, b.matrix, 0, b.flip


def _triplets(A: Sparse) -> Operand:
    a = Operand.as_given("A", A)
    if a.parts.layout != "coo":
        raise TypeError("A must be in COO")
    untracked("A", a.library, A)
    return a


@untraced
def spgemm(A: Sparse, B: Sparse) -> Sparse:
    """Returns `A @ B`, with sorted indices. Where a sum is zero, the entry stays.

    On x86-64, each entry has the bits that SciPy's own product gives.
    """
    a, b = _pair(A, B, is_product=True)
    return a.result(
        a.parts.layout, lambda to: _core.spgemm(a.stream(), *_factors(a, b), to)
    ).build()


@untraced
def spadd(A: Sparse, B: Sparse, *, alpha: complex = 1, beta: complex = 1) -> Sparse:
    """Returns `alpha * A + beta * B` on the union of the patterns, with sorted indices."""
    a, b = _pair(A, B, is_product=False)
    alpha, beta = factor("alpha", alpha), factor("beta", beta)
    return a.result(
        a.parts.layout,
        lambda to: _core.spadd(a.stream(), alpha, a.matrix, beta, b.matrix, a.flip ^ b.flip, to),
    ).build()


@untraced
def assemble(A: Sparse, *, exact: bool = False) -> Sparse:
    """Returns a COO matrix in CSR, with its duplicates added in stored order.

    With `exact` each sum is rounded once, so the order of the entries does not matter.
    """
    return _triplets(A).assembled(bool(exact)).build()


class _Held:
    """The matrix that a plan last met in one role. Meeting it again takes no pass over it."""

    def __init__(self, name: str, operand: Operand) -> None:
        self.name = name
        self.operand = operand
        self.is_current = operand.watch()

    def meet(self, source: Sparse | None, read: Callable[[str, Sparse], Operand]) -> Operand:
        old = self.operand
        if source is None:
            source = old.source
        if source is old.source and old.is_shared and self.is_current():
            untracked(self.name, old.library, source)
            return old
        new = read(self.name, source)
        if new.library is not old.library or new.parts.layout != old.parts.layout:
            raise TypeError(
                f"{self.name} must be {old.library.name}'s {old.parts.layout.upper()}, as planned"
            )
        return new

    def keep(self, operand: Operand) -> None:
        """For an operand that has turned out to be valid."""
        if operand is not self.operand:
            self.is_current = operand.watch()
            self.operand = operand


class _MatrixPlan:
    def __init__(self, set_up: Callable[..., _core.Plan], *operands: Operand) -> None:
        self._set_up = set_up
        self._start(operands)
        self._layout: Layout = "csc" if operands[0].flip else "csr"
        self._sizes = lines, width, entries = _core.result_sizes(self._plan)
        self._library = operands[0].library
        self._out: _Held | None = None
        #: The result's shape.
        self.shape = (lines, width) if self._layout == "csr" else (width, lines)
        #: The entries that the result stores.
        self.nnz = entries

    def _start(self, operands: tuple[Operand, ...]) -> None:
        self._plan = self._set_up(*operands)
        self._planned = operands
        self._patterns_stay = [a.pattern_stays for a in operands]

    def _follow(self, *operands: Operand) -> None:
        """Plans again if the planned indices have moved or changed."""
        if not all(stays() for stays in self._patterns_stay):
            for name, old, new in zip("AB", self._planned, operands, strict=False):
                if new.parts.layout != "coo":
                    old.require_pattern(name, new)
            self._start(operands)

    @property
    def nbytes(self) -> int:
        """The memory that the plan holds, beside the matrices."""
        return self._plan.memory_bytes()

    def _read_out(self, name: str, out: Sparse) -> Operand:
        c = Operand.as_given(name, out, is_written=True)
        untracked(name, c.library, out)
        if c.library is not self._library or c.parts.layout != self._layout or not c.is_shared:
            raise TypeError(f"out must be {self._library.name}'s {self._layout.upper()}")
        if c.parts.shape != self.shape or len(c.parts.values) != self.nnz:
            raise ValueError(f"out must have the shape {self.shape}, and store {self.nnz} entries")
        return c

    def _write(
        self, like: Operand, out: Sparse | None, numeric: Callable[[_core.Matrix], None]
    ) -> Sparse:
        if out is None:
            c = like.allocate(self._layout, *self._sizes)
            numeric(c.matrix)
            return c.build()
        c = self._out.meet(out, self._read_out) if self._out else self._read_out("out", out)
        numeric(c.matrix)
        c.library.written(out)
        # Afresh, since an older watch would take this write for a change of arrays.
        self._out = _Held("out", c)
        return out

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be pickled or copied: plan again instead")


class _PairPlan(_MatrixPlan):
    def __init__(self, set_up: Callable[..., _core.Plan], a: Operand, b: Operand) -> None:
        super().__init__(set_up, a, b)
        self._held = _Held("A", a), _Held("B", b)

    def _compute(
        self,
        A: Sparse | None,
        B: Sparse | None,
        out: Sparse | None,
        numeric: Callable[[Operand, Operand, _core.Matrix], None],
    ) -> Sparse:
        first, second = self._held
        a, b = first.meet(A, Operand.constant), second.meet(B, Operand.constant)
        self._follow(a, b)
        result = self._write(a, out, lambda c: numeric(a, b, c))
        first.keep(a)
        second.keep(b)
        return result


class SpgemmPlan(_PairPlan):
    """Repeated products of two patterns. It keeps their arrays alive, and they must not change.

    `memory_budget` is the bytes that it may spend on going faster: by default three times those of
    A, B and the result.
    """

    def __init__(self, A: Sparse, B: Sparse, *, memory_budget: int | None = None) -> None:
        budget = None if memory_budget is None else index(memory_budget)
        if budget is not None and budget < 0:
            raise ValueError(f"memory_budget is {budget}, but must not be negative")
        super().__init__(
            lambda a, b: _core.spgemm_plan(a.stream(), *_factors(a, b), budget),
            *_pair(A, B, is_product=True),
        )

    @untraced
    def apply(
        self, A: Sparse | None = None, B: Sparse | None = None, *, out: Sparse | None = None
    ) -> Sparse:
        """Returns `A @ B`, for matrices of the planned patterns: by default the latest ones.

        `out` is an earlier result to overwrite. It is fastest to pass the same one each time.
        """

        def numeric(a: Operand, b: Operand, c: _core.Matrix) -> None:
            _core.spgemm_numeric(self._plan, a.stream(), *_factors(a, b)[:2], c)

        return self._compute(A, B, out, numeric)


class SpaddPlan(_PairPlan):
    """Repeated sums of two patterns, as `SpgemmPlan` is for products."""

    def __init__(self, A: Sparse, B: Sparse) -> None:
        super().__init__(
            lambda a, b: _core.spadd_plan(a.stream(), a.matrix, b.matrix, a.flip ^ b.flip),
            *_pair(A, B, is_product=False),
        )

    @untraced
    def apply(
        self,
        A: Sparse | None = None,
        B: Sparse | None = None,
        *,
        alpha: complex = 1,
        beta: complex = 1,
        out: Sparse | None = None,
    ) -> Sparse:
        """Returns `alpha * A + beta * B`. The arguments are as for `SpgemmPlan.apply`."""
        alpha, beta = factor("alpha", alpha), factor("beta", beta)

        def numeric(a: Operand, b: Operand, c: _core.Matrix) -> None:
            _core.spadd_numeric(self._plan, a.stream(), alpha, a.matrix, beta, b.matrix, c)

        return self._compute(A, B, out, numeric)


class AssemblyPlan(_MatrixPlan):
    """Repeated assembly of COO entries with the same rows and columns, as `assemble` does it."""

    def __init__(self, A: Sparse, *, exact: bool = False) -> None:
        super().__init__(
            lambda a: _core.assembly_plan(a.stream(), a.matrix, bool(exact)), _triplets(A)
        )

    @untraced
    def apply(self, A: Sparse | None = None, *, out: Sparse | None = None) -> Sparse:
        """Returns A in CSR, by default the planned matrix. `out` is as for `SpgemmPlan.apply`."""
        a = _triplets(self._planned[0].source if A is None else A)
        if a.library is not self._library:
            raise TypeError(f"A must be {self._library.name}'s, as planned")
        self._follow(a)
        return self._write(
            a, out, lambda c: _core.assembly_numeric(self._plan, a.stream(), a.matrix, c)
        )
