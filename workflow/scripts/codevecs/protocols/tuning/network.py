"""Train a network at a given learning rate until its validation score stops rising."""

import math
from dataclasses import replace

from codevecs.errors import Diverged
from codevecs.protocols.tuning.flags import DIVERGED, TRIVIAL, UNFINISHED, is_trivial, trivial_predictions
from codevecs.tasks.neural import NeuralTask
from codevecs.tasks.task import Outcome, Trial

# With fewer training examples than this an epoch has only a few steps, so the limits on epochs grow to match.
_EXAMPLES_PER_EPOCH = 500


def train_network(task: NeuralTask, trial: Trial, epoch_factor: int, patience: int) -> Outcome:
    """The trial has its vectors, its learning rate and a validation set."""
    plan = task.training_plan()
    stretch = math.ceil(_EXAMPLES_PER_EPOCH / len(trial.data.split("train")))
    plan = replace(
        plan,
        learning_rate=trial.learning_rate or plan.learning_rate,
        epochs=plan.epochs * epoch_factor * stretch,
        patience=patience * stretch,
    )
    validation = trial.data.split("validation")
    try:
        outcome = task.run(replace(trial, training_plan=plan))
    except Diverged:
        # Such a run knows nothing, so it gives the constant answer. Leaving it out would flatter its embedding.
        score = trial.metric.score(trivial_predictions(trial, validation))
        facts = {"learning_rate": plan.learning_rate, "validation": score, "flags": [DIVERGED]}
        return Outcome(trivial_predictions(trial, trial.data.split("test")), facts)

    assert outcome.predict is not None
    score = trial.metric.score(outcome.predict(validation))
    flags = []
    if is_trivial(trial, score, [validation]):
        flags.append(TRIVIAL)
    if outcome.facts["best_epoch"] == plan.epochs:
        flags.append(UNFINISHED)
    facts = {"learning_rate": plan.learning_rate, "validation": score, "flags": flags}
    return Outcome(outcome.predictions, outcome.facts | facts)
