"""Code comment generation."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from codevecs.config.settings import Count, Probability
from codevecs.datasets.views.traversal import Traversal
from codevecs.metrics.bleu import sentence_bleus
from codevecs.tasks.neural import (
    BatchSize,
    BeamSize,
    ClipNorm,
    Decay,
    DecayEvery,
    DecayFrom,
    Epochs,
    LearningRate,
    NeuralTask,
    Optimiser,
    RandomRange,
)
from codevecs.tasks.task import Outcome, Trial
from codevecs.training.settings import StepDecay, TrainingPlan

if TYPE_CHECKING:
    from codevecs.tasks.learners.learner import Learner
    from codevecs.training.backend import Backend


class Comments(NeuralTask):
    """An LSTM with attention translates a method's structure-based traversal into a sentence (Hu et al. 2018)."""

    title = "Code comment generation"
    metric = "bleu"
    order = 1

    encoding: Traversal = Traversal(max_tokens=400, max_words=400, min_count=1, max_vocabulary=30000)
    """How the model sees a method and its comment."""
    random_range: RandomRange = 0.1
    epochs: Epochs = 50
    batch_size: BatchSize = 64
    optimiser: Optimiser = "sgd"
    dropout: Probability = 0.5
    """The dropout rate between the LSTM layers and on the decoder's output."""
    learning_rate: LearningRate = 0.5
    clip: ClipNorm = 5
    decay: Decay = 0.5
    decay_from: DecayFrom = 10
    decay_every: DecayEvery = 2
    hidden: Count = 500
    """The size of each LSTM layer's state."""
    layers: Count = 2
    """The number of LSTM layers in the encoder, and in the decoder."""
    beam: BeamSize = 5
    max_output: Count = 100
    """The most words in a generated comment."""

    def training_plan(self) -> TrainingPlan:
        schedule = StepDecay(self.decay, self.decay_from, self.decay_every)
        return TrainingPlan(self.epochs, self.optimiser, self.learning_rate, schedule, clip_norm=self.clip)

    def learner(self, trial: Trial, backend: "Backend") -> "Learner":
        from codevecs.models.seq2seq import Seq2Seq
        from codevecs.tasks.learners.comment_writer import CommentWriter, is_comment_word

        is_word = is_comment_word(trial.data)
        model = Seq2Seq(trial.vectors[~is_word], trial.vectors[is_word], self.hidden, self.layers, self.dropout)
        return CommentWriter(model, trial, backend, self.batch_size, self.beam, self.max_output)

    def run(self, trial: Trial) -> Outcome:
        outcome = super().run(trial)
        sentence_bleu = float(np.mean([bleu.score for bleu in sentence_bleus(outcome.predictions)]))
        return replace(outcome, facts=outcome.facts | {"sentence_bleu": sentence_bleu})
