"""GRU steps over packed sequences, for a CPU, on which the backward pass of `nn.GRU` is quadratic in their length.

The steps are in NumPy, whose small products and calls take half the time of PyTorch's.
"""

from itertools import pairwise
from typing import Any

import numpy as np
import torch
from torch import Tensor

from codevecs.ragged import offsets_of


def packed_gru(inputs: Tensor, rows: Tensor, weight: Tensor, bias: Tensor, sizes: list[int]) -> Tensor:
    """The states of one GRU.

    inputs: (distinct inputs, 3 x hidden), already through the input weights.
    rows: the input of each step. The first `sizes[0]` are the first step of each sequence, longest first; the next
        `sizes[1]` are the second steps; and so on.
    weight, bias: `weight_hh` and `bias_hh`.
    """
    return _PackedGRU.apply(inputs.float().contiguous(), rows, weight, bias, sizes)


def _by_gate(values: Tensor) -> np.ndarray:
    """(rows, 3 x hidden) as (3, rows, hidden), so that each gate of a step is one block of memory."""
    return values.detach().unflatten(1, (3, -1)).transpose(0, 1).contiguous().numpy()


class _PackedGRU(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, inputs: Tensor, rows: Tensor, weight: Tensor, bias: Tensor, sizes: list[int]) -> Tensor:
        given, across, offset = _by_gate(inputs), _by_gate(weight.T), _by_gate(bias[None])
        ids, states = rows.numpy(), np.empty((len(rows), weight.shape[1]), np.float32)
        state, saved = np.zeros_like(states[: sizes[0]]), []
        for start, end in pairwise(offsets_of(sizes).tolist()):
            before, gates = state[: end - start], given.take(ids[start:end], axis=1)
            recurrent = before @ across
            recurrent += offset
            both, (reset, update, new) = gates[:2], gates
            both += recurrent[:2]
            np.tanh(np.multiply(both, 0.5, out=both), out=both)  # the sigmoid, without overflow
            both *= 0.5
            both += 0.5
            held = recurrent[2] * reset
            np.tanh(np.add(new, held, out=new), out=new)
            kept = (before - new) * update
            state = np.add(new, kept, out=states[start:end])
            saved.append((start, before, gates, held, kept))
        ctx.steps, ctx.weight, ctx.rows, ctx.distinct = saved, weight, rows, len(inputs)
        return torch.from_numpy(states)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, Tensor, Tensor, None]:
        hidden = ctx.weight.shape[1]
        weight, of_states = ctx.weight.detach().numpy().reshape(3, hidden, hidden), gradient.contiguous().numpy()
        of_inputs, of_weight = torch.zeros(3, ctx.distinct, hidden), np.zeros_like(weight)
        carried, of_held = of_states[:0], np.zeros(hidden, np.float32)
        for start, before, (reset, update, new), held, kept in reversed(ctx.steps):
            rows = slice(start, start + len(before))
            of_state, of_gates = of_states[rows].copy(), np.empty((3, *before.shape), np.float32)
            of_state[: len(carried)] += carried
            carried = of_state * update
            of_state -= carried
            np.multiply(of_state, kept, out=of_gates[1])
            np.multiply(of_state, 1 - new * new, out=of_gates[2])
            np.multiply(of_gates[2] * held, 1 - reset, out=of_gates[0])
            for total, part in zip(of_inputs, torch.from_numpy(of_gates), strict=True):
                total.index_add_(0, ctx.rows[rows], part)
            of_gates[2] *= reset
            of_held += of_gates[2].sum(axis=0)
            of_weight += of_gates.mT @ before
            for part in of_gates @ weight:
                carried += part
        of_bias = torch.cat([*of_inputs[:2].sum(dim=1), torch.from_numpy(of_held)])
        return of_inputs.transpose(0, 1).flatten(1), None, torch.from_numpy(of_weight).flatten(0, 1), of_bias, None
