"""Read from a job's log how far it is, or why it failed."""

import os
import re
from pathlib import Path

# A job's own message about a fault starts with this.
ERROR = "error: "
_TRACEBACK = "Traceback (most recent call last):"
_END_BYTES = 2**16
_CAUSE_LENGTH = 400


def job_name(log: str) -> str:
    """Such as `cells/oj/glove/seed1`."""
    return log.split("logs/", 1)[-1].removesuffix(".log")


def progress_in(log: str) -> str:
    """The log's last line if that tells the job's progress, and otherwise ""."""
    lines = _last_lines(log)
    return lines[-1] if lines and " so far" in lines[-1] else ""


def cause_in(log: str) -> str | None:
    """The first line of the job's error message or else of its last exception. None if the log has neither."""
    lines = _last_lines(log)
    messages = [line.removeprefix(ERROR) for line in lines if line.startswith(ERROR)]
    if not messages and _TRACEBACK in lines:
        # The frames are indented, and the exception follows them.
        after = lines[len(lines) - lines[::-1].index(_TRACEBACK) :]
        messages = [line for line in after if not line.startswith(" ")][:1]
    if not messages:
        return None
    # A message may quote a user's file, whose control characters must not reach the terminal.
    cause = re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", messages[-1])
    return cause if len(cause) <= _CAUSE_LENGTH else f"{cause[:_CAUSE_LENGTH]}..."


def _last_lines(log: str) -> list[str]:
    try:
        with Path(log).open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - _END_BYTES))
            text = file.read().decode(errors="replace")
    except FileNotFoundError:
        return []
    return [line for line in text.splitlines() if line.strip()]
