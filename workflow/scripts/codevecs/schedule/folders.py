"""Bring a study's folder in line with its plan before any job starts, without losing a result that is in it."""

import shutil
import time
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from codevecs.embeddings.own import GUEST_PREFIX
from codevecs.results.files import duplicate
from codevecs.results.manifest import MANIFEST
from codevecs.results.records import read_if_whole, write_record
from codevecs.schedule.study import StudySchedule


def prepare_folders(studies: Sequence[StudySchedule], current_summaries: Sequence[Path]) -> Path | None:
    """Show every finished result of the plan, and nothing in the place of an unfinished one.

    The first study's folder holds those of the others. If any of them has results that the plan does not, the whole
    folder is moved aside first, and this returns where to. `current_summaries` are then copied back.
    """
    for study in studies:
        _store_what_only_the_folder_has(study)
    first = studies[0]
    earlier = None
    if any(map(_has_other_results, studies)):
        earlier = _move_aside(first.folder, first.plan.workspace.earlier(first.plan.study.name))
        for path in current_summaries:
            duplicate(earlier / path.relative_to(first.folder), path)
    for study in studies:
        write_record(study.folder / MANIFEST, study.manifest_with_keys.model_dump())
        _show_finished(study)
    return earlier


def _store_what_only_the_folder_has(study: StudySchedule) -> None:
    """The folder may have been copied here without the store, or the store deleted."""
    for result in study.plan.results.values():
        if study.is_shown(result) and not result.stored():
            result.restore()


def _has_other_results(study: StudySchedule) -> bool:
    """Whether the folder has scores or vectors that are not those of the plan: of other settings, inputs or code."""
    folder = study.folder
    if (folder / "scores.csv").exists() and not (folder / MANIFEST).exists():
        return True
    for path in (*folder.glob("cells/*/*/*.json"), *folder.glob("embeddings/*.json")):
        name = path.relative_to(folder).with_suffix("").as_posix()
        planned_key = study.manifest_with_keys.keys.get(name)
        if planned_key is None and _is_guest(path):
            continue
        record = read_if_whole(path)
        if record is not None and (planned_key is None or record.get("key") != planned_key):
            return True
    return False


def _is_guest(record: Path) -> bool:
    """A column that `codevecs compare` added is in no config. Nothing replaces it or its table, so it can stay."""
    return record.name.startswith(GUEST_PREFIX) or record.parent.name.startswith(GUEST_PREFIX)


def _move_aside(folder: Path, earlier: Path) -> Path:
    """Move the folder's content to a new folder in `earlier`. The folder itself may be a link, so it stays."""
    started = time.strftime("%Y-%m-%d-%H%M%S")
    names = (started if number == 1 else f"{started}-{number}" for number in count(1))
    target = next(earlier / name for name in names if not (earlier / name).exists())
    target.mkdir(parents=True)
    # The manifest goes first, so that whatever a kill leaves in `target` can be opened.
    for path in sorted(folder.iterdir(), key=lambda path: path.name != MANIFEST):
        shutil.move(path, target / path.name)
    return target


def _show_finished(study: StudySchedule) -> None:
    for result in study.plan.results.values():
        if result.shown():
            continue
        if result.stored():
            result.show()
        else:
            result.hide()
