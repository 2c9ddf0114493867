"""Triangular solves."""

from typing import TypeVar

from . import _core
from ._library import Array, Library, Sparse, destination, untracked
from ._operand import MODES, Mode, Operand, choose
from ._operator import PlannedOperator
from ._untraced import untraced

_Vectors = TypeVar("_Vectors")


def system_vectors(a: Operand, b: Array, out: Array | None) -> tuple[Library, Array, Array]:
    """Returns the library, the right-hand sides and the place for the solutions."""
    rows = a.parts.shape[0]
    library, b = a.vectors("b", b, rows)
    untracked("b", library, b)
    return library, b, destination(library, b, rows, out)


def _options(a: Operand, lower: bool, unit_diagonal: bool, mode: int) -> tuple[bool, bool, int]:
    return bool(lower) == bool(a.flip), bool(unit_diagonal), mode ^ a.flip


@untraced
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
        self._options = lower, unit_diagonal, choose("mode", mode, MODES)
        super().__init__(A)

    def _plan_under(self, change: int, a: Operand) -> _core.Plan:
        lower, unit_diagonal, mode = self._options
        options = _options(a, lower, unit_diagonal, mode ^ change)
        return _core.triangular_plan(a.stream(), a.matrix, *options)

    def _set_up(self, a: Operand) -> _core.Plan:
        self._plans = {0: self._plan_under(0, a)}
        return self._plans[0]

    @untraced
    def _apply_under(self, change: int, b: Array, out: Array | None = None) -> Array:
        if not self._is_current():
            self.update()
        if change not in self._plans:
            # On the planned indices, which are known to stay, and with the latest values.
            a = self._planned
            parts = a.parts._replace(values=self._a.parts.values)
            self._plans[change] = self._plan_under(change, Operand(a.library, a.source, parts))
        library, b, x = system_vectors(self._a, b, out)
        vectors = library.export(b), library.export(x)
        _core.triangular_apply(self._plans[change], library.stream(b), self._a.matrix, *vectors)
        return x

    def apply(self, b: _Vectors, /, *, out: _Vectors | None = None) -> _Vectors:
        """Returns x with `op(T) @ x = b`, and does not wait for a GPU. `out` may be b."""
        x: _Vectors = self._apply_under(0, b, out)
        return x
