"""Read vectors that are written as text: a line for each token, with word2vec's header or, as GloVe's, without."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path
from statistics import mode
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from codevecs.errors import InputError
from codevecs.vectors.store import KeyedRows, cut_short

NUMBER = r"[-+]?(?:(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|(?i:nan|inf))"
_NUMBER = re.compile(NUMBER)
_HEADER = re.compile(r"(?P<count>\d{1,18}) (?P<dim>\d{1,18})")
_INTEGER = re.compile(r"[-+]?\d+")
# With a decimal comma too, so that such numbers are refused and never taken for words of the key.
_FRACTION = re.compile(r"[-+]?(?:\d*[.,]\d|\d+[eE][-+]\d)")
_ARROWS_REFUSAL = re.compile(r"Failed to parse string: ('.*') as a scalar of type double")
# The numbers of this many lines are parsed in one call.
_BATCH_LINES = 1000
# Without a header, the width is that which most of this many lines have.
_LINES_FOR_WIDTH = 25


class _Line(NamedTuple):
    number: int
    text: str  # With single spaces between its fields, and none around them.
    is_indented: bool


def read_text(path: Path, file: Iterable[str]) -> KeyedRows:
    """Read every row of an open file. `path` names it in errors."""
    lines = _lines_with_text(file)
    start = list(islice(lines, _LINES_FOR_WIDTH))
    if not start:
        return KeyedRows([], np.empty((0, 0), np.float32))
    header = _HEADER.fullmatch(start[0].text)
    if header is None:
        dim = mode(_numbers_after_key(line) for line in start)
        keys, rows = _parse_rows(path, chain(start, lines), dim)
        _require_tokens(path, keys)
        _refuse_counts(path, rows)
        return KeyedRows(keys, rows)

    promised = int(header["count"])
    keys, rows = _parse_rows(path, chain(start[1:], lines), int(header["dim"]))
    if len(keys) < promised:
        raise cut_short(path, len(keys), promised)
    # GloVe ends with a row for unknown words, which its header does not count. gensim leaves it out too.
    if keys[promised:] not in ([], ["<unk>"]):
        raise InputError(f"{path}, row {promised + 1}: the header promises only {promised} rows. Correct or remove it.")
    return KeyedRows(keys[:promised], rows[:promised])


def _lines_with_text(file: Iterable[str]) -> Iterator[_Line]:
    for number, line in enumerate(file, 1):
        # Only spaces and tabs separate fields, because other white space is a key in some published files.
        # A line ends in a number, so there any kind may go.
        spaced = line.replace("\t", " ")
        text = spaced.lstrip(" ").rstrip()
        if "  " in text:
            text = re.sub("  +", " ", text)
        if text:
            yield _Line(number, text, spaced.startswith(" "))


def _numbers_after_key(line: _Line) -> int:
    """How many numbers a line ends in. Its first field never counts, because a token may be a number."""
    fields = [field.strip() for field in line.text.split(" ")[1:]]
    return next((count for count, field in enumerate(reversed(fields)) if not _NUMBER.fullmatch(field)), len(fields))


def _require_tokens(path: Path, keys: list[str]) -> None:
    """Refuse a bare matrix, whose first column would pass for the tokens. Distinct ids such as 17 are tokens."""
    if not all(_NUMBER.fullmatch(key) for key in keys):
        return
    are_ids = all(key.isdecimal() for key in keys) and len(set(keys)) == len(keys)
    if not are_ids:
        raise InputError(f"{path} holds numbers and no tokens. Start each line with its token and a space.")


def _refuse_counts(path: Path, rows: np.ndarray) -> None:
    """GloVe and word2vec write a vocabulary beside their vectors, which would pass for a table of width 1."""
    if rows.shape[1] == 1 and np.all(rows == rows.round()):
        raise InputError(f"{path} has one whole number for each token, as a list of counts has. Give the vector file.")


def _parse_rows(path: Path, lines: Iterator[_Line], dim: int) -> KeyedRows:
    keys: list[str] = []
    # A bytearray grows in place, whereas joining arrays at the end would take twice the memory.
    values = bytearray()
    while batch := list(islice(lines, _BATCH_LINES)):
        try:
            batch_keys, rows = _parse_batch(batch, dim)
        except ValueError:
            _refuse_first_faulty_line(path, batch, dim, rows_before=len(keys))
            raise
        keys += batch_keys
        values += rows.data
    return KeyedRows(keys, np.frombuffer(values, np.float32).reshape(len(keys), dim))


def _parse_batch(lines: list[_Line], dim: int) -> KeyedRows:
    keys, numbers = zip(*(_split_off_key(line, dim) for line in lines), strict=True)
    # Arrow parses numbers three times as fast as numpy does.
    fields = pc.utf8_trim_whitespace(pc.split_pattern(pa.array(numbers), " ").flatten())
    values = fields.cast(pa.float64()).cast(pa.float32())
    return KeyedRows(list(keys), values.to_numpy().reshape(len(keys), dim))


def _refuse_first_faulty_line(path: Path, lines: list[_Line], dim: int, rows_before: int) -> None:
    for row, line in enumerate(lines, rows_before + 1):
        try:
            _parse_batch([line], dim)
        except ValueError as error:
            reason = _ARROWS_REFUSAL.sub(r"\1 is not a number", str(error))
            wanted = f"a token and {dim or 'its'} numbers such as 0.25, with spaces between"
            raise InputError(f"{path}, row {row} (line {line.number}): expected {wanted}, but {reason}.") from error


def _split_off_key(line: _Line, dim: int) -> tuple[str, str]:
    """A line's key, and the text of its `dim` numbers. A key may be empty, or hold spaces as some of GloVe's do."""
    spaces = line.text.count(" ")
    if spaces == dim - 1 and line.is_indented:
        return "", line.text
    if dim == 0 or spaces == 0:
        raise ValueError(f"the line is {line.text[:60]!r}")
    if spaces < dim:
        raise ValueError(f"it has {spaces}")
    *words, numbers = line.text.split(" ", spaces - dim + 1)
    if any(_could_be_a_value(word.strip(), numbers) for word in words[1:]):
        raise ValueError(f"it has {spaces}")
    return " ".join(words), numbers


def _could_be_a_value(word: str, numbers: str) -> bool:
    """Tell a row that is too long from a key of several words. `java 8` is a key if no value is written like 8."""
    if _INTEGER.fullmatch(word):
        return any(_INTEGER.fullmatch(number) for number in numbers.split())
    return _FRACTION.match(word) is not None
