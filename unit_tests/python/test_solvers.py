"""Triangular solves, preconditioners and Krylov solvers."""

import pickle

import numpy as np
import pytest
import reprosparse as rs
import scipy.sparse as sp
import scipy.sparse.linalg as sla
from reference import DTYPES, laplacian, numbers, same_bits, under

A = laplacian(24, stretch=0.5)
B = numbers(np.random.default_rng(1), A.shape[0])


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
@pytest.mark.parametrize("mode", "NCTH")
@pytest.mark.parametrize("lower", [True, False])
def test_a_triangular_solve_with_no_rounding(lib, layout, mode, lower):
    full = np.array([[2, 1j, 3], [5, 4j, 1], [1 + 1j, 7, 1]])
    op = under(mode, sp.csr_array(np.tril(full) if lower else np.triu(full)))
    x = np.array([1, 2j, 3])
    a = lib.sparse(sp.csr_array(full).asformat(layout))
    b = lib.dense(op @ x)
    assert np.array_equal(lib.numpy(rs.solve_triangular(a, b, lower=lower, mode=mode)), x)
    plan = rs.TriangularPlan(a, lower=lower, mode=mode)
    assert plan.apply(b, out=b) is b and np.array_equal(lib.numpy(b), x)
    assert np.array_equal(lib.numpy(plan.rmatvec(lib.dense(under("H", op) @ x))), x)


def test_a_unit_diagonal(lib):
    a, b = lib.sparse(sp.csr_array([[0.0, 0.0], [2.0, 9.0]])), lib.dense([1.0, 5.0])
    assert list(lib.numpy(rs.solve_triangular(a, b, unit_diagonal=True))) == [1, 3]


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("method", ["cg", "gmres", "flexible_gmres", "bicgstab"])
def test_a_solve_has_one_result_in_every_library_and_layout(lib, dtype, method):
    a, b = A.astype(dtype), B.astype(dtype)
    x, report = rs.solve(a, b, M="multigrid", method=method, rtol=1e-4, full_output=True)
    assert report.converged and len(report.history) == report.iterations + 1 < 12
    assert report.residual == rs.norm(rs.spmv(a, x, alpha=-1, beta=1, out=b.copy())) / rs.norm(b)
    for layout in "csr", "csc", "coo":
        given = lib.sparse(a.asformat(layout))
        found = rs.solve(given, lib.dense(b), M="multigrid", method=method, rtol=1e-4)
        assert same_bits(lib.numpy(found), x)


@pytest.mark.parametrize(
    "method, option",
    [
        ("multigrid", {"degree": 1}),
        ("multigrid", {"single_precision": False}),
        ("multigrid", {"unknowns_per_node": 2}),
        ("multigrid", {"strength_threshold": 0.9}),
        ("multigrid", {"near_null_space": B[:, None]}),
        ("multigrid", {"coordinates": B.reshape(-1, 2)}),
        ("chebyshev", {"degree": 5}),
        ("gauss_seidel", {"colours": True}),
        ("ilu", {"level": 1}),
        ("ilu", {"colours": True}),
    ],
)
def test_each_option_reaches_its_method(lib, method, option):
    given = {k: lib.dense(v) if isinstance(v, np.ndarray) else v for k, v in option.items()}
    x = lib.numpy(rs.Preconditioner(lib.sparse(A), method, **given) @ lib.dense(B))
    assert same_bits(x, rs.Preconditioner(A, method, **option) @ B)
    assert not same_bits(x, rs.Preconditioner(A, method) @ B)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
def test_a_preconditioner_takes_new_values(lib, layout):
    m = rs.Preconditioner(lib.sparse(A.asformat(layout)), "jacobi")
    assert same_bits(lib.numpy(m @ lib.dense(B)), B / 4)
    m.update(lib.sparse((A * 2).asformat(layout)))
    assert same_bits(lib.numpy(m @ lib.dense(B)), B / 8)


def test_functions_and_operators_stand_in_for_a_and_m(lib):
    a, b = lib.sparse(A), lib.dense(B)
    m, seen = rs.Preconditioner(a), []
    x, report = rs.solve(a, b, M=m, full_output=True)
    y = rs.solve(rs.SpmvPlan(a), b, M=lambda v: m @ v, monitor=lambda *step: seen.append(step))
    assert same_bits(lib.numpy(y), lib.numpy(x))
    assert seen == list(enumerate(report.history))
    quarter = lib.sparse(sp.csr_array(sp.eye(len(B)) / 4))
    assert rs.fingerprint(rs.solve(a, b, M=quarter)) == rs.fingerprint(rs.solve(a, b, M="jacobi"))


def test_the_first_guess_is_used_and_kept(lib):
    x = rs.solve(A, B)
    guess = lib.dense(x)
    again, report = rs.solve(lib.sparse(A), lib.dense(B), x0=guess, full_output=True)
    assert report.iterations == 0 and again is not guess and same_bits(lib.numpy(again), x)


def test_a_failure_to_converge_raises_with_the_last_iterate():
    with pytest.raises(rs.ConvergenceError, match="iteration") as caught:
        rs.solve(A, B, maxiter=3)
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.report.reason, error.report.iterations) == ("iteration_limit", 3)
    assert same_bits(error.x, rs.solve(A, B, maxiter=3, full_output=True)[0])
    assert rs.solve(A, B * np.nan, full_output=True)[1].reason == "not_finite"


def test_an_exception_in_a_function_ends_the_solve(lib):
    def fail(*_):
        raise KeyboardInterrupt

    for options in {"M": fail}, {"monitor": fail}:
        with pytest.raises(KeyboardInterrupt):
            rs.solve(lib.sparse(A), lib.dense(B), **options)


def test_scipys_solvers_take_plans_and_preconditioners():
    steps = []
    _, info = sla.cg(rs.SpmvPlan(A), B, M=rs.Preconditioner(A), callback=steps.append)
    assert info == 0 and len(steps) < 10
    assert sla.gmres(rs.SpmvPlan(A), B, M=rs.TriangularPlan(A))[1] == 0
