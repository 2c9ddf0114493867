"""Bad input raises an exception that names the cause, and nothing is lost."""

import copy

import numpy as np
import pytest
import reprosparse as rs
import scipy.sparse as sp
from reference import laplacian

A = sp.csr_array([[2.0, 0.0, 1.0], [1.0, 4.0, 0.0], [0.0, 3.0, 8.0]])
X = np.array([1.0, 10.0, 100.0])

CALLS = {
    "spmv": lambda a, x: rs.spmv(a, x),
    "spmv_T": lambda a, x: rs.spmv(a, x, mode="T"),
    "SpmvPlan": lambda a, x: rs.SpmvPlan(a) @ x,
    "solve_triangular": lambda a, x: rs.solve_triangular(a, x),
    "TriangularPlan": lambda a, x: rs.TriangularPlan(a) @ x,
    "Preconditioner": lambda a, x: rs.Preconditioner(a) @ x,
    "solve": lambda a, x: rs.solve(a, x, method="gmres"),
}
MATRIX_CALLS = {
    "spgemm": lambda a, x: rs.spgemm(a, a),
    "SpgemmPlan": lambda a, x: rs.SpgemmPlan(a, a),
    "spadd": lambda a, x: rs.spadd(a, a),
    "SpaddPlan": lambda a, x: rs.SpaddPlan(a, a),
    "fingerprint": lambda a, x: rs.fingerprint(a),
}


@pytest.mark.parametrize("call", CALLS | MATRIX_CALLS)
@pytest.mark.parametrize("layout", ["csr", "csc"])
def test_indices_are_validated(lib, call, layout):
    for array, place, index in (1, 2, 3), (1, 0, -1), (1, 5, 2**31 - 1), (0, 1, 5), (0, 3, 10**9):
        a = lib.sparse(A.asformat(layout))
        lib.arrays(a)[array][place] = index
        with pytest.raises(ValueError, match="out of range|offset"):
            (CALLS | MATRIX_CALLS)[call](a, lib.dense(X))


def test_scipys_indices_are_validated_for_a_tracked_tensor():
    x = pytest.importorskip("torch").tensor(X, requires_grad=True)
    for index in -(2**30), 2**30:
        a = sp.csr_array((A.data, A.indices, A.indptr.copy()))
        a.indptr[1] = index
        with pytest.raises(ValueError, match="offset"):
            rs.spmv(a, x)


def test_indices_in_coo_are_validated(lib):
    a = lib.sparse(A.tocoo())
    (a.col if hasattr(a, "col") else a._indices()[1])[0] = 7
    for call in rs.assemble, rs.AssemblyPlan, rs.SpmvPlan:
        with pytest.raises(ValueError, match="7"):
            call(a)


@pytest.mark.parametrize("call", CALLS)
def test_vectors_are_checked(lib, call):
    a = lib.sparse(A)
    # As LinearOperators, plans take NumPy's integers.
    integers = [] if call[0].isupper() else [np.int64]
    for dtype in np.float32, np.float16, np.complex128, np.bool_, *integers:
        with pytest.raises(TypeError, match=np.dtype(dtype).name):
            CALLS[call](a, lib.dense(X.astype(dtype)))
    for shape in (), (2,), (4, 1), (3, 1, 1):
        with pytest.raises(ValueError, match="shape"):
            CALLS[call](a, lib.dense(np.ones(shape)))
    with pytest.raises(TypeError, match="must be dense"):
        CALLS[call](a, a)
    with pytest.raises(TypeError, match="must be a sparse matrix"):
        CALLS[call](lib.dense(np.eye(3)), lib.dense(X))


@pytest.mark.parametrize("call", CALLS)
def test_what_is_no_array_is_refused(call):
    for x in None, "abc", {}, X.astype(object), X.astype(">f8"), X.astype(str), X.astype("M8[s]"):
        with pytest.raises(TypeError, match="type"):
            CALLS[call](A, x)
    with pytest.raises(TypeError, match="int64"):
        CALLS[call](A.astype(np.int64), X)
    with pytest.raises(TypeError, match="NoneType"):
        CALLS[call](None, X)


