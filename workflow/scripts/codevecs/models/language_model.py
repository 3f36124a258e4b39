"""The AWD-LSTM language model (Merity et al. 2018)."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.embeddings.method import Settings
from codevecs.training.devices import Arrays
from codevecs.training.layers import Table, dropout, lstm


def splits_for(size: int) -> list[int]:
    """Where the softmax over a vocabulary of this size, commonest first, is split."""
    return [] if size <= 75_000 else [2_800, 20_000, 76_000] if size <= 500_000 else [4_200, 35_000, 180_000]


class AWDLSTM(nn.Module):
    def __init__(self, size: int, splits: Sequence[int], settings: Settings) -> None:
        super().__init__()
        dim, self.settings, self.bounds = settings["dim"], settings, [0, *(cut for cut in splits if cut < size), size]
        widths = [dim, *[settings["hidden"]] * (settings["layers"] - 1), dim]
        self.embedding = Table(size, dim)
        nn.init.uniform_(self.embedding.weight, -0.1, 0.1)
        self.layers = nn.ModuleList(nn.LSTM(*pair) for pair in pairwise(widths))
        self.bias = nn.Parameter(torch.zeros(size))
        # In the first block's softmax, each later block is one more word.
        self.block_vectors = nn.Parameter(torch.zeros(len(self.bounds) - 2, dim))
        self.block_bias = nn.Parameter(torch.zeros(len(self.bounds) - 2))
        # What training carries from window to window is a buffer, so that a checkpoint has it.
        self.carried: Tensor
        self.register_buffer("carried", torch.zeros(2, 1, settings["batch_size"], sum(widths[1:])))
        self.widths = widths[1:]

    def prepare(self, window: np.ndarray, first: bool) -> Arrays:
        """`window` is (steps + 1, columns). After the tokens come the first softmax's targets, then each block's."""
        wanted = window[1:].ravel()
        block = np.searchsorted(self.bounds, wanted, side="right") - 1
        places = [np.flatnonzero(block == number) for number in range(1, len(self.bounds) - 1)]
        tails = [np.stack([rows, wanted[rows] - start]) for rows, start in zip(places, self.bounds[1:], strict=False)]
        return np.array([not first]), window[:-1], np.where(block > 0, self.bounds[1] + block - 1, wanted), *tails

    def _dropped(self, values: Tensor, rate: str, shape: Sequence[int] | None = None) -> Tensor:
        return dropout(values, self.settings[rate], self.training, shape)

    def read(self, tokens: Tensor, carried: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The last layer's states before and after dropout, and what to carry on."""
        kept = self._dropped(self.bias.new_ones(len(self.bias), 1), "word_dropout")
        values, rate, after = self.embedding(tokens) * kept[tokens], "input_dropout", []
        for layer, state in zip(self.layers, carried.split(self.widths, dim=3), strict=True):
            outer, own, *biases = layer.parameters()
            # Locked: one mask for each sequence and feature, at every step.
            given, rate = self._dropped(values, rate, values.shape[1:]), "hidden_dropout"
            values, *last = lstm(
                given, [outer, self._dropped(own, "weight_dropout"), *biases], state.contiguous().unbind()
            )
            after.append(torch.stack(last).detach().float())
        values = values.float()
        return values, self._dropped(values, "output_dropout", values.shape[1:]), torch.cat(after, dim=3)

    def surprise(self, states: Tensor, wanted: Tensor, *tails: Tensor) -> Tensor:
        """The mean cross-entropy. The output layer is the embedding."""
        states, sizes = states.flatten(0, 1), np.diff(self.bounds).tolist()
        (head, *vectors), (head_bias, *biases) = self.embedding.weight.split(sizes), self.bias.split(sizes)
        logits = F.linear(states, torch.cat([head, self.block_vectors]), torch.cat([head_bias, self.block_bias]))
        total = F.cross_entropy(logits, wanted, reduction="sum")
        for (rows, words), weight, bias in zip(tails, vectors, biases, strict=True):
            total = total + F.cross_entropy(
                F.linear(states.index_select(0, rows), weight, bias), words, reduction="sum"
            )
        return total / len(wanted)

    def loss(self, goes_on: Tensor, tokens: Tensor, *targets: Tensor) -> Tensor:
        raw, dropped, after = self.read(tokens, self.carried * goes_on)
        self.carried.copy_(after)
        penalty = self.settings["activation_penalty"] * dropped.square().mean()
        if len(raw) > 1:
            penalty = penalty + self.settings["change_penalty"] * raw.diff(dim=0).square().mean()
        return self.surprise(dropped, *targets) + penalty
