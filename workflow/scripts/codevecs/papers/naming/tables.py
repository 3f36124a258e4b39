"""Tables 2, 3, 4, 6 and 7 of the paper on method naming, and those that test its claims."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from codevecs.analysis import transfer
from codevecs.analysis.bootstrap import interval
from codevecs.analysis.evidence import INTERVAL_NOTE, describe, side
from codevecs.analysis.intervals import resampled_scores
from codevecs.papers.ding2022.tables import marked
from codevecs.analysis.results import Results
from codevecs.analysis.table import NOT_RUN, Cell, Figure, Table, figure

NEVER = "never"
_DEFINITIONS = (
    "Overlap is the share of the project's vocabulary that the embedding has. Speed-up is the number of epochs that "
    "random vectors take to their best validation loss, over the number that the embedding takes to the same loss; "
    f"it is '{NEVER}' if the embedding does not get there. Improvement is the test loss of random vectors over the "
    "embedding's. Curves and losses are averaged over the seeds first."
)
_OVERFIT = "The best validation loss over the last, on the mean curve of the seeds. 1 is no over-fitting."


def _ratio(value: float, missing: str = NOT_RUN, digits: int = 2) -> Figure:
    return Figure(missing if np.isnan(value) else f"{value:.{digits}f}")


def _pretrained(results: Results) -> list[str]:
    return [name for name in results.study.columns if name != transfer.baseline(results)]


def _grid(results: Results, names: list[str], cells: Callable[[pd.Series], list[Figure]]) -> list[list[Cell]]:
    """A row for each project, with `cells` of each embedding's measures."""
    found = transfer.measures(results)
    found = found.reindex(pd.MultiIndex.from_product([results.task_of.index, names]))
    return [
        [row.title, *(one for name in names for one in cells(found.loc[row.dataset, name]))] for row in results.rows
    ]


def table2(results: Results) -> Table:
    names, random = list(results.study.columns), transfer.baseline(results)
    matrix = results.matrix(names)
    commonest = (
        results.cells.reindex(columns=["dataset", "commonest_name_f1"]).groupby("dataset")["commonest_name_f1"].mean()
    )
    rows: list[list[Cell]] = [
        [row.title, *marked(matrix.loc[row.dataset]), figure(commonest.get(row.dataset, np.nan))]
        for row in results.rows
    ]
    rows.append(["Mean", *marked(matrix.dropna(how="all").mean(skipna=False)), figure(commonest.mean())])
    if random and matrix[random].notna().any():
        gains = transfer.relative_gains(transfer.measures(results), random).reindex(names)
        rows.append(["Relative gain (%)", *(figure(gain, missing="", sign="+") for gain in gains), ""])
    note = "The mean, over test methods, of the top name's subtoken F1, at the epoch with the best validation loss."
    header = ["Project", *map(results.title, names), "Commonest name"]
    return Table("Table 2. Rank-1 F1", header, rows, [note], frozenset(range(len(results.rows), len(rows))))


def table3(results: Results) -> Table:
    def cells(one: pd.Series) -> list[Figure]:
        unreached = NOT_RUN if np.isnan(one["improvement"]) else NEVER
        return [_ratio(one["overlap"]), _ratio(one["speedup"], unreached), _ratio(one["improvement"])]

    names = _pretrained(results)
    header = [f"{results.title(name)} {part}" for name in names for part in ("overlap", "speed-up", "improvement")]
    return Table("Table 3. Against random vectors", ["Project", *header], _grid(results, names, cells), [_DEFINITIONS])


def table4(results: Results) -> Table:
    found, names = transfer.measures(results), _pretrained(results)
    counts = found.groupby("embedding").count().reindex(names, fill_value=0)
    rows: list[list[Cell]] = []
    for name, means in transfer.embedding_means(found).reindex(names).iterrows():
        reached, compared = counts.loc[name, ["speedup", "improvement"]]
        speed = _ratio(means["speedup"], NEVER if compared else NOT_RUN), Figure(f"{reached} of {compared}")
        rows.append([results.title(name), _ratio(means["overlap"]), *speed, _ratio(means["improvement"])])
    note = "Means of Table 3. The speed-up is over the projects that have one, so it flatters an embedding with few."
    header = ["Embedding", "Overlap", "Speed-up", "Projects with a speed-up", "Improvement"]
    return Table("Table 4. Against random vectors, over all projects", header, rows, [note])


