"""Look up the intervals of a study, and write them in tables and sentences."""

import math
from functools import lru_cache

import pandas as pd

from codevecs.analysis.bootstrap import MIN_GROUPS, Interval
from codevecs.analysis.intervals import INTERVALS, intervals
from codevecs.analysis.results import Results
from codevecs.analysis.table import NOT_RUN, Number, signed
from codevecs.results.manifest import BASELINE

INTERVAL_NOTE = (
    "These 95% paired bootstrap intervals cover only the choice of test examples. They leave out the seed, the scale "
    "of the vectors and the luck of a table, so pure noise often excludes zero. The target `verdicts` covers those. "
    f"A test set of under {MIN_GROUPS} files, authors or programs has too few for one."
)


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


def as_intervals(gains: pd.DataFrame) -> dict[tuple[str, str], Interval]:
    """The rows of `gains_over`, by dataset and embedding."""
    return {key: Interval(gain, low, high) for key, gain, low, high in gains.itertuples()}


def describe(interval: Interval) -> str:
    """An interval as `+1.5 (-0.2, +3.0)`."""
    gain, low, high = (signed(value).text for value in interval)
    return f"{gain} (too few)" if math.isnan(interval.low) else f"{gain} ({low}, {high})"


def interval_entry(interval: Interval | None) -> Number:
    return Number(NOT_RUN if interval is None else describe(interval))
