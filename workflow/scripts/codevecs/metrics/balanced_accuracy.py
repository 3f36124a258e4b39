"""Balanced accuracy."""

import numpy as np
import pandas as pd

from codevecs.metrics.confusion import confusion
from codevecs.metrics.metric import Metric


class BalancedAccuracy(Metric):
    """The mean recall of the two classes, or the recall of the one that the examples have."""

    title = "Balanced accuracy"
    binary = True

    def counts(self, predictions: pd.DataFrame) -> np.ndarray:
        return confusion(predictions)

    def from_sums(self, sums: np.ndarray) -> float:
        true_negatives, false_positives, false_negatives, true_positives = sums
        right = np.array([true_negatives, true_positives])
        sizes = np.array([true_negatives + false_positives, false_negatives + true_positives])
        return 100 * (right[sizes > 0] / sizes[sizes > 0]).mean()
