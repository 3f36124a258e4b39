"""Source code classification."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from codevecs.config.settings import Count, Positive, Probability
from codevecs.datasets.views.tokens import Tokens
from codevecs.tasks.neural import BatchSize, Epochs, LearningRate, NeuralTask, Optimiser, RandomRange
from codevecs.tasks.task import Trial
from codevecs.training.settings import TrainingPlan

if TYPE_CHECKING:
    from codevecs.tasks.learners.learner import Learner
    from codevecs.training.backend import Backend

ClassWeights = Annotated[
    Literal["balanced", "none"],
    Field(description="With `balanced`, the loss weights each class by the inverse of its size."),
]


class Classification(NeuralTask):
    """Kim's (2014) CNN names the problem that a program solves."""

    title = "Source code classification"
    metric = "accuracy"
    order = 4
    has_label_curve = True
    # The paper's rate is ten times Adam's usual one, so the rates that are tried start from it and go down.
    tuned_rate_factor = 1 / 3

    encoding: Tokens = Tokens(max_tokens=1000, min_count=2, max_vocabulary=50000)
    """How the model sees a program."""
    random_range: RandomRange = 0.25
    epochs: Epochs = 50
    batch_size: BatchSize = 64
    optimiser: Optimiser = "adam"
    dropout: Probability = 0.5
    """The dropout rate on the pooled features."""
    learning_rate: LearningRate = 0.01
    widths: Annotated[list[Count], Field(min_length=1)] = [3, 4, 5]  # noqa: RUF012
    """The width of each convolution, in tokens."""
    filters: Count = 100
    """The number of filters of each width."""
    max_norm: Positive = 3
    """The largest norm of each class's output weights."""
    class_weights: ClassWeights = "none"

    def training_plan(self) -> TrainingPlan:
        return TrainingPlan(self.epochs, self.optimiser, self.learning_rate)

    def learner(self, trial: Trial, backend: "Backend") -> "Learner":
        from codevecs.models.textcnn import TextCNN
        from codevecs.tasks.learners.classifier import Classifier, classes_of

        classes = len(classes_of(trial.data))
        model = TextCNN(trial.vectors, classes, self.widths, self.filters, self.dropout, self.max_norm)
        balanced = self.class_weights == "balanced"
        return Classifier(model, trial, backend, self.batch_size, balanced=balanced, after_step=model.limit_output_norm)
