"""List the files below a folder. Reading and hashing share this walk, so whatever is read is also hashed."""

import os
from collections import deque
from pathlib import Path

# Git's history is not part of a source, and Snakemake leaves a time stamp in each folder that a rule declares.
_IGNORED = (".git", ".snakemake_timestamp")


def files_below(folder: Path, repeats: bool = True) -> dict[str, str]:
    """The path of each file, by its name within the folder. Links are followed, unless they lead in a circle.

    Without `repeats`, a folder that can be reached in several ways is listed once, under its own name if it has one.
    """
    files = {}
    visited = set()
    top = folder.resolve()
    # Each entry has a folder's name, its real path, and the real folders that lead to it.
    waiting = deque([("", top, set(top.parents))])
    while waiting:
        prefix, real, ancestors = waiting.popleft()
        if real in ancestors or (real in visited and not repeats):
            continue
        visited.add(real)
        for entry in sorted(os.scandir(real), key=lambda entry: entry.name):
            is_broken_link = entry.is_symlink() and not Path(entry.path).exists()
            if entry.name in _IGNORED or is_broken_link:
                continue
            if entry.is_dir(follow_symlinks=False):
                waiting.appendleft((f"{prefix}{entry.name}/", Path(entry.path), ancestors | {real}))
            elif entry.is_dir():
                # A link waits until the plain folders have been listed.
                waiting.append((f"{prefix}{entry.name}/", Path(entry.path).resolve(), ancestors | {real}))
            elif entry.is_file():
                files[prefix + entry.name] = entry.path
    return files
