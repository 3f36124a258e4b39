"""The bidirectional LSTM classifier of Kang et al. (2019).

It equals `nn.LSTM` on packed sequences, which has no fused kernel on a CPU. So each direction is an LSTM of its own
over padded programs, and the backward one reads each program reversed within its length, with the padding still last.

Memory does not grow with the programs' length. A batch is read in groups of programs, and a program that is too long is
read in chunks. The backward pass computes the states of each chunk again, and of each group that there was no room for.
"""

from collections.abc import Sequence
from typing import Any, Generic, Literal, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.utils.checkpoint import checkpoint

from codevecs.ragged import Ragged
from codevecs.symbols import PAD
from codevecs.training import devices
from codevecs.training.batches import Array
from codevecs.training.devices import padded_size
from codevecs.training.layers import LSTMOutput, autocast_dtype, dropout, embedding_layer, lstm
from codevecs.training.maxima import segment_argmax

# The most positions, padding included, whose states are kept at once. At the default sizes each takes up to 43 kB.
MAX_POSITIONS = 50_000
MAX_POSITIONS_ON_GPU = 2**18
# A program is read in chunks of this many tokens if it has more. cuDNN takes at most 65,535 steps.
CHUNK = 2**15
# A CPU is about as fast on this many programs at once as on more, and smaller groups need less padding.
GROUP_SIZE_ON_CPU = 32

_FORWARDS, _BACKWARDS = range(2)
# The hidden state and the cell state of one direction of one layer. None stands for zeros.
State = tuple[Tensor, Tensor] | None


class Group(NamedTuple, Generic[Array]):
    """Programs that are padded to one length. A position is an index into the flattened (steps, programs)."""

    tokens: Array  # (steps, programs)
    reversal: Array  # (steps * programs,): the order of positions that reverses each program
    positions: Array  # (programs, steps): each program's positions, with its last one repeated in place of padding


