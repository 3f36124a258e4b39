"""Read tables as people save them: CSV with any separator, JSON Lines or Parquet.

Every cell is read as text, and the columns' names are lower-cased. The index holds each row's line in the file, or its
number in a Parquet file, so that an error message can point to it.
"""

import csv
import io
import json
import math
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from codevecs.errors import InputError

_SEPARATORS = ",;\t|"
_MAX_HEADER_LINE = 50  # A title or notes may stand above the header.


class MissingColumns(InputError):
    def __init__(self, path: Path, wanted: Sequence[str], found: Sequence[str]) -> None:
        # What was taken for the header may be any text, so only its start is shown.
        names = ", ".join(repr(name[:30]) for name in found[:12])
        super().__init__(f"{path} needs the columns {', '.join(wanted)}, and has {names or 'none'}.")


def read_table(path: Path, wanted: Sequence[str]) -> pd.DataFrame:
    """Read a table in the format that its suffix names. `wanted` are the columns that it must have, in lower case."""
    suffix = path.suffix.lower()
    if suffix in (".jsonl", ".ndjson", ".json"):
        return read_json_lines(path, wanted)
    if suffix == ".parquet":
        return _read_parquet(path, wanted)
    return parse_separated(path, _read_text(path), wanted)


def _read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8 text. Save the table as CSV in UTF-8.") from error


def allow_long_cells() -> None:
    """Lift the csv module's limit of 128 KB on a cell, since a cell may hold a whole program."""
    csv.field_size_limit(2**31 - 1)


def parse_separated(path: Path, text: str, wanted: Sequence[str]) -> pd.DataFrame:
    """Parse the text of a CSV file. Its header is the first line that has the wanted names, with any separator."""
    allow_long_cells()
    likeliest_header: list[str] = []  # The error shows it if no line has all the names.
    for separator in _SEPARATORS:
        lines = io.StringIO(text)
        for number, line in enumerate(islice(lines, _MAX_HEADER_LINE), start=1):
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            names = [cell.strip().lower() for cell in cells]
            if set(wanted) <= set(names):
                return _parse_rows(path, lines, separator, header=names, header_line=number)
            could_be_header = number == 1 or not set(wanted).isdisjoint(names)
            if could_be_header and len(names) > len(likeliest_header):
                likeliest_header = names
    raise MissingColumns(path, wanted, likeliest_header)


def _parse_rows(path: Path, lines: io.StringIO, separator: str, header: list[str], header_line: int) -> pd.DataFrame:
    """Parse the lines below the header. Blank rows and repeats of the header are skipped."""
    # Spreadsheets often add empty columns on the right.
    width = max(place for place, name in enumerate(header, start=1) if name)
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    rows = {}
    line = header_line + 1  # Where the next row starts. A quoted cell may span several lines.
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                if len(cells) < width or any(cells[len(header) :]):
                    raise csv.Error(f"{len(cells)} cells under {len(header)} columns")
                if [cell.lower() for cell in cells] != header:
                    rows[line] = cells[:width]
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        mend = f"A cell that holds {separator!r}, a quote or a line end must be in quotes, with its own quotes doubled."
        raise InputError(f"{path}, line {line}: {error}. {mend}") from error
    return pd.DataFrame(list(rows.values()), index=list(rows), columns=header[:width], dtype=str)


def read_json_lines(path: Path, wanted: Sequence[str]) -> pd.DataFrame:
    objects = {}
    for number, line in enumerate(_read_text(path).split("\n"), start=1):
        if not line.strip():
            continue
        try:
            # Unpacking raises a TypeError if the line holds anything but an object.
            objects[number] = {**json.loads(line)}
        except (ValueError, TypeError) as error:
            raise InputError(f"{path}, line {number}: each line must be one JSON object ({error}).") from error
    return _table_of(path, objects, wanted)


def _read_parquet(path: Path, wanted: Sequence[str]) -> pd.DataFrame:
    try:
        rows = pq.read_table(path).to_pylist()
    except pa.ArrowException as error:
        raise InputError(f"{path} is not a whole Parquet file: {error}") from error
    return _table_of(path, dict(enumerate(rows, start=1)), wanted)


def _table_of(path: Path, rows: dict[int, dict[str, object]], wanted: Sequence[str]) -> pd.DataFrame:
    """A table of text, from numbered rows whose values have any type."""
    texts = [{name.strip().lower(): _as_text(value) for name, value in row.items()} for row in rows.values()]
    table = pd.DataFrame(texts, index=list(rows), dtype=str).fillna("")
    if not set(wanted) <= set(table.columns):
        raise MissingColumns(path, wanted, list(table.columns))
    return table


def _as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, float):
        # A column of whole numbers with a gap in it is often saved as floats, so 3.0 is written as 3.
        return "" if math.isnan(value) else f"{value:.15g}"
    return str(value)
