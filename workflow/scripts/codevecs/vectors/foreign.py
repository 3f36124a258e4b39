"""Vector files made by other tools: word2vec's text and binary formats, GloVe's, and gensim's own."""

import io
import lzma
import pickle
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import IO

import numpy as np
import smart_open

from codevecs.errors import InputError

Row = tuple[str, np.ndarray]
_FACEBOOK = b"\xba\x16\x4f\x2f"


def read_vectors(path: Path, gensim: bool = False) -> tuple[list[str], np.ndarray]:
    """The keys, as the file spells them, and their rows. Only with `gensim` is anything unpickled."""
    try:
        if gensim:
            rows = _gensim(path)
        else:
            with _open(path) as file:
                rows = list(_rows(path, io.BufferedReader(file, 2**16)))  # type: ignore[arg-type]
    except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} cannot be read: {error}") from error
    if not rows:
        raise InputError(f"{path} holds no vectors.")
    keys, matrix = [key for key, _ in rows], np.stack([row for _, row in rows])
    for row in np.flatnonzero(~np.isfinite(matrix).all(axis=1))[:1]:
        raise InputError(
            f"{path}, row {row + 1} ({keys[row]!r}): a value is not finite. Remove the row, or train again."
        )
    return keys, matrix


def _open(path: Path) -> IO[bytes]:
    if path.suffix.lower() != ".zip":
        return smart_open.open(path.resolve(), "rb")
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if not name.endswith("/") and not name.startswith("__MACOSX")]
        if len(names) != 1:
            raise InputError(f"{path} holds {len(names)} files ({', '.join(names[:5])}). Unpack the one that you mean.")
        return archive.open(names[0])


def _gensim(path: Path) -> list[Row]:
    from gensim.utils import SaveLoad

    try:
        model = SaveLoad.load(str(path))
        vectors = getattr(model, "wv", model)
        return list(zip(map(str, vectors.index_to_key), vectors.vectors.astype(np.float32), strict=True))
    except (pickle.UnpicklingError, AttributeError, ImportError, ValueError, LookupError) as error:
        raise InputError(f"{path} was not saved by gensim's `save` ({error}). Leave out the gensim option.") from error


def _rows(path: Path, file: io.BufferedReader) -> Iterator[Row]:
    start = file.peek()
    if start.startswith(b"\x80"):
        raise InputError(
            f"{path} is a pickle, which can run code. If it is gensim's own format and you trust it, "
            "add --gensim, or `gensim: true` in the config."
        )
    if start.startswith(_FACEBOOK):
        raise InputError(f"{path} is a fastText model. Give the .vec file that fastText wrote beside it.")
    if start.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise InputError(f"{path} is UTF-16 text. Save it as UTF-8.")
    header = re.match(rb"(\d+) (\d+)\n", start)
    # Both of word2vec's formats have this header. In the text one, the first key is followed by printed numbers.
    if header and not re.match(rb"\s*[^ \t]+[ \t][ -~\t]{%d}" % max(2 * int(header[2]) - 1, 0), start[header.end() :]):
        return _binary(path, file.read()[header.end() :], int(header[1]), int(header[2]))
    return _text(path, io.TextIOWrapper(file, encoding="utf-8-sig", errors="replace"))


def _cut_short(path: Path, found: int, count: int) -> InputError:
    return InputError(
        f"{path}, row {found + 1}: the header promises {count} rows, and {found} are whole. Copy it again."
    )


def _binary(path: Path, raw: bytes, count: int, dim: int) -> Iterator[Row]:
    position = 0
    for number in range(count):
        space = raw.find(b" ", position)
        if space < 0 or space + 1 + 4 * dim > len(raw):
            raise _cut_short(path, number, count)
        yield raw[position:space].lstrip(b"\n").decode(errors="replace"), np.frombuffer(raw, "<f4", dim, space + 1)
        position = space + 1 + 4 * dim
    if raw[position:].strip():
        raise InputError(f"{path}, row {count + 1}: the header promises only {count} rows of {dim} 32-bit numbers.")


def _text(path: Path, file: Iterable[str]) -> Iterator[Row]:
    # Only spaces and tabs separate: other white space is a key in some published files.
    stripped = ((number, line.replace("\t", " ").strip(" \n")) for number, line in enumerate(file, 1))
    lines = ((number, re.sub("  +", " ", line)) for number, line in stripped if line)
    first = next(lines, None)
    if first is None:
        return
    fields, count, found = first[1].split(" "), None, 0
    if len(fields) == 2 and "".join(fields).isdecimal():
        count, dim = map(int, fields)
    else:
        dim, lines = len(fields) - 1, chain([first], lines)  # type: ignore[assignment]
    for found, (number, line) in enumerate(lines, 1):
        # A key may hold spaces, as some of GloVe's do, but must not end in a number: that is a row too long.
        key, *values = line.rsplit(" ", dim)
        try:
            if not dim or len(values) != dim or re.search(r" [-+]?\d*\.\d+\S*$", key):
                raise ValueError(f"it has {line.count(' ')}")
            yield key, np.array(values, np.float32)
        except ValueError as error:
            wanted = f"a token and {dim or 'its'} numbers such as 0.25, with spaces between"
            raise InputError(f"{path}, row {found} (line {number}): expected {wanted}, but {error}.") from error
    if count is not None and found < count:
        raise _cut_short(path, found, count)
    if count is not None and found > count:
        raise InputError(f"{path}, row {count + 1}: the header promises only {count} rows. Correct or remove it.")
