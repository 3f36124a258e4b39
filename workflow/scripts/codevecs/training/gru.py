"""A GRU over packed sequences for a CPU, on which the backward pass of `nn.GRU` is quadratic in their length.

The steps are in NumPy, whose small products and calls take half the time of PyTorch's, and they work in place wherever
they can. They follow the equations of `nn.GRU`:

    reset_gate  = sigmoid(W_ir x + b_ir + W_hr h + b_hr)
    update_gate = sigmoid(W_iz x + b_iz + W_hz h + b_hz)
    new_gate    = tanh(W_in x + b_in + reset_gate * (W_hn h + b_hn))
    next h      = new_gate + update_gate * (h - new_gate)
"""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from codevecs.ragged import offsets_of

_RESET, _UPDATE, _NEW = range(3)


def packed_gru(inputs: Tensor, ids: Tensor, weight_hh: Tensor, bias_hh: Tensor, batch_sizes: list[int]) -> Tensor:
    """The hidden state after each position of the packed sequences: (positions, hidden).

    inputs: (distinct inputs, 3 * hidden). These have already gone through `weight_ih` and `bias_ih`.
    ids: (positions,). The row of `inputs` at each position, in the order of a `PackedSequence`: the first
        `batch_sizes[0]` are the first step of each sequence, longest first, the next `batch_sizes[1]` are the second
        steps, and so on.
    """
    return _PackedGRU.apply(inputs.float().contiguous(), ids, weight_hh, bias_hh, batch_sizes)


class _Step(NamedTuple):
    """What the backward pass needs to know about one step."""

    positions: slice
    previous: np.ndarray  # (batch, hidden): h
    gates: np.ndarray  # (3, batch, hidden)
    reset_term: np.ndarray  # (batch, hidden): reset_gate * (W_hn h + b_hn)
    update_term: np.ndarray  # (batch, hidden): update_gate * (h - new_gate)


def _by_gate(values: Tensor) -> np.ndarray:
    """Turn (rows, 3 * hidden) into (3, rows, hidden), so that each gate of a step is one block of memory."""
    return values.detach().unflatten(1, (3, -1)).transpose(0, 1).contiguous().numpy()


def _sigmoid_in_place(values: np.ndarray) -> None:
    """This goes through tanh, which cannot overflow."""
    values *= 0.5
    np.tanh(values, out=values)
    values *= 0.5
    values += 0.5


class _PackedGRU(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, inputs: Tensor, ids: Tensor, weight_hh: Tensor, bias_hh: Tensor, batch_sizes: list[int]
    ) -> Tensor:
        from_inputs = _by_gate(inputs)  # (3, distinct inputs, hidden)
        weight = _by_gate(weight_hh.T)  # (3, hidden, hidden)
        bias = _by_gate(bias_hh[None])  # (3, 1, hidden)
        input_ids = ids.numpy()
        states = np.empty((len(ids), weight_hh.shape[1]), np.float32)
        state = np.zeros_like(states[: batch_sizes[0]])
        steps = []
        for start, end in pairwise(offsets_of(batch_sizes).tolist()):
            previous = state[: end - start]
            from_state = previous @ weight
            from_state += bias
            gates = from_inputs.take(input_ids[start:end], axis=1)
            reset_gate, update_gate, new_gate = gates
            reset_and_update = gates[:_NEW]
            reset_and_update += from_state[:_NEW]
            _sigmoid_in_place(reset_and_update)
            reset_term = from_state[_NEW] * reset_gate
            new_gate += reset_term
            np.tanh(new_gate, out=new_gate)
            update_term = (previous - new_gate) * update_gate
            state = np.add(new_gate, update_term, out=states[start:end])
            steps.append(_Step(slice(start, end), previous, gates, reset_term, update_term))
        ctx.steps = steps
        ctx.weight_hh = weight_hh
        ctx.ids = ids
        ctx.input_count = len(inputs)
        return torch.from_numpy(states)

    @staticmethod
    def backward(ctx: Any, grad_output: Tensor) -> tuple[Tensor, None, Tensor, Tensor, None]:
        hidden = ctx.weight_hh.shape[1]
        weight = ctx.weight_hh.detach().numpy().reshape(3, hidden, hidden)
        grad_states = grad_output.contiguous().numpy()
        grad_inputs = torch.zeros(3, ctx.input_count, hidden)
        grad_weight = np.zeros_like(weight)
        grad_new_bias = np.zeros(hidden, np.float32)
        # The gradient that a step hands to the one before it. The last step is handed none.
        grad_previous = grad_states[:0]
        for positions, previous, gates, reset_term, update_term in reversed(ctx.steps):
            reset_gate, update_gate, new_gate = gates
            grad_state = grad_states[positions].copy()
            grad_state[: len(grad_previous)] += grad_previous
            grad_previous = grad_state * update_gate
            grad_new_gate = np.subtract(grad_state, grad_previous, out=grad_state)

            # These are the gradients of the gates before their sigmoid or tanh, and so of the step's inputs too.
            grad_gates = np.empty_like(gates)
            np.multiply(grad_new_gate, update_term, out=grad_gates[_UPDATE])
            np.multiply(grad_new_gate, 1 - new_gate * new_gate, out=grad_gates[_NEW])
            np.multiply(grad_gates[_NEW] * reset_term, 1 - reset_gate, out=grad_gates[_RESET])
            for total, grad_gate in zip(grad_inputs, torch.from_numpy(grad_gates), strict=True):
                total.index_add_(0, ctx.ids[positions], grad_gate)

            # The previous state reaches the new gate through the reset gate, and the other two gates directly.
            grad_gates[_NEW] *= reset_gate
            grad_new_bias += grad_gates[_NEW].sum(axis=0)
            grad_weight += grad_gates.mT @ previous
            for through_gate in grad_gates @ weight:
                grad_previous += through_gate
        grad_reset_bias, grad_update_bias = grad_inputs[:_NEW].sum(dim=1)
        grad_bias = torch.cat([grad_reset_bias, grad_update_bias, torch.from_numpy(grad_new_bias)])
        grad_weight_hh = torch.from_numpy(grad_weight).flatten(0, 1)
        return grad_inputs.transpose(0, 1).flatten(1), None, grad_weight_hh, grad_bias, None
