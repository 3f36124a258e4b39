"""What a protocol declares. A protocol decides how a dataset and an embedding meet."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import Field

from codevecs.config.registry import Registry
from codevecs.config.settings import Settings
from codevecs.tasks.task import Outcome, Task, Trial
from codevecs.vectors.lookup import look_up
from codevecs.vectors.spelling import TokenTable

# A setting with this mark decides which runs there are, and changes none of them. So it is left out of a run's key.
PLANNING = Field(exclude=True)


@dataclass(frozen=True)
class RandomTable:
    """Stands in for an embedding in a column of random vectors, whose rows each run draws for itself."""

    dim: int
    # Under `tuned`, `none` has several tables, and each stays the same for every seed and dataset.
    draw: int = 0


class Protocol(Settings):
    """Trains and tests a task's model with an embedding. Its fields are its settings."""

    @abstractmethod
    def run(self, task: Task, table: TokenTable | RandomTable, trial: Trial) -> Outcome:
        """Make one run. The trial has the data and the seed, and no vectors yet."""


PROTOCOLS = Registry("protocols", str(__package__), Protocol)  # type: ignore[type-abstract]


def starting_vectors(task: Task, table: TokenTable | RandomTable, trial: Trial) -> tuple[np.ndarray, dict[str, Any]]:
    """A vector for each entry of the dataset's vocabulary, as the paper looks them up, and facts for the record."""
    vocabulary = trial.data.vocabulary
    if isinstance(table, RandomTable):
        vectors = task.random_vectors(len(vocabulary), table.dim, trial.seed)
        coverage = None
    else:
        vectors, coverage = look_up(table, vocabulary, task.unknown == "compose", trial.seed)
    mean_norm = float(np.linalg.norm(vectors, axis=1).mean())
    return vectors, {"dim": vectors.shape[1], "coverage": coverage, "mean_norm": mean_norm}