def table6(results: Results) -> Table:
    names = list(results.study.columns)
    rows = _grid(results, names, lambda one: [_ratio(one["overfit"])])
    return Table("Table 6. Over-fit factor", ["Project", *map(results.title, names)], rows, [_OVERFIT])


def table7(results: Results) -> Table:
    means = transfer.embedding_means(transfer.measures(results))["overfit"].reindex(results.study.columns)
    rows: list[list[Cell]] = [[results.title(name), _ratio(value)] for name, value in means.items()]
    return Table("Table 7. Over-fit factor, over all projects", ["Embedding", "Over-fit factor"], rows, [_OVERFIT])


def gains(results: Results) -> Table:
    names, random = _pretrained(results), transfer.baseline(results)
    rows: list[list[Cell]] = []
    for row in results.rows:
        cells = results.cells[results.cells["dataset"] == row.dataset]
        scores = resampled_scores(results, row, cells) if random in set(cells["embedding"]) else {}
        found = {
            name: pd.Series(interval(one - scores[str(random)]), ["gain", "low", "high"])
            for name, one in scores.items()
        }
        shown = [
            Figure(describe(found[name]), bool(side(found[name]))) if name in found else Figure(NOT_RUN)
            for name in names
        ]
        rows.append([row.title, *shown])
    notes = ["Bold intervals exclude zero.", INTERVAL_NOTE]
    return Table("Gain in F1 over random vectors", ["Project", *map(results.title, names)], rows, notes)


def correlations(results: Results) -> Table:
    rows: list[list[Cell]] = []
    for source, found in {"This run": transfer.measures(results), "Published": transfer.published_measures()}.items():
        for benefit, title in transfer.BENEFITS.items():
            *values, points = transfer.correlations(found, benefit)
            rows.append([source, title, *(_ratio(value, "n/a") for value in values), Figure(f"{points:.0f}")])
    note = (
        "Pearson's r. Within projects, each project's means are subtracted first: only that column says whether an "
        "embedding with more overlap serves the same project better. The published rows are computed from the "
        "paper's Tables 3 and 6. With under three points, or none that differ, there is no r."
    )
    header = ["Source", "Overlap against", "All points", "Between projects", "Within projects", "Points"]
    return Table("Does more overlap bring more benefit?", header, rows, [note])


def stability(results: Results) -> Table:
    means = transfer.embedding_means(transfer.measures(results)).reindex(results.study.columns)
    missing = NOT_RUN if len(results.study.seeds) > 1 else "one seed"
    rows: list[list[Cell]] = [
        [
            results.title(name),
            _ratio(one["f1_sd"], missing),
            *(_ratio(one[key], missing, 3) for key in ("loss_sd", "curve_sd")),
        ]
        for name, one in means.iterrows()
    ]
    note = (
        "Standard deviations across seeds, averaged over the projects and, for the validation loss, over the epochs. "
        "Lower is steadier. With few seeds these are rough."
    )
    return Table("Spread across seeds", ["Embedding", "F1", "Test loss", "Validation loss"], rows, [note])


def language_models(results: Results) -> Table:
    rows: list[list[Cell]] = [
        [
            results.title(name),
            *(Figure(str(count)) for count in (one["tokens"], one["vocabulary"], len(one["losses"]))),
            *map(figure, (one["perplexity"], one["unigram_perplexity"])),
        ]
        for name, one in results.embeddings.items()
        if "perplexity" in one
    ]
    note = "Perplexity is on the 5% of each corpus that is held out. The count of tokens leaves out WikiText's <unk>."
    header = ["Embedding", "Tokens", "Vocabulary", "Epochs", "Perplexity", "Unigram perplexity"]
    return Table("The language models", header, rows, [note])
