"""GRU steps over packed sequences. On a CPU, the backward pass of `nn.GRU` on them is quadratic in their length."""

from typing import Any

import torch
from torch import Tensor

from codevecs.study.ragged import offsets_of
from codevecs.training.layers import tanh


def packed_gru(inputs: Tensor, weight: Tensor, bias: Tensor, sizes: list[int]) -> Tensor:
    """The states of several independent GRUs, such as the two directions of one layer.

    inputs: (GRUs, steps, 3 x hidden), already through the input weights. The first `sizes[0]` rows are the first
        step of each sequence, longest first; the next `sizes[1]` are the second steps; and so on.
    weight, bias: each GRU's `weight_hh` and `bias_hh`.
    """
    with torch.autocast(inputs.device.type, enabled=False):
        return _PackedGRU.apply(inputs, weight, bias, sizes)


class _PackedGRU(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor, sizes: list[int]) -> Tensor:
        hidden, across, offset = weight.shape[2], weight.transpose(1, 2).contiguous(), bias[:, None]
        state, saved, states = inputs.new_zeros(len(inputs), sizes[0], hidden), [], []
        for step in inputs.split(sizes, dim=1):
            before = state[:, : step.shape[1]]
            recurrent = torch.baddbmm(offset, before, across)
            reset, update = (step[..., : 2 * hidden] + recurrent[..., : 2 * hidden]).sigmoid_().chunk(2, dim=2)
            new = tanh(torch.addcmul(step[..., 2 * hidden :], reset, recurrent[..., 2 * hidden :]))
            state = torch.lerp(new, before, update)
            saved.append((before, reset, update, new, recurrent[..., 2 * hidden :]))
            states.append(state)
        ctx.steps, ctx.weight, ctx.sizes = saved, weight, sizes
        return torch.cat(states, dim=1)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        weight, hidden, offsets = ctx.weight, ctx.weight.shape[2], offsets_of(ctx.sizes).tolist()
        of_inputs = gradient.new_empty(*gradient.shape[:2], 3 * hidden)
        of_weight, of_bias = torch.zeros_like(weight), gradient.new_zeros(weight.shape[:2])
        carried = gradient[:, :0]
        for start, (before, reset, update, new, recurrent) in zip(offsets[-2::-1], ctx.steps[::-1], strict=True):
            rows = slice(start, start + before.shape[1])
            of_state = gradient[:, rows].clone()
            of_state[:, : carried.shape[1]] += carried
            kept = of_state * update
            of_new = torch.ops.aten.tanh_backward(of_state - kept, new)
            of_reset = torch.ops.aten.sigmoid_backward(of_new * recurrent, reset)
            of_update = torch.ops.aten.sigmoid_backward(of_state * (before - new), update)
            of_recurrent = torch.cat([of_reset, of_update, of_new * reset], dim=2)
            of_inputs[:, rows, : 2 * hidden], of_inputs[:, rows, 2 * hidden :] = of_recurrent[..., : 2 * hidden], of_new
            of_weight.baddbmm_(of_recurrent.transpose(1, 2), before)
            of_bias += of_recurrent.sum(dim=1)
            carried = kept.baddbmm_(of_recurrent, weight)
        return of_inputs, of_weight, of_bias, None
