"""The Java files of a folder, a single file or an archive."""

import io
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from codevecs.errors import InputError
from codevecs.syntax.tree import MAX_CHARACTERS


def decode(raw: bytes) -> str:
    """Any line end becomes \\n. Bytes that are not UTF-8 are nearly always in comments and strings: no tokens."""
    return io.TextIOWrapper(io.BytesIO(raw), encoding="utf-8-sig", errors="replace").read()


def _is_java(name: str) -> bool:
    # macOS adds a binary "._name" twin of each file to the archives it makes.
    return name.lower().endswith(".java") and not Path(name).name.startswith("._")


def java_files(source: Path) -> Iterator[tuple[str, str]]:
    """Each file's name within `source`, and its text, in a fixed order. Archives are read without unpacking."""
    try:
        for name, file in _members(source):
            with file:
                # Enough to show that a file is over the limit, whatever its characters are.
                yield name, decode(file.read(4 * MAX_CHARACTERS + 8))
    except (OSError, EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{source} cannot be read: {error}") from error


def _members(source: Path) -> Iterator[tuple[str, IO[bytes]]]:
    if source.is_dir():
        for path in sorted(path for path in source.rglob("*") if _is_java(path.name) and path.is_file()):
            yield path.relative_to(source).as_posix(), path.open("rb")
    elif _is_java(source.name):
        yield source.name, source.open("rb")
    elif tarfile.is_tarfile(source):
        with tarfile.open(source) as tar:
            for member in tar:
                if member.isfile() and _is_java(member.name) and (content := tar.extractfile(member)):
                    yield member.name, content
    elif zipfile.is_zipfile(source):
        with zipfile.ZipFile(source) as archive:
            for name in sorted(filter(_is_java, archive.namelist())):
                yield name, archive.open(name)
    else:
        raise InputError(f"{source} is not a folder, a .java file, or a whole zip or tar archive.")
