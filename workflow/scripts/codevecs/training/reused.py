"""A matrix by which every step of a loop multiplies.

Autograd would form a whole gradient of it at each step and add them up. Here it is one product, over all steps.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from codevecs.training.layers import exact, working_type

Steps = list[tuple[Tensor, Tensor]]  # each step's input, and the gradient of its output


class Reused:
    def __init__(self, matrix: Tensor) -> None:
        """(in, out), or a batch of those. Of a batch, a step may use only the first few."""
        self._steps: Steps = []
        self._matrix = _Collect.apply(matrix.to(working_type(matrix)), self._steps)

    def __call__(self, values: Tensor) -> Tensor:
        with exact(values):
            return _Multiply.apply(values.to(self._matrix.dtype), self._matrix, self._steps)


class _Multiply(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, values: Tensor, matrix: Tensor, steps: Steps) -> Tensor:
        matrix = matrix[: len(values)] if matrix.dim() == 3 else matrix
        ctx.save_for_backward(values, matrix)
        ctx.steps = steps
        return values @ matrix

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        values, matrix = ctx.saved_tensors
        ctx.steps.append((values.detach(), gradient))
        return gradient @ matrix.mT, None, None


class _Collect(torch.autograd.Function):
    """Its backward pass runs after that of every step."""

    @staticmethod
    def forward(ctx: Any, matrix: Tensor, steps: Steps) -> Tensor:
        ctx.set_materialize_grads(False)
        ctx.steps, ctx.batch = steps, len(matrix) if matrix.dim() == 3 else 0
        return matrix.view_as(matrix)

    @staticmethod
    def backward(ctx: Any, _: None) -> tuple[Tensor | None, None]:
        def whole(part: Tensor) -> Tensor:
            return F.pad(part, (0, 0, 0, 0, 0, ctx.batch - len(part))) if len(part) < ctx.batch else part

        if not ctx.steps:
            return None, None
        inputs, gradients = (torch.cat(list(map(whole, parts)), dim=-2) for parts in zip(*ctx.steps, strict=True))
        ctx.steps.clear()
        return inputs.mT @ gradients, None
