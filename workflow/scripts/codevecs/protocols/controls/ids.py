"""Clones from the functions' ids alone. What this scores, a model can score without reading any code."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from codevecs.tasks.task import Outcome, Trial
from codevecs.tasks.learners.linear import logistic_regression

_FOLDS = 10


def run(trial: Trial) -> Outcome:
    """The features are which two functions a pair has, and whether a chain of training clones joins them."""
    examples, size = trial.data.examples, len(trial.data.arrays["programs"])
    first, second = examples["program"].to_numpy(), examples["other"].to_numpy()
    clones = np.flatnonzero((examples["split"] == "train") & (examples["label"] == 1))
    # A training pair must not be its own evidence, so each fold of them is judged by the other folds' chains.
    folds, joined = (
        np.where(examples["split"] == "train", np.arange(len(examples)) % _FOLDS, -1),
        np.zeros(len(examples)),
    )
    for fold in range(-1, _FOLDS):
        edges = clones[folds[clones] != fold]
        graph = sparse.csr_matrix((np.ones(len(edges)), (first[edges], second[edges])), (size, size))
        component = connected_components(graph, directed=False)[1]
        joined[folds == fold] = (component[first] == component[second])[folds == fold]
    identity = sparse.identity(size, format="csr")
    features = sparse.hstack([identity[first], identity[second], sparse.csr_matrix(joined[:, None])], format="csr")
    return logistic_regression(trial, features, balanced=False, scale=False)
