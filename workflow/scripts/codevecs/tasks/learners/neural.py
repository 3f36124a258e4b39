"""The protocol that the neural tasks share: train, choose the epoch on validation data, predict the test set."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from codevecs.tasks.task import Outcome, Trial
from codevecs.training import loop, runtime
from codevecs.training.devices import Arrays, send
from codevecs.training.runtime import Runtime


@dataclass(frozen=True)
class Learner:
    """A task's model, ready to train."""

    model: nn.Module
    objective: loop.Objective
    predict: Callable[[np.ndarray], pd.DataFrame]
    validate: Callable[[np.ndarray], float] | None = None  # higher is better; the task's metric if None


def training_batches(trial: Trial, lengths: np.ndarray | None = None) -> Callable[..., list[np.ndarray]]:
    return partial(loop.batches, trial.data.split("train"), trial.settings["batch_size"], lengths)


def train_and_test(trial: Trial, make_learner: Callable[[Trial, Runtime], Learner]) -> Outcome:
    run, validation = runtime.start(trial.machine, trial.seed), trial.data.split("validation")
    learner = make_learner(trial, run)
    validate = partial(learner.validate or (lambda part: trial.score(learner.predict(part))), validation)
    trainer = loop.Trainer(learner.model, learner.objective, trial.settings, run)
    history = trainer.fit(trial.seed, validate if len(validation) else None)
    return Outcome(learner.predict(trial.data.split("test")), {"history": history, **run.facts()})


def classifier(trial: Trial, run: Runtime, make_model: Callable[[int], Any], pads: bool) -> Learner:
    """For a model that prepares token sequences and gives logits. If it `pads`, its batches are of similar lengths."""
    examples = trial.data.examples
    tokens = trial.data.arrays["tokens"].take(examples["program"].to_numpy())
    training, lengths = trial.data.split("train"), tokens.lengths if pads else None
    classes = pd.Index(examples["label"].iloc[training].unique()).sort_values()
    labels = classes.get_indexer(examples["label"])
    balanced = trial.settings.get("class_weights") == "balanced"
    weights = 1 / torch.as_tensor(np.bincount(labels[training]), device=run.device) if balanced else None
    model = make_model(len(classes)).to(run.device)

    def prepare(batch: np.ndarray) -> Arrays:
        return labels[batch], *model.prepare(tokens.take(batch))

    def loss(wanted: Tensor, *given: Tensor) -> Tensor:
        return F.cross_entropy(model(*given).float(), wanted, weights)

    def logits_of(batch: np.ndarray) -> Tensor:
        return model(*send(model.prepare(tokens.take(batch)), model.output.weight))

    def predict(part: np.ndarray) -> pd.DataFrame:
        logits = loop.infer(logits_of, part, trial.settings["batch_size"], run, lengths)
        frame = trial.predictions(part, prediction=classes[logits.argmax(dim=1).numpy()])
        return frame.assign(probability=logits.float().softmax(dim=1)[:, 1].numpy()) if len(classes) == 2 else frame

    return Learner(model, loop.Objective(training_batches(trial, lengths), prepare, loss, replayable=True), predict)
