"""The vector of each text, from a token table or from TF-IDF alone."""

import numpy as np
import pandas as pd
from scipy import sparse

from codevecs.datasets.encoded import Encoded
from codevecs.protocols.tuning.tables import seeded_rows
from codevecs.tasks.learners.counts import symbol_counts, tfidf
from codevecs.vectors.composition import Composition, as_means, subtoken_counts


def table_vectors(data: Encoded, terms: sparse.csr_matrix, composition: Composition) -> np.ndarray:
    """`terms` says how often each word has each of the composition's terms. One without a row is left out."""
    is_known = composition.is_known
    return _weighted_means(data, terms[:, is_known], composition.weights[is_known] @ composition.rows)


def _weighted_means(data: Encoded, terms: sparse.csr_matrix, vectors: np.ndarray) -> np.ndarray:
    """The TF-IDF-weighted mean of the centred vectors of each text's terms: (programs, width)."""
    weights = as_means(_weighted(data, symbol_counts(data) @ terms)).astype(np.float32)
    # The mean is taken in float64, so that rows which are all the same leave zeros and no rounding error.
    return weights @ (vectors - vectors.mean(axis=0, dtype=np.float64).astype(np.float32))


def random_rows(keys: list[str], width: int, draw: int) -> np.ndarray:
    """The rows of one random table. A key has the same row in every dataset."""
    return seeded_rows(pd.Series(keys, dtype=object), width, draw)


def random_subtoken_vectors(data: Encoded, width: int, draw: int) -> np.ndarray:
    """As `table_vectors`, for a random table that has every subtoken."""
    counts, subtokens = subtoken_counts(data.vocabulary)
    return _weighted_means(data, counts, random_rows(subtokens, width, draw))


def tfidf_forms(data: Encoded) -> dict[str, sparse.csr_matrix]:
    """Each text's TF-IDF weights, of its subtokens and of its whole tokens: (programs, symbols)."""
    tokens = symbol_counts(data)
    subtokens = tokens @ subtoken_counts(data.vocabulary)[0]
    return {"subtokens": _weighted(data, subtokens), "tokens": _weighted(data, tokens)}


def _weighted(data: Encoded, counts: sparse.csr_matrix) -> sparse.csr_matrix:
    """A dataset without training text or documents has no document frequencies, so its counts stay as they are."""
    return tfidf(data, counts, sublinear_tf=True) if len(data.split("train")) else counts
