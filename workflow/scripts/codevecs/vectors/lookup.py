"""The rows from which a run's embedding layer starts."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from codevecs.vectors.composition import composition_of
from codevecs.vectors.spelling import TokenTable


class StartingVectors(NamedTuple):
    rows: np.ndarray  # (vocabulary, dim)
    coverage: dict[str, float]  # As in `Composition`.


def random_rows(count: int, dim: int, limit: float, seed: int) -> np.ndarray:
    """Draw rows from U(-limit, limit), or from N(0, 1) if the limit is 0."""
    rng = np.random.default_rng(seed)
    if limit:
        return rng.uniform(-limit, limit, (count, dim)).astype(np.float32)
    return rng.standard_normal((count, dim), np.float32)


def look_up(embedding: TokenTable, vocabulary: pd.DataFrame, compose: bool, seed: int) -> StartingVectors:
    """A row for each entry of a dataset's vocabulary: the embedding's if it knows the token, and else a random one."""
    composition = composition_of(embedding, vocabulary, compose)
    rows, is_known = composition.weights @ composition.rows, composition.is_known
    random = random_rows(len(vocabulary), embedding.vectors.dim, limit=0, seed=seed)
    # Give the random rows the root mean square of the known ones, so that neither kind outweighs the other.
    rows[~is_known] = random[~is_known] * np.sqrt(np.mean(np.square(rows[is_known])))
    return StartingVectors(rows, composition.coverage)
