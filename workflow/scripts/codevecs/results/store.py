"""The store keeps each finished result under its key, and a study's folder shows those that the study uses.

A result is a folder of files with a record that holds their hashes. It is finished if all of those still match. A
finished result is never written again, and jobs read their inputs from the store alone, so no job can be given the
result of other settings.
"""

import time
import warnings
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from codevecs.errors import InputError
from codevecs.results.files import duplicate, remove, remove_partials, staged
from codevecs.results.hashes import content_hash
from codevecs.results.recipe import Input, Recipe
from codevecs.results.records import read_if_whole, read_record, write_record
from codevecs.results.workspace import Workspace
from codevecs.runtime.machine import Machine
from codevecs.runtime.usage import cpu_seconds
from codevecs.runtime.versions import versions

_RECORD = "record.json"

Record = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Result:
    """One result that a study plans: its recipe, and the names that the study gives it."""

    workspace: Workspace
    study: str
    # The path of its record in the study's folder, without `.json`. For example: `embeddings/glove`.
    name: str
    recipe: Recipe
    # The path of each of its files in the study's folder, by the file's name in the store.
    files: dict[str, str]
    # What this study's copy of the record says of it, such as the names of its dataset and its embedding.
    labels: dict[str, Any] = field(default_factory=dict)

    @property
    def key(self) -> str:
        return self.recipe.key

    @property
    def folder(self) -> Path:
        """Its folder in the store."""
        return self.workspace.store / self.recipe.kind / self.key

    @cached_property
    def shown_record(self) -> Path:
        return self.workspace.study(self.study) / f"{self.name}.json"

    @cached_property
    def shown_files(self) -> dict[str, Path]:
        return {name: self.workspace.study(self.study) / path for name, path in self.files.items()}

    def file(self, name: str) -> "StoredFile":
        """One of its files, as an input of another recipe."""
        return StoredFile(self, name)

    def made_from(self) -> list["Result"]:
        """The results that it reads."""
        inputs = self.recipe.inputs.values()
        return list(dict.fromkeys(one.result for one in inputs if isinstance(one, StoredFile)))

    def record(self) -> Record:
        """The record of a result that is known to be stored."""
        return read_record(self.folder / _RECORD)

    def stored(self) -> Record | None:
        """The store's record, if the store has the result whole."""
        return self._if_whole(self.folder / _RECORD, {name: self.folder / name for name in self.files})

    def shown(self) -> Record | None:
        """The study's record, if the study's folder has this very result whole."""
        record = self._if_whole(self.shown_record, self.shown_files)
        return record if record and record == record | self.labels else None

    def _if_whole(self, record_path: Path, files: dict[str, Path]) -> Record | None:
        record = read_if_whole(record_path)
        if record is None or record.get("key") != self.key:
            return None
        if not all(path.exists() for path in files.values()):
            return None
        hashes = {name: self.workspace.content_hash(path) for name, path in files.items()}
        return record if hashes == record.get("files") else None

    def make(self, machine: Machine) -> None:
        """Compute the result and store it, unless the store has it already."""
        # Another study, or a job that outlived its run, may be computing the same result. This one then waits for it.
        with self.workspace.lock(self.key):
            if self.stored():
                return
            remove_partials(self.folder)
            checkpoint = replace(machine.checkpoint, path=self.folder.with_suffix(".checkpoint"))
            machine = replace(machine, checkpoint=checkpoint, agree_on_precision=self.workspace.agree_on_precision)
            with staged(self.folder) as out:
                out.mkdir()
                write_record(out / _RECORD, self._compute(out, machine))
            checkpoint.discard()

    def _compute(self, out: Path, machine: Machine) -> Record:
        began, cpu_before = time.perf_counter(), cpu_seconds()
        if not self.recipe.code.is_unchanged():
            raise InputError(f"The code of {self.name} has changed since this run was planned. Run the command again.")
        self._require_unchanged_inputs(machine)
        with warnings.catch_warnings():
            # scikit-learn 1.10 renames this argument of logistic regression. Following it would change the runs' keys.
            warnings.filterwarnings("ignore", "'C' was deprecated", FutureWarning)
            facts = self.recipe.compute(out, machine)
        self._require_unchanged_inputs(machine)
        return {
            **self.labels,
            **facts,
            "key": self.key,
            "code": self.recipe.code.hash,
            "inputs": {name: one.sha256() for name, one in self.recipe.inputs.items()},
            "files": {name: content_hash(out / name) for name in self.files},
            "seconds": time.perf_counter() - began,
            "cpu_seconds": cpu_seconds() - cpu_before,
            "versions": versions(),
        }

    def _require_unchanged_inputs(self, machine: Machine) -> None:
        """A result of other content must not be stored under this key, and neither may its checkpoint."""
        for one in self.recipe.inputs.values():
            if not one.is_unchanged():
                machine.checkpoint.discard()
                raise InputError(f"{one.path} has changed since this run was planned. Run the command again.")

    def show(self) -> None:
        """Put the stored result into the study's folder. The record comes last, because it vouches for the files."""
        for name, path in self.shown_files.items():
            duplicate(self.folder / name, path)
        write_record(self.shown_record, self.record() | self.labels)

    def hide(self) -> None:
        """Remove whatever stands in this result's place in the study's folder."""
        for path in (self.shown_record, *self.shown_files.values()):
            remove(path)

    def restore(self) -> None:
        """Store the copy in the study's folder, for a store that has lost its own."""
        with self.workspace.lock(self.key), staged(self.folder) as out:
            for name, path in self.shown_files.items():
                duplicate(path, out / name)
            duplicate(self.shown_record, out / _RECORD)


@dataclass(frozen=True)
class StoredFile(Input):
    """A file of another result. That result's key stands for its content."""

    result: Result
    name: str

    @property
    def path(self) -> Path:
        return self.result.folder / self.name

    @property
    def identity(self) -> object:
        return [self.result.key, self.name]

    def sha256(self) -> str:
        return self.result.record()["files"][self.name]
