"""What the metrics of search and retrieval have in common."""

from abc import abstractmethod

import numpy as np
import pandas as pd

from codevecs.metrics.metric import Metric
from codevecs.ragged import Ragged, offsets_of, ranges


class RankingMetric(Metric):
    """A mean over queries. Each prediction has `ranks`: those of the query's relevant documents, from 1, in order."""

    of_rankings = True

    @abstractmethod
    def of_queries(self, ranks: Ragged) -> np.ndarray:
        """Each query's score in 0..1."""

    def counts(self, predictions: pd.DataFrame) -> np.ndarray:
        lists = predictions["ranks"].to_numpy()
        scores = self.of_queries(Ragged(np.concatenate(lists), offsets_of(map(len, lists))))
        return np.column_stack([scores, np.ones(len(scores))])

    def from_sums(self, sums: np.ndarray) -> float:
        total, queries = sums
        return 100 * total / queries


def best_ranks(ranks: Ragged) -> np.ndarray:
    """For each relevant document, the rank that it would have if all of its query's came first."""
    return ranges(np.ones(len(ranks), np.int64), ranks.lengths)


def sum_by_query(values: np.ndarray, ranks: Ragged) -> np.ndarray:
    """`values` has a number for each relevant document."""
    return np.add.reduceat(values, ranks.offsets[:-1])
