"""The protocol that gives verdicts on the papers' own models."""

from dataclasses import replace
from typing import Annotated

from codevecs.config.settings import Count
from codevecs.config.study import Distinct
from codevecs.protocols.protocol import PLANNING, Protocol, RandomTable
from codevecs.protocols.tuning.examples import with_fewer_labels, with_training_vocabulary, with_validation_set
from codevecs.protocols.tuning.network import train_network
from codevecs.protocols.tuning.tables import equalised_vectors
from codevecs.tasks.linear import LinearTask
from codevecs.tasks.neural import NeuralTask
from codevecs.tasks.task import Outcome, Task, Trial
from codevecs.vectors.spelling import TokenTable

# Each learning rate that is tried is this many times the one before.
_RATE_STEP = 3
# A network that has no validation set holds out one of this many folds.
_FOLDS = 5


class Tuned(Protocol):
    """The paper's models, with every embedding at one width and scale, and with the same tuning on validation data."""

    width: Count = 128
    """An embedding with more dimensions is reduced to this by PCA. One with fewer is padded with random numbers."""
    epoch_factor: Count = 2
    """A network trains for at most this many times its task's `epochs`."""
    patience: Count = 3
    """A network stops after this many epochs without a better validation score."""
    rates: Annotated[Count, PLANNING] = 3
    """How many learning rates a network tries on the first seed. Each is three times the one before."""
    tables: Annotated[Count, PLANNING] = 3
    """The number of random tables in `none`, for a network."""
    linear_tables: Annotated[Count, PLANNING] = 20
    """The same for a linear model."""
    labels: Annotated[Distinct[Count], PLANNING] = [100, 1000]  # noqa: RUF012
    """Classification and logging also run with each of these numbers of training examples."""

    def learning_rates(self, task: NeuralTask) -> list[float]:
        middle = task.training_plan().learning_rate * task.tuned_rate_factor
        steps = [place - (self.rates - 1) / 2 for place in range(self.rates)]
        return [float(f"{middle * _RATE_STEP**step:.3g}") for step in steps]

    def run(self, task: Task, table: TokenTable | RandomTable, trial: Trial) -> Outcome:
        data = with_fewer_labels(trial.data, trial.labels, trial.seed)
        labels = len(data.split("train"))
        if isinstance(task, NeuralTask):
            data = with_validation_set(data, _FOLDS, trial.seed)
        data = with_training_vocabulary(data, getattr(task.encoding, "min_count", 1))
        vectors, facts = equalised_vectors(task, table, data.vocabulary, self.width)
        outcome = self._train_and_test(task, replace(trial, data=data, vectors=vectors))
        return Outcome(outcome.predictions, facts | outcome.facts | {"labels": labels})

    def _train_and_test(self, task: Task, trial: Trial) -> Outcome:
        if isinstance(task, NeuralTask):
            return train_network(task, trial, self.epoch_factor, self.patience)
        if isinstance(task, LinearTask):
            from codevecs.protocols.tuning.linear import classical_model, standardised_and_whitened, tune_linear_model

            forms = standardised_and_whitened(task.features(trial), trial.data.split("train"))
            return tune_linear_model(trial, forms, classical_model(trial, task.class_weights == "balanced"))
        # A user's task of another kind does its own tuning.
        return task.run(trial)
