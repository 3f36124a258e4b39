"""Find the files that a study names. Each is in a download or on this machine."""

import re
from pathlib import Path

from codevecs.errors import InputError
from codevecs.planning.study import Study
from codevecs.recipes.sources import Download, DownloadedFile, LocalFile
from codevecs.results.hashes import digest
from codevecs.results.recipe import Input
from codevecs.results.workspace import Workspace


def folder_name(reference: str) -> str:
    """A name for a folder that no other reference has."""
    name = re.sub(r"[^A-Za-z0-9_.-]+", "+", reference).lstrip(".+")
    return name if name == reference else f"{name}-{digest(reference, 6)}"


class Sources:
    """Turns the references of one study's config into inputs."""

    def __init__(self, study: Study, workspace: Workspace) -> None:
        self._study = study
        self._workspace = workspace
        self._local: dict[Path, LocalFile] = {}

    def local(self, path: Path) -> LocalFile:
        if path not in self._local:
            self._local[path] = LocalFile(self._workspace, path, self._workspace.content_hash(path))
        return self._local[path]

    def file(self, reference: str) -> Input:
        """A source, a path within one, or a local path."""
        path = self._study.local_path(reference)
        if path is not None:
            return self.local(path)
        name, _, inner = reference.partition("/")
        return DownloadedFile(Download(self._workspace, name, self._study.config.sources[name]), inner)

    def model(self, name: str, revision: str | None = None) -> Input:
        """A local folder, or else a Hugging Face id, which may be pinned to a revision."""
        if Path(name).is_dir():
            if revision is not None:
                raise InputError(f"The model {name} is a local folder, which has no revisions. Leave out `revision`.")
            return self.local(Path(name))
        return DownloadedFile(Download(self._workspace, f"model+{folder_name(name)}", model=name, revision=revision))
