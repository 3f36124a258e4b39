"""Clone detection: ASTNN says whether two programs do the same thing."""

import numpy as np
import pandas as pd
import torch
from torch import Tensor
from torch.nn import functional as F

from codevecs.tasks.astnn import ASTNN
from codevecs.tasks.base import Outcome, Trial
from codevecs.tasks.neural import train_and_test
from codevecs.training import loop, runtime


def run(trial: Trial) -> Outcome:
    started, settings = runtime.start(trial.device, trial.seed), trial.settings
    model = ASTNN(trial.rows, trial.data.arrays, settings["statement_dim"], settings["hidden"]).to(started.device)
    pairs = trial.data.examples[["program", "other"]].to_numpy()
    labels = torch.tensor(trial.data.examples["label"].to_numpy(), dtype=torch.float32, device=started.device)
    lengths = trial.data.arrays["programs"].lengths

    def loss_of(batch: np.ndarray) -> Tensor:
        return F.binary_cross_entropy_with_logits(model(*pairs[batch].T), labels[batch])

    @torch.no_grad()
    def predict(part: np.ndarray) -> pd.DataFrame:
        programs, place = np.unique(pairs[part].T.ravel(), return_inverse=True)
        vectors = loop.infer(model.encode, programs, 2 * settings["batch_size"], started, lengths).to(started.device)
        probability = model.compare(*vectors[place].chunk(2)).sigmoid().cpu().numpy()
        return trial.predictions(part, prediction=(probability > 0.5).astype(int), probability=probability)

    return train_and_test(trial, model, started, loss_of, predict)
