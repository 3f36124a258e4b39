"""What the training loop has to be told. Tasks and methods build these from their own settings, without PyTorch."""

from dataclasses import dataclass
from typing import Literal

OptimiserName = Literal["adam", "adamax", "sgd", "rmsprop"]


@dataclass(frozen=True)
class StepDecay:
    """Multiply the learning rate by `factor` at `first_epoch`, and again after each `interval` epochs."""

    factor: float
    first_epoch: int
    interval: int


@dataclass(frozen=True)
class TrainingPlan:
    """How long to train, and how to turn gradients into updates. An option that is None is not used."""

    epochs: int
    optimiser: OptimiserName
    learning_rate: float
    schedule: StepDecay | None = None
    # The largest norm of all the gradients together.
    clip_norm: float | None = None
    # The largest absolute value of each element of a gradient.
    clip_value: float | None = None
    # An L2 penalty, which is added to the gradients after they are clipped.
    weight_decay: float = 0
    # Whether that penalty covers the embedding tables. It would wear away the rows that a task seldom reads, and with
    # them the pre-trained vectors under test.
    decay_embeddings: bool = False
    # Training ends after this many epochs without a better validation score. If the weights are to be averaged, only
    # the epochs of averaging count.
    patience: int | None = None
    # The weights are averaged once the validation score is no better than one that is more than this many epochs old.
    average_after: int | None = None

    def learning_rate_at(self, epoch: int) -> float:
        """The learning rate of an epoch. Epochs count from 1."""
        if self.schedule is None or epoch < self.schedule.first_epoch:
            return self.learning_rate
        decays = 1 + (epoch - self.schedule.first_epoch) // self.schedule.interval
        return self.learning_rate * self.schedule.factor**decays
