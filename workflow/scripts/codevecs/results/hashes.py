"""Hashes of values and of files' content."""

import hashlib
import json
import os
import time
from pathlib import Path

from codevecs.io.folders import files_below

# Reading less than this costs no more than looking its hash up.
_CACHED_BYTES = 2**20
# A file system's clock is coarse, so a file that has just changed could change again under the same time.
_SETTLED_SECONDS = 2


def digest(value: object, length: int = 12) -> str:
    """A short hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:length]


def content_hash(path: Path, cache: Path | None = None, read_only: bool = False) -> str:
    """The SHA-256 of a file's bytes, or of the names and hashes of all files below a folder.

    With a `cache` folder, large content is read again only if the file system has noted a change. That includes the
    inode's change time, which no program can set back, so an edit that keeps a file's size and time is noticed.
    """
    files = files_below(path) if path.is_dir() else {"": str(path)}
    note = _cache_note(files, cache) if cache else None
    if note and note.exists() and len(known := note.read_text()) == 64:
        return known
    hashes = {name: _file_hash(file) for name, file in files.items()}
    found = digest(hashes, 64) if path.is_dir() else hashes[""]
    if note and not read_only:
        note.parent.mkdir(parents=True, exist_ok=True)
        note.write_text(found)
    return found


def _file_hash(path: str) -> str:
    with open(path, "rb") as file:  # noqa: PTH123 (A Path for each of 50,000 small files doubles the time.)
        return hashlib.file_digest(file, "sha256").hexdigest()


def _cache_note(files: dict[str, str], cache: Path) -> Path | None:
    """The file that holds the hash of these files in their present state, or None if that is not worth keeping."""
    states = {name: os.stat(path) for name, path in files.items()}  # noqa: PTH116
    if sum(state.st_size for state in states.values()) < _CACHED_BYTES:
        return None
    if max(state.st_ctime for state in states.values()) > time.time() - _SETTLED_SECONDS:
        return None
    signature = {name: (one.st_ino, one.st_size, one.st_mtime_ns, one.st_ctime_ns) for name, one in states.items()}
    return cache / digest(signature, 32)
