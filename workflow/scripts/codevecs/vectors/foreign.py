"""Read the vector files that other tools make: word2vec's text and binary formats, GloVe's, and gensim's own."""

import io
import pickle
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import smart_open

from codevecs.errors import InputError
from codevecs.io.archives import ARCHIVE_ERRORS, members
from codevecs.vectors.store import HEADER, VectorFile, cut_short

# The format is told from this many bytes at the start of the file.
_PEEK_BYTES = 2**16
_PICKLE_START = b"\x80"
_FASTTEXT_MODEL_START = b"\xba\x16\x4f\x2f"
_UTF16_STARTS = (b"\xff\xfe", b"\xfe\xff")
_ENDS_IN_NUMBER = re.compile(r" [-+]?\d*\.\d+\S*$")


class KeyedRows(NamedTuple):
    keys: list[str]  # As the file spells them.
    rows: np.ndarray  # (keys, width)


def read_vectors(path: Path, gensim: bool = False) -> KeyedRows:
    """Read a whole file, which may be compressed. Nothing is unpickled unless `gensim` is set."""
    try:
        keys, rows = _read_gensim_save(path) if gensim else _read_word2vec_or_glove(path)
    except (OSError, *ARCHIVE_ERRORS) as error:
        raise InputError(f"{path} cannot be read: {error}") from error
    if not keys:
        raise InputError(f"{path} holds no vectors.")
    is_finite = np.isfinite(rows).all(axis=1)
    if not is_finite.all():
        row = np.flatnonzero(~is_finite)[0]
        raise InputError(
            f"{path}, row {row + 1} ({keys[row]!r}): a value is not finite. Remove the row, or train again."
        )
    return KeyedRows(keys, rows)


def first_rows(keys: Iterable[str]) -> dict[str, int]:
    """The number of the row in which each distinct key first occurs."""
    found: dict[str, int] = {}
    for row, key in enumerate(keys):
        found.setdefault(key, row)
    return found


def _read_gensim_save(path: Path) -> KeyedRows:
    """Read a `KeyedVectors`, or the one inside a whole model."""
    from gensim.utils import SaveLoad

    try:
        saved = SaveLoad.load(str(path))
        vectors = getattr(saved, "wv", saved)
        keys = [str(key) for key in vectors.index_to_key]
        if len(keys) != len(vectors.vectors):
            raise ValueError(f"it has {len(keys)} keys and {len(vectors.vectors)} rows")
        return KeyedRows(keys, vectors.vectors.astype(np.float32))
    except (pickle.UnpicklingError, AttributeError, ImportError, ValueError, LookupError) as error:
        raise InputError(f"{path} was not saved by gensim's `save` ({error}). Leave out the gensim option.") from error


def _read_word2vec_or_glove(path: Path) -> KeyedRows:
    with _open_decompressed(path) as stream:
        file = io.BufferedReader(stream, _PEEK_BYTES)  # type: ignore[type-var]
        start = file.peek()
        _refuse_other_formats(path, start)
        if _is_binary(start):
            binary = VectorFile(path, file.read())
            return KeyedRows(binary.keys, binary.all_rows())
        return _read_text(path, io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace"))


@contextmanager
def _open_decompressed(path: Path) -> Iterator[IO[bytes]]:
    """Open a plain or compressed file, or the only file in a zip."""
    if path.suffix.lower() != ".zip":
        with smart_open.open(path.resolve(), "rb") as stream:
            yield stream
        return
    names = [member.name for member in members(path) if not member.name.startswith("__MACOSX")]
    if len(names) != 1:
        raise InputError(f"{path} holds {len(names)} files ({', '.join(names[:5])}). Unpack the one that you mean.")
    for member in members(path, wanted=lambda name: name in names):
        yield member.content


def _refuse_other_formats(path: Path, start: bytes) -> None:
    if start.startswith(_PICKLE_START):
        raise InputError(
            f"{path} is a pickle, which can run code. If it is gensim's own format and you trust it, "
            "add --gensim, or `gensim: true` in the config."
        )
    if start.startswith(_FASTTEXT_MODEL_START):
        raise InputError(f"{path} is a fastText model. Give the .vec file that fastText wrote beside it.")
    if start.startswith(_UTF16_STARTS):
        raise InputError(f"{path} is UTF-16 text. Save it as UTF-8.")


def _is_binary(start: bytes) -> bool:
    """Both of word2vec's formats have the same header. Only in the text one do printed numbers follow the first key."""
    header = HEADER.match(start)
    if header is None:
        return False
    # The shortest text row has one digit for each number, with spaces between them.
    printable = max(2 * int(header["dim"]) - 1, 0)
    text_row = rb"\s*[^ \t]+[ \t][ -~\t]{%d}" % printable
    return re.match(text_row, start[header.end() :]) is None


def _numbered_lines(file: Iterable[str]) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its number and with single spaces between its fields."""
    for number, line in enumerate(file, 1):
        # Only spaces and tabs separate fields, because other white space is a key in some published files.
        stripped = line.replace("\t", " ").strip(" \n")
        if stripped:
            yield number, re.sub("  +", " ", stripped)


def _read_text(path: Path, file: Iterable[str]) -> KeyedRows:
    """Read a row from each line. word2vec's format has a header, and GloVe's has none."""
    lines = _numbered_lines(file)
    first_line = next(lines, None)
    if first_line is None:
        return KeyedRows([], np.empty((0, 0), np.float32))
    fields = first_line[1].split(" ")
    has_header = len(fields) == 2 and "".join(fields).isdecimal()
    if not has_header:
        return _parse_rows(path, chain([first_line], lines), dim=len(fields) - 1)

    promised, dim = map(int, fields)
    keys, rows = _parse_rows(path, lines, dim)
    if len(keys) < promised:
        raise cut_short(path, len(keys), promised)
    if len(keys) > promised:
        raise InputError(f"{path}, row {promised + 1}: the header promises only {promised} rows. Correct or remove it.")
    return KeyedRows(keys, rows)


def _parse_rows(path: Path, lines: Iterable[tuple[int, str]], dim: int) -> KeyedRows:
    keys = []
    rows = []
    for row_number, (line_number, line) in enumerate(lines, 1):
        key, *values = line.rsplit(" ", dim)
        try:
            # A key may hold spaces, as some of GloVe's do. If it ends in a number, though, the row is too long.
            if dim == 0 or len(values) != dim or _ENDS_IN_NUMBER.search(key):
                raise ValueError(f"it has {line.count(' ')}")
            rows.append(np.array(values, np.float32))
        except ValueError as error:
            wanted = f"a token and {dim or 'its'} numbers such as 0.25, with spaces between"
            place = f"{path}, row {row_number} (line {line_number})"
            raise InputError(f"{place}: expected {wanted}, but {error}.") from error
        keys.append(key)
    return KeyedRows(keys, np.array(rows, np.float32))
