"""The entries nearest to a token, by cosine."""

from collections.abc import Sequence

import numpy as np

from codevecs.vectors.spelling import WholeTokens


def nearest(keys: Sequence[str], rows: np.ndarray, entry: int, count: int) -> list[str]:
    closeness = rows @ rows[entry] / np.maximum(np.linalg.norm(rows, axis=1), 1e-12)
    return [keys[row] for row in np.argsort(-closeness, kind="stable")[: count + 1] if row != entry][:count]


def neighbours(embedding: WholeTokens, tokens: Sequence[str], count: int) -> dict[str, list[str]]:
    """Nearest first, as the vocabulary spells them. A token without an entry has none."""
    keys = embedding.vectors.keys
    rows = embedding.vectors.rows(range(len(keys)))
    entries = {token: embedding.whole(token.lower(), token) for token in tokens}
    return {token: [] if entry is None else nearest(keys, rows, entry, count) for token, entry in entries.items()}
