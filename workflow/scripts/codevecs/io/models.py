"""What a model's folder may hold besides the model's own files."""

from pathlib import Path

from codevecs.errors import InputError

# The file that holds the commit which was downloaded.
REVISION = "REVISION"
LFS_POINTER_START = b"version https://git-lfs.github.com/spec/"


def refuse_lfs_pointer(path: Path, start: bytes) -> None:
    """A clone made without Git LFS has a few lines of text in place of each large file. `start` is the file's start."""
    if start.startswith(LFS_POINTER_START):
        raise InputError(f"{path} is a Git LFS pointer, and not the file itself. Run `git lfs pull` in its repository.")
