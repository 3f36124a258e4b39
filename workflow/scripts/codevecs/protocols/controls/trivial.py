"""The best constant: the positive class where F1 is the metric, and otherwise the commonest training label."""

from codevecs.tasks.task import Outcome, Trial


def run(trial: Trial) -> Outcome:
    labels = trial.data.examples["label"].iloc[trial.data.split("train")]
    constant = 1 if trial.metric.endswith("f1") else labels.mode().iloc[0]
    return Outcome(trial.predictions(trial.data.split("test"), prediction=constant))
