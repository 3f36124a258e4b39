"""What a job's process does around its work."""

import ctypes
import gc
import logging
import os
import platform
import resource
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from codevecs.errors import InputError
from codevecs.runtime.logs import ERROR, job_name
from codevecs.runtime.progress import ECHO, LOGGER, line_start, show_progress_lines

_TRIM_SECONDS = 15
_CHECK_SECONDS = 0.25
# The peak also creeps up in small steps, and each trim costs page faults.
_LEAP_IN_KB = 250_000
# Two options of glibc's `mallopt`, as malloc.h numbers them.
_M_TRIM_THRESHOLD = -1
_M_MMAP_MAX = -4


def collect_garbage_rarely() -> None:
    """Importing PyTorch and parsing code make millions of objects and no cycles. Looking for some halves the speed."""
    gc.set_threshold(500_000)


def keep_freed_memory() -> None:
    """By default glibc returns each large tensor to the kernel, and page faults then double the time of a step.

    This cannot be undone, so it is only for a process that the package has to itself.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)
        threading.Thread(target=_return_free_memory, daemon=True).start()


def _return_free_memory() -> None:
    """A job keeps the memory that it frees, for speed. Batches of many sizes leave gigabytes of gaps in that.

    The gaps are returned to the kernel now and then, and at once when the job's peak memory leaps.
    """
    trim = ctypes.CDLL(None).malloc_trim
    last_trim = time.monotonic()
    last_peak = 0
    while True:
        time.sleep(_CHECK_SECONDS)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        if peak - last_peak > _LEAP_IN_KB or time.monotonic() - last_trim > _TRIM_SECONDS:
            trim(0)
            last_trim, last_peak = time.monotonic(), peak


def _show_progress(log: str, terminal: IO[str]) -> None:
    """Send progress lines to the log and, if the user asked for them, to the terminal under the job's name."""
    show_progress_lines(sys.stderr)
    if os.environ.get(ECHO):
        echo = logging.StreamHandler(terminal)
        start = line_start(terminal) + job_name(log)
        echo.setFormatter(logging.Formatter("%(job)s: %(message)s", defaults={"job": start}))
        LOGGER.addHandler(echo)


@contextmanager
def job(log: str) -> Iterator[None]:
    """Send all output to `log`. A fault in the input or a failed write also reaches the terminal, as one message."""
    collect_garbage_rarely()
    keep_freed_memory()
    with os.fdopen(os.dup(2), "w") as terminal, Path(log).open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
        _show_progress(log, terminal)
        try:
            yield
        except (InputError, OSError) as error:
            for stream in (terminal, sys.stderr):
                with suppress(OSError):  # The log may be on the disk that is full.
                    print(f"{line_start(stream)}{ERROR}{error}", file=stream, flush=True)
            if isinstance(error, OSError):
                raise
            sys.exit(1)
    # This spares the process a last search for cycles as it exits.
    gc.freeze()
