"""Tables 2, 3 and 4 of Ding et al. (2022)."""

from typing import Any

import pandas as pd

from codevecs.analysis.inputs import input_notes
from codevecs.analysis.ranks import task_means
from codevecs.analysis.results import Results
from codevecs.analysis.table import (
    NOT_RUN,
    SPREAD_NOTE,
    Entry,
    Number,
    Table,
    applying,
    best_marks,
    text,
    with_best_in_bold,
)
from codevecs.papers.ding2022.runs import PATH_STAGE, TEXT_STAGE
from codevecs.results.manifest import Manifest


def table2(results: Results, only_made: bool = False) -> Table:
    columns = results.manifest.columns
    names = [name for name, column in columns.items() if column.tables and column.method != "random"]
    if only_made:
        names = [name for name in names if name in results.embeddings]

    def measured(label: str, fact: str, number_format: str) -> list[Entry]:
        return [label, *(_fact_entry(results, name, fact, number_format) for name in names)]

    def chosen(label: str, setting: str) -> list[Entry]:
        return [label, *(_setting_entry(results.manifest, name, setting) for name in names)]

    rows = [
        measured("Vocabulary", "vocabulary", "d"),
        chosen("Epochs", "epochs"),
        chosen("Window", "window"),
        chosen("Negatives", "negative"),
        measured("Dimension", "dim", "d"),
        measured("Name F1", "held_out_f1", ".1f"),
    ]
    entries = [text(entry) for row in rows for entry in row[1:]]
    notes = {
        "Two values are two stages.": any(" & " in entry for entry in entries),
        "Name F1 is the subtoken F1 of code2vec's method names on its held-out project.": any(
            "held_out_f1" in record for record in results.embeddings.values()
        ),
    }
    return Table("Table 2. Settings of each embedding", ["Setting", *results.titles(names)], rows, applying(notes))


def _fact_entry(results: Results, embedding: str, fact: str, number_format: str) -> Number:
    if embedding not in results.embeddings:
        return Number(NOT_RUN)
    value = results.embeddings[embedding].get(fact)
    return Number("" if value is None else format(value, number_format))


def _setting_entry(manifest: Manifest, embedding: str, setting: str) -> Number:
    return Number(" & ".join(str(stage[setting]) for stage in _stages(manifest, embedding) if setting in stage))


def _stages(manifest: Manifest, embedding: str) -> list[dict[str, Any]]:
    """The settings of an embedding, after those of the embeddings that it starts from."""
    settings = manifest.columns[embedding].settings
    if settings.get("start_from") in manifest.columns:
        return [*_stages(manifest, settings["start_from"]), settings]
    return [settings]


def table3(results: Results) -> Table:
    columns = results.columns(3)
    note = "Bold is the best of a row. Ties each get full credit; the weighted row counts each task equally."
    table = score_table(results, "Table 3. Test scores of each embedding", columns, note)
    table = table.with_notes(input_notes(results, columns))
    matrix = results.matrix(columns)
    is_best = best_marks(matrix.dropna(how="all"))

    def percentages(label: str, shares: pd.Series) -> list[Entry]:
        # A column that never ran has no share, which is not the same as a share of zero.
        return ["All", "", label, *with_best_in_bold((100 * shares).where(matrix.notna().any()))]

    plain = percentages("Best (%)", is_best.mean())
    weighted = percentages("Best, weighted (%)", is_best.groupby(results.task_of).mean().mean())
    return table.with_summary_rows([plain, weighted])


def table4(results: Results) -> Table:
    columns = results.columns(4)
    note = "Bold is the best of a row."
    if PATH_STAGE in columns:
        note += " StrucTexVec-text is the path stage alone."
    if TEXT_STAGE in columns:
        note += (
            " StrucTexVec-structure is the text stage alone, on StrucTexVec's vocabulary; "
            "the paper uses Word2vec for this, whose vocabulary is smaller."
        )
    return score_table(results, "Table 4. With and without structural and textual context", columns, note)


def score_table(results: Results, title: str, columns: list[str], note: str) -> Table:
    """A row for each dataset, and the average of each task that has several."""
    matrix = results.matrix(columns)
    spreads = results.matrix(columns, statistic="std")
    means = task_means(matrix, results.task_of)
    rows: list[list[Entry]] = []
    summary_rows = set()
    for task in results.task_of.unique():
        datasets = [row for row in results.rows if row.task == task]
        labels = [datasets[0].task_title, datasets[0].metric_title]
        for row in datasets:
            rows.append([*labels, row.title, *with_best_in_bold(matrix.loc[row.dataset], spreads.loc[row.dataset])])
        if len(datasets) > 1 and task in means.index:
            summary_rows.add(len(rows))
            rows.append([*labels, "Avg.", *with_best_in_bold(means.loc[task])])
    header = ["Task", "Metric", "Dataset", *results.titles(columns)]
    notes = [note, SPREAD_NOTE] if spreads.notna().any(axis=None) else [note]
    return Table(title, header, rows, notes, frozenset(summary_rows), group_columns=2)
