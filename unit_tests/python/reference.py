"""Seeded inputs, and the rules of docs/determinism.md in plain Python."""

import math

import numpy as np
import scipy.sparse as sp

DTYPES = [np.float32, np.float64, np.complex64, np.complex128]


def numbers(rng, shape, dtype=np.float64):
    x = rng.uniform(-1, 1, shape)
    if np.dtype(dtype).kind == "c":
        x = x + 1j * rng.uniform(-1, 1, shape)
    return x.astype(dtype)


def random_matrix(rng, rows, cols, dtype=np.float64, density=0.4):
    """In CSR, with sorted rows."""
    return sp.csr_array(numbers(rng, (rows, cols), dtype) * (rng.random((rows, cols)) < density))


def laplacian(side, stretch=0.0):
    """Its diagonal is 4, however much the couplings differ between the axes."""
    line = sp.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
    a = sp.csr_array(sp.kronsum(line * (1 + stretch), line * (1 - stretch), "csr"))
    a.sort_indices()
    return a


def times(a, b):
    """NumPy's own complex product may be fused."""
    if not np.iscomplexobj(b):
        return a * b
    product = np.empty(np.broadcast(a, b).shape, np.result_type(a, b))
    product.real = a.real * b.real - a.imag * b.imag
    product.imag = a.real * b.imag + a.imag * b.real
    return product


def ordered_sum(terms):
    if len(terms) > 256:
        chunks = [ordered_sum(terms[k : k + 256]) for k in range(0, len(terms), 256)]
        return ordered_sum(np.array(chunks))
    lanes = np.zeros(8, terms.dtype)
    for k in range(0, len(terms), 8):
        lanes[: len(terms) - k] += terms[k : k + 8]
    fours = lanes[:4] + lanes[4:]
    return (fours[0] + fours[2]) + (fours[1] + fours[3])


def exact_sum(terms):
    """In double precision."""
    real = math.fsum(terms.real)
    return complex(real, math.fsum(terms.imag)) if np.iscomplexobj(terms) else real


def under(mode, a):
    """The explicit op(A), in CSR."""
    a = sp.csr_array(a.T if mode in "TH" else a)
    return a.conj() if mode in "CH" else a


def product(a, x, total=ordered_sum):
    if x.ndim == 2:
        return np.stack([product(a, column, total) for column in x.T], axis=1)
    terms = times(a.data.astype(x.dtype), x[a.indices])
    rows = zip(a.indptr[:-1], a.indptr[1:], strict=True)
    return np.array([total(terms[begin:end]) for begin, end in rows], x.dtype)


def same_bits(got, expected):
    if sp.issparse(expected):
        return (
            (got.format, got.shape) == (expected.format, expected.shape)
            and np.array_equal(got.indptr, expected.indptr)
            and np.array_equal(got.indices, expected.indices)
            and same_bits(got.data, expected.data)
        )
    return (got.dtype, got.shape, got.tobytes()) == (
        expected.dtype,
        expected.shape,
        expected.tobytes(),
    )
