"""Operations that make a matrix."""

import itertools
import platform

import numpy as np
import pytest
import reprosparse as rs
import scipy.sparse as sp
from reference import DTYPES, numbers, random_matrix, same_bits

LAYOUTS = list(itertools.product(["csr", "csc", "coo"], repeat=2))


def result_layout(layout):
    return "csc" if layout == "csc" else "csr"


@pytest.mark.skipif(platform.machine() != "x86_64", reason="SciPy may fuse its arithmetic here")
@pytest.mark.parametrize("layouts", LAYOUTS)
@pytest.mark.parametrize("dtype", DTYPES)
def test_a_product_is_scipys(lib, layouts, dtype):
    rng = np.random.default_rng(1)
    a = random_matrix(rng, 21, 50, dtype).asformat(layouts[0])
    b = random_matrix(rng, 50, 34, dtype, 0.1).asformat(layouts[1])
    expected = (a @ b).asformat(result_layout(layouts[0])).sorted_indices()
    first, second = lib.sparse(a), lib.sparse(b)
    assert same_bits(lib.scipy(rs.spgemm(first, second)), expected)
    plan = rs.SpgemmPlan(first, second)
    assert (plan.shape, plan.nnz) == (expected.shape, expected.nnz)
    assert same_bits(lib.scipy(plan.apply()), expected)


@pytest.mark.parametrize("layouts", LAYOUTS)
def test_a_sum_rounds_each_step(lib, layouts):
    rng = np.random.default_rng(2)
    a, b = (random_matrix(rng, 13, 29).asformat(layout) for layout in layouts)
    expected = (a * 0.3 + b * -1.7).asformat(result_layout(layouts[0])).sorted_indices()
    first, second = lib.sparse(a), lib.sparse(b)
    assert same_bits(lib.scipy(rs.spadd(first, second, alpha=0.3, beta=-1.7)), expected)
    assert same_bits(lib.scipy(rs.SpaddPlan(first, second).apply(alpha=0.3, beta=-1.7)), expected)


def test_an_entry_that_cancels_stays(lib):
    a, b = sp.csr_array([[1.0, -1.0]]), sp.csr_array([[2.0], [2.0]])
    assert list(lib.scipy(rs.spgemm(lib.sparse(a), lib.sparse(b))).data) == [0]


def test_an_empty_result(lib):
    for inner, cols in (0, 2), (4, 0), (4, 2):
        a, b = lib.sparse(sp.csr_array((3, inner))), lib.sparse(sp.csr_array((inner, cols)))
        for c in rs.spgemm(a, b), rs.SpgemmPlan(a, b).apply():
            assert same_bits(lib.scipy(c), sp.csr_array((3, cols)))


@pytest.mark.parametrize("kind", [sp.csr_matrix, sp.csr_array, sp.csc_matrix, sp.csc_array])
def test_a_result_has_the_class_of_a(kind):
    a = kind(np.eye(2))
    assert type(rs.spgemm(a, sp.coo_matrix(a))) is type(rs.spadd(a, a)) is kind


def test_columns_beyond_32_bits():
    wide = sp.csr_array(([2.0], [2**33], [0, 1]), shape=(1, 2**34))
    c = rs.spgemm(sp.csr_array([[3.0]]), wide)
    assert (c.shape, c.indices[0], c.data[0]) == (wide.shape, 2**33, 6)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
def test_a_plan_writes_new_values_into_an_earlier_result(lib, layout):
    rng = np.random.default_rng(3)
    a = random_matrix(rng, 40, 40, density=0.1).asformat(layout)
    given = lib.sparse(a)
    plan = rs.SpgemmPlan(given, given, memory_budget=1 << 20)
    results = [plan.apply(), plan.apply()]
    for step in 0, 0, 1, 0, 0:
        a.data = numbers(rng, a.nnz)
        new = lib.sparse(a)
        assert plan.apply(new, given, out=results[step]) is results[step]
        assert same_bits(lib.scipy(results[step]), lib.scipy(rs.spgemm(new, given)))
    if layout != "coo":
        lib.arrays(given)[2][:] *= 3
        plan.apply(out=results[0])
        assert same_bits(lib.scipy(results[0]), lib.scipy(rs.spgemm(new, given)))


def test_assembly_adds_duplicates_in_order_or_exactly(lib):
    def entries(big):
        return lib.sparse(sp.coo_array(([big, 5, 1, 1], ([1, 0, 1, 1], [2, 0, 2, 2])), (2, 3)))

    big = 2.0**53
    assert list(lib.scipy(rs.assemble(entries(big))).data) == [5, big]
    assert list(lib.scipy(rs.assemble(entries(big), exact=True)).data) == [5, big + 2]
    plan = rs.AssemblyPlan(entries(big), exact=True)
    c = plan.apply()
    assert list(lib.scipy(c).data) == [5, big + 2]
    for _ in range(2):
        big *= -1
        assert list(lib.scipy(plan.apply(entries(big), out=c)).data) == [5, big + 2]


def test_a_fingerprint_does_not_depend_on_the_layout(lib):
    a = random_matrix(np.random.default_rng(4), 9, 9)
    for layout in "csr", "csc", "coo":
        assert rs.fingerprint(lib.sparse(a.asformat(layout))) == rs.fingerprint(a)
    assert rs.fingerprint(a.T) != rs.fingerprint(a)
