"""code2vec's network (Alon et al. 2019): attention over a method's path contexts predicts its name.

A context is a token, a path through the syntax tree, and the token at the path's other end. The contexts of a batch
lie end to end, so that no work is spent on padding each method to the same number.
"""

import math
from typing import Generic, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.ragged import offsets_of
from codevecs.training.batches import Array
from codevecs.training.devices import padded_size
from codevecs.training.layers import SparseEmbedding, dropout
from codevecs.training.maxima import segment_argmax

# The number of contexts in a batch is padded to a multiple of this.
_CONTEXT_MULTIPLE = 256


class ContextBatch(NamedTuple, Generic[Array]):
    """The contexts of some methods. The padding at the end counts as one more method, whose result is dropped."""

    ids: Array  # (contexts, 3): the embedding's rows for the left token, the path and the right token
    starts: Array  # (methods + 1,): each method's first context
    method_of: Array  # (contexts,): the method that each context belongs to


class PathAttention(nn.Module):
    def __init__(self, token_count: int, path_count: int, name_count: int, dim: int, dropout_rate: float) -> None:
        super().__init__()
        self.token_count = token_count
        self.dropout_rate = dropout_rate
        # One table holds the tokens and then the paths, so that one look-up gives a context already concatenated.
        self.embedding = SparseEmbedding(token_count + path_count, dim)
        self.combine = nn.Linear(3 * dim, 3 * dim, bias=False)
        self.attention = nn.Linear(3 * dim, 1, bias=False)
        self.output = nn.Linear(3 * dim, name_count, bias=False)
        nn.init.uniform_(self.embedding.weight, -math.sqrt(3 / dim), math.sqrt(3 / dim))
        nn.init.uniform_(self.output.weight, -math.sqrt(1 / dim), math.sqrt(1 / dim))
        nn.init.xavier_uniform_(self.combine.weight)
        nn.init.xavier_uniform_(self.attention.weight)

    def token_vectors(self) -> np.ndarray:
        """A copy of the tokens' rows: (tokens, dim)."""
        return self.embedding.weight.detach()[: self.token_count].to("cpu", copy=True).numpy()

    def prepare(self, contexts: np.ndarray, counts: np.ndarray) -> ContextBatch[np.ndarray]:
        """`contexts` is (contexts, 3). Its first `counts[0]` rows belong to the first method, and so on."""
        ids = contexts + np.array([0, self.token_count, 0])
        # There is always some padding, because the method that stands for it may not be empty.
        padding = padded_size(len(contexts) + 1, _CONTEXT_MULTIPLE, self.embedding.weight) - len(contexts)
        return ContextBatch(
            ids=np.pad(ids, ((0, padding), (0, 0))),
            starts=offsets_of(counts),
            method_of=np.repeat(np.arange(len(counts) + 1), np.append(counts, padding)),
        )

    def forward(self, batch: ContextBatch[Tensor]) -> Tensor:
        """The logits of each method's name, in float32 for their softmax: (methods, names)."""
        contexts = dropout(self.embedding(batch.ids).flatten(1), self.dropout_rate, self.training)
        combined = self.combine(contexts).tanh()  # (contexts, 3 * dim)
        code_vectors = _softmax_pool(combined, self.attention(combined), batch)  # (methods + 1, 3 * dim)
        return self.output(code_vectors[:-1]).float()


def _softmax_pool(vectors: Tensor, scores: Tensor, batch: ContextBatch[Tensor]) -> Tensor:
    """Sum each method's vectors, weighted by the softmax of its own scores. `scores` is (contexts, 1)."""
    positions = torch.arange(len(scores), device=scores.device)
    # Subtracting each method's highest score leaves its softmax as it is, and keeps `exp` from overflowing.
    highest = scores.detach().gather(0, segment_argmax(scores, positions[:, None], batch.starts))
    weights = (scores.float() - highest[batch.method_of]).exp()
    totals = weights.new_zeros(len(batch.starts), 1).index_add(0, batch.method_of, weights)
    sums = F.embedding_bag(positions, vectors.float(), batch.starts, mode="sum", per_sample_weights=weights[:, 0])
    return sums / totals
