"""The learner for a network that reads a program's tokens and gives a logit for each class."""

from collections.abc import Callable
from typing import Any, Generic, NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional as F

from codevecs.datasets.encoded import Encoded
from codevecs.tasks.learners.learner import Learner
from codevecs.tasks.task import Trial
from codevecs.training.backend import Backend
from codevecs.training.batches import Array, send
from codevecs.training.loop import Objective, infer


class LabelledBatch(NamedTuple, Generic[Array]):
    programs: Any  # The batch that the model's own `prepare` makes.
    labels: Array  # (programs,)


def classes_of(data: Encoded) -> pd.Index:
    """The labels that occur in training, in the order of the logits."""
    return pd.Index(data.examples["label"].iloc[data.split("train")].unique()).sort_values()


class Classifier(Learner):
    """The model needs a `prepare` that turns token sequences into the batch that its `forward` takes.

    Set `balanced` to weight each class by the inverse of its size, and `by_length` for a model that pads its batches.
    `Objective` explains `replayable` and `after_step`.
    """

    def __init__(
        self,
        model: torch.nn.Module,
        trial: Trial,
        backend: Backend,
        batch_size: int,
        *,
        balanced: bool = False,
        by_length: bool = False,
        replayable: bool = True,
        after_step: Callable[[], None] | None = None,
    ) -> None:
        super().__init__(model, trial, backend, batch_size)
        data = trial.data
        self._tokens = data.arrays["tokens"].take(data.examples["program"].to_numpy())
        self._classes = classes_of(data)
        self._labels = self._classes.get_indexer(data.examples["label"])
        self._replayable = replayable
        self._after_step = after_step
        self._class_weights = None
        if balanced:
            class_sizes = np.bincount(self._labels[data.split("train")])
            self._class_weights = 1 / torch.as_tensor(class_sizes, device=backend.device)
        if by_length:
            self.lengths = self._tokens.lengths

    def objective(self) -> Objective:
        return Objective(
            self.training_batches, self._prepare, self._loss, self._replayable, after_step=self._after_step
        )

    def _prepare(self, examples: np.ndarray) -> LabelledBatch[np.ndarray]:
        return LabelledBatch(self.model.prepare(self._tokens.take(examples)), self._labels[examples])

    def _loss(self, batch: LabelledBatch[Tensor]) -> Tensor:
        return F.cross_entropy(self.model(batch.programs).float(), batch.labels, self._class_weights)

    def _logits(self, examples: np.ndarray) -> Tensor:
        return self.model(send(self._prepare(examples).programs, self.backend.device))

    def predict(self, examples: np.ndarray) -> pd.DataFrame:
        logits = infer(self._logits, examples, self.batch_size, self.backend, self.lengths)
        predictions = self.trial.predictions(examples, prediction=self._classes[logits.argmax(dim=1).numpy()])
        if len(self._classes) == 2:
            predictions["probability"] = logits.float().softmax(dim=1)[:, 1].numpy()
        return predictions
