"""The PyTorch product's backward pass."""

from functools import partial

import numpy as np
import pytest
import reprosparse as rs
import scipy.sparse as sp
from reference import numbers, ordered_sum, product, random_matrix, same_bits, times, under

torch = pytest.importorskip("torch")


@pytest.mark.parametrize("layout", ["csr", "csc"])
@pytest.mark.parametrize("mode", "NCTH")
@pytest.mark.parametrize("alpha", [1, 2 - 1j])
def test_gradients_are_those_of_the_dense_product(torch_lib, layout, mode, alpha):
    """The numbers are small integers, so nothing is rounded."""
    rng = np.random.default_rng(1)

    def whole(*shape):
        return rng.integers(1, 9, shape) + 1j * rng.integers(-9, 9, shape)

    full = whole(4, 6) * (rng.random((4, 6)) < 0.6)
    rows, cols = under(mode, sp.csr_array(full)).shape
    x, g = torch_lib.dense(whole(cols, 3)).requires_grad_(), torch_lib.dense(whole(rows, 3))
    dense = torch_lib.dense(full).requires_grad_()
    op = {"N": dense, "C": dense.conj(), "T": dense.T, "H": dense.conj().T}[mode]
    in_a, in_x = torch.autograd.grad(alpha * (op @ x), (dense, x), g)

    a = torch_lib.sparse(sp.csr_array(full).asformat(layout)).requires_grad_()
    plan = rs.SpmvPlan(a, mode=mode)
    for y in rs.spmv(a, x, mode=mode, alpha=alpha), plan.apply(x, alpha=alpha):
        ours = torch.autograd.grad(y, (a, x), g)
        assert torch.equal(ours[0].to_dense(), in_a * (dense != 0)) and torch.equal(ours[1], in_x)


@pytest.mark.parametrize("width", [1, 5, 40, 300])
@pytest.mark.parametrize("dtype", [np.float32, np.complex128])
def test_the_backward_pass_has_the_references_bits(torch_lib, width, dtype):
    rng = np.random.default_rng(width)
    a = random_matrix(rng, 30, 12, dtype)
    x, g = numbers(rng, (12, width), dtype), numbers(rng, (30, width), dtype)
    values, vectors = (torch_lib.dense(array).requires_grad_() for array in (a.data, x))
    y = rs.SpmvPlan(torch_lib.sparse(a * 7)).apply(vectors, values=values)
    y.backward(torch_lib.dense(g))
    assert same_bits(torch_lib.numpy(y), product(a, x))
    assert same_bits(torch_lib.numpy(vectors.grad), product(under("H", a), g))
    in_values = [ordered_sum(times(g[i], x[j].conj())) for i, j in zip(*a.nonzero(), strict=True)]
    assert same_bits(torch_lib.numpy(values.grad), np.array(in_values))


@pytest.mark.parametrize("mode", "NCTH")
def test_second_derivatives(torch_lib, mode):
    rng = np.random.default_rng(2)
    a = random_matrix(rng, 3, 3, np.complex128, 0.7)
    plan = rs.SpmvPlan(torch_lib.sparse(a), mode=mode)
    inputs = [torch_lib.dense(v).requires_grad_() for v in (a.data, numbers(rng, (3, 2), a.dtype))]
    assert torch.autograd.gradgradcheck(lambda w, x: plan.apply(x, values=w, alpha=2 - 1j), inputs)


def test_a_gradient_penalty(torch_lib):
    plan = rs.SpmvPlan(torch_lib.sparse(sp.csr_array([[1.0, 1.0]])))
    w, x = (torch_lib.dense(v).requires_grad_() for v in ([2.0, 3.0], [1.0, 1.0]))
    (in_x,) = torch.autograd.grad(plan.apply(x, values=w).sum(), x, create_graph=True)
    (in_x**2).sum().backward()
    assert w.grad.tolist() == [4, 6]


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
def test_gradients_add_up_in_a_leaf(torch_lib, layout):
    a = torch_lib.sparse(sp.csr_array([[1.0, 2.0], [0.0, 3.0]]).asformat(layout)).requires_grad_()
    x = torch_lib.dense([1.0, 10.0])
    (rs.spmv(a, x) + rs.SpmvPlan(a) @ x).sum().backward()
    assert a.grad.to_dense().tolist() == [[2, 20], [0, 20]]


def test_forward_mode_is_refused(torch_lib):
    plan, x = rs.SpmvPlan(torch_lib.sparse(sp.csr_array([[2.0]]))), torch_lib.dense([1.0])
    with torch.autograd.forward_ad.dual_level():
        assert (plan @ x).tolist() == [2]
        with pytest.raises(NotImplementedError, match="jvp"):
            plan @ torch.autograd.forward_ad.make_dual(x, x)


def test_each_duplicate_in_coo_gets_the_gradient(torch_lib):
    values = torch_lib.dense([1.0, 2.0, 3.0]).requires_grad_()
    places = torch_lib.dense([[1, 0, 1], [0, 1, 0]])
    a = torch.sparse_coo_tensor(places, values, (2, 2), check_invariants=True)
    x = torch_lib.dense([10.0, 100.0]).requires_grad_()
    rs.spmv(a, x).sum().backward()
    assert values.grad.tolist() == [10, 100, 10] and x.grad.tolist() == [4, 2]


