"""Mean average precision at R (Musgrave et al. 2020)."""

import numpy as np

from codevecs.metrics.of_rankings import RankingMetric, best_ranks, sum_by_query
from codevecs.ragged import Ragged


class MapAtR(RankingMetric):
    """The average precision of the first R documents, where R is the number that are relevant to the query."""

    title = "MAP@R"

    def of_queries(self, ranks: Ragged) -> np.ndarray:
        relevant = ranks.lengths
        is_within_r = ranks.values <= np.repeat(relevant, relevant)
        precisions = np.where(is_within_r, best_ranks(ranks) / ranks.values, 0)
        return sum_by_query(precisions, ranks) / relevant
