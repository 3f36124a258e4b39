"""Logging statement prediction: Kim's CNN says whether a method should log."""

from codevecs.tasks.task import Outcome, Trial
from codevecs.tasks.learners.neural import train_and_test
from codevecs.models.textcnn import learner


def run(trial: Trial) -> Outcome:
    return train_and_test(trial, learner)
