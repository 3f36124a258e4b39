"""Method naming: the copy attention model says a method's name from its body (Allamanis et al. 2016)."""

from dataclasses import replace

import numpy as np
import pandas as pd
from torch import Tensor

from codevecs.errors import InputError
from codevecs.datasets.encoded import PAD, START, STOP
from codevecs.tasks.task import Outcome, Trial
from codevecs.datasets.contamination import refuse_if_seen
from codevecs.models.copy_attention import CopyAttention
from codevecs.models.name_search import search
from codevecs.tasks.learners.neural import Learner, train_and_test, training_batches
from codevecs.training import loop
from codevecs.training.devices import Arrays, send
from codevecs.training.runtime import Runtime

_INFERENCE = 128  # methods at once


def learner(trial: Trial, run: Runtime) -> Learner:
    settings, data = trial.settings, trial.data
    bodies, names, training = data.arrays["body"], data.arrays["name"], data.split("train")
    size, words = (data.vocabulary["side"] == "code").sum(), data.vocabulary["token"].to_numpy()
    counts = np.bincount(names.take(training).values, minlength=size)[:size]
    counts[[START, STOP]] = len(training)
    model = CopyAttention(trial.rows[:size], counts, settings).to(run.device)
    copyable = data.vocabulary["token"].str.match("[a-z0-9]").to_numpy()

    def prepare(batch: np.ndarray) -> Arrays:
        return model.prepare(bodies.take(batch), names.take(batch))

    def losses(part: np.ndarray) -> np.ndarray:
        return loop.infer(lambda batch: model(*send(prepare(batch), model.start)), part, _INFERENCE, run).numpy()

    def guess(batch: np.ndarray) -> Tensor:
        return search(model, bodies.take(batch), copyable, settings["beam"], settings["max_output"])

    def predict(part: np.ndarray) -> pd.DataFrame:
        found = [" ".join(words[row[row != PAD]]) for row in loop.infer(guess, part, _INFERENCE, run).numpy()]
        return trial.predictions(part, prediction=found, loss=losses(part))

    objective = loop.Objective(training_batches(trial), prepare, lambda *given: model(*given).mean())
    return Learner(model, objective, predict, lambda part: -float(losses(part).mean()))


def run(trial: Trial) -> Outcome:
    data, words = trial.data, trial.data.vocabulary["token"].to_numpy()
    if not len(data.split("validation")):
        raise InputError("The project has too few files to set 5% of them aside for validation.")
    if "corpus" in trial.files:
        refuse_if_seen((" ".join(words[data.arrays["body"][row]]) for row in data.split("test")), trial.files["corpus"])
    outcome = train_and_test(trial, learner)
    commonest = data.examples["label"].iloc[data.split("train")].mode().iloc[0]
    facts = {
        "history": [epoch | {"validation": -epoch["validation"]} for epoch in outcome.facts["history"]],
        "test_loss": float(outcome.predictions["loss"].mean()),
        "commonest_name_f1": trial.score(outcome.predictions.assign(prediction=commonest)),
    }
    return replace(outcome, facts=outcome.facts | facts)
