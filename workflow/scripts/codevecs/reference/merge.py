"""Merge the finished units of a run into the reference, and make its tables again."""

import shutil
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from filelock import FileLock

from codevecs.analysis.packed import PACKED, archive_of, pack_study, unit_of, write_pack_manifest
from codevecs.analysis.results import Results, read_csv
from codevecs.analysis.stored import LEAKAGE, NEIGHBOURS
from codevecs.errors import InputError
from codevecs.papers.outputs import REPORT, SECTION
from codevecs.papers.rebuild import open_study, rebuild_report
from codevecs.reference.origins import ORIGINS, origin_of, stored_origins
from codevecs.reference.units import CURRENT, MISSING, STALE, PlannedStudy, column_of, refusal
from codevecs.results.files import remove
from codevecs.results.manifest import MANIFEST, VERDICTS, Manifest, RunEntry
from codevecs.results.records import write_record
from codevecs.schedule.gaps import note_missing

_RENDERED = ("tables", "figures", "comparisons", "scores.csv", "intervals.csv", VERDICTS, REPORT)


def merge_run(run: Path, reference: Path, studies: Sequence[PlannedStudy]) -> list[str]:
    """Take each unit that `run` has whole and under today's keys. Returns a line on each unit that it has begun."""
    sources = [
        open_study(run / study.in_run) if (run / study.in_run / MANIFEST).exists() else None for study in studies
    ]
    causes = {
        unit: refusal(runs, source)
        for study, source in zip(studies, sources, strict=True)
        for unit, runs in study.units.items()
        if source and any(one.path in source.scored for one in runs)
    }
    lines = [f"{unit}: refused, because {cause}." if cause else f"{unit}: merged." for unit, cause in causes.items()]
    taken = [unit for unit, cause in causes.items() if not cause]
    if not taken:
        summary = f"{run} holds no finished run of a whole task of {studies[0].manifest.name}. Nothing was changed."
        raise InputError("\n".join([summary, *lines]))

    with _replaced_whole(reference) as new:
        states = {unit: state for study in studies for unit, state in study.states(new).items()}
        note = _note(states | dict.fromkeys(taken, CURRENT))
        for study, source in zip(studies, sources, strict=True):
            _merge_study(study, source, [unit for unit in study.units if unit in taken], new, note)
        note_missing(new / studies[0].in_reference, studies[0].missing)
        _render(new, studies)
    return lines


@contextmanager
def _replaced_whole(reference: Path) -> Iterator[Path]:
    """Give a copy of the reference to change. It takes the place of the reference only if all goes well."""
    new, old, lock = (reference.with_name(f"_{reference.name}.{suffix}") for suffix in ("new", "old", "lock"))
    reference.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(lock):
        if old.exists() and not reference.exists():
            # An earlier merge was killed between its two renames.
            old.rename(reference)
        reference.mkdir(exist_ok=True)
        remove(new)
        remove(old)
        try:
            yield shutil.copytree(reference, new)
            reference.rename(old)
            new.rename(reference)
            remove(old)
        finally:
            remove(new)


def _note(states: dict[str, str]) -> str:
    """What every table says of a reference that is not whole."""
    openings = {MISSING: "Not in this reference yet", STALE: "Made by earlier code or settings than the rest"}
    sentences = []
    for state, opening in openings.items():
        if units := [unit.replace("@", " under ") for unit in states if states[unit] == state]:
            sentences.append(f"{opening}: {', '.join(units)}.")
    return " ".join(sentences)


def _merge_study(study: PlannedStudy, source: Results | None, taken: list[str], reference: Path, note: str) -> None:
    folder = reference / study.in_reference
    stored = study.stored_in(reference)
    states_before = study.states(reference)
    states = states_before | dict.fromkeys(taken, CURRENT)
    manifest = _merged_manifest(study.manifest, stored, states)
    embeddings = dict(stored.embeddings) if stored else {}
    origins = stored_origins(folder)
    if source and taken:
        part = _part_of(source, study, taken)
        rows, columns = part.manifest.rows, part.manifest.embeddings
        outdated_rows = [name for name, row in rows.items() if states_before[unit_of(row)] != CURRENT]
        outdated_columns = [name for name, key in columns.items() if embeddings.get(name) != key]
        archives_before = {
            unit: archive_of(folder, unit).read_bytes() for unit in taken if states_before[unit] == CURRENT
        }
        with (
            _lines_merged(folder / LEAKAGE, manifest.rows, rows, outdated_rows),
            _lines_merged(folder / NEIGHBOURS, manifest.columns, columns, outdated_columns),
        ):
            pack_study(part, folder)
        embeddings |= columns
        for unit in taken:
            # A unit that is merged a second time keeps its first commit, so that nothing changes.
            if unit not in origins or archives_before.get(unit) != archive_of(folder, unit).read_bytes():
                origins[unit] = origin_of(study.units[unit], source)

    manifest.embeddings = {name: embeddings[name] for name in manifest.columns if name in embeddings}
    if note:
        manifest.notes = manifest.notes | {"reference": note}
    write_pack_manifest(manifest, folder)
    present = [unit for unit, state in states.items() if state != MISSING]
    write_record(folder / ORIGINS, {"units": {unit: origins[unit] for unit in present if unit in origins}})
    _remove_what_is_not_listed(folder, manifest, present)


