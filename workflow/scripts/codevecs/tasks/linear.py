"""What the tasks that fit a logistic regression have in common."""

from abc import abstractmethod
from typing import Literal

import numpy as np

from codevecs.tasks.task import Outcome, Task, Trial


class LinearTask(Task):
    """A task that turns each example into one fixed vector, and tells the labels 0 and 1 apart by those."""

    neural = False

    class_weights: Literal["balanced", "none"] = "balanced"
    """`balanced` gives both classes the same total weight in the loss."""
    scale: bool = False
    """Whether each feature is standardised on the training set."""

    @abstractmethod
    def features(self, trial: Trial) -> np.ndarray:
        """The vector of each example: (examples, width)."""

    def run(self, trial: Trial) -> Outcome:
        from codevecs.tasks.learners.linear import logistic_regression

        balanced = self.class_weights == "balanced"
        return logistic_regression(trial, self.features(trial), balanced=balanced, scale=self.scale)
