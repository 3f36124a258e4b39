"""Software defect prediction."""

from typing import Literal

import numpy as np

from codevecs.datasets.views.bag import Bag
from codevecs.tasks.linear import LinearTask
from codevecs.tasks.task import Trial


class Defects(LinearTask):
    """Predict whether a file has a defect, by logistic regression on its composed token vectors (Wang et al. 2016)."""

    title = "Software defect prediction"
    metric = "f1"
    steady_metric = "auc"
    order = 6

    encoding: Bag = Bag()
    """The model sees all of a file's tokens, so there is nothing to set."""
    composition: Literal["mean", "sum", "tfidf_mean", "tfidf_sum"] = "mean"
    """How a file's token vectors become one vector: their mean or their sum, plain or weighted by TF-IDF."""

    def features(self, trial: Trial) -> np.ndarray:
        """The vector of each example's file: (examples, width)."""
        from codevecs.tasks.learners.counts import symbol_counts, tfidf

        program_weights = symbol_counts(trial.data)
        if self.composition in ("tfidf_mean", "tfidf_sum"):
            program_weights = tfidf(trial.data, program_weights, norm=None)
        weights = program_weights[trial.data.examples["program"].to_numpy()]  # (examples, vocabulary)
        sums = weights @ trial.vectors
        if self.composition in ("mean", "tfidf_mean"):
            return sums / np.asarray(weights.sum(axis=1))
        return sums
