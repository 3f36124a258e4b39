"""Kim's (2014) convolutional classifier.

It computes what `Conv1d` and a maximum over time would, with far less work. A filter of width `w` is `w` taps, one for
each position in its window. Each distinct token of a batch goes through every tap once, so the value of a window is a
sum of `w` such projections. Only each filter's winning window takes part in the backward pass.
"""

from collections.abc import Sequence
from typing import Generic, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.ragged import Ragged, distinct_of, offsets_of, ranges
from codevecs.training import devices
from codevecs.training.batches import Array
from codevecs.training.devices import padded_size
from codevecs.training.layers import dropout, embedding_layer
from codevecs.training.maxima import segment_argmax
from codevecs.training.windows import window_maxima


class WindowBatch(NamedTuple, Generic[Array]):
    tokens: Array  # (distinct tokens,)
    # (windows, largest width): the projections that each window adds up, as `index in tokens * taps + tap`.
    # A CPU needs only the first column.
    windows: Array
    starts: Array  # (programs,): each program's first window


class TextCNN(nn.Module):
    """A window starts at each token, and reads zeros past the end of its program."""

    def __init__(
        self, vectors: np.ndarray, classes: int, widths: Sequence[int], filters: int, dropout: float, max_norm: float
    ) -> None:
        super().__init__()
        self.widths = list(widths)
        self.filters = filters
        self.dropout = dropout
        self.max_norm = max_norm
        self.embedding = embedding_layer(vectors)
        # These layers only lend their starting weights.
        convolutions = [nn.Conv1d(vectors.shape[1], filters, width) for width in widths]
        taps = [layer.weight.detach().permute(2, 0, 1) for layer in convolutions]
        biases = [layer.bias.detach() for layer in convolutions if layer.bias is not None]
        self.taps = nn.Parameter(torch.cat(taps))  # (sum of the widths, filters, dim)
        self.bias = nn.Parameter(torch.cat(biases))  # (widths * filters,)
        self.output = nn.Linear(filters * len(widths), classes)

    def limit_output_norm(self) -> None:
        """Scale each class's output weights down to `max_norm`. Call it after every update."""
        self.output.weight.data.renorm_(p=2, dim=0, maxnorm=self.max_norm)

    def prepare(self, programs: Ragged) -> WindowBatch[np.ndarray]:
        # The programs are laid end to end, with enough padding after each for its last window.
        within_window = np.arange(max(self.widths))
        offsets = offsets_of(programs.lengths + len(within_window) - 1)
        positions = ranges(offsets[:-1], programs.lengths)
        line = np.zeros(offsets[-1], np.int64)
        line[positions] = programs.values
        tokens, indices = distinct_of(line)

        # Both sizes are rounded up. The extra windows repeat the last one, so they change no maximum.
        tokens = np.pad(tokens, (0, padded_size(len(tokens), 64, self.taps) - len(tokens)))
        positions = np.pad(positions, (0, padded_size(len(positions), 1, self.taps) - len(positions)), "edge")
        if not devices.accelerated(self.taps):
            within_window = within_window[:1]
        windows = (indices * len(self.taps))[positions[:, None] + within_window] + within_window
        return WindowBatch(tokens, windows, programs.offsets[:-1])

    def forward(self, batch: WindowBatch[Tensor]) -> Tensor:
        """The logits: (programs, classes)."""
        vectors = self.embedding(batch.tokens)
        if devices.accelerated(vectors):
            pooled = self._maxima_on_gpu(vectors, batch)
        else:
            ids = batch.windows[:, 0] // len(self.taps)
            pooled = window_maxima(vectors, ids, batch.starts, self.taps, self.widths)
        return self.output(dropout(F.relu(pooled + self.bias), self.dropout, self.training))

    def _maxima_on_gpu(self, vectors: Tensor, batch: WindowBatch[Tensor]) -> Tensor:
        """What `window_maxima` gives, from PyTorch's own operations."""
        projections = F.linear(vectors, self.taps.flatten(0, 1))
        projections = projections.float().view(-1, self.filters)  # (distinct tokens * taps, filters)
        rows = self._winning_rows(projections, batch)
        # Each filter takes its own column of its winning rows.
        elements = rows * self.filters + torch.arange(self.filters, device=rows.device)[:, None]
        terms = projections.flatten().gather(0, elements.flatten()).view(elements.shape)
        return torch.cat([window.sum(dim=2) for window in terms.split(self.widths, dim=2)], dim=1)

    def _winning_rows(self, projections: Tensor, batch: WindowBatch[Tensor]) -> Tensor:
        """The rows of `projections` that make up each filter's best window: (programs, filters, sum of the widths)."""
        winners = []
        first_tap = 0
        for width in self.widths:
            windows = batch.windows[:, :width] + first_tap
            best = segment_argmax(projections, windows, batch.starts)
            winners.append(F.embedding(best, windows))
            first_tap += width
        return torch.cat(winners, dim=2)
