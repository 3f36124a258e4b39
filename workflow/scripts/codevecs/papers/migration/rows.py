"""The rows of the manifest."""

from collections.abc import Mapping

from codevecs.metrics.metric import METRICS
from codevecs.papers.migration.layout import Layout, ScoreGrid
from codevecs.papers.migration.matching import merge_orders
from codevecs.papers.migration.printed import PrintedNotes
from codevecs.papers.migration.runs import FoundRun, group_runs
from codevecs.papers.migration.settings import agreed_settings
from codevecs.results.manifest import CONTROL, ORIGINAL, RowEntry
from codevecs.tasks.task import TASKS, Task


def rows_of_runs(runs: list[FoundRun]) -> dict[str, RowEntry]:
    """A row for each dataset and variant whose task is known, with its name for its title."""
    runs_by_row = group_runs((run for run in runs if run.record or run.listed), lambda run: run.row)
    rows = {name: _row_entry(row_runs) for name, row_runs in runs_by_row.items()}
    for variant in [row for row in rows.values() if row.variant]:
        if variant.dataset not in rows:
            # Only the variant was run. It still needs a row to be set against.
            unknown = {"variant": "", "protocol": ORIGINAL, "settings": {}, "departures": [], "embeddings": []}
            rows[variant.dataset] = variant.model_copy(update=unknown)
        base = rows[variant.dataset].settings
        variant.changes = [name for name, value in variant.settings.items() if base.get(name, value) != value]
        variant.shares_examples = _examples(runs_by_row[variant.name]) == _examples(
            runs_by_row.get(variant.dataset, [])
        )
    return rows


def _examples(runs: list[FoundRun]) -> set[str | None]:
    return {run.input_hash("examples") for run in runs if run.record}


def _row_entry(runs: list[FoundRun]) -> RowEntry:
    first = next((run for run in runs if run.record), runs[0])
    facts = first.record or first.listed
    task = facts["task"]
    # A control does not use the task's settings, and its record has none.
    trained = [run for run in runs if not run.embedding.startswith(CONTROL)]
    agreed = agreed_settings(TASKS, task, [run.record["settings"] for run in trained if run.record])
    return RowEntry(
        dataset=first.dataset,
        variant=first.variant,
        protocol=facts.get("protocol", ORIGINAL),
        title=first.dataset,
        task=task,
        task_title=TASKS.find(task).title if TASKS.has(task) else task,
        metric=facts["metric"],
        metric_title=METRICS.find(facts["metric"], place=first.path).title,
        settings=agreed.settings,
        departures=agreed.departures,
        embeddings=list(dict.fromkeys(run.embedding for run in trained if run.record)),
    )


def skipped_rows(
    layout: Layout, table_name: str, grid: ScoreGrid, notes: PrintedNotes, default_task: str
) -> dict[str, RowEntry]:
    """A row for each dataset that this table shows and that has no run."""
    tasks = {task.title: name for name, task in TASKS.built_in().items()}
    rows = {}
    for name, printed in zip(layout.rows_in[table_name], grid.rows, strict=True):
        if name in layout.datasets.never_ran:
            task = tasks.get(printed.task_title, default_task)
            rows[name] = RowEntry(
                dataset=name,
                title=printed.title,
                task=task,
                task_title=printed.task_title,
                metric=TASKS.find(task).metric,
                metric_title=printed.metric_title,
                settings={},
                departures=notes.departures_of(task),
                embeddings=[],
            )
    return rows


def titled_and_ordered(rows: Mapping[str, RowEntry], layout: Layout) -> dict[str, RowEntry]:
    """The datasets by task, each task's in the config's order, and then the variants."""
    order = merge_orders([layout.datasets.order, *layout.rows_in.values()])
    names = [name for name in dict.fromkeys([*order, *rows]) if name in rows]
    datasets = sorted((name for name in names if not rows[name].variant), key=lambda name: _task_order(rows[name]))
    variants = [name for name in names if rows[name].variant]
    titles = layout.datasets.known
    return {
        name: rows[name].model_copy(update={"title": titles.get(rows[name].dataset, rows[name].title)})
        for name in [*datasets, *variants]
    }


def _task_order(row: RowEntry) -> int:
    return TASKS.find(row.task).order if TASKS.has(row.task) else Task.order
