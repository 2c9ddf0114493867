"""The fingerprints of public matrices, which an independent program wrote."""

import csv
import os
import platform
from pathlib import Path

import numpy as np
import pytest
import reprosparse as rs
import scipy.io
import scipy.sparse as sp
from reference import same_bits

DATA = os.environ.get("REPROSPARSE_DATA_DIR", Path(__file__).resolve().parents[3] / "shared")
FOLDER = Path(DATA) / "matrices"


def table(name):
    if not (FOLDER / name).exists():
        return [pytest.param(None, marks=pytest.mark.skip(reason=f"there is no {FOLDER / name}"))]
    rows = csv.DictReader((FOLDER / name).read_text().splitlines(), delimiter="\t")
    return [pytest.param(row, id=row["file"]) for row in rows]


def read(row):
    a = sp.coo_array(scipy.io.mmread(FOLDER / row["file"]))
    a.data = a.data.astype(np.result_type(a.dtype, float))
    return a


def default_x(length, dtype):
    z = np.arange(length * dtype.itemsize // 8, dtype=np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB):
        z = (z ^ z >> np.uint64(shift)) * np.uint64(factor)
    return (((z ^ z >> np.uint64(31)) >> np.uint64(11)) * 2.0**-52 - 1).view(dtype)


@pytest.mark.parametrize("row", table("expected.tsv"))
def test_products(lib, row):
    coo = read(row)
    a = rs.assemble(lib.sparse(coo))
    x, y = (lib.dense(default_x(length, coo.dtype)) for length in coo.shape[::-1])
    assert rs.fingerprint(rs.spmv(a, x)) == row["spmv"]
    assert rs.fingerprint(rs.SpmvPlan(lib.sparse(coo.tocsc())) @ x) == row["spmv"]
    assert rs.fingerprint(rs.spmv(a, y, mode="T")) == row["spmv_T"]
    assert rs.fingerprint(rs.SpmvPlan(a).rmatvec(y)) == row["spmv_H"]
    assert rs.fingerprint(rs.spmv(a, x, exact=True)) == row["spmv_exact"]
    if row["square"] == "-":
        return
    square = rs.spgemm(a, a)
    assert rs.fingerprint(square) == row["square"]
    ours = lib.scipy(square)
    assert ours.nnz == int(row["square_entries"])
    if platform.machine() == "x86_64":
        ours.eliminate_zeros()
        assert same_bits(ours, (lib.scipy(a) @ lib.scipy(a)).sorted_indices())


@pytest.mark.parametrize("row", table("expected_solves.tsv"))
def test_sums_and_triangular_solves(lib, row):
    coo = read(row)
    a = rs.assemble(lib.sparse(coo))
    total = rs.spadd(a, lib.sparse(coo.tocsr().T), alpha=0.75, beta=-1.25)
    assert rs.fingerprint(total) == row["add"]
    if row["lower"] != "-":
        b = lib.dense(default_x(coo.shape[0], coo.dtype))
        assert rs.fingerprint(rs.solve_triangular(a, b)) == row["lower"]
        assert rs.fingerprint(rs.TriangularPlan(a, lower=False) @ b) == row["upper"]
        assert rs.fingerprint(rs.solve_triangular(a, b, mode="T")) == row["lower_T"]
