"""Kim's (2014) convolutional classifier.

It computes what `Conv1d` and a max over time would, with far less work. Each distinct token of a batch is projected
once; a window is then a sum of projections; and only each filter's winning window takes part in the backward pass.
"""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.study.ragged import Ragged, offsets_of, ranges
from codevecs.tasks.base import Outcome, Trial
from codevecs.tasks.neural import classify
from codevecs.training import runtime
from codevecs.training.layers import dropout, embedding_layer, indices, segment_argmax

_ROUND = 64  # distinct tokens are padded to a multiple of this: each new shape costs a kernel compilation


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

    def forward(self, programs: Ragged) -> Tensor:
        # The programs are laid end to end, with enough padding after each for its last window.
        spaced = offsets_of(programs.lengths + max(self.widths) - 1)
        places = ranges(spaced[:-1], programs.lengths)
        line = np.zeros(spaced[-1], np.int64)
        line[places] = programs.values
        distinct, line = np.unique(line, return_inverse=True)
        distinct = np.pad(distinct, (0, -len(distinct) % _ROUND))

        vectors = self.embedding(indices(distinct, self.taps))
        projected = F.linear(vectors, self.taps.flatten(0, 1)).float().view(-1, self.filters)
        starts, columns = indices(programs.offsets[:-1], self.taps), indices(np.arange(self.filters), self.taps)
        winners, first_tap = [], 0
        for width in self.widths:
            steps = np.arange(width)
            windows = indices(line[places[:, None] + steps] * len(self.taps) + first_tap + steps, self.taps)
            sums = F.embedding_bag(windows, projected.detach(), mode="sum")
            winners.append(windows[segment_argmax(sums, starts)] * self.filters + columns[:, None])
            first_tap += width
        terms = projected.flatten().gather(0, torch.cat(winners, dim=2).flatten()).view(len(programs), self.filters, -1)
        pooled = torch.cat([part.sum(dim=2) for part in terms.split(list(self.widths), dim=2)], dim=1)
        return self.output(dropout(F.relu(pooled + self.bias), self.rate, self.training))


def run_cnn(trial: Trial) -> Outcome:
    shape = [trial.settings[key] for key in ("widths", "filters", "dropout", "max_norm")]
    run = runtime.start(trial.device, trial.seed)
    return classify(trial, run, lambda classes: TextCNN(trial.rows, classes, *shape), pads=False)