def test_a_matrix_of_half_the_precision_gets_a_gradient_of_its_own(torch_lib):
    a = torch_lib.sparse(sp.csr_array([[1, 2]], dtype=np.float32)).requires_grad_()
    rs.spmv(a, torch_lib.dense([3.0, 4.0])).sum().backward()
    assert a.grad.dtype == torch.float32 and a.grad.values().tolist() == [3, 4]


def test_a_scipy_matrix_is_a_constant():
    x = torch.ones(2, dtype=torch.float64, requires_grad=True)
    (rs.SpmvPlan(sp.csr_array([[1.0, 2.0]]), copy_values=True) @ x).sum().backward()
    assert x.grad.tolist() == [1, 2]


def test_a_change_between_the_passes_is_an_error(torch_lib):
    a = torch_lib.sparse(sp.csr_array([[1.0, 2.0], [0.0, 3.0]]))
    x = torch_lib.dense([1.0, 1.0]).requires_grad_()
    y = rs.spmv(a, x)
    a.values().mul_(2)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        y.sum().backward()
    for multiply in partial(rs.spmv, a), rs.SpmvPlan(a).apply:
        saved = x.detach().clone()
        y = x * saved
        multiply(x.detach(), out=saved)
        with pytest.raises(RuntimeError, match="modified by an inplace operation"):
            y.sum().backward()


def test_a_gradient_is_never_dropped_in_silence(torch_lib):
    a = torch_lib.sparse(sp.csr_array([[2.0]]))
    tracked_a, x = a.clone().requires_grad_(), torch_lib.dense([1.0])
    tracked = x.clone().requires_grad_()
    for call in (
        lambda: rs.spmv(a, tracked, out=x.clone()),
        lambda: rs.spmv(a, x, out=tracked),
        lambda: rs.SpmvPlan(a).apply(x, out=tracked),
        lambda: rs.SpmvPlan(tracked_a).apply(x, out=x.clone()),
        lambda: rs.SpmvPlan(a).apply(x, alpha=tracked[0] if torch.is_grad_enabled() else 1),
        lambda: rs.spgemm(a, tracked_a),
        lambda: rs.solve(a, tracked),
        lambda: rs.solve_triangular(tracked_a, x),
        lambda: rs.dot(x, tracked),
    ):
        with pytest.raises(ValueError, match="requires a gradient"):
            call()
        with torch.no_grad():
            call()


def test_lazy_conjugates_and_inference_mode(torch_lib):
    with torch.inference_mode():
        plan = rs.SpmvPlan(torch_lib.sparse(sp.csr_array([[1 + 0j]])))
        out = torch_lib.dense([0j])
        assert plan.apply(torch_lib.dense([1j]).conj(), out=out).tolist() == [-1j]
        with pytest.raises(ValueError, match="lazy"):
            plan.apply(torch_lib.dense([1j]), out=out.conj())
        real = rs.SpmvPlan(torch_lib.sparse(sp.csr_array([[1.0]])))
        assert (real @ torch_lib.dense([1j]).conj().imag).tolist() == [-1]


@pytest.mark.filterwarnings("ignore:.*torch.jit.trace.* is deprecated")
def test_a_tracer_is_refused_and_the_plan_stays_usable(torch_lib):
    from torch.fx.experimental.proxy_tensor import make_fx

    a, x = torch_lib.sparse(sp.csr_array([[2.0, 0.0], [1.0, 3.0]])), torch_lib.dense([1.0, 2.0])
    plan, out = rs.SpmvPlan(a), torch_lib.dense([0.0, 0.0])
    for trace in torch.jit.trace, lambda f, x: make_fx(f)(x):
        for f in (
            lambda x: plan @ x + x,
            lambda x: plan.apply(x, out=out) + x,
            lambda x: rs.spmv(a, x) + x,
            lambda x: rs.dot(x, x) + x,
        ):
            with pytest.raises(RuntimeError, match="cannot record a call of reprosparse"):
                trace(f, x)
    assert out.tolist() == [0, 0] and (plan @ x).tolist() == [2, 7]


def test_a_dispatch_mode_that_only_watches_is_allowed(torch_lib):
    from torch.utils._python_dispatch import TorchDispatchMode

    class Watch(TorchDispatchMode):
        def __torch_dispatch__(self, function, types, args=(), kwargs=None):
            return function(*args, **(kwargs or {}))

    plan = rs.SpmvPlan(torch_lib.sparse(sp.csr_array([[2.0, 0.0], [1.0, 3.0]])))
    x = torch_lib.dense([1.0, 2.0])
    with Watch():
        y = plan @ x
    assert y.tolist() == [2, 7]


def test_a_compiled_function_may_call_the_package(torch_lib):
    a = torch_lib.sparse(sp.csr_array([[2.0, 0.0], [1.0, 3.0]]))
    plan, w = rs.SpmvPlan(a), torch_lib.dense([1.0, 2.0, 3.0]).requires_grad_()

    def f(x):
        y = rs.spmv(a, plan @ (2 * x)) + plan.apply(x + 1, values=w)
        return y * rs.norm(plan @ x.detach(), 1)

    compiled = torch.compile(f, backend="aot_eager")
    for first in 1.0, 5.0:
        x = torch_lib.dense([first, 10.0]).requires_grad_()
        results = [(y, *torch.autograd.grad(y.sum(), (x, w))) for y in (compiled(x), f(x))]
        assert all(map(torch.equal, *results))
