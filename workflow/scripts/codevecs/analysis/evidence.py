"""The tables that let a reader judge Tables 3 to 5."""

import numpy as np
import pandas as pd

from codevecs.analysis.bootstrap import MIN_UNITS
from codevecs.analysis.ranks import against, blocks, friedman
from codevecs.analysis.results import BASELINE, CONTROL_TITLES, Results, task_title
from codevecs.analysis.scores import scores
from codevecs.analysis.table import NOT_RUN, Cell, Figure, Table, figure
from codevecs.metrics.metric import METRICS

INTERVAL_NOTE = (
    "Intervals are 95% paired bootstrap intervals. They cover the choice of test examples, not the seed or the "
    "training set, and are not corrected for their number: about 1 in 20 excludes zero by chance. "
    f"A test set of under {MIN_UNITS} files, authors or programs has too few for one."
)


def describe(gain: pd.Series) -> str:
    middle, low, high = (figure(gain[key], sign="+").text for key in ("gain", "low", "high"))
    return f"{middle} (too few)" if np.isnan(gain["low"]) else f"{middle} ({low}, {high})"


def side(gain: pd.Series) -> int:
    return int(gain["low"] > 0) - int(gain["high"] < 0)


def gains(results: Results) -> Table:
    found, columns = results.gains(), results.pretrained

    def cell(key: tuple[str, str]) -> Figure:
        return Figure(describe(found.loc[key]), bool(side(found.loc[key]))) if key in found.index else Figure(NOT_RUN)

    rows: list[list[Cell]] = [[row.title, *(cell((row.dataset, name)) for name in columns)] for row in results.rows]
    notes = ["Bold intervals exclude zero.", INTERVAL_NOTE]
    return Table("Gain over no embedding", ["Dataset", *map(results.title, columns)], rows, notes)


def ranks(results: Results) -> Table:
    columns = [BASELINE] * (BASELINE in set(results.cells["embedding"])) + results.pretrained
    rows: list[list[Cell]] = []
    notes = ["Wilcoxon's signed-rank test against no embedding is exact, with Holm's correction along each row."]
    for label, block in blocks(results.matrix(columns), results.task_of).items():
        if ranked := friedman(block):
            rows.append([label, "Mean rank", *(Figure(f"{ranked.ranks.get(name, np.nan):.2f}") for name in columns)])
            notes.append(
                f"{label}: Friedman chi-squared {ranked.chi2:.2f}, p {ranked.p:.2g}; "
                f"Nemenyi's critical difference {ranked.critical_difference:.2f}."
            )
        if tests := against(block, BASELINE) if BASELINE in block else {}:
            found = [tests.get(name) for name in columns]
            rows.append([label, "Wins/ties/losses", *(Figure(one.record if one else "") for one in found)])
            rows.append([label, "Holm p", *(Figure(f"{one.holm:.2g}", bool(one.side)) if one else "" for one in found)])
    notes.append("Releases of one project are not independent, so these tests are descriptive.")
    return Table("Ranks and tests across datasets", ["Over", "Statistic", *map(results.title, columns)], rows, notes)


def controls(results: Results) -> Table:
    every = scores(results).query("variant == ''")
    ran = set(every["embedding"])
    others = [name for name, column in results.study.columns.items() if not column.tables]
    before, after = [BASELINE] * (BASELINE in ran), [name for name in (*others, *CONTROL_TITLES) if name in ran]
    rows: list[list[Cell]] = []
    for row in results.rows:
        means = every[every["dataset"] == row.dataset].groupby("embedding")[["score", "auc", "mcc"]].mean()
        for key, metric in {"score": METRICS[row.metric].title, "auc": "AUC", "mcc": "MCC"}.items():
            if key == "score" or (METRICS[row.metric].title == "F1" and means[key].notna().any()):
                pretrained = means[key].reindex(results.pretrained).mean()
                values = [*means[key].reindex(before), pretrained, *means[key].reindex(after)]
                rows.append([row.title, metric, *(figure(value, missing="") for value in values)])
    header = ["Dataset", "Metric", *map(results.title, before), "Pre-trained mean", *map(results.title, after)]
    note = (
        "Trivial is the best constant answer. TF-IDF feeds a linear model or, for comments, retrieves the nearest "
        "method's. Ids only and Empty blocks read nothing else of the code. AUC and MCC are times 100."
    )
    return Table("Controls", header, rows, [note])


def variants(results: Results) -> Table:
    changed = results.cells[results.cells["variant"] != ""]
    columns = [name for name in results.study.columns if name in set(changed["embedding"])]
    base = results.matrix(columns)
    rows: list[list[Cell]] = []
    for variant in changed["variant"].unique():
        matrix = results.matrix(columns, variant).dropna(how="all")
        change, titles = matrix - base.loc[matrix.index], [results.study.rows[name].title for name in matrix.index]
        if len(matrix) > 2:
            matrix, change, titles = matrix.mean().to_frame().T, change.mean().to_frame().T, [f"Mean of {len(matrix)}"]
        task = task_title(results.task_of[changed.loc[changed["variant"] == variant, "dataset"].iloc[0]])
        for title, values, changes in zip(titles, matrix.to_numpy(), change.to_numpy(), strict=True):
            rows.append([variant, task, title, *map(with_change, values, changes)])
    note = "In brackets is the change from Table 3's cell. A stricter split has other training and test sets."
    return Table("Other settings", ["Variant", "Task", "Dataset", *map(results.title, columns)], rows, [note])


def with_change(value: float, change: float) -> Figure:
    text = figure(value, missing="").text
    return Figure(text if np.isnan(change) else f"{text} ({figure(change, sign='+').text})")


def leakage(results: Results) -> Table:
    rows: list[list[Cell]] = []
    for one in results.csv("leakage").itertuples():
        row = results.study.rows[one.dataset]
        title = f"{row.title} ({row.variant})" if row.variant else row.title
        rows.append([title, Figure(str(one.n_test)), figure(one.in_training), figure(one.in_corpus)])
    note = (
        "A program was met if one with the same tokens is in the training set, or if its tokens stand whole in the "
        "corpus. A pair counts if either program was met. What imported models were trained on is unknown."
    )
    return Table("Leakage", ["Dataset", "Test examples", "In training (%)", "In the corpus (%)"], rows, [note])
