"""Runs a test with each library that is installed, on each device that the build can use."""

import numpy as np
import pytest
import reprosparse as rs
import scipy.sparse as sp


class WithSciPy:
    def dense(self, x):
        return np.array(x, order="K")

    def sparse(self, a):
        return a.copy()

    def numpy(self, x):
        assert isinstance(x, np.ndarray | np.generic)
        return np.asarray(x)

    def arrays(self, a):
        """The offsets, indices and values of a compressed matrix, in place."""
        return a.indptr, a.indices, a.data

    def layout(self, a):
        assert sp.issparse(a)
        return a.format

    def scipy(self, a):
        offsets, indices, values = map(self.numpy, self.arrays(a))
        kind = sp.csr_array if self.layout(a) == "csr" else sp.csc_array
        return kind((values, indices, offsets), shape=tuple(a.shape))


class WithCuPy(WithSciPy):
    def __init__(self):
        self.cupy = pytest.importorskip("cupy")
        self.matrices = pytest.importorskip("cupyx.scipy.sparse")
        if not rs.gpu_backend():
            pytest.skip("this build has no GPU back end")

    def dense(self, x):
        return self.cupy.array(x, order="K")

    def sparse(self, a):
        create = getattr(self.matrices, f"{a.format}_matrix")
        if a.format == "coo":
            return create((self.dense(a.data), (self.dense(a.row), self.dense(a.col))), a.shape)
        return create(tuple(map(self.dense, (a.data, a.indices, a.indptr))), a.shape)

    def numpy(self, x):
        return x.get()

    def layout(self, a):
        assert self.matrices.issparse(a)
        return a.format


class WithTorch(WithSciPy):
    def __init__(self, device):
        self.torch = pytest.importorskip("torch")
        self.device = device
        if device == "cuda" and not (rs.gpu_backend() and self.torch.cuda.is_available()):
            pytest.skip("PyTorch or this build has no GPU")

    def dense(self, x):
        return self.torch.from_numpy(np.array(x, order="K")).to(self.device)

    def sparse(self, a):
        options = {"size": a.shape, "device": self.device, "check_invariants": False}
        if a.format == "coo":
            places = self.dense(np.array([a.row, a.col], np.int64))
            return self.torch.sparse_coo_tensor(places, self.dense(a.data), **options)
        create = getattr(self.torch, f"sparse_{a.format}_tensor")
        return create(*map(self.dense, (a.indptr, a.indices, a.data)), **options)

    def numpy(self, x):
        assert x.device.type == self.device
        return x.detach().cpu().numpy()

    def arrays(self, a):
        if self.layout(a) == "csr":
            return a.crow_indices(), a.col_indices(), a.values()
        return a.ccol_indices(), a.row_indices(), a.values()

    def layout(self, a):
        return str(a.layout).removeprefix("torch.sparse_")


def library_called(name):
    if name.startswith("torch"):
        return WithTorch(name.removeprefix("torch_"))
    return WithCuPy() if name == "cupy" else WithSciPy()


@pytest.fixture(params=["scipy", "torch_cpu", "torch_cuda", "cupy"])
def lib(request):
    return library_called(request.param)


@pytest.fixture(params=["torch_cpu", "torch_cuda"])
def torch_lib(request):
    return library_called(request.param)


@pytest.fixture(params=["torch_cuda", "cupy"])
def gpu_lib(request):
    return library_called(request.param)


@pytest.fixture(params=["scipy", "cupy"])
def scipy_lib(request):
    return library_called(request.param)
