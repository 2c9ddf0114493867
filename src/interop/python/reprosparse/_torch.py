"""PyTorch's tensors."""

from typing import Any

import torch
from torch.autograd import forward_ad
from torch.utils.dlpack import to_dlpack

from . import _core
from ._library import Array, Kernel, Layout, Library, Parts, Shortcut, Sparse, Test, dtype_name

_unpack_dual: Any = forward_ad.unpack_dual
_is_jit_tracing, _dispatch_modes = torch._C._is_tracing, torch._C._len_torch_dispatch_stack
_PROXY = torch._C._TorchDispatchModeKey.PROXY
_LAYOUTS: dict[torch.layout, Layout] = {
    torch.sparse_csr: "csr",
    torch.sparse_csc: "csc",
    torch.sparse_coo: "coo",
}
#: Whether `_core` reads a tensor itself, which is faster than a capsule. Older versions need one.
_LENDS = _core.borrow_from(torch.Tensor)


def _refuse_tracers() -> None:
    """They record only PyTorch's own operations, so a trace would replay a stale result."""
    if _is_jit_tracing() or (_dispatch_modes() and torch._C._get_dispatch_mode(_PROXY)):
        raise RuntimeError(
            "torch.jit.trace and make_fx cannot record a call of reprosparse: use torch.compile"
        )


def _by_capsules(kernel: Kernel) -> Kernel:
    return lambda stream, a, alpha, x, beta, y: kernel(
        stream, a, alpha, to_dlpack(x), beta, to_dlpack(y)
    )