class SequenceBatch(NamedTuple, Generic[Array]):
    long_programs: list[Array]  # The tokens of each program that is read in chunks.
    groups: list[Group[Array]]  # The other programs.
    unsort: Array  # (programs,): the order that puts the programs back as they were given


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

    def fits_at_once(self, programs: int, steps: int) -> bool:
        """Whether this many programs of this length can be one group."""
        return steps <= CHUNK and programs * padded_size(steps, 1, self.output.weight) <= self._max_positions()

    def _max_positions(self) -> int:
        return MAX_POSITIONS_ON_GPU if devices.accelerated(self.output.weight) else MAX_POSITIONS

    def prepare(self, programs: Ragged) -> SequenceBatch[np.ndarray]:
        lengths = programs.lengths
        on_gpu = devices.accelerated(self.output.weight)
        if on_gpu and self.fits_at_once(len(programs), lengths.max()):
            return SequenceBatch([], [self._prepare_group(programs)], np.arange(len(programs)))

        longest_first = np.argsort(-lengths, kind="stable")
        long_programs = [programs[row] for row in longest_first if lengths[row] > CHUNK]
        groups = []
        waiting = longest_first[len(long_programs) :]
        while len(waiting) > 0:
            # A group is at most half padding.
            steps = lengths[waiting[0]]
            count = min(np.count_nonzero(2 * lengths[waiting] >= steps), self._max_positions() // steps)
            if not on_gpu:
                count = min(count, GROUP_SIZE_ON_CPU)
            groups.append(self._prepare_group(programs.take(waiting[:count])))
            waiting = waiting[count:]
        return SequenceBatch(long_programs, groups, np.argsort(longest_first))

    def _prepare_group(self, programs: Ragged) -> Group[np.ndarray]:
        lengths = programs.lengths
        tokens = programs.padded(padded_size(lengths.max(), 1, self.output.weight)).T
        step = np.arange(len(tokens))[:, None]
        program = np.arange(len(programs))
        reversed_step = np.where(step < lengths, lengths - 1 - step, step)
        real_step = np.minimum(step, lengths - 1)
        return Group(
            tokens,
            reversal=(reversed_step * len(programs) + program).ravel(),
            positions=(real_step * len(programs) + program).T,
        )

    def forward(self, batch: SequenceBatch[Tensor]) -> Tensor:
        """The logits: (programs, classes)."""
        pooled = [self._read_in_chunks(tokens) for tokens in batch.long_programs]
        # The last groups keep their states. The backward pass frees those before it computes any others again.
        positions_left = sum(group.tokens.numel() for group in batch.groups)
        for group in batch.groups:
            if positions_left <= self._max_positions():
                pooled.append(self._read_group(group))
            else:
                pooled.append(checkpoint(self._read_group, group, use_reentrant=False))
            positions_left -= group.tokens.numel()
        return self.output(self._normalise(torch.cat(pooled).float().index_select(0, batch.unsort)))

    def _normalise(self, vectors: Tensor) -> Tensor:
        """One program has no variance, so a batch of one is normalised as in testing, by the running statistics."""
        if len(vectors) > 1:
            return self.norm(vectors)
        norm = self.norm
        return F.batch_norm(vectors, norm.running_mean, norm.running_var, norm.weight, norm.bias, eps=norm.eps)

    def _embed(self, tokens: Tensor) -> Tensor:
        """The gradient is dense, because the sparse gradients of groups and chunks would pile up."""
        return F.embedding(tokens, self.embedding.weight, PAD).to(autocast_dtype(self.output.weight))

    def _drop_inputs(self, layer: int, inputs: Tensor, generator: torch.Generator | None = None) -> Tensor:
        rate = self.embedding_dropout if layer == 0 else self.dropout
        return dropout(inputs, rate, self.training, generator=generator)

    def _read_group(self, group: Group[Tensor]) -> Tensor:
        """The vector of each program: (programs, 2 * hidden)."""
        states = self._embed(group.tokens)
        for layer, (forwards, backwards) in enumerate(zip(self.forwards, self.backwards, strict=True)):
            inputs = self._drop_inputs(layer, states)
            backward_states = lstm(_reverse(inputs, group.reversal), list(backwards.parameters())).states
            backward_states = _reverse(backward_states, group.reversal)
            forward_states = lstm(inputs, list(forwards.parameters())).states
            states = torch.cat([forward_states, backward_states], dim=2)  # (steps, programs, 2 * hidden)
        return self._pool(states.flatten(0, 1), group.positions)

    def _pool(self, states: Tensor, positions: Tensor) -> Tensor:
        """One vector for each program, from the state at every position."""
        if self.pooling == "last":
            return states.index_select(0, positions[:, -1])
        starts = torch.arange(0, positions.numel(), positions.shape[1], device=positions.device)
        best = segment_argmax(states, positions.view(-1, 1), starts)
        return states.gather(0, positions.flatten()[best])

    def _read_in_chunks(self, tokens: Tensor) -> Tensor:
        """The vector of one program: (1, 2 * hidden).

        Each direction of each layer sweeps over the chunks in turn. Only the state in which it enters each chunk is
        kept, and from those the sweeps of the layers above compute a chunk's inputs again.
        """
        chunks = list(enumerate(tokens[:, None].split(CHUNK)))
        first_seed = int(torch.randint(2**31, ()))
        entry_states: list[list[State]] = [[] for _ in chunks]  # For each chunk, a state for each sweep so far.
        pooled = []
        for _ in self.forwards:
            for sweep in (chunks, chunks[::-1]):
                state = None
                chunk_vectors = {}
                for index, chunk in sweep:
                    entry_states[index].append(state)
                    arguments = (chunk, tuple(entry_states[index]), first_seed + index)
                    state, chunk_vectors[index] = checkpoint(self._read_chunk, *arguments, use_reentrant=False)
                if self.pooling == "last":
                    pooled.append(chunk_vectors[len(chunks) - 1])
                else:
                    pooled.append(torch.stack(list(chunk_vectors.values())).max(dim=0).values)
        return torch.cat(pooled[-2:], dim=1)

    def _read_chunk(self, tokens: Tensor, entry_states: Sequence[State], seed: int) -> tuple[State, Tensor]:
        """Run the last of the sweeps that `entry_states` has. Return its next state, and its pooled states.

        The chunk's own seed gives it the same dropout masks in every sweep.
        """
        generator = torch.Generator(tokens.device).manual_seed(seed)
        top_layer, direction = divmod(len(entry_states) - 1, 2)
        inputs = self._drop_inputs(0, self._embed(tokens), generator)
        for layer in range(top_layer):
            both = [self._run(layer, way, inputs, entry_states[2 * layer + way]) for way in (_FORWARDS, _BACKWARDS)]
            inputs = self._drop_inputs(layer + 1, torch.cat([output.states for output in both], dim=2), generator)
        states, hidden, cell = self._run(top_layer, direction, inputs, entry_states[-1])
        # A view of the last state would keep the whole chunk's states in memory.
        return (hidden, cell), states[-1].clone() if self.pooling == "last" else states.max(dim=0).values

    def _run(self, layer: int, direction: int, inputs: Tensor, state: State) -> LSTMOutput:
        """Run one direction of one layer over inputs that have no padding."""
        if direction == _FORWARDS:
            return lstm(inputs, list(self.forwards[layer].parameters()), state)
        output = lstm(inputs.flip(0), list(self.backwards[layer].parameters()), state)
        return output._replace(states=output.states.flip(0))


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
