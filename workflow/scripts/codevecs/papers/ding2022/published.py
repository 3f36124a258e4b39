"""This run beside the scores that Ding et al. printed."""

import pandas as pd

from codevecs.analysis.caveats import task_departures
from codevecs.analysis.results import Results
from codevecs.analysis.table import NOT_RUN, Cell, Figure, Table, figure
from codevecs.io.home import HOME


def published_scores() -> pd.DataFrame:
    return pd.read_csv(HOME / "config" / "published" / "ding-2022.csv", index_col="dataset")


def rank_agreement(ours: pd.Series, theirs: pd.Series) -> Figure:
    """Spearman's correlation over the columns that both have."""
    both = pd.concat([ours, theirs], axis=1).dropna()
    enough = len(both) > 2 and both.nunique().min() > 1
    return Figure(f"{both.corr(method='spearman').iloc[0, 1]:.2f}" if enough else "")


def published(results: Results) -> Table:
    theirs, notes = published_scores(), results.study.notes
    columns = [name for name in theirs if name in set(results.cells["embedding"])]
    ours = results.matrix(columns)

    def cell(our: float, their: float) -> Figure:
        texts = figure(our).text, figure(their).text, figure(our - their, sign="+").text
        return Figure(NOT_RUN if pd.isna(our) else "{} / {} ({})".format(*texts))

    rows: list[list[Cell]] = []
    numbers: dict[str, str] = {}
    for row in (row for row in results.rows if row.dataset in theirs.index):
        pair = ours.loc[row.dataset], theirs.loc[row.dataset, columns]
        caveats = [notes[key] for key in dict.fromkeys(("study", row.task, row.dataset)) if key in notes]
        if changed := task_departures(row):
            caveats.append(f"Other settings for {row.task}: {', '.join(one.split()[0] for one in changed)}.")
        marks = [numbers.setdefault(caveat, str(len(numbers) + 1)) for caveat in caveats]
        comparable = f"no ({', '.join(marks)})" if marks else "yes"
        rows.append([row.title, comparable, rank_agreement(*pair), *map(cell, *pair)])
    header = ["Dataset", "Comparable", "Rank agreement", *map(results.title, columns)]
    note = "Each cell is ours / Ding et al.'s (the difference). Rank agreement is Spearman's correlation along the row."
    return Table("Against the paper", header, rows, [note, *(f"({mark}) {text}" for text, mark in numbers.items())])
