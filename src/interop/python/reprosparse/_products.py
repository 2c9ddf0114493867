"""Products of a sparse matrix and dense vectors."""

from functools import partial
from operator import index
from typing import Any, TypeVar

from . import _core
from ._library import Array, Kernel, Sparse, destination, factor, library_of, untracked
from ._operand import MODES, TRANSPOSE, Mode, Operand, choose
from ._operator import PlannedOperator
from ._untraced import untraced

_Vectors = TypeVar("_Vectors")
_NUMBERS = {int, float, complex}


def _without_plan(mode: int, exact: bool) -> Kernel:
    return lambda stream, a, alpha, x, beta, y: _core.spmv(
        stream, a, alpha, x, beta, y, mode, exact
    )


class Product:
    """op(A), with the kernel that multiplies by it."""

    #: Whether the kernel ignores the values that it is given, for a copy of those of `a`.
    copies = False

    def __init__(self, a: Operand, mode: int, exact: bool, kernel: Kernel | None = None) -> None:
        self.a = a
        self.mode = mode
        self.exact = exact
        self.rows, self.cols = a.parts.shape[::-1] if mode & TRANSPOSE else a.parts.shape
        self.kernel = kernel or _without_plan(mode ^ a.flip, exact)

    def under(self, change: int) -> "Product":
        """Returns this product, transposed or conjugated by a mode."""
        return Product(self.a, self.mode ^ change, self.exact)

    def multiply(
        self, x: Array, alpha: complex, beta: complex, out: Array | None, values: Array | None
    ) -> Array:
        a = self.a
        library, x = a.vectors("x", x, self.cols)
        alpha, beta = factor("alpha", alpha), factor("beta", beta)
        if out is None and beta != 0:
            raise ValueError("beta multiplies out, so out must be given")
        matrix = a.matrix
        if values is not None:
            if library_of("values", values) is not a.library:
                raise TypeError(f"values must be {a.library.name}'s, like A")
            values = a.library.contiguous("values", values)
            matrix = matrix.with_values(a.library.export(values))
        if library.tracks(x) or a.library.tracks(a.source if values is None else values):
            if out is not None or not library.differentiates:
                untracked("x", library, x)
                untracked("A", a.library, a.source if values is None else values)
            from ._autograd import tracked_product

            return tracked_product(self, values, x, alpha)
        y = destination(library, x, self.rows, out)
        export = library.export
        self.kernel(library.stream(x), matrix, alpha, export(x), beta, export(y))
        return y


class _PlannedProduct(Product):
    """It plans its other modes when they are first needed."""

    def __init__(self, a: Operand, mode: int, exact: bool, copies: bool, vectors: int) -> None:
        self.plan = _core.spmv_plan(a.stream(), a.matrix, mode ^ a.flip, exact, copies, vectors)
        super().__init__(a, mode, exact, partial(_core.spmv_apply, self.plan))
        self.copies = copies
        self.vectors = vectors
        self.others: dict[int, _PlannedProduct] = {}
        self._own_pattern_stays = a.pattern_stays

    def under(self, change: int) -> "_PlannedProduct":
        if not self.a.is_complex:
            change &= TRANSPOSE
        if change == 0:
            return self
        if change not in self.others:
            mode = self.mode ^ change
            self.others[change] = _PlannedProduct(
                self.a, mode, self.exact, self.copies, self.vectors
            )
        return self.others[change]

    def new_values(self, a: Operand) -> None:
        self.plan.update_values(a.stream(), a.matrix)
        self.a = a
        self.others = {k: other for k, other in self.others.items() if other._own_pattern_stays()}
        for other in self.others.values():
            other.new_values(a)


