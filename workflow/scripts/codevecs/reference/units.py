"""The units that the reference should have by today's config and code, and how stored runs compare with those."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from codevecs.analysis.packed import archive_of, unit_of
from codevecs.analysis.results import Results
from codevecs.planning.loading import load_studies
from codevecs.planning.plan import Plan
from codevecs.results.manifest import MANIFEST, PROBE, Manifest, RunEntry, baseline_for, read_manifest
from codevecs.results.workspace import Workspace
from codevecs.schedule.gaps import without_downloads
from codevecs.schedule.study import StudySchedule

CURRENT, STALE, MISSING = "current", "stale", "missing"


@dataclass(frozen=True)
class PlannedStudy:
    manifest: Manifest
    # Its folder within the reference, and within the folder of a run. A nested study has one in both.
    in_reference: Path
    in_run: Path
    # The names of the downloads that it goes without.
    missing: list[str]

    @cached_property
    def units(self) -> dict[str, list[RunEntry]]:
        return runs_by_unit(self.manifest)

    def stored_in(self, reference: Path) -> Manifest | None:
        folder = reference / self.in_reference
        return read_manifest(folder) if (folder / MANIFEST).exists() else None

    def states(self, reference: Path) -> dict[str, str]:
        """A unit is current if the reference has the very runs that today's plan has, under the same keys."""
        stored = self.stored_in(reference)
        stored_units = runs_by_unit(stored) if stored else {}
        states = {}
        for unit, runs in self.units.items():
            if unit not in stored_units or not archive_of(reference / self.in_reference, unit).exists():
                states[unit] = MISSING
            else:
                states[unit] = CURRENT if _keys(stored_units[unit]) == _keys(runs) else STALE
        return states


def planned_studies(config: Mapping[str, Any], missing: Collection[str] = ()) -> list[PlannedStudy]:
    """A config's study, and any that is nested in it. Planning downloads and runs nothing.

    The columns that need one of the `missing` downloads are left out, as a run leaves them out.
    """
    studies = load_studies(config)
    first = studies[0].name
    planned = []
    for study in studies:
        workspace = Workspace()
        schedule = StudySchedule(Plan(study, workspace))
        if missing:
            schedule = StudySchedule(Plan(without_downloads(schedule, missing), workspace))
        in_run = Path(study.name).relative_to(first)
        in_reference = PROBE / in_run if first == PROBE else in_run
        planned.append(PlannedStudy(schedule.manifest_with_keys, in_reference, in_run, sorted(missing)))
    return planned


def runs_by_unit(manifest: Manifest) -> dict[str, list[RunEntry]]:
    units: dict[str, list[RunEntry]] = {}
    for run in manifest.finished_runs():
        units.setdefault(unit_of(manifest.rows[run.row]), []).append(run)
    return units


def _keys(runs: Iterable[RunEntry]) -> dict[str, str | None]:
    return {run.path: run.key for run in runs}


def embedding_hashes(runs: list[RunEntry], source: Results) -> dict[str, set[str]]:
    """The SHA-256 of each table that these runs have read, and of each encoder's vectors of each dataset.

    Training gives other vectors each time under one key.
    """
    hashes: dict[str, set[str]] = {}
    for run in runs:
        inputs = source.scored[run.path].record.get("inputs", {})
        column = column_of(run)
        names = {"vectors": column, "outputs": f"{column}/{source.manifest.rows[run.row].dataset}"}
        for kind in names.keys() & inputs.keys():
            hashes.setdefault(names[kind], set()).add(inputs[kind])
    return hashes


def column_of(run: RunEntry) -> str:
    """The random tables that an embedding meets under `frozen` count as part of its column."""
    return run.embedding.removesuffix(baseline_for(""))


def refusal(runs: list[RunEntry], source: Results) -> str | None:
    """Why the source cannot give the unit of these planned runs, or None if it can."""
    found = [run for run in runs if run.path in source.scored]
    if other := [run.path for run in found if source.scored[run.path].record.get("key") != run.key]:
        return (
            f"{len(other)} of its {len(runs)} runs were made from other settings, data or code than today's, "
            f"such as {other[0]}"
        )
    if lacking := [run.path for run in runs if run.path not in source.scored]:
        return f"{len(lacking)} of its {len(runs)} runs are unfinished or damaged, such as {lacking[0]}"
    for embedding, hashes in embedding_hashes(runs, source).items():
        if len(hashes) > 1:
            return f"its runs have read {len(hashes)} different trainings of {embedding}, so they are not of one run"
    return None
