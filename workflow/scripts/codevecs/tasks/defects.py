"""Software defect prediction."""

from typing import Literal

import numpy as np

from codevecs.datasets.views.bag import Bag
from codevecs.tasks.task import Outcome, Task, Trial


class Defects(Task):
    """Predict whether a file has a defect, by logistic regression on its composed token vectors (Wang et al. 2016)."""

    title = "Software defect prediction"
    metric = "f1"
    order = 6
    neural = False

    encoding: Bag = Bag()
    """The model sees all of a file's tokens, so there is nothing to set."""
    composition: Literal["mean", "sum", "tfidf_mean", "tfidf_sum"] = "mean"
    """How a file's token vectors become one vector: their mean or their sum, plain or weighted by TF-IDF."""
    class_weights: Literal["balanced", "none"] = "balanced"
    """`balanced` gives the buggy and the clean files the same total weight in the loss."""
    scale: bool = False
    """Whether each feature is standardised on the training release."""

    def run(self, trial: Trial) -> Outcome:
        from codevecs.tasks.learners.linear import logistic_regression

        balanced = self.class_weights == "balanced"
        return logistic_regression(trial, self.compose(trial), balanced=balanced, scale=self.scale)

    def compose(self, trial: Trial) -> np.ndarray:
        """The vector of each example's file: (examples, width)."""
        from codevecs.tasks.learners.counts import symbol_counts, tfidf

        if self.composition in ("tfidf_mean", "tfidf_sum"):
            program_weights = tfidf(trial.data, norm=None)
        else:
            program_weights = symbol_counts(trial.data)
        weights = program_weights[trial.data.examples["program"].to_numpy()]  # (examples, vocabulary)
        sums = weights @ trial.vectors
        if self.composition in ("mean", "tfidf_mean"):
            return sums / np.asarray(weights.sum(axis=1))
        return sums
