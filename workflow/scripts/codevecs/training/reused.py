"""A matrix by which every step of a recurrent loop multiplies.

Autograd would form a whole gradient of the matrix at each step, and add those up. Here the steps only note their inputs
and output gradients, and the matrix's gradient is one large product at the end.
"""

from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from codevecs.training.layers import autocast_dtype, no_autocast


class _Step(NamedTuple):
    inputs: Tensor
    grad_output: Tensor


class ReusedMatrix:
    """Calling it gives `inputs @ matrix`. Make a new one for each forward pass.

    The matrix is (in, out) or (batch, in, out). In the second case a step may have a smaller batch, and then uses only
    the first matrices.
    """

    def __init__(self, matrix: Tensor) -> None:
        self._steps: list[_Step] = []
        self._matrix = _CollectGradient.apply(matrix.to(autocast_dtype(matrix)), self._steps)

    def __call__(self, inputs: Tensor) -> Tensor:
        with no_autocast(inputs):
            return _Multiply.apply(inputs.to(self._matrix.dtype), self._matrix, self._steps)


class _Multiply(torch.autograd.Function):
    """One step's product. Its backward pass leaves the matrix's gradient to `_CollectGradient`."""

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, matrix: Tensor, steps: list[_Step]) -> Tensor:
        if matrix.dim() == 3:
            matrix = matrix[: len(inputs)]
        ctx.save_for_backward(inputs, matrix)
        ctx.steps = steps
        return inputs @ matrix

    @staticmethod
    def backward(ctx: Any, grad_output: Tensor) -> tuple[Tensor, None, None]:
        inputs, matrix = ctx.saved_tensors
        ctx.steps.append(_Step(inputs.detach(), grad_output))
        return grad_output @ matrix.mT, None, None


class _CollectGradient(torch.autograd.Function):
    """Passes the matrix on unchanged. Every step depends on it, so its backward pass runs after all of theirs."""

    @staticmethod
    def forward(ctx: Any, matrix: Tensor, steps: list[_Step]) -> Tensor:
        ctx.set_materialize_grads(False)
        ctx.steps = steps
        ctx.batch_size = len(matrix) if matrix.dim() == 3 else None
        return matrix.view_as(matrix)

    @staticmethod
    def backward(ctx: Any, _: None) -> tuple[Tensor | None, None]:
        if not ctx.steps:
            return None, None
        inputs = torch.cat([_pad_batch(step.inputs, ctx.batch_size) for step in ctx.steps], dim=-2)
        grad_outputs = torch.cat([_pad_batch(step.grad_output, ctx.batch_size) for step in ctx.steps], dim=-2)
        ctx.steps.clear()
        return inputs.mT @ grad_outputs, None


def _pad_batch(values: Tensor, batch_size: int | None) -> Tensor:
    """Add zeros for the matrices of a batch that a step did not use."""
    if batch_size is None or len(values) == batch_size:
        return values
    return F.pad(values, (0, 0, 0, 0, 0, batch_size - len(values)))
