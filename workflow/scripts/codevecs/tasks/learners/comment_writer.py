"""The learner for comment generation."""

import numpy as np
import pandas as pd
from torch import Tensor

from codevecs.datasets.encoded import Encoded
from codevecs.models.seq2seq import Seq2Seq, TranslationBatch
from codevecs.tasks.learners.learner import Learner, join_words
from codevecs.tasks.task import Trial
from codevecs.training.backend import Backend
from codevecs.training.loop import Objective, infer


def is_comment_word(data: Encoded) -> np.ndarray:
    """Which entries of the vocabulary belong to the comments. The others belong to the code."""
    return (data.vocabulary["side"] == "comment").to_numpy()


class CommentWriter(Learner[Seq2Seq]):
    def __init__(
        self, model: Seq2Seq, trial: Trial, backend: Backend, batch_size: int, beam: int, max_words: int
    ) -> None:
        super().__init__(model, trial, backend, batch_size)
        self._beam = beam
        self._max_words = max_words
        self._sources = trial.data.arrays["source"].take(trial.data.examples["program"].to_numpy())
        self._targets = trial.data.arrays["target"]
        self._words = trial.data.vocabulary["token"].to_numpy()[is_comment_word(trial.data)]
        # The fraction orders sources of one length by their targets' lengths, which shortens the decoder's loop.
        self.lengths = self._sources.lengths + self._targets.lengths / (self._targets.lengths.max() + 1)

    def objective(self) -> Objective:
        return Objective(self.training_batches, self._prepare, self.model.loss, replayable=True)

    def _prepare(self, examples: np.ndarray) -> TranslationBatch[np.ndarray]:
        return self.model.prepare(self._sources.take(examples), self._targets.take(examples))

    def predict(self, examples: np.ndarray) -> pd.DataFrame:
        return self._search(examples, self._beam)

    def validate(self, examples: np.ndarray) -> float:
        """The score of greedy decoding, which is much faster than the full beam."""
        return self.trial.metric.score(self._search(examples, beam=1))

    def _search(self, examples: np.ndarray, beam: int) -> pd.DataFrame:
        def search_batch(batch: np.ndarray) -> Tensor:
            return self.model.search(self._sources.take(batch), beam, self._max_words)

        ids = infer(search_batch, examples, self.batch_size, self.backend, self._sources.lengths)
        return self.trial.predictions(examples, prediction=join_words(ids, self._words))
