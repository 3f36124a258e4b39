"""Parse a CSV file with any separator."""

import csv
import io
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

import pandas as pd

from codevecs.errors import InputError
from codevecs.io.table_rows import MAX_HEADER_LINE, HeaderSearch

_SEPARATORS = ",;\t|"


def allow_long_cells() -> None:
    """Lift the csv module's limit of 128 KB on a cell, since a cell may hold a whole program."""
    csv.field_size_limit(2**31 - 1)


def parse_separated(path: Path, text: str, wanted: Sequence[str]) -> pd.DataFrame:
    """Parse the text of a CSV file. Its header is the first line that has the wanted names, with any separator."""
    allow_long_cells()
    search = HeaderSearch(path, wanted)
    lines = io.StringIO(text)
    for separator in _SEPARATORS:
        lines.seek(0)
        for number, line in enumerate(islice(lines, MAX_HEADER_LINE), start=1):
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            if header := search.header(cells, is_first=number == 1):
                return _parse_rows(path, lines, separator, header, header_line=number)
    raise search.failure()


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
    return pd.DataFrame(list(rows.values()), index=pd.Index(list(rows), name="line"), columns=header[:width], dtype=str)
