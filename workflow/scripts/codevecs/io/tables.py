"""Read tables as people save them: CSV with any separator, JSON, Parquet or Excel, plain or compressed.

Every cell is read as text, and the columns' names are lower-cased. The index holds each row's place in the file, and
the index's name says what is counted (`line` or `row`), so that an error message can point to it.
"""

import bz2
import gzip
import io
import json
import lzma
from collections.abc import Callable, Sequence
from itertools import islice
from pathlib import Path, PurePath
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from codevecs.config.encoding import UTF_8
from codevecs.errors import InputError
from codevecs.io.archives import ARCHIVE_ERRORS, members
from codevecs.io.separated import parse_separated
from codevecs.io.table_rows import MissingColumns, cell_text, column_names
from codevecs.io.workbooks import parse_workbook, refuse_cut_cells

_JSON = (".json", ".jsonl", ".ndjson")
_FORMATS = (".csv", ".tsv", ".parquet", ".xlsx", *_JSON)
_DECOMPRESS: dict[str, Callable[[bytes], bytes]] = {
    ".gz": gzip.decompress,
    ".bz2": bz2.decompress,
    ".xz": lzma.decompress,
}
# Any other unknown suffix is read as CSV, but these would only give a puzzling error about their encoding.
_OTHER_FORMATS = (".arrow", ".db", ".feather", ".h5", ".ods", ".pickle", ".pkl", ".rar", ".sqlite", ".xls", ".zst")


def format_of(name: str) -> str:
    """The suffix of a file's name that says what it holds, such as `.csv` for `Train.CSV.gz`."""
    path = PurePath(name.lower())
    inner = PurePath(path.stem).suffix
    return inner if inner and path.suffix in (*_DECOMPRESS, ".zip") else path.suffix


def is_table(name: str) -> bool:
    return format_of(name) in _FORMATS


def is_archive(name: str) -> bool:
    return name.lower().endswith((".zip", ".7z", ".tgz")) or format_of(name) == ".tar"


def read_table(
    path: Path, wanted: Sequence[str], optional: Sequence[str] | None = None, encoding: str = UTF_8
) -> pd.DataFrame:
    """Read a table in the format that its suffix names.

    It must have the `wanted` columns. If `optional` is given, only those are kept beside them. Both are in lower case.
    """

    def is_kept(name: str) -> bool:
        return optional is None or name.strip().lower() in (*wanted, *optional)

    suffix, content = _unpacked(path)
    if suffix in _JSON:
        index, objects = _json_objects(path, _text(path, content, encoding))
        names = list(dict.fromkeys(name for one in objects for name in one))
        _require(path, wanted, names)
        columns = [(name, [one.get(name) for one in objects]) for name in names if is_kept(name)]
        return _table_of(path, columns, index, encoding)
    if suffix == ".parquet":
        index, columns = _parquet_columns(path, content, wanted, is_kept)
        return _table_of(path, columns, index, encoding)
    if suffix == ".xlsx":
        table = parse_workbook(path, content, wanted)
    else:
        table = parse_separated(path, _text(path, content, encoding), wanted)
    table = table.loc[:, list(map(is_kept, table.columns))]
    if suffix == ".xlsx":
        refuse_cut_cells(path, table)
    return table


def read_lines(path: Path, encoding: str = UTF_8) -> list[str]:
    """The lines of a text file, plain or compressed."""
    _, content = _unpacked(path)
    return _text(path, content, encoding).split("\n")


def _unpacked(path: Path) -> tuple[str, bytes]:
    """The table's format, and its bytes once they are decompressed."""
    try:
        if is_archive(path.name):
            name, content = _only_member(path)
        else:
            name, content = path.name, path.read_bytes()
        if decompress := _DECOMPRESS.get(PurePath(name).suffix.lower()):
            content = decompress(content)
    # The zipfile module raises a RuntimeError for a password or a method of compression that it lacks.
    except (OSError, RuntimeError, ValueError, *ARCHIVE_ERRORS) as error:
        raise InputError(f"{path} cannot be read: {error}") from error
    suffix = format_of(name)
    if suffix in _OTHER_FORMATS:
        raise InputError(f"{path}: a {suffix} file is not read. Save the table as CSV, JSON, Parquet or .xlsx.")
    return suffix, content


