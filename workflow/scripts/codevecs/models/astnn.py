"""ASTNN (Zhang et al. 2019): a recursive encoder for each statement tree, then a bidirectional GRU over the statements.

The recursive encoder is linear, so a node's vector is the sum of the projected symbols in its subtree, and no recursion
is needed. Each distinct statement of a batch is encoded, and projected for the GRU, only once.

Memory does not grow with the programs' length. A batch that has too many statements is read in spans of steps, and the
backward pass then computes the states of each span again.
"""

from collections.abc import Mapping
from itertools import pairwise
from typing import Generic, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.utils.checkpoint import checkpoint

from codevecs.ragged import Ragged, distinct_of, offsets_of, ranges
from codevecs.training.batches import Array
from codevecs.training.devices import padded_size
from codevecs.training.gru import PooledStates, pooled_gru
from codevecs.training.layers import embedding_layer, no_autocast
from codevecs.training.subtrees import Forest, subtree_maxima

# A span ends at the first step that takes it to this many positions. cuDNN takes at most 65,535 steps.
SPAN = 65_535


class Span(NamedTuple, Generic[Array]):
    """Consecutive steps of some programs, longest first, and their distinct statements.

    A position is one step of one program. Positions are in the order of a `PackedSequence`: the first step of every
    program, then the second step of those that have one, and so on. No position is padding.
    """

    statements: Forest[Array]
    statement_at: Array  # (2, positions): the statement at each position, reading forwards and reading backwards
    batch_sizes: Array  # (steps,): how many programs have each step


class ProgramBatch(NamedTuple, Generic[Array]):
    spans: list[Span[Array]]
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
        ended_by_step = np.bincount(sequences.lengths).cumsum()[:-1]
        batch_sizes = len(programs) - ended_by_step
        span_of_step = offsets_of(batch_sizes)[:-1] // SPAN
        bounds = [0, *(np.flatnonzero(np.diff(span_of_step)) + 1), len(batch_sizes)]
        spans = [self._prepare_span(sequences, start, batch_sizes[start:end]) for start, end in pairwise(bounds)]
        return ProgramBatch(spans, np.argsort(longest_first))

    def _prepare_span(self, sequences: Ragged, first_step: int, batch_sizes: np.ndarray) -> Span[np.ndarray]:
        step = first_step + np.repeat(np.arange(len(batch_sizes)), batch_sizes)
        program = ranges(np.zeros_like(batch_sizes), batch_sizes)
        forwards = sequences.offsets[program] + step
        backwards = sequences.offsets[program + 1] - 1 - step
        statements, statement_at = distinct_of(sequences.values[np.stack([forwards, backwards])])
        nodes = self.arrays["nodes"].take(statements)
        forest = Forest(nodes.values, self.arrays["sizes"].take(statements).values, nodes.offsets[:-1])
        return Span(forest, statement_at, batch_sizes)

    def forward(self, batch: ProgramBatch[Tensor]) -> Tensor:
        """The vector of each program, which is the maximum over time of the GRU's states: (programs, 2 * hidden)."""
        symbols = self.project(self.embedding.weight).float()
        state = symbols.new_zeros(len(batch.unsort), 2 * self.gru.hidden_size)
        *earlier_spans, last_span = batch.spans
        maxima = torch.full_like(state, -torch.inf)
        for span in earlier_spans:
            maxima, state = checkpoint(self._read, span, symbols, maxima, state, use_reentrant=False)
        return self._read(last_span, symbols, maxima, state).maxima.index_select(0, batch.unsort)

    def compare(self, programs: Tensor, pairs: Tensor) -> Tensor:
        """The logit that each pair is a clone. `pairs` is (2, pairs), and holds rows of the programs' vectors."""
        first, second = F.embedding(pairs, programs)
        with no_autocast(programs):
            return self.output((first - second).abs())[:, 0]

    def _read(self, span: Span[Tensor], symbols: Tensor, maxima: Tensor, state: Tensor) -> PooledStates:
        """Carry the maxima and the state on through one span. Both have the two directions side by side."""
        statements = subtree_maxima(symbols, span.statements)  # (distinct statements, statement_dim)
        statements = F.pad(statements, (0, 0, 0, padded_size(len(statements), 256, statements) - len(statements)))
        batch_sizes = span.batch_sizes.cpu()
        running = int(batch_sizes[0])
        directions = zip(span.statement_at, state[:running].chunk(2, dim=1), self.gru.all_weights, strict=True)
        forwards, backwards = (
            pooled_gru(statements, ids, batch_sizes, start, list(weights)) for ids, start, weights in directions
        )
        span_maxima = torch.cat([forwards.maxima, backwards.maxima], dim=1)
        maxima = torch.cat([torch.maximum(maxima[:running], span_maxima), maxima[running:]])
        return PooledStates(maxima, torch.cat([forwards.last, backwards.last], dim=1))
