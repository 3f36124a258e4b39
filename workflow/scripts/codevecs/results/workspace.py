"""Where things are in the folder that a study runs in."""

from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock

from codevecs.results.hashes import content_hash


@dataclass(frozen=True)
class Workspace:
    """No study's name starts with an underscore, so the shared folders cannot collide with a study's."""

    root: Path = Path()

    @property
    def downloads(self) -> Path:
        return self.root / "resources"

    @property
    def store(self) -> Path:
        """Every finished result of every study, by its key."""
        return self.root / "results" / "_store"

    def study(self, name: str) -> Path:
        return self.root / "results" / name

    def earlier(self, name: str) -> Path:
        """Where a study's folder goes when a run would otherwise replace results in it."""
        return self.root / "results" / "_earlier" / name

    def content_hash(self, path: Path) -> str:
        return content_hash(path, cache=self.store / "hashes")

    def lock(self, name: str) -> BaseFileLock:
        """A lock that ends with the process that holds it, so a kill never leaves it behind."""
        folder = self.store / "locks"
        folder.mkdir(parents=True, exist_ok=True)
        return FileLock(folder / name)
