"""Logging statement prediction: Kim's CNN says whether a method should log."""

from codevecs.tasks.base import Outcome, Trial
from codevecs.tasks.textcnn import run_cnn


def run(trial: Trial) -> Outcome:
    return run_cnn(trial)
