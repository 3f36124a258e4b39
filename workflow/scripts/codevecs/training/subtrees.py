"""The largest subtree sum of each tree, in time and memory that grow no faster than the number of nodes."""

from typing import Any, Generic, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from codevecs.training import devices
from codevecs.training.batches import Array
from codevecs.training.kernels import as_array, kernel
from codevecs.training.maxima import segment_argmax


class Forest(NamedTuple, Generic[Array]):
    """Trees that lie end to end, each in pre-order. So a subtree is a range of nodes that starts at its root."""

    symbols: Array  # (nodes,)
    sizes: Array  # (nodes,): the number of nodes in each node's subtree
    roots: Array  # (trees,): each tree's first node


def subtree_maxima(table: Tensor, forest: Forest[Tensor]) -> Tensor:
    """A node's vector is the sum of the table's rows for the symbols in its subtree. Return each tree's maximum.

    `table` is (symbols, columns) in float32, and the result is (trees, columns).
    """
    if not devices.accelerated(table):
        return _SubtreeMaxima.apply(table, *forest)
    # The sum of a range is the difference of two running sums. In float32 that would lose most of its digits.
    # A GPU adds up a tensor's last axis in parallel, and any other one element after another.
    by_column = F.embedding(forest.symbols, table).T.contiguous().double()
    running = F.pad(by_column.cumsum(dim=1), (1, 0)).T.contiguous()
    nodes = torch.arange(len(forest.symbols), device=table.device)
    sums = (running.index_select(0, nodes + forest.sizes) - running[:-1]).float()
    return sums.gather(0, segment_argmax(sums, nodes[:, None], forest.roots))


class _SubtreeMaxima(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, table: Tensor, symbols: Tensor, sizes: Tensor, roots: Tensor) -> Tensor:
        depths = _depths(sizes.numpy())
        maxima = torch.full((len(roots), table.shape[1]), -torch.inf)
        winners = torch.empty(maxima.shape, dtype=torch.int32)
        waiting = torch.zeros(depths.max() + 2, table.shape[1])
        _find_maxima(depths, *map(as_array, (table, symbols, sizes, roots, waiting, maxima, winners)))
        ctx.save_for_backward(symbols, sizes, roots, winners)
        ctx.table_shape = table.shape
        return maxima

    @staticmethod
    def backward(ctx: Any, grad_maxima: Tensor) -> tuple[Tensor, None, None, None]:
        grad_table = torch.zeros(ctx.table_shape)
        _spread_gradient(*map(as_array, (*ctx.saved_tensors, grad_maxima.contiguous(), grad_table)))
        return grad_table, None, None, None


def _depths(sizes: np.ndarray) -> np.ndarray:
    """A node's depth is the number of subtrees that have begun before it, less the number that have ended."""
    ending_at = np.bincount(np.arange(len(sizes)) + sizes)
    return np.arange(len(sizes)) - np.cumsum(ending_at)[: len(sizes)]


@kernel
def _find_maxima(
    depths: np.ndarray,
    table: np.ndarray,
    symbols: np.ndarray,
    sizes: np.ndarray,
    roots: np.ndarray,
    waiting: np.ndarray,
    maxima: np.ndarray,
    winners: np.ndarray,
) -> None:
    """Write each tree's maxima, and the first node that has each.

    Going backwards, a node comes right after its children. `waiting` has, for each depth, the sum of the subtrees whose
    parent is still to come. Roots have none, so its row 0 is never read.
    """
    width = table.shape[1]
    for tree, root in enumerate(roots):
        best, winner = maxima[tree], winners[tree]
        for node in range(root + sizes[root] - 1, root - 1, -1):
            own, children, siblings = table[symbols[node]], waiting[depths[node] + 1], waiting[depths[node]]
            for column in range(width):
                value, maximum, leader = own[column] + children[column], best[column], winner[column]
                children[column] = 0
                siblings[column] += value
                best[column] = maximum if value < maximum else value
                winner[column] = leader if value < maximum else node


@kernel
def _spread_gradient(
    symbols: np.ndarray,
    sizes: np.ndarray,
    roots: np.ndarray,
    winners: np.ndarray,
    grad_maxima: np.ndarray,
    grad_table: np.ndarray,
) -> None:
    """A maximum's gradient goes to every symbol in the subtree that won."""
    width = grad_table.shape[1]
    ends = np.empty(width, np.int32)
    for tree, root in enumerate(roots):
        starts, grad = winners[tree], grad_maxima[tree]
        for column in range(width):
            ends[column] = starts[column] + sizes[np.uintp(starts[column])]
        for node in range(root, root + sizes[root]):
            total = grad_table[symbols[node]]
            for column in range(width):
                total[column] += grad[column] * np.float32((starts[column] <= node) & (node < ends[column]))
