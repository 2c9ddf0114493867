"""Products with vectors, and reductions."""

import gc
import weakref

import numpy as np
import pytest
import reprosparse as rs
import scipy.sparse as sp
import scipy.sparse.linalg as sla
from reference import (
    DTYPES,
    exact_sum,
    laplacian,
    numbers,
    product,
    random_matrix,
    same_bits,
    times,
    under,
)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
@pytest.mark.parametrize("dtype", DTYPES)
def test_a_product_has_the_references_bits(lib, layout, dtype):
    for seed, mode in enumerate("NCTH" * 2):
        rng = np.random.default_rng(seed)
        a = random_matrix(rng, *rng.permutation([rng.integers(1, 30), 700]), dtype)
        op = under(mode, a)
        x = numbers(rng, (op.shape[1], 3) if seed % 3 else op.shape[1], dtype)
        x = np.asfortranarray(x) if seed % 2 else x
        expected = product(op, x)
        given = lib.sparse(a.asformat(layout))
        assert same_bits(lib.numpy(rs.spmv(given, lib.dense(x), mode=mode)), expected), seed
        plan = rs.SpmvPlan(given, mode=mode, copy_values=seed >= 4)
        assert plan.shape == op.shape and plan.dtype == dtype
        assert same_bits(lib.numpy(plan @ lib.dense(x)), expected), seed
        back = lib.numpy(plan.rmatvec(lib.dense(expected)))
        assert same_bits(back, product(under("H", op), expected)), seed


def test_factors_exact_sums_and_mixed_precision(lib):
    rng = np.random.default_rng(1)
    a, x, y = random_matrix(rng, 20, 90, np.float32), numbers(rng, 90), numbers(rng, 20)
    expected = 0.3 * product(a, x, exact_sum) + -1.7 * y
    out = lib.dense(y)
    assert rs.spmv(lib.sparse(a), lib.dense(x), alpha=0.3, beta=-1.7, out=out, exact=True) is out
    assert same_bits(lib.numpy(out), expected)
    out = lib.dense(y)
    rs.SpmvPlan(lib.sparse(a), exact=True).apply(lib.dense(x), alpha=0.3, beta=-1.7, out=out)
    assert same_bits(lib.numpy(out), expected)


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (3, 4)])
@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
def test_nothing_to_do(lib, shape, layout):
    a = lib.sparse(sp.csr_array(shape).asformat(layout))
    for width in [(), (0,), (2,)]:
        x = lib.dense(np.ones((shape[1], *width)))
        for y in rs.spmv(a, x), rs.SpmvPlan(a) @ x:
            assert same_bits(lib.numpy(y), np.zeros((shape[0], *width)))
    assert rs.fingerprint(a) == "0" * 16


def test_views_are_read_and_written_where_they_lie(lib):
    rng = np.random.default_rng(2)
    a, x = random_matrix(rng, 5, 6), numbers(rng, (12, 5))
    out, expected = lib.dense(np.zeros((10, 4))), np.zeros((10, 4))
    rs.spmv(lib.sparse(a), lib.dense(x)[1::2, 1::2], out=out[::2, 1:3])
    expected[::2, 1:3] = product(a, x[1::2, 1::2])
    assert same_bits(lib.numpy(out), expected)


def multiply_views_by_a_plan(lib):
    rng = np.random.default_rng(3)
    a, x = random_matrix(rng, 5, 6), numbers(rng, 24)
    plan = rs.SpmvPlan(lib.sparse(a))
    plan._checked_apply = lambda *_: pytest.fail("the plan's shortcut refused a view")
    for read, written in (
        (lambda v: v[3:9], lambda v: v[7:12]),
        (lambda v: v[1:13:2], lambda v: v[2:17:3]),
        (lambda v: v[:6].reshape(6, 1), lambda v: v[:5].reshape(5, 1)),
        (lambda v: v.reshape(4, 6).T[:, 1:3], lambda v: v.reshape(5, 4)[:, ::2]),
    ):
        out, expected = lib.dense(np.zeros(20)), np.zeros(20)
        written(expected)[...] = product(a, read(x))
        plan.apply(read(lib.dense(x)), out=written(out))
        assert same_bits(lib.numpy(out), expected)
        assert same_bits(lib.numpy(plan @ read(lib.dense(x))), written(expected))


