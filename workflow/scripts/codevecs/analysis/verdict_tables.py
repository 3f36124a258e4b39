"""The tables and the sentences that show verdicts.csv."""

import math
from typing import Any

import pandas as pd

from codevecs.analysis.resampled import rows_with_records
from codevecs.analysis.results import Results
from codevecs.analysis.scores import coverage
from codevecs.analysis.table import NOT_RUN, Entry, Number, Table, number, signed
from codevecs.analysis.verdicts import HELPS, HURTS, NEGLIGIBLE, OVERALL, verdicts
from codevecs.metrics.metric import METRICS
from codevecs.results.manifest import BASELINE, TFIDF, VERDICTS

# A grid has so many comparisons that some would exclude zero by chance. It marks only those with a smaller q.
_MARKED_Q = 0.05
_BASELINE_TITLES = {BASELINE: "random vectors", TFIDF: "TF-IDF"}
_WORDS_NOTE = (
    "Each 95% interval covers the test examples, the seeds and the luck of a table. An embedding helps or hurts if its "
    "interval excludes zero. Otherwise its gain is negligible if the interval lies within 2 points of zero (1 for "
    "BLEU), and undecided if not."
)
_OVERALL_NOTE = "Overall gains weight the tasks equally, and mix their metrics."
_BOLD_NOTE = f"Bold gains have a q under {_MARKED_Q}, after Benjamini and Hochberg's correction for their number."
_FLAG_NOTE = "† This gain is flagged, for example because some runs failed to learn. verdicts.csv says why."
NO_VERDICTS = (
    "There is no verdict yet on whether any embedding helps: the target `verdicts` gives it. Under the paper's "
    "protocol, the scale of the vectors and one lucky draw can move a score by more than their meaning does."
)


def stored_verdicts(results: Results) -> pd.DataFrame | None:
    """verdicts.csv, if the study has run its verdicts."""
    lines = results.csv(VERDICTS)
    return None if lines is None or lines.empty else lines


def on_all_labels(lines: pd.DataFrame) -> pd.DataFrame:
    """The lines of whole training sets, which come before those with fewer labels."""
    return lines.drop_duplicates(["dataset", "embedding", "baseline"])


def is_pooled(lines: pd.DataFrame) -> pd.Series:
    return lines["dataset"].str.startswith("(")


def title_of(results: Results, dataset: str) -> str:
    """The title of a dataset, or of a pooled line."""
    titles = {OVERALL: "Overall", **{f"({row.task})": row.task_title for row in results.rows}}
    return titles.get(dataset) or results.manifest.rows[dataset].title


def with_interval(line: Any) -> str:
    """Such as `+1.5 (-0.2, +3.0)`."""
    if math.isnan(line.low):
        return signed(line.gain).text
    return f"{signed(line.gain).text} ({signed(line.low).text}, {signed(line.high).text})"


def _entry(line: Any, with_word: bool) -> Number:
    parts = [with_interval(line)]
    if with_word:
        parts.append(line.verdict)
    if line.flags:
        parts.append("†")
    return Number(" ".join(parts), bold=line.verdict in (HELPS, HURTS) and line.q < _MARKED_Q)


def _notes(lines: pd.DataFrame) -> list[str]:
    notes = [_WORDS_NOTE, _BOLD_NOTE]
    if (lines["metric"] == "mixed").any():
        notes.append(_OVERALL_NOTE)
    if lines["flags"].any():
        notes.append(_FLAG_NOTE)
    return notes


def _lines_against(results: Results, baseline: str) -> pd.DataFrame:
    lines = results.csv(VERDICTS)
    assert lines is not None
    return lines[lines["baseline"] == baseline]


def against_none(results: Results) -> Table:
    return _pooled(results, BASELINE)


def against_tfidf(results: Results) -> Table:
    return _pooled(results, TFIDF)


def _pooled(results: Results, baseline: str) -> Table:
    lines = on_all_labels(_lines_against(results, baseline))
    lines = lines[is_pooled(lines)]
    entries = {(line.embedding, line.dataset): _entry(line, with_word=True) for line in lines.itertuples()}
    pools = lines["dataset"].unique()
    rows: list[list[Entry]] = [
        [results.title(embedding), *(entries.get((embedding, pool), Number(NOT_RUN)) for pool in pools)]
        for embedding in lines["embedding"].unique()
    ]
    header = ["Embedding", *(title_of(results, pool) for pool in pools)]
    return Table(f"Verdicts against {_BASELINE_TITLES[baseline]}", header, rows, _notes(lines))


