"""CuPy's arrays and matrices."""

from typing import Any

import cupy
import cupyx.scipy.sparse

from . import _core
from ._library import Array, Kernel, Parts, Shortcut, Sparse, Test
from ._scipy import SciPy

_current_stream = cupy.cuda.get_current_stream


class CuPy(SciPy):
    name = "CuPy"
    arrays = cupy
    matrices = cupyx.scipy.sparse

    def readable(self, name: str, x: Any) -> Array:
        if type(x) is not cupy.ndarray:
            self.refuse_sparse(name, x)
        for step in x.strides:
            if step < 0:
                return x.copy()
        return x

    def export(self, x: Array) -> object:
        return x.__dlpack__(stream=-1)

    def stream(self, x: Array) -> int:
        stream: int = _current_stream(x.data.device_id).ptr
        return stream

    def on_gpu(self, x: Array) -> bool:
        return True

    def empty(self, like: Array, length: int, dtype: str | None = None) -> Array:
        with like.device:
            return super().empty(like, length, dtype)

    def result(self, x: Array, rows: int) -> Array:
        with x.device:
            return super().result(x, rows)

    def build(self, parts: Parts, like: Sparse) -> Sparse:
        c = super().build(parts, like)
        if c.indices.dtype != parts.indices.dtype and max(*parts.shape, len(parts.values)) >> 31:
            raise ValueError("the result needs 64-bit indices, which this CuPy's matrices lack")
        return c

    def merge_witnesses(self, offsets: Array) -> list[tuple[Array, int, int]]:
        """CuPy merges into new arrays, and to read an element would wait for the GPU."""
        return []

    def shortcut(
        self, a: Sparse, is_current: Test, kernel: Kernel, matrix: _core.Matrix, rows: int
    ) -> Shortcut:
        ndarray, new, result = cupy.ndarray, cupy.ndarray.__new__, super().result
        device, dtype, shape, strides = a.data.data.device_id, a.dtype, (rows,), (a.dtype.itemsize,)

        def export(x: Array) -> object:
            """CuPy asks the driver about the memory of each capsule, which takes longer."""
            memory = x.data
            if x.strides == strides and x.dtype == dtype and memory.device_id == device:
                return memory.ptr, x.size
            return x.__dlpack__(stream=-1)

        def multiply(x: Array, alpha: complex, beta: complex, out: Array | None) -> Array | None:
            if type(x) is not ndarray or not is_current():
                return None
            read = export(x)
            if out is not None:
                if type(out) is not ndarray:
                    return None
                written = export(out)
            elif beta:
                return None
            elif type(read) is tuple:
                # As in NumPy, __new__ does all the work. Only the device is left to check.
                out = new(ndarray, shape, dtype)
                memory = out.data
                written = (memory.ptr, rows) if memory.device_id == device else export(out)
            else:
                out = result(x, rows)
                written = export(out)
            try:
                kernel(_current_stream(device).ptr, matrix, alpha, read, beta, written)
            except (TypeError, ValueError):
                return None
            return out

        return multiply


CUPY = CuPy()
