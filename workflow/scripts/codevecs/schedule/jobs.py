"""The work that one process is given. Each job is pickled when it is planned, and has a method `run`."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from codevecs.errors import InputError
from codevecs.papers.outputs import Output
from codevecs.recipes.sources import Download
from codevecs.results.files import remove_partials, staged
from codevecs.results.hashes import content_hash, digest
from codevecs.results.manifest import MANIFEST, Manifest, RunEntry, read_manifest
from codevecs.results.records import read_if_whole, write_record
from codevecs.results.store import Result
from codevecs.runtime.machine import Machine


@dataclass(frozen=True)
class DownloadJob:
    download: Download

    def run(self, threads: int) -> None:
        self.download.make()


@dataclass(frozen=True)
class ResultJob:
    """Computes one result, or the short runs of one cell, and shows them in the study's folder."""

    results: list[Result]
    machine: Machine

    def run(self, threads: int) -> None:
        for result in self.results:
            result.make(replace(self.machine, threads=threads))
            # This job may have outlived its run. If a later run has other settings, the folder belongs to that one.
            manifest = read_if_whole(result.workspace.study(result.study) / MANIFEST) or {}
            if manifest.get("keys", {}).get(result.name) != result.key:
                raise InputError(
                    f"The study {result.study} has changed since {result.name} was planned. "
                    f"The result is kept in {result.folder}."
                )
            result.show()


def manifest_hash(manifest: Manifest) -> str:
    # The JSON is hashed as text, because the order of the rows and columns matters.
    return digest(manifest.model_dump_json())


def runs_read_by(output: Output, manifest: Manifest) -> list[RunEntry]:
    return [run for run in manifest.finished_runs() if output.reads_run(manifest, run)]


@dataclass(frozen=True)
class SummaryJob:
    """Makes a table, a figure or a report from the study's folder.

    That takes seconds, so the store does not keep it. A receipt beside it says what it was made from.
    """

    folder: Path
    output: Output
    manifest_hash: str
    code_hash: str
    # The records and other files that it reads. A record holds the hashes of its result's files.
    reads: list[Path]

    @property
    def files(self) -> list[Path]:
        return [self.folder / name for name in self.output.files]

    @property
    def receipt_path(self) -> Path:
        return self.folder / ".receipts" / f"{self.output.name}.json"

    def _receipt(self, hash_of: Callable[[Path], str]) -> dict[str, Any]:
        return {
            "manifest": self.manifest_hash,
            "code": self.code_hash,
            "read": digest([hash_of(path) for path in self.reads]),
            "wrote": digest([hash_of(path) for path in self.files]),
        }

    def is_made(self, hash_of: Callable[[Path], str]) -> bool:
        """Whether its files are there, and were made by this code from the files that are there now."""
        stored = read_if_whole(self.receipt_path)
        if stored is None or not all(path.exists() for path in (*self.reads, *self.files)):
            return False
        return stored == stored | self._receipt(hash_of)

    def run(self, threads: int) -> None:
        from codevecs.analysis.results import Results
        from codevecs.papers.writing import write_output

        manifest = read_manifest(self.folder)
        if manifest_hash(manifest) != self.manifest_hash:
            raise InputError(f"The study {manifest.name} has changed since {self.output.name} was planned.")
        results = Results(self.folder, manifest, runs_read_by(self.output, manifest))
        with ExitStack() as staging:
            for path in self.files:
                remove_partials(path)
            paths = {name: staging.enter_context(staged(self.folder / name)) for name in self.output.files}
            write_output(self.output, results, paths)
        write_record(self.receipt_path, self._receipt(content_hash))


Job = DownloadJob | ResultJob | SummaryJob
