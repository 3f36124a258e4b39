"""Code clone detection."""

from typing import TYPE_CHECKING

from codevecs.config.settings import Count
from codevecs.datasets.views.statements import Statements
from codevecs.tasks.neural import BatchSize, Epochs, LearningRate, NeuralTask, Optimiser
from codevecs.tasks.task import Trial
from codevecs.training.settings import TrainingPlan

if TYPE_CHECKING:
    from codevecs.tasks.learners.learner import Learner
    from codevecs.training.backend import Backend


class Clones(NeuralTask):
    """ASTNN says whether two programs do the same thing (Zhang et al. 2019)."""

    title = "Code clone detection"
    metric = "f1"
    steady_metric = "average_precision"
    order = 3

    encoding: Statements = Statements(max_statements=0, min_count=3, max_vocabulary=3000)
    """How the model sees a program."""
    epochs: Epochs = 15
    batch_size: BatchSize = 128
    optimiser: Optimiser = "adamax"
    learning_rate: LearningRate = 0.002
    statement_dim: Count = 128
    """The size of a statement's vector."""
    hidden: Count = 100
    """The size of the GRU's state in each direction."""

    def training_plan(self) -> TrainingPlan:
        return TrainingPlan(self.epochs, self.optimiser, self.learning_rate)

    def learner(self, trial: Trial, backend: "Backend") -> "Learner":
        from codevecs.models.astnn import ASTNN
        from codevecs.tasks.learners.clone_detector import CloneDetector

        model = ASTNN(trial.vectors, trial.data.arrays, self.statement_dim, self.hidden)
        return CloneDetector(model, trial, backend, self.batch_size)
