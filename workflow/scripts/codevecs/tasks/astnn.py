"""ASTNN (Zhang et al. 2019): a recursive encoder for each statement tree, then a bidirectional GRU over them.

The recursive encoder is linear, so a node's vector is the sum of the projected labels in its subtree, and no
recursion is needed. Each distinct statement of a batch is encoded, and projected for the GRU, once.
"""

from collections.abc import Mapping

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.study.ragged import Ragged, offsets_of, ranges
from codevecs.training.gru import packed_gru
from codevecs.training.layers import embedding_layer, indices, segment_argmax

_ROUND = 256  # statements are padded to a multiple of this: each new shape costs a kernel compilation


class ASTNN(nn.Module):
    def __init__(self, rows: np.ndarray, arrays: Mapping[str, Ragged], statement_dim: int, hidden: int) -> None:
        super().__init__()
        self.embedding, self.arrays = embedding_layer(rows), arrays
        self.project = nn.Linear(rows.shape[1], statement_dim)
        self.gru = nn.GRU(statement_dim, hidden, bidirectional=True)
        self.output = nn.Linear(2 * hidden, 1)

    def _statements(self, ids: np.ndarray) -> Tensor:
        weight = self.embedding.weight
        nodes, sizes = self.arrays["nodes"].take(ids), self.arrays["sizes"].take(ids).values
        members = nodes.values[ranges(np.arange(len(sizes)), sizes)]
        bags = indices(members, weight), self.project(weight).float(), indices(offsets_of(sizes)[:-1], weight)
        subtrees = F.embedding_bag(*bags, mode="sum")
        return subtrees.gather(0, segment_argmax(subtrees, indices(nodes.offsets[:-1], weight)))

    def _both(self, name: str) -> Tensor:
        return torch.stack([getattr(self.gru, f"{name}_l0"), getattr(self.gru, f"{name}_l0_reverse")])

    def encode(self, programs: np.ndarray) -> Tensor:
        """The maximum over time of the GRU's states. Both directions advance together, and no step is padding."""
        weight, hidden = self.embedding.weight, self.gru.hidden_size
        order = np.argsort(-self.arrays["programs"].lengths[programs], kind="stable")
        sequences = self.arrays["programs"].take(programs[order])
        distinct, sequence = np.unique(sequences.values, return_inverse=True)
        statements = F.pad(self._statements(distinct), (0, 0, 0, -len(distinct) % _ROUND))
        gates_in = F.linear(statements, self._both("weight_ih").flatten(0, 1), self._both("bias_ih").flatten())

        # Packed order: the first step of every program, then the second of those that have one, and so on.
        step, program = np.nonzero(np.arange(sequences.lengths[0])[:, None] < sequences.lengths)
        places = np.stack([sequences.offsets[program] + step, sequences.offsets[program + 1] - 1 - step])
        rows = indices(2 * sequence[places] + np.array([[0], [1]]), weight)
        inputs = F.embedding(rows, gates_in.float().view(-1, 3 * hidden))
        states = packed_gru(inputs, self._both("weight_hh"), self._both("bias_hh"), np.bincount(step).tolist())

        states = states.transpose(0, 1).flatten(1)
        by_program = indices(np.argsort(program, kind="stable"), weight)
        best = by_program[segment_argmax(states.detach()[by_program], indices(sequences.offsets[:-1], weight))]
        return states.gather(0, best[np.argsort(order)])

    def compare(self, first: Tensor, second: Tensor) -> Tensor:
        """The logit of being a clone."""
        with torch.autocast(first.device.type, enabled=False):
            return self.output((first - second).abs())[:, 0]

    def forward(self, first: np.ndarray, second: np.ndarray) -> Tensor:
        programs, place = np.unique(np.concatenate([first, second]), return_inverse=True)
        vectors = self.encode(programs)
        return self.compare(*F.embedding(indices(place, vectors), vectors).chunk(2))
