"""The solve of 04_conjugate_gradient, from Python, with the same bits."""

import numpy as np
import numpy.typing as npt
import reprosparse as rs
import scipy.sparse as sp

SIDE = 20
ROWS = SIDE**3


def irregular(seeds: npt.NDArray[np.integer]) -> npt.NDArray[np.float64]:
    """Numbers in [1, 2) with 40 scrambled bits, so that sums of a few are exact."""
    factor = np.uint64(0x9E3779B97F4A7C15)
    bits = (seeds + 1).astype(np.uint64) * factor
    bits = (bits ^ (bits >> np.uint64(32))) * factor
    return 1 + (bits >> np.uint64(24)).astype(np.float64) * 2.0**-40


def diffusion() -> sp.csr_array:
    """A 27-point stencil with varying conductivities."""
    line = sp.diags([1.0, 1.0, 1.0], [-1, 0, 1], shape=(SIDE, SIDE))
    row, column = sp.kron(sp.kron(line, line, "csr"), line, "csr").nonzero()
    conductivity = np.where(row == column, 0, irregular(row + column))
    diagonal = np.bincount(row, conductivity) + (27 - np.bincount(row))
    return sp.csr_array((np.where(row == column, diagonal[row], -conductivity), (row, column)))


x, report = rs.solve(diffusion(), irregular(np.arange(ROWS)), M="multigrid", full_output=True)
print(f"iterations: {report.iterations}\nfingerprint: {rs.fingerprint(x)}")
