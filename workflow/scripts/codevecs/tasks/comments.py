"""Comment generation: translate a method's structure-based traversal into a sentence (Hu et al. 2018)."""

import numpy as np
import pandas as pd
from torch import Tensor

from codevecs.datasets.encoded import PAD
from codevecs.metrics.metric import sentence_bleus
from codevecs.tasks.task import Outcome, Trial
from codevecs.tasks.learners.neural import Learner, train_and_test, training_batches
from codevecs.models.seq2seq import Seq2Seq
from codevecs.training import loop
from codevecs.training.devices import Arrays
from codevecs.training.runtime import Runtime


def learner(trial: Trial, run: Runtime) -> Learner:
    settings, data = trial.settings, trial.data
    is_word = (data.vocabulary["side"] == "comment").to_numpy()
    words, sources, targets = data.vocabulary["token"].to_numpy()[is_word], data.arrays["source"], data.arrays["target"]
    shape = settings["hidden"], settings["layers"], settings["dropout"]
    model = Seq2Seq(trial.rows[~is_word], trial.rows[is_word], *shape).to(run.device)

    def prepare(batch: np.ndarray) -> Arrays:
        return model.prepare(sources.take(batch), targets.take(batch))

    def predict(part: np.ndarray, beam: int = settings["beam"]) -> pd.DataFrame:
        def search(batch: np.ndarray) -> Tensor:
            return model.search(sources.take(batch), beam, settings["max_output"])

        found = loop.infer(search, part, settings["batch_size"], run, sources.lengths).numpy()
        return trial.predictions(part, prediction=[" ".join(words[row[row != PAD]]) for row in found])

    # Sources of one length are ordered by their targets', which shortens the decoder's loop.
    lengths = sources.lengths + targets.lengths / (targets.lengths.max() + 1)
    objective = loop.Objective(training_batches(trial, lengths), prepare, model.loss, replayable=True)
    return Learner(model, objective, predict, lambda part: trial.score(predict(part, beam=1)))


def run(trial: Trial) -> Outcome:
    outcome = train_and_test(trial, learner)
    outcome.facts["sentence_bleu"] = float(np.mean([one.score for one in sentence_bleus(outcome.predictions)]))
    return outcome