class Torch(Library):
    name = "PyTorch"
    differentiates = True

    def readable(self, name: str, x: Any) -> Array:
        _refuse_tracers()
        if x.layout is not torch.strided:
            raise TypeError(f"{name} has the layout {x.layout}, but must be dense")
        if not (x.is_cuda or x.is_cpu):
            raise ValueError(f"{name} is on the device {x.device}, not on a CPU or a GPU")
        if x.is_conj() or x.is_neg():
            return x.resolve_conj().resolve_neg()
        return x

    def contiguous(self, name: str, x: Any) -> Array:
        return self.readable(name, x).contiguous()

    def export(self, x: Array) -> object:
        try:
            return to_dlpack(x)
        except (BufferError, RuntimeError) as error:
            raise TypeError(f"a tensor of {dtype_name(x)} cannot be shared: {error}") from None

    def stream(self, x: Array) -> int:
        # The public torch.cuda.current_stream takes as long as a small product.
        return torch._C._cuda_getCurrentRawStream(x.get_device()) if x.is_cuda else 0

    def on_gpu(self, x: Array) -> bool:
        return bool(x.is_cuda)

    def empty(self, like: Array, length: int, dtype: str | None = None) -> Array:
        return like.new_empty(length, dtype=dtype and getattr(torch, dtype))

    def result(self, x: Array, rows: int) -> Array:
        if x.ndim != 2:
            return x.new_empty(rows)
        if x.stride(0) < x.stride(1):
            return x.new_empty_strided((rows, x.shape[1]), (1, rows))
        return x.new_empty((rows, x.shape[1]))

    def is_sparse(self, a: Any) -> bool:
        return a.layout is not torch.strided

    def parts(self, name: str, a: Sparse) -> tuple[Parts, bool]:
        _refuse_tracers()
        layout = _LAYOUTS.get(a.layout)
        if layout is None:
            raise TypeError(f"{name} has the layout {a.layout}, not CSR, CSC or COO")
        if a.ndim != 2 or a.dense_dim() != 0:
            raise ValueError(f"{name} must have 2 sparse dimensions, and no batch or dense one")
        if a.requires_grad:
            a = a.detach()
        if layout == "coo":
            given = (*a._indices(), a._values())
        elif layout == "csr":
            given = (a.crow_indices(), a.col_indices(), a.values())
        else:
            given = (a.ccol_indices(), a.row_indices(), a.values())
        arrays = [self.contiguous(name, x) for x in given]
        are_own = all(x is y for x, y in zip(arrays, given, strict=True))
        return Parts(layout, (a.shape[0], a.shape[1]), *arrays), are_own

    def build(self, parts: Parts, like: Sparse) -> Sparse:
        create = torch.sparse_csr_tensor if parts.layout == "csr" else torch.sparse_csc_tensor
        return create(
            parts.offsets,
            parts.indices,
            parts.values,
            parts.shape,
            device=parts.values.device,
            check_invariants=False,
        )

    # Sharing a tensor with another process, or resizing it, frees its old memory.

    def keeps_pattern(self, a: Sparse, parts: Parts) -> Test:
        offsets, indices = parts.offsets.data_ptr, parts.indices.data_ptr
        first = offsets(), indices()
        return lambda: (offsets(), indices()) == first

    def keeps_values(self, parts: Parts) -> Test:
        values = parts.values.data_ptr
        first = values()
        return lambda: values() == first

    def watch(self, a: Sparse, parts: Parts, keeps_pattern: Test) -> Test:
        offsets, indices, values = (x.data_ptr for x in parts[2:])
        if not a.is_inference():
            first = a._version, offsets(), indices(), values()
            return lambda: (a._version, offsets(), indices(), values()) == first

        # It counts no changes, but one that gives it new arrays shows in its values.
        def addresses() -> tuple[int, ...]:
            own = a._values() if a.is_sparse else a.values()
            return own.data_ptr(), offsets(), indices(), values()

        at_first = addresses()
        return lambda: addresses() == at_first

    def shortcut(
        self, a: Sparse, is_current: Test, kernel: Kernel, matrix: _core.Matrix, rows: int
    ) -> Shortcut:
        tensor, result = torch.Tensor, self.result
        device, is_complex = a.get_device(), a.is_complex()
        # Compiled graphs allocate with this, in half the time of new_empty, on the current device.
        empty, shape = getattr(torch._C._dynamo.guards, f"_empty_strided_{a.device.type}"), (rows,)
        current_device = torch._C._cuda_getDevice if a.is_cuda else lambda: device
        stream = torch._C._cuda_getCurrentRawStream if a.is_cuda else lambda _: 0
        is_compiling = torch.compiler.is_dynamo_compiling
        is_recording, written = torch.is_grad_enabled, torch.autograd.graph.increment_version
        if not _LENDS:
            kernel = _by_capsules(kernel)

        def multiply(x: Array, alpha: complex, beta: complex, out: Array | None) -> Array | None:
            if is_compiling() or _is_jit_tracing() or _dispatch_modes():
                return None
            if type(x) is not tensor or not is_current():
                return None
            if (x.requires_grad or a.requires_grad) and is_recording():
                return None
            if forward_ad._current_level >= 0 or x.is_neg() or (is_complex and x.is_conj()):
                return None
            try:
                if out is None and not beta:
                    is_usual = x.ndim == 1 and current_device() == device
                    y = empty(shape, (1,), x.dtype) if is_usual else result(x, rows)
                    kernel(stream(device), matrix, alpha, x, beta, y)
                    return y
                if type(out) is not tensor or out.requires_grad:
                    return None
                if out.is_neg() or (is_complex and out.is_conj()):
                    return None
                kernel(stream(device), matrix, alpha, x, beta, out)
            except (TypeError, ValueError, BufferError, RuntimeError):
                return None
            written(out)
            return out

        return multiply

    def tracks(self, x: Array | Sparse) -> bool:
        if forward_ad._current_level >= 0 and x.layout is torch.strided:
            if _unpack_dual(x).tangent is not None:
                return True
        return x.requires_grad and torch.is_grad_enabled()

    def written(self, x: Array | Sparse) -> None:
        torch.autograd.graph.increment_version(x)


TORCH = Torch()
