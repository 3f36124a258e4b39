"""Defect prediction: logistic regression on a file's composed token vectors (Wang et al. 2016)."""

import numpy as np

from codevecs.tasks.base import Outcome, Trial
from codevecs.tasks.linear import logistic_regression, tfidf, token_counts


def compose(trial: Trial) -> np.ndarray:
    composition = trial.settings["composition"]
    weights = tfidf(trial.data, normalise=False) if composition.startswith("tfidf") else token_counts(trial.data)
    sums = weights @ trial.rows
    return sums / np.asarray(weights.sum(axis=1)) if composition.endswith("mean") else sums


def run(trial: Trial) -> Outcome:
    balanced = trial.settings["class_weights"] == "balanced"
    return logistic_regression(trial, compose(trial), balanced, trial.settings["scale"])
