"""Tell the format of a vector file that another tool made, from its content, and read it."""

import io
import re
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

import numpy as np

from codevecs.errors import InputError
from codevecs.io.archives import ARCHIVE_ERRORS, members
from codevecs.io.models import refuse_lfs_pointer
from codevecs.vectors.gensim_formats import fasttext_header, read_fasttext_model, read_gensim_save
from codevecs.vectors.store import HEADER, LARGEST_VALUE, KeyedRows, VectorFile
from codevecs.vectors.text import NUMBER, read_text

# The format is told from this many bytes at the start of the file.
_PEEK_BYTES = 2**16
_COMPRESSED = (".gz", ".bz2", ".xz", ".zst", ".zip")
_PICKLE_STARTS = (b"\x80\x02", b"\x80\x03", b"\x80\x04", b"\x80\x05", b"ccopy_reg\n")
# What other files start with, and what to tell the user who gives one.
_OTHER_FORMATS = {
    (b"\xff\xfe", b"\xfe\xff"): "is UTF-16 text. Save it as UTF-8.",
    (b"\x93NUMPY",): "is a NumPy array, which has no tokens. Write a line for each token, followed by its numbers.",
    (b"\x1f\x8b", b"\xfd7zXZ", b"PK\x03\x04"): "is compressed, and its name does not say how. Unpack it.",
}
# A line without control characters, in which a printed number is a field and nothing but ASCII follows it.
_TEXT_ROW = re.compile(rb"[\t -\xff]*?[ \t,]%b(?:[ \t,][\t -~]*)?" % NUMBER.encode())
# Text that was copied from a page may have these: the no-break space, the typographic spaces and the ideographic one.
_OTHER_SPACES = re.compile(rb"\xc2\xa0|\xe2\x80[\x80-\x8a\xaf]|\xe3\x80\x80")


def read_vectors(path: Path, gensim: bool = False) -> KeyedRows:
    """Read a whole file, which may be compressed. Nothing is unpickled unless `gensim` is set."""
    try:
        keys, rows = _read_any_format(path, gensim)
    except (OSError, *ARCHIVE_ERRORS) as error:
        raise InputError(f"{path} cannot be read: {error}") from error
    if rows.size == 0:
        raise InputError(f"{path} holds no vectors.")
    if not any(keys):
        raise InputError(f"{path} holds numbers and no tokens. Start each row with its token and a space.")
    _require_sound_values(path, keys, rows)
    return KeyedRows(keys, rows)


def first_rows(keys: Iterable[str]) -> dict[str, int]:
    """The number of the row in which each distinct key first occurs."""
    found: dict[str, int] = {}
    for row, key in enumerate(keys):
        found.setdefault(key, row)
    return found


def _require_sound_values(path: Path, keys: list[str], rows: np.ndarray) -> None:
    # The extremes are found without a copy of the table. A NaN among the values makes both NaN.
    if rows.min() >= -LARGEST_VALUE and rows.max() <= LARGEST_VALUE:
        return
    row, column = np.argwhere(~(np.abs(rows) <= LARGEST_VALUE))[0]
    place = f"{path}, row {row + 1} ({keys[row]!r})"
    if not np.isfinite(rows[row, column]):
        raise InputError(f"{place}: a value is not finite. Remove the row, or train again.")
    raise InputError(
        f"{place}: a value is {rows[row, column]:.2g}, so the file is damaged or training diverged. "
        "Save the vectors again, as text."
    )


def _read_any_format(path: Path, gensim: bool) -> KeyedRows:
    with _open_decompressed(path) as stream:
        file = io.BufferedReader(stream, _PEEK_BYTES)  # type: ignore[type-var]
        start = file.peek()
        if header := fasttext_header(start):
            with _as_plain_file(path, file) as unpacked:
                return read_fasttext_model(path, unpacked, header)
        if start.startswith(_PICKLE_STARTS):
            if not gensim:
                raise InputError(
                    f"{path} is a pickle, which can run code. If it is gensim's own format and you trust it, "
                    "add --gensim, or `gensim: true` in the config."
                )
            return read_gensim_save(path)
        if _is_word2vec_binary(start):
            binary = VectorFile(path, file.read() if _is_compressed(path) else None, spaced_keys=True)
            return KeyedRows(binary.keys, binary.all_rows())
        _refuse_other_formats(path, start)
        return read_text(path, io.TextIOWrapper(file, encoding="utf-8-sig", errors="backslashreplace"))


def _is_compressed(path: Path) -> bool:
    return path.suffix.lower() in _COMPRESSED


@contextmanager
def _open_decompressed(path: Path) -> Iterator[IO[bytes]]:
    """Open a plain or compressed file, or the only file in a zip."""
    if not _is_compressed(path):
        with path.open("rb") as stream:
            yield stream
    elif path.suffix.lower() != ".zip":
        import smart_open

        with smart_open.open(path.resolve(), "rb", compression=path.suffix.lower()) as stream:
            yield stream
    else:
        names = [member.name for member in members(path) if not member.name.startswith("__MACOSX")]
        if len(names) != 1:
            raise InputError(f"{path} holds {len(names)} files ({', '.join(names[:5])}). Unpack the one that you mean.")
        for member in members(path, wanted=lambda name: name in names):
            yield member.content


@contextmanager
def _as_plain_file(path: Path, decompressed: IO[bytes]) -> Iterator[Path]:
    """The file itself or, if it is compressed, a temporary copy that is not."""
    if not _is_compressed(path):
        yield path
        return
    with TemporaryDirectory() as folder:
        unpacked = Path(folder, "model.bin")
        with unpacked.open("wb") as copy:
            shutil.copyfileobj(decompressed, copy)
        yield unpacked


def _is_word2vec_binary(start: bytes) -> bool:
    """Both of word2vec's formats have the same header. In the text one, most lines have printed numbers."""
    header = HEADER.match(start)
    if header is None:
        return False
    body = _OTHER_SPACES.sub(b" ", start[header.end() :])
    lines = [line for line in body.splitlines() if line.strip()]
    printed = sum(_TEXT_ROW.fullmatch(line) is not None for line in lines)
    return printed < len(lines) / 2


def _refuse_other_formats(path: Path, start: bytes) -> None:
    refuse_lfs_pointer(path, start)
    for starts, reason in _OTHER_FORMATS.items():
        if start.startswith(starts):
            raise InputError(f"{path} {reason}")
    if b"\0" in start.partition(b"\n")[0]:
        raise InputError(
            f"{path} is neither UTF-8 text nor one of word2vec's, fastText's or gensim's binary formats. "
            "If it is the weights of a Hugging Face model, give the model's folder."
        )
