"""Sparse products and solvers that give the same bits on every CPU and GPU.

Every function takes the matrices and arrays of SciPy and NumPy, of CuPy or of PyTorch, and returns
the same kind. CSR and CSC are used where they lie, on the caller's current stream. Values are
float32, float64, complex64 or complex128, and are never converted.

>>> import numpy as np, scipy.sparse as sp, reprosparse as rs
>>> rs.spmv(sp.csr_array([[2.0, 0.0], [1.0, 3.0]]), np.ones(2))
array([2., 4.])
"""

from operator import index as _index

from . import _core
from ._matrices import AssemblyPlan, SpaddPlan, SpgemmPlan, assemble, spadd, spgemm
from ._operand import Mode
from ._preconditioner import Preconditioner
from ._products import SpmvPlan, spmv
from ._solve import ConvergenceError, SolveReport, solve
from ._triangular import TriangularPlan, solve_triangular
from ._vectors import dot, fingerprint, norm, sum

__all__ = [
    "AssemblyPlan",
    "ConvergenceError",
    "Mode",
    "Preconditioner",
    "SolveReport",
    "SpaddPlan",
    "SpgemmPlan",
    "SpmvPlan",
    "TriangularPlan",
    "assemble",
    "dot",
    "fingerprint",
    "gpu_backend",
    "limit_threads",
    "norm",
    "solve",
    "solve_triangular",
    "spadd",
    "spgemm",
    "spmv",
    "sum",
]
__version__: str = _core.version


def gpu_backend() -> str | None:
    """Returns "cuda" or "hip" if this build takes arrays on such a GPU, or else None."""
    return _core.device_backend if _core.device_backend in ("cuda", "hip") else None


def limit_threads(threads: int | None) -> None:
    """Gives work to at most so many CPU threads from now on, or to all. No result depends on it.

    The threads are those that OMP_NUM_THREADS allows at the first call.
    """
    if threads is not None and threads < 1:
        raise ValueError(f"threads is {threads}, but must be at least 1, or None")
    _core.limit_threads(_index(threads or 0))
