"""A GRU over packed sequences, followed by the maximum over time.

On a CPU the backward pass of `nn.GRU` is quadratic in the sequences' length, so there each step is one matrix product
and one kernel. They follow the equations of `nn.GRU`:

    reset_gate  = sigmoid(W_ir x + b_ir + W_hr h + b_hr)
    update_gate = sigmoid(W_iz x + b_iz + W_hz h + b_hz)
    new_gate    = tanh(W_in x + b_in + reset_gate * (W_hn h + b_hn))
    next h      = new_gate + update_gate * (h - new_gate)
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from codevecs.training import devices
from codevecs.training.kernels import ONE, ROWS, as_array, kernel, load, packed_steps, sigmoid, store, tanh
from codevecs.training.layers import no_autocast
from codevecs.training.maxima import segment_argmax


class PooledStates(NamedTuple):
    maxima: Tensor  # (sequences, hidden): the maximum of each sequence's states
    last: Tensor  # (sequences, hidden): each sequence's state after its last step


def pooled_gru(
    table: Tensor, ids: Tensor, batch_sizes: Tensor, state: Tensor, weights: Sequence[Tensor]
) -> PooledStates:
    """Run one direction of an `nn.GRU`, whose four parameters are `weights`, from a state of (sequences, hidden).

    table: (distinct inputs, features).
    ids: (positions,). The row of `table` at each position, in the order of a `PackedSequence`: the first
        `batch_sizes[0]` are the first step of each sequence, longest first, the next `batch_sizes[1]` are the second
        steps, and so on.
    """
    if devices.accelerated(table):
        return _with_cudnn(F.embedding(ids, table), batch_sizes.cpu(), state, weights)
    weight_ih, weight_hh, bias_ih, bias_hh = weights
    # Each distinct input goes through its weights only once.
    from_inputs = F.linear(table, weight_ih, bias_ih)
    weight_hh = weight_hh.to(from_inputs.dtype)
    return PooledStates(*_PooledGRU.apply(from_inputs, ids, batch_sizes, state, weight_hh, bias_hh))


def _with_cudnn(inputs: Tensor, batch_sizes: Tensor, state: Tensor, weights: Sequence[Tensor]) -> PooledStates:
    with no_autocast(inputs):
        states, last = torch.gru(
            inputs,
            batch_sizes,
            state[None].contiguous(),
            list(weights),
            has_biases=True,
            num_layers=1,
            dropout=0.0,
            train=torch.is_grad_enabled(),
            bidirectional=False,
        )
    # The packed order gives each position's sequence as its distance from the start of its step.
    step_starts = (batch_sizes.cumsum(0) - batch_sizes).repeat_interleave(batch_sizes)
    by_sequence = (torch.arange(len(states)) - step_starts).sort(stable=True)
    starts = torch.searchsorted(by_sequence.values, torch.arange(len(state))).to(states.device)
    positions = by_sequence.indices.to(states.device)
    best = segment_argmax(states, positions[:, None], starts)
    return PooledStates(states.gather(0, positions[best]), last[0])


class _PooledGRU(torch.autograd.Function):
    @staticmethod
    def forward(
        ctx: Any, from_inputs: Tensor, ids: Tensor, batch_sizes: Tensor, state: Tensor, weight: Tensor, bias: Tensor
    ) -> tuple[Tensor, Tensor]:
        sequences, hidden = state.shape
        state = state.clone(memory_format=torch.contiguous_format)
        maxima = torch.full_like(state, -torch.inf)
        winners = torch.zeros(sequences, hidden, dtype=torch.int32)  # The first position of each maximum's step.
        # A step reads the state in the products' number format, and keeps what its gradient will need.
        rounded_state = F.pad(state, (0, 0, 0, ROWS)).to(weight.dtype)
        from_state = weight.new_empty(sequences + ROWS, 3 * hidden)
        previous = weight.new_zeros(devices.padded_size(len(ids), 512, ids), hidden)
        slopes = weight.new_empty(len(ids), 5 * hidden)

        tensors = (from_inputs, ids, from_state, bias, state, rounded_state, previous, slopes, maxima, winners)
        arrays = [as_array(tensor) for tensor in tensors]
        transposed = weight.T.contiguous()
        for start, end, rows in packed_steps(batch_sizes):
            torch.mm(rounded_state[:rows], transposed, out=from_state[:rows])
            _forward_step(start, end, *arrays)
        ctx.save_for_backward(ids, batch_sizes, weight, previous, slopes, winners)
        ctx.input_count = len(from_inputs)
        return maxima, state

    @staticmethod
    def backward(ctx: Any, grad_maxima: Tensor, grad_last: Tensor) -> tuple[Tensor, None, None, Tensor, Tensor, Tensor]:
        ids, batch_sizes, weight, previous, slopes, winners = ctx.saved_tensors
        sequences, hidden = grad_last.shape
        # A state's gradient has a part that comes through the product, and a part that goes round it.
        through_product = weight.new_zeros(sequences + ROWS, hidden)
        direct = grad_last.clone(memory_format=torch.contiguous_format)
        grad_from_state = weight.new_empty(len(previous) + ROWS, 3 * hidden)
        grad_from_state[len(ids) :] = 0
        grad_from_inputs = torch.zeros(ctx.input_count, 3 * hidden)
        grad_bias = torch.zeros(3 * hidden)

        inputs = (ids, slopes, winners, grad_maxima.contiguous(), through_product)
        arrays = [as_array(tensor) for tensor in (*inputs, direct, grad_from_state, grad_from_inputs, grad_bias)]
        for start, end, rows in reversed(packed_steps(batch_sizes)):
            _backward_step(start, end, *arrays)
            torch.mm(grad_from_state[start : start + rows], weight, out=through_product[:rows])
            # The rows that only filled the product up belong to sequences that are still to join.
            as_array(through_product)[end - start : rows] = 0
        grad_weight = (previous.T @ grad_from_state[: len(previous)]).T
        return grad_from_inputs, None, None, direct + through_product[:sequences], grad_weight, grad_bias


@kernel
def _forward_step(
    start: int,
    end: int,
    from_inputs: np.ndarray,
    ids: np.ndarray,
    from_state: np.ndarray,
    bias: np.ndarray,
    state: np.ndarray,
    rounded_state: np.ndarray,
    previous: np.ndarray,
    slopes: np.ndarray,
    maxima: np.ndarray,
    winners: np.ndarray,
) -> None:
    """A position's `slopes` are the next state's derivatives by each gate's input and W_hn h, and 1 - update_gate."""
    hidden = state.shape[1]
    for row, position in enumerate(range(start, end)):
        x, h, slope, units = from_inputs[ids[position]], from_state[row], slopes[position], state[row]
        rounded, before, best, winner = rounded_state[row], previous[position], maxima[row], winners[row]
        for unit in range(hidden):
            update, new = hidden + unit, 2 * hidden + unit
            reset_gate = sigmoid(load(x, unit) + load(h, unit) + load(bias, unit))
            update_gate = sigmoid(load(x, update) + load(h, update) + load(bias, update))
            reset_term = reset_gate * (load(h, new) + load(bias, new))
            new_gate = tanh(load(x, new) + reset_term)
            update_term = update_gate * (units[unit] - new_gate)
            units[unit] = new_gate + update_term

            new_slope = (ONE - update_gate) * (ONE - new_gate * new_gate)
            store(slope, unit, new_slope * reset_term * (ONE - reset_gate))
            store(slope, update, update_term * (ONE - update_gate))
            store(slope, new, new_slope)
            store(slope, 3 * hidden + unit, new_slope * reset_gate)
            # A long memory needs a gate that is nearly 1, and bfloat16 holds the difference better than the gate.
            store(slope, 4 * hidden + unit, ONE - update_gate)
        for unit in range(hidden):
            value, maximum, step = units[unit], best[unit], winner[unit]
            before[unit] = rounded[unit]
            store(rounded, unit, value)
            best[unit] = maximum if value <= maximum else value
            winner[unit] = step if value <= maximum else start


