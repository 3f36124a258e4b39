"""What every format of table shares: how its header is found, and how a value becomes a cell of text."""

import io
import math
from collections.abc import Sequence
from pathlib import Path

from codevecs.errors import InputError

MAX_HEADER_LINE = 50  # A title or notes may stand above the header.


class MissingColumns(InputError):
    def __init__(self, path: Path, wanted: Sequence[str], found: Sequence[str]) -> None:
        # What was taken for the header may be any text, so only its start is shown.
        names = ", ".join(repr(name[:30]) for name in found[:20])
        super().__init__(f"{path} needs the columns {', '.join(wanted)}, and has {names or 'none'}.")


class HeaderSearch:
    """Looks among a table's first rows for the one that has the wanted names."""

    def __init__(self, path: Path, wanted: Sequence[str]) -> None:
        self._path = path
        self._wanted = wanted
        self._likeliest: list[str] = []  # The error shows it if no row has all the names.

    def header(self, cells: Sequence[str], is_first: bool) -> list[str] | None:
        """The columns' names, if this row is the header."""
        names = column_names(cells)
        if set(self._wanted) <= set(names):
            return names
        could_be_header = is_first or not set(self._wanted).isdisjoint(names)
        if could_be_header and len(names) > len(self._likeliest):
            self._likeliest = names
        return None

    def failure(self) -> MissingColumns:
        return MissingColumns(self._path, self._wanted, self._likeliest)


def column_names(cells: Sequence[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def cell_text(value: object, encoding: str) -> str:
    """A value as the text that a CSV file would hold. Raises a ValueError for a value that has no such text."""
    if isinstance(value, str):
        # JSON can spell half of a surrogate pair, which is no character.
        text = value if value.isascii() else value.encode(errors="replace").decode()
        return text.replace("\r\n", "\n").replace("\r", "\n")
    if value is None:
        return ""
    if isinstance(value, float):
        # A column of whole numbers with a gap in it is often saved as floats, so 3.0 is written as 3.
        return "" if math.isnan(value) else str(value).removesuffix(".0")
    if isinstance(value, bytes):
        # Bytes hold a source file as it was on disk, so invalid ones are replaced as they are in such a file.
        return io.TextIOWrapper(io.BytesIO(value), encoding, errors="replace").read().removeprefix("\ufeff")
    if isinstance(value, list) and all(isinstance(token, str) for token in value):
        return cell_text(join_tokens(value), encoding)
    if isinstance(value, list | dict):
        raise ValueError("it should be text, a number or a list of tokens")
    return str(value)


def join_tokens(tokens: Sequence[str]) -> str:
    """Join tokens with spaces. A line comment ends its line, or else it would swallow all the tokens after it."""
    ended = [f"{token}\n" if token.startswith(("#", "//")) else token for token in tokens]
    return " ".join(ended)
