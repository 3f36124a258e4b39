"""Write and read word2vec's binary format, in which the workflow stores every embedding.

A file starts with the line `<rows> <width>`. Each row is a key, a space, and `width` little-endian 32-bit floats.
gensim opens these files too, but a run needs only a few rows, and importing gensim takes a second.
"""

import mmap
import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from codevecs.errors import InputError

HEADER = re.compile(rb"(?P<count>\d+) (?P<dim>\d+)\n")
_FLOAT = np.dtype("<f4")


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
    """

    def __init__(self, path: Path, content: bytes | None = None) -> None:
        self._content = _map_into_memory(path) if content is None else content
        header = HEADER.match(self._content)
        if header is None:
            raise InputError(f"{path} is damaged: it does not start with the number of rows and their width.")
        self.dim = int(header["dim"])
        self.keys: list[str] = []
        self._row_offsets: list[int] = []
        self._read_keys(path, header.end(), int(header["count"]))

    def _read_keys(self, path: Path, position: int, count: int) -> None:
        """Note each key and where its numbers start. The numbers are skipped by length, as they may hold any byte."""
        content = self._content
        row_bytes = self.dim * _FLOAT.itemsize
        last_offset = len(content) - row_bytes
        for found in range(count):
            space = content.find(b" ", position)
            if not 0 <= space < last_offset:
                raise cut_short(path, found, count)
            # The original word2vec program ends each row with a line end, which is no part of the next key.
            self.keys.append(content[position:space].lstrip(b"\n").decode("utf-8", "replace"))
            self._row_offsets.append(space + 1)
            position = space + 1 + row_bytes
        if content[position:].strip():
            raise InputError(
                f"{path}, row {count + 1}: the header promises only {count} rows of {self.dim} 32-bit numbers."
            )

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
        return self.rows(range(len(self.keys)))


def _map_into_memory(path: Path) -> mmap.mmap:
    with path.open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
