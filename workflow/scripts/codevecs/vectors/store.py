"""Write and read word2vec's binary format, in which the workflow stores every embedding.

A file starts with the line `<rows> <width>`. Each row is a key, a space, and `width` little-endian 32-bit floats.
gensim opens these files too, but a run needs only a few rows, and importing gensim takes a second.
"""

import mmap
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from codevecs.errors import InputError

HEADER = re.compile(rb"[ \t]*(?P<count>\d{1,18})[ \t]+(?P<dim>\d{1,18})[ \t]*\r?\n")
# No trained vector has a larger value, whereas bytes that are not a number often read as one.
LARGEST_VALUE = 1e9
_SMALLEST_USUAL_VALUE = 1e-12
_FLOAT = np.dtype("<f4")

# The original word2vec program ends each row with a line end, which is no part of the next key. The second group is
# a quick test for whether a word might follow the key, which few rows pass.
_KEY = re.compile(rb"(?:\r\n|\n*+)([^ ]*+) (?=([!-~\x80-\xf4]*+ )|)")
# Printable UTF-8 up to a space.
_WORD = re.compile(rb"(?:[!-~]|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xf4][\x80-\xbf]{2,3})*+ ")
_AFTER_ROW = re.compile(rb"(?:\r?\n)?(?:%b|\Z)" % _WORD.pattern)
# Rows are copied out of the file in blocks of about this many bytes.
_BLOCK_BYTES = 2**22


class KeyedRows(NamedTuple):
    keys: list[str]  # As the file spells them.
    rows: np.ndarray  # (keys, width)


def write_vectors(path: Path, keys: Sequence[str], vectors: np.ndarray) -> None:
    """Write a row for each key. A key cannot hold a space or a line end in this format, so those become U+2423."""
    if not np.isfinite(vectors).all():
        raise InputError(f"The vectors for {path} are not all finite: training diverged. Lower `learning_rate`.")
    visible_spaces = str.maketrans(" \n", "␣␣")
    with path.open("wb") as file:
        file.write(b"%d %d\n" % vectors.shape)
        for key, row in zip(keys, vectors.astype(_FLOAT, copy=False), strict=True):
            file.write(key.translate(visible_spaces).encode() + b" " + row.tobytes())


def cut_short(path: Path, found: int, promised: int) -> InputError:
    """The error for a vector file, binary or text, that has fewer rows than its header says."""
    return InputError(
        f"{path}, row {found + 1}: the header promises {promised} rows, and {found} are whole. Copy it again."
    )


class VectorFile:
    """A binary vector file. Its keys are read at once, and each row when it is asked for.

    The file is mapped into memory, unless the caller gives its `content`, as it must for a compressed file.
    `spaced_keys` is for the files of other tools, some of which write a key such as `array list` as it is.
    """

    def __init__(self, path: Path, content: bytes | None = None, spaced_keys: bool = False) -> None:
        self._content = _map_into_memory(path) if content is None else content
        header = HEADER.match(self._content)
        if header is None or int(header["dim"]) == 0:
            raise InputError(f"{path} is damaged: it does not start with the number of rows and their width.")
        self.dim = int(header["dim"])
        self._row_bytes = self.dim * _FLOAT.itemsize
        self.keys: list[str] = []
        self._row_offsets: list[int] = []
        self._read_keys(path, header.end(), int(header["count"]), spaced_keys)

    def _read_keys(self, path: Path, position: int, count: int, spaced_keys: bool) -> None:
        """Note each key and where its numbers start. The numbers are skipped by length, as they may hold any byte."""
        content = self._content
        last_offset = len(content) - self._row_bytes
        for found in range(count):
            key = _KEY.match(content, position)
            if key is None or (offset := key.end()) > last_offset:
                raise cut_short(path, found, count)
            spelling, next_word = key.groups()
            if spaced_keys and next_word and _WORD.match(next_word):
                offset = self._start_of_numbers(offset)
                spelling = content[key.start(1) : offset - 1]
            self.keys.append(spelling.decode("utf-8", "backslashreplace"))
            self._row_offsets.append(offset)
            position = offset + self._row_bytes
        if content[position:].strip():
            raise InputError(
                f"{path}, row {count + 1}: the header promises only {count} rows of {self.dim} 32-bit numbers."
            )

    def _start_of_numbers(self, after_first_word: int) -> int:
        """Decide whether the words after a key's first space are more of the key, or numbers that look like text.

        The format does not say. The key is taken to end at the first space that a plausible row follows.
        """
        offset = after_first_word
        while not self._is_plausible_row(offset):
            word = _WORD.match(self._content, offset)
            if word is None:
                return after_first_word
            offset = word.end()
        return offset

    def _is_plausible_row(self, offset: int) -> bool:
        """A row that is read from the wrong place has wild values, and leaves some of its bytes to the next key."""
        end = offset + self._row_bytes
        if end > len(self._content) or not _AFTER_ROW.match(self._content, end):
            return False
        sizes = np.abs(np.frombuffer(self._content, _FLOAT, self.dim, offset))
        return bool(np.all((sizes == 0) | ((sizes > _SMALLEST_USUAL_VALUE) & (sizes < LARGEST_VALUE))))

    @cached_property
    def index(self) -> dict[str, int]:
        """The row number of each key."""
        return {key: number for number, key in enumerate(self.keys)}

    def row(self, number: int) -> np.ndarray:
        """A read-only view of one row: (dim,)."""
        return np.frombuffer(self._content, _FLOAT, self.dim, self._row_offsets[number])

    def rows(self, numbers: Sequence[int]) -> np.ndarray:
        """A copy of these rows: (numbers, dim)."""
        return np.array([self.row(number) for number in numbers], np.float32).reshape(len(numbers), self.dim)

    def all_rows(self) -> np.ndarray:
        """A copy of the whole table: (keys, dim)."""
        table = np.empty((len(self.keys), self.dim), _FLOAT)
        block_rows = max(_BLOCK_BYTES // self._row_bytes, 1)
        for start in range(0, len(table), block_rows):
            # This view has a row at every byte of the file, so indexing it by offsets gathers the real ones.
            at_every_byte = sliding_window_view(np.frombuffer(self._content, np.uint8), self._row_bytes)
            offsets = self._row_offsets[start : start + block_rows]
            table[start : start + block_rows] = at_every_byte[offsets].view(_FLOAT)
            self._release_pages()
        return table

    def _release_pages(self) -> None:
        """Stop the mapped pages that were read from counting as this process's memory. They stay in the file cache."""
        if isinstance(self._content, mmap.mmap) and hasattr(mmap, "MADV_DONTNEED"):
            self._content.madvise(mmap.MADV_DONTNEED)


def _map_into_memory(path: Path) -> mmap.mmap:
    if path.stat().st_size == 0:
        raise InputError(f"{path} is empty. Copy it again, or delete it so that it is made again.")
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
