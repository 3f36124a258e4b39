"""Read the files of a zip, tar or 7z archive one at a time, either in place or to unpack them."""

import lzma
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple, Self

from codevecs.errors import InputError

_SUFFIXES = (".zip", ".7z", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_SEVEN_ZIP_SIGNATURE = b"7z\xbc\xaf\x27\x1c"
_ZIP_ENCRYPTED_FLAG = 1
_ENCRYPTED = "it is encrypted. Unpack it with its password, and give the folder."

NameFilter = Callable[[str], bool]


class DamagedArchive(Exception):
    """An archive cannot be read to its end."""


class NotAnArchive(DamagedArchive):
    """A file is in none of the formats. A zip that was cut short looks like this, since its index is at the end."""


# What a damaged archive raises, either while its members are listed or while one of them is read.
ARCHIVE_ERRORS = (DamagedArchive, EOFError, tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


class Member(NamedTuple):
    name: str  # Its path within the archive.
    content: IO[bytes]  # It is closed when the next member is taken.


def members(archive: Path, wanted: NameFilter | None = None, scratch: Path | None = None) -> Iterator[Member]:
    """The plain files of an archive whose names are `wanted`. Folders, links and devices are left out.

    A tar keeps its own order, since it can only be read quickly from start to end. The others are sorted by name.
    A 7z needs room for its files in the folder `scratch`, which is the system's temporary folder by default.
    """
    wanted = wanted or _any_name
    # The test for a zip comes last, because it also passes for another archive that holds a zip near its end.
    if _is_seven_zip(archive):
        return _seven_zip_members(archive, wanted, scratch)
    if tarfile.is_tarfile(archive):
        return _tar_members(archive, wanted)
    if zipfile.is_zipfile(archive):
        return _zip_members(archive, wanted)
    raise NotAnArchive("it is not a whole zip, tar or 7z archive.")


def reason_of(error: Exception) -> str:
    """Why an archive cannot be read. A zip's member that ends too early raises an error with no message."""
    return str(error) or "it is cut short or damaged."


def unpack_all(folder: Path) -> None:
    """Replace each archive below `folder` by its plain files."""
    for archive in sorted(path for path in folder.rglob("*") if path.name.endswith(_SUFFIXES)):
        try:
            _unpack(archive)
        except (OSError, *ARCHIVE_ERRORS) as error:
            raise InputError(f"The archive {archive.name} cannot be unpacked: {reason_of(error)}") from error
        archive.unlink()


def _unpack(archive: Path) -> None:
    for member in members(archive, scratch=archive.parent):
        _refuse_if_outside(archive, member.name)
        target = archive.parent / member.name
        target.parent.mkdir(parents=True, exist_ok=True)
        with target.open("wb") as file:
            shutil.copyfileobj(member.content, file)


def _refuse_if_outside(archive: Path, name: str) -> None:
    # A Windows path understands both separators and drive letters, so this one check serves every system.
    path = PureWindowsPath(name)
    if path.anchor or ".." in path.parts:
        raise InputError(f"The archive {archive.name} is refused: its member {name!r} lies outside its folder.")


def _any_name(name: str) -> bool:
    return True


def _is_seven_zip(archive: Path) -> bool:
    with archive.open("rb") as file:
        return file.read(len(_SEVEN_ZIP_SIGNATURE)) == _SEVEN_ZIP_SIGNATURE


class _StrictHeader(tarfile.TarInfo):
    """The standard library takes a missing or broken header for the end of a tar, and would leave the rest out."""

    @classmethod
    def fromtarfile(cls, opened: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(opened)
        except tarfile.EOFHeaderError:  # type: ignore[attr-defined]
            # This is the block of zeros with which a whole tar ends.
            raise
        except tarfile.HeaderError as error:
            raise DamagedArchive(f"it is cut short or damaged ({error}).") from error


def _tar_members(archive: Path, wanted: NameFilter) -> Iterator[Member]:
    with tarfile.open(archive, tarinfo=_StrictHeader) as opened:
        for entry in opened:
            if entry.isfile() and wanted(entry.name) and (content := opened.extractfile(entry)):
                with content:
                    yield Member(entry.name, content)
        # A compressed tar's checksum is at its very end, and is compared only when that is read.
        while opened.fileobj.read(tarfile.RECORDSIZE):
            pass


def _zip_members(archive: Path, wanted: NameFilter) -> Iterator[Member]:
    try:
        with zipfile.ZipFile(archive) as opened:
            for entry in sorted(opened.infolist(), key=lambda entry: entry.filename):
                if wanted(entry.filename) and not entry.filename.endswith("/"):
                    if entry.flag_bits & _ZIP_ENCRYPTED_FLAG:
                        raise DamagedArchive(_ENCRYPTED)
                    with opened.open(entry) as content:
                        yield Member(entry.filename, content)
    except (NotImplementedError, ValueError) as error:
        # These mean a form of compression that Python lacks, or a broken index.
        raise DamagedArchive(f"{error}. Unpack it with another tool, and give the folder.") from error


def _seven_zip_members(archive: Path, wanted: NameFilter, scratch: Path | None) -> Iterator[Member]:
    """A solid 7z is compressed as one block, and asking for one file decompresses all the files before it.

    So the wanted files are written to a temporary folder in a single pass, and are read from there.
    """
    with TemporaryDirectory(dir=scratch, prefix=".partial-") as temporary:
        folder = Path(temporary)
        _extract_seven_zip(archive, wanted, folder)
        files = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*") if path.is_file()}
        for name, path in sorted(files.items()):
            with path.open("rb") as content:
                yield Member(name, content)
            # Otherwise unpacking would need room for two copies of every file.
            path.unlink()


def _extract_seven_zip(archive: Path, wanted: NameFilter, folder: Path) -> None:
    # The import is slow, and most sources do not need it.
    import py7zr

    try:
        with py7zr.SevenZipFile(archive) as opened:
            names = [entry.filename for entry in opened.list() if entry.is_file and wanted(entry.filename)]
            for name in names:
                _refuse_if_outside(archive, name)
            opened.extract(folder, names)
    except py7zr.exceptions.PasswordRequired as error:
        raise DamagedArchive(_ENCRYPTED) from error
    except (InputError, OSError):
        raise
    except Exception as error:
        # On broken data, py7zr lets through whatever its parsers and decompressors raise.
        raise DamagedArchive(f"it is cut short or damaged ({error!r}).") from error
