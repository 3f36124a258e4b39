"""BigCloneBench's F1, as Zhang et al. (2019) report it for ASTNN."""

import numpy as np
import pandas as pd

from codevecs.metrics.confusion import confusion, f1_of
from codevecs.metrics.metric import Metric

# The share of each clone type in BigCloneBench: T1, T2, and strong, moderate and weak T3/T4.
TYPE_WEIGHTS = np.array([0.005, 0.001, 0.002, 0.010, 0.982])


class TypeWeightedF1(Metric):
    """The F1 of each clone type against all the non-clones, weighted by the type's share of BigCloneBench."""

    title = "F1"
    binary = True
    rewards_positives = True
    needs_columns = ("clone_type",)

    def counts(self, predictions: pd.DataFrame) -> np.ndarray:
        # Non-clones have the type 0, and count in the confusion matrix of every type.
        types = predictions["clone_type"].to_numpy()[:, None]
        counts_for_type = (types == 0) | (types == np.arange(1, len(TYPE_WEIGHTS) + 1))  # (examples, types)
        by_type = counts_for_type[:, :, None] * confusion(predictions)[:, None, :]  # (examples, types, 4)
        return by_type.reshape(len(predictions), -1)

    def from_sums(self, sums: np.ndarray) -> float:
        by_type = sums.reshape(-1, 4)
        has_clones = by_type[:, 2:].sum(axis=1) > 0
        if not has_clones.any():
            return 0.0
        weights = np.where(has_clones, TYPE_WEIGHTS, 0)
        return float(weights @ [f1_of(matrix) for matrix in by_type] / weights.sum())
