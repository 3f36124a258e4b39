"""What a long job saves now and then, so that it goes on from there after a kill or a time-out."""

import os
import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from codevecs.study.fingerprint import digest
from codevecs.study.progress import progress
from codevecs.study.records import versions


@dataclass
class Checkpoint:
    path: Path | None = None  # None saves nothing
    seconds: float = 300  # between saves
    key: str = ""
    _saved_at: float = field(default_factory=time.monotonic, init=False)

    def of(self, *facts: object) -> "Checkpoint":
        """One that resumes only what was saved under the same facts: settings, code, inputs, number format."""
        return replace(self, key=digest([self.key, facts]))

    def load(self) -> Any:
        """The state to go on from, or None. Call it before `offer`."""
        self.key = digest([self.key, versions()])
        if self.path and self.path.exists():
            with self.path.open("rb") as file:
                if file.readline() == f"{self.key}\n".encode():
                    print("Resuming from the checkpoint.", flush=True)
                    return pickle.load(file)
            print("The checkpoint was made with other settings, code or inputs. Starting afresh.", flush=True)
        return None

    def offer(self, state: Callable[[], Any]) -> None:
        """Save, if it is time to. The last checkpoint stays until the new one is whole."""
        if self.path and time.monotonic() - self._saved_at >= self.seconds:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.with_suffix(".partial").open("wb") as file:
                file.write(f"{self.key}\n".encode())
                pickle.dump(state(), file, pickle.HIGHEST_PROTOCOL)
                file.flush()
                os.fsync(file.fileno())
            self.path.with_suffix(".partial").replace(self.path)
            self._saved_at = time.monotonic()

    def discard(self) -> None:
        if self.path:
            self.path.unlink(missing_ok=True)
            self.path.with_suffix(".partial").unlink(missing_ok=True)

    def epochs(self, count: int, state: Sequence[np.ndarray]) -> Iterator[int]:
        """The epochs still to run, from 0, for training whose whole state is in these arrays."""
        first, saved = self.load() or (0, state)
        for array, values in zip(state, saved, strict=True):
            array[...] = values
        del saved
        with progress(count, "epochs", first) as bar:
            for epoch in range(first, count):
                yield epoch
                bar.update()
                if epoch + 1 < count:
                    self.offer(lambda: (epoch + 1, state))  # noqa: B023
