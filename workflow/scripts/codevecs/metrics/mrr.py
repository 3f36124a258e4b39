"""The mean reciprocal rank."""

import numpy as np

from codevecs.metrics.of_rankings import RankingMetric
from codevecs.ragged import Ragged


class Mrr(RankingMetric):
    """The mean of 1 / rank, for the first relevant document of each query."""

    title = "MRR"

    def of_queries(self, ranks: Ragged) -> np.ndarray:
        return 1 / ranks.values[ranks.offsets[:-1]]
