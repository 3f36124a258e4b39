"""Read the source files of a folder, a single file or an archive."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import IO, NamedTuple

from codevecs.config.encoding import UTF_8, known_encoding
from codevecs.errors import InputError
from codevecs.io.archives import ARCHIVE_ERRORS, NotAnArchive, members, reason_of
from codevecs.io.folders import files_below
from codevecs.languages.java import Java
from codevecs.languages.language import Suffixes
from codevecs.languages.tree import MAX_CHARACTERS

JAVA = Java.suffixes
# The most tokens on one line of a corpus. Gensim silently drops the rest of a longer line.
LINE_TOKENS = 10_000

_CHUNK_BYTES = 2**16
_MAX_BYTES_PER_CHARACTER = 4


class SourceFile(NamedTuple):
    name: str  # Its path within the source, with forward slashes.
    text: str


class Problem(NamedTuple):
    """A file that was skipped or has a syntax error."""

    file: str
    reason: str


def decode(raw: bytes, encoding: str = UTF_8) -> str:
    """Read bytes as text, without a byte order mark, and with \\n for every kind of line end.

    Invalid bytes are replaced. They are nearly always in comments and strings, which give no tokens.
    """
    _require_known(encoding)
    try:
        return io.TextIOWrapper(io.BytesIO(raw), encoding=encoding, errors="replace").read().removeprefix("\ufeff")
    except UnicodeError as error:
        # UTF-16 and UTF-32 cannot be read without their byte order mark.
        raise InputError(f"the text is not {encoding}: {error}") from error


def source_files(
    source: Path, suffixes: Suffixes = JAVA, encoding: str = UTF_8, skipped: list[Problem] | None = None
) -> Iterator[SourceFile]:
    """The files of `source` that have one of these suffixes, in a fixed order. The suffix "" matches every file.

    A file that is not text in this encoding is left out, and is added to `skipped` as the iteration passes it.
    A file with more than MAX_CHARACTERS may be cut short, but is still longer than that, so `parse` skips it.
    """
    _require_known(encoding)
    for name, raw in _contents(source, suffixes):
        try:
            text = _source_text(raw, encoding)
        except InputError as error:
            if skipped is not None:
                skipped.append(Problem(name, f"skipped: {error}"))
        else:
            yield SourceFile(name, text)


def count_files(source: Path) -> int | None:
    """The number of Java files in a folder. It is None for an archive, which would have to be read to tell."""
    return len(_names_in(source, JAVA)) if source.is_dir() else None


def corpus_lines(tokens: list[str]) -> list[str]:
    """A file's tokens as the lines of a corpus. There is one line, unless the file is very long or has no tokens."""
    return [" ".join(tokens[start : start + LINE_TOKENS]) + "\n" for start in range(0, len(tokens), LINE_TOKENS)]


def _require_known(encoding: str) -> None:
    try:
        known_encoding(encoding)
    except ValueError as error:
        raise InputError(str(error)) from None


def _source_text(raw: bytes, encoding: str) -> str:
    text = decode(raw, encoding)
    if "\0" in text:
        raise InputError(f"it holds NUL bytes, so it is not {encoding} text. If it is UTF-16, set `encoding` to utf-16")
    return text


def _contents(source: Path, suffixes: Suffixes) -> Iterator[tuple[str, bytes]]:
    """The name and the bytes of each wanted file."""
    try:
        if source.is_dir():
            for name in _names_in(source, suffixes):
                yield name, _read_file(source / name)
        elif _is_wanted(source.name, suffixes):
            yield source.name, _read_file(source)
        else:
            for member in members(source, lambda name: _is_wanted(name, suffixes)):
                yield member.name, _read_start(member.content)
    except NotAnArchive:
        raise InputError(f"{source} is not a folder, a {suffixes[0]} file, or a whole zip, tar or 7z.") from None
    except (OSError, *ARCHIVE_ERRORS) as error:
        raise InputError(f"{source} cannot be read: {reason_of(error)}") from error


def _is_wanted(name: str, suffixes: Suffixes) -> bool:
    # For each file that macOS puts in an archive, it adds a binary one whose name starts with "._".
    return name.lower().endswith(suffixes) and not name.rpartition("/")[2].startswith("._")


def _names_in(folder: Path, suffixes: Suffixes) -> list[str]:
    """The paths of the wanted files, relative to `folder`. They are sorted part by part, and not as text."""
    names = [name for name in files_below(folder, repeats=False) if _is_wanted(name, suffixes)]
    return sorted(names, key=lambda name: name.split("/"))


def _read_file(path: Path) -> bytes:
    with path.open("rb") as file:
        return _read_start(file)


def _read_start(file: IO[bytes]) -> bytes:
    """Read the whole file, or enough of it to show that it has more than MAX_CHARACTERS."""
    # A read allocates as much memory as it asks for, and most files are small, so the file is read in chunks.
    raw = bytearray()
    while len(raw) < _MAX_BYTES_PER_CHARACTER * MAX_CHARACTERS + _CHUNK_BYTES and (chunk := file.read(_CHUNK_BYTES)):
        raw += chunk
    return bytes(raw)
