"""Macro-averaged F1."""

import numpy as np
import pandas as pd

from codevecs.metrics.metric import Metric


class MacroF1(Metric):
    """The mean of the classes' F1, over those that occur as a label or as a prediction."""

    title = "Macro F1"

    def counts(self, predictions: pd.DataFrame) -> np.ndarray:
        class_ids, classes = pd.factorize(predictions[["label", "prediction"]].to_numpy().ravel())
        labels, predicted = class_ids.reshape(-1, 2).T
        is_label = labels[:, None] == np.arange(len(classes))  # (examples, classes)
        is_predicted = predicted[:, None] == np.arange(len(classes))  # (examples, classes)
        return np.hstack([is_label & is_predicted, is_label, is_predicted])

    def from_sums(self, sums: np.ndarray) -> float:
        hits, labels, predicted = sums.reshape(3, -1)
        occurs = labels + predicted > 0
        if not occurs.any():
            return 0.0
        return 100 * float(np.mean(2 * hits[occurs] / (labels + predicted)[occurs]))
