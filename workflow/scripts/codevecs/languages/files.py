"""The source files of a folder, a single file or an archive."""

import io
import os
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from codevecs.errors import InputError
from codevecs.languages.tree import MAX_CHARACTERS

Suffixes = tuple[str, ...]
LINE_TOKENS = 10_000  # in a corpus; gensim drops the rest of a longer line in silence
JAVA = (".java",)
_USUAL = 2**16  # bytes; a read sets aside as much memory as it asks for


def decode(raw: bytes) -> str:
    """Any line end becomes \\n. Bytes that are not UTF-8 are nearly always in comments and strings: no tokens."""
    return io.TextIOWrapper(io.BytesIO(raw), encoding="utf-8-sig", errors="replace").read()


def _is_source(name: str, suffixes: Suffixes) -> bool:
    # macOS adds a binary "._name" twin of each file to the archives it makes.
    return name.lower().endswith(suffixes) and not name.rpartition("/")[2].startswith("._")


def _listed(folder: Path, suffixes: Suffixes) -> list[str]:
    found = []
    for place, _, names in os.walk(folder):
        inner = Path(place).relative_to(folder).parts
        found += [(*inner, name) for name in names if _is_source(name, suffixes)]
    return ["/".join(parts) for parts in sorted(found)]


def count_files(source: Path) -> int | None:
    """None for an archive, which would have to be read to tell."""
    return len(_listed(source, JAVA)) if source.is_dir() else None


def source_files(source: Path, suffixes: Suffixes = JAVA) -> Iterator[tuple[str, str]]:
    """Each file's name within `source`, and its text, in a fixed order. Archives are read without unpacking."""
    try:
        for name, file in _members(source, suffixes):
            with file:
                # Enough to show that a file is over the limit, whatever its characters are.
                raw = file.read(_USUAL)
                yield name, decode(raw + file.read(4 * MAX_CHARACTERS) if len(raw) == _USUAL else raw)
    except (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{source} cannot be read: {error}") from error


def _members(source: Path, suffixes: Suffixes) -> Iterator[tuple[str, IO[bytes]]]:
    if source.is_dir():
        for name in _listed(source, suffixes):
            if (path := source / name).is_file():
                yield name, path.open("rb")
    elif _is_source(source.name, suffixes):
        yield source.name, source.open("rb")
    elif tarfile.is_tarfile(source):
        with tarfile.open(source) as tar:
            for member in tar:
                if member.isfile() and _is_source(member.name, suffixes) and (content := tar.extractfile(member)):
                    yield member.name, content
    elif zipfile.is_zipfile(source):
        with zipfile.ZipFile(source) as archive:
            for name in sorted(name for name in archive.namelist() if _is_source(name, suffixes)):
                yield name, archive.open(name)
    else:
        raise InputError(f"{source} is not a folder, a {suffixes[0]} file, or a whole zip or tar archive.")
