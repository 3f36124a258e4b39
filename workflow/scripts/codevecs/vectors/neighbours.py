"""The entries nearest to a token, by cosine."""

from collections.abc import Sequence

import numpy as np

from codevecs.vectors.spelling import WholeTokens


def neighbours(embedding: WholeTokens, tokens: Sequence[str], count: int) -> dict[str, list[str]]:
    """Nearest first, as the vocabulary spells them. A token without an entry has none."""
    keys = embedding.vectors.keys
    rows = embedding.vectors.rows(range(len(keys)))
    rows /= np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
    found = {}
    for token in tokens:
        entry = embedding.whole(token.lower(), token)
        nearest: list[int] = [] if entry is None else np.argsort(-(rows @ rows[entry]))[: count + 1].tolist()
        found[token] = [keys[row] for row in nearest if row != entry][:count]
    return found