def _only_member(archive: Path) -> tuple[str, bytes]:
    visible = members(archive, lambda name: not PurePath(name).name.startswith("."))
    found = [(member.name, member.content.read()) for member in islice(visible, 2)]
    if len(found) != 1:
        raise InputError(f"{archive} should hold one table and nothing else. Unpack it, and name the folder.")
    return found[0]


def _text(path: Path, content: bytes, encoding: str) -> str:
    try:
        return io.TextIOWrapper(io.BytesIO(content), encoding).read().removeprefix("\ufeff")
    except UnicodeError as error:
        line = content.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise InputError(
            f"{path}, line {line}: this is not {encoding.upper()} text. "
            "Save the table in UTF-8, or give its `encoding`, such as cp1252 or utf-16."
        ) from error


def _json_objects(path: Path, text: str) -> tuple[pd.Index, list[dict[str, Any]]]:
    """The objects of one array, or of a file with one on each line, and their places."""
    try:
        whole = json.loads(text)
    except (ValueError, RecursionError) as error:
        if text.lstrip().startswith("["):
            raise InputError(f"{path} is not one whole JSON array: {error}.") from error
        return _json_lines(path, text)
    objects = whole if isinstance(whole, list) else [whole]
    for number, one in enumerate(objects, start=1):
        if not isinstance(one, dict):
            raise InputError(f"{path}, row {number}: each row must be a JSON object, with a key for each column.")
    return pd.RangeIndex(1, len(objects) + 1, name="row" if objects is whole else "line"), objects


def _json_lines(path: Path, text: str) -> tuple[pd.Index, list[dict[str, Any]]]:
    objects = {}
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        try:
            # Unpacking raises a TypeError if the line holds anything but an object.
            objects[number] = {**json.loads(line)}
        except (ValueError, TypeError, RecursionError) as error:
            raise InputError(f"{path}, line {number}: each line must be one JSON object ({error}).") from error
    return pd.Index(list(objects), name="line"), list(objects.values())


def _parquet_columns(
    path: Path, content: bytes, wanted: Sequence[str], is_kept: Callable[[str], bool]
) -> tuple[pd.Index, list[tuple[str, list[Any]]]]:
    try:
        file = pq.ParquetFile(pa.BufferReader(content), page_checksum_verification=True)
        names = file.schema_arrow.names
        table = file.read(columns=list(dict.fromkeys(filter(is_kept, names))))
        table.validate(full=True)
        columns = [(name, column.to_pylist()) for name, column in zip(table.column_names, table.columns, strict=True)]
    except (pa.ArrowException, OSError, ValueError, OverflowError) as error:
        raise InputError(f"{path} is not a whole Parquet file: {error}") from error
    _require(path, wanted, names)
    return pd.RangeIndex(1, table.num_rows + 1, name="row"), columns


def _require(path: Path, wanted: Sequence[str], found: Sequence[str]) -> None:
    names = column_names(found)
    if not set(wanted) <= set(names):
        raise MissingColumns(path, wanted, names)


def _table_of(path: Path, columns: list[tuple[str, list[Any]]], index: pd.Index, encoding: str) -> pd.DataFrame:
    """A table of text, from named columns whose values have any type."""
    texts: list[list[str]] = []
    for name, values in columns:
        texts.append([])
        for place, value in zip(index, values, strict=True):
            try:
                texts[-1].append(cell_text(value, encoding))
            except ValueError as error:
                raise InputError(f"{path}, {index.name} {place}: `{name}` is {value!r:.40}: {error}.") from error
    table = pd.DataFrame(dict(enumerate(texts)), index, dtype=str)
    return table.set_axis(column_names([name for name, _ in columns]), axis="columns")
