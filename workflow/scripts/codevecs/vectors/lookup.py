"""The rows from which a cell's embedding layer starts."""

import numpy as np
import pandas as pd

from codevecs.errors import InputError
from codevecs.vectors.spelling import WholeTokens


def random_rows(count: int, dim: int, limit: float, seed: int) -> np.ndarray:
    """From U(-limit, limit), or from N(0, 1) if the limit is 0."""
    rng = np.random.default_rng(seed)
    if limit:
        return rng.uniform(-limit, limit, (count, dim)).astype(np.float32)
    return rng.standard_normal((count, dim), np.float32)


def look_up(
    embedding: WholeTokens, vocabulary: pd.DataFrame, compose: bool, seed: int
) -> tuple[np.ndarray, dict[str, float]]:
    """A row for each entry of the vocabulary, and how much of the vocabulary the embedding covers.

    A miss is random, at the scale of the rows that were found. So is each entry that is not text.
    """
    rows = random_rows(len(vocabulary), embedding.vectors.dim, 0, seed)
    found, composed = np.zeros((2, len(vocabulary)), bool)
    for place, (token, spelling) in enumerate(zip(vocabulary["token"], vocabulary["spelling"], strict=True)):
        if not spelling:
            continue
        if (entry := embedding.whole(token, spelling)) is not None:
            rows[place], found[place] = embedding.vectors.row(entry), True
        elif compose and len(pieces := embedding.pieces(token, spelling)):
            rows[place], composed[place] = pieces.mean(axis=0), True
    known, is_text, counts = found | composed, (vocabulary["spelling"] != "").to_numpy(), vocabulary["count"].to_numpy()
    if not known.any():
        raise InputError(f"The embedding has none of the dataset's {is_text.sum()} tokens, so it would only be noise.")
    rows[~known] *= np.sqrt(np.mean(np.square(rows[known])))
    return rows, {
        "types": found.sum() / is_text.sum(),
        "occurrences": counts[found].sum() / counts[is_text].sum(),
        "composed_types": composed.sum() / is_text.sum(),
    }
