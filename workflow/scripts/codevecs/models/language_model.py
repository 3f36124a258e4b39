"""The AWD-LSTM language model (Merity et al. 2018).

Its output layer is tied to its embedding. For a large vocabulary the softmax is split, as in an adaptive softmax: the
head holds the commonest words and an entry for each tail, and each tail is a softmax of its own over rarer words.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Generic, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.training.batches import Array
from codevecs.training.layers import SparseEmbedding, dropout, lstm
from codevecs.training.softmax import summed_cross_entropy


@dataclass(frozen=True)
class Regularisation:
    word_dropout: float  # Of whole rows of the embedding.
    input_dropout: float  # Of the first layer's input.
    hidden_dropout: float  # Between layers.
    output_dropout: float  # Of the last layer's output.
    weight_dropout: float  # Of the hidden-to-hidden weights (DropConnect).
    activation_penalty: float  # The weight of activation regularisation (AR).
    change_penalty: float  # The weight of temporal activation regularisation (TAR).


class TailTargets(NamedTuple, Generic[Array]):
    """The targets of a window that are in one tail."""

    positions: Array  # (targets in the tail,): where they are among the window's `steps * batch` targets
    words: Array  # (targets in the tail,): their ids, counted from the tail's first word


class Window(NamedTuple, Generic[Array]):
    """Consecutive steps of several streams of text, with the word that follows each token."""

    continues: Array  # (1,): 1 if the window goes on from the last one, and 0 if the state starts from zero
    tokens: Array  # (steps, batch)
    head_targets: Array  # (steps * batch,): the next word, or the head's entry for its tail
    tail_targets: list[TailTargets[Array]]


class Output(NamedTuple):
    states: Tensor  # (steps, batch, dim): the last layer's output
    dropped_states: Tensor  # (steps, batch, dim): the same after dropout
    last_state: Tensor  # What the next window starts from, in the layout of `AWDLSTM.carried_state`.


def softmax_cutoffs(vocabulary_size: int) -> list[int]:
    """The id at which each tail starts, in a vocabulary that has its commonest words first."""
    if vocabulary_size <= 75_000:
        return []
    if vocabulary_size <= 500_000:
        return [2_800, 20_000, 76_000]
    return [4_200, 35_000, 180_000]


class AWDLSTM(nn.Module):
    # The state that training carries from one window to the next: (2, 1, batch, sum of the layers' widths). It holds
    # the hidden states and then the cell states, with the layers side by side.
    carried_state: Tensor

    def __init__(
        self,
        vocabulary_size: int,
        cutoffs: Sequence[int],
        regularisation: Regularisation,
        *,
        dim: int,
        hidden: int,
        layers: int,
        batch_size: int,
    ) -> None:
        super().__init__()
        self.regularisation = regularisation
        self.tail_starts = [cutoff for cutoff in cutoffs if cutoff < vocabulary_size]
        # The number of words in the head, and then in each tail.
        self.cluster_sizes = np.diff([0, *self.tail_starts, vocabulary_size]).tolist()
        # The last layer is as wide as the embedding, to which the output is tied.
        self.widths = [hidden] * (layers - 1) + [dim]

        self.embedding = SparseEmbedding(vocabulary_size, dim)
        nn.init.uniform_(self.embedding.weight, -0.1, 0.1)
        self.layers = nn.ModuleList(nn.LSTM(inputs, outputs) for inputs, outputs in pairwise([dim, *self.widths]))
        self.output_bias = nn.Parameter(torch.zeros(vocabulary_size))
        # These are the head's entries for the tails.
        self.tail_vectors = nn.Parameter(torch.zeros(len(self.tail_starts), dim))
        self.tail_bias = nn.Parameter(torch.zeros(len(self.tail_starts)))
        # The carried state is a buffer, so that a checkpoint has it.
        self.register_buffer("carried_state", torch.zeros(2, 1, batch_size, sum(self.widths)))

    def prepare(self, text: np.ndarray, continues: bool) -> Window[np.ndarray]:
        """`text` is (steps + 1, batch). Each of its steps is the target of the one before."""
        targets = text[1:].ravel()
        head_targets = targets.copy()
        head_words, *tail_sizes = self.cluster_sizes
        tail_targets = []
        for tail, (start, size) in enumerate(zip(self.tail_starts, tail_sizes, strict=True)):
            positions = np.flatnonzero((start <= targets) & (targets < start + size))
            head_targets[positions] = head_words + tail
            tail_targets.append(TailTargets(positions, targets[positions] - start))
        return Window(np.array([continues]), text[:-1], head_targets, tail_targets)

    def _locked_dropout(self, values: Tensor, rate: float) -> Tensor:
        """Drop the same features of a stream at every step. `values` is (steps, batch, features)."""
        return dropout(values, rate, self.training, shape=values.shape[1:])

    def forward(self, tokens: Tensor, state: Tensor) -> Output:
        """Read `tokens`, which is (steps, batch), from a state in the layout of `carried_state`."""
        rates = self.regularisation
        all_words = self.output_bias.new_ones(len(self.output_bias), 1)
        word_mask = dropout(all_words, rates.word_dropout, self.training)
        values = self.embedding(tokens) * word_mask[tokens]

        last_states = []
        for depth, (layer, layer_state) in enumerate(zip(self.layers, state.split(self.widths, dim=3), strict=True)):
            inputs = self._locked_dropout(values, rates.input_dropout if depth == 0 else rates.hidden_dropout)
            weight_ih, weight_hh, bias_ih, bias_hh = layer.parameters()
            dropped_hh = dropout(weight_hh, rates.weight_dropout, self.training)
            output = lstm(inputs, [weight_ih, dropped_hh, bias_ih, bias_hh], layer_state.contiguous().unbind())
            values = output.states
            # Gradients stop at the start of a window.
            last_states.append(torch.stack([output.hidden, output.cell]).detach().float())

        states = values.float()
        return Output(states, self._locked_dropout(states, rates.output_dropout), torch.cat(last_states, dim=3))

    def cross_entropy(self, states: Tensor, window: Window[Tensor]) -> Tensor:
        """The mean negative log-probability of the window's targets. `states` is (steps, batch, dim)."""
        states = states.flatten(0, 1)
        head_weight, *tail_weights = self.embedding.weight.split(self.cluster_sizes)
        head_bias, *tail_biases = self.output_bias.split(self.cluster_sizes)
        logits = F.linear(states, torch.cat([head_weight, self.tail_vectors]), torch.cat([head_bias, self.tail_bias]))
        total = summed_cross_entropy(logits, window.head_targets)
        # A rare word's probability is that of its tail, times its own within the tail.
        for targets, weight, bias in zip(window.tail_targets, tail_weights, tail_biases, strict=True):
            logits = F.linear(states.index_select(0, targets.positions), weight, bias)
            total = total + summed_cross_entropy(logits, targets.words)
        return total / len(window.head_targets)

    def loss(self, window: Window[Tensor]) -> Tensor:
        """The training loss, with both penalties. The window's last state is kept for the next call."""
        # Multiplying by 0 or 1 resets the state on the device. An `if` would make the host wait for the flag.
        output = self(window.tokens, self.carried_state * window.continues)
        self.carried_state.copy_(output.last_state)
        penalty = self.regularisation.activation_penalty * output.dropped_states.square().mean()
        if len(output.states) > 1:
            penalty = penalty + self.regularisation.change_penalty * output.states.diff(dim=0).square().mean()
        return self.cross_entropy(output.dropped_states, window) + penalty