@kernel
def _backward_step(
    start: int,
    end: int,
    ids: np.ndarray,
    slopes: np.ndarray,
    winners: np.ndarray,
    grad_maxima: np.ndarray,
    through_product: np.ndarray,
    direct: np.ndarray,
    grad_from_state: np.ndarray,
    grad_from_inputs: np.ndarray,
    grad_bias: np.ndarray,
) -> None:
    hidden = direct.shape[1]
    grad = np.empty(hidden, np.float32)
    for row, position in enumerate(range(start, end)):
        slope, grad_x, grad_h = slopes[position], grad_from_inputs[ids[position]], grad_from_state[position]
        carried, through, pooled, winner = direct[row], through_product[row], grad_maxima[row], winners[row]
        for unit in range(hidden):
            grad[unit] = carried[unit] + load(through, unit) + pooled[unit] * np.float32(winner[unit] == start)
            carried[unit] = grad[unit] * (ONE - load(slope, 4 * hidden + unit))
        for gate in range(3):
            first = gate * hidden
            # The new gate alone has different slopes for the input and for the state.
            state_first = first + hidden if gate == 2 else first
            for unit in range(hidden):
                by_state = grad[unit] * load(slope, state_first + unit)
                store(grad_h, first + unit, by_state)
                store(grad_bias, first + unit, load(grad_bias, first + unit) + by_state)
                store(grad_x, first + unit, load(grad_x, first + unit) + grad[unit] * load(slope, first + unit))
