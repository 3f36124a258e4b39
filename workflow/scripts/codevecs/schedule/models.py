"""Fetch models before the jobs are planned, so that a study can go on without one that cannot be had."""

import sys
import time
from pathlib import Path

from codevecs.recipes.sources import Download
from codevecs.runtime.launch import start_job
from codevecs.runtime.logs import cause_in
from codevecs.schedule.failures import Failure
from codevecs.schedule.gaps import model_downloads, noted_missing, subject_of
from codevecs.schedule.jobs import DownloadJob
from codevecs.schedule.schedule import Schedule
from codevecs.schedule.targets import work_of

_SECONDS_BETWEEN_LINES = 30


def still_missing(schedule: Schedule) -> set[str]:
    """The downloads that the study's last run went without, if they are still absent and still needed."""
    noted = noted_missing(schedule.first.folder)
    return _absent(schedule).intersection(noted) if noted else set()


def fetch_models(schedule: Schedule) -> set[str]:
    """Fetch the models that the targets need. Returns the names of the downloads that the study has to go without."""
    absent = _absent(schedule)
    if not absent:
        return set()
    needed = [download for name, download in work_of(schedule).downloads.items() if name in absent]
    return _fetch(needed) | still_missing(schedule)


def log_of(download: Download) -> Path:
    return download.workspace.downloads / "logs" / f"{download.name}.log"


def failure_of(download: Download) -> Failure:
    log = str(log_of(download))
    return Failure(download.model or download.source_name, cause_in(log) or "The download was stopped.", log)


def _absent(schedule: Schedule) -> set[str]:
    """The models, with their vocabularies, that are not there and that an unfinished result reads."""
    absent = set()
    for study in schedule.studies.values():
        for result in study.plan.results.values():
            downloads = [download for download in model_downloads(result) if not download.folder.exists()]
            if downloads and not study.is_finished(result):
                absent |= {download.name for download in downloads}
    return absent


def _fetch(downloads: list[Download]) -> set[str]:
    """Fetch these side by side, so that one that hangs does not hide that another has failed."""
    running = [(download, start_job(DownloadJob(download), log_of(download))) for download in downloads]
    failed = set()
    next_line = time.monotonic()
    while running:
        if time.monotonic() >= next_line:
            print(f"Fetching {', '.join(subject_of(download) for download, _ in running)}.", file=sys.stderr)
            next_line += _SECONDS_BETWEEN_LINES
        time.sleep(0.1)
        for download, process in [one for one in running if one[1].poll() is not None]:
            running.remove((download, process))
            if process.returncode:
                failed.add(download.name)
                print(f"{failure_of(download)}\n    The run goes on without it.", file=sys.stderr)
    return failed
