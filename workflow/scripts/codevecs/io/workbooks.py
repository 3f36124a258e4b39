"""Read the table of an Excel workbook."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from codevecs.config.encoding import UTF_8
from codevecs.errors import InputError
from codevecs.io.table_rows import MAX_HEADER_LINE, HeaderSearch, cell_text, column_names

_MAX_CELL_CHARACTERS = 32_767  # Excel cuts longer text to this length.


def parse_workbook(path: Path, content: bytes, wanted: Sequence[str]) -> pd.DataFrame:
    """The one sheet that has the wanted columns. Blank rows and repeats of the header are skipped."""
    search = HeaderSearch(path, wanted)
    tables = {}
    for name, rows in _sheets(path, content).items():
        for number, cells in enumerate(rows[:MAX_HEADER_LINE], start=1):
            if header := search.header(cells, is_first=number == 1):
                below = enumerate(rows[number:], start=number + 1)
                kept = {place: row for place, row in below if any(row) and column_names(row) != header}
                tables[name] = pd.DataFrame(list(kept.values()), pd.Index(list(kept), name="row"), header, dtype=str)
                break
    if not tables:
        raise search.failure()
    if len(tables) > 1:
        raise InputError(
            f"{path} has the columns {', '.join(wanted)} in the sheets {', '.join(map(repr, tables))}. "
            "Save the one that you mean as a file of its own, or each split as train.xlsx, valid.xlsx and test.xlsx."
        )
    (table,) = tables.values()
    return table


def refuse_cut_cells(path: Path, table: pd.DataFrame) -> None:
    for name, column in table.items():
        is_cut = column.str.len() == _MAX_CELL_CHARACTERS
        if is_cut.any():
            raise InputError(
                f"{path}, row {is_cut.idxmax()}: `{name}` was cut at Excel's limit of {_MAX_CELL_CHARACTERS:,} "
                "characters. Export the examples again as CSV, JSON or Parquet."
            )


def _sheets(path: Path, content: bytes) -> dict[str, list[list[str]]]:
    """The rows of each sheet, as text."""
    from openpyxl.utils.escape import unescape

    try:
        # The warnings are about styles and extensions, which hold no data.
        with warnings.catch_warnings(action="ignore"):
            sheets = pd.read_excel(
                io.BytesIO(content), sheet_name=None, header=None, dtype=object, na_filter=False, engine="openpyxl"
            )
    except Exception as error:  # A damaged workbook can raise any error of the zip and XML parsers.
        raise InputError(f"{path} is not a whole .xlsx workbook ({error}). Save it again, with no password.") from error

    def text(value: object) -> str:
        # Excel writes a control character as an escape, such as `_x000D_` for a carriage return.
        return cell_text(unescape(value) if isinstance(value, str) else value, UTF_8)

    return {name: [list(map(text, row)) for row in sheet.to_numpy()] for name, sheet in sheets.items()}
