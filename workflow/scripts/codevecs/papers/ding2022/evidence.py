"""The tables that let a reader judge Tables 3 to 5."""

import numpy as np
import pandas as pd

from codevecs.analysis.gains import as_intervals, gains_over, interval_entry, interval_note
from codevecs.analysis.ranks import Wilcoxon, against, friedman, task_means
from codevecs.analysis.results import Results
from codevecs.analysis.scores import with_auc_and_mcc
from codevecs.analysis.stored import metric_of
from codevecs.analysis.table import NOT_RUN, Entry, Number, Table, applying, number, signed
from codevecs.papers.ding2022.runs import DEFECTS, TRIVIAL
from codevecs.results.manifest import BASELINE, TFIDF

ALL_DATASETS = "All datasets"
# The table of variants averages a variant's datasets if it has more than this many.
_MOST_DATASETS_LISTED = 2


def gains(results: Results) -> Table:
    intervals = as_intervals(gains_over(results))
    columns = results.pretrained
    rows: list[list[Entry]] = [
        [row.title, *(interval_entry(intervals.get((row.dataset, name))) for name in columns)] for row in results.rows
    ]
    return Table("Gain over no embedding", ["Dataset", *results.titles(columns)], rows, [interval_note(rows)])


def dataset_blocks(matrix: pd.DataFrame, task_of: pd.Series) -> dict[str, pd.DataFrame]:
    """The defect datasets are over half of all, and use vectors in another way, so they are also tested apart."""
    is_defects = task_of == DEFECTS
    return {ALL_DATASETS: matrix, "Neural datasets": matrix[~is_defects], "Defect datasets": matrix[is_defects]}


def ranked_blocks(matrix: pd.DataFrame, task_of: pd.Series) -> dict[str, pd.DataFrame]:
    return dataset_blocks(matrix, task_of) | {"Task means": task_means(matrix, task_of)}


def ranks(results: Results) -> Table:
    columns = [*results.that_ran([BASELINE]), *results.pretrained]
    rows: list[list[Entry]] = []
    notes = ["Wilcoxon's signed-rank test against no embedding is exact, with Holm's correction along each row."]
    for label, block in ranked_blocks(results.matrix(columns), results.task_of).items():
        if ranked := friedman(block):
            rows.append([label, "Mean rank", *(Number(f"{ranked.ranks.get(name, np.nan):.2f}") for name in columns)])
            notes.append(
                f"{label}: Friedman chi-squared {ranked.chi2:.2f}, p {ranked.p:.2g}; "
                f"Nemenyi's critical difference {ranked.critical_difference:.2f}."
            )
        if BASELINE in block and (tests := against(block, BASELINE)):
            rows += _wilcoxon_rows(label, [tests.get(name) for name in columns])
    notes.append("Releases of one project are not independent, so these tests are descriptive.")
    return Table(
        "Ranks and tests across datasets", ["Over", "Statistic", *results.titles(columns)], rows, notes, group_columns=1
    )


def _wilcoxon_rows(label: str, tests: list[Wilcoxon | None]) -> list[list[Entry]]:
    counts = [Number(test.wins_ties_losses if test else "") for test in tests]
    p_values: list[Entry] = [Number(f"{test.holm_p:.2g}") if test else "" for test in tests]
    return [[label, "Wins/ties/losses", *counts], [label, "Holm p", *p_values]]


def controls(results: Results) -> Table:
    in_no_table = [name for name, column in results.manifest.columns.items() if not column.tables]
    baseline = results.that_ran([BASELINE])
    others = results.that_ran([*in_no_table, *results.manifest.controls])
    rows: list[list[Entry]] = []
    for row in results.rows:
        records = with_auc_and_mcc(results.records_of(row))
        means = records.groupby("embedding")[["score", "auc", "mcc"]].mean()
        shown = {"score": row.metric_title}
        # A constant answer can score well on such a metric, so two that it cannot score on stand beside it.
        if means["auc"].notna().any() and metric_of(row).rewards_positives:
            shown |= {"auc": "AUC", "mcc": "MCC"}
        for key, metric_title in shown.items():
            scores = means[key]
            values = [*scores.reindex(baseline), scores.reindex(results.pretrained).mean(), *scores.reindex(others)]
            rows.append([row.title, metric_title, *(number(value, missing="") for value in values)])
    header = ["Dataset", "Metric", *results.titles(baseline), "Pre-trained mean", *results.titles(others)]
    notes = {
        "Trivial is the best constant answer.": TRIVIAL in others,
        "TF-IDF feeds a linear model or, for comments, retrieves the nearest method's.": TFIDF in others,
        "Ids only reads nothing of the code.": "control_ids" in others,
        "Empty blocks reads nothing else of the code.": "control_empty_blocks" in others,
        "AUC and MCC are times 100.": any(row[1] == "MCC" for row in rows),
    }
    return Table("Controls", header, rows, applying(notes))


def variants(results: Results) -> Table:
    varied = results.records[results.records["variant"] != ""]
    columns = [name for name in results.manifest.columns if name in set(varied["embedding"])]
    rows = [row for variant in varied["variant"].unique() for row in _variant_rows(results, variant, columns)]
    splits_anew = any(
        not row.shares_examples for row in results.manifest.rows.values() if row.variant in set(varied["variant"])
    )
    notes = {
        "In brackets is the change from the score under the study's own settings.": True,
        "A stricter split has other training and test sets.": splits_anew,
    }
    header = ["Variant", "Task", "Dataset", *results.titles(columns)]
    return Table("Other settings", header, rows, applying(notes), group_columns=2)


def _variant_rows(results: Results, variant: str, columns: list[str]) -> list[list[Entry]]:
    scores = results.matrix(columns, variant).dropna(how="all")
    changes = scores - results.matrix(columns).loc[scores.index]
    datasets = [results.manifest.rows[name] for name in scores.index]
    if len(datasets) > _MOST_DATASETS_LISTED:
        entries = map(_score_with_change, scores.mean(), changes.mean())
        return [[variant, datasets[0].task_title, f"Mean of {len(datasets)}", *entries]]
    return [
        [variant, row.task_title, row.title, *map(_score_with_change, scores.loc[row.name], changes.loc[row.name])]
        for row in datasets
    ]


def _score_with_change(score: float, change: float) -> Number:
    if np.isnan(change):
        return number(score, missing="")
    return Number(f"{number(score).text} ({signed(change).text})")


def leakage(results: Results) -> Table:
    note = (
        "A program was met if one with the same tokens is in the training set, or if its tokens stand whole in the "
        "corpus. A pair counts if either program was met. What imported models were trained on is unknown."
    )
    header = ["Dataset", "Test examples", "In training (%)", "In the corpus (%)"]
    return Table("Leakage", header, _leakage_rows(results), [note])


def _leakage_rows(results: Results) -> list[list[Entry]]:
    measured = results.csv("leakage.csv")
    if measured is None:
        return [[row.title, Number(NOT_RUN), Number(NOT_RUN), Number(NOT_RUN)] for row in results.rows]
    rows: list[list[Entry]] = []
    for line in measured[measured["dataset"].isin(results.manifest.rows)].itertuples():
        row = results.manifest.rows[line.dataset]
        title = f"{row.title} ({row.variant})" if row.variant else row.title
        rows.append([title, Number(str(line.n_test)), number(line.in_training), number(line.in_corpus)])
    return rows
