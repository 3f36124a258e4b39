"""ASTNN (Zhang et al. 2019): a recursive encoder for each statement tree, then a bidirectional GRU over the statements.

The recursive encoder is linear, so a node's vector is the sum of the projected symbols in its subtree, and no recursion
is needed. Each distinct statement of a batch is encoded, and projected for the GRU, only once.
"""

from collections.abc import Mapping
from typing import Any, Generic, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.ragged import Ragged, distinct_of, offsets_of, ranges
from codevecs.training import devices
from codevecs.training.batches import Array
from codevecs.training.gru import packed_gru
from codevecs.training.layers import embedding_layer, no_autocast
from codevecs.training.maxima import segment_argmax


class ProgramBatch(NamedTuple, Generic[Array]):
    """Some programs, longest first, and their distinct statements.

    A position is one step of one program. Positions are in the order of a `PackedSequence`: the first step of every
    program, then the second step of those that have one, and so on. No position is padding.
    """

    subtree_symbols: Array  # (sum of the subtrees' sizes,): the symbols in the subtree of each node in turn
    subtree_offsets: Array  # (nodes + 1,): where each node's subtree starts in `subtree_symbols`
    statement_starts: Array  # (distinct statements,): each statement's first node
    statement_at: Array  # (2, positions): the statement at each position, reading forwards and reading backwards
    batch_sizes: Array  # (steps,): how many programs have each step
    positions: Array  # (positions,): the positions of the first program, then those of the second, and so on
    program_starts: Array  # (programs,): where each program starts in `positions`
    unsort: Array  # (programs,): the order that puts the programs back as they were given


class ASTNN(nn.Module):
    def __init__(self, vectors: np.ndarray, arrays: Mapping[str, Ragged], statement_dim: int, hidden: int) -> None:
        """`arrays` has the dataset's `programs`, `nodes` and `sizes`, as the view `Statements` encodes them."""
        super().__init__()
        self.arrays = arrays
        self.embedding = embedding_layer(vectors)
        self.project = nn.Linear(vectors.shape[1], statement_dim)
        self.gru = nn.GRU(statement_dim, hidden, bidirectional=True)
        self.output = nn.Linear(2 * hidden, 1)

    def prepare(self, programs: np.ndarray) -> ProgramBatch[np.ndarray]:
        longest_first = np.argsort(-self.arrays["programs"].lengths[programs], kind="stable")
        sequences = self.arrays["programs"].take(programs[longest_first])
        statements, indices = distinct_of(sequences.values)
        nodes = self.arrays["nodes"].take(statements)
        subtree_sizes = self.arrays["sizes"].take(statements).values
        # The nodes are in pre-order, so a subtree is a range that starts at its root.
        subtree_nodes = ranges(np.arange(len(subtree_sizes)), subtree_sizes)

        step, program = np.nonzero(np.arange(sequences.lengths[0])[:, None] < sequences.lengths)
        forwards = sequences.offsets[program] + step
        backwards = sequences.offsets[program + 1] - 1 - step
        return ProgramBatch(
            subtree_symbols=nodes.values[subtree_nodes],
            subtree_offsets=offsets_of(subtree_sizes),
            statement_starts=nodes.offsets[:-1],
            statement_at=indices[np.stack([forwards, backwards])],
            batch_sizes=np.bincount(step),
            positions=np.argsort(program, kind="stable"),
            program_starts=sequences.offsets[:-1],
            unsort=np.argsort(longest_first),
        )

    def forward(self, batch: ProgramBatch[Tensor]) -> Tensor:
        """The vector of each program, which is the maximum over time of the GRU's states: (programs, 2 * hidden)."""
        batch_sizes = batch.batch_sizes.cpu()
        statements = self._encode_statements(batch)
        padding = devices.padded_size(len(statements), 256, statements) - len(statements)
        statements = F.pad(statements, (0, 0, 0, padding))
        pooled = []
        for statement_at, weights in zip(batch.statement_at, self.gru.all_weights, strict=True):
            states = self._run_gru(statements, statement_at, batch_sizes, list(weights))
            best = segment_argmax(states, batch.positions[:, None], batch.program_starts)
            pooled.append(states.gather(0, batch.positions[best[batch.unsort]]))
        return torch.cat(pooled, dim=1)

    def compare(self, programs: Tensor, pairs: Tensor) -> Tensor:
        """The logit that each pair is a clone. `pairs` is (2, pairs), and holds rows of the programs' vectors."""
        first, second = F.embedding(pairs, programs)
        with no_autocast(programs):
            return self.output((first - second).abs())[:, 0]

    def _encode_statements(self, batch: ProgramBatch[Tensor]) -> Tensor:
        """The maximum over each statement's nodes: (distinct statements, statement_dim)."""
        projected = self.project(self.embedding.weight).float()
        nodes = _BagSums.apply(projected, batch.subtree_symbols, batch.subtree_offsets)
        each_node = torch.arange(len(nodes), device=nodes.device)[:, None]
        return nodes.gather(0, segment_argmax(nodes, each_node, batch.statement_starts))

    def _run_gru(self, statements: Tensor, statement_at: Tensor, batch_sizes: Tensor, weights: list[Tensor]) -> Tensor:
        """The states of one direction of the GRU: (positions, hidden)."""
        if not devices.accelerated(statements):
            weight_ih, weight_hh, bias_ih, bias_hh = weights
            inputs = F.linear(statements, weight_ih, bias_ih)
            return packed_gru(inputs, statement_at, weight_hh, bias_hh, batch_sizes.tolist())
        start = statements.new_zeros(1, int(batch_sizes[0]), self.gru.hidden_size)
        with no_autocast(statements):
            states, _ = torch.gru(
                F.embedding(statement_at, statements),
                batch_sizes,
                start,
                weights,
                has_biases=True,
                num_layers=1,
                dropout=0.0,
                train=torch.is_grad_enabled(),
                bidirectional=False,
            )
        return states


class _BagSums(torch.autograd.Function):
    """`embedding_bag` in its mode `sum`. The gradient is such a sum too, which is several times faster than its own."""

    @staticmethod
    def forward(ctx: Any, table: Tensor, ids: Tensor, offsets: Tensor) -> Tensor:
        ctx.save_for_backward(ids, offsets)
        ctx.table_size = len(table)
        return F.embedding_bag(ids, table.detach(), offsets[:-1], mode="sum")

    @staticmethod
    def backward(ctx: Any, grad_output: Tensor) -> tuple[Tensor, None, None]:
        ids, offsets = ctx.saved_tensors
        # The gradient of a row is the sum over the bags that hold it. Sorting by id brings those bags together.
        bags = torch.repeat_interleave(offsets.diff(), output_size=len(ids))
        sorted_ids, order = ids.sort(stable=True)
        starts = torch.searchsorted(sorted_ids, torch.arange(ctx.table_size, device=ids.device))
        return F.embedding_bag(bags[order], grad_output, starts, mode="sum"), None, None
