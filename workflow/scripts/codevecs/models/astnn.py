"""ASTNN (Zhang et al. 2019): a recursive encoder for each statement tree, then a bidirectional GRU over them.

The recursive encoder is linear, so a node's vector is the sum of the projected labels in its subtree, and no
recursion is needed. Each distinct statement of a batch is encoded, and projected for the GRU, once.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.ragged import Ragged, distinct_of, offsets_of, ranges
from codevecs.training import devices
from codevecs.training.devices import Arrays
from codevecs.training.gru import packed_gru
from codevecs.training.layers import embedding_layer, exact
from codevecs.training.maxima import best_places


class ASTNN(nn.Module):
    def __init__(self, rows: np.ndarray, arrays: Mapping[str, Ragged], statement_dim: int, hidden: int) -> None:
        super().__init__()
        self.embedding, self.arrays = embedding_layer(rows), arrays
        self.project = nn.Linear(rows.shape[1], statement_dim)
        self.gru = nn.GRU(statement_dim, hidden, bidirectional=True)
        self.output = nn.Linear(2 * hidden, 1)

    def prepare(self, programs: np.ndarray) -> Arrays:
        order = np.argsort(-self.arrays["programs"].lengths[programs], kind="stable")
        sequences = self.arrays["programs"].take(programs[order])
        distinct, sequence = distinct_of(sequences.values)
        nodes, sizes = self.arrays["nodes"].take(distinct), self.arrays["sizes"].take(distinct).values
        members = nodes.values[ranges(np.arange(len(sizes)), sizes)]
        # Packed order: the first step of every program, then the second of those that have one, and so on.
        step, program = np.nonzero(np.arange(sequences.lengths[0])[:, None] < sequences.lengths)
        places = np.stack([sequences.offsets[program] + step, sequences.offsets[program + 1] - 1 - step])
        statements = members, offsets_of(sizes), nodes.offsets[:-1]
        runs = np.argsort(program, kind="stable"), sequences.offsets[:-1], np.argsort(order)
        return *statements, sequence[places], np.bincount(step), *runs

    def _statements(self, members: Tensor, subtrees: Tensor, starts: Tensor) -> Tensor:
        """`members` are the labels of each subtree in turn, and `starts` is the first subtree of each statement."""
        sums = _BagSums.apply(self.project(self.embedding.weight).float(), members, subtrees)
        return sums.gather(0, best_places(sums, torch.arange(len(sums), device=sums.device)[:, None], starts))

    def _states(self, statements: Tensor, rows: Tensor, sizes: Tensor, weights: list[Tensor]) -> Tensor:
        """Those of one direction of the GRU, in packed order."""
        if devices.accelerated(statements):
            start = statements.new_zeros(1, int(sizes[0]), self.gru.hidden_size)
            with exact(statements):
                given = F.embedding(rows, statements)
                return torch.gru(given, sizes, start, weights, True, 1, 0.0, torch.is_grad_enabled(), False)[0]
        outer, own, outer_bias, own_bias = weights
        return packed_gru(F.linear(statements, outer, outer_bias), rows, own, own_bias, sizes.tolist())

    def forward(self, *prepared: Tensor) -> Tensor:
        """The maximum over time of the GRU's states, for each program. No step is padding."""
        *trees, rows, sizes, by_program, starts, order = prepared
        sizes, statements, pooled = sizes.cpu(), self._statements(*trees), []
        statements = F.pad(statements, (0, 0, 0, devices.padded_size(len(statements), 256, rows) - len(statements)))
        for direction, weights in zip(rows, self.gru.all_weights, strict=True):
            states = self._states(statements, direction, sizes, list(weights))
            pooled.append(states.gather(0, by_program[best_places(states, by_program[:, None], starts)[order]]))
        return torch.cat(pooled, dim=1)

    def compare(self, vectors: Tensor, pairs: Tensor) -> Tensor:
        """The logit of being a clone, for each column of `pairs`."""
        first, second = F.embedding(pairs, vectors)
        with exact(vectors):
            return self.output((first - second).abs())[:, 0]


class _BagSums(torch.autograd.Function):
    """Sums of rows. The gradient is such a sum too, which is several times faster than `embedding_bag`'s own."""

    @staticmethod
    def forward(ctx: Any, table: Tensor, members: Tensor, offsets: Tensor) -> Tensor:
        ctx.save_for_backward(members, offsets)
        ctx.rows = len(table)
        return F.embedding_bag(members, table.detach(), offsets[:-1], mode="sum")

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        members, offsets = ctx.saved_tensors
        bags, (ranked, order) = (
            torch.repeat_interleave(offsets.diff(), output_size=len(members)),
            members.sort(stable=True),
        )
        starts = torch.searchsorted(ranked, torch.arange(ctx.rows, device=ranked.device))
        return F.embedding_bag(bags[order], gradient, starts, mode="sum"), None, None