@untraced
def spmv(
    A: Sparse,
    x: _Vectors,
    *,
    mode: Mode = "N",
    exact: bool = False,
    alpha: complex = 1,
    beta: complex = 0,
    out: _Vectors | None = None,
    validate: bool = True,
) -> _Vectors:
    """Returns `alpha * op(A) @ x + beta * out`. In PyTorch it is differentiable in A and x.

    For repeated products, `SpmvPlan` is faster, and much faster for CSC, COO or a transpose.

    Args:
        A: A sparse matrix. It may have half the precision of x.
        x: A vector, or several as the columns of an array in any order.
        mode: op(A) is A for "N", its transpose for "T", its conjugate transpose for "H" and its
            conjugate for "C".
        exact: Round each row's sum once, so that the order of its entries does not matter.
        out: Where the result goes. With `beta=0` it is not read.
        validate: Check A's indices, which takes a pass over them and waits for a GPU. Without
            that, a bad index may crash the process.
    """
    a = Operand.compressed("A", A, is_trusted=not validate)
    product = Product(a, choose("mode", mode, MODES), bool(exact))
    y: _Vectors = product.multiply(x, alpha, beta, out, None)
    return y


class SpmvPlan(PlannedOperator):
    """Repeated products with one matrix: `plan @ x`. It is a SciPy LinearOperator.

    It keeps A's arrays alive and reads its values where they lie, so those may change. A's indices
    must not. Where A had to be converted, as COO is, new values need `update`.

    Args:
        mode, exact: As for `spmv`.
        copy_values: Keep the values in the order of op(A), which pays for CSC or a transpose. New
            values then need `update`.
        vectors: The most columns of x to keep workspace for on a GPU. More work, more slowly.
    """

    def __init__(
        self,
        A: Sparse,
        *,
        mode: Mode = "N",
        exact: bool = False,
        copy_values: bool = False,
        vectors: int = 1,
    ) -> None:
        self._options = choose("mode", mode, MODES), bool(exact), bool(copy_values), index(vectors)
        super().__init__(A, transposes=mode in "TH")

    def _read(self, source: Sparse) -> Operand:
        return Operand.compressed("A", source)

    def _set_up(self, a: Operand) -> _core.Plan:
        self._product = _PlannedProduct(a, *self._options)
        return self._product.plan

    def _new_values(self, a: Operand) -> None:
        self._product.new_values(a)

    def _hold(self, a: Operand) -> None:
        super()._hold(a)
        kernel, rows = self._product.kernel, self._product.rows
        self._shortcut = a.library.shortcut(a.source, self._is_current, kernel, a.matrix, rows)

    def apply(
        self,
        x: _Vectors,
        /,
        *,
        alpha: complex = 1 + 0j,
        beta: complex = 0j,
        out: _Vectors | None = None,
        values: Array | None = None,
    ) -> _Vectors:
        """Returns `alpha * op(A) @ x + beta * out`, and does not wait for a GPU.

        `values` stands in for A's own, in their stored order. In PyTorch, the product is
        differentiable in x, and in `values` or else in A.
        """
        if values is None and type(alpha) in _NUMBERS and type(beta) in _NUMBERS:
            y: _Vectors | None = self._shortcut(x, alpha, beta, out)
            if y is not None:
                return y
        result: _Vectors = self._checked_apply(x, alpha, beta, out, values)
        return result

    @untraced
    def _checked_apply(
        self, x: Array, alpha: complex, beta: complex, out: Array | None, values: Array | None
    ) -> Array:
        if not self._is_current():
            self.update()
        if values is not None and (
            self._product.copies or not (self._a.is_shared or self._a.is_copy)
        ):
            raise ValueError("values needs a plan on CSR or CSC, without copy_values")
        return self._product.multiply(x, alpha, beta, out, values)

    def __matmul__(self, x: Any) -> Any:
        y = self._shortcut(x, 1 + 0j, 0j, None)
        return super().__matmul__(x) if y is None else y

    @untraced
    def _apply_under(self, change: int, x: Array) -> Array:
        if change == 0:
            return self.apply(x)
        if not self._is_current():
            self.update()
        return self._product.under(change).multiply(x, 1, 0, None, None)
