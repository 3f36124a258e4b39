"""F1."""

import numpy as np
import pandas as pd

from codevecs.metrics.confusion import confusion, f1_of
from codevecs.metrics.metric import Metric


class F1(Metric):
    """The F1 of the positive class."""

    title = "F1"
    binary = True
    rewards_positives = True

    def counts(self, predictions: pd.DataFrame) -> np.ndarray:
        return confusion(predictions)

    def from_sums(self, sums: np.ndarray) -> float:
        return f1_of(sums)
