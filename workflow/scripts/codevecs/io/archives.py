"""Unpack downloaded archives, without writing or linking outside their folder."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path, PureWindowsPath

from codevecs.errors import InputError

_TAR = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")


def unpack_all(folder: Path) -> None:
    """Each archive is replaced by its plain files. Links and devices are left out."""
    for path in sorted(path for path in folder.rglob("*") if path.name.endswith((".zip", ".7z", *_TAR))):
        try:
            {".zip": _zip, ".7z": _seven_zip}.get(path.suffix, _tar)(path)
        except (EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError) as error:
            raise InputError(f"The archive {path.name} is damaged: {error}") from error
        path.unlink()


def _check(path: Path, names: Iterable[str]) -> None:
    for name in names:
        # This kind of path knows both separators, and drives.
        if PureWindowsPath(name).anchor or ".." in PureWindowsPath(name).parts:
            raise InputError(f"The archive {path.name} is refused: its member {name!r} lies outside its folder.")


def _tar(path: Path) -> None:
    with tarfile.open(path) as archive:
        for member in archive:
            _check(path, [member.name])
            if member.isfile():
                archive.extract(member, path.parent, set_attrs=False, filter="data")


def _zip(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        _check(path, archive.namelist())
        archive.extractall(path.parent)


def _seven_zip(path: Path) -> None:
    import py7zr

    try:
        with py7zr.SevenZipFile(path) as archive:
            _check(path, archive.getnames())
            archive.extract(path.parent, [member.filename for member in archive.list() if member.is_file])
    except py7zr.exceptions.ArchiveError as error:
        raise InputError(f"The archive {path.name} is damaged: {error}") from error
