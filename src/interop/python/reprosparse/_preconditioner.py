"""Preconditioners."""

from typing import Any, Literal, TypeAlias, TypeVar

from . import _core
from ._library import Array, Sparse, library_of
from ._operand import Operand, choose
from ._operator import PlannedOperator
from ._triangular import system_vectors
from ._untraced import untraced

_Vectors = TypeVar("_Vectors")
Method: TypeAlias = Literal["multigrid", "jacobi", "chebyshev", "gauss_seidel", "ilu"]

_ARRAYS = ("coordinates", "near_null_space")
#: Each method's constant in reprosparse.h, and its options.
_METHODS: dict[str, tuple[int, tuple[str, ...]]] = {
    "multigrid": (
        0,
        ("degree", "unknowns_per_node", "strength_threshold", "single_precision", *_ARRAYS),
    ),
    "jacobi": (1, ()),
    "chebyshev": (2, ("degree",)),
    "gauss_seidel": (3, ("colours",)),
    "ilu": (4, ("level", "colours", "symmetric")),
}


class Preconditioner(PlannedOperator):
    """An approximate inverse of A: `M @ b`. It is a SciPy LinearOperator, and `solve` takes it.

    It keeps A's arrays alive and reads them, or a copy of them unless A is in CSR. After the values
    change, `update` sets it up for them; multigrid then keeps its prolongators.

    Args:
        method: "multigrid", "jacobi", "chebyshev", "gauss_seidel" or "ilu".
        degree: Of Chebyshev's polynomial (3) or of multigrid's smoother (2).
        colours: Gauss-Seidel and ILU take the rows by colours, which is faster on a GPU.
        level: The k of ILU(k) (0).
        symmetric: The form of ILU that CG can use.
        coordinates: For multigrid on elasticity: a row for each node.
        near_null_space: Or else, columns that A maps to nearly 0.
        unknowns_per_node: For multigrid, if there are no coordinates (1).
        strength_threshold: A coupling below this fraction of its row's strongest is weak (0.15).
        single_precision: Multigrid keeps its matrices in float32 (True).
    """

    def __init__(self, A: Sparse, method: Method = "multigrid", **options: Any) -> None:
        self._method, known = choose("method", method, _METHODS)
        if unknown := sorted(options.keys() - known):
            listed = ", ".join(known) or "none"
            raise TypeError(f"{method} has no option {unknown[0]}; it has: {listed}")
        self._options = {name: option for name, option in options.items() if option is not None}
        super().__init__(A)

    def _read(self, source: Sparse) -> Operand:
        return Operand.constant("A", source).by_rows()

    def _set_up(self, a: Operand) -> _core.Plan:
        keywords: dict[str, object] = {}
        for name, option in self._options.items():
            if name in _ARRAYS:
                library = library_of(name, option)
                option = library.readable(name, option)
                a.meet(name, library, option)
                option = library.export(option)
            keywords[name] = int(option) if isinstance(option, bool) else option
        return _core.preconditioner(a.stream(), a.matrix, self._method, keywords)

    def _hold(self, a: Operand) -> None:
        self._a = a
        tests = self._pattern_stays, a.pattern_stays, a.library.keeps_values(a.parts)
        # A may go on to other arrays, and this then lags behind it.
        self._is_current = lambda: all(test() for test in tests)

    def _checked_plan(self) -> _core.Plan:
        if not self._is_current():
            self.update()
        return self._plan

    def _apply_under(self, change: int, b: Array) -> Array:
        if change != 0:
            raise NotImplementedError("a Preconditioner has no transpose: set one up for A's")
        return self.apply(b)

    @untraced
    def apply(self, b: _Vectors, /, *, out: _Vectors | None = None) -> _Vectors:
        """Returns about `inv(A) @ b`, for one vector or several, and does not wait for a GPU."""
        library, b, x = system_vectors(self._a, b, out)
        _core.precondition(
            self._checked_plan(), library.stream(b), library.export(b), library.export(x)
        )
        result: _Vectors = x
        return result
