"""Logging statement prediction: Kim's CNN says whether a method should log."""

from codevecs.tasks.base import Outcome, Trial
from codevecs.tasks.neural import train_and_test
from codevecs.tasks.textcnn import learner


def run(trial: Trial) -> Outcome:
    return train_and_test(trial, learner)
