"""Read the source files of a folder, a single file or an archive."""

import io
import os
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from codevecs.errors import InputError
from codevecs.io.archives import ARCHIVE_ERRORS, NotAnArchive, members
from codevecs.languages.tree import MAX_CHARACTERS

Suffixes = tuple[str, ...]
JAVA = (".java",)
# The most tokens on one line of a corpus. Gensim silently drops the rest of a longer line.
LINE_TOKENS = 10_000

_FIRST_READ_BYTES = 2**16
_MAX_BYTES_PER_CHARACTER = 4


class SourceFile(NamedTuple):
    name: str  # Its path within the source, with forward slashes.
    text: str


def decode(raw: bytes) -> str:
    """Read bytes as UTF-8, with \\n for every kind of line end.

    Invalid bytes are replaced. They are nearly always in comments and strings, which give no tokens.
    """
    return io.TextIOWrapper(io.BytesIO(raw), encoding="utf-8-sig", errors="replace").read()


def source_files(source: Path, suffixes: Suffixes = JAVA) -> Iterator[SourceFile]:
    """The files of `source` that have one of these suffixes, in a fixed order. The suffix "" matches every file."""
    try:
        if source.is_dir():
            for name in _names_in(source, suffixes):
                if (source / name).is_file():
                    yield SourceFile(name, _read_file(source / name))
        elif _is_wanted(source.name, suffixes):
            yield SourceFile(source.name, _read_file(source))
        else:
            for member in members(source, lambda name: _is_wanted(name, suffixes)):
                yield SourceFile(member.name, _read_text(member.content))
    except NotAnArchive:
        raise InputError(f"{source} is not a folder, a {suffixes[0]} file, or a whole zip or tar archive.") from None
    except (OSError, *ARCHIVE_ERRORS) as error:
        raise InputError(f"{source} cannot be read: {error}") from error


def count_files(source: Path) -> int | None:
    """The number of Java files in a folder. It is None for an archive, which would have to be read to tell."""
    return len(_names_in(source, JAVA)) if source.is_dir() else None


def corpus_lines(tokens: list[str]) -> list[str]:
    """A file's tokens as the lines of a corpus. There is one line, unless the file is very long or has no tokens."""
    return [" ".join(tokens[start : start + LINE_TOKENS]) + "\n" for start in range(0, len(tokens), LINE_TOKENS)]


def _is_wanted(name: str, suffixes: Suffixes) -> bool:
    # For each file that macOS puts in an archive, it adds a binary one whose name starts with "._".
    return name.lower().endswith(suffixes) and not name.rpartition("/")[2].startswith("._")


def _names_in(folder: Path, suffixes: Suffixes) -> list[str]:
    """The paths of the wanted files, relative to `folder`. They are sorted part by part, and not as text."""
    found = []
    for parent, _, names in os.walk(folder):
        parent_parts = Path(parent).relative_to(folder).parts
        found += [(*parent_parts, name) for name in names if _is_wanted(name, suffixes)]
    return ["/".join(parts) for parts in sorted(found)]


def _read_file(path: Path) -> str:
    with path.open("rb") as file:
        return _read_text(file)


def _read_text(file: IO[bytes]) -> str:
    """Read the whole file, or enough of it to show that it has more than MAX_CHARACTERS."""
    # A read allocates as much memory as it asks for, and most files are small, so the first read is small too.
    raw = file.read(_FIRST_READ_BYTES)
    if len(raw) == _FIRST_READ_BYTES:
        raw += file.read(_MAX_BYTES_PER_CHARACTER * MAX_CHARACTERS)
    return decode(raw)
