"""The convolution of a text and its maximum over time, in the form for a CPU.

Each distinct token goes through every tap of every filter in one product, and a kernel then sums the windows and keeps
the best. Few windows win, and most of those get no gradient, so the backward pass is two sparse products.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor
from torch.nn import functional as F

from codevecs.training.kernels import as_array, kernel, load


def window_maxima(vectors: Tensor, ids: Tensor, starts: Tensor, taps: Tensor, widths: Sequence[int]) -> Tensor:
    """Each filter's largest value in each program: (programs, widths * filters).

    vectors: (distinct tokens, dim).
    ids: (positions,). The row of `vectors` at each position, with the programs end to end.
    starts: (programs,). Each program's first position.
    taps: (sum of the widths, filters, dim). Those of one width lie together, in the order of a window's places.

    A window starts at each position, and reads zeros past the end of its program.
    """
    offsets = F.pad(starts, (0, 1), value=len(ids))
    return _WindowMaxima.apply(vectors, taps, ids, offsets, torch.tensor(widths))


class _WindowMaxima(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, vectors: Tensor, taps: Tensor, ids: Tensor, offsets: Tensor, widths: Tensor) -> Tensor:
        projections = F.linear(vectors, taps.flatten(0, 1))  # (distinct tokens, taps * filters)
        maxima = torch.full((len(offsets) - 1, len(widths), taps.shape[1]), -torch.inf)
        winners = torch.zeros(maxima.shape, dtype=torch.int32)
        _find_maxima(*map(as_array, (projections, ids, offsets, widths, maxima, winners)))
        ctx.save_for_backward(vectors, taps, ids, offsets, widths, winners)
        return maxima.flatten(1)

    @staticmethod
    def backward(ctx: Any, grad_maxima: Tensor) -> tuple[Tensor, Tensor, None, None, None]:
        vectors, taps, ids, offsets, widths, winners = ctx.saved_tensors
        tap_rows = taps.flatten(0, 1)
        grad_maxima = grad_maxima.contiguous().view(winners.shape)
        entries = _projection_gradients(*map(as_array, (ids, offsets, widths, winners, grad_maxima)))
        by_tap = csr_array(entries, shape=(len(tap_rows), len(vectors)))
        grad_vectors = _sparse_product(by_tap.T.tocsr(), tap_rows)
        return grad_vectors, _sparse_product(by_tap, vectors).view_as(taps), None, None, None


def _sparse_product(sparse: csr_array, dense: Tensor) -> Tensor:
    """`sparse @ dense`. An embedding bag is the fastest form of it on a CPU."""
    weights, columns, offsets = map(torch.from_numpy, (sparse.data, sparse.indices, sparse.indptr))
    return F.embedding_bag(columns, dense.detach(), offsets[:-1], mode="sum", per_sample_weights=weights)


@kernel
def _find_maxima(
    projections: np.ndarray,
    ids: np.ndarray,
    offsets: np.ndarray,
    widths: np.ndarray,
    maxima: np.ndarray,
    winners: np.ndarray,
) -> None:
    """Write each filter's maximum, and the position of the first window that has it.

    A program is read backwards. For each tap, `sums` has the window that is now at that tap, summed from there to its
    end. The next token moves every window on to the tap before, and at its first tap a window is complete.
    """
    programs, _, filters = maxima.shape
    size = projections.shape[1]
    for program in range(programs):
        sums, earlier = np.zeros(size + filters, np.float32), np.zeros(size + filters, np.float32)
        for position in range(offsets[program + 1] - 1, offsets[program] - 1, -1):
            sums, earlier = earlier, sums
            row = projections[ids[position]]
            for column in range(size):
                sums[column] = load(row, column) + load(earlier, filters + column)
            first = 0
            for group, width in enumerate(widths):
                complete, best, winner = sums[first:], maxima[program, group], winners[program, group]
                for column in range(filters):
                    value, maximum, leader = complete[column], best[column], winner[column]
                    best[column] = maximum if value < maximum else value
                    winner[column] = leader if value < maximum else np.int32(position)
                    # This place moves on to the last tap of the width before, where a new window begins.
                    complete[column] = 0
                first += width * filters


@kernel
def _projection_gradients(
    ids: np.ndarray, offsets: np.ndarray, widths: np.ndarray, winners: np.ndarray, grad_maxima: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The projections' gradient as a CSR matrix of (taps * filters, distinct tokens), whose entries may repeat."""
    programs, _, filters = winners.shape
    rows = widths.sum() * filters
    values = np.empty(rows * programs, np.float32)
    tokens = np.empty(rows * programs, np.int32)
    row_starts = np.zeros(rows + 1, np.int32)
    row = count = 0
    for group, width in enumerate(widths):
        for place, column in np.ndindex(width, filters):
            for program in range(programs):
                grad, position = grad_maxima[program, group, column], winners[program, group, column] + place
                # An entry that does not count is overwritten by the next. A branch would be hard to predict.
                values[count], tokens[count] = grad, ids[min(position, len(ids) - 1)]
                count += (grad != 0) & (position < offsets[program + 1])
            row += 1
            row_starts[row] = count
    return values[:count], tokens[:count], row_starts
