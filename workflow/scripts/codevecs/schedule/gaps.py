"""A study that goes on without the columns whose models could not be downloaded."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from codevecs.planning.study import Study
from codevecs.recipes.sources import Download, downloads_of
from codevecs.results.records import read_if_whole, write_record
from codevecs.results.store import Result
from codevecs.schedule.study import StudySchedule

# In a study's folder, the downloads that its last run went without.
_MISSING = "missing.json"


def model_downloads(result: Result) -> list[Download]:
    """If a result reads a model, all the downloads that it reads. CuBERT's vocabulary is of no use without CuBERT."""
    downloads = downloads_of(result)
    return downloads if any(download.model for download in downloads) else []


def subject_of(download: Download) -> str:
    return f"the model {download.model}" if download.model else f"the source {download.source_name}"


def without_downloads(study: StudySchedule, missing: Collection[str]) -> Study:
    """The study, in which each column that still needs one of these downloads is skipped, with a note that says why."""
    plan = study.plan
    lacks: dict[Result, list[Download]] = {}
    for result in plan.results.values():
        own = [download for download in model_downloads(result) if download.name in missing]
        inherited = [download for earlier in result.made_from() for download in lacks.get(earlier, [])]
        if (own or inherited) and not study.is_finished(result):
            lacks[result] = list({download.name: download for download in own + inherited}.values())

    column_of = {plan.embedding(column.name): column.name for column in plan.stored_columns}
    column_of |= {run: cell.column for run, cell in plan.cell_of.items()}
    notes = {}
    for result, downloads in lacks.items():
        if result in column_of:
            column = plan.study.columns[column_of[result]]
            subjects = " and ".join(map(subject_of, downloads))
            # The network's own message differs from try to try, and would make every table out of date.
            notes[column.name] = f"{column.title} was not run, because {subjects} could not be downloaded."
    config = plan.study.config
    changes = {"skip": list(dict.fromkeys([*config.skip, *notes])), "notes": config.notes | notes}
    return replace(plan.study, config=config.model_copy(update=changes))


def note_missing(folder: Path, missing: list[str]) -> None:
    """A cluster's jobs plan the study again, and must leave out the same columns. So must a run that fetches none."""
    if missing:
        write_record(folder / _MISSING, {"downloads": missing})
    else:
        (folder / _MISSING).unlink(missing_ok=True)


def noted_missing(folder: Path) -> list[str]:
    return (read_if_whole(folder / _MISSING) or {}).get("downloads", [])
