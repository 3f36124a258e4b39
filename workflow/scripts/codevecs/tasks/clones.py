"""Clone detection: ASTNN says whether two programs do the same thing."""

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional as F

from codevecs.ragged import distinct_of
from codevecs.models.astnn import ASTNN
from codevecs.tasks.task import Outcome, Trial
from codevecs.tasks.learners.neural import Learner, train_and_test, training_batches
from codevecs.training import loop
from codevecs.training.devices import Arrays, send
from codevecs.training.runtime import Runtime


def learner(trial: Trial, run: Runtime) -> Learner:
    settings, examples = trial.settings, trial.data.examples
    model = ASTNN(trial.rows, trial.data.arrays, settings["statement_dim"], settings["hidden"]).to(run.device)
    pairs, labels = examples[["program", "other"]].to_numpy(), examples["label"].to_numpy()
    weight, lengths = model.output.weight, trial.data.arrays["programs"].lengths

    def prepare(batch: np.ndarray) -> Arrays:
        programs, places = distinct_of(pairs[batch].T)
        return labels[batch], places, *model.prepare(programs)

    def loss(wanted: Tensor, places: Tensor, *programs: Tensor) -> Tensor:
        return F.binary_cross_entropy_with_logits(model.compare(model(*programs), places), wanted.float())

    def encode(programs: np.ndarray) -> Tensor:
        return model(*send(model.prepare(programs), weight))

    @torch.no_grad()
    def predict(part: np.ndarray) -> pd.DataFrame:
        programs, places = distinct_of(pairs[part].T)
        vectors = loop.infer(encode, programs, 2 * settings["batch_size"], run, lengths).to(run.device)
        probability = model.compare(vectors, *send([places], weight)).sigmoid().cpu().numpy()
        return trial.predictions(part, prediction=(probability > 0.5).astype(int), probability=probability)

    return Learner(model, loop.Objective(training_batches(trial), prepare, loss), predict)


def run(trial: Trial) -> Outcome:
    return train_and_test(trial, learner)
