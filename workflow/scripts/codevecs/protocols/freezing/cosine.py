"""Predictions from the cosine of two texts' vectors: how alike a pair is, and the order of documents for a query."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from codevecs.tasks.learners.linear import Features
from codevecs.tasks.task import Trial

# The similarities of this many queries and documents are held at a time.
_BLOCK = 2**22
# This is added to a cosine at most, to put tied documents in a random order. float32 cannot tell such steps apart.
_TIE_BREAK = 1e-10


def pair_predictions(trial: Trial, vectors: Features, examples: np.ndarray) -> pd.DataFrame:
    """`vectors` has a row for each program."""
    cosines = _cosines(trial, vectors, examples)
    if trial.metric.of_similarities:
        return trial.predictions(examples, prediction=cosines)
    # The threshold calls as many of the training pairs clones as are.
    training = trial.data.split("train")
    share_of_clones = trial.data.examples["label"].iloc[training].mean()
    threshold = np.quantile(_cosines(trial, vectors, training), 1 - share_of_clones)
    return trial.predictions(examples, prediction=(cosines > threshold).astype(int), probability=(1 + cosines) / 2)


def _cosines(trial: Trial, vectors: Features, examples: np.ndarray) -> np.ndarray:
    pairs = trial.data.examples.iloc[examples]
    unit = normalize(vectors)
    first, second = unit[pairs["program"].to_numpy()], unit[pairs["other"].to_numpy()]
    products = first.multiply(second) if sparse.issparse(unit) else first * second
    # Rounding keeps the pairs tied whose texts have the same vector.
    return np.asarray(products.sum(axis=1), np.float64).ravel().round(5)


def ranking_predictions(trial: Trial, vectors: Features, queries: np.ndarray) -> pd.DataFrame:
    """The `ranks` of each query's relevant documents, with the first as its `prediction`. No query finds itself."""
    examples = trial.data.examples
    listed = examples.iloc[trial.data.split("train")]
    document_of_example, documents = pd.factorize(listed["program"].to_numpy())
    relevant = {label: document_of_example[rows] for label, rows in listed.groupby("label").indices.items()}
    programs = examples["program"].to_numpy()[queries]
    labels = examples["label"].to_numpy()[queries]
    itself = pd.Index(documents).get_indexer(programs)

    unit = normalize(vectors).astype(np.float32, copy=False)
    searched = unit[documents].T
    tie_break = _TIE_BREAK * np.random.default_rng(0).permutation(len(documents)) / len(documents)
    ranks = []
    block_size = max(_BLOCK // len(documents), 1)
    for start in range(0, len(queries), block_size):
        block = slice(start, start + block_size)
        cosines = unit[programs[block]] @ searched
        distances = tie_break - (cosines.toarray() if sparse.issparse(cosines) else cosines)  # (queries, documents)
        for row, label, own in zip(distances, labels[block], itself[block], strict=True):
            ranks.append(_ranks(row, relevant[label], own))
    return trial.predictions(queries, prediction=[found[0] for found in ranks], ranks=ranks)


def _ranks(distances: np.ndarray, relevant: np.ndarray, own: int) -> np.ndarray:
    """`own` is the query's own place among the documents, or -1."""
    if own >= 0:
        distances[own] = np.inf
        relevant = relevant[relevant != own]
    wanted = np.sort(distances[relevant])
    # Only the documents ahead of the last relevant one have to be sorted.
    return (1 + np.searchsorted(np.sort(distances[distances < wanted[-1]]), wanted)).astype(np.int32)
