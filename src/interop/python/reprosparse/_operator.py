"""What the plans that map vectors to vectors have in common."""

from typing import Any, NoReturn

from scipy.sparse.linalg import LinearOperator

from . import _core
from ._library import Array, Sparse, dtype_name
from ._operand import Operand


class PlannedOperator(LinearOperator):
    """A plan as a SciPy LinearOperator, whose products keep the kind of their argument."""

    def __init__(self, a: Operand, plan: _core.Plan, shape: tuple[int, int]) -> None:
        super().__init__(dtype_name(a.parts.values), shape)
        self._plan = plan
        self._hold(a)

    def _hold(self, a: Operand) -> None:
        self._a = a
        self._is_current = a.library.watch(a.source)

    def _read(self, source: Sparse) -> Operand:
        return Operand.constant("A", source)

    def update(self, A: Sparse | None = None) -> None:
        """Takes the values of A, by default of the planned matrix. The pattern must be the same."""
        a = self._read(self._a.source if A is None else A)
        if a.library is not self._a.library or a.flip != self._a.flip:
            raise TypeError(
                f"A must be {self._a.library.name}'s {self._a.parts.layout.upper()}, as planned"
            )
        self._plan.update_values(a.stream(), a.matrix)
        self._hold(a)

    @property
    def nbytes(self) -> int:
        """The memory that the plan holds, beside the matrix."""
        return self._plan.memory_bytes()

    def apply(self, x: Array, /) -> Array:
        raise NotImplementedError

    def matvec(self, x: Array) -> Array:
        """Returns `apply(x)`."""
        return self.apply(x)

    matmat = _matvec = _matmat = matvec

    def dot(self, x: Any) -> Any:
        """Returns `apply(x)` for an array, or the product with a number or another operator."""
        if isinstance(x, LinearOperator) or (
            getattr(x, "ndim", 0) == 0 and not isinstance(x, list)
        ):
            return super().dot(x)
        return self.apply(x)

    def __matmul__(self, x: Any) -> Any:
        if isinstance(x, LinearOperator):
            return super().__matmul__(x)
        return self.apply(x)

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be pickled or copied: plan again instead")