def test_a_matrix_whose_arrays_do_not_agree():
    for name, array, error in (
        ("indptr", A.indptr[:-1], ValueError),
        ("indices", A.indices[:-1], ValueError),
        ("data", np.ones((3, 2)), ValueError),
        ("indices", A.indices.astype(np.int16), TypeError),
        ("indptr", A.indptr.astype(float), TypeError),
    ):
        a = A.copy()
        setattr(a, name, array)
        with pytest.raises(error, match="lengths|one dimension|int32 or int64"):
            rs.spmv(a, X)


def test_an_output_is_checked_and_left_alone(lib):
    plan, x = rs.SpmvPlan(lib.sparse(A)), lib.dense(X)
    for out, error, phrase in (
        (x, ValueError, "overlaps"),
        (lib.dense(np.ones(4)), ValueError, "sizes do not match"),
        (lib.dense(np.ones(3, np.float32)), TypeError, "float32"),
        (lib.dense(np.ones(3, np.int64)), TypeError, "int64"),
    ):
        before = lib.numpy(out).copy()
        with pytest.raises(error, match=phrase):
            plan.apply(x, out=out)
        assert np.array_equal(lib.numpy(out), before)
    with pytest.raises(ValueError, match="out must be given"):
        plan.apply(x, beta=1)
    with pytest.raises(ValueError, match="imaginary"):
        plan.apply(x, alpha=1j)
    with pytest.raises(ValueError, match="A stores 6"):
        plan.apply(x, values=x)
    assert list(lib.numpy(plan @ x)) == [102, 41, 830]


def test_a_tuple_is_never_taken_for_an_address():
    plan = rs.SpmvPlan(sp.csr_array(2 * np.eye(2)))
    with pytest.raises(TypeError, match="int64"):
        plan @ (8, 2)
    with pytest.raises(ValueError, match="out must be a plain"):
        plan.apply(np.ones(2), out=(8, 2))


def test_an_output_must_be_writable_in_place():
    with pytest.raises(ValueError, match="read-only"):
        rs.spmv(A, X, out=np.broadcast_to(0.0, 3))
    for out in np.zeros(3)[::-1], [0.0] * 3:
        with pytest.raises(ValueError, match="out must be"):
            rs.spmv(A, X, out=out)


def test_two_matrices_must_agree(lib):
    a = lib.sparse(A)
    for call in rs.spgemm, rs.spadd, rs.SpgemmPlan, rs.SpaddPlan:
        with pytest.raises(TypeError, match="B has dtype float32"):
            call(a, lib.sparse(A.astype(np.float32)))
        with pytest.raises(ValueError, match=r"\(2, 3\)"):
            call(a, lib.sparse(A[:2]))


def test_a_plan_refuses_another_pattern_and_stays_usable(lib):
    a, other = lib.sparse(A), lib.sparse(sp.csr_array(A.T))
    product, square = rs.SpmvPlan(a), rs.SpgemmPlan(a, a)
    for call in product.update, square.apply, rs.Preconditioner(a).update:
        with pytest.raises(ValueError, match="another pattern"):
            call(other)
    with pytest.raises(TypeError, match="CSR, as planned"):
        product.update(lib.sparse(A.tocsc()))
    with pytest.raises(ValueError, match="store 9 entries"):
        square.apply(out=other)
    assert list(lib.numpy(product @ lib.dense(X))) == [102, 41, 830]
    assert rs.fingerprint(square.apply()) == rs.fingerprint(A @ A)
    with pytest.raises(TypeError, match="cannot be pickled"):
        copy.copy(product)


def test_rows_that_are_sorted_under_a_plan_are_noticed(scipy_lib):
    a = scipy_lib.sparse(sp.csr_array(([2.0, 1.0, 3.0], [1, 0, 1], [0, 2, 3])))
    x = scipy_lib.dense([1.0, 10.0])
    operators = rs.SpmvPlan(a, mode="T"), rs.TriangularPlan(a), rs.Preconditioner(a)
    square = rs.SpgemmPlan(a, a)
    a.T.sort_indices()
    for call in (*(lambda m=m: m @ x for m in operators), square.apply):
        with pytest.raises(ValueError, match="changed"):
            call()


