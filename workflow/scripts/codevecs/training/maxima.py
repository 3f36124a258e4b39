"""Max pooling over segments of unequal length, in two parts.

This module finds where the maxima are, without gradients. A model then gathers those few values, so that only they
take part in the backward pass.
"""

import numpy as np
import torch
from numba import njit
from torch import Tensor
from torch.nn import functional as F

from codevecs.training import devices

_MAX_MODE = 2  # `torch.embedding_bag` takes its mode as a number.


def segment_argmax(table: Tensor, members: Tensor, starts: Tensor) -> Tensor:
    """For each segment of positions and each column, find the first position with the largest value.

    table: (rows, columns).
    members: (positions, terms). The values at position `i` are the sum of the rows `members[i]` of the table.
    starts: (segments,). The first position of each segment, which ends where the next one starts.

    The result is (segments, columns).
    """
    table = table.detach().float()
    if devices.accelerated(table):
        sums = F.embedding_bag(members, table, mode="sum")
        positions = torch.arange(len(sums), device=sums.device)
        _, _, _, argmax = torch.embedding_bag(sums, positions, starts, mode=_MAX_MODE)
        return argmax
    arrays = [tensor.contiguous().numpy() for tensor in (table, members, starts)]
    return torch.from_numpy(_segment_argmax(*arrays))


@njit(cache=True)
def _segment_argmax(table: np.ndarray, members: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The form for a CPU, on which PyTorch's search is not vectorised and would need all the sums in memory."""
    width = table.shape[1]
    argmax = np.empty((len(starts), width), np.int64)
    maxima = np.empty(width, np.float32)
    sums = np.empty(width, np.float32)
    for segment, start in enumerate(starts):
        end = starts[segment + 1] if segment + 1 < len(starts) else len(members)
        winners = argmax[segment]
        winners[:] = start
        maxima[:] = -np.inf
        for position in range(start, end):
            sums[:] = 0
            for term in range(members.shape[1]):
                row = table[members[position, term]]
                for column in range(width):
                    sums[column] += row[column]
            # This loop reads first and always writes, with no `if` statement, so that the compiler vectorises it.
            for column in range(width):
                value = sums[column]
                maximum = maxima[column]
                winner = winners[column]
                maxima[column] = value if value > maximum else maximum
                winners[column] = position if value > maximum else winner
    return argmax
