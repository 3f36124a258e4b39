"""The inputs that no recipe makes: downloads, and files on this machine."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from codevecs.io.sources import SourceConfig
from codevecs.results.code import code_of
from codevecs.results.files import remove_partials, staged
from codevecs.results.hashes import digest
from codevecs.results.recipe import Input
from codevecs.results.records import write_record
from codevecs.results.store import Result
from codevecs.results.workspace import Workspace


@dataclass(frozen=True)
class Download:
    """A source or a model in `resources/`. Studies share it only if they pin the same thing."""

    workspace: Workspace
    source_name: str
    source: SourceConfig | None = None
    model: str | None = None
    revision: str | None = None  # Of the model.

    @cached_property
    def pin(self) -> dict[str, object]:
        """What decides its content."""
        if self.source is None:
            return {"model": self.model, "revision": self.revision} if self.revision else {"model": self.model}
        pin = self.source.model_dump(exclude_unset=True)
        if self.source.generated is not None:
            pin["code"] = code_of("codevecs.sample.generate").hash
        return pin

    @property
    def name(self) -> str:
        return f"{self.source_name}-{digest(self.pin)}"

    @property
    def folder(self) -> Path:
        """It gets this name only once it is whole."""
        return self.workspace.downloads / self.name

    def make(self) -> None:
        """Download it, unless it is there. Another study may be reading it, so it is never replaced."""
        with self.workspace.lock(self.name):
            if self.folder.exists():
                return
            remove_partials(self.folder)
            with staged(self.folder) as out:
                facts = self._get(out)
                write_record(self.workspace.downloads / "records" / f"{self.name}.json", self.pin | facts)

    def _get(self, out: Path) -> dict[str, str]:
        from codevecs.io.downloads import download, download_model

        if self.source is None:
            return download_model(str(self.model), out, self.revision)
        if self.source.generated is not None:
            from codevecs.sample.generate import generate

            generate(out, self.source.generated)
            return {}
        return download(self.source_name, self.source, out)


@dataclass(frozen=True)
class DownloadedFile(Input):
    """A file or folder within a download. The download's pin stands for its content."""

    download: Download
    inner: str = ""

    @property
    def path(self) -> Path:
        return self.download.folder / self.inner

    @property
    def identity(self) -> object:
        return [self.download.pin, Path(self.inner).as_posix()]

    def sha256(self) -> str:
        return self.download.workspace.content_hash(self.path)


@dataclass(frozen=True)
class LocalFile(Input):
    """A file or folder on this machine, with the hash that its content had when the run was planned."""

    workspace: Workspace
    location: Path
    content: str

    @property
    def path(self) -> Path:
        return self.location

    @property
    def identity(self) -> object:
        # A file's name tells its format, and can become an example's id. A folder's own name is never read.
        return ["" if self.location.is_dir() else self.location.name, self.content]

    def sha256(self) -> str:
        return self.content

    def is_unchanged(self) -> bool:
        return self.location.exists() and self.workspace.content_hash(self.location) == self.content


def downloads_of(result: Result) -> list[Download]:
    """The downloads that a result reads, each once."""
    inputs = result.recipe.inputs.values()
    return list({one.download.name: one.download for one in inputs if isinstance(one, DownloadedFile)}.values())
