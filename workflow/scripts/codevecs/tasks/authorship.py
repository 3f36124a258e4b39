"""Code authorship identification."""

from typing import TYPE_CHECKING, Literal

from codevecs.config.settings import Count, NonNegative, Probability
from codevecs.datasets.views.tokens import Tokens
from codevecs.tasks.neural import (
    BatchSize,
    ClipNorm,
    Decay,
    DecayEvery,
    DecayFrom,
    Epochs,
    LearningRate,
    NeuralTask,
    Optimiser,
)
from codevecs.tasks.task import Trial
from codevecs.training.settings import StepDecay, TrainingPlan

if TYPE_CHECKING:
    from codevecs.tasks.learners.learner import Learner
    from codevecs.training.backend import Backend


class Authorship(NeuralTask):
    """A bidirectional LSTM names a program's author (Kang et al. 2019)."""

    title = "Code authorship identification"
    metric = "accuracy"
    order = 2

    encoding: Tokens = Tokens(max_tokens=0, min_count=5, max_vocabulary=0)
    """How the model sees a program."""
    epochs: Epochs = 50
    batch_size: BatchSize = 64
    optimiser: Optimiser = "adam"
    dropout: Probability = 0.5
    """The dropout rate between the LSTM layers."""
    learning_rate: LearningRate = 0.005
    weight_decay: NonNegative = 0.0001
    """The L2 penalty on all weights but the token vectors."""
    clip: ClipNorm = 0.25
    decay: Decay = 0.1
    decay_from: DecayFrom = 8
    decay_every: DecayEvery = 8
    embedding_dropout: Probability = 0.6
    """The dropout rate on the token vectors."""
    hidden: Count = 128
    """The size of the LSTM's state in each direction."""
    layers: Count = 2
    """The number of LSTM layers."""
    pooling: Literal["max", "last"] = "max"
    """A program's vector is the maximum of its states over time, or the state at its last token."""

    def training_plan(self) -> TrainingPlan:
        return TrainingPlan(
            self.epochs,
            self.optimiser,
            self.learning_rate,
            schedule=StepDecay(self.decay, self.decay_from, self.decay_every),
            clip_norm=self.clip,
            weight_decay=self.weight_decay,
        )

    def learner(self, trial: Trial, backend: "Backend") -> "Learner":
        from codevecs.models.author_lstm import AuthorLSTM
        from codevecs.tasks.learners.classifier import Classifier, classes_of

        classes = len(classes_of(trial.data))
        model = AuthorLSTM(
            trial.vectors, classes, self.hidden, self.layers, self.embedding_dropout, self.dropout, self.pooling
        )
        # A batch that is read in parts saves and restores the random state, which a CUDA graph cannot record.
        replayable = model.to(backend.device).fits_at_once(self.batch_size, trial.data.arrays["tokens"].lengths.max())
        return Classifier(model, trial, backend, self.batch_size, by_length=True, replayable=replayable)
