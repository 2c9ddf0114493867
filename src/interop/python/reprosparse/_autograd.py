"""The backward pass of a product in PyTorch. It has the same bits on every device."""

from collections.abc import Callable
from typing import Any

import torch

from . import _core
from ._operand import CONJUGATE, TRANSPOSE, Operand
from ._products import Product
from ._torch import TORCH


class _StoredValues(torch.autograd.Function):
    """A CSC or COO tensor's values, as the kernels have them. PyTorch adds up gradients in COO."""

    @staticmethod
    def forward(ctx: Any, source: torch.Tensor, a: Operand) -> torch.Tensor:
        ctx.parts = a.parts
        values: torch.Tensor = a.parts.values.detach()
        return values

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None]:
        layout, shape, offsets, indices, _ = ctx.parts
        lines = torch.repeat_interleave(offsets.diff(), output_size=len(indices))
        places = torch.stack((lines, indices) if layout == "csr" else (indices, lines))
        return torch.sparse_coo_tensor(places, gradient, shape, check_invariants=False), None


class _Operation:
    """alpha * op(A), as the forward pass had it."""

    def __init__(self, product: Product, alpha: complex, a: Operand) -> None:
        self.product = product
        self.alpha = alpha
        self.a = a
        self.pattern_stays = a.pattern_stays

    def check(self) -> None:
        if not self.pattern_stays() or (self.product.copies and self.product.a is not self.a):
            raise RuntimeError("the matrix or its plan has changed since the forward pass")

    def matrix(self, values: torch.Tensor | None) -> _core.Matrix:
        self.check()
        if values is None:
            return self.a.matrix
        return self.a.matrix.with_values(TORCH.export(TORCH.contiguous("values", values)))

    def adjoint(self) -> "_Operation":
        self.check()
        adjoint = self.product.under(CONJUGATE | TRANSPOSE)
        return _Operation(adjoint, self.alpha.conjugate(), self.a)

    def without_plan(self) -> "_Operation":
        product = Product(self.a, self.product.mode, self.product.exact)
        return _Operation(product, self.alpha, self.a)


class _Multiply(torch.autograd.Function):
    """With no values, A is not PyTorch's."""

    @staticmethod
    def forward(
        ctx: Any, values: torch.Tensor | None, x: torch.Tensor, operation: _Operation
    ) -> torch.Tensor:
        ctx.save_for_backward(values, x if ctx.needs_input_grad[0] else None)
        ctx.operation = operation
        x = TORCH.readable("x", x)
        y: torch.Tensor = TORCH.result(x, operation.product.rows)
        matrix, kernel = operation.matrix(values), operation.product.kernel
        kernel(TORCH.stream(x), matrix, operation.alpha, TORCH.export(x), 0, TORCH.export(y))
        return y

    @staticmethod
    def backward(ctx: Any, g: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        values, x = ctx.saved_tensors
        for_values, for_x, _ = ctx.needs_input_grad
        return (
            _gradient(x, g, ctx.operation).to(values.dtype) if for_values else None,
            _multiply(values, g, ctx.operation.adjoint()) if for_x else None,
            None,
        )


class _Gradient(torch.autograd.Function):
    """Of a product, in A's values. Its own gradients are products again."""

    @staticmethod
    def forward(ctx: Any, x: torch.Tensor, g: torch.Tensor, operation: _Operation) -> torch.Tensor:
        ctx.save_for_backward(x, g)
        ctx.operation = operation
        x, g = TORCH.readable("x", x), TORCH.readable("the gradient", g)
        a, stream, scaled = operation.a, TORCH.stream(g), g
        if operation.alpha != 1:
            scaled = TORCH.result(g, len(g))
            _core.scale(stream, operation.alpha.conjugate(), TORCH.export(g), TORCH.export(scaled))
        # The offsets need not cover all the values.
        found = x.new_zeros(len(a.parts.values))
        arrays = (TORCH.export(array) for array in (x, scaled, found))
        _core.spmv_gradient(
            stream, operation.matrix(None), operation.product.mode ^ a.flip, *arrays
        )
        return found

    @staticmethod
    def backward(ctx: Any, h: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        x, g = ctx.saved_tensors
        operation = ctx.operation.without_plan()
        h = h.to(operation.a.parts.values.dtype)
        for_x, for_g, _ = ctx.needs_input_grad
        return (
            _multiply(h, g, operation.adjoint()) if for_x else None,
            _multiply(h, x, operation) if for_g else None,
            None,
        )


_stored_values: Callable[..., torch.Tensor] = _StoredValues.apply
_multiply: Callable[..., torch.Tensor] = _Multiply.apply
_gradient: Callable[..., torch.Tensor] = _Gradient.apply


def tracked_product(
    product: Product, values: torch.Tensor | None, x: torch.Tensor, alpha: complex
) -> torch.Tensor:
    a = product.a
    if a.library is not TORCH:
        if values is not None:
            raise TypeError("with values and a gradient in x, A must be PyTorch's too")
        # This validates the indices, which SciPy trusts when `pattern_stays` asks for their order.
        a.matrix.pattern_hash(a.stream())
    elif values is None:
        is_csr = a.source.layout is torch.sparse_csr
        values = a.source.values() if is_csr else _stored_values(a.source, a)
    return _multiply(values, x, _Operation(product, alpha, a))
