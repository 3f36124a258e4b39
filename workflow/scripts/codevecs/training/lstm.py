"""An LSTM layer over sequences of unequal length, and a single step of one.

On a CPU each step is one matrix product and one kernel. Unlike `nn.LSTM`, that spends nothing on padding, and takes
each distinct input through its weights only once. The gates' inputs are W_ih x + b_ih + W_hh h + b_hh, and then:

    next c = sigmoid(forget_gate) * c + sigmoid(input_gate) * tanh(cell_gate)
    next h = sigmoid(output_gate) * tanh(next c)
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from codevecs.training import devices
from codevecs.training.kernels import ONE, ROWS, as_array, kernel, load, packed_steps, sigmoid, store, tanh
from codevecs.training.layers import lstm

_SATURATED = 1000.0  # At this input a gate is fully open, and at its negative fully shut.
_FLAG_COLUMNS = 8  # One input column would do to flag padding, but products are faster at aligned widths.
_SLOPES = 6  # A step keeps this many numbers for each unit, for the backward pass.


class Encoding(NamedTuple):
    states: Tensor  # (sequences, steps, hidden): the hidden state after each step. Those of padding mean nothing.
    hidden: Tensor  # (sequences, hidden): the hidden state after each sequence's own last step
    cell: Tensor  # (sequences, hidden): the cell state there


def padded_lstm(table: Tensor, ids: Tensor, lengths: Tensor, weights: Sequence[Tensor]) -> Encoding:
    """Run one layer of an `nn.LSTM`, whose four parameters are `weights`, from a state of zeros.

    table: (distinct inputs, features).
    ids: (sequences, steps). The row of `table` at each step, with padding after each sequence's length.
    """
    count, steps = ids.shape
    if devices.accelerated(table):
        states, cell = _with_cudnn(F.embedding(ids.T, table), lengths, weights)
    else:
        weight_ih, weight_hh, bias_ih, bias_hh = weights
        from_inputs = F.linear(table, weight_ih, bias_ih + bias_hh)
        states, cell = _Layer.apply(from_inputs, ids, lengths, weight_hh.to(from_inputs.dtype))
    last_steps = torch.arange(count, device=ids.device) * steps + lengths - 1
    return Encoding(states, states.flatten(0, 1).index_select(0, last_steps), cell)


def lstm_step(from_inputs: Tensor, from_state: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
    """The next hidden state and cell state. The gates' inputs are the sum of two parts of (rows, 4 * hidden)."""
    if not devices.accelerated(cell):
        return _Step.apply(from_inputs.contiguous(), from_state, cell)
    input_gate, forget_gate, cell_gate, output_gate = (from_inputs.float() + from_state).chunk(4, dim=1)
    cell = torch.addcmul(forget_gate.sigmoid() * cell, input_gate.sigmoid(), cell_gate.tanh())
    return output_gate.sigmoid() * cell.tanh(), cell


