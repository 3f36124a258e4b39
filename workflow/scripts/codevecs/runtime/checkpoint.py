"""What a long job saves now and then, so that it can go on from there after a kill or a time-out."""

import hashlib
import os
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from codevecs.runtime.progress import progress
from codevecs.runtime.versions import versions


@dataclass
class Checkpoint:
    """One file: a line with the conditions that it was saved under, a line with its checksum, and a pickle."""

    path: Path | None = None  # Without a path, nothing is saved.
    seconds: float = 300  # The time between two saves.
    conditions: str = ""
    _saved_at: float = field(default_factory=time.monotonic, init=False)

    def under(self, *conditions: object) -> "Checkpoint":
        """A checkpoint that resumes only what was saved under the same conditions, such as the number format."""
        return replace(self, conditions=self.conditions + ascii(conditions))

    def load(self) -> Any:
        """The state to go on from, or None to start afresh. Call it before `offer`."""
        self.conditions += ascii(versions())
        if self.path is None or not self.path.exists():
            return None
        with self.path.open("rb") as file:
            conditions, checksum, content = file.readline(), file.readline(), file.read()
        if checksum != _checksum_line(content):
            print(f"The checkpoint {self.path} is damaged. Starting afresh.", flush=True)
            return None
        if conditions != f"{self.conditions}\n".encode():
            print("The checkpoint was made with other inputs, libraries or number format. Starting afresh.", flush=True)
            return None
        print("Resuming from the checkpoint.", flush=True)
        return pickle.loads(content)

    def offer(self, state: Callable[[], Any]) -> None:
        """Save the state if it is time to. The last checkpoint stays until the new one is whole."""
        if self.path is None or time.monotonic() - self._saved_at < self.seconds:
            return
        content = pickle.dumps(state(), pickle.HIGHEST_PROTOCOL)
        partial = self.path.with_suffix(".partial")
        partial.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("wb") as file:
            file.writelines([f"{self.conditions}\n".encode(), _checksum_line(content), content])
            file.flush()
            os.fsync(file.fileno())
        partial.replace(self.path)
        self._saved_at = time.monotonic()

    def discard(self) -> None:
        if self.path is not None:
            self.path.unlink(missing_ok=True)
            self.path.with_suffix(".partial").unlink(missing_ok=True)

    def epochs(self, count: int, state: Sequence[np.ndarray]) -> Iterator[int]:
        """The epochs that are still to run, counted from 0, for training whose whole state is in these arrays."""
        first = self._restore(state)
        with progress(count, "epochs", first) as bar:
            for epoch in range(first, count):
                yield epoch
                bar.update()
                if epoch + 1 < count:
                    self.offer(lambda: (epoch + 1, state))  # noqa: B023

    def _restore(self, state: Sequence[np.ndarray]) -> int:
        """Copy the saved arrays into `state`, and return the number of epochs that they have been trained for."""
        saved = self.load()
        if saved is None:
            return 0
        epochs_done, arrays = saved
        for array, values in zip(state, arrays, strict=True):
            array[...] = values
        return epochs_done


def _checksum_line(content: bytes) -> bytes:
    return f"{hashlib.sha256(content).hexdigest()}\n".encode()
