"""Rows of unequal length, held as one array of values and the offsets at which the rows start."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np


def offsets_of(lengths: Iterable[int] | np.ndarray) -> np.ndarray:
    """Where each row starts when rows of these lengths lie end to end, followed by where the last one ends."""
    sizes = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)


def ranges(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Concatenate `arange(start, start + length)` for each start and length, without a Python loop."""
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1])


def distinct_of(ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct ids in order, and the index of each of `ids` among them.

    This equals `np.unique(ids, return_inverse=True)`. Ids are small numbers, so it can do without the sort.
    """
    index_of = np.zeros(ids.max() + 1, np.int64)
    index_of[ids] = 1
    distinct = np.flatnonzero(index_of)
    index_of[distinct] = np.arange(len(distinct))
    return distinct, index_of[ids]


@dataclass(frozen=True)
class Ragged:
    """Rows of unequal length. Row `i` is `values[offsets[i] : offsets[i + 1]]`."""

    values: np.ndarray  # (total length,)
    offsets: np.ndarray  # (rows + 1,)

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, row: int) -> np.ndarray:
        return self.values[self.offsets[row] : self.offsets[row + 1]]

    @property
    def lengths(self) -> np.ndarray:
        return np.diff(self.offsets)

    def take(self, rows: np.ndarray) -> "Ragged":
        """A copy of these rows, in this order."""
        lengths = self.offsets[rows + 1] - self.offsets[rows]
        return Ragged(self.values[ranges(self.offsets[rows], lengths)], offsets_of(lengths))

    def padded(self, width: int = 0) -> np.ndarray:
        """The rows as a matrix of at least this width, each filled with zeros on the right."""
        lengths = self.lengths
        matrix = np.zeros((len(self), max(width, lengths.max())), np.int64)
        matrix[np.arange(matrix.shape[1]) < lengths[:, None]] = self.values
        return matrix
