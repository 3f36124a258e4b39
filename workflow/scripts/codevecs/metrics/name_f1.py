"""The subtoken F1 of method names (Allamanis et al. 2016)."""

import numpy as np
import pandas as pd

from codevecs.metrics.metric import Metric


def name_f1(prediction: str, name: str) -> float:
    """The F1 of one name, in 0..1. A subtoken that is predicted twice, or as <unk>, adds length and no hit."""
    predicted, wanted = prediction.split(), name.split()
    return 2 * len(set(predicted) & set(wanted)) / (len(predicted) + len(wanted))


class NameF1(Metric):
    """The mean, over the methods, of the F1 of the predicted name's subtokens."""

    title = "F1"
    generative = True

    def counts(self, predictions: pd.DataFrame) -> np.ndarray:
        scores = list(map(name_f1, predictions["prediction"], predictions["label"]))
        return np.column_stack([scores, np.ones(len(predictions))])

    def from_sums(self, sums: np.ndarray) -> float:
        total, examples = sums
        return 100 * total / examples
