"""Tables as people save them. Each reader gives text cells under lower-cased names, indexed by line or row number."""

import csv
import io
import json
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from codevecs.errors import InputError

_TITLE_LINES = 50  # within which the header must be


def read_table(path: Path, wanted: Sequence[str]) -> pd.DataFrame:
    """`wanted` are the lower-cased names of the columns that must be there."""
    readers = {".jsonl": read_json_lines, ".ndjson": read_json_lines, ".json": read_json_lines, ".parquet": _parquet}
    return readers.get(path.suffix.lower(), _separated)(path, wanted)


def _text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, line {line}: this is not UTF-8 text. Save the table as CSV in UTF-8.") from error


class MissingColumns(InputError):
    def __init__(self, path: Path, wanted: Sequence[str], found: Sequence[str]) -> None:
        names = ", ".join(repr(name[:30]) for name in found[:12])
        super().__init__(f"{path} needs the columns {', '.join(wanted)}, and has {names or 'none'}.")


def _separated(path: Path, wanted: Sequence[str]) -> pd.DataFrame:
    return parse_separated(path, _text(path), wanted)


def parse_separated(path: Path, text: str, wanted: Sequence[str]) -> pd.DataFrame:
    """The header is the first row that has the wanted names, whichever separator gives one."""
    nearest = list[str]()
    csv.field_size_limit(2**31 - 1)
    for separator in ",;\t|":
        lines = io.StringIO(text)
        for number, line in enumerate(lines, 1):
            header = [
                cell.strip().lower()
                for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            ]
            if set(wanted) <= set(header):
                return _rows(path, lines, separator, header, number)
            if number == _TITLE_LINES:
                break
            nearest = max(nearest, header, key=len) if number == 1 or set(wanted) & set(header) else nearest
    raise MissingColumns(path, wanted, nearest)


def _rows(path: Path, lines: io.StringIO, separator: str, header: list[str], header_line: int) -> pd.DataFrame:
    reader, rows, line = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True), {}, header_line + 1
    named = max(place for place, name in enumerate(header, 1) if name)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells[len(header) :]) or (any(cells) and len(cells) < named):
                raise csv.Error(f"{len(cells)} cells under {len(header)} columns")
            if any(cells) and [cell.lower() for cell in cells] != header:
                rows[line] = cells[:named]
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        mend = f"A cell that holds {separator!r}, a quote or a line end must be in quotes, with its own quotes doubled."
        raise InputError(f"{path}, line {line}: {error}. {mend}") from error
    return pd.DataFrame(list(rows.values()), list(rows), header[:named], str)


def _cell(value: object) -> str:
    """A column of whole numbers with a gap in it is often saved as floats."""
    if isinstance(value, float):
        return "" if value != value else f"{value:.15g}"
    return "" if value is None else str(value)


def _records(path: Path, records: dict[int, dict[str, object]], wanted: Sequence[str]) -> pd.DataFrame:
    rows = [{key.strip().lower(): _cell(value) for key, value in record.items()} for record in records.values()]
    frame = pd.DataFrame(rows, list(records), dtype=str).fillna("")
    if not set(wanted) <= set(frame.columns):
        raise MissingColumns(path, wanted, list(frame.columns))
    return frame


def read_json_lines(path: Path, wanted: Sequence[str]) -> pd.DataFrame:
    records = {}
    for number, line in enumerate(_text(path).split("\n"), 1):
        try:
            if line.strip():
                records[number] = {**json.loads(line)}
        except (ValueError, TypeError) as error:
            raise InputError(f"{path}, line {number}: each line must be one JSON object ({error}).") from error
    return _records(path, records, wanted)


def _parquet(path: Path, wanted: Sequence[str]) -> pd.DataFrame:
    try:
        return _records(path, dict(enumerate(pq.read_table(path).to_pylist(), 1)), wanted)
    except pa.ArrowException as error:
        raise InputError(f"{path} is not a whole Parquet file: {error}") from error
