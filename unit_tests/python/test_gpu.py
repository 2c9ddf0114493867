"""What only a GPU can show."""

import numpy as np
import pytest
import reprosparse as rs
from reference import DTYPES, laplacian, numbers, random_matrix, same_bits


def own_stream(lib):
    """A context that makes a new stream the current one, and a way to keep that busy."""
    if hasattr(lib, "torch"):
        return lib.torch.cuda.stream(lib.torch.cuda.Stream()), lambda: lib.torch.cuda._sleep(10**8)
    source = (
        'extern "C" __global__ void wait() { auto t = clock64(); while (clock64() - t < 1e8); }'
    )
    kernel = lib.cupy.RawKernel(source, "wait")
    return lib.cupy.cuda.Stream(non_blocking=True), lambda: kernel((1,), (1,), ())


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("mode", "NT")
def test_a_thousand_products_have_the_cpus_bits(gpu_lib, dtype, mode):
    rng = np.random.default_rng(1)
    a, x = random_matrix(rng, 1000, 1000, dtype, 0.6), numbers(rng, 1000, dtype)
    matrix, vector = gpu_lib.sparse(a), gpu_lib.dense(x)
    plan = rs.SpmvPlan(matrix, mode=mode)
    for multiply in lambda: rs.spmv(matrix, vector, mode=mode), lambda: plan @ vector:
        found = {gpu_lib.numpy(multiply()).tobytes() for _ in range(1000)}
        assert found == {rs.spmv(a, x, mode=mode).tobytes()}


def test_work_goes_to_the_current_stream(gpu_lib):
    a = laplacian(30)
    b = numbers(np.random.default_rng(2), a.shape[0])
    matrix, source = gpu_lib.sparse(a), gpu_lib.dense(b)
    for make in (
        rs.SpmvPlan,
        rs.TriangularPlan,
        rs.Preconditioner,
        lambda m: lambda v: rs.spmv(m, v, validate=False),
        lambda m: lambda v: rs.solve(m, v),
        lambda m: rs.norm,
    ):
        call, x = make(matrix), gpu_lib.dense(np.zeros_like(b))
        gpu_lib.numpy(x)
        stream, keep_busy = own_stream(gpu_lib)
        with stream:
            keep_busy()
            x[...] = source
            assert same_bits(gpu_lib.numpy(call(x)), np.asarray(make(a)(b)))


def test_a_cuda_graph_captures_a_planned_product(gpu_lib):
    a = laplacian(30)
    b = numbers(np.random.default_rng(3), a.shape[0])
    plan = rs.SpmvPlan(gpu_lib.sparse(a))
    x, y = gpu_lib.dense(0 * b), gpu_lib.dense(0 * b)
    if hasattr(gpu_lib, "torch"):
        graph = gpu_lib.torch.cuda.CUDAGraph()
        with gpu_lib.torch.cuda.graph(graph):
            plan.apply(x, out=y)
        replay = graph.replay
    else:
        with gpu_lib.cupy.cuda.Stream(non_blocking=True) as stream:
            stream.begin_capture()
            plan.apply(x, out=y)
            replay = stream.end_capture().launch
    x[...] = gpu_lib.dense(b)
    replay()
    assert same_bits(gpu_lib.numpy(y), rs.spmv(a, b))


def test_devices_do_not_mix(gpu_lib):
    a, x = laplacian(2), np.ones(4)
    for call in rs.spmv, rs.solve, rs.solve_triangular:
        for operands in (gpu_lib.sparse(a), x), (a, gpu_lib.dense(x)):
            with pytest.raises(TypeError, match="on a GPU"):
                call(*operands)
    if hasattr(gpu_lib, "torch"):
        on_gpu = gpu_lib.sparse(a)
        with pytest.raises(ValueError, match="x is on the CPU, but A is on GPU 0"):
            rs.spmv(on_gpu, gpu_lib.dense(x).cpu())
        with pytest.raises(ValueError, match="B is on the CPU"):
            rs.spgemm(on_gpu, on_gpu.cpu())
