"""The vector of each text, from a token table or from TF-IDF alone."""

import numpy as np
import pandas as pd
from scipy import sparse

from codevecs.datasets.encoded import Encoded
from codevecs.protocols.tuning.tables import seeded_rows
from codevecs.tasks.learners.counts import symbol_counts, tfidf
from codevecs.vectors.composition import as_means, subtoken_counts


def table_vectors(data: Encoded, composition: sparse.csr_matrix, rows: np.ndarray) -> np.ndarray:
    """The TF-IDF-weighted mean of each text's centred token vectors: (programs, width).

    The tokens' vectors are `composition @ rows`. A token that has none is left out of the mean.
    """
    is_known = np.diff(composition.indptr) > 0
    tokens = composition[is_known] @ rows
    weights = as_means(_weighted(data, symbol_counts(data)[:, is_known])).astype(np.float32)
    # The mean is taken in float64, so that rows which are all the same leave zeros and no rounding error.
    return weights @ (tokens - tokens.mean(axis=0, dtype=np.float64).astype(np.float32))


def random_rows(keys: list[str], width: int, draw: int) -> np.ndarray:
    """The rows of one random table. A key has the same row in every dataset."""
    return seeded_rows(pd.Series(keys, dtype=object), width, draw)


def random_subtoken_vectors(data: Encoded, width: int, draw: int) -> np.ndarray:
    """As `table_vectors`, for a random table that has every subtoken."""
    counts, subtokens = subtoken_counts(data.vocabulary)
    return table_vectors(data, as_means(counts), random_rows(subtokens, width, draw))


def tfidf_forms(data: Encoded) -> dict[str, sparse.csr_matrix]:
    """Each text's TF-IDF weights, of its subtokens and of its whole tokens: (programs, symbols)."""
    tokens = symbol_counts(data)
    subtokens = tokens @ subtoken_counts(data.vocabulary)[0]
    return {"subtokens": _weighted(data, subtokens), "tokens": _weighted(data, tokens)}


def _weighted(data: Encoded, counts: sparse.csr_matrix) -> sparse.csr_matrix:
    """A dataset without training text or documents has no document frequencies, so its counts stay as they are."""
    return tfidf(data, counts, sublinear_tf=True) if len(data.split("train")) else counts
