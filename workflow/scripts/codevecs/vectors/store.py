"""The workflow's vector files: word2vec's binary format, which gensim opens.

They are read here and not through gensim because a cell wants a few rows, without a second of imports.
"""

import mmap
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from codevecs.errors import InputError


def write_vectors(path: Path, keys: Sequence[str], vectors: np.ndarray) -> None:
    """A space or a line end cannot be part of a key in this format, and becomes U+2423."""
    if not np.isfinite(vectors).all():
        raise InputError(f"The vectors for {path} are not all finite: training diverged. Lower `learning_rate`.")
    visible = str.maketrans(" \n", "␣␣")
    with path.open("wb") as file:
        file.write(b"%d %d\n" % vectors.shape)
        for key, row in zip(keys, vectors.astype("<f4", copy=False), strict=True):
            file.write(key.translate(visible).encode() + b" " + row.tobytes())


class VectorFile:
    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self._bytes = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        count, self.dim = map(int, self._bytes.readline().split())
        self.keys: list[str] = []
        self._starts: list[int] = []
        position = self._bytes.tell()
        for _ in range(count):
            space = self._bytes.find(b" ", position)
            self.keys.append(self._bytes[position:space].decode())
            self._starts.append(space + 1)
            position = space + 1 + 4 * self.dim
        self.index = {key: row for row, key in enumerate(self.keys)}

    def row(self, number: int) -> np.ndarray:
        return np.frombuffer(self._bytes, "<f4", self.dim, self._starts[number])

    def rows(self, numbers: Sequence[int]) -> np.ndarray:
        return np.array([self.row(number) for number in numbers], np.float32).reshape(-1, self.dim)
