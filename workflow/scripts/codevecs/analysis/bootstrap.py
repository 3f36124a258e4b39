"""Paired bootstrap intervals for the difference between two systems on one test set."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from codevecs.metrics.metric import Metric

LEVEL = 0.95
MIN_UNITS = 10  # with fewer, resampling says too little about other test sets to give an interval


def _draws(size: int, resamples: int, rng: np.random.Generator) -> np.ndarray:
    """How often each of `size` units is drawn, in each resample."""
    counts = np.empty((resamples, size), np.float32)
    for row, drawn in zip(counts, rng.integers(size, size=counts.shape, dtype=np.int32), strict=True):
        row[:] = np.bincount(drawn, minlength=size)
    return counts


class Bootstrap:
    """One set of resamples of a test set, shared by every system so that differences are paired."""

    def __init__(self, examples: pd.DataFrame, metric: Metric, resamples: int, seed: int = 0) -> None:
        self.metric, rng = metric, np.random.default_rng(seed)
        units = examples.filter(["group", "other_group"]).to_numpy()
        codes, distinct = pd.factorize(units.ravel())
        self._enough = len(distinct) >= MIN_UNITS
        # A pair is in a resample once for each combination of its two functions' copies.
        counts = _draws(len(distinct), resamples, rng)
        self._weights = [np.prod([counts[:, side] for side in codes.reshape(units.shape).T], axis=0)]
        if units.shape[1] == 2:
            self._weights.append(_draws(len(examples), resamples, rng))

    def scores(self, predictions: Sequence[pd.DataFrame]) -> np.ndarray:
        """The mean over the given runs: a row for each way of resampling, with the plain score in column 0."""
        runs = []
        for counts in map(self.metric.counts, predictions):
            sums = [np.vstack([counts.sum(axis=0), weights @ counts.astype(np.float32)]) for weights in self._weights]
            runs.append([[self.metric.from_sums(row) for row in part] for part in sums])
        means = np.mean(runs, axis=0)
        if not self._enough:
            means[:, 1:] = np.nan
        return means


def interval(differences: np.ndarray) -> tuple[float, float, float]:
    """The estimate and its percentile interval, from the difference of two `Bootstrap.scores`."""
    estimate, resampled = differences[0, 0], differences[:, 1:].copy()
    if len(resampled) == 2 and resampled[0].var() > 0:
        # Resampling functions counts each pair's own noise three times, so two are taken out again. The interval
        # still holds the one from resampling pairs, which matters when only a few pairs differ.
        of_functions, of_pairs = resampled.var(axis=1)
        resampled[0] = estimate + (resampled[0] - estimate) * np.sqrt(max(1 - 2 * of_pairs / of_functions, 0))
    lows, highs = np.quantile(resampled, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], axis=1)
    return float(estimate), float(lows.min()), float(highs.max())