@pytest.mark.parametrize("rows", [0, 1, 5, 6, 9])
@pytest.mark.parametrize("stored, dtype", [("f4", "f4"), ("f4", "f8"), ("c16", "c16")])
def test_each_planned_product_has_an_array_of_its_own(lib, rows, stored, dtype):
    rng = np.random.default_rng(rows)
    a = sp.csr_array(numbers(rng, (rows, 6), np.dtype(stored)))
    vectors = [numbers(rng, 6, np.dtype(dtype)) for _ in range(3)]
    plan = rs.SpmvPlan(lib.sparse(a))
    plan._checked_apply = lambda *_: pytest.fail("the plan's shortcut refused a vector")
    results = [plan @ lib.dense(x) for x in vectors]
    for x, y in zip(vectors, results, strict=True):
        assert same_bits(lib.numpy(y), product(a.astype(dtype), x))


def test_a_plan_takes_views(lib):
    multiply_views_by_a_plan(lib)


def test_a_plan_takes_views_of_a_pytorch_that_only_makes_capsules(torch_lib, monkeypatch):
    monkeypatch.setattr("reprosparse._torch._LENDS", False)
    multiply_views_by_a_plan(torch_lib)


def test_numpys_odd_arrays_are_ordinary_input():
    rng = np.random.default_rng(3)
    a, x = random_matrix(rng, 7, 40, np.complex128), numbers(rng, 40, np.complex128)
    unaligned = np.frombuffer(b"\0" + x.tobytes(), x.dtype, offset=1)
    fields = np.zeros(40, [("x", x.dtype), ("other", float)])
    fields["x"] = x
    read_only = x.copy()
    read_only.flags.writeable = False
    for given in x[::-1].copy()[::-1], unaligned, fields["x"], read_only, list(x):
        assert same_bits(rs.spmv(a, given), product(a, x))
        assert same_bits(rs.SpmvPlan(a) @ given, product(a, x))
    for shape in (40,), (40, 5):
        constant = np.broadcast_to(x[0], shape)
        assert same_bits(rs.spmv(a, constant), product(a, constant))
    assert same_bits(rs.spmv(a.real, x.real), product(a.real, x.real))


@pytest.mark.parametrize(
    "kind", ["csr_matrix", "dia_array", "lil_matrix", "dok_array", "bsr_array"]
)
def test_scipys_other_formats_are_converted(kind):
    a = sp.diags([0.1, 0.2, 0.7], [-1, 0, 2], shape=(6, 6), format="csr")
    x = np.arange(6.0)
    assert same_bits(rs.SpmvPlan(getattr(sp, kind)(a)) @ x, product(a, x))


def test_a_plan_reads_the_values_where_they_lie(lib):
    rng = np.random.default_rng(4)
    a, x = random_matrix(rng, 9, 9), numbers(rng, 9)
    given, vector = lib.sparse(a), lib.dense(x)
    plan = rs.SpmvPlan(given)
    plan.rmatvec(vector)
    lib.arrays(given)[2][:] *= 3
    assert same_bits(lib.numpy(plan @ vector), product(a * 3, x))
    assert same_bits(lib.numpy(plan.apply(vector, values=lib.dense(-a.data))), product(-a, x))
    plan.update(lib.sparse(a * 5))
    assert same_bits(lib.numpy(plan @ vector), product(a * 5, x))
    assert same_bits(lib.numpy(plan.rmatvec(vector)), product(under("T", a * 5), x))


def test_a_plan_follows_a_matrix_to_new_arrays(scipy_lib):
    a = scipy_lib.sparse(sp.csr_array([[1.0, 2.0]]))
    plan = rs.SpmvPlan(a, copy_values=True)
    a.data = a.data * 2
    assert scipy_lib.numpy(plan @ scipy_lib.dense([1.0, 10.0])) == 42


def test_a_plan_follows_values_that_it_must_copy():
    a = sp.csr_array([[1 + 5j, 2]]).real
    plan = rs.SpmvPlan(a)
    a.data *= 2
    assert plan @ np.array([1.0, 10.0]) == 42


@pytest.mark.parametrize("moved", ["values", "col_indices", "crow_indices"])
def test_plans_follow_tensors_into_shared_memory(moved):
    torch = pytest.importorskip("torch")
    host = laplacian(150)
    arrays = [torch.tensor(x) for x in (host.indptr, host.indices, host.data)]
    a, x = torch.sparse_csr_tensor(*arrays, check_invariants=True), torch.ones(150**2).double()
    plans = rs.SpmvPlan(a), rs.TriangularPlan(a), rs.Preconditioner(a)
    square = rs.SpgemmPlan(a, a)
    c = square.apply()

    def results():
        products = [m @ x for m in (*plans, plans[0].T, plans[1].T)]
        return [rs.fingerprint(y) for y in (*products, square.apply(out=c))]

    before = results()
    for matrix in a, c:
        getattr(matrix, moved)().share_memory_()
    litter = [torch.full_like(array, -1) for array in arrays * 3]
    assert results() == before and litter


