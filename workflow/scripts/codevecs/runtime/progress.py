"""How far a long job is: a bar at a terminal, and otherwise a line in the log now and then."""

import logging
import os
import sys

from tqdm import tqdm

ECHO = "CODEVECS_PROGRESS"  # if set, the seconds between lines, which then reach the terminal as well as the log
LOGGER = logging.getLogger(__name__)
_KNOWN = "{percentage:.0f}% ({n_fmt} of {total_fmt} {unit}), {elapsed} so far, {remaining} left"
_UNKNOWN = "{n_fmt} {unit}, {elapsed} so far"


class _Lines:
    def write(self, text: str) -> None:
        if text.strip():
            LOGGER.info(text.strip())


def progress(total: int | None, unit: str, done: int = 0) -> tqdm:
    """Work that ends within one interval shows nothing."""
    if sys.stderr.isatty():
        return tqdm(total=total, initial=done, unit=f" {unit}", delay=1, leave=False)
    seconds = float(os.environ.get(ECHO) or 30)
    timing = {"mininterval": seconds, "maxinterval": 2 * seconds, "delay": seconds, "miniters": 1}
    return tqdm(total=total, initial=done, unit=unit, file=_Lines(), bar_format=_KNOWN if total else _UNKNOWN, **timing)
