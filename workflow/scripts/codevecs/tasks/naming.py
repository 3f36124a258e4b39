"""Method naming."""

from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal

import numpy as np
from pydantic import Field

from codevecs.config.settings import Count, Positive, Probability
from codevecs.datasets.contamination import refuse_if_seen
from codevecs.datasets.views.subtokens import Subtokens
from codevecs.errors import InputError
from codevecs.tasks.neural import BatchSize, BeamSize, Epochs, LearningRate, NeuralTask
from codevecs.tasks.task import Outcome, Trial
from codevecs.training.settings import TrainingPlan

if TYPE_CHECKING:
    from codevecs.tasks.learners.learner import Learner
    from codevecs.training.backend import Backend


class Naming(NeuralTask):
    """The copy convolutional attention model predicts a method's name from its body (Allamanis et al. 2016)."""

    title = "Method naming"
    metric = "name_f1"
    order = 7
    held_out_of_corpus = True

    encoding: Subtokens = Subtokens(max_tokens=0, min_count=5)
    """How the model sees a method and its name."""
    random_scale: Positive = 0.1
    """The factor by which random starting vectors are multiplied."""
    epochs: Epochs = 25
    batch_size: BatchSize = 500
    optimiser: Literal["rmsprop", "adam"] = "rmsprop"
    """The rule that updates the weights. `rmsprop` has Nesterov momentum."""
    learning_rate: LearningRate = 0.000891
    clip_value: Positive = 0.75
    """The largest absolute value of each element of the gradient."""
    dropout: Probability = 0.4
    """The dropout rate on the weights and the body, and the share of methods whose GRU is fed its own output."""
    filters: Annotated[list[Count], Field(min_length=2, max_length=2)] = [32, 16]  # noqa: RUF012
    """The number of filters in the first two convolutions. The second is also the size of the GRU's state."""
    widths: Annotated[list[Count], Field(min_length=3, max_length=3)] = [18, 19, 2]  # noqa: RUF012
    """The width of each of the three convolutions, in subtokens."""
    beam: BeamSize = 15
    max_output: Count = 7
    """The most subtokens in a predicted name."""

    def random_vectors(self, count: int, dim: int, seed: int) -> np.ndarray:
        return super().random_vectors(count, dim, seed) * self.random_scale

    def training_plan(self) -> TrainingPlan:
        return TrainingPlan(self.epochs, self.optimiser, self.learning_rate, clip_value=self.clip_value)

    def learner(self, trial: Trial, backend: "Backend") -> "Learner":
        from codevecs.models.copy_attention import CopyAttention
        from codevecs.tasks.learners.method_namer import MethodNamer, count_name_subtokens

        counts = count_name_subtokens(trial.data)
        model = CopyAttention(trial.vectors[: len(counts)], counts, self.filters, self.widths, self.dropout)
        return MethodNamer(model, trial, backend, self.batch_size, self.beam, self.max_output)

    def run(self, trial: Trial) -> Outcome:
        _check(trial)
        outcome = super().run(trial)
        commonest_name = trial.data.examples["label"].iloc[trial.data.split("train")].mode().iloc[0]
        facts = {
            # The loop maximises the negative validation loss. The record has the loss itself.
            "history": [epoch | {"validation": -epoch["validation"]} for epoch in outcome.facts["history"]],
            "test_loss": float(outcome.predictions["loss"].mean()),
            "commonest_name_f1": trial.metric.score(outcome.predictions.assign(prediction=commonest_name)),
        }
        return replace(outcome, facts=outcome.facts | facts)


def _check(trial: Trial) -> None:
    """Refuse a project that has no validation set, and an embedding that was trained on the project's test methods."""
    data = trial.data
    if len(data.split("validation")) == 0:
        raise InputError("The project has too few files to set 5% of them aside for validation.")
    if trial.corpora:
        subtokens = data.vocabulary["token"].to_numpy()
        bodies = (" ".join(subtokens[data.arrays["body"][method]]) for method in data.split("test"))
        refuse_if_seen(bodies, trial.corpora)
