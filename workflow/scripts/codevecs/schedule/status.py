"""What is done, out of date, failed and to do for some targets. Nothing here runs a job or writes a file."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from codevecs.config.settings import unknown_name
from codevecs.errors import InputError
from codevecs.recipes.sources import DownloadedFile, LocalFile
from codevecs.results.records import read_if_whole
from codevecs.results.store import Result, StoredFile
from codevecs.results.workspace import Workspace
from codevecs.schedule.estimate import Estimate, estimate
from codevecs.schedule.failures import Failure, Failures, failure_lines, ids_of
from codevecs.schedule.jobs import SummaryJob
from codevecs.schedule.models import failure_of, still_missing
from codevecs.schedule.schedule import Schedule
from codevecs.schedule.study import StudySchedule
from codevecs.schedule.targets import SHORT_TARGETS, Work, answers_of, work_of

_MOST_FAILURES = 3
_SUMMARIES = "tables, figures"
# The line of the table for each of the store's kinds. Any other kind has a line under its own name.
_STAGES = {
    "projects": "corpus",
    "corpora": "corpus",
    "encodings": "datasets",
    "outputs": "encoded texts",
    "evidence": _SUMMARIES,
}
_ORDER = ["downloads", "corpus", "embeddings", "datasets", "runs", _SUMMARIES]
# The labels of a result that give its own settings.
_SETTINGS = ("method", "reader", "options", "settings", "metric")


class State(StrEnum):
    DONE = "done"
    OUT_OF_DATE = "out of date"
    FAILED = "failed"
    TO_DO = "to do"


class Item(NamedTuple):
    """A download, a result or a summary."""

    stage: str
    name: str
    state: State
    # What has changed, if it is out of date: "settings", "data" or "code".
    change: str | None = None
    failure: Failure | None = None


def status_of(config: Mapping[str, Any], targets: Collection[str] = ()) -> "Status":
    """The status of a config's study in the current folder. Its `estimate` is the CPU time left."""
    schedule = Schedule(config, lambda: targets, Workspace(read_only=True))
    schedule.go_without(still_missing(schedule))
    status = Status(schedule)
    if status.work.unknown:
        problem = unknown_name(str(status.work.unknown[0]), ["all", *SHORT_TARGETS])
        raise InputError(f"The target {problem} A target may also be a file of {schedule.first.folder}.")
    return status


class Status:
    """As text, it fits one screen."""

    def __init__(self, schedule: Schedule) -> None:
        self._schedule = schedule
        self._failures = Failures(schedule.workspace).by_id()
        self._changes: dict[Result, str | None] = {}
        self.work: Work = work_of(schedule)
        self.items = list(self._items())
        self.estimate: Estimate = estimate(self.work)

    def _items(self) -> Iterator[Item]:
        for name, download in self.work.downloads.items():
            yield self._item("downloads", download.source_name, download.folder.exists(), name, None)
        for result, study in self.work.results.items():
            is_done = study.is_finished(result)
            change = None if is_done else self._change(study, result)
            yield self._item(_stage(study, result), result.name, is_done, result.key, change)
        for job, is_due in reversed(self.work.summaries):
            change = self._summary_change(job) if is_due else None
            yield self._item(_SUMMARIES, job.output.name, not is_due, ids_of(job)[0], change)

    def _item(self, stage: str, name: str, is_done: bool, failure_id: str, change: str | None) -> Item:
        if is_done:
            return Item(stage, name, State.DONE)
        if failure_id in self._failures:
            return Item(stage, name, State.FAILED, failure=self._failures[failure_id])
        return Item(stage, name, State.OUT_OF_DATE if change else State.TO_DO, change)

    def _change(self, study: StudySchedule, result: Result) -> str | None:
        """Why the study's folder has another result in this one's place. None if it has this one, or none."""
        if result not in self._changes:
            record = read_if_whole(result.shown_record)
            is_other = record is not None and record.get("key") != result.key
            self._changes[result] = self._difference(study, result, record or {}) if is_other else None
        return self._changes[result]

    def _difference(self, study: StudySchedule, result: Result, record: dict[str, Any]) -> str:
        if any(_differs(record.get(name), value) for name, value in result.labels.items() if name in _SETTINGS):
            return "settings"
        read_then = record.get("inputs", {})
        for name, one in result.recipe.inputs.items():
            if isinstance(one, StoredFile) and (change := self._change(study, one.result)):
                return change
            if isinstance(one, LocalFile | DownloadedFile) and _has_changed(one, read_then.get(name)):
                return "data"
        # What is left are the settings that no label gives, such as a protocol's or `precision`.
        return "settings" if record.get("code") == result.recipe.code.hash else "code"

    def _summary_change(self, job: SummaryJob) -> str | None:
        receipt = read_if_whole(job.receipt_path)
        if receipt is None or not all(path.exists() for path in job.files):
            return None
        if receipt.get("code") != job.code_hash:
            return "code"
        # Every summary is made from the manifest, which has the key of each result.
        return next(filter(None, self._changes.values()), "settings")

    def __str__(self) -> str:
        schedule = self._schedule
        targets = " ".join(sorted(schedule.targets())) or "all"
        lines = [f"Study {schedule.config.study}, target {targets}, in {schedule.first.folder}", ""]
        lines += [*self._table(), ""]
        changed = defaultdict(list)
        for item in self.items:
            if item.change:
                changed[item.change].append(item.name)
        for change, names in changed.items():
            more = f" and {len(names) - 1:,} more" if len(names) > 1 else ""
            lines.append(f"Out of date, because of changed {change}: {names[0]}{more}.")
        if failures := [item.failure for item in self.items if item.failure]:
            lines += ["Failed when last tried:", *failure_lines(failures, _MOST_FAILURES)]
        if schedule.missing:
            lines.append("Left out, until a run that needs them can download them:")
            lines += failure_lines(list(map(failure_of, schedule.missing)), _MOST_FAILURES)
        if all(item.state is State.DONE for item in self.items):
            lines.append(f"All done: {', '.join(map(str, answers_of(schedule)))}")
        else:
            lines.append(str(self.estimate))
        return "\n".join(lines)

    def _table(self) -> Iterator[str]:
        counts = Counter((item.stage, item.state) for item in self.items)
        stages = sorted(dict.fromkeys(item.stage for item in self.items), key=_stage_order)
        width = max(map(len, stages), default=0)
        yield " " * width + "".join(f"{state:>13}" for state in State)
        for stage in stages:
            yield f"{stage:<{width}}" + "".join(f"{counts[stage, state] or '-':>13}" for state in State)


def _differs(then: object, now: object) -> bool:
    """A setting that only one of the two has may have come with other code, so it does not count here."""
    if isinstance(then, dict) and isinstance(now, dict):
        return any(_differs(then[name], now[name]) for name in then.keys() & now.keys())
    return then is not None and then != now


def _has_changed(file: LocalFile | DownloadedFile, earlier_hash: str | None) -> bool:
    if isinstance(file, LocalFile) or file.path.exists():
        return file.sha256() != earlier_hash
    # A download's record outlasts its folder, so one without a record has a pin that is new here.
    return not (file.download.workspace.downloads / "records" / f"{file.download.name}.json").exists()


def _stage(study: StudySchedule, result: Result) -> str:
    cell = study.plan.cell_of.get(result)
    if cell:
        return f"runs: {cell.row.task_name}"
    return _STAGES.get(result.recipe.kind, result.recipe.kind)


def _stage_order(stage: str) -> int:
    name = stage.partition(":")[0]
    return _ORDER.index(name if name in _ORDER else "datasets")
