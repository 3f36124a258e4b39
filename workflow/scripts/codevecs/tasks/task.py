"""What a task declares, is given and returns. Each other module of this package defines one task."""

from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Literal

import numpy as np
import pandas as pd

from codevecs.config.registry import Registry
from codevecs.config.settings import NonNegative, Settings
from codevecs.datasets.encoded import Encoded
from codevecs.datasets.view import View
from codevecs.metrics.metric import Metric
from codevecs.runtime.machine import Machine
from codevecs.training.settings import TrainingPlan
from codevecs.vectors.lookup import random_rows

# The columns of an example that its prediction keeps, so that predictions can be scored and resampled on their own.
_KEPT_COLUMNS = ["id", "group", "other_group", "clone_type", "label"]


@dataclass(frozen=True)
class Trial:
    """All that one training and test is given."""

    data: Encoded
    # The starting vector of each entry of the vocabulary: (entries, width). It is empty for a control.
    vectors: np.ndarray
    metric: Metric
    seed: int
    machine: Machine = field(default_factory=Machine)
    # The dataset's programs as text, in a Parquet file, for a control that reads the code itself.
    programs: Path | None = None
    # For a task that is `held_out_of_corpus`, the Java text that the embedding was trained on.
    corpora: list[Path] = field(default_factory=list)
    # For a protocol that tunes: the most training examples to use, or 0 for all, and a network's learning rate.
    labels: int = 0
    learning_rate: float | None = None
    # A protocol may set this to train a network in another way than its task's settings say.
    training_plan: TrainingPlan | None = None

    def predictions(self, examples: np.ndarray, **columns: Any) -> pd.DataFrame:
        """A row for each example, with `prediction` and, for two classes, the positive one's `probability`."""
        return self.data.examples.iloc[examples].filter(_KEPT_COLUMNS).reset_index(drop=True).assign(**columns)


@dataclass(frozen=True)
class Outcome:
    predictions: pd.DataFrame  # A row for every test example.
    # Anything to keep in the run's JSON record, such as its learning curve.
    facts: dict[str, Any] = field(default_factory=dict)
    # Gives the trained network's predictions for other examples, by their row numbers.
    predict: Callable[[np.ndarray], pd.DataFrame] | None = None


class Task(Settings):
    """A kind of example, its metric, and the paper's model for it. Its fields are that model's settings."""

    title: ClassVar[str]
    metric: ClassVar[str]
    # The metric of its verdicts, if another one varies less from run to run than the paper's.
    steady_metric: ClassVar[str | None] = None
    # Whether `tuned` also runs it with few labels. Its view must then be `Tokens`.
    has_label_curve: ClassVar[bool] = False
    # False for a task that neither paper has a model for. It runs under `frozen` alone.
    has_model: ClassVar[bool] = True
    # Its place among the tasks in a table.
    order: ClassVar[int] = 100
    # A neural task's runs are long, and may use a GPU. The runs of any other task are short.
    neural: ClassVar[bool] = True
    # Whether an embedding that was trained on a dataset's own project is refused.
    held_out_of_corpus: ClassVar[bool] = False

    encoding: View
    """How the model sees a program."""
    unknown: Literal["random", "compose"] = "random"
    """The row of a token that has no entry: random, or the mean of its subwords or n-grams."""
    random_range: NonNegative = 0
    """Random vectors start from U(-r, r), or from N(0, 1) if r is 0."""

    @abstractmethod
    def run(self, trial: Trial) -> Outcome:
        """Train the model from the trial's vectors, and predict the test set."""

    def random_vectors(self, count: int, dim: int, seed: int) -> np.ndarray:
        """The vectors that the model starts from when it has no embedding."""
        return random_rows(count, dim, self.random_range, seed)


TASKS = Registry("tasks", str(__package__), Task)  # type: ignore[type-abstract]
