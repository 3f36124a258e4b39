"""The runs that verdicts come from, each scored on the same resamples of its dataset's test set."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import pandas as pd

from codevecs.analysis.bootstrap import Bootstrap
from codevecs.analysis.results import Results
from codevecs.analysis.stored import metric_of
from codevecs.analysis.uncertainty import Gain, Scores, gain_of, mean_gain, mean_scores
from codevecs.results.manifest import BASELINE, TFIDF, RowEntry

# Only the variance of the resamples is used, which needs fewer of them than a percentile does.
_RESAMPLES = 500


@dataclass(frozen=True)
class ResampledRow:
    row: RowEntry
    # The records of each column's runs.
    runs: dict[str, pd.DataFrame]
    # Each column's scores: (seeds, schemes, 1 + resamples). For `none`, they are the mean of its tables.
    scores: dict[str, np.ndarray]
    # The scores of each table of `none`: (tables, seeds, schemes, 1 + resamples).
    random: np.ndarray

    def flags_of(self, column: str) -> list[list[str]]:
        """The flags of each of a column's runs. A user's own kind of task gives none."""
        stored = self.runs[column].reindex(columns=["flags"])["flags"]
        return [flags if isinstance(flags, list) else [] for flags in stored]

    def has_failed(self, column: str) -> bool:
        """Whether most of a column's runs are flagged."""
        return bool(np.mean([bool(flags) for flags in self.flags_of(column)]) > 0.5)


def rows_with_records(results: Results) -> Iterator[tuple[RowEntry, pd.DataFrame]]:
    """The rows that verdicts come from and that have run. A limit on labels that a dataset is within is no new row."""
    by_row = dict(list(results.records_of_all_protocols.groupby(["dataset", "variant"])))
    for row in results.manifest.rows.values():
        records = by_row.get((row.dataset, row.variant))
        whole = by_row.get((row.dataset, row.protocol))
        if not row.gives_verdicts or records is None:
            continue
        if not row.labels or whole is None or whole["labels"].iloc[0] > row.labels:
            yield row, records


@lru_cache(maxsize=1)
def resampled_rows(results: Results) -> list[ResampledRow]:
    """Without `none` there is no measure of a table's luck, so a row that lacks it is left out."""
    rows = rows_with_records(results)
    return [_resample(row, records) for row, records in rows if (records["embedding"] == BASELINE).any()]


def _resample(row: RowEntry, records: pd.DataFrame) -> ResampledRow:
    runs = dict(list(records.groupby("embedding", sort=False)))
    test_set = records["predictions"].iloc[0]
    # Each dataset has resamples of its own, or two test sets of one size would vary together in a pooled gain.
    bootstrap = Bootstrap(test_set, metric_of(row), _RESAMPLES, seed=zlib.crc32(row.dataset.encode()))
    scores = {
        name: np.array([bootstrap.scores([predictions]) for predictions in own["predictions"]])
        for name, own in runs.items()
    }
    # The runs of `none` are in the order of their tables, and within a table in that of the seeds.
    random = scores[BASELINE].reshape(runs[BASELINE]["table"].nunique(), -1, *scores[BASELINE].shape[1:])
    return ResampledRow(row, runs, scores | {BASELINE: random.mean(axis=0)}, random)


def by_task(rows: Sequence[ResampledRow]) -> dict[str, list[ResampledRow]]:
    grouped: dict[str, list[ResampledRow]] = {}
    for one in rows:
        grouped.setdefault(one.row.task, []).append(one)
    return grouped


def pooled_gain(rows: Sequence[ResampledRow], columns: Sequence[str], baselines: Sequence[str]) -> Gain:
    """The gain of the mean of `columns` over the mean of `baselines`, with equal weight for each task of the rows."""

    def scores(one: ResampledRow) -> Scores:
        own, other = (np.mean([one.scores[name] for name in side], axis=0) for side in (columns, baselines))
        return Scores(own, other, one.random)

    gains = []
    for pool in by_task(rows).values():
        tables = len(pool[0].random)
        tables_drawn = _luck_of(columns, tables) + _luck_of(baselines, tables)
        gains.append(gain_of(mean_scores([scores(one) for one in pool]), tables_drawn))
    return mean_gain(gains)


def _luck_of(side: Sequence[str], random_tables: int) -> float:
    """The variance of one side's mean, as a share of one table's. TF-IDF has no table."""
    if list(side) == [TFIDF]:
        return 0
    return 1 / (random_tables if list(side) == [BASELINE] else len(side))
