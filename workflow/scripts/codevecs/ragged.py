"""Rows of unequal length, held as one array and its offsets."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np


def offsets_of(lengths: Iterable[int] | np.ndarray) -> np.ndarray:
    sizes = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`arange(start, start + length)` for each pair, end to end."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def distinct_of(ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """What `np.unique(ids, return_inverse=True)` gives, without its sort."""
    places = np.zeros(ids.max() + 1, np.int64)
    places[ids] = 1
    distinct = np.flatnonzero(places)
    places[distinct] = np.arange(len(distinct))
    return distinct, places[ids]


@dataclass(frozen=True)
class Ragged:
    values: np.ndarray
    offsets: np.ndarray

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> np.ndarray:
        return self.values[self.offsets[row] : self.offsets[row + 1]]

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def take(self, rows: np.ndarray) -> "Ragged":
        lengths = self.offsets[rows + 1] - self.offsets[rows]
        return Ragged(self.values[ranges(self.offsets[rows], lengths)], offsets_of(lengths))

    def padded(self, width: int = 0) -> np.ndarray:
        """Zeros fill each row on the right."""
        lengths = self.lengths
        matrix = np.zeros((len(self), max(width, lengths.max())), np.int64)
        matrix[np.arange(matrix.shape[1]) < lengths[:, None]] = self.values
        return matrix
