"""Accuracy."""

import numpy as np
import pandas as pd

from codevecs.metrics.metric import Metric


class Accuracy(Metric):
    """The share of examples whose label was predicted."""

    title = "Accuracy"

    def counts(self, predictions: pd.DataFrame) -> np.ndarray:
        is_right = predictions["label"] == predictions["prediction"]
        return np.column_stack([is_right, np.ones(len(predictions))])

    def from_sums(self, sums: np.ndarray) -> float:
        right, examples = sums
        return 100 * right / examples
