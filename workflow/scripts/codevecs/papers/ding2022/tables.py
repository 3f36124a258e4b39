"""Tables 2, 3 and 4 of Ding et al. (2022)."""

from typing import Any

import pandas as pd

from codevecs.analysis.ranks import task_means
from codevecs.analysis.results import Results, task_title
from codevecs.analysis.table import NOT_RUN, Cell, Figure, Table, figure, rounded
from codevecs.metrics.metric import METRICS


def best_marks(matrix: pd.DataFrame) -> pd.DataFrame:
    """Scores that print the same are tied, and each of them is best."""
    printed = matrix.map(rounded, na_action="ignore").astype(float)
    return printed.eq(printed.max(axis=1), axis=0)


def best_shares(matrix: pd.DataFrame, task_of: pd.Series) -> pd.DataFrame:
    """The percentage of datasets on which each column is best: plain, and with each task counting equally."""
    best = best_marks(matrix.dropna(how="all"))
    shares = pd.DataFrame([best.mean(), best.groupby(task_of).mean().mean()], ["plain", "weighted"])
    return (100 * shares).where(matrix.notna().any().to_numpy()[None].repeat(2, axis=0))


def marked(scores: pd.Series, missing: str = NOT_RUN) -> list[Figure]:
    best = best_marks(scores.to_frame().T).iloc[0]
    return [figure(score, bold, missing) for score, bold in zip(scores, best, strict=True)]


def score_table(results: Results, title: str, columns: list[str], note: str, missing: str = NOT_RUN) -> Table:
    """A row for each dataset, and the average of each task that has several."""
    matrix = results.matrix(columns)
    means = task_means(matrix, results.task_of)
    rows: list[list[Cell]] = []
    summaries = set()
    for task in results.task_of.unique():
        members = [row for row in results.rows if row.task == task]
        start = [task_title(task), METRICS[members[0].metric].title]
        rows += [[*start, row.title, *marked(matrix.loc[row.dataset], missing)] for row in members]
        if len(members) > 1 and task in means.index:
            summaries.add(len(rows))
            rows.append([*start, "Avg.", *marked(means.loc[task], missing)])
    return Table(title, ["Task", "Metric", "Dataset", *map(results.title, columns)], rows, [note], frozenset(summaries))


def table3(results: Results) -> Table:
    columns = results.columns(3)
    note = "Bold is the best of a row. Ties each get full credit; the weighted row counts each task equally."
    table = score_table(results, "Table 3. Test scores of each embedding", columns, note)
    shares, size = best_shares(results.matrix(columns), results.task_of), len(table.rows)
    labels = {"plain": "Best (%)", "weighted": "Best, weighted (%)"}
    last: list[list[Cell]] = [["All", "", label, *marked(shares.loc[key])] for key, label in labels.items()]
    return Table(table.title, table.header, [*table.rows, *last], table.notes, table.summaries | {size, size + 1})


def table4(results: Results) -> Table:
    note = (
        "Bold is the best of a row. StrucTexVec-text is the path stage alone. StrucTexVec-structure is the text stage "
        "alone, on StrucTexVec's vocabulary; the paper uses Word2vec for this, whose vocabulary is smaller."
    )
    return score_table(results, "Table 4. With and without structural and textual context", results.columns(4), note)


def _stages(results: Results, name: str) -> list[dict[str, Any]]:
    """The settings of an embedding, after those of the one that it starts from."""
    settings = results.study.columns[name].settings
    return [*(_stages(results, settings["start_from"]) if "start_from" in settings else []), settings]


def table2(results: Results) -> Table:
    columns = results.study.columns
    names = [name for name, column in columns.items() if column.tables and column.method != "random"]

    def measured(key: str, form: str) -> list[Cell]:
        values = [results.embeddings[name].get(key) if name in results.embeddings else NOT_RUN for name in names]
        return [Figure("" if value is None else value if value == NOT_RUN else format(value, form)) for value in values]

    def chosen(key: str) -> list[Cell]:
        return [
            Figure(" & ".join(str(stage[key]) for stage in _stages(results, name) if key in stage)) for name in names
        ]

    rows: list[list[Cell]] = [
        ["Vocabulary", *measured("vocabulary", "d")],
        ["Epochs", *chosen("epochs")],
        ["Window", *chosen("window")],
        ["Negatives", *chosen("negative")],
        ["Dimension", *measured("dim", "d")],
        ["Name F1", *measured("held_out_f1", ".1f")],
    ]
    note = "Two values are two stages. Name F1 is the subtoken F1 of code2vec's method names on its held-out project."
    return Table("Table 2. Settings of each embedding", ["Setting", *map(results.title, names)], rows, [note])
