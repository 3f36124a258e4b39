"""The confusion matrix of two classes, which several metrics start from."""

import numpy as np
import pandas as pd


def confusion(predictions: pd.DataFrame) -> np.ndarray:
    """A one-hot row for each example: true negative, false positive, false negative or true positive."""
    outcomes = 2 * predictions["label"].to_numpy(int) + predictions["prediction"].to_numpy(int)
    return np.eye(4)[outcomes]


def f1_of(sums: np.ndarray) -> float:
    """The positive class's F1, in 0..100, from the sums of `confusion`. It is 0 if nothing is or is called positive."""
    _, false_positives, false_negatives, true_positives = sums
    total = 2 * true_positives + false_positives + false_negatives
    return 100 * float(2 * true_positives / total) if total > 0 else 0.0
