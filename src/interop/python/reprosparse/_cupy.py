"""CuPy's arrays and matrices."""

from typing import Any

import cupy
import cupyx.scipy.sparse

from ._library import Array, Parts, Sparse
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

    def build(self, parts: Parts, like: Sparse) -> Sparse:
        c = super().build(parts, like)
        if c.indices.dtype != parts.indices.dtype and max(*parts.shape, len(parts.values)) >> 31:
            raise ValueError("the result needs 64-bit indices, which this CuPy's matrices lack")
        return c


CUPY = CuPy()
