"""What the tasks that train a network have in common."""

from abc import abstractmethod
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field

from codevecs.config.settings import Count, NonNegative, Positive
from codevecs.tasks.task import Outcome, Task, Trial
from codevecs.training.settings import TrainingPlan

if TYPE_CHECKING:
    from codevecs.tasks.learners.learner import Learner
    from codevecs.training.backend import Backend

# Several tasks have these settings, each with a default of its own.
RandomRange = Annotated[NonNegative, Field(description=Task.model_fields["random_range"].description)]
Epochs = Annotated[Count, Field(description="The number of passes over the training examples.")]
BatchSize = Annotated[Count, Field(description="The most examples in one training step.")]
Optimiser = Annotated[Literal["adam", "adamax", "sgd"], Field(description="The rule that updates the weights.")]
LearningRate = Annotated[Positive, Field(description="The learning rate at the start of training.")]
ClipNorm = Annotated[Positive, Field(description="The largest norm of the gradient.")]
Decay = Annotated[Positive, Field(description="The factor by which each decay multiplies the learning rate.")]
DecayFrom = Annotated[Count, Field(description="The first epoch at a lower learning rate.")]
DecayEvery = Annotated[Count, Field(description="The number of epochs from one decay to the next.")]
BeamSize = Annotated[Count, Field(description="The number of hypotheses that the beam search keeps.")]


class NeuralTask(Task):
    """A task that trains a network, keeps its best epoch on the validation set, and predicts the test set."""

    # The learning rates that `tuned` tries are centred on this multiple of the task's own.
    tuned_rate_factor: ClassVar[float] = 1

    @abstractmethod
    def training_plan(self) -> TrainingPlan:
        """The settings that concern the training loop."""

    @abstractmethod
    def learner(self, trial: Trial, backend: "Backend") -> "Learner":
        """A new network for this trial, on the backend's device."""

    def run(self, trial: Trial) -> Outcome:
        from codevecs.training.backend import start_backend

        backend = start_backend(trial.machine, trial.seed)
        return self.learner(trial, backend).train_and_test(trial.training_plan or self.training_plan())
