"""Defect prediction: logistic regression on a file's composed token vectors (Wang et al. 2016)."""

import numpy as np

from codevecs.tasks.task import Outcome, Trial
from codevecs.tasks.learners.linear import count_matrix, logistic_regression, tfidf


def compose(trial: Trial) -> np.ndarray:
    composition, data = trial.settings["composition"], trial.data
    counts = count_matrix(data.arrays["tokens"], len(data.vocabulary))
    weights = (tfidf(counts, data, norm=None) if composition.startswith("tfidf") else counts)[
        data.examples["program"].to_numpy()
    ]
    sums = weights @ trial.rows
    return sums / np.asarray(weights.sum(axis=1)) if composition.endswith("mean") else sums


def run(trial: Trial) -> Outcome:
    balanced = trial.settings["class_weights"] == "balanced"
    return logistic_regression(trial, compose(trial), balanced, trial.settings["scale"])
