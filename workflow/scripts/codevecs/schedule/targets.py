"""What a target's name stands for, and all that has to be there for it."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from codevecs.errors import InputError
from codevecs.papers.outputs import REPORT
from codevecs.recipes.sources import Download, downloads_of
from codevecs.results.store import Result
from codevecs.schedule.jobs import SummaryJob
from codevecs.schedule.schedule import DEFAULT_TARGETS, Schedule
from codevecs.schedule.study import StudySchedule

TABLES = ("table2", "table3", "table4", "table5")
# The targets besides `all`. Each is a rule.
SHORT_TARGETS = (*TABLES, "report", "verdicts", "naming", "fetch")


def files_of_target(schedule: Schedule, target: str) -> list[Path]:
    """Any target that is not known by name is taken for a file."""
    first = schedule.first
    if target in DEFAULT_TARGETS:
        return schedule.files_of(first)
    if target == "fetch":
        return [schedule.download_marker(download) for download in schedule.downloads.values()]
    if target == "verdicts":
        return schedule.verdict_files()
    if target == "naming":
        return [path for study in _naming_studies(schedule) for path in schedule.files_of(study)]
    if target == "report":
        return [first.folder / REPORT]
    if target in TABLES:
        if f"tables/{target}" not in first.outputs:
            raise InputError(f"the study {schedule.config.study} has no {target}.")
        return [first.folder / first.outputs[f"tables/{target}"].files[0]]
    return [Path(os.path.relpath(target))]


def _naming_studies(schedule: Schedule) -> list[StudySchedule]:
    studies = [study for study in schedule.studies.values() if study.manifest.paper == "naming"]
    if not studies:
        raise InputError(f"the study {schedule.config.study} has no `naming` in its config.")
    return studies


def answers_of(schedule: Schedule) -> list[Path]:
    """For each target of the run, the file to open."""
    answers = []
    for target in sorted(schedule.targets()) or ["all"]:
        if target in DEFAULT_TARGETS:
            answers.append(schedule.first.folder / REPORT)
        elif target == "naming":
            answers += [study.folder / REPORT for study in _naming_studies(schedule)]
        elif target == "verdicts":
            answers.append(schedule.first.folder / "tables" / "verdicts.md")
        elif target == "fetch":
            answers.append(schedule.workspace.downloads)
        else:
            answers += files_of_target(schedule, target)
    return [path for path in dict.fromkeys(answers) if path.exists()]


@dataclass
class Work:
    """All that a run's targets are made from, finished or not."""

    downloads: dict[str, Download] = field(default_factory=dict)
    # Each result comes after those that it is made from.
    results: dict[Result, StudySchedule] = field(default_factory=dict)
    # Each summary's job, and whether it has to run.
    summaries: list[tuple[SummaryJob, bool]] = field(default_factory=list)
    # The targets that are no file of the study.
    unknown: list[Path] = field(default_factory=list)

    def unfinished(self) -> list[Result]:
        return [result for result, study in self.results.items() if not study.is_finished(result)]


def work_of(schedule: Schedule) -> Work:
    work = Work()
    files = {path for target in schedule.targets() or ["all"] for path in files_of_target(schedule, target)}
    # A summary comes after those that it reads, and the first study's report may read a later study's.
    for study_name, study in schedule.studies.items():
        for output in reversed(study.outputs.values()):
            written = {study.folder / file for file in output.files}
            if not files.isdisjoint(written):
                step = schedule.step(study_name, output.name)
                assert isinstance(step.job, SummaryJob)
                work.summaries.append((step.job, step.is_due))
                files -= written
                files.update(step.job.reads)

    for study in schedule.studies.values():
        work.results |= dict.fromkeys(_results_behind(study, files), study)
    read = [download for result in work.unfinished() for download in downloads_of(result)]
    for download in schedule.downloads.values():
        marker = schedule.download_marker(download)
        if marker in files:
            read.append(download)
            files.remove(marker)
    work.downloads = {download.name: download for download in read}
    work.unknown = sorted(files)
    return work


def _results_behind(study: StudySchedule, files: set[Path]) -> list[Result]:
    """The results that have these files, and those that they are made from. Their files are taken out of `files`."""
    found: list[Result] = []
    wanted: set[Result] = set()
    for result in reversed(study.plan.results.values()):
        own_files = [result.shown_record, *result.shown_files.values()]
        if result in wanted or not files.isdisjoint(own_files):
            files.difference_update(own_files)
            found.append(result)
            # What a finished result was made from is not made again if it has been deleted.
            is_finished = study.is_finished(result)
            wanted.update(one for one in result.made_from() if not is_finished or study.is_finished(one))
    return found[::-1]
