"""Exact reductions, and fingerprints."""

import math
from typing import Any

from . import _core
from ._library import Array, Library, Sparse, check_mix, constant_array, dtype_name, library_of
from ._operand import Operand
from ._untraced import untraced

# The constants of reprosparse.h.
_SUM = 1
_NORMS = {1: 2, 2: 3, math.inf: 4}
_REAL = {"complex64": "float32", "complex128": "float64"}


def _results(library: Library, x: Array, dtype: str | None = None) -> Array:
    return library.empty(x, x.shape[1] if x.ndim == 2 else 1, dtype)


def _reduce(reduction: int, x: Array) -> Any:
    library, x = constant_array("x", x)
    out = _results(library, x, None if reduction == _SUM else _REAL.get(dtype_name(x)))
    _core.reduce(library.stream(x), reduction, library.export(x), library.export(out))
    return out if x.ndim == 2 else out[0]


@untraced
def dot(x: Array, y: Array) -> Any:
    """Returns the exact sum of the products `conj(x[i]) * y[i]`, rounded once.

    For arrays of two dimensions there is a result for each column of x, and y may be one vector
    for all. Results stay on the device, and the call does not wait for them.
    """
    library, x = constant_array("x", x)
    other, y = constant_array("y", y)
    check_mix("x", library, x, "y", other)
    check_mix("y", other, y, "x", library)
    out = _results(library, x)
    _core.dot(library.stream(x), library.export(x), other.export(y), library.export(out))
    return out if x.ndim == 2 else out[0]


@untraced
def sum(x: Array) -> Any:
    """Returns the exact sum of a vector, or of each column, rounded once."""
    return _reduce(_SUM, x)


@untraced
def norm(x: Array, ord: float = 2) -> Any:
    """Returns the norm of a vector, or of each column, from an exact sum.

    `ord` is 1, 2 or infinity. The 1-norm of a complex vector adds |re| and |im|, as BLAS does.
    """
    if ord not in _NORMS:
        raise ValueError(f"ord is {ord!r}, but must be 1, 2 or infinity")
    return _reduce(_NORMS[ord], x)


@untraced
def fingerprint(x: Array | Sparse) -> str:
    """Returns 16 hex digits that hash the positions and bits of an array or a sparse matrix.

    They are those of the C++ library and its program, and do not depend on the layout or device.
    """
    library = library_of("x", x)
    if library.is_sparse(x):
        a = Operand.compressed("x", x).by_rows()
        return f"{_core.matrix_fingerprint(a.stream(), a.matrix):016x}"
    x = library.readable("x", x)
    if x.ndim == 0:
        x = x.reshape(1)
    return f"{_core.dense_fingerprint(library.stream(x), library.export(x)):016x}"