def by_dataset(results: Results) -> Table:
    lines = _lines_against(results, BASELINE)
    lines = lines[~is_pooled(lines)]
    embeddings = list(lines["embedding"].unique())
    rows: list[list[Entry]] = []
    for dataset, of_dataset in lines.groupby("dataset", sort=False):
        for labels, of_row in of_dataset.groupby("labels"):
            entries = {line.embedding: _entry(line, with_word=False) for line in of_row.itertuples()}
            gains = [entries.get(name, Number(NOT_RUN)) for name in embeddings]
            rows.append([title_of(results, dataset), Number(str(labels)), *gains])
    header = ["Dataset", "Labels", *results.titles(embeddings)]
    return Table("Gain over random vectors, by dataset", header, rows, _notes(lines))


def scores(results: Results) -> Table:
    """The mean score of each cell, in the verdicts' metric and in the paper's."""
    whole = [(row, records) for row, records in rows_with_records(results) if not row.labels]
    columns = list(dict.fromkeys(name for _, records in whole for name in records["embedding"]))
    rows: list[list[Entry]] = []
    for row, records in whole:
        for name in dict.fromkeys([row.metric, results.manifest.rows[row.dataset].metric]):
            metric = METRICS.create(name)
            by_run = records["predictions"].map(metric.score)
            means = by_run.groupby(records["embedding"]).mean().reindex(columns)
            rows.append([row.title, metric.title, *map(number, means)])
    note = "Where a dataset has two metrics, the verdicts use the first, which is steadier. The second is the paper's."
    return Table("Scores behind the verdicts", ["Dataset", "Metric", *results.titles(columns)], rows, [note])


def comparison(results: Results, embedding: str) -> Table:
    """The verdicts on one embedding. It has no verdicts.csv to read, because the other columns need not have run."""
    lines = verdicts(results)
    baselines = list(lines["baseline"].unique())
    records = results.records_of_all_protocols
    own = records[(records["embedding"] == embedding) & (records["variant"] == records["protocol"])]
    covered = coverage(own)["coverage_occurrences"].groupby(own["dataset"]).mean()
    rows: list[list[Entry]] = []
    for (dataset, labels), of_row in lines.groupby(["dataset", "labels"], sort=False):
        entries = {line.baseline: _entry(line, with_word=True) for line in of_row.itertuples()}
        figures = [
            Number(str(labels)),
            number(of_row["score"].iloc[0]),
            number(covered.get(dataset, math.nan), missing=""),
        ]
        rows.append([title_of(results, dataset), *figures, *(entries.get(name, NOT_RUN) for name in baselines)])
    header = ["Dataset", "Labels", "Score", "Coverage (%)", *(f"Against {_BASELINE_TITLES[one]}" for one in baselines)]
    notes = [*answer(results, lines), "Coverage is the share of token occurrences that have a vector.", *_notes(lines)]
    return Table(f"Does {results.title(embedding)} help?", header, rows, notes)


def answer(results: Results, lines: pd.DataFrame | None) -> list[str]:
    """A sentence for each baseline, from the overall lines."""
    if lines is None:
        return [NO_VERDICTS]
    overall = on_all_labels(lines[lines["dataset"] == OVERALL])
    pretrained = [name for name, column in results.manifest.columns.items() if column.pretrained]
    overall = overall[overall["embedding"].isin(pretrained)]
    sentences = []
    for baseline, against in overall.groupby("baseline", sort=False):
        clauses = [_clause(results, verdict, alike) for verdict, alike in against.groupby("verdict")]
        sentences.append(f"Overall, against {_BASELINE_TITLES[baseline]}: {'; '.join(clauses)}.")
    return sentences


def _clause(results: Results, verdict: str, lines: pd.DataFrame) -> str:
    named = ", ".join(f"{results.title(line.embedding)} at {with_interval(line)}" for line in lines.itertuples())
    openings = {HELPS: "a gain for", HURTS: "a loss for", NEGLIGIBLE: "a negligible difference for"}
    return f"{openings.get(verdict, 'undecided for')} {named}"
