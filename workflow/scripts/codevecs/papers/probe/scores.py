"""The scores of a study under `frozen`: a row for each run, and a table of their means."""

import pandas as pd

from codevecs.analysis.inputs import input_notes
from codevecs.analysis.resampled import rows_with_records
from codevecs.analysis.results import Results
from codevecs.analysis.scores import score_table
from codevecs.analysis.table import Entry, Number, Table, with_best_in_bold
from codevecs.metrics.ndcg import Ndcg
from codevecs.results.manifest import TFIDF

_NOTE = (
    "Bold marks a row's highest score, and not a significant difference. None is the mean of several random tables of "
    "subtokens, 128 wide. Each embedding's verdicts are against random tables of its own keys and width."
)


def _with_ndcg(records: pd.DataFrame) -> pd.DataFrame:
    """Code search is published under both MRR and nDCG@10."""
    searches = records[records["metric"] == "mrr"]
    return records.assign(ndcg=searches["predictions"].map(Ndcg().score).astype(float))


def scores(results: Results) -> pd.DataFrame:
    return score_table(_with_ndcg(results.records_of_all_protocols), ["ndcg", "dim", "features"])


def table(results: Results) -> Table:
    columns = [name for name in (*results.manifest.columns, TFIDF) if name in {run.embedding for run in results.runs}]
    rows: list[list[Entry]] = []
    for row, records in rows_with_records(results):
        means = _with_ndcg(records).groupby("embedding")[["score", "ndcg"]].mean().reindex(columns)
        labels = records["labels"].iloc[0]
        start: list[Entry] = [row.title, Number(str(labels) if labels else "")]
        rows.append([*start, row.metric_title, *with_best_in_bold(means["score"])])
        if row.metric == "mrr" and row.task == "search":
            rows.append([*start, Ndcg.title, *with_best_in_bold(means["ndcg"])])
    return Table(
        "Scores", ["Dataset", "Labels", "Metric", *results.titles(columns)], rows, [_NOTE, *input_notes(results)]
    )
