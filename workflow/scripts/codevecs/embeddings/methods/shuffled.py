"""A control. If shuffled rows help as much as the original's, the gain came from their scale and not their meaning."""

import math

import numpy as np

from codevecs.config.settings import EmbeddingName, Seed
from codevecs.embeddings.method import Embedding, Inputs, Method
from codevecs.vectors.spelling import copy_tokenizer
from codevecs.vectors.store import VectorFile

# Rows change places within groups of at most this many, whose norms are nearest to each other.
_GROUP_SIZE = 16


class Shuffled(Method):
    """Another embedding's rows, shuffled among tokens of like norm. Each token keeps its scale and not its meaning."""

    pretrained = False

    of: EmbeddingName
    """The embedding whose rows are shuffled."""
    seed: Seed = 1
    """The seed of the permutation."""

    def build(self, inputs: Inputs) -> Embedding:
        path = inputs.files["of"]
        original = VectorFile(path)
        rows = original.all_rows()
        permutation = _permutation_among_like_norms(rows, np.random.default_rng(self.seed))
        return Embedding(original.keys, rows[permutation], save_subwords=lambda folder: copy_tokenizer(path, folder))


def _permutation_among_like_norms(rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Most of a table is rare tokens, whose norms differ from those of the tokens that a dataset meets."""
    # Ties are broken at random, because rows that stand together in a file are often related.
    by_norm = np.lexsort((rng.random(len(rows)), np.vecdot(rows, rows)))
    permutation = np.empty_like(by_norm)
    for group in np.array_split(by_norm, math.ceil(len(rows) / _GROUP_SIZE)):
        # Each token takes the row of the one before it in a random ring, so none keeps its own.
        ring = rng.permutation(group)
        permutation[ring] = np.roll(ring, 1)
    return permutation
