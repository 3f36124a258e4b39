"""Why a job failed, kept until it starts again. A job of other settings, data or code does not inherit that."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from codevecs.results.hashes import digest
from codevecs.results.records import read_if_whole, write_record
from codevecs.results.workspace import Workspace
from codevecs.schedule.jobs import DownloadJob, Job, ResultJob


class Failure(NamedTuple):
    name: str
    cause: str
    log: str

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}\n    Log: {self.log}"


def failure_lines(failures: list[Failure], most: int | None = None) -> list[str]:
    """One fault often fails a whole row or column, so failures of the same cause are given together."""
    by_cause = defaultdict(list)
    for failure in failures:
        by_cause[failure.cause].append(failure)
    lines = []
    for first, *others in list(by_cause.values())[:most]:
        name = f"{first.name} and {len(others)} more" if others else first.name
        lines.append(f"  {first._replace(name=name)}")
    if len(lines) < len(by_cause):
        lines.append(f"  And {len(by_cause) - len(lines)} more causes, which are in the logs.")
    return lines


class Failures:
    """Each is kept under an id: a result's key, a download's name, or a hash of what a summary is made from."""

    def __init__(self, workspace: Workspace) -> None:
        self._folder = workspace.store / "failures"

    def note(self, job: Job, failure: Failure) -> None:
        if isinstance(job, ResultJob):
            # The job stops at the first of its results that fails.
            job = ResultJob([result for result in job.results if not result.stored()][:1], job.machine)
        for one in ids_of(job):
            write_record(self._path(one), {"failure": failure})

    def forget(self, job: Job) -> None:
        for one in ids_of(job):
            self._path(one).unlink(missing_ok=True)

    def by_id(self) -> dict[str, Failure]:
        records = {path.stem: read_if_whole(path) for path in self._folder.glob("[!.]*.json")}
        return {one: Failure(*record["failure"]) for one, record in records.items() if record}

    def _path(self, one: str) -> Path:
        return self._folder / f"{one}.json"


def ids_of(job: Job) -> list[str]:
    if isinstance(job, DownloadJob):
        return [job.download.name]
    if isinstance(job, ResultJob):
        return [result.key for result in job.results]
    return [digest([str(job.receipt_path), job.manifest_hash, job.code_hash])]
