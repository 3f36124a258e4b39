"""The baseline that shows how much a split by pair gives away."""

import numpy as np
import pandas as pd

from codevecs.protocols.control import Control
from codevecs.tasks.task import Outcome, Trial

_FOLDS = 10
_NO_FOLD = -1  # The fold of the pairs outside the training set.


class Ids(Control):
    """Predicts clones from the functions' ids alone. What it scores, a model can score without reading any code."""

    title = "Ids only"
    order = 3
    tasks = ("clones",)

    def run(self, trial: Trial) -> Outcome:
        """The features say which two functions a pair has, and whether a chain of training clones joins them."""
        from scipy import sparse

        from codevecs.tasks.learners.linear import logistic_regression

        examples = trial.data.examples
        functions = len(trial.data.arrays["programs"])
        one_hot = sparse.identity(functions, format="csr")
        first = one_hot[examples["program"].to_numpy()]  # (pairs, functions)
        second = one_hot[examples["other"].to_numpy()]  # (pairs, functions)
        is_joined = sparse.csr_matrix(_joined_by_clones(examples, functions)[:, None])  # (pairs, 1)
        features = sparse.hstack([first, second, is_joined], format="csr")
        return logistic_regression(trial, features, balanced=False, scale=False)


def _joined_by_clones(pairs: pd.DataFrame, functions: int) -> np.ndarray:
    """1 for each pair whose functions are joined by a chain of training clones, and 0 for the rest."""
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    first = pairs["program"].to_numpy()
    second = pairs["other"].to_numpy()
    is_training = (pairs["split"] == "train").to_numpy()
    is_training_clone = is_training & (pairs["label"] == 1).to_numpy()
    # A training pair must not be its own evidence, so each fold is judged by the chains in the other folds.
    fold_of_pair = np.where(is_training, np.arange(len(pairs)) % _FOLDS, _NO_FOLD)
    joined = np.zeros(len(pairs))
    for fold in np.unique(fold_of_pair):
        is_judged = fold_of_pair == fold
        is_edge = is_training_clone & ~is_judged
        edges = (first[is_edge], second[is_edge])
        graph = sparse.csr_matrix((np.ones(is_edge.sum()), edges), shape=(functions, functions))
        _, component = connected_components(graph, directed=False)
        joined[is_judged] = component[first[is_judged]] == component[second[is_judged]]
    return joined
