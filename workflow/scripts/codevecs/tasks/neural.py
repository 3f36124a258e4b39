"""The protocol that the neural tasks share: train, choose the epoch on validation data, predict the test set."""

from collections.abc import Callable

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.tasks.base import Outcome, Trial
from codevecs.training import loop
from codevecs.training.runtime import Runtime


def train_and_test(
    trial: Trial,
    model: nn.Module,
    run: Runtime,
    loss_of: Callable[[np.ndarray], Tensor],
    predict: Callable[[np.ndarray], pd.DataFrame],
    lengths: np.ndarray | None = None,
    predict_validation: Callable[[np.ndarray], pd.DataFrame] | None = None,
) -> Outcome:
    validation = trial.data.split("validation")

    def validate() -> float:
        return trial.score((predict_validation or predict)(validation))

    training = trial.data.split("train")
    history = loop.fit(
        model, loss_of, training, trial.settings, run, trial.seed, validate if len(validation) else None, lengths
    )
    return Outcome(predict(trial.data.split("test")), {"history": history, **run.facts()})


def classify(trial: Trial, run: Runtime, make_model: Callable[[int], nn.Module], pads: bool) -> Outcome:
    """For a model from token sequences to logits. If it `pads`, its batches are of similar lengths."""
    examples = trial.data.examples
    tokens = trial.data.arrays["tokens"].take(examples["program"].to_numpy())
    training, lengths = trial.data.split("train"), tokens.lengths if pads else None
    classes = pd.Index(examples["label"].iloc[training].unique()).sort_values()
    labels = torch.as_tensor(classes.get_indexer(examples["label"]), device=run.device)
    balanced = trial.settings.get("class_weights") == "balanced"
    weights = 1 / labels[training].bincount() if balanced else None
    model = make_model(len(classes)).to(run.device)

    def loss_of(batch: np.ndarray) -> Tensor:
        return F.cross_entropy(model(tokens.take(batch)).float(), labels[batch], weights)

    def predict(part: np.ndarray) -> pd.DataFrame:
        logits = loop.infer(lambda batch: model(tokens.take(batch)), part, trial.settings["batch_size"], run, lengths)
        frame = trial.predictions(part, prediction=classes[logits.argmax(dim=1).numpy()])
        return frame.assign(probability=logits.float().softmax(dim=1)[:, 1].numpy()) if len(classes) == 2 else frame

    return train_and_test(trial, model, run, loss_of, predict, lengths)
