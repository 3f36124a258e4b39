"""The tables that show verdicts.csv."""

import math
from collections.abc import Sequence
from typing import Any

import pandas as pd

from codevecs.analysis.answers import answer
from codevecs.analysis.resampled import is_near_ceiling, rows_with_records
from codevecs.analysis.results import Results
from codevecs.analysis.scores import coverage
from codevecs.analysis.table import NOT_RUN, Entry, Number, Table, number, signed
from codevecs.analysis.verdict_lines import (
    BASELINE_TITLES,
    Titles,
    by_protocol,
    headline,
    is_beyond_chance,
    is_pooled,
    of_tasks,
    on_all_labels,
    with_interval,
)
from codevecs.analysis.verdicts import HELPS, HURTS, verdicts
from codevecs.metrics.metric import METRICS
from codevecs.results.manifest import BASELINE, FROZEN, TFIDF, TUNED, VERDICTS, baseline_for

# A grid has so many comparisons that some would exclude zero by chance. It marks only those with a smaller q.
_MARKED_Q = 0.05
_INTERVAL_NOTE = "Each 95% interval covers the test examples, the seeds and the luck of a random table."
_WORDS_NOTE = (
    "An embedding helps or hurts if its interval excludes zero. Otherwise its gain is negligible if the interval lies "
    "within 2 points of zero (1 for BLEU), and undecided if not."
)
_OVERALL_NOTE = "Overall gains weight the tasks equally, and mix their metrics."
_BOLD_NOTE = (
    f"Bold gains have a q under {_MARKED_Q}. This is Benjamini and Hochberg's correction for an embedding's number of "
    "tasks or datasets, and not for the number of embeddings."
)
_FLAG_NOTE = "† Flagged, as when runs failed to learn or a metric is near its ceiling. verdicts.csv says why."
_OWN_BASELINE_NOTE = (
    "Under frozen, an embedding's gain is over random tables of its own tokens and width, which are not shown here."
)
_WINNERS_NOTE = "Each figure is a gain or a loss, in points, whose 95% interval excludes zero."
_CHANCE_NOTE = "? This may be chance: its p is over 0.05 once it is multiplied by the number of embeddings."

RowsByProtocol = dict[str, list[list[Entry]]]


def _is_marked(line: Any) -> bool:
    return line.verdict in (HELPS, HURTS) and line.q < _MARKED_Q


def _entry(line: Any, with_word: bool) -> Number:
    parts = [with_interval(line)]
    if with_word:
        parts.append(line.verdict)
    if line.flags:
        parts.append("†")
    return Number(" ".join(parts), bold=_is_marked(line))


def _labels_entry(labels: int) -> Number:
    """A task such as code search has no training examples."""
    return Number(str(labels) if labels else "")


def _notes(lines: pd.DataFrame, with_words: bool) -> list[str]:
    notes = [f"{_INTERVAL_NOTE} {_WORDS_NOTE}" if with_words else _INTERVAL_NOTE]
    if any(map(_is_marked, lines.itertuples())):
        notes.append(_BOLD_NOTE)
    if (lines["metric"] == "mixed").any():
        notes.append(_OVERALL_NOTE)
    if lines["flags"].any():
        notes.append(_FLAG_NOTE)
    return notes


def _table(title: str, header: list[str], rows: RowsByProtocol, notes: Sequence[str]) -> Table:
    """If there are rows of several protocols, a first column tells them apart."""
    if len(rows) <= 1:
        return Table(title, header, next(iter(rows.values()), []), notes)
    labelled = [[protocol, *row] for protocol, own_rows in rows.items() for row in own_rows]
    return Table(title, ["Protocol", *header], labelled, notes, group_columns=1)


def _stored(results: Results) -> tuple[pd.DataFrame, Titles]:
    lines = results.csv(VERDICTS)
    assert lines is not None
    return lines, Titles.of(results.manifest)


def against_none(results: Results) -> Table:
    return pooled_table(*_stored(results), BASELINE)


def against_tfidf(results: Results) -> Table:
    return pooled_table(*_stored(results), TFIDF)


def by_dataset(results: Results) -> Table:
    return dataset_table(*_stored(results), BASELINE)


def pooled_table(lines: pd.DataFrame, titles: Titles, baseline: str) -> Table:
    lines = lines[is_pooled(lines) & (lines["baseline"] == baseline)]
    if not lines.empty:
        lines = pd.concat(map(headline, by_protocol(lines).values()))
    pools = lines["dataset"].unique()
    rows: RowsByProtocol = {}
    for protocol, own in by_protocol(lines).items():
        # A task that the whole protocol lacks is no gap in an embedding's row.
        missing = {pool: Number(NOT_RUN if pool in set(own["dataset"]) else "") for pool in pools}
        rows[protocol] = []
        for embedding, of_row in own.groupby("embedding", sort=False):
            entries = missing | {line.dataset: _entry(line, with_word=True) for line in of_row.itertuples()}
            rows[protocol].append([titles.embedding(embedding), *entries.values()])
    header = ["Embedding", *map(titles.dataset, pools)]
    return _table(f"Verdicts against {BASELINE_TITLES[baseline]}", header, rows, _notes(lines, with_words=True))


