"""Build the vocabulary of a dataset's programs, and replace their symbols by ids."""

from collections.abc import Sequence
from itertools import chain
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from codevecs.config.settings import Count, Limit
from codevecs.ragged import Ragged, offsets_of
from codevecs.symbols import SPECIALS, UNKNOWN

# The settings of a vocabulary, which several views have.
MinCount = Annotated[Count, Field(description="A token that training has fewer times is left out of the vocabulary.")]
MaxVocabulary = Annotated[Limit, Field(description="The vocabulary keeps this many of the commonest tokens. 0 is all.")]


def marker(label: str) -> str:
    """The symbol of a tree's inner node. No token is spelled like it, and no embedding is searched for it."""
    return f"<{label}>"


def number_symbols(
    rows: Sequence[Sequence[str]], weights: np.ndarray, min_count: int = 1, max_size: int = 0, side: str = "code"
) -> tuple[Ragged, pd.DataFrame]:
    """The rows as ids, and their vocabulary. Symbols that differ only in case share an id.

    Row `i` is counted `weights[i]` times, so give 0 to a row that training never sees. An empty row becomes `<unk>`.
    """
    rows = [row or [SPECIALS[UNKNOWN]] for row in rows]
    offsets = offsets_of(map(len, rows))
    # There are millions of symbols and far fewer spellings, so the rest of the work is done on the spellings.
    spelling_of_symbol, spellings = pd.factorize(np.fromiter(chain.from_iterable(rows), object, offsets[-1]))
    counts = np.bincount(spelling_of_symbol, np.repeat(weights, np.diff(offsets))).astype(np.int64)
    seen = pd.DataFrame({"token": [text.lower() for text in spellings], "spelling": spellings, "count": counts})
    vocabulary = _vocabulary(seen, min_count, max_size).assign(side=side)

    found = pd.Index(vocabulary["token"]).get_indexer(seen["token"])
    id_of_spelling = np.where(found < 0, UNKNOWN, found).astype(np.int32)
    return Ragged(id_of_spelling[spelling_of_symbol], offsets), vocabulary


def _vocabulary(seen: pd.DataFrame, min_count: int, max_size: int) -> pd.DataFrame:
    """The special symbols, and then the tokens from the commonest down, each with its commonest spelling."""
    by_count = seen.sort_values(["count", "spelling"], ascending=[False, True])
    tokens = by_count.groupby("token", as_index=False).agg(spelling=("spelling", "first"), count=("count", "sum"))
    kept = tokens[(tokens["count"] >= min_count) & ~tokens["token"].isin(SPECIALS)]
    kept = kept.sort_values(["count", "token"], ascending=[False, True]).iloc[: max_size or None]
    is_marker = kept["token"].str.fullmatch(marker(".+"))
    kept.loc[is_marker, "spelling"] = ""
    specials = pd.DataFrame({"token": SPECIALS, "spelling": "", "count": 0})
    return pd.concat([specials, kept], ignore_index=True)
