"""What every script does around its work."""

import ctypes
import gc
import logging
import os
import platform
import shutil
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from codevecs.errors import InputError
from codevecs.runtime.progress import ECHO, LOGGER

_TRIM_SECONDS = 15


def _remove(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)


@contextmanager
def whole_or_not_at_all(outputs: Iterable[tuple[str, str]]) -> Iterator[dict[str, Path]]:
    """Where to write each named output. They get their own names only once all are written."""
    targets = {key: Path(path) for key, path in outputs}
    staged = {key: path.with_name(f".partial-{path.name}") for key, path in targets.items()}
    _remove(staged.values())  # those of a job that was killed
    try:
        yield staged
        _remove(targets.values())
        for key, path in staged.items():
            path.replace(targets[key])
    finally:
        _remove(staged.values())


def _return_free_memory() -> None:
    """Training keeps the memory that it frees, for speed. Batches of many sizes leave gigabytes of gaps in that."""
    trim = ctypes.CDLL(None).malloc_trim
    while True:
        time.sleep(_TRIM_SECONDS)
        trim(0)


def _show_progress(log: str, terminal: IO[str]) -> None:
    LOGGER.setLevel(logging.INFO)
    LOGGER.propagate = False
    LOGGER.addHandler(logging.StreamHandler())
    if os.environ.get(ECHO):
        name = log.partition("logs/")[2].removesuffix(".log")
        echo = logging.StreamHandler(terminal)
        echo.setFormatter(logging.Formatter("%(job)s: %(message)s", defaults={"job": name}))
        LOGGER.addHandler(echo)


@contextmanager
def job(log: str, outputs: Iterable[tuple[str, str]]) -> Iterator[dict[str, Path]]:
    """Send all output to `log`. A fault in the input or a failed write also reaches the terminal, as one message."""
    # Collecting cycles while torch is imported, and again at exit, is half of a short job's time.
    gc.set_threshold(500_000)
    if platform.libc_ver()[0] == "glibc":
        threading.Thread(target=_return_free_memory, daemon=True).start()
    with os.fdopen(os.dup(2), "w") as terminal, Path(log).open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
        _show_progress(log, terminal)
        try:
            with whole_or_not_at_all(outputs) as staged:
                yield staged
        except (InputError, OSError) as error:
            for stream in (terminal, sys.stderr):
                with suppress(OSError):  # the log may be on the disk that is full
                    print(f"error: {error}", file=stream, flush=True)
            if isinstance(error, OSError):
                raise
            sys.exit(1)
    gc.freeze()
