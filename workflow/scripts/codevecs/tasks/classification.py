"""Source code classification: Kim's CNN names the problem that a program solves."""

from codevecs.tasks.base import Outcome, Trial
from codevecs.tasks.textcnn import run_cnn


def run(trial: Trial) -> Outcome:
    return run_cnn(trial)
