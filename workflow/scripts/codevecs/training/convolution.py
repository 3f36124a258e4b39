"""A one-dimensional convolution for few filters, whose backward pass is far faster than PyTorch's on a CPU."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F


def convolve(inputs: Tensor, kernel: Tensor) -> Tensor:
    """Convolve (positions, channels) with a kernel of (filters, channels, width), without padding.

    The result is (positions - width + 1, filters).
    """
    return _Convolution.apply(inputs, kernel)


class _Convolution(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, kernel: Tensor) -> Tensor:
        ctx.save_for_backward(inputs, kernel)
        # The inputs already lie in memory as an image of one row with its channels last, so nothing is copied.
        image = inputs[None, None].permute(0, 3, 1, 2)
        return F.conv2d(image, kernel[:, :, None]).permute(0, 2, 3, 1).flatten(0, 2)

    @staticmethod
    def backward(ctx: Any, grad_output: Tensor) -> tuple[Tensor, Tensor]:
        inputs, kernel = ctx.saved_tensors
        filters, channels, width = kernel.shape
        # Each position gets a row with the gradients of all the outputs that read it: (positions, width * filters).
        # Each of the two gradients is then one matrix product.
        padded = F.pad(grad_output, (0, 0, width - 1, width - 1))
        grad_windows = padded.flatten().unfold(0, width * filters, filters).contiguous()
        grad_kernel = (grad_windows.T @ inputs).view(width, filters, channels).flip(0).permute(1, 2, 0)
        grad_inputs = grad_windows @ kernel.permute(2, 0, 1).flip(0).flatten(0, 1)
        return grad_inputs, grad_kernel
