"""Where the maxima are, in runs of rows of unequal length. Models then differentiate only the winners."""

import numpy as np
import torch
from numba import njit
from torch import Tensor
from torch.nn import functional as F

from codevecs.training import devices

_MAX_MODE = 2


def best_places(table: Tensor, members: Tensor, starts: Tensor) -> Tensor:
    """For each run of places and each column, the first place with the largest value.

    The values at place `i` are the sum of the rows `members[i]` of `table`. A run goes up to the next of `starts`.
    """
    table = table.detach().float()
    if devices.accelerated(table):
        sums = F.embedding_bag(members, table, mode="sum")
        return torch.embedding_bag(sums, torch.arange(len(sums), device=sums.device), starts, mode=_MAX_MODE)[3]
    return torch.from_numpy(_best_places(*(part.contiguous().numpy() for part in (table, members, starts))))


@njit(cache=True)
def _best_places(table: np.ndarray, members: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """PyTorch's search is not vectorised on a CPU, and would need all the sums in memory."""
    width = table.shape[1]
    places = np.empty((len(starts), width), np.int64)
    best, total = np.empty(width, np.float32), np.empty(width, np.float32)
    for run, start in enumerate(starts):
        best[:], found = -np.inf, places[run]
        found[:] = start
        for place in range(start, starts[run + 1] if run + 1 < len(starts) else len(members)):
            total[:] = 0
            for term in range(members.shape[1]):
                row = table[members[place, term]]
                for column in range(width):
                    total[column] += row[column]
            for column in range(width):
                value, record, holder = total[column], best[column], found[column]
                best[column] = value if value > record else record
                found[column] = place if value > record else holder
    return places
