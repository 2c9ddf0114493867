#!/usr/bin/env python3
"""Times products from Python beside those of SciPy, CuPy and PyTorch, and counts their results.

It takes each library that is installed, on each device that the build can use, and prints
tab-separated tables. A time is the median over batches of calls, each of which ends with a fence.
"""

import argparse
import importlib.util
import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import reprosparse as rs
import scipy.sparse as sp

Calls = dict[str, Callable[[], Any]]


@dataclass
class Library:
    name: str
    dense: Callable[[Any], Any]
    sparse: Callable[[Any], Any]
    empty_like: Callable[[Any], Any]
    fence: Callable[[], object]


def with_torch(device: str) -> Library:
    import torch

    def dense(x: Any) -> Any:
        return torch.as_tensor(x, device=device)

    def sparse(a: Any) -> Any:
        return torch.sparse_csr_tensor(
            dense(a.indptr), dense(a.indices), dense(a.data), a.shape, check_invariants=True
        )

    fence = torch.cuda.synchronize if device == "cuda" else lambda: None
    return Library(f"torch_{device}", dense, sparse, torch.empty_like, fence)


def libraries() -> Iterator[Library]:
    yield Library("scipy", np.asarray, sp.csr_array, np.empty_like, lambda: None)
    if importlib.util.find_spec("torch"):
        yield with_torch("cpu")
        if rs.gpu_backend():
            yield with_torch("cuda")
    if importlib.util.find_spec("cupy") and rs.gpu_backend():
        import cupy
        from cupyx.scipy.sparse import csr_matrix

        fence = cupy.cuda.runtime.deviceSynchronize
        yield Library("cupy", cupy.asarray, csr_matrix, cupy.empty_like, fence)


def microseconds(library: Library, call: Callable[[], Any], seconds: float) -> float:
    def batch(calls: int) -> float:
        library.fence()
        start = time.perf_counter()
        for _ in range(calls):
            call()
        library.fence()
        return (time.perf_counter() - start) / calls

    batch(2)
    once = batch(1)
    calls = max(1, min(500, int(seconds / 20 / once)))
    batches = max(3, min(101, int(seconds / calls / once)))
    return 1e6 * statistics.median(batch(calls) for _ in range(batches))


def overhead(library: Library, seconds: float) -> None:
    """The product of planned_call.cpp."""
    a = library.sparse(sp.csr_array(np.eye(16)))
    x, y = library.dense(np.ones(16)), library.dense(np.ones(16))
    plan = rs.SpmvPlan(a)
    calls: Calls = {
        "into out": lambda: plan.apply(x, out=y),
        "new result": lambda: plan @ x,
        "empty_like alone": lambda: library.empty_like(x),
        "no plan": lambda: rs.spmv(a, x),
        "theirs": lambda: a @ x,
    }
    for name, call in calls.items():
        print(library.name, name, f"{microseconds(library, call, seconds):.2f}", sep="\t")


def vector_products(library: Library, host: Any, host_x: Any, mode: rs.Mode) -> Calls:
    a, x = library.sparse(host), library.dense(host_x)
    plan = rs.SpmvPlan(a, mode=mode)
    calls: Calls = {"ours": lambda: rs.spmv(a, x, mode=mode), "ours, planned": lambda: plan @ x}
    if mode == "N":
        calls["ours, not validated"] = lambda: rs.spmv(a, x, validate=False)
        calls["theirs"] = lambda: a @ x
        return calls
    view = a.t() if library.name.startswith("torch") else a.T
    copied, stored = rs.SpmvPlan(a, mode=mode, copy_values=True), library.sparse(host.T.tocsr())
    calls["ours, planned with a copy"] = lambda: copied @ x
    calls["theirs"] = lambda: view @ x
    calls["theirs, with a copy"] = lambda: stored @ x
    return calls


def matrix_products(library: Library, host: Any) -> Calls:
    a = library.sparse(host)
    plan = rs.SpgemmPlan(a, a)
    c = plan.apply()
    return {
        "ours": lambda: rs.spgemm(a, a),
        "ours, planned": lambda: plan.apply(out=c),
        "theirs": lambda: a @ a,
    }


def report(
    library: Library, case: str, calls: Calls, on_cpu: Any, repeats: int, seconds: float
) -> None:
    expected = rs.fingerprint(on_cpu)
    for name, call in calls.items():
        try:
            found = {rs.fingerprint(call()) for _ in range(repeats)}
        except (RuntimeError, MemoryError) as error:
            if name.startswith("ours"):
                raise
            print(library.name, case, name, f"failed: {str(error).splitlines()[0]}", sep="\t")
            continue
        if name.startswith("ours") and found != {expected}:
            raise SystemExit(f"{library.name}, {case}, {name}: {found}, but the CPU has {expected}")
        taken = f"{microseconds(library, call, seconds):.1f}"
        print(library.name, case, name, taken, repeats, len(found), sep="\t", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--libraries", nargs="+", help="of scipy, torch_cpu, torch_cuda and cupy")
    parser.add_argument("--side", type=int, default=80, help="of the 27-point stencil's grid")
    parser.add_argument("--repeats", type=int, default=1000, help="products whose bits to compare")
    parser.add_argument("--seconds", type=float, default=0.5, help="for each timing")
    parser.add_argument("--overhead", action="store_true", help="time only the smallest product")
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "Sparse CS. tensor support is in beta")
    chosen = [x for x in libraries() if x.name in (arguments.libraries or [x.name])]

    print("library\tcall\tus")
    for library in chosen:
        overhead(library, arguments.seconds)
    if arguments.overhead:
        return

    rng = np.random.default_rng(1)
    line = sp.diags([1.0, 1.0, 1.0], [-1, 0, 1], shape=(arguments.side,) * 2)
    patterns = {
        "dense60": sp.csr_array(rng.random((1000, 1000)) < 0.6),
        "brick27": sp.kron(sp.kron(line, line, "csr"), line, "csr").sorted_indices(),
    }
    print("\nlibrary\tcase\tcall\tus\tproducts\tresults")
    for name, pattern in patterns.items():
        for dtype in np.float32, np.float64:
            values = rng.uniform(-1, 1, pattern.nnz).astype(dtype)
            a = sp.csr_array((values, pattern.indices, pattern.indptr))
            x = rng.uniform(-1, 1, a.shape[0]).astype(dtype)
            case, square = f"{name} {a.dtype}", rs.spgemm(a, a)
            modes: tuple[rs.Mode, ...] = "N", "T"
            for library in chosen:
                for mode in modes:
                    calls, y = vector_products(library, a, x, mode), rs.spmv(a, x, mode=mode)
                    report(
                        library, f"{case} {mode}", calls, y, arguments.repeats, arguments.seconds
                    )
                calls, few = matrix_products(library, a), max(1, arguments.repeats // 100)
                report(library, f"{case} square", calls, square, few, arguments.seconds)


if __name__ == "__main__":
    main()
