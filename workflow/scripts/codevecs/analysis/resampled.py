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
from codevecs.results.manifest import BASELINE, FROZEN, TFIDF, RowEntry, baseline_for

# Only the variance of the resamples is used, which needs fewer of them than a percentile does.
_RESAMPLES = 500
# A constant answer's average precision is the share of positives. Above this share, it has under half of AUC's range.
_MOSTLY_POSITIVE = 0.75


@dataclass(frozen=True)
class ResampledRow:
    row: RowEntry
    # The records of each column's runs.
    runs: dict[str, pd.DataFrame]
    # Each cell's scores: (seeds, schemes, 1 + resamples). Those of random tables are the mean of the tables.
    scores: dict[str, np.ndarray]
    # The scores of each table, for the cells of random tables: (tables, seeds, schemes, 1 + resamples).
    random: dict[str, np.ndarray]
    # The same runs scored by AUC, if the row's own metric is near its ceiling.
    by_auc: "ResampledRow | None"

    def cell_of(self, side: str, embedding: str) -> str:
        """The cell of one side of a verdict on `embedding`. Under `frozen`, its `none` is its own random tables."""
        has_own = side == BASELINE and baseline_for(embedding) in self.runs
        return baseline_for(embedding) if has_own else side

    @property
    def judged(self) -> list[str]:
        """The embeddings that have run, and whose random tables have. Without those there is no measure of luck."""
        embeddings = [name for name in self.runs if name not in self.random and name != TFIDF]
        if self.row.protocol == FROZEN:
            return [name for name in embeddings if baseline_for(name) in self.random]
        return embeddings

    def flags_of(self, column: str) -> list[list[str]]:
        """The flags of each of a column's runs. A user's own kind of task gives none."""
        stored = self.runs[column].get("flags", [None] * len(self.runs[column]))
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
        if not row.gives_verdicts or row.is_tuned_variant or records is None:
            continue
        if not row.labels or whole is None or whole["labels"].iloc[0] > row.labels:
            yield row, records


@lru_cache(maxsize=2)
def resampled_rows(results: Results, protocol: str) -> list[ResampledRow]:
    """The rows of `tuned` or of `frozen`. One without random tables has no measure of luck, and is left out."""
    rows = [(row, records) for row, records in rows_with_records(results) if row.protocol == protocol]
    return [_resample(row, records) for row, records in rows if (records["table"] > 0).any()]


def resampled_variants(results: Results) -> list[ResampledRow]:
    """The variants that have run under `tuned`, with their random tables."""
    rows = []
    for (dataset, variant), records in results.records_of_all_protocols.groupby(["dataset", "variant"], sort=False):
        row = results.manifest.rows.get(f"{dataset}@{variant}")
        if row and row.is_tuned_variant and (records["table"] > 0).any():
            rows.append(_resample(row, records))
    return rows


def is_near_ceiling(row: RowEntry, records: pd.DataFrame) -> bool:
    """Whether so many test examples are positive that the row's metric makes a large gain look small."""
    test_set = records["predictions"].iloc[0]
    return row.metric == "average_precision" and bool(test_set["label"].mean() > _MOSTLY_POSITIVE)


def _resample(row: RowEntry, records: pd.DataFrame) -> ResampledRow:
    runs = dict(list(records.groupby("embedding", sort=False)))
    test_set = records["predictions"].iloc[0]
    # Each dataset has resamples of its own, unless two may be the same pairs with other ratings, as IdBench's are.
    seed = len(test_set) if metric_of(row).of_similarities else zlib.crc32(row.dataset.encode())
    bootstrap = Bootstrap(test_set, metric_of(row), _RESAMPLES, seed)
    scores = {}
    random = {}
    for name, own in runs.items():
        scores[name] = np.array([bootstrap.scores([predictions]) for predictions in own["predictions"]])
        if (own["table"] > 0).all():
            # The runs are in the order of their tables, and within a table in that of the seeds.
            random[name] = scores[name].reshape(own["table"].nunique(), -1, *scores[name].shape[1:])
            scores[name] = random[name].mean(axis=0)
    by_auc = _resample(row.model_copy(update={"metric": "auc"}), records) if is_near_ceiling(row, records) else None
    return ResampledRow(row, runs, scores, random, by_auc)


def by_task(rows: Sequence[ResampledRow]) -> dict[str, list[ResampledRow]]:
    grouped: dict[str, list[ResampledRow]] = {}
    for one in rows:
        grouped.setdefault(one.row.task, []).append(one)
    return grouped


def pooled_gain(rows: Sequence[ResampledRow], columns: Sequence[str], baselines: Sequence[str]) -> Gain:
    """The gain of the mean of `columns` over the mean of `baselines`, with equal weight for each task of the rows."""

    def scores(one: ResampledRow) -> Scores:
        own, other = (
            np.mean([one.scores[one.cell_of(name, columns[0])] for name in side], axis=0)
            for side in (columns, baselines)
        )
        return Scores(own, other, one.random[one.cell_of(BASELINE, columns[0])])

    gains = []
    for pool in by_task(rows).values():
        pooled = mean_scores([scores(one) for one in pool])
        tables = len(pooled.random)
        tables_drawn = _luck_of(columns, tables) + _luck_of(baselines, tables)
        gains.append(gain_of(pooled, tables_drawn, pool[0].row.is_deterministic))
    return mean_gain(gains)


def pooled_lead(pairs: Sequence[tuple[ResampledRow, ResampledRow]], columns: Sequence[str]) -> tuple[Gain, Gain]:
    """How far the columns' mean is higher in the first row of each pair, and that lead less the random tables' own.

    A pair is one dataset under two settings, and all are of one task.
    """
    of_datasets = []
    for first, second in pairs:
        lead = np.mean([first.scores[name] - second.scores[name] for name in columns], axis=0)
        of_random = first.random[BASELINE] - second.random[BASELINE]
        of_datasets.append(Scores(lead, of_random.mean(axis=0), of_random))
    pooled = mean_scores(of_datasets)
    tables = len(pooled.random)
    own_luck = _luck_of(columns, tables)
    over_zero = pooled._replace(baseline=np.zeros_like(pooled.baseline))
    return gain_of(over_zero, own_luck), gain_of(pooled, own_luck + _luck_of([BASELINE], tables))


def _luck_of(side: Sequence[str], random_tables: int) -> float:
    """The variance of one side's mean, as a share of one table's. TF-IDF has no table."""
    if list(side) == [TFIDF]:
        return 0
    return 1 / (random_tables if list(side) == [BASELINE] else len(side))
