"""The folder that an extraction goes into. It may hold the user's own files, which are never replaced or deleted."""

import hashlib
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pyarrow as pa
import pyarrow.parquet as pq

from codevecs.errors import InputError
from codevecs.languages.shards import METHODS_SCHEMA
from codevecs.languages.triples import SCHEMA as TRIPLES_SCHEMA

TOKENS = "tokens.txt"
PROBLEMS = "problems.csv"
# The SHA-256 of each file that an extraction wrote, by which the next one tells those files from the user's.
CHECKSUMS = ".codevecs-checksums.json"

_SUBFOLDERS = ("triples", "methods")
_SHARD_PATTERNS = ("triples/paths-*.parquet", "triples/links-*.parquet", "methods/paths-*.parquet")
_SHARD_NAME = re.compile(r"(paths|links)-\d{5,}\.parquet")
_PROBLEMS_HEADER = b"file,reason\r\n"


@contextmanager
def staged_output(out: Path) -> Iterator[Path]:
    """A temporary folder to extract into. On success its files replace those of an earlier extraction in `out`.

    If one of the user's own files is in the way, or the extraction fails, `out` stays as it was.
    """
    _refuse_if_in_the_way(out)
    new_folders = [folder for folder in (out, *out.parents) if not folder.exists()]
    try:
        out.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=out, prefix=".partial-") as temporary:
            staging = Path(temporary)
            for name in _SUBFOLDERS:
                (staging / name).mkdir()
            yield staging
            # A large project takes long enough for a file to have appeared in the meantime.
            _refuse_if_in_the_way(out)
            _move_in(staging, out)
    except BaseException:
        for folder in new_folders:
            with suppress(OSError):  # A folder that is not empty stays.
                folder.rmdir()
        raise


def _move_in(staging: Path, out: Path) -> None:
    checksums = {_name(path, staging): _checksum(path) for path in _extraction_files(staging)}
    # If the job is killed halfway through this function, the earlier checksums would make its files look foreign.
    (out / CHECKSUMS).unlink(missing_ok=True)
    # The earlier extraction may have had more shards than this one.
    for path in _extraction_files(out):
        if _name(path, out) not in checksums:
            path.unlink()
    for name in checksums:
        (out / name).parent.mkdir(exist_ok=True)
        (staging / name).replace(out / name)
    (staging / CHECKSUMS).write_text(json.dumps(checksums, indent=1) + "\n")
    (staging / CHECKSUMS).replace(out / CHECKSUMS)


def _refuse_if_in_the_way(out: Path) -> None:
    for folder in [out] + [out / name for name in _SUBFOLDERS]:
        if os.path.lexists(folder) and not folder.is_dir():
            raise InputError(f"{folder} is in the way: it is not a folder. Move it, or extract into another folder.")
    checksums = _recorded_checksums(out)
    for path in _extraction_files(out):
        if not _was_extracted(path, out, checksums):
            raise InputError(
                f"{path} would be lost, and is not as an earlier extraction wrote it. "
                "Move it, or extract into another folder."
            )


def _extraction_files(folder: Path) -> list[Path]:
    """Whatever in `folder` has the name of an extraction's file, and so would be replaced or deleted by one."""
    shards = [path for pattern in _SHARD_PATTERNS for path in sorted(folder.glob(pattern))]
    return shards + [folder / name for name in (TOKENS, PROBLEMS) if os.path.lexists(folder / name)]


def _name(path: Path, folder: Path) -> str:
    return path.relative_to(folder).as_posix()


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _recorded_checksums(out: Path) -> dict[str, str] | None:
    """The checksums that an earlier extraction left, or None if there are none that can be read."""
    try:
        return dict(json.loads((out / CHECKSUMS).read_bytes()))
    except (FileNotFoundError, TypeError, ValueError):
        return None


def _was_extracted(path: Path, out: Path, checksums: dict[str, str] | None) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    if checksums is not None:
        return checksums.get(_name(path, out)) == _checksum(path)

    # An extraction without checksums is recognised by what its files hold.
    if path.name not in (TOKENS, PROBLEMS):
        return _is_shard(path)
    first_methods = out / "methods" / "paths-00000.parquet"
    if not _is_shard(first_methods):
        return False
    if path.name == PROBLEMS:
        with path.open("rb") as file:
            return file.read(len(_PROBLEMS_HEADER)) == _PROBLEMS_HEADER
    return _is_corpus_of(path, pq.read_table(first_methods)["name"].to_pylist())


def _is_shard(path: Path) -> bool:
    if not (path.is_file() and _SHARD_NAME.fullmatch(path.name)):
        return False
    try:
        return pq.read_schema(path) == (METHODS_SCHEMA if path.parent.name == "methods" else TRIPLES_SCHEMA)
    except (pa.ArrowException, OSError):
        return False


def _is_corpus_of(path: Path, method_names: list[str]) -> bool:
    """Whether a text starts with lower-case lines that hold the name of each of these methods as a token."""
    missing = {name.lower() for name in method_names}
    with path.open(encoding="utf-8", errors="replace") as lines:
        for line in lines:
            if line != line.lower():
                return False
            missing.difference_update(line.rstrip("\n").split(" "))
            if not missing:
                return True
    return False
