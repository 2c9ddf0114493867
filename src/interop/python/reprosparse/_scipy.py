"""NumPy's arrays and SciPy's matrices. CuPy's have the same interface."""

from types import ModuleType
from typing import Any

import numpy as np
import scipy.sparse

from . import _core
from ._library import Array, Kernel, Library, Parts, Shortcut, Sparse, Test


class SciPy(Library):
    name = "SciPy"
    arrays: ModuleType = np
    matrices: ModuleType = scipy.sparse

    def owns(self, x: object) -> bool:
        return isinstance(x, np.ndarray | np.generic | list | tuple) or self.is_sparse(x)

    def readable(self, name: str, x: Any) -> Array:
        if type(x) is not np.ndarray:
            self.refuse_sparse(name, x)
            x = np.asarray(x)
        flags = x.flags
        if flags.aligned and (
            flags.forc or all(step >= 0 and step % x.itemsize == 0 for step in x.strides)
        ):
            return x
        return x.copy()

    def contiguous(self, name: str, x: Any) -> Array:
        return self.arrays.ascontiguousarray(self.readable(name, x))

    def refuse_sparse(self, name: str, x: Any) -> None:
        if self.is_sparse(x):
            raise TypeError(
                f"{name} is sparse, but must be dense; spgemm takes two sparse matrices"
            )

    def export(self, x: Array) -> object:
        return x

    def stream(self, x: Array) -> int:
        return 0

    def on_gpu(self, x: Array) -> bool:
        return False

    def empty(self, like: Array, length: int, dtype: str | None = None) -> Array:
        return self.arrays.empty(length, dtype or like.dtype)

    def result(self, x: Array, rows: int) -> Array:
        if x.ndim != 2:
            return self.arrays.ndarray(rows, x.dtype)
        order = "F" if x.strides[0] < x.strides[1] else "C"
        return self.arrays.ndarray((rows, x.shape[1]), x.dtype, order=order)

    def is_sparse(self, a: Any) -> bool:
        return bool(self.matrices.issparse(a))

    def parts(self, name: str, a: Sparse) -> tuple[Parts, bool]:
        if len(a.shape) != 2:
            raise ValueError(f"{name} has {len(a.shape)} dimensions, but must have 2")
        if a.format not in ("csr", "csc", "coo"):
            return self.parts(name, a.tocsr())[0], False
        given = (a.row, a.col, a.data) if a.format == "coo" else (a.indptr, a.indices, a.data)
        arrays = [self.contiguous(name, x) for x in given]
        are_own = all(x is y for x, y in zip(arrays, given, strict=True))
        return Parts(a.format, a.shape, *arrays), are_own

    def build(self, parts: Parts, like: Sparse) -> Sparse:
        kind = "array" if isinstance(like, getattr(self.matrices, "sparray", ())) else "matrix"
        create = getattr(self.matrices, f"{parts.layout}_{kind}")
        c = create((parts.values, parts.indices, parts.offsets), shape=parts.shape)
        c.has_canonical_format = True
        return c

    def keeps_pattern(self, a: Sparse, parts: Parts) -> Test:
        """Many methods sort rows or merge entries in place, also through another matrix that shares
        the arrays. This looks at elements that would then change."""
        if a.format == "coo" or a.format != parts.layout:
            return lambda: True
        offsets, indices = parts.offsets, parts.indices
        witnesses = self.merge_witnesses(offsets)
        if len(indices) > 1 and not a.has_sorted_indices:
            falls = self.arrays.zeros(len(indices) + 1, bool)
            falls[1:-1] = indices[:-1] > indices[1:]
            falls[offsets] = False
            k = int(falls.argmax())
            witnesses += [(indices, k - 1, int(indices[k - 1])), (indices, k, int(indices[k]))]

        def is_unchanged() -> bool:
            for array, place, index in witnesses:
                if array[place] != index:
                    return False
            return True

        return is_unchanged

    def watch(self, a: Sparse, parts: Parts, keeps_pattern: Test) -> Test:
        if a.format not in ("csr", "csc"):
            return lambda: True
        offsets, indices, values = a.indptr, a.indices, a.data
        return lambda: (
            a.data is values and a.indices is indices and a.indptr is offsets and keeps_pattern()
        )

    def merge_witnesses(self, offsets: Array) -> list[tuple[Array, int, int]]:
        return [(memoryview(offsets), -1, int(offsets[-1]))]

    def shortcut(
        self, a: Sparse, is_current: Test, kernel: Kernel, matrix: _core.Matrix, rows: int
    ) -> Shortcut:
        ndarray, result = np.ndarray, self.result

        def multiply(x: Array, alpha: complex, beta: complex, out: Array | None) -> Array | None:
            if type(x) is not ndarray or not is_current():
                return None
            if out is None and not beta:
                out = result(x, rows)
            elif type(out) is not ndarray:
                return None
            try:
                kernel(0, matrix, alpha, x, beta, out)
            except (TypeError, ValueError):
                return None
            return out

        return multiply


SCIPY = SciPy()