def test_entries_that_are_merged_under_a_plan_are_noticed():
    a = sp.csr_array(([2.0, 1.0, 3.0], [0, 0, 1], [0, 2, 3]))
    plan = rs.SpmvPlan(a.T)
    a.sum_duplicates()
    with pytest.raises(ValueError, match="changed"):
        plan @ np.ones(2)


def test_options_are_checked():
    a, b = laplacian(3), np.ones(9)
    for call, error, phrase in (
        (lambda: rs.spmv(a, b, mode="X"), ValueError, "'N', 'C', 'T', 'H'"),
        (lambda: rs.solve(a, b, method="minres"), ValueError, "'minres'"),
        (lambda: rs.solve(a, b, M="amg"), ValueError, "'multigrid'"),
        (lambda: rs.solve(a, b, rtol=-1), ValueError, "rtol"),
        (lambda: rs.solve(a, b, rtol=np.nan), ValueError, "tolerance"),
        (lambda: rs.solve(a, b, maxiter=-1), ValueError, "iterations"),
        (lambda: rs.solve(a, b, maxiter=1.5), TypeError, "maxiter"),
        (lambda: rs.solve(a, b, method="gmres", restart=0), ValueError, "restart"),
        (lambda: rs.solve(a, b, x0=b[:2]), ValueError, "x0"),
        (lambda: rs.solve(a, b, M=lambda v: v[:2]), ValueError, "M's result"),
        (lambda: rs.solve(a, b, M=lambda v: None), TypeError, "M's result"),
        (lambda: rs.solve(a[:3], b[:3]), ValueError, "square"),
        (lambda: rs.Preconditioner(a, "jacobi", level=1), TypeError, "no option level"),
        (lambda: rs.Preconditioner(a, "ilu", level=-1), ValueError, "level"),
        (lambda: rs.Preconditioner(a, coordinates=np.ones((4, 2))), ValueError, "coordinates"),
        (lambda: rs.Preconditioner(a * 0), ValueError, "diagonal"),
        (lambda: rs.Preconditioner(a).T @ b, NotImplementedError, "no transpose"),
        (lambda: rs.spmv(a, b, alpha=None), TypeError, "alpha"),
        (lambda: rs.SpgemmPlan(a, a, memory_budget=1e9), TypeError, "integer"),
        (lambda: rs.assemble(a), TypeError, "COO"),
        (lambda: rs.dot(b, b[:2]), ValueError, "sizes"),
        (lambda: rs.dot(b, b.astype(np.float32)), TypeError, "float32"),
        (lambda: rs.norm(b, 3), ValueError, "ord"),
        (lambda: rs.limit_threads(0), ValueError, "threads"),
    ):
        with pytest.raises(error, match=phrase):
            call()


def test_tensors_that_the_kernels_do_not_take():
    torch = pytest.importorskip("torch")
    a, x = torch.eye(2).to_sparse_csr(), torch.ones(2)
    for call, error, phrase in (
        (lambda: rs.spmv(a, x.to("meta")), ValueError, "meta"),
        (lambda: rs.spmv(a, x.bfloat16()), TypeError, "bfloat16"),
        (lambda: rs.SpmvPlan(a) @ x.to("meta"), ValueError, "meta"),
        (lambda: rs.SpmvPlan(a).apply(x, out=x.to("meta")), ValueError, "meta"),
        (lambda: rs.SpmvPlan(a) @ x.to_sparse(), TypeError, "must be dense"),
        (lambda: rs.spmv(torch.eye(2).to_sparse_bsr(1), x), TypeError, "bsr"),
        (lambda: rs.spmv(torch.ones(2, 2, 2).to_sparse_csr(), x), ValueError, "batch"),
        (lambda: rs.spmv(torch.eye(2).to_sparse(1), x), ValueError, "dense one"),
    ):
        with pytest.raises(error, match=phrase):
            call()