def test_transposes_of_a_plan_keep_the_kind(lib):
    rng = np.random.default_rng(8)
    a, x = random_matrix(rng, 5, 5, np.complex128), numbers(rng, 5, np.complex128)
    plan = rs.SpmvPlan(lib.sparse(a))
    for mode, operator in ("T", plan.T), ("H", plan.H), ("C", plan.T.H), ("N", plan.H.H):
        assert same_bits(lib.numpy(operator @ lib.dense(x)), product(under(mode, a), x))


def test_a_plan_keeps_its_arrays_alive_and_no_longer():
    gc.disable()
    try:
        a = sp.csr_array([[1.0, 2.0]])
        a.data = a.data.copy()
        values, plan = weakref.ref(a.data), rs.SpmvPlan(a)
        rs.spmv(a, np.ones(2))
        del a
        assert values() is not None and plan @ np.ones(2) == 3
        del plan
        assert values() is None
    finally:
        gc.enable()


def test_a_plan_is_a_linear_operator():
    rng = np.random.default_rng(5)
    a, x = random_matrix(rng, 30, 8), numbers(rng, 8)
    plan = rs.SpmvPlan(a)
    assert sla.aslinearoperator(plan) is plan and plan.nbytes >= 0
    y = product(a, x)
    assert same_bits(plan(x), y) and same_bits(plan.dot(x), y)
    assert same_bits((2 * plan) @ x, 2 * y) and same_bits((plan * 2) @ x, 2 * y)
    assert same_bits((plan.T @ plan) @ x, product(under("T", a), y))
    assert same_bits(y @ plan, product(under("T", a), y))
    assert sla.LinearOperator(plan.shape, plan.matvec).dtype == plan.dtype
    by_hand = sla.LinearOperator(
        a.shape, lambda v: product(a, v), lambda v: product(under("T", a), v), dtype=float
    )
    assert same_bits(sla.lsqr(plan, y)[0], sla.lsqr(by_hand, y)[0])


def test_libraries_mix_on_the_cpu():
    torch = pytest.importorskip("torch")
    a = sp.csr_array([[1.0, 2.0]])
    assert torch.equal(rs.spmv(a, torch.ones(2).double()), torch.tensor([3.0]).double())
    plan = rs.SpmvPlan(torch.tensor([[1.0, 2.0]]).to_sparse_csr())
    assert same_bits(plan @ np.ones(2, np.float32), np.array([3], np.float32))


@pytest.mark.parametrize("dtype", [np.float64, np.complex128])
def test_reductions_are_exact(lib, dtype):
    rng = np.random.default_rng(6)
    x, y = numbers(rng, (3000, 2), dtype), numbers(rng, 3000, dtype)
    dots = np.array([exact_sum(times(column.conj(), y)) for column in x.T])
    assert same_bits(lib.numpy(rs.dot(lib.dense(x), lib.dense(y))), dots)
    assert same_bits(lib.numpy(rs.dot(lib.dense(x[:, 0]), lib.dense(y))), np.array(dots[0]))
    parts = np.abs(np.concatenate([y.real, y.imag]))
    given = lib.dense(y)
    assert same_bits(lib.numpy(rs.sum(given)), np.array(exact_sum(y)))
    assert same_bits(lib.numpy(rs.norm(given, 1)), np.array(exact_sum(parts)))
    assert lib.numpy(rs.norm(given)) == np.sqrt(exact_sum(times(y.conj(), y)).real)
    assert lib.numpy(rs.norm(lib.dense(np.array([3, -4], dtype)), np.inf)) == 4
    assert rs.fingerprint(rs.sum(given)) == rs.fingerprint(np.array([exact_sum(y)]))


def test_no_result_depends_on_the_threads():
    rng = np.random.default_rng(7)
    a, x = random_matrix(rng, 600, 600), numbers(rng, 600)
    try:
        for threads in 1, 2, 1000:
            rs.limit_threads(threads)
            assert same_bits(rs.spmv(a, x), product(a, x))
    finally:
        rs.limit_threads(None)
