"""The learner for clone detection. A program that is in several pairs of a batch is encoded only once."""

from typing import Generic, NamedTuple

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional as F

from codevecs.models.astnn import ASTNN, ProgramBatch
from codevecs.ragged import distinct_of
from codevecs.tasks.learners.learner import Learner
from codevecs.tasks.task import Trial
from codevecs.training.backend import Backend
from codevecs.training.batches import Array, send
from codevecs.training.loop import Objective, infer


class PairBatch(NamedTuple, Generic[Array]):
    programs: ProgramBatch[Array]
    pairs: Array  # (2, pairs): indices into the programs
    labels: Array  # (pairs,): 1 for a clone


class CloneDetector(Learner[ASTNN]):
    def __init__(self, model: ASTNN, trial: Trial, backend: Backend, batch_size: int) -> None:
        super().__init__(model, trial, backend, batch_size)
        self._pairs = trial.data.examples[["program", "other"]].to_numpy()
        self._labels = trial.data.examples["label"].to_numpy()

    def objective(self) -> Objective:
        return Objective(self.training_batches, self._prepare, self._loss)

    def _prepare(self, examples: np.ndarray) -> PairBatch[np.ndarray]:
        programs, pairs = distinct_of(self._pairs[examples].T)
        return PairBatch(self.model.prepare(programs), pairs, self._labels[examples])

    def _loss(self, batch: PairBatch[Tensor]) -> Tensor:
        logits = self.model.compare(self.model(batch.programs), batch.pairs)
        return F.binary_cross_entropy_with_logits(logits, batch.labels.float())

    def _encode(self, programs: np.ndarray) -> Tensor:
        return self.model(send(self.model.prepare(programs), self.backend.device))

    @torch.no_grad()
    def predict(self, examples: np.ndarray) -> pd.DataFrame:
        device = self.backend.device
        programs, pairs = distinct_of(self._pairs[examples].T)
        program_lengths = self.trial.data.arrays["programs"].lengths
        vectors = infer(self._encode, programs, 2 * self.batch_size, self.backend, program_lengths)
        probability = self.model.compare(vectors.to(device), send(pairs, device)).sigmoid().cpu().numpy()
        return self.trial.predictions(examples, prediction=(probability > 0.5).astype(int), probability=probability)
