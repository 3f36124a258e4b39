"""The baseline that gives every example the same answer."""

from codevecs.protocols.control import Control
from codevecs.tasks.task import Outcome, Trial


class Trivial(Control):
    """The best constant answer: the positive class where F1 is the metric, and otherwise the commonest label."""

    title = "Trivial"
    order = 1
    tasks = ("comments", "authorship", "clones", "classification", "logging", "defects")

    def run(self, trial: Trial) -> Outcome:
        return Outcome(trial.predictions(trial.data.split("test"), prediction=trivial_answer(trial)))


def trivial_answer(trial: Trial) -> object:
    if trial.metric.rewards_positives:
        return 1
    training_labels = trial.data.examples["label"].iloc[trial.data.split("train")]
    return training_labels.mode().iloc[0]