def dataset_table(lines: pd.DataFrame, titles: Titles, baseline: str) -> Table:
    lines = lines[~is_pooled(lines) & (lines["baseline"] == baseline)]
    embeddings = list(lines["embedding"].unique())
    rows: RowsByProtocol = {}
    for protocol, own in by_protocol(lines).items():
        rows[protocol] = []
        for dataset, of_dataset in own.groupby("dataset", sort=False):
            for labels, of_row in of_dataset.groupby("labels"):
                entries = {line.embedding: _entry(line, with_word=False) for line in of_row.itertuples()}
                gains = [entries.get(name, Number(NOT_RUN)) for name in embeddings]
                rows[protocol].append([titles.dataset(dataset), _labels_entry(labels), *gains])
    header = ["Dataset", "Labels", *map(titles.embedding, embeddings)]
    return _table(f"Gain over {BASELINE_TITLES[baseline]}, by dataset", header, rows, _notes(lines, with_words=False))


def winners_table(lines: pd.DataFrame, titles: Titles) -> Table:
    """For each of one protocol's tasks and numbers of labels, the embeddings whose interval excludes zero."""
    lines = of_tasks(lines)
    whole = on_all_labels(lines).index
    limits = lines["labels"].where(~lines.index.isin(whole), math.inf)
    lines = lines.assign(limit=limits, is_clear=is_beyond_chance(lines))
    lines = lines.sort_values("gain", key=abs, ascending=False)
    columns = {
        "Beat random vectors": (BASELINE, HELPS),
        "Lose to random vectors": (BASELINE, HURTS),
        "Beat TF-IDF": (TFIDF, HELPS),
    }
    rows: list[list[Entry]] = []
    has_unclear = False
    for task in lines.sort_index()["dataset"].unique():
        for limit, of_row in reversed(list(lines[lines["dataset"] == task].groupby("limit"))):
            row: list[Entry] = [titles.dataset(task) + ("" if limit == math.inf else f", {limit:,.0f} labels")]
            for baseline, verdict in columns.values():
                found = of_row[(of_row["baseline"] == baseline) & (of_row["verdict"] == verdict)]
                has_unclear |= not found["is_clear"].all()
                row.append(", ".join(_name_with_gain(line, titles) for line in found.itertuples()))
            if any(row[1:]):
                rows.append(row)
    notes = [_WINNERS_NOTE, _CHANCE_NOTE] if has_unclear else [_WINNERS_NOTE]
    return Table("Which embeddings make a difference", ["Task", *columns], rows, notes, is_stacked=True)


def _name_with_gain(line: Any, titles: Titles) -> str:
    return f"{titles.embedding(line.embedding)} {signed(line.gain).text}{'' if line.is_clear else '?'}"


def scores(results: Results) -> Table:
    """The mean score of each cell, in the verdicts' metric and, under `tuned`, in the task's usual one.

    AUC is added where average precision is near its ceiling.
    """
    manifest = results.manifest
    whole = [(row, records) for row, records in rows_with_records(results) if not row.labels]
    own_baselines = set(map(baseline_for, manifest.columns))
    ran = dict.fromkeys(name for _, records in whole for name in records["embedding"])
    columns = [name for name in ran if name not in own_baselines]
    rows: RowsByProtocol = {}
    notes = []
    for row, records in whole:
        metrics = [row.metric, "auc"] if is_near_ceiling(row, records) else [row.metric]
        original = manifest.rows.get(row.dataset)
        if row.protocol == TUNED and original and original.metric not in metrics:
            metrics.append(original.metric)
        if len(metrics) > 1:
            notes = ["Where a dataset has several metrics, the verdicts use the first."]
        records = records[records["embedding"].isin(columns)]
        for metric in map(METRICS.create, metrics):
            means = records["predictions"].map(metric.score).groupby(records["embedding"]).mean().reindex(columns)
            entries = [number(mean, missing="") for mean in means]
            rows.setdefault(row.protocol, []).append([row.title, metric.title, *entries])
    if FROZEN in rows:
        notes.append(_OWN_BASELINE_NOTE)
    titles = ["Random vectors" if name == BASELINE else results.title(name) for name in columns]
    return _table("Scores behind the verdicts", ["Dataset", "Metric", *titles], rows, notes)


def comparison(results: Results, embedding: str) -> Table:
    """The verdicts on one embedding. It has no verdicts.csv to read, because the other columns need not have run."""
    lines = verdicts(results)
    titles = Titles.of(results.manifest)
    baselines = list(lines["baseline"].unique())
    records = results.records_of_all_protocols
    rows: RowsByProtocol = {}
    sentences = []
    for protocol, own in by_protocol(lines).items():
        runs = records[(records["embedding"] == embedding) & (records["variant"] == protocol)]
        covered = coverage(runs)["coverage_occurrences"].groupby(runs["dataset"]).mean()
        rows[protocol] = []
        # The pooled lines of a single dataset would only repeat its own.
        of_datasets = own[~is_pooled(own)]
        shown = of_datasets if of_datasets["dataset"].nunique() == 1 else own
        for (dataset, labels), of_row in shown.groupby(["dataset", "labels"], sort=False):
            entries = {line.baseline: _entry(line, with_word=True) for line in of_row.itertuples()}
            score, share = number(of_row["score"].iloc[0]), number(covered.get(dataset, math.nan), missing="")
            gains = [entries.get(name, NOT_RUN) for name in baselines]
            rows[protocol].append([titles.dataset(dataset), _labels_entry(labels), score, share, *gains])
        sentences.append(f"Under {protocol}: {' '.join(answer(own, titles))}")
    header = ["Dataset", "Labels", "Score", "Coverage (%)", *(f"Against {BASELINE_TITLES[one]}" for one in baselines)]
    notes = [*sentences, "Coverage is the share of token occurrences that have a vector."]
    return _table(f"Does {results.title(embedding)} help?", header, rows, notes + _notes(lines, with_words=True))
