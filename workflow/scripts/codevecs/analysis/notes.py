"""The notes under every table: what is missing, which study made it, and how that study departs from the paper."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from codevecs.results.manifest import ORIGINAL, Manifest, RowEntry, RunEntry

GAPS_OPENING = "Partial results. These cells failed or have not finished, and are left out: "
DEPARTURES_OPENING = "Settings that differ from the default, which follows the paper (in brackets). "
_MOST_GAPS_NAMED = 20
_NOT_RUN = " was not run"


def study_notes(manifest: Manifest, of_verdicts: bool = False, unrelated: Collection[str] = ()) -> list[str]:
    """The notes on the datasets, tasks and columns that are `unrelated` are left out, as are those on a skipped
    column, unless they say why it did not run.
    """
    skipped = set(manifest.skip).intersection(manifest.columns).difference(why_not_run(manifest))
    own_notes = [note for subject, note in manifest.notes.items() if subject not in {*unrelated, *skipped}]
    identity = " ".join([f"Study {manifest.name}, {_seeds(manifest, of_verdicts)}.", *own_notes])
    return [note for note in (gap_note(manifest, of_verdicts), identity, _departures_note(manifest, unrelated)) if note]


def page_notes(manifest: Manifest, has_verdicts: bool, unrelated: Collection[str] = ()) -> list[str]:
    """The notes of a report, which may show both the paper's protocol and verdicts."""
    has_original = any(row.protocol == ORIGINAL for row in manifest.rows.values())
    notes = study_notes(manifest, not has_original, unrelated)
    if has_original and has_verdicts:
        notes.append(f"The verdicts are {_seeds(manifest, of_verdicts=True)}.")
    return notes


def subjects_of(manifest: Manifest, runs: Iterable[RunEntry]) -> set[str]:
    """The columns, rows, datasets and tasks of these runs, under the names that a config's `notes` give them."""
    subjects = set()
    for run in runs:
        row = manifest.rows[run.row]
        subjects |= {run.embedding, run.row, row.dataset, row.task}
    return subjects


def why_not_run(manifest: Manifest) -> dict[str, str]:
    """The notes that say why a column is skipped, such as a model that could not be downloaded, by column."""
    return {name: note for name, note in manifest.notes.items() if name in manifest.skip and _NOT_RUN in note}


def gap_note(manifest: Manifest, of_verdicts: bool = False) -> str:
    """The cells that are left out, or "" if the results are whole."""
    gaps = manifest.gaps_of(of_verdicts)
    if not gaps:
        return ""
    if of_verdicts:
        gaps = _with_tasks_named_once(manifest, gaps)
    named = ", ".join(gaps[:_MOST_GAPS_NAMED])
    if len(gaps) > _MOST_GAPS_NAMED:
        named += f" and {len(gaps) - _MOST_GAPS_NAMED} more"
    return f"{GAPS_OPENING}{named}."


def _with_tasks_named_once(manifest: Manifest, gaps: list[str]) -> list[str]:
    """A task has up to hundreds of cells for its verdicts. If none of them has run, one phrase stands for them all."""
    task_of_cell = {
        run.cell: f"all of {manifest.rows[run.row].task} under {manifest.rows[run.row].protocol}"
        for run in manifest.runs
    }
    begun = {task_of_cell[run.cell] for run in manifest.finished_runs()}
    return list(dict.fromkeys(gap if task_of_cell[gap] in begun else task_of_cell[gap] for gap in gaps))


def _seeds(manifest: Manifest, of_verdicts: bool) -> str:
    """How many seeds a score is the mean of. In a folder that several configs wrote to, cells can differ in this."""
    if of_verdicts:
        seeds_of: dict[str, set[int]] = {}
        for run in manifest.runs:
            if manifest.rows[run.row].gives_verdicts:
                seeds_of.setdefault(manifest.rows[run.row].protocol, set()).add(run.seed)
        clauses = [
            f"under the protocol {protocol}, with {len(seeds)} {'seed' if len(seeds) == 1 else 'seeds'}"
            for protocol, seeds in seeds_of.items()
        ]
        return ", and ".join(clauses) or "without a run"
    runs_per_cell = Counter(run.cell for run in manifest.runs if manifest.rows[run.row].protocol == ORIGINAL)
    counts = set(runs_per_cell.values()) or {len(manifest.seeds)}
    if len(counts) > 1:
        return f"the mean of {min(counts)} to {max(counts)} seeds"
    return "one seed" if max(counts) <= 1 else f"the mean of {max(counts)} seeds"


def _departures_note(manifest: Manifest, unrelated: Collection[str]) -> str:
    subjects = [("corpus", manifest.corpus_departures)]
    for name, column in manifest.columns.items():
        if column.tables and name not in manifest.skip and name not in unrelated:
            subjects.append((column.title, column.departures))
    subjects += _task_departures(manifest, unrelated)
    listed = "; ".join(f"{subject}: {', '.join(departures)}" for subject, departures in subjects if departures)
    return f"{DEPARTURES_OPENING}{listed}." if listed else ""


def _task_departures(manifest: Manifest, unrelated: Collection[str]) -> Iterator[tuple[str, list[str]]]:
    """The departures of each task, or of each of its datasets if those were run with different settings."""
    rows_by_task: dict[str, list[RowEntry]] = {}
    for row in manifest.rows.values():
        if not row.variant and row.dataset not in unrelated:
            rows_by_task.setdefault(row.task, []).append(row)
    for task, all_rows in rows_by_task.items():
        rows = [row for row in all_rows if row.embeddings] or all_rows
        if all(row.departures == rows[0].departures for row in rows):
            yield task, rows[0].departures
        else:
            yield from ((row.title, row.departures) for row in rows)
