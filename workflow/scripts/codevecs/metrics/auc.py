"""The area under the ROC curve."""

import numpy as np
import pandas as pd

from codevecs.metrics.metric import Counts, Metric
from codevecs.metrics.ranking import rank_counts


class Auc(Metric):
    """The chance that a positive example ranks above a negative one. A tie counts half, and so does a lone class."""

    title = "AUC"
    binary = True

    def counts(self, predictions: pd.DataFrame) -> Counts:
        return rank_counts(predictions)

    def from_sums(self, sums: np.ndarray) -> float:
        negatives, positives = sums[0::2], sums[1::2]
        positives_so_far = positives.cumsum()
        pairs = positives_so_far[-1] * negatives.sum()
        if pairs == 0:
            return 50.0
        return 100 * float(negatives @ (positives_so_far - positives / 2) / pairs)
