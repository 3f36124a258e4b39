"""Where things are in the folder that a study runs in."""

from dataclasses import dataclass
from pathlib import Path

from filelock import BaseFileLock, FileLock

from codevecs.results.files import staged
from codevecs.results.hashes import content_hash


@dataclass(frozen=True)
class Workspace:
    """No study's name starts with an underscore, so the shared folders cannot collide with a study's."""

    root: Path = Path()
    # For a command that only looks: the hashes that it computes are not kept.
    read_only: bool = False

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
        return content_hash(path, self.store / "hashes", self.read_only)

    def agree_on_precision(self, offered: str) -> str:
        """The number format that `precision: auto` means for all results here. The first job to ask decides it."""
        path = self.root / "results" / "_precision.txt"
        with self.lock("precision"):
            if not path.exists():
                with staged(path) as partial:
                    partial.write_text(f"{offered}\n")
            return path.read_text().strip()

    def lock(self, name: str) -> BaseFileLock:
        """A lock that ends with the process that holds it, so a kill never leaves it behind."""
        folder = self.store / "locks"
        folder.mkdir(parents=True, exist_ok=True)
        return FileLock(folder / name)
