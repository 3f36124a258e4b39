"""Average precision."""

import numpy as np
import pandas as pd

from codevecs.metrics.metric import Counts, Metric
from codevecs.metrics.ranking import rank_counts


class AveragePrecision(Metric):
    """The mean, over the positive examples, of the precision among all that rank as high. It is 0 if there are none."""

    title = "Average precision"
    binary = True

    def counts(self, predictions: pd.DataFrame) -> Counts:
        return rank_counts(predictions)

    def from_sums(self, sums: np.ndarray) -> float:
        negatives, positives = sums[0::2], sums[1::2]
        positives_so_far = positives.cumsum()
        if positives_so_far[-1] == 0:
            return 0.0
        precisions = positives_so_far / np.maximum(positives_so_far + negatives.cumsum(), 1)
        return 100 * float(positives @ precisions / positives_so_far[-1])
