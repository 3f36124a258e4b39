"""The normalised discounted cumulative gain."""

import numpy as np

from codevecs.metrics.of_rankings import RankingMetric, best_ranks, sum_by_query
from codevecs.ragged import Ragged

_CUT_OFF = 10


class Ndcg(RankingMetric):
    """The discounted gain of the first ten documents, as a share of the most that it could be."""

    title = "nDCG@10"

    def of_queries(self, ranks: Ragged) -> np.ndarray:
        return sum_by_query(_gains(ranks.values), ranks) / sum_by_query(_gains(best_ranks(ranks)), ranks)


def _gains(ranks: np.ndarray) -> np.ndarray:
    return np.where(ranks <= _CUT_OFF, 1 / np.log2(ranks + 1.0), 0)
