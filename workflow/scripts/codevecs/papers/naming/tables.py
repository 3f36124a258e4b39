"""Tables 2, 3, 4, 6 and 7 of the paper on method naming, and those that test its claims."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from codevecs.analysis.gains import interval_entry, interval_note
from codevecs.analysis.inputs import input_notes
from codevecs.analysis.results import Results
from codevecs.analysis.table import NOT_RUN, Entry, Number, Table, number, signed, with_best_in_bold
from codevecs.papers.naming import transfer

NEVER = "never"
_DEFINITIONS = (
    "Overlap is the share of the project's vocabulary that the embedding has. Speed-up is the number of epochs that "
    "random vectors take to their best validation loss, over the number that the embedding takes to the same loss; "
    f"it is '{NEVER}' if the embedding does not get there. Improvement is the test loss of random vectors over the "
    "embedding's. Curves and losses are averaged over the seeds first."
)
_OVERFIT = "The best validation loss over the last, on the mean curve of the seeds. 1 is no over-fitting."


def _decimal(value: float, missing: str = NOT_RUN, digits: int = 2) -> Number:
    return Number(missing if np.isnan(value) else f"{value:.{digits}f}")


def _besides_baseline(results: Results) -> list[str]:
    return [name for name in results.manifest.columns if name != transfer.baseline(results)]


def _project_rows(
    results: Results, embeddings: list[str], entries_of: Callable[[pd.Series], list[Number]]
) -> list[list[Entry]]:
    """A row for each project. `entries_of` turns the measures of one embedding into its entries."""
    every_cell = pd.MultiIndex.from_product([results.task_of.index, embeddings])
    measures = transfer.measures(results).reindex(every_cell)
    rows = []
    for project in results.rows:
        row: list[Entry] = [project.title]
        for name in embeddings:
            row += entries_of(measures.loc[project.dataset, name])
        rows.append(row)
    return rows


def table2(results: Results) -> Table:
    names = list(results.manifest.columns)
    matrix = results.matrix(names)
    records = results.records.reindex(columns=["dataset", "commonest_name_f1"])
    commonest = records.groupby("dataset")["commonest_name_f1"].mean()
    rows: list[list[Entry]] = [
        [row.title, *with_best_in_bold(matrix.loc[row.dataset]), number(commonest.get(row.dataset, np.nan))]
        for row in results.rows
    ]
    means = matrix.dropna(how="all").mean(skipna=False)
    summary_rows: list[list[Entry]] = [["Mean", *with_best_in_bold(means), number(commonest.mean())]]
    random = transfer.baseline(results)
    if random is not None and matrix[random].notna().any():
        relative_gains = transfer.relative_gains(transfer.measures(results), random).reindex(names)
        summary_rows.append(["Relative gain (%)", *(signed(gain, missing="") for gain in relative_gains), ""])
    note = "The mean, over test methods, of the top name's subtoken F1, at the epoch with the best validation loss."
    header = ["Project", *results.titles(names), "Commonest name"]
    return Table("Table 2. Rank-1 F1", header, rows, [note, *input_notes(results)]).with_summary_rows(summary_rows)


def table3(results: Results) -> Table:
    def entries_of(measures: pd.Series) -> list[Number]:
        was_compared = not np.isnan(measures["improvement"])
        speedup = _decimal(measures["speedup"], missing=NEVER if was_compared else NOT_RUN)
        return [_decimal(measures["overlap"]), speedup, _decimal(measures["improvement"])]

    names = _besides_baseline(results)
    header = [f"{title} {part}" for title in results.titles(names) for part in ("overlap", "speed-up", "improvement")]
    rows = _project_rows(results, names, entries_of)
    return Table("Table 3. Against random vectors", ["Project", *header], rows, [_DEFINITIONS])


def table4(results: Results) -> Table:
    measures = transfer.measures(results)
    names = _besides_baseline(results)
    project_counts = measures.groupby("embedding").count().reindex(names, fill_value=0)
    rows: list[list[Entry]] = []
    for name, means in transfer.embedding_means(measures).reindex(names).iterrows():
        reached = project_counts.at[name, "speedup"]
        compared = project_counts.at[name, "improvement"]
        rows.append(
            [
                results.title(name),
                _decimal(means["overlap"]),
                _decimal(means["speedup"], missing=NEVER if compared else NOT_RUN),
                Number(f"{reached} of {compared}" if compared else NOT_RUN),
                _decimal(means["improvement"]),
            ]
        )
    note = "Means of Table 3. The speed-up is over the projects that have one, so it flatters an embedding with few."
    header = ["Embedding", "Overlap", "Speed-up", "Projects with a speed-up", "Improvement"]
    return Table("Table 4. Against random vectors, over all projects", header, rows, [note])


def table6(results: Results) -> Table:
    names = list(results.manifest.columns)
    rows = _project_rows(results, names, lambda measures: [_decimal(measures["overfit"])])
    return Table("Table 6. Over-fit factor", ["Project", *results.titles(names)], rows, [_OVERFIT])


def _means_of_every_column(results: Results) -> pd.DataFrame:
    return transfer.embedding_means(transfer.measures(results)).reindex(list(results.manifest.columns))


def table7(results: Results) -> Table:
    factors = _means_of_every_column(results)["overfit"]
    rows: list[list[Entry]] = [[results.title(name), _decimal(factor)] for name, factor in factors.items()]
    return Table("Table 7. Over-fit factor, over all projects", ["Embedding", "Over-fit factor"], rows, [_OVERFIT])


def gains(results: Results) -> Table:
    names = _besides_baseline(results)
    intervals = transfer.f1_gains(results)
    rows: list[list[Entry]] = [
        [row.title, *(interval_entry(intervals.get((row.dataset, name))) for name in names)] for row in results.rows
    ]
    header = ["Project", *results.titles(names)]
    return Table("Gain in F1 over random vectors", header, rows, [interval_note(rows)])


def correlations(results: Results) -> Table:
    sources = {"This run": transfer.measures(results), "Published": transfer.published_measures()}
    rows: list[list[Entry]] = []
    for source, measures in sources.items():
        for benefit, title in transfer.BENEFITS.items():
            r = transfer.correlations(measures, benefit)
            entries = [_decimal(value, missing="n/a") for value in (r.overall, r.between_projects, r.within_projects)]
            rows.append([source, title, *entries, Number(str(r.points))])
    note = (
        "Pearson's r. Within projects, each project's means are subtracted first: only that column says whether an "
        "embedding with more overlap serves the same project better. The published rows are computed from the "
        "paper's Tables 3 and 6. With under three points, or none that differ, there is no r."
    )
    header = ["Source", "Overlap against", "All points", "Between projects", "Within projects", "Points"]
    return Table("Does more overlap bring more benefit?", header, rows, [note])


def stability(results: Results) -> Table:
    missing = NOT_RUN if len(results.manifest.seeds) > 1 else "one seed"
    rows: list[list[Entry]] = [
        [
            results.title(name),
            _decimal(means["f1_sd"], missing),
            _decimal(means["loss_sd"], missing, digits=3),
            _decimal(means["curve_sd"], missing, digits=3),
        ]
        for name, means in _means_of_every_column(results).iterrows()
    ]
    note = (
        "Standard deviations across seeds, averaged over the projects and, for the validation loss, over the epochs. "
        "Lower is steadier. With few seeds these are rough."
    )
    return Table("Spread across seeds", ["Embedding", "F1", "Test loss", "Validation loss"], rows, [note])


def language_models(results: Results) -> Table:
    rows: list[list[Entry]] = [
        [
            results.title(name),
            Number(str(record["tokens"])),
            Number(str(record["vocabulary"])),
            Number(str(len(record["losses"]))),
            number(record["perplexity"]),
            number(record["unigram_perplexity"]),
        ]
        for name, record in results.embeddings.items()
        if "unigram_perplexity" in record
    ]
    note = "Perplexity is on the 5% of each corpus that is held out. The count of tokens leaves out WikiText's <unk>."
    header = ["Embedding", "Tokens", "Vocabulary", "Epochs", "Perplexity", "Unigram perplexity"]
    return Table("The language models", header, rows, [note])
