"""Authorship identification: a bidirectional LSTM names a program's author (Kang et al. 2019)."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.study.ragged import Ragged
from codevecs.tasks.base import Outcome, Trial
from codevecs.tasks.neural import classify
from codevecs.training import runtime
from codevecs.training.layers import dropout, embedding_layer, indices, segment_argmax, working_type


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

    def forward(self, programs: Ragged) -> Tensor:
        weight, tokens, lengths = self.embedding.weight, programs.padded().T, programs.lengths
        steps, row = np.arange(len(tokens))[:, None], np.arange(len(lengths))
        mirror = indices((np.where(steps < lengths, lengths - 1 - steps, steps) * len(row) + row).ravel(), weight)

        def mirrored(values: Tensor) -> Tensor:
            return _Permute.apply(values.flatten(0, 1), mirror).view(values.shape)

        states = self.embedding(indices(tokens, weight)).to(working_type(weight))
        rate = self.settings["embedding_dropout"]
        for forwards, backwards in zip(self.forwards, self.backwards, strict=True):
            states = dropout(states, rate, self.training)
            states = torch.cat([forwards(states)[0], mirrored(backwards(mirrored(states))[0])], dim=2)
            rate = self.settings["dropout"]

        states = states.flatten(0, 1)
        if self.settings["pooling"] == "last":
            pooled = F.embedding(indices((lengths - 1) * len(row) + row, weight), states)
        else:
            real = indices((steps * len(row) + row).T[(steps < lengths).T], weight)
            pooled = states.gather(
                0, real[segment_argmax(states[real].float(), indices(programs.offsets[:-1], weight))]
            )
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


def run(trial: Trial) -> Outcome:
    started = runtime.start(trial.device, trial.seed)
    return classify(trial, started, lambda classes: AuthorLSTM(trial.rows, classes, trial.settings), pads=True)
