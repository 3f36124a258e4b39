"""Source code classification: Kim's CNN names the problem that a program solves."""

from codevecs.tasks.task import Outcome, Trial
from codevecs.tasks.learners.neural import train_and_test
from codevecs.models.textcnn import learner


def run(trial: Trial) -> Outcome:
    return train_and_test(trial, learner)