def _with_cudnn(inputs: Tensor, lengths: Tensor, weights: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """cuDNN reports the cell state only after the padding, and a CUDA graph cannot record packed sequences.

    So one more input flags padding. Its fixed weights shut the input gate and open the forget gate, and the cell state
    passes unchanged. `inputs` is (steps, sequences, features).
    """
    weight_ih, *others = weights
    flag_weights = weight_ih.new_zeros(len(weight_ih), _FLAG_COLUMNS)
    input_gate, forget_gate, _, _ = flag_weights.chunk(4)
    input_gate[:, 0].fill_(-_SATURATED)
    forget_gate[:, 0].fill_(_SATURATED)
    is_padding = torch.arange(len(inputs), device=inputs.device)[:, None] >= lengths
    flags = is_padding[:, :, None].expand(-1, -1, _FLAG_COLUMNS).to(inputs.dtype)
    states, _, cell = lstm(torch.cat([inputs, flags], dim=2), [torch.cat([weight_ih, flag_weights], dim=1), *others])
    return states.transpose(0, 1).contiguous(), cell[0].float()


class _Step(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, from_inputs: Tensor, from_state: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
        rows, units = cell.shape
        cell = cell.clone()
        hidden = from_state.new_empty(rows, units)
        ctx.slopes = from_state.new_empty(rows, _SLOPES * units)
        _forward_rows(*map(as_array, (from_inputs, from_state, cell, hidden, ctx.slopes)))
        return hidden, cell

    @staticmethod
    def backward(ctx: Any, grad_hidden: Tensor, grad_cell: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        rows, units = grad_cell.shape
        grad_cell = grad_cell.clone(memory_format=torch.contiguous_format)
        grad_gates = ctx.slopes.new_empty(rows, 4 * units)
        _backward_rows(*map(as_array, (ctx.slopes, grad_hidden.contiguous(), grad_cell, grad_gates)))
        return grad_gates, grad_gates, grad_cell


class _Layer(torch.autograd.Function):
    """The sequences run longest first, in the order of a `PackedSequence`. A position is a place in that order."""

    @staticmethod
    def forward(ctx: Any, from_inputs: Tensor, ids: Tensor, lengths: Tensor, weight: Tensor) -> tuple[Tensor, Tensor]:
        (count, steps), units = ids.shape, weight.shape[1]
        longest_first = lengths.argsort(descending=True, stable=True)
        step, row = (torch.arange(steps)[:, None] < lengths[longest_first]).nonzero().T
        places = longest_first[row] * steps + step  # Where each position is in the flattened `ids`.
        ids = ids.flatten()[places]

        hidden = weight.new_zeros(count + ROWS, units)
        cell = torch.zeros(count, units)
        from_state = weight.new_empty(count + ROWS, 4 * units)
        states = weight.new_zeros(count, steps, units)
        previous = weight.new_zeros(devices.padded_size(len(ids) + ROWS, 256, ids), units)
        slopes = weight.new_empty(len(ids), _SLOPES * units)

        tensors = (from_inputs, ids, places, from_state, cell, hidden, previous, states.flatten(0, 1), slopes)
        arrays = [as_array(tensor) for tensor in tensors]
        transposed = weight.T.contiguous()
        ctx.steps = packed_steps(step.bincount())
        for start, end, rows in ctx.steps:
            torch.mm(hidden[:rows], transposed, out=from_state[:rows])
            _forward_step(start, end, *arrays)
        ctx.save_for_backward(longest_first, ids, places, weight, previous, slopes)
        ctx.input_count = len(from_inputs)
        return states, cell[longest_first.argsort()]

    @staticmethod
    def backward(ctx: Any, grad_states: Tensor, grad_cell: Tensor) -> tuple[Tensor, None, None, Tensor]:
        longest_first, ids, places, weight, previous, slopes = ctx.saved_tensors
        count, _, units = grad_states.shape
        through_product = weight.new_zeros(count + ROWS, units)
        grad_gates = weight.new_empty(len(previous), 4 * units)
        grad_gates[len(ids) :] = 0
        grad_from_inputs = torch.zeros(ctx.input_count, 4 * units)

        inputs = (ids, places, slopes, grad_states.contiguous().flatten(0, 1), through_product)
        arrays = [as_array(tensor) for tensor in (*inputs, grad_cell[longest_first], grad_gates, grad_from_inputs)]
        running = 0
        for start, end, rows in reversed(ctx.steps):
            _backward_step(start, end, running, *arrays)
            torch.mm(grad_gates[start : start + rows], weight, out=through_product[:rows])
            running = end - start
        return grad_from_inputs, None, None, grad_gates.T @ previous


@kernel
def _advance(x: np.ndarray, h: np.ndarray, cell: np.ndarray, hidden: np.ndarray, slopes: np.ndarray) -> None:
    """One step of one sequence, whose gates' inputs are x + h. It writes `cell`, `hidden` and `slopes`.

    The slopes are the derivatives of c by the inputs of the first three gates, and of h by that of the fourth and by c.
    Last comes 1 - forget_gate, which bfloat16 holds better than a gate that is nearly 1.
    """
    units = len(cell)
    for unit in range(units):
        second, third, fourth = units + unit, 2 * units + unit, 3 * units + unit
        input_gate = sigmoid(load(x, unit) + load(h, unit))
        forget_gate = sigmoid(load(x, second) + load(h, second))
        cell_gate = tanh(load(x, third) + load(h, third))
        output_gate = sigmoid(load(x, fourth) + load(h, fourth))
        kept, added = forget_gate * cell[unit], input_gate * cell_gate
        squashed = tanh(kept + added)
        cell[unit] = kept + added
        store(hidden, unit, output_gate * squashed)

        store(slopes, unit, added * (ONE - input_gate))
        store(slopes, second, kept * (ONE - forget_gate))
        store(slopes, third, input_gate * (ONE - cell_gate * cell_gate))
        store(slopes, fourth, output_gate * squashed * (ONE - output_gate))
        store(slopes, 4 * units + unit, output_gate * (ONE - squashed * squashed))
        store(slopes, 5 * units + unit, ONE - forget_gate)


@kernel
def _retreat(slopes: np.ndarray, grad_hidden: np.ndarray, grad_cell: np.ndarray, grad_gates: np.ndarray) -> None:
    """The backward pass of `_advance`. It writes `grad_gates`, and takes `grad_cell` one step back."""
    units = len(grad_cell)
    for unit in range(units):
        second, third, fourth = units + unit, 2 * units + unit, 3 * units + unit
        by_hidden = load(grad_hidden, unit)
        by_cell = grad_cell[unit] + by_hidden * load(slopes, 4 * units + unit)
        store(grad_gates, unit, by_cell * load(slopes, unit))
        store(grad_gates, second, by_cell * load(slopes, second))
        store(grad_gates, third, by_cell * load(slopes, third))
        store(grad_gates, fourth, by_hidden * load(slopes, fourth))
        grad_cell[unit] = by_cell * (ONE - load(slopes, 5 * units + unit))


@kernel
def _forward_rows(x: np.ndarray, h: np.ndarray, cell: np.ndarray, hidden: np.ndarray, slopes: np.ndarray) -> None:
    for row in range(len(cell)):
        _advance(x[row], h[row], cell[row], hidden[row], slopes[row])


@kernel
def _backward_rows(slopes: np.ndarray, grad_hidden: np.ndarray, grad_cell: np.ndarray, grad_gates: np.ndarray) -> None:
    for row in range(len(grad_cell)):
        _retreat(slopes[row], grad_hidden[row], grad_cell[row], grad_gates[row])


@kernel
def _forward_step(
    start: int,
    end: int,
    from_inputs: np.ndarray,
    ids: np.ndarray,
    places: np.ndarray,
    from_state: np.ndarray,
    cell: np.ndarray,
    hidden: np.ndarray,
    previous: np.ndarray,
    states: np.ndarray,
    slopes: np.ndarray,
) -> None:
    for row, position in enumerate(range(start, end)):
        own, before, after = hidden[row], previous[position], states[places[position]]
        _advance(from_inputs[ids[position]], from_state[row], cell[row], after, slopes[position])
        for unit in range(len(own)):
            before[unit] = own[unit]
            own[unit] = after[unit]


@kernel
def _backward_step(
    start: int,
    end: int,
    running: int,
    ids: np.ndarray,
    places: np.ndarray,
    slopes: np.ndarray,
    grad_states: np.ndarray,
    through_product: np.ndarray,
    grad_cell: np.ndarray,
    grad_gates: np.ndarray,
    grad_from_inputs: np.ndarray,
) -> None:
    """The first `running` sequences have a later step, whose gradient has come back through the product."""
    through_product[running : end - start] = 0
    grad_hidden = np.empty(grad_cell.shape[1], np.float32)
    for row, position in enumerate(range(start, end)):
        direct, through = grad_states[places[position]], through_product[row]
        for unit in range(len(grad_hidden)):
            grad_hidden[unit] = load(direct, unit) + load(through, unit)
        grad, total = grad_gates[position], grad_from_inputs[ids[position]]
        _retreat(slopes[position], grad_hidden, grad_cell[row], grad)
        for column in range(len(total)):
            total[column] += load(grad, column)
