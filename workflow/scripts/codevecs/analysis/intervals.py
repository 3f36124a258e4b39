"""intervals.csv: each cell against `none`, and the mean pre-trained embedding against `none` and each control."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from codevecs.analysis.bootstrap import Bootstrap, interval
from codevecs.analysis.results import Results
from codevecs.analysis.stored import metric_of
from codevecs.results.manifest import BASELINE, RowEntry

INTERVALS = "intervals.csv"
# This stands for the mean of the pre-trained columns. No embedding can have the name.
MEAN = "(mean)"


class IntervalLine(NamedTuple):
    """A line of intervals.csv."""

    dataset: str
    variant: str
    embedding: str
    baseline: str
    gain: float
    low: float
    high: float
    # The standard deviation of the gain across the seeds.
    seed_sd: float


def intervals(results: Results) -> pd.DataFrame:
    lines = [line for row in results.manifest.rows.values() for line in intervals_of_row(results, row)]
    return pd.DataFrame(lines, columns=IntervalLine._fields)


def intervals_of_row(results: Results, row: RowEntry) -> Iterator[IntervalLine]:
    records = _records_with_baseline(results, row)
    if records["embedding"].nunique() < 2:
        return
    scores = resampled_scores(results, row, records)
    pairs = [(name, BASELINE) for name in scores if name != BASELINE]
    pretrained = [scores[name] for name in results.pretrained if name in scores]
    if pretrained and not row.variant:
        scores[MEAN] = np.mean(pretrained, axis=0)
        pairs += [(MEAN, baseline) for baseline in (BASELINE, *results.manifest.controls)]
    by_seed = records.pivot(index="seed", columns="embedding", values="score")
    for name, baseline in pairs:
        if baseline not in scores:
            continue
        gain, low, high = interval(scores[name] - scores[baseline])
        seed_sd = np.nan if name == MEAN else (by_seed[name] - by_seed[baseline]).std()
        yield IntervalLine(row.dataset, row.variant, name, baseline, gain, low, high, seed_sd)


def _records_with_baseline(results: Results, row: RowEntry) -> pd.DataFrame:
    """A row's runs. A variant with no `none` of its own borrows its dataset's, if the two have the same test set."""
    records = results.records_of(row)
    if records.empty or BASELINE in set(records["embedding"]) or not row.shares_examples:
        return records
    unvaried = results.records_of(results.manifest.rows[row.dataset])
    return pd.concat([records, unvaried[unvaried["embedding"] == BASELINE]])


def resampled_scores(results: Results, row: RowEntry, records: pd.DataFrame) -> dict[str, np.ndarray]:
    """The `Bootstrap.scores` of each embedding among these runs, which share a test set."""
    test_set = records["predictions"].iloc[0]
    bootstrap = Bootstrap(test_set, metric_of(row), results.manifest.resamples)
    return {
        name: bootstrap.scores(list(runs)) for name, runs in records.groupby("embedding", sort=False)["predictions"]
    }
