"""Authorship identification: a bidirectional LSTM names a program's author (Kang et al. 2019)."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from codevecs.ragged import Ragged
from codevecs.tasks.task import Outcome, Trial
from codevecs.tasks.learners.neural import Learner, classifier, train_and_test
from codevecs.training.devices import Arrays, padded_size
from codevecs.training.layers import dropout, embedding_layer, lstm, working_type
from codevecs.training.maxima import best_places
from codevecs.training.runtime import Runtime


class AuthorLSTM(nn.Module):
    """Equals `nn.LSTM` on packed sequences, which on a CPU has no fused kernel.

    Each direction is its own LSTM over padded rows; the backward one reads each row reversed within its length.
    """

    def __init__(self, rows: np.ndarray, classes: int, settings: Mapping[str, Any]) -> None:
        super().__init__()
        self.embedding, self.settings, hidden = embedding_layer(rows), settings, settings["hidden"]
        widths = [rows.shape[1], *[2 * hidden] * (settings["layers"] - 1)]
        self.forwards = nn.ModuleList(nn.LSTM(width, hidden) for width in widths)
        self.backwards = nn.ModuleList(nn.LSTM(width, hidden) for width in widths)
        self.norm = nn.BatchNorm1d(2 * hidden)
        self.output = nn.Linear(2 * hidden, classes)

    def prepare(self, programs: Ragged) -> Arrays:
        """The tokens by step; the order that reverses each program; each program's states, its last for padding."""
        lengths = programs.lengths
        tokens = programs.padded(padded_size(lengths.max(), 1, self.output.weight)).T
        steps, row = np.arange(len(tokens))[:, None], np.arange(len(lengths))
        mirror = np.where(steps < lengths, lengths - 1 - steps, steps) * len(row) + row
        return tokens, mirror.ravel(), (np.minimum(steps, lengths - 1) * len(row) + row).T

    def forward(self, tokens: Tensor, mirror: Tensor, own: Tensor) -> Tensor:
        def mirrored(values: Tensor) -> Tensor:
            return _Permute.apply(values.flatten(0, 1), mirror).view(values.shape)

        states = self.embedding(tokens).to(working_type(self.output.weight))
        rate = self.settings["embedding_dropout"]
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            states = dropout(states, rate, self.training)
            reverse = mirrored(lstm(mirrored(states), list(backwards.parameters()))[0])
            states = torch.cat([lstm(states, list(forwards.parameters()))[0], reverse], dim=2)
            rate = self.settings["dropout"]

        states = states.flatten(0, 1)
        if self.settings["pooling"] == "last":
            pooled = states.index_select(0, own[:, -1])
        else:
            starts = torch.arange(0, own.numel(), len(tokens), device=own.device)
            pooled = states.gather(0, own.flatten()[best_places(states, own.view(-1, 1), starts)])
        return self.output(self.norm(pooled.float()))


class _Permute(torch.autograd.Function):
    """Reorder rows by a permutation that is its own inverse, so that the gradient needs no scatter."""

    @staticmethod
    def forward(ctx: Any, values: Tensor, order: Tensor) -> Tensor:
        ctx.order = order
        return values.index_select(0, order)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return gradient.index_select(0, ctx.order), None


def learner(trial: Trial, run: Runtime) -> Learner:
    return classifier(trial, run, lambda classes: AuthorLSTM(trial.rows, classes, trial.settings), pads=True)


def run(trial: Trial) -> Outcome:
    return train_and_test(trial, learner)
