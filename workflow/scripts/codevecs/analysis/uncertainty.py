"""The interval of a gain, over three kinds of luck: the test examples, the seeds, and the table that was drawn.

An embedding is one table, and so is a file of noise. More seeds do not average that luck away, so it is measured on
the random tables of `none`. docs/statistics.md gives the formulas.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from codevecs.analysis.bootstrap import LEVEL

# With fewer seeds or random tables than this, their spread is too uncertain to give an interval.
MIN_RUNS = 3


class Scores(NamedTuple):
    """The runs behind one gain. Each array ends in the two axes of `Bootstrap.scores`: (schemes, 1 + resamples)."""

    embedding: np.ndarray  # (seeds, ...)
    baseline: np.ndarray  # (seeds, ...), or (1, ...) if it ran once. For `none`, it is the mean of the tables.
    random: np.ndarray  # (tables, seeds, ...): the runs of `none`


class Gain(NamedTuple):
    estimate: float
    # The variance of the estimate. It is NaN if there are too few runs or test examples.
    variance: float
    # The denominator of Satterthwaite's degrees of freedom: the sum of each part's square over its own degrees.
    variance_error: float

    @property
    def degrees_of_freedom(self) -> float:
        return self.variance**2 / self.variance_error if self.variance_error > 0 else np.inf

    def interval(self) -> tuple[float, float]:
        half_width = stats.t.ppf((1 + LEVEL) / 2, self.degrees_of_freedom) * np.sqrt(self.variance)
        return self.estimate - half_width, self.estimate + half_width

    def p_value(self) -> float:
        if self.variance == 0:
            return float(self.estimate == 0)
        return 2 * stats.t.sf(abs(self.estimate) / np.sqrt(self.variance), self.degrees_of_freedom)


def mean_scores(of_datasets: Sequence[Scores]) -> Scores:
    """Pool a task's datasets run by run. They share their tables, so a lucky table stays lucky in the mean."""
    return Scores(*(np.mean(arrays, axis=0) for arrays in zip(*of_datasets, strict=True)))


def mean_gain(of_tasks: Sequence[Gain]) -> Gain:
    """Pool tasks with equal weights. Their models and data differ, so their errors count as independent."""
    count = len(of_tasks)
    estimate, variance, variance_error = np.sum(of_tasks, axis=0)
    return Gain(estimate / count, variance / count**2, variance_error / count**4)


def gain_of(scores: Scores, tables_drawn: float, is_deterministic: bool = False) -> Gain:
    """`tables_drawn` is how many tables' luck the gain has. One table against the mean of k has 1 + 1/k.

    Runs that draw nothing at random have no luck of the seed, so one for each table is enough.
    """
    tables, seeds = scores.random.shape[:2]
    differences = scores.embedding - scores.baseline  # (seeds, schemes, 1 + resamples)
    gains = differences.mean(axis=0)
    if tables < MIN_RUNS or (seeds < MIN_RUNS and not is_deterministic) or np.isnan(gains).any():
        return Gain(gains[0, 0], np.nan, np.nan)

    from_examples = _across_schemes(gains[:, 1:].var(axis=1))
    from_seeds = _variance_of_mean(differences)[0, 0]
    from_table = tables_drawn * max(_variance_between_tables(scores.random)[0, 0], 0)
    # Runs also differ in which test examples they happen to get right, and the bootstrap has counted that already.
    # It is the spread that the runs' changes from one resample to the next have on their own.
    in_resamples = _variance_of_mean(_changes(differences))
    in_resamples += tables_drawn * _variance_between_tables(_changes(scores.random))
    counted_twice = min(_across_schemes(in_resamples.mean(axis=1)), from_examples)

    variance = from_examples + max(from_seeds + from_table - counted_twice, 0)
    variance_error = from_seeds**2 / max(seeds - 1, 1) + from_table**2 / (tables - 1)
    return Gain(gains[0, 0], variance, variance_error)


def _changes(scores: np.ndarray) -> np.ndarray:
    """How far each resample's score is from the score on the test set itself."""
    return scores[..., 1:] - scores[..., :1]


def _variance_of_mean(by_seed: np.ndarray) -> np.ndarray:
    if len(by_seed) == 1:
        return np.zeros_like(by_seed[0])
    return by_seed.var(axis=0, ddof=1) / len(by_seed)


def _variance_between_tables(random: np.ndarray) -> np.ndarray:
    """The tables' own variance, from a two-way analysis of variance of tables and seeds. It can come out negative."""
    tables, seeds = random.shape[:2]
    if seeds == 1:
        return random[:, 0].var(axis=0, ddof=1)
    table_means = random.mean(axis=1, keepdims=True)
    residuals = random - table_means - random.mean(axis=0) + random.mean(axis=(0, 1))
    residual_variance = np.square(residuals).sum(axis=(0, 1)) / ((tables - 1) * (seeds - 1))
    return table_means[:, 0].var(axis=0, ddof=1) - residual_variance / seeds


def _across_schemes(variances: np.ndarray) -> float:
    """Resampling functions counts each pair's own noise three times, so twice that of resampling pairs is taken out."""
    if len(variances) == 1:
        return variances[0]
    by_function, by_pair = variances
    return max(by_function - 2 * by_pair, by_pair)
