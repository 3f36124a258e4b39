"""The bidirectional LSTM classifier of Kang et al. (2019).

It equals `nn.LSTM` on packed sequences, which has no fused kernel on a CPU. So each direction is an LSTM of its own
over padded programs, and the backward one reads each program reversed within its length, with the padding still last.
"""

from typing import Any, Generic, Literal, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from codevecs.ragged import Ragged
from codevecs.training.batches import Array
from codevecs.training.devices import padded_size
from codevecs.training.layers import autocast_dtype, dropout, embedding_layer, lstm
from codevecs.training.maxima import segment_argmax


class SequenceBatch(NamedTuple, Generic[Array]):
    """A position is an index into the flattened (steps, programs)."""

    tokens: Array  # (steps, programs)
    reversal: Array  # (steps * programs,): the order of positions that reverses each program
    positions: Array  # (programs, steps): each program's positions, with its last one repeated in place of padding


class AuthorLSTM(nn.Module):
    def __init__(
        self,
        vectors: np.ndarray,
        classes: int,
        hidden: int,
        layers: int,
        embedding_dropout: float,
        dropout: float,
        pooling: Literal["max", "last"],
    ) -> None:
        super().__init__()
        self.embedding_dropout = embedding_dropout
        self.dropout = dropout
        self.pooling = pooling
        self.embedding = embedding_layer(vectors)
        input_sizes = [vectors.shape[1] if layer == 0 else 2 * hidden for layer in range(layers)]
        self.forwards = nn.ModuleList(nn.LSTM(size, hidden) for size in input_sizes)
        self.backwards = nn.ModuleList(nn.LSTM(size, hidden) for size in input_sizes)
        self.norm = nn.BatchNorm1d(2 * hidden)
        self.output = nn.Linear(2 * hidden, classes)

    def prepare(self, programs: Ragged) -> SequenceBatch[np.ndarray]:
        lengths = programs.lengths
        tokens = programs.padded(padded_size(lengths.max(), 1, self.output.weight)).T
        step = np.arange(len(tokens))[:, None]
        program = np.arange(len(programs))
        reversed_step = np.where(step < lengths, lengths - 1 - step, step)
        real_step = np.minimum(step, lengths - 1)
        return SequenceBatch(
            tokens,
            reversal=(reversed_step * len(programs) + program).ravel(),
            positions=(real_step * len(programs) + program).T,
        )

    def forward(self, batch: SequenceBatch[Tensor]) -> Tensor:
        """The logits: (programs, classes)."""
        states = self.embedding(batch.tokens).to(autocast_dtype(self.output.weight))
        for layer, (forwards, backwards) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            inputs = dropout(states, self.embedding_dropout if layer == 0 else self.dropout, self.training)
            backward_states = lstm(_reverse(inputs, batch.reversal), list(backwards.parameters())).states
            backward_states = _reverse(backward_states, batch.reversal)
            forward_states = lstm(inputs, list(forwards.parameters())).states
            states = torch.cat([forward_states, backward_states], dim=2)  # (steps, programs, 2 * hidden)
        pooled = self._pool(states.flatten(0, 1), batch.positions)
        return self.output(self.norm(pooled.float()))

    def _pool(self, states: Tensor, positions: Tensor) -> Tensor:
        """One vector for each program, from the state at every position."""
        if self.pooling == "last":
            return states.index_select(0, positions[:, -1])
        starts = torch.arange(0, positions.numel(), positions.shape[1], device=positions.device)
        best = segment_argmax(states, positions.view(-1, 1), starts)
        return states.gather(0, positions.flatten()[best])


def _reverse(values: Tensor, reversal: Tensor) -> Tensor:
    """Reverse each program of (steps, programs, features) within its length."""
    return _SwapRows.apply(values.flatten(0, 1), reversal).view(values.shape)


class _SwapRows(torch.autograd.Function):
    """Reorder rows by a permutation that is its own inverse, so that the gradient needs no slow scatter."""

    @staticmethod
    def forward(ctx: Any, values: Tensor, order: Tensor) -> Tensor:
        ctx.order = order
        return values.index_select(0, order)

    @staticmethod
    def backward(ctx: Any, grad_output: Tensor) -> tuple[Tensor, None]:
        return grad_output.index_select(0, ctx.order), None
