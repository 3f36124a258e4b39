"""The rows from which a run's embedding layer starts."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from codevecs.errors import InputError
from codevecs.vectors.spelling import TokenTable


class StartingVectors(NamedTuple):
    rows: np.ndarray  # (vocabulary, dim)
    # Shares in 0..1, for the run's record: of the distinct tokens that have an entry (`types`), of the tokens in the
    # running text that have one (`occurrences`), and of the distinct tokens that were composed (`composed_types`).
    coverage: dict[str, float]


class KnownRows(NamedTuple):
    rows: np.ndarray  # (vocabulary, dim), with zeros where a token is not known
    is_known: np.ndarray  # (vocabulary,)
    coverage: dict[str, float]  # As in `StartingVectors`.


def random_rows(count: int, dim: int, limit: float, seed: int) -> np.ndarray:
    """Draw rows from U(-limit, limit), or from N(0, 1) if the limit is 0."""
    rng = np.random.default_rng(seed)
    if limit:
        return rng.uniform(-limit, limit, (count, dim)).astype(np.float32)
    return rng.standard_normal((count, dim), np.float32)


def look_up(embedding: TokenTable, vocabulary: pd.DataFrame, compose: bool, seed: int) -> StartingVectors:
    """A row for each entry of a dataset's vocabulary: the embedding's if it knows the token, and else a random one."""
    rows, is_known, coverage = known_rows(embedding, vocabulary, compose)
    random = random_rows(len(vocabulary), embedding.vectors.dim, limit=0, seed=seed)
    # Give the random rows the root mean square of the known ones, so that neither kind outweighs the other.
    rows[~is_known] = random[~is_known] * np.sqrt(np.mean(np.square(rows[is_known])))
    return StartingVectors(rows, coverage)


def known_rows(embedding: TokenTable, vocabulary: pd.DataFrame, compose: bool) -> KnownRows:
    """Look up each entry of a dataset's vocabulary, which has the columns `token`, `spelling` and `count`.

    With `compose`, a token that the embedding lacks gets the mean of its pieces. A symbol that is not text, such as
    the padding, has an empty spelling and is never known.
    """
    rows = np.zeros((len(vocabulary), embedding.vectors.dim), np.float32)
    is_found = np.zeros(len(vocabulary), bool)
    is_composed = np.zeros(len(vocabulary), bool)
    for place, (token, spelling) in enumerate(zip(vocabulary["token"], vocabulary["spelling"], strict=True)):
        if not spelling:
            continue
        entry = embedding.entry(token, spelling)
        if entry is not None:
            rows[place] = embedding.vectors.row(entry)
            is_found[place] = True
        elif compose:
            pieces = embedding.piece_vectors(token, spelling)
            if len(pieces) > 0:
                rows[place] = pieces.mean(axis=0)
                is_composed[place] = True

    is_text = (vocabulary["spelling"] != "").to_numpy()
    is_known = is_found | is_composed
    if not is_known.any():
        raise InputError(f"The embedding has none of the dataset's {is_text.sum()} tokens, so it would only be noise.")

    counts = vocabulary["count"].to_numpy()
    coverage = {
        "types": is_found.sum() / is_text.sum(),
        "occurrences": counts[is_found].sum() / counts[is_text].sum(),
        "composed_types": is_composed.sum() / is_text.sum(),
    }
    return KnownRows(rows, is_known, coverage)
