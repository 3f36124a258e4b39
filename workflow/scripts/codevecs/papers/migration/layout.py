"""What a folder's tables say about its rows and columns: their titles, their order, and which of them never ran.

A title is paired with a name by the numbers that were printed under it, and by its place among the other titles.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any, NamedTuple

from codevecs.papers.migration.matching import match, merge_orders, spelt_alike
from codevecs.papers.migration.printed import PrintedTable
from codevecs.papers.migration.runs import FoundRun, group_runs
from codevecs.results.manifest import CONTROL

# A printed score is within half of its last digit of the true one. scores.csv is itself rounded a little.
_TOLERANCE = 0.0501
_SUMMARY_LABELS = ("Avg.", "Best (%)", "Best, weighted (%)", "Mean", "Relative gain (%)")


class ScoreRow(NamedTuple):
    title: str
    # The titles of its task and metric, where the table has them.
    task_title: str
    metric_title: str
    # A score for each column, or None where the table has none.
    scores: list[float | None]


class ScoreGrid(NamedTuple):
    """The part of a table that holds test scores."""

    column_titles: list[str]
    rows: list[ScoreRow]


def _number(entry: str) -> float | None:
    return float(entry) if re.fullmatch(r"[0-9]+([.][0-9]+)?", entry) else None


def task_grid(table: PrintedTable) -> ScoreGrid:
    """Table 3 or 4 of Ding et al."""
    rows = [ScoreRow(title, task, metric, list(map(_number, scores))) for task, metric, title, *scores in table.rows]
    return ScoreGrid(table.header[3:], [row for row in rows if row.title not in _SUMMARY_LABELS])


def project_grid(table: PrintedTable) -> ScoreGrid:
    """Table 2 of the paper on method naming. Its last column is no embedding."""
    rows = [ScoreRow(title, "", "", list(map(_number, scores[:-1]))) for title, *scores in table.rows]
    return ScoreGrid(table.header[1:-1], [row for row in rows if row.title not in _SUMMARY_LABELS])


def controls_grid(table: PrintedTable, control_titles: Sequence[str]) -> ScoreGrid:
    """The embeddings in the table of controls."""
    left_out = ["Dataset", "Metric", "Pre-trained mean", *control_titles]
    kept = [position for position, title in enumerate(table.header) if title not in left_out]
    rows = [
        ScoreRow(row[0], "", row[1], [_number(row[position]) for position in kept])
        for row in table.rows
        if row[1] not in ("AUC", "MCC")
    ]
    return ScoreGrid([table.header[position] for position in kept], rows)


@dataclass
class Titles:
    """The titles of either the datasets or the columns, as they are learnt from one table after another."""

    # All the names that the folder has a result for, and those whose order scores.csv gives.
    names: list[str]
    order: list[str]
    known: dict[str, str] = field(default_factory=dict)
    # Those that a table shows and that have no result. Their names are lost, so they are named by their titles.
    never_ran: list[str] = field(default_factory=list)

    def identify(self, titles: Sequence[str], fits: Callable[[int, str], bool], blank: Sequence[bool]) -> list[str]:
        """The name of each title of one table, or "" where it cannot be told.

        `fits` says whether the numbers printed for the title at a position can be a name's, and `blank` which titles
        have no numbers.
        """
        candidates = []
        for position, title in enumerate(titles):
            free = [name for name in self.names if self.known.get(name, title) == title]
            fitting = [] if blank[position] else [name for name in free if fits(position, name)]
            alike = [name for name in fitting or free if name in self.known or spelt_alike(title, name)]
            candidates.append(alike or fitting)
        found = []
        for title, name, is_blank in zip(titles, match(candidates, self.order), blank, strict=True):
            if name is None and is_blank and title not in self.names:
                name = title
                self.never_ran = list(dict.fromkeys([*self.never_ran, name]))
            if name is not None:
                self.known[name] = title
            found.append(name or "")
        return found


class Layout:
    def __init__(self, runs: list[FoundRun], embeddings: Mapping[str, dict[str, Any]], task_titles: Mapping[str, str]):
        """`embeddings` are the embeddings' records, and `task_titles` has the title of each dataset's task."""
        self._embeddings = embeddings
        self._task_titles = task_titles
        runs = [run for run in runs if not run.embedding.startswith(CONTROL)]
        unvaried = [run for run in runs if not run.variant]
        cells = group_runs(unvaried, lambda run: (run.dataset, run.embedding))
        self._means = {cell: _possible_means(seeds) for cell, seeds in cells.items()}
        listed_rows = group_runs((run for run in unvaried if run.listed), lambda run: run.dataset)
        column_order = merge_orders([run.embedding for run in row] for row in listed_rows.values())
        self.datasets = Titles(list(task_titles), list(listed_rows))
        self.columns = Titles(list(dict.fromkeys([*(run.embedding for run in runs), *embeddings])), column_order)
        # The names that each table shows, in its order, by the table's name. An unidentified one is "".
        self.rows_in: dict[str, list[str]] = {}
        self.columns_in: dict[str, list[str]] = {}

    def read_scores(self, table_name: str, grid: ScoreGrid) -> None:
        datasets = self._identify_rows(grid)
        # A row that could not be identified may be any dataset.
        possible_datasets = [[dataset] if dataset else self.datasets.names for dataset in datasets]

        def fits(position: int, column: str) -> bool:
            return all(
                self._can_be(row.scores[position], possible, [column])
                for row, possible in zip(grid.rows, possible_datasets, strict=True)
            )

        positions = range(len(grid.column_titles))
        blank = [all(row.scores[position] is None for row in grid.rows) for position in positions]
        self.rows_in[table_name] = datasets
        self.columns_in[table_name] = self.columns.identify(grid.column_titles, fits, blank)

    def _identify_rows(self, grid: ScoreGrid) -> list[str]:
        def fits(position: int, dataset: str) -> bool:
            row = grid.rows[position]
            is_same_task = row.task_title in ("", self._task_titles[dataset])
            return is_same_task and all(self._can_be(score, [dataset], self.columns.names) for score in row.scores)

        blank = [all(score is None for score in row.scores) for row in grid.rows]
        return self.datasets.identify([row.title for row in grid.rows], fits, blank)

    def _can_be(self, printed: float | None, datasets: Sequence[str], columns: Sequence[str]) -> bool:
        """Whether a printed score can be that of one of these datasets with one of these columns."""
        if printed is None:
            return True
        means = (mean for dataset in datasets for column in columns for mean in self._means.get((dataset, column), []))
        return any(abs(mean - printed) <= _TOLERANCE for mean in means)

    def read_settings(self, table_name: str, table: PrintedTable) -> None:
        """Table 2 of Ding et al., whose columns are told apart by the sizes of their embeddings."""
        printed = {label: entries for label, *entries in table.rows}
        sizes = list(zip(map(_number, printed["Vocabulary"]), map(_number, printed["Dimension"]), strict=True))

        def fits(position: int, column: str) -> bool:
            record = self._embeddings.get(column, {})
            return sizes[position] == (record.get("vocabulary"), record.get("dim"))

        blank = [vocabulary is None for vocabulary, _ in sizes]
        self.columns_in[table_name] = self.columns.identify(table.header[1:], fits, blank)


def _possible_means(seeds: list[FoundRun]) -> list[float]:
    """A table printed a cell's mean over the seeds of its config, which may be fewer than those in the folder."""
    recorded = [run.record["score"] for run in seeds if "score" in run.record]
    listed = [run.listed["score"] for run in seeds if run.listed]
    return [fmean(scores) for scores in (recorded, listed) if scores]
