"""What a metric declares."""

from abc import abstractmethod
from typing import ClassVar

import numpy as np
import pandas as pd

from codevecs.config.registry import Registry
from codevecs.config.settings import Settings


class Metric(Settings):
    """A score in 0..100. It is a function of sums of per-example counts, so a resample costs one weighted sum."""

    title: ClassVar[str]
    # Whether it is for the labels 0 and 1, so that AUC and MCC can stand beside it.
    binary: ClassVar[bool] = False
    # Whether calling everything positive is the best constant answer, as it is for F1.
    rewards_positives: ClassVar[bool] = False
    # Whether its labels and predictions are sequences of words.
    generative: ClassVar[bool] = False

    @abstractmethod
    def counts(self, predictions: pd.DataFrame) -> np.ndarray:
        """The counts of each example: (examples, counts)."""

    @abstractmethod
    def from_sums(self, sums: np.ndarray) -> float:
        """The score, from the counts summed over the examples."""

    def score(self, predictions: pd.DataFrame) -> float:
        return float(self.from_sums(self.counts(predictions).sum(axis=0)))


METRICS = Registry("metrics", str(__package__), Metric)  # type: ignore[type-abstract]
