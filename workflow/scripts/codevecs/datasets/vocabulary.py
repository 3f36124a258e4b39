"""Number the symbols of a dataset's programs."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
import pandas as pd

from codevecs.datasets.encoded import SPECIALS, UNKNOWN
from codevecs.ragged import Ragged, offsets_of


def marker(label: str) -> str:
    """The symbol of a tree's inner node. No token is spelled like it, and no embedding is searched for it."""
    return f"<{label}>"


def number(
    rows: Sequence[Sequence[str]], weights: np.ndarray, min_count: int = 1, max_size: int = 0, side: str = "code"
) -> tuple[Ragged, pd.DataFrame]:
    """Ids for the lower-cased symbols, and their vocabulary, commonest first.

    Row `i` is counted `weights[i]` times; give 0 to a row that training never sees. An empty row becomes `<unk>`.
    """
    rows = [row or [SPECIALS[UNKNOWN]] for row in rows]
    offsets = offsets_of(map(len, rows))
    codes, spellings = pd.factorize(np.fromiter(chain.from_iterable(rows), object, offsets[-1]))
    counts = np.bincount(codes, np.repeat(weights, np.diff(offsets))).astype(np.int64)
    seen = pd.DataFrame({"token": [text.lower() for text in spellings], "spelling": spellings, "count": counts})

    by_count = seen.sort_values(["count", "spelling"], ascending=[False, True])
    kept = by_count.groupby("token", as_index=False).agg(spelling=("spelling", "first"), count=("count", "sum"))
    kept = kept[(kept["count"] >= min_count) & ~kept["token"].isin(SPECIALS)]
    kept = kept.sort_values(["count", "token"], ascending=[False, True]).iloc[: max_size or None]
    kept.loc[kept["token"].str.fullmatch("<.+>"), "spelling"] = ""
    specials = pd.DataFrame({"token": SPECIALS, "spelling": "", "count": 0})
    vocabulary = pd.concat([specials, kept], ignore_index=True).assign(side=side)

    ids = pd.Index(vocabulary["token"]).get_indexer(seen["token"])
    return Ragged(np.where(ids < 0, UNKNOWN, ids).astype(np.int32)[codes], offsets), vocabulary
