"""Programs as sparse counts of their symbols, and the TF-IDF weights of those counts."""

from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from codevecs.datasets.dataset import programs_of
from codevecs.datasets.encoded import Encoded
from codevecs.ragged import Ragged


def symbol_counts(data: Encoded) -> sparse.csr_matrix:
    """How often each program has each symbol, in whichever view it was encoded: (programs, vocabulary)."""
    arrays = data.arrays
    if "nodes" in arrays:
        statements_in_programs = _count_ids(arrays["programs"], len(arrays["nodes"]))
        symbols_in_statements = _count_ids(arrays["nodes"], len(data.vocabulary))
        return statements_in_programs @ symbols_in_statements
    programs = next(arrays[name] for name in ("source", "body", "tokens") if name in arrays)
    return _count_ids(programs, len(data.vocabulary))


def _count_ids(rows: Ragged, width: int) -> sparse.csr_matrix:
    # Summing duplicates sorts the ids in place, so the matrix needs its own copy of them.
    ones = np.ones(len(rows.values))
    counts = sparse.csr_matrix((ones, rows.values, rows.offsets), shape=(len(rows), width), copy=True)
    counts.sum_duplicates()
    return counts


def tfidf(data: Encoded, counts: sparse.csr_matrix, **options: Any) -> sparse.csr_matrix:
    """The TF-IDF weights of each program's counts. The options are those of scikit-learn's `TfidfTransformer`."""
    # The document frequencies come from the training programs alone.
    training = np.unique(programs_of(data.examples, "train"))
    return TfidfTransformer(**options).fit(counts[training]).transform(counts)


def pair_features(first: sparse.csr_matrix, second: sparse.csr_matrix) -> sparse.csr_matrix:
    """Features of pairs that do not depend on their order: the absolute difference, the product, and its sum."""
    product = first.multiply(second)
    dot_product = sparse.csr_matrix(product.sum(axis=1))
    return sparse.hstack([abs(first - second), product, dot_product], format="csr")
