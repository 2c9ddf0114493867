"""The backward pass of a product in PyTorch. It has the same bits on every device."""

from collections.abc import Callable
from typing import Any

import torch
from torch.autograd.function import once_differentiable

from . import _core
from ._operand import Operand
from ._products import Product
from ._torch import TORCH


class _AssembledValues(torch.autograd.Function):
    """A COO tensor's values, once assembled. Its gradient has the assembled pattern."""

    @staticmethod
    def forward(ctx: Any, coo: torch.Tensor, a: Operand) -> torch.Tensor:
        ctx.parts = a.parts
        values: torch.Tensor = a.parts.values.detach()
        return values

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None]:
        return TORCH.build(ctx.parts._replace(values=gradient), None).to_sparse_coo(), None


class _Multiply(torch.autograd.Function):
    """`matrix` holds `values`, which are an argument only to be part of the graph."""

    @staticmethod
    def forward(
        ctx: Any,
        values: torch.Tensor | None,
        x: torch.Tensor,
        product: Product,
        matrix: _core.Matrix,
        alpha: complex,
    ) -> torch.Tensor:
        ctx.save_for_backward(values, x if ctx.needs_input_grad[0] else None)
        ctx.operation = product, product.a, matrix, alpha
        return _multiply(product, matrix, alpha, x)

    @staticmethod
    @once_differentiable
    def backward(ctx: Any, g: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        values, x = ctx.saved_tensors
        product, a, matrix, alpha = ctx.operation
        if product.copies and product.a is not a:
            raise RuntimeError("the plan has copied new values since the forward pass")
        g = TORCH.readable("the gradient", g)
        alpha = complex(alpha).conjugate()
        in_values = in_x = None
        if ctx.needs_input_grad[0]:
            stream, scaled = TORCH.stream(g), g
            if alpha != 1:
                scaled = TORCH.result(g, len(g))
                _core.scale(stream, alpha, TORCH.export(g), TORCH.export(scaled))
            # The offsets need not cover all the values.
            in_values = x.new_zeros(len(values))
            arrays = (TORCH.export(array) for array in (x, scaled, in_values))
            _core.spmv_gradient(stream, matrix, product.mode ^ product.a.flip, *arrays)
        if ctx.needs_input_grad[1]:
            in_x = _multiply(product.adjoint(), matrix, alpha, g)
        return in_values, in_x, None, None, None


def _multiply(
    product: Product, matrix: _core.Matrix, alpha: complex, x: torch.Tensor
) -> torch.Tensor:
    y: torch.Tensor = TORCH.result(x, product.rows)
    product.kernel(TORCH.stream(x), matrix, alpha, TORCH.export(x), 0, TORCH.export(y))
    return y


_assembled_values: Callable[..., torch.Tensor] = _AssembledValues.apply
_tracked_multiply: Callable[..., torch.Tensor] = _Multiply.apply


def tracked_product(
    product: Product,
    matrix: _core.Matrix,
    values: torch.Tensor | None,
    x: torch.Tensor,
    alpha: complex,
) -> torch.Tensor:
    a = product.a
    if a.library is not TORCH:
        values = None
    elif values is None:
        values = _assembled_values(a.source, a) if a.source.is_sparse else a.source.values()
    return _tracked_multiply(values, x, product, matrix, alpha)
