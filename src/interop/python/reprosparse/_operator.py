"""What the plans that map vectors to vectors have in common."""

from typing import Any, NoReturn

import numpy as np
from scipy.sparse.linalg import LinearOperator

from . import _core
from ._library import Array, Sparse, Test, dtype_name
from ._operand import CONJUGATE, TRANSPOSE, Operand
from ._untraced import untraced


class Operator(LinearOperator):
    """A SciPy LinearOperator whose products keep the kind of their argument."""

    def _apply_under(self, change: int, x: Array) -> Array:
        """Returns the product with this operator, transposed or conjugated by a mode."""
        raise NotImplementedError

    def _multiply(self, change: int, x: Array) -> Array:
        # SciPy probes an operator with arrays of integers.
        if isinstance(x, np.ndarray) and x.dtype.kind in "iu":
            x = x.astype(self.dtype)
        return self._apply_under(change, x)

    def matvec(self, x: Array) -> Array:
        """Returns the product with a vector, or with several as columns."""
        return self._multiply(0, x)

    def rmatvec(self, x: Array) -> Array:
        """The same for the conjugate transpose, which the first such call plans."""
        return self._multiply(CONJUGATE | TRANSPOSE, x)

    matmat = _matvec = _matmat = matvec
    rmatmat = _rmatvec = _rmatmat = rmatvec

    def dot(self, x: Any) -> Any:
        """Returns the product with an array, a number or another operator."""
        if isinstance(x, LinearOperator) or np.isscalar(x):
            return super().dot(x)
        return self.matvec(x)

    def __matmul__(self, x: Any) -> Any:
        return super().__matmul__(x) if isinstance(x, LinearOperator) else self.matvec(x)

    def _transpose(self) -> "Operator":
        return _Transposed(self, TRANSPOSE)

    def _adjoint(self) -> "Operator":
        return _Transposed(self, CONJUGATE | TRANSPOSE)


class _Transposed(Operator):
    def __init__(self, original: Operator, change: int) -> None:
        super().__init__(original.dtype, original.shape[::-1])
        self._original = original
        self._change = change

    def _apply_under(self, change: int, x: Array) -> Array:
        return self._original._apply_under(self._change ^ change, x)


class PlannedOperator(Operator):
    """It follows its matrix to other arrays."""

    def __init__(self, A: Sparse, transposes: bool = False) -> None:
        a = self._read(A)
        shape = a.parts.shape
        super().__init__(dtype_name(a.parts.values), shape[::-1] if transposes else shape)
        self._start(a)

    def _read(self, source: Sparse) -> Operand:
        return Operand.constant("A", source)

    def _set_up(self, a: Operand) -> _core.Plan:
        raise NotImplementedError

    @untraced
    def _start(self, a: Operand) -> None:
        self._plan = self._set_up(a)
        self._planned = a
        self._pattern_stays = a.pattern_stays
        self._hold(a)

    def _hold(self, a: Operand) -> None:
        self._a = a
        is_current, pattern_stays = a.watch(), self._pattern_stays
        if a.is_copy:
            self._is_current: Test = lambda: False
        elif a is self._planned:
            self._is_current = is_current
        else:
            self._is_current = lambda: is_current() and pattern_stays()

    def _new_values(self, a: Operand) -> None:
        self._plan.update_values(a.stream(), a.matrix)

    @untraced
    def update(self, A: Sparse | None = None) -> None:
        """Takes the values of A, by default of the planned matrix. The pattern must be the same."""
        a = self._read(self._a.source if A is None else A)
        if a.library is not self._a.library or a.flip != self._a.flip:
            raise TypeError(
                f"A must be {self._a.library.name}'s {self._a.parts.layout.upper()}, as planned"
            )
        if self._pattern_stays():
            self._new_values(a)
            self._hold(a)
        else:
            self._planned.require_pattern("A", a)
            self._start(a)

    @property
    def nbytes(self) -> int:
        """The memory that the plan holds, beside the matrix."""
        return self._plan.memory_bytes()

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"a {type(self).__name__} cannot be pickled or copied: plan again instead")
