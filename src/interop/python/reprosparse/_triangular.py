"""Triangular solves."""

from typing import TypeVar

from . import _core
from ._library import Array, Library, Sparse, destination, untracked
from ._operand import CONJUGATE, MODES, TRANSPOSE, Mode, Operand, choose
from ._operator import PlannedOperator

_Vectors = TypeVar("_Vectors")


def system_vectors(a: Operand, b: Array, out: Array | None) -> tuple[Library, Array, Array]:
    """Returns the library, the right-hand sides and the place for the solutions."""
    rows = a.parts.shape[0]
    library, b = a.vectors("b", b, rows)
    untracked("b", library, b)
    return library, b, destination(library, b, rows, out)


def _options(a: Operand, lower: bool, unit_diagonal: bool, mode: int) -> tuple[bool, bool, int]:
    return bool(lower) == bool(a.flip), bool(unit_diagonal), mode ^ a.flip


def solve_triangular(
    A: Sparse,
    b: _Vectors,
    *,
    lower: bool = True,
    unit_diagonal: bool = False,
    mode: Mode = "N",
    out: _Vectors | None = None,
) -> _Vectors:
    """Returns x with `op(T) @ x = b`, where T is a triangle of A. Its other entries are ignored.

    Args:
        b: A vector, or several as columns.
        lower: Which triangle of A itself, before `mode` applies.
        unit_diagonal: Take ones for the diagonal. Otherwise a missing or zero entry is an error.
        mode: As for `spmv`.
        out: Where the result goes. It may be b.
    """
    a = Operand.constant("A", A)
    options = _options(a, lower, unit_diagonal, choose("mode", mode, MODES))
    library, b, x = system_vectors(a, b, out)
    _core.triangular_solve(
        library.stream(b), a.matrix, library.export(b), library.export(x), *options
    )
    result: _Vectors = x
    return result


class TriangularPlan(PlannedOperator):
    """Repeated solves with a triangle of A: `plan @ b`. It is the inverse, as a LinearOperator.

    The options are those of `solve_triangular`, and it holds A as `SpmvPlan` does.
    """

    def __init__(
        self, A: Sparse, *, lower: bool = True, unit_diagonal: bool = False, mode: Mode = "N"
    ) -> None:
        a = self._read(A)
        self._options = _options(a, lower, unit_diagonal, choose("mode", mode, MODES))
        self._adjoint_plan: _core.Plan | None = None
        plan = _core.triangular_plan(a.stream(), a.matrix, *self._options)
        super().__init__(a, plan, a.parts.shape)

    def _solve(self, plan: _core.Plan, b: Array, out: Array | None) -> Array:
        library, b, x = system_vectors(self._a, b, out)
        _core.triangular_apply(
            plan, library.stream(b), self._a.matrix, library.export(b), library.export(x)
        )
        return x

    def apply(self, b: _Vectors, /, *, out: _Vectors | None = None) -> _Vectors:
        """Returns x with `op(T) @ x = b`, and does not wait for a GPU. `out` may be b."""
        if not self._is_current():
            self.update()
        x: _Vectors = self._solve(self._plan, b, out)
        return x

    def rmatvec(self, b: _Vectors) -> _Vectors:
        """Solves with the conjugate transpose, which the first such call plans."""
        if not self._is_current():
            self.update()
        if self._adjoint_plan is None:
            upper, unit_diagonal, mode = self._options
            self._adjoint_plan = _core.triangular_plan(
                self._a.stream(), self._a.matrix, upper, unit_diagonal, mode ^ CONJUGATE ^ TRANSPOSE
            )
        x: _Vectors = self._solve(self._adjoint_plan, b, None)
        return x

    rmatmat = _rmatvec = _rmatmat = rmatvec
