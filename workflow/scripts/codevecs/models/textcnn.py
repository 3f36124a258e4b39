"""Kim's (2014) convolutional classifier.

It computes what `Conv1d` and a max over time would, with far less work. Each distinct token of a batch is projected
once; a window is then a sum of projections; and only each filter's winning window takes part in the backward pass.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.ragged import Ragged, distinct_of, offsets_of, ranges
from codevecs.tasks.task import Trial
from codevecs.tasks.learners.neural import Learner, classifier
from codevecs.training.devices import Arrays, padded_size
from codevecs.training.layers import dropout, embedding_layer
from codevecs.training.maxima import best_places
from codevecs.training.runtime import Runtime


class TextCNN(nn.Module):
    """A window starts at each token, and reads zeros past the end of its program."""

    def __init__(
        self, rows: np.ndarray, classes: int, widths: Sequence[int], filters: int, rate: float, max_norm: float
    ) -> None:
        super().__init__()
        self.embedding, self.widths, self.filters, self.rate = embedding_layer(rows), widths, filters, rate
        self.max_norm = max_norm
        convolutions = [nn.Conv1d(rows.shape[1], filters, width) for width in widths]
        # One matrix for each width and each place in its window, started as Conv1d starts them.
        self.taps = nn.Parameter(torch.cat([one.weight.detach().permute(2, 0, 1) for one in convolutions]))
        self.bias = nn.Parameter(torch.cat([one.bias.detach() for one in convolutions if one.bias is not None]))
        self.output = nn.Linear(filters * len(widths), classes)

    def constrain(self) -> None:
        """The training loop calls this after each step."""
        self.output.weight.data.renorm_(2, 0, self.max_norm)

    def prepare(self, programs: Ragged) -> Arrays:
        """The distinct tokens; for each window, the projections that it adds up; and each program's first window."""
        # The programs are laid end to end, with enough padding after each for its last window.
        steps = np.arange(max(self.widths))
        spaced = offsets_of(programs.lengths + len(steps) - 1)
        places = ranges(spaced[:-1], programs.lengths)
        line = np.zeros(spaced[-1], np.int64)
        line[places] = programs.values
        distinct, line = distinct_of(line)
        distinct = np.pad(distinct, (0, padded_size(len(distinct), 64, self.taps) - len(distinct)))
        places = np.pad(places, (0, padded_size(len(places), 1, self.taps) - len(places)), "edge")
        return distinct, (line * len(self.taps))[places[:, None] + steps] + steps, programs.offsets[:-1]

    def forward(self, distinct: Tensor, windows: Tensor, starts: Tensor) -> Tensor:
        projected = F.linear(self.embedding(distinct), self.taps.flatten(0, 1)).float().view(-1, self.filters)
        winners, first_tap = [], 0
        for width in self.widths:
            terms = windows[:, :width] + first_tap
            winners.append(F.embedding(best_places(projected, terms, starts), terms))
            first_tap += width
        columns = torch.arange(self.filters, device=starts.device)[:, None]
        places = torch.cat(winners, dim=2) * self.filters + columns
        terms = projected.flatten().gather(0, places.flatten()).view(places.shape)
        pooled = torch.cat([part.sum(dim=2) for part in terms.split(list(self.widths), dim=2)], dim=1)
        return self.output(dropout(F.relu(pooled + self.bias), self.rate, self.training))


def learner(trial: Trial, run: Runtime) -> Learner:
    shape = [trial.settings[key] for key in ("widths", "filters", "dropout", "max_norm")]
    return classifier(trial, run, lambda classes: TextCNN(trial.rows, classes, *shape), pads=False)
