"""The entries that are nearest to a token, by cosine similarity."""

from collections.abc import Sequence

import numpy as np

from codevecs.vectors.spelling import TokenTable


def nearest(keys: Sequence[str], rows: np.ndarray, entry: int, count: int) -> list[str]:
    """The keys of the `count` other rows that are nearest to the row `entry`, nearest first."""
    # Dividing by the entry's own norm as well would give the cosine, and would not change the order.
    norms = np.sqrt(np.vecdot(rows, rows))  # Unlike `np.linalg.norm`, this makes no copy of the table.
    similarity = rows @ rows[entry] / np.maximum(norms, 1e-12)
    candidates = np.argsort(-similarity, kind="stable")[: count + 1]
    return [keys[row] for row in candidates if row != entry][:count]


def neighbours(embedding: TokenTable, tokens: Sequence[str], count: int) -> dict[str, list[str]]:
    """Each token's nearest entries, as the vocabulary spells them. A token that has no entry has no neighbours."""
    rows = embedding.vectors.all_rows()
    found = {}
    for token in tokens:
        entry = embedding.entry(token.lower(), token)
        found[token] = [] if entry is None else nearest(embedding.vectors.keys, rows, entry, count)
    return found
