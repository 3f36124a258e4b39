"""Look up the intervals of a study, and write them in tables and sentences."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import pandas as pd

from codevecs.analysis.bootstrap import MIN_GROUPS, Interval
from codevecs.analysis.intervals import INTERVALS, intervals
from codevecs.analysis.results import Results
from codevecs.analysis.table import NOT_RUN, Entry, Number, signed, text
from codevecs.results.manifest import BASELINE

_INTERVAL_NOTE = (
    "These 95% paired bootstrap intervals cover only the choice of test examples. They leave out the seed, the scale "
    "of the vectors and the luck of a table, so pure noise often excludes zero. The verdicts cover those."
)
_TOO_FEW = "(too few)"


@lru_cache(maxsize=1)
def _intervals(results: Results) -> pd.DataFrame:
    """intervals.csv waits for every run of a study, so a table that reads only some runs resamples those itself."""
    stored = results.csv(INTERVALS)
    return intervals(results) if stored is None else stored


def gains_over(results: Results, baseline: str = BASELINE) -> pd.DataFrame:
    """`gain`, `low` and `high` against one baseline, by dataset and embedding. Variants are left out."""
    found = _intervals(results)
    chosen = found[(found["variant"] == "") & (found["baseline"] == baseline)]
    return chosen.set_index(["dataset", "embedding"])[list(Interval._fields)]


def pretrained_gains(results: Results) -> pd.DataFrame:
    gains = gains_over(results)
    return gains[gains.index.isin(results.pretrained, level="embedding")]


def mean_gains(gains: pd.DataFrame, pool_of: pd.Series) -> pd.DataFrame:
    """The mean of each pool's rows of `gains_over`, by pool and embedding. `pool_of` has the pool of each dataset.

    The test sets are independent, so their distances to a bound add as squares.
    """
    gains = gains.astype(float).reset_index()
    gains["pool"] = gains["dataset"].map(pool_of)
    gains["below"] = (gains["gain"] - gains["low"]) ** 2
    gains["above"] = (gains["high"] - gains["gain"]) ** 2
    groups = gains.groupby(["pool", "embedding"], sort=False)
    # A pool has no interval if one of its datasets has none.
    sums = groups[["gain", "below", "above"]].agg(lambda values: values.sum(skipna=False))
    sums["low"] = sums["gain"] - np.sqrt(sums["below"])
    sums["high"] = sums["gain"] + np.sqrt(sums["above"])
    return sums[["gain", "low", "high"]].div(groups.size(), axis="index")


def as_intervals(gains: pd.DataFrame) -> dict[tuple[str, str], Interval]:
    """The rows of `gains_over`, by dataset and embedding."""
    return {key: Interval(gain, low, high) for key, gain, low, high in gains.itertuples()}


def describe(interval: Interval) -> str:
    """An interval as `+1.5 (-0.2, +3.0)`."""
    gain, low, high = (signed(value).text for value in interval)
    return f"{gain} {_TOO_FEW}" if math.isnan(interval.low) else f"{gain} ({low}, {high})"


def interval_entry(interval: Interval | None) -> Number:
    return Number(NOT_RUN if interval is None else describe(interval))


def interval_note(rows: Sequence[Sequence[Entry]]) -> str:
    """The note under a table of `interval_entry`s."""
    if any(text(entry).endswith(_TOO_FEW) for row in rows for entry in row):
        return f"{_INTERVAL_NOTE} A test set of under {MIN_GROUPS} files, authors or programs has too few for one."
    return _INTERVAL_NOTE
