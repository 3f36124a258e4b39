"""Starting vectors that differ in meaning alone: every table has the same width, centre and scale."""

import zlib
from typing import Any

import numpy as np
import pandas as pd

from codevecs.errors import InputError
from codevecs.protocols.protocol import RandomTable
from codevecs.tasks.task import Task
from codevecs.vectors.composition import composition_of
from codevecs.vectors.spelling import TokenTable

# The scale of a task's random vectors is measured on this many numbers.
_SCALE_SAMPLE = 10_000
# This many of a file's rows decide which random rows its unknown tokens get.
_ROWS_IN_SEED = 64


def equalised_vectors(
    task: Task, table: TokenTable | RandomTable, vocabulary: pd.DataFrame, width: int
) -> tuple[np.ndarray, dict[str, Any]]:
    """A vector for each entry of the vocabulary, (entries, width), and facts for the run's record.

    An embedding is laid over a random table, which shows where the embedding lacks a token or is too narrow. So a
    file of noise is one more random table, whatever its scale, width and coverage.
    """
    scale = _root_mean_square(task.random_vectors(_SCALE_SAMPLE, 1, seed=0))
    if isinstance(table, RandomTable):
        vectors = seeded_rows(vocabulary["token"], width, table.draw)
        return (scale * _standardised(vectors)).astype(np.float32), {"dim": width, "coverage": None}

    vectors = _standardised(seeded_rows(vocabulary["token"], width, _seed_of(table)))
    composition = composition_of(table, vocabulary, task.unknown == "compose")
    is_known = composition.is_known
    found = (composition.weights @ composition.rows)[is_known].astype(np.float64)
    if (found == found[0]).all():
        raise InputError(f"The embedding has one vector for all {len(found)} of the dataset's tokens that it knows.")
    found = _standardised(found)
    if found.shape[1] > width:
        found = _standardised(_principal_components(found, width))
    vectors[is_known, : found.shape[1]] = found
    facts = {"dim": width, "own_dim": table.vectors.dim, "coverage": composition.coverage}
    return (scale * vectors).astype(np.float32), facts


def seeded_rows(tokens: pd.Series, width: int, seed: int) -> np.ndarray:
    """Uniform numbers in (-1, 1): (tokens, width). A row depends only on its token and the seed.

    So one random table serves every dataset, as a file does. A generator for each token would be far slower than
    hashing, which gives four 16-bit numbers at a time.
    """
    token_hashes = pd.util.hash_array(tokens.to_numpy(object), hash_key=f"{seed:016x}", categorize=False)
    counters = token_hashes[:, None] + np.arange(-(-width // 4), dtype=np.uint64)
    hashes = pd.util.hash_array(counters.ravel()).astype("<u8", copy=False)
    return (hashes.view("<i2").reshape(len(tokens), -1)[:, :width] + np.float32(0.5)) / 2**15


def _seed_of(table: TokenTable) -> int:
    """A seed that stays the same when the file is multiplied by a positive number, and that `none` never has."""
    first_rows = table.vectors.rows(range(min(len(table.vectors.keys), _ROWS_IN_SEED)))
    return 2**32 + zlib.crc32((first_rows > 0).tobytes())


def _root_mean_square(values: np.ndarray) -> float:
    return float(np.sqrt(np.mean(np.square(values))))


def _standardised(rows: np.ndarray) -> np.ndarray:
    """Centred, and with a root mean square of 1. All columns are divided by one number, which keeps the angles."""
    centred = rows - rows.mean(axis=0)
    return centred / _root_mean_square(centred)


def _principal_components(centred: np.ndarray, count: int) -> np.ndarray:
    """The rows in the `count` directions in which they vary most, the largest first."""
    _, directions = np.linalg.eigh(centred.T @ centred)
    directions = directions[:, ::-1][:, :count]
    # A direction's sign is arbitrary, and could otherwise turn on a rounding error.
    largest = directions[np.abs(directions).argmax(axis=0), np.arange(count)]
    return centred @ (directions * np.sign(largest))
