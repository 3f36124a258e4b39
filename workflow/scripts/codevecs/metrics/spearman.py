"""Spearman's rank correlation."""

import numpy as np
import pandas as pd

from codevecs.metrics.metric import Metric

# A variance below this is a constant's rounding error.
_NO_VARIANCE = 1e-9


class Spearman(Metric):
    """The correlation of the labels' ranks with the predictions', in -100..100. It is 0 if either is constant.

    A resample keeps the ranks of the whole test set.
    """

    title = "Spearman"
    of_similarities = True

    def counts(self, predictions: pd.DataFrame) -> np.ndarray:
        # Ranks in -1/2..1/2 keep the sums small, so that little is lost when they are subtracted.
        ranks = predictions[["label", "prediction"]].rank().to_numpy()
        x, y = ((ranks - ranks.mean(axis=0)) / len(ranks)).T
        return np.column_stack([np.ones(len(x)), x, y, x * x, y * y, x * y])

    def from_sums(self, sums: np.ndarray) -> float:
        x, y, xx, yy, xy = sums[1:] / sums[0]
        variances = (xx - x * x) * (yy - y * y)
        return 100 * (xy - x * y) / np.sqrt(variances) if variances > _NO_VARIANCE else 0.0
