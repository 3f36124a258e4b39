"""What every script does around its work."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from codevecs.errors import InputError


@contextmanager
def job(log: str) -> Iterator[None]:
    """Send all output to `log`. A fault in the input also reaches the terminal, as one message."""
    # Collecting cycles while torch is imported, and again at exit, is half of a short job's time.
    gc.set_threshold(500_000)
    with os.fdopen(os.dup(2), "w") as terminal, Path(log).open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
        try:
            yield
        except InputError as error:
            for stream in (sys.stderr, terminal):
                print(f"error: {error}", file=stream, flush=True)
            sys.exit(1)
    gc.freeze()
