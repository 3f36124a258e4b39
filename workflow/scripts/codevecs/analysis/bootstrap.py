"""Paired bootstrap intervals for the difference between two systems on one test set.

What is resampled is a test example's `group`, such as its file or author, since the examples of a group are not
independent. A clone pair belongs to two groups, its two functions. Pairs are therefore resampled under two schemes,
by function and by pair, and `interval` combines the two.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from codevecs.metrics.metric import Metric

LEVEL = 0.95
# With fewer groups than this, resampling says too little about other test sets to give an interval.
MIN_GROUPS = 10


class Interval(NamedTuple):
    """A difference in score, and its bounds. The bounds are NaN if the test set has too few groups."""

    gain: float
    low: float
    high: float


def _draw_counts(size: int, resamples: int, rng: np.random.Generator) -> np.ndarray:
    """How often each of `size` things is drawn in each resample: (resamples, size)."""
    counts = np.empty((resamples, size), np.float32)
    for resample, drawn in enumerate(rng.integers(size, size=counts.shape, dtype=np.int32)):
        counts[resample] = np.bincount(drawn, minlength=size)
    return counts


class Bootstrap:
    """One set of resamples of a test set. Every system is scored on the same ones, so that differences are paired."""

    def __init__(self, examples: pd.DataFrame, metric: Metric, resamples: int, seed: int = 0) -> None:
        self._metric = metric
        rng = np.random.default_rng(seed)
        groups = examples.filter(["group", "other_group"]).to_numpy()  # (examples, 1), or (examples, 2) for pairs
        group_ids, distinct_groups = pd.factorize(groups.ravel())
        self._has_enough_groups = len(distinct_groups) >= MIN_GROUPS
        group_counts = _draw_counts(len(distinct_groups), resamples, rng)
        # A pair is in a resample once for each combination of the copies of its two functions.
        by_group = np.prod([group_counts[:, ids] for ids in group_ids.reshape(groups.shape).T], axis=0)
        # For each scheme, how often each example is in each resample: (resamples, examples).
        self._weights = [by_group]
        if groups.shape[1] == 2:
            self._weights.append(_draw_counts(len(examples), resamples, rng))

    def scores(self, runs: Sequence[pd.DataFrame]) -> np.ndarray:
        """The mean score of these runs' predictions: (schemes, 1 + resamples). Column 0 is on the test set itself."""
        means = np.mean([self._scores_of_run(predictions) for predictions in runs], axis=0)
        if not self._has_enough_groups:
            means[:, 1:] = np.nan
        return means

    def _scores_of_run(self, predictions: pd.DataFrame) -> list[list[float]]:
        counts = self._metric.counts(predictions)  # (examples, counts)
        scores = []
        for weights in self._weights:
            # One matrix product sums the counts of every resample, so no resample is ever built.
            sums = np.vstack([counts.sum(axis=0), weights @ counts.astype(np.float32)])
            scores.append([self._metric.from_sums(row) for row in sums])
        return scores


def interval(differences: np.ndarray) -> Interval:
    """The percentile interval, from the difference of two systems' `Bootstrap.scores`."""
    gain = differences[0, 0]
    resampled = differences[:, 1:].copy()
    is_of_pairs = len(resampled) == 2
    if is_of_pairs and resampled[0].var() > 0:
        # Resampling functions counts each pair's own noise three times, so two of them are taken out again. The
        # interval still holds the one from resampling pairs, which matters when only a few pairs differ.
        variance_by_function, variance_by_pair = resampled.var(axis=1)
        shrinkage = np.sqrt(max(1 - 2 * variance_by_pair / variance_by_function, 0))
        resampled[0] = gain + (resampled[0] - gain) * shrinkage
    lows, highs = np.quantile(resampled, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=1)
    return Interval(float(gain), float(lows.min()), float(highs.max()))
