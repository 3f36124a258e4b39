"""The learner for method naming."""

import numpy as np
import pandas as pd
from torch import Tensor

from codevecs.datasets.encoded import Encoded
from codevecs.models.copy_attention import CopyAttention, NamingBatch
from codevecs.models.name_search import search
from codevecs.symbols import START, STOP
from codevecs.tasks.learners.learner import Learner, join_words
from codevecs.tasks.task import Trial
from codevecs.training.backend import Backend
from codevecs.training.batches import send
from codevecs.training.loop import Objective, infer

_INFERENCE_BATCH_SIZE = 128


def count_name_subtokens(data: Encoded) -> np.ndarray:
    """How often each entry of the model's vocabulary occurs in the training names. Rare subtokens are left out."""
    vocabulary_size = (data.vocabulary["side"] == "code").sum()
    names = data.arrays["name"].take(data.split("train"))
    counts = np.bincount(names.values, minlength=vocabulary_size)[:vocabulary_size]
    counts[[START, STOP]] = len(names)
    return counts


class MethodNamer(Learner[CopyAttention]):
    def __init__(
        self, model: CopyAttention, trial: Trial, backend: Backend, batch_size: int, beam: int, max_words: int
    ) -> None:
        super().__init__(model, trial, backend, batch_size)
        self._beam = beam
        self._max_words = max_words
        self._bodies = trial.data.arrays["body"]
        self._names = trial.data.arrays["name"]
        self._subtokens = trial.data.vocabulary["token"].to_numpy()
        # Punctuation and markers cannot be copied into a name.
        self._copyable = trial.data.vocabulary["token"].str.match("[a-z0-9]").to_numpy()

    def objective(self) -> Objective:
        return Objective(self.training_batches, self._prepare, lambda batch: self.model(batch).mean())

    def _prepare(self, examples: np.ndarray) -> NamingBatch[np.ndarray]:
        return self.model.prepare(self._bodies.take(examples), self._names.take(examples))

    def predict(self, examples: np.ndarray) -> pd.DataFrame:
        """Each method's predicted name, and the `loss` of its true name."""

        def search_batch(batch: np.ndarray) -> Tensor:
            return search(self.model, self._bodies.take(batch), self._copyable, self._beam, self._max_words)

        names = join_words(infer(search_batch, examples, _INFERENCE_BATCH_SIZE, self.backend), self._subtokens)
        return self.trial.predictions(examples, prediction=names, loss=self._losses(examples))

    def validate(self, examples: np.ndarray) -> float:
        """The negative of the mean loss."""
        return -float(self._losses(examples).mean())

    def _losses(self, examples: np.ndarray) -> np.ndarray:
        def batch_losses(batch: np.ndarray) -> Tensor:
            return self.model(send(self._prepare(batch), self.backend.device))

        return infer(batch_losses, examples, _INFERENCE_BATCH_SIZE, self.backend).numpy()
