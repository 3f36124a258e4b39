"""Put together the manifest of a folder that has none."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from codevecs.papers.migration.columns import Columns
from codevecs.papers.migration.layout import Layout, ScoreGrid, controls_grid, project_grid, task_grid
from codevecs.papers.migration.printed import PrintedTable, notes_by_subject, read_notes, read_tables
from codevecs.papers.migration.rows import rows_of_runs, skipped_rows, titled_and_ordered
from codevecs.papers.migration.runs import OTHER_EXAMPLES, FoundRun, find_runs
from codevecs.papers.migration.settings import replaced_embeddings
from codevecs.protocols.control import CONTROLS
from codevecs.results.manifest import CONTROL, ColumnEntry, Manifest, RowEntry, RunEntry
from codevecs.results.records import read_if_whole

_NAMING = "naming"
_COMPARISON_TITLE = re.compile(r"How (.*) compares")
_OTHER_EXAMPLES_NOTE = f"Cells that were run on other examples than the rest of their row are under {OTHER_EXAMPLES}."


def reconstruct_manifest(folder: Path) -> Manifest:
    """Every run that the folder holds or lists is in it, whether or not the last config had that run."""
    runs = find_runs(folder)
    rows = rows_of_runs(runs)
    embeddings = _embedding_records(folder)
    tables = read_tables(folder / "tables")
    comparisons = read_tables(folder / "comparisons")
    notes = read_notes(tables | comparisons)
    controls = _control_titles(runs)
    is_naming = _is_naming(folder, rows, tables)
    grids = _naming_grids(tables) if is_naming else _ding_grids(tables, controls)
    settings_table = None if is_naming else tables.get("table2")

    layout = Layout(runs, embeddings, {row.dataset: row.task_title for row in rows.values() if not row.variant})
    _read_titles(layout, grids, settings_table, comparisons)
    for name, grid in grids.items():
        if name != "controls":
            rows = skipped_rows(layout, name, grid, notes, default_task=_NAMING) | rows
    rows = titled_and_ordered(rows, layout)
    replaced = replaced_embeddings(folder, embeddings, runs)
    columns = Columns(layout, runs, embeddings, replaced, settings_table, list(comparisons)).entries()

    entries = _run_entries(runs, rows, columns)
    # A cell cannot be listed among the runs if nothing tells its task, or if only a note remembers it.
    cells = {entry.cell for entry in entries}
    gaps = [cell for cell in dict.fromkeys([*notes.gaps, *(run.cell for run in runs)]) if cell not in cells]
    datasets = [row for row in rows.values() if not row.variant]
    subject_notes = notes_by_subject(notes.joined, tables.get("published"), datasets)
    if any(OTHER_EXAMPLES in row.variant for row in rows.values()):
        subject_notes["other examples"] = _OTHER_EXAMPLES_NOTE
    return Manifest(
        name=notes.study_name or folder.resolve().name,
        paper=_NAMING if is_naming else "ding2022",
        notes=subject_notes,
        seeds=list(dict.fromkeys(entry.seed for entry in entries)),
        skip=[*layout.columns.never_ran, *layout.datasets.never_ran],
        corpus_departures=notes.departures_of("corpus"),
        columns=columns,
        controls=controls,
        rows=rows,
        runs=entries,
        embeddings={name: None for name in columns if name in embeddings and name not in replaced},
        gaps=gaps,
    )


def _is_naming(folder: Path, rows: Mapping[str, RowEntry], tables: Mapping[str, PrintedTable]) -> bool:
    """Whether the folder is of the paper on method naming. One without runs shows it in other ways."""
    if rows:
        return any(row.task == _NAMING for row in rows.values())
    if "table2" in tables:
        return tables["table2"].header[0] == "Project"
    return (folder / "corpora").is_dir()


def _embedding_records(folder: Path) -> dict[str, dict[str, Any]]:
    records = {path.stem: read_if_whole(path) for path in sorted(folder.glob("embeddings/*.json"))}
    return {name: record for name, record in records.items() if record is not None}


def _control_titles(runs: list[FoundRun]) -> dict[str, str]:
    ran = {run.embedding for run in runs if run.embedding.startswith(CONTROL)}
    built_in = sorted(CONTROLS.built_in().items(), key=lambda item: item[1].order)
    titles = {CONTROL + name: control.title for name, control in built_in}
    return titles | {name: name for name in sorted(ran - titles.keys())}


def _ding_grids(tables: Mapping[str, PrintedTable], controls: Mapping[str, str]) -> dict[str, ScoreGrid]:
    grids = {name: task_grid(tables[name]) for name in ("table3", "table4") if name in tables}
    if "controls" in tables:
        grids["controls"] = controls_grid(tables["controls"], list(controls.values()))
    return grids


def _naming_grids(tables: Mapping[str, PrintedTable]) -> dict[str, ScoreGrid]:
    return {"naming": project_grid(tables["table2"])} if "table2" in tables else {}


def _read_titles(
    layout: Layout,
    grids: Mapping[str, ScoreGrid],
    settings_table: PrintedTable | None,
    comparisons: Mapping[str, PrintedTable],
) -> None:
    # A comparison's file has its column's name, and its title has the column's title.
    for name, table in comparisons.items():
        if name in layout.columns.names and (title := _COMPARISON_TITLE.fullmatch(table.title)):
            layout.columns.known[name] = title[1]
    # What one table settles can decide a tie in a table that was read before it, so all are read twice.
    for _ in range(2):
        if settings_table is not None:
            layout.read_settings("table2", settings_table)
        for name, grid in grids.items():
            layout.read_scores(name, grid)


def _run_entries(
    runs: list[FoundRun], rows: Mapping[str, RowEntry], columns: Mapping[str, ColumnEntry]
) -> list[RunEntry]:
    """Row by row: first the runs that scores.csv lists, in its order, and then the others by column and seed."""
    row_positions = {name: position for position, name in enumerate(rows)}
    column_positions = {name: position for position, name in enumerate(columns)}
    unlisted = sorted(
        (run for run in runs if not run.listed),
        key=lambda run: (column_positions.get(run.embedding, len(columns)), run.embedding, run.seed),
    )
    placed = [run for run in [*(run for run in runs if run.listed), *unlisted] if run.row in rows]
    placed.sort(key=lambda run: row_positions[run.row])
    return [RunEntry(row=run.row, embedding=run.embedding, seed=run.seed, path=run.path) for run in placed]