def _part_of(source: Results, study: PlannedStudy, units: list[str]) -> Results:
    """The source's runs of these units, and those of its embeddings that have today's keys."""
    planned = study.manifest
    runs = [run for unit in units for run in study.units[unit]]
    part = {
        "rows": {run.row: planned.rows[run.row] for run in runs},
        "runs": runs,
        "gaps": [],
        "embeddings": dict(source.manifest.embeddings.items() & planned.embeddings.items()),
    }
    return replace(source, manifest=source.manifest.model_copy(update=part), runs=runs)


@contextmanager
def _lines_merged(
    path: Path, order: Iterable[str], taken: Collection[str], outdated: Collection[str]
) -> Iterator[None]:
    """Inside this, a CSV file may be written anew. Its new lines then count only if their first column is `taken`.

    The earlier lines stay unless they are replaced or `outdated`. Lines that `order` does not name are dropped.
    """
    earlier = _lines_by_name(path)
    remove(path)
    yield
    lines = {name: table for name, table in earlier.items() if name not in outdated}
    lines |= {name: table for name, table in _lines_by_name(path).items() if name in taken}
    remove(path)
    if kept := [lines[name] for name in order if name in lines]:
        pd.concat(kept).to_csv(path, index=False, float_format="%.6g")


def _lines_by_name(path: Path) -> dict[str, pd.DataFrame]:
    if not path.exists():
        return {}
    table = read_csv(path)
    return dict(list(table.groupby(table.columns[0])))


def _merged_manifest(planned: Manifest, stored: Manifest | None, states: dict[str, str]) -> Manifest:
    """Today's manifest, in which a stale unit keeps its own rows and runs, and a missing one is all gaps."""
    stored = stored or planned
    stale = {name: row for name, row in stored.rows.items() if states.get(unit_of(row)) == STALE}
    rows = {name: row for name, row in planned.rows.items() if name in stale or states.get(unit_of(row)) != STALE}
    rows |= stale
    runs_of_row: dict[str, list[RunEntry]] = {name: [] for name in rows}
    for run in planned.runs:
        if run.row in rows and run.row not in stale:
            runs_of_row[run.row].append(run)
    for run in stored.runs:
        if run.row in stale:
            runs_of_row[run.row].append(run)
    runs = [run for own in runs_of_row.values() for run in own]
    gaps = dict.fromkeys(run.cell for run in runs if states[unit_of(rows[run.row])] == MISSING)

    # A stale unit may have run on a dataset, or with a column or a control, that the study no longer has.
    datasets = {row.dataset for row in stale.values()} - set(rows)
    rows |= {name: row for name, row in stored.rows.items() if name in datasets}
    dropped = set(map(column_of, runs)) - {*planned.columns, *planned.controls}
    columns = planned.columns | {name: one for name, one in stored.columns.items() if name in dropped}
    controls = planned.controls | {name: one for name, one in stored.controls.items() if name in dropped}
    merged = {"rows": rows, "runs": runs, "gaps": list(gaps), "columns": columns, "controls": controls}
    return planned.model_copy(update=merged)


def _remove_what_is_not_listed(folder: Path, manifest: Manifest, units: list[str]) -> None:
    listed = {
        f"{PACKED}/*": {archive_of(folder, unit).name for unit in units},
        "datasets/*": {*manifest.rows, *(row.dataset for row in manifest.rows.values())},
        "embeddings/*": {f"{name}.json" for name in manifest.embeddings},
        "corpus/projects/*": {f"{Path(name).name}.json" for name in manifest.keys},
    }
    for pattern, names in listed.items():
        for path in list(folder.glob(pattern)):
            if path.name not in names:
                remove(path)


def _render(reference: Path, studies: Sequence[PlannedStudy]) -> None:
    """Write the tables from the pack itself, just as `codevecs report` would."""
    for study in studies:
        for name in _RENDERED:
            remove(reference / study.in_reference / name)
    folder = reference / studies[0].in_reference
    with TemporaryDirectory() as out:
        rebuild_report(folder, Path(out))
        # The report holds these already.
        shutil.copytree(
            out,
            folder,
            ignore=shutil.ignore_patterns("*.svg", SECTION),
            copy_function=shutil.copyfile,
            dirs_exist_ok=True,
        )
    if (folder / REPORT).exists():
        # It holds the reports of the nested studies too.
        for nested in studies[1:]:
            remove(reference / nested.in_reference / REPORT)
