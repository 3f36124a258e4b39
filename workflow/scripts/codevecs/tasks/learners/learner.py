"""What a learner declares. A learner connects a network to a trial's examples, for training and for prediction."""

from abc import ABC, abstractmethod
from functools import partial
from typing import Any, Generic, TypeVar

import numpy as np
import pandas as pd
from torch import Tensor, nn

from codevecs.symbols import PAD
from codevecs.tasks.task import Outcome, Trial
from codevecs.training import loop
from codevecs.training.backend import Backend
from codevecs.training.batches import shuffled_batches
from codevecs.training.settings import TrainingPlan

Model = TypeVar("Model", bound=nn.Module)


class Learner(ABC, Generic[Model]):
    """In every method, `examples` is an array of row numbers of the trial's examples."""

    def __init__(self, model: Model, trial: Trial, backend: Backend, batch_size: int) -> None:
        self.model = model.to(backend.device)
        self.trial = trial
        self.backend = backend
        self.batch_size = batch_size
        # If a subclass sets a length for each example, examples of similar length share a batch.
        self.lengths: np.ndarray | None = None

    @abstractmethod
    def objective(self) -> loop.Objective:
        """What the training loop is to minimise."""

    @abstractmethod
    def predict(self, examples: np.ndarray) -> pd.DataFrame:
        """The predictions for these examples. The caller puts the model in evaluation mode."""

    def validate(self, examples: np.ndarray) -> float:
        """The score by which the best epoch is chosen. Higher is better."""
        return self.trial.metric.score(self.predict(examples))

    def training_batches(self, rng: np.random.Generator) -> list[np.ndarray]:
        return shuffled_batches(self.trial.data.split("train"), self.batch_size, self.lengths, rng)

    def train_and_test(self, plan: TrainingPlan) -> Outcome:
        """Train, go back to the best epoch if there is a validation set, and predict the test set."""
        validation = self.trial.data.split("validation")
        validate = partial(self.validate, validation) if len(validation) > 0 else None
        history = loop.Trainer(self.model, self.objective(), plan, self.backend).fit(self.trial.seed, validate)
        predictions = self.predict(self.trial.data.split("test"))
        facts: dict[str, Any] = {"history": history, **self.backend.facts()}
        if validate is not None:
            facts["best_epoch"] = max(history, key=lambda record: record["validation"])["epoch"]
        return Outcome(predictions, facts, self.predict)


def join_words(ids: Tensor, words: np.ndarray) -> list[str]:
    """Turn each row of ids that a search has found into text, leaving out its padding."""
    return [" ".join(words[row[row != PAD]]) for row in ids.numpy()]
