"""Logistic regression on PROMISE's code metrics, standardised since their units differ."""

from codevecs.errors import InputError
from codevecs.tasks.task import Outcome, Trial
from codevecs.tasks.learners.linear import logistic_regression


def run(trial: Trial) -> Outcome:
    features = trial.data.examples.filter(regex="^metric_").dropna(axis="columns")
    if features.empty:
        raise InputError("The two releases' tables share no code metric. Remove `metrics` from `controls`.")
    return logistic_regression(trial, features.to_numpy(), balanced=True, scale=True)
