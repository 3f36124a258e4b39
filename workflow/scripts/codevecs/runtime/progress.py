"""Show how far a long job is: as a bar at a terminal, and otherwise as an occasional line in the log."""

import logging
import os
import sys
from typing import IO

from tqdm import tqdm

# If this environment variable is set, it gives the seconds between lines, and they reach the terminal as well.
ECHO = "CODEVECS_PROGRESS"
LOGGER = logging.getLogger(__name__)

_SECONDS_BETWEEN_LINES = 30
_LINE_WITH_TOTAL = "{percentage:.0f}% ({n_fmt} of {total_fmt} {unit}), {elapsed} so far, {remaining} left"
_LINE_WITHOUT_TOTAL = "{n_fmt} {unit}, {elapsed} so far"


class _LogStream:
    """A stream for tqdm that logs each update as a line of its own."""

    def write(self, text: str) -> None:
        if text.strip():
            LOGGER.info(text.strip())


def progress(total: int | None, unit: str, done: int = 0) -> tqdm:
    """A bar that counts from `done` to `total`. Work that ends before the first update is due shows nothing."""
    if sys.stderr.isatty():
        return tqdm(total=total, initial=done, unit=f" {unit}", delay=1, leave=False)
    seconds = float(os.environ.get(ECHO) or _SECONDS_BETWEEN_LINES)
    return tqdm(
        total=total,
        initial=done,
        unit=unit,
        file=_LogStream(),
        bar_format=_line_format(total),
        delay=seconds,
        mininterval=seconds,
        maxinterval=2 * seconds,
        miniters=1,
    )


def show_progress_lines(stream: IO[str]) -> None:
    """Let the lines that stand for a bar reach this stream."""
    LOGGER.setLevel(logging.INFO)
    LOGGER.propagate = False
    LOGGER.addHandler(logging.StreamHandler(stream))


def set_total(bar: tqdm, total: int | None) -> None:
    """Give a bar its total, when that is learnt only after the work has begun."""
    bar.total = total
    if not sys.stderr.isatty():
        bar.bar_format = _line_format(total)


def line_start(stream: IO[str]) -> str:
    """What to write before a line, so that at a terminal it takes the place of the run's progress bar."""
    return "\r\033[K" if stream.isatty() else ""


def _line_format(total: int | None) -> str:
    return _LINE_WITH_TOTAL if total else _LINE_WITHOUT_TOTAL
