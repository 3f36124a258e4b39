"""One progress bar over a run's jobs. When the output is no terminal, it is an occasional line."""

import sys
import threading
import time
from collections.abc import Hashable

from tqdm import tqdm

from codevecs.runtime.logs import job_name, progress_in

_SECONDS_BETWEEN_LINES = 60
# Jobs take from a second to hours, so their count says little about the time left, and the bar gives none.
_BAR = "{percentage:3.0f}%|{bar:20}| {n_fmt} of {total_fmt} jobs, {elapsed}{desc}"


class JobBar:
    def __init__(self, total: int) -> None:
        self._total = total
        self._done = 0
        self._began = time.monotonic()
        # The log of each job that is running, oldest first.
        self._running: dict[Hashable, str] = {}
        self._bar = tqdm(total=total, bar_format=_BAR, dynamic_ncols=True) if sys.stderr.isatty() else None
        self._closed = threading.Event()
        self._ticker = threading.Thread(target=self._tick, daemon=True)
        self._ticker.start()
        if self._bar is None:
            print(self._line(), file=sys.stderr)

    def started(self, job: Hashable, log: str) -> None:
        self._running[job] = log

    def failed(self, job: Hashable) -> None:
        self._running.pop(job, None)

    def finished(self, job: Hashable) -> None:
        self._running.pop(job, None)
        self._done += 1

    def clear(self) -> None:
        """Make way for another line. The bar is drawn again below it."""
        if self._bar is not None:
            self._bar.clear()

    def close(self) -> None:
        self._closed.set()
        self._ticker.join()
        self._running.clear()
        self.show()
        if self._bar is not None:
            self._bar.close()

    def _tick(self) -> None:
        while not self._closed.wait(_SECONDS_BETWEEN_LINES if self._bar is None else 0.5):
            self.show()

    def show(self) -> None:
        if self._bar is None:
            print(self._line(), file=sys.stderr)
        else:
            self._bar.n = self._done
            self._bar.set_description_str(self._oldest_job())

    def _line(self) -> str:
        elapsed = tqdm.format_interval(time.monotonic() - self._began)
        return f"{self._done} of {self._total} jobs, {elapsed}{self._oldest_job()}"

    def _oldest_job(self) -> str:
        logs = list(self._running.values())
        return f", {job_name(logs[0])} {progress_in(logs[0])}".rstrip() if logs else ""
