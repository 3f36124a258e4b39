"""How each token of a dataset's vocabulary is made from a table's rows: one whole entry, or the mean of its pieces."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from codevecs.errors import InputError
from codevecs.languages.subtokens import split_name
from codevecs.ragged import offsets_of
from codevecs.vectors.spelling import TokenTable

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


@dataclass(frozen=True)
class Composition:
    """The tokens' vectors are `weights @ rows`. With other rows, they are those of another table with the same keys."""

    weights: "csr_matrix"  # (vocabulary, keys). A token that the table cannot spell has no weights.
    keys: list[str]  # Of the rows that are used.
    rows: np.ndarray  # (keys, width)
    # Shares in 0..1, for the run's record: of the distinct tokens that have an entry (`types`), of the tokens in the
    # running text that have one (`occurrences`), and the same for the composed tokens (`composed_types` and
    # `composed_occurrences`).
    coverage: dict[str, float]

    @property
    def is_known(self) -> np.ndarray:
        return np.diff(self.weights.indptr) > 0


def composition_of(table: TokenTable, vocabulary: pd.DataFrame, compose: bool) -> Composition:
    """Look up each entry of a dataset's vocabulary, which has the columns `token`, `spelling` and `count`.

    With `compose`, a token that the table lacks gets the mean of its pieces. A symbol that is not text, such as the
    padding, has an empty spelling and is never known.
    """
    from scipy.sparse import hstack

    entries: list[list[int]] = []
    pieces: list[list[int]] = []
    for token, spelling in zip(vocabulary["token"].tolist(), vocabulary["spelling"].tolist(), strict=True):
        entry = table.entry(token, spelling) if spelling else None
        entries.append([] if entry is None else [entry])
        pieces.append(table.pieces(token, spelling) if spelling and compose and entry is None else [])
    coverage = _coverage(vocabulary, is_found=_has_any(entries), is_composed=_has_any(pieces))

    entry_weights, entry_rows = _counts(entries)
    piece_counts, piece_rows = _counts(pieces)
    keys = [table.vectors.keys[row] for row in entry_rows]
    rows = table.vectors.rows(entry_rows)
    if piece_rows:
        # An n-gram of fastText may be spelled like a whole entry, and has another row.
        mark = "" if table.piece_file is table.vectors else "n-gram "
        keys += [mark + table.piece_file.keys[row] for row in piece_rows]
        rows = np.vstack([rows, table.piece_file.rows(piece_rows)])
    return Composition(hstack([entry_weights, as_means(piece_counts)], format="csr"), keys, rows, coverage)


def split_and_compose(table: TokenTable, vocabulary: pd.DataFrame) -> tuple["csr_matrix", Composition]:
    """Replace each word that the table lacks by its subtokens, and compose the terms that result.

    Returns how often each word has each term, (vocabulary, terms), and the terms' composition, with the words'
    coverage. As terms of their own, the subtokens of `getName` get the same vectors and weights as `get` and `name`.
    """
    terms_of_words = []
    spelling_of_term = {}
    is_found = np.zeros(len(vocabulary), bool)
    words = zip(vocabulary["token"].tolist(), vocabulary["spelling"].tolist(), strict=True)
    for place, (token, spelling) in enumerate(words):
        is_found[place] = bool(spelling) and table.entry(token, spelling) is not None
        subtokens = list(split_name(spelling))
        # A word of one subtoken is looked up in lower case, as it would be within an identifier.
        if subtokens and (subtokens == [token] or not is_found[place]):
            terms_of_words.append(subtokens)
        else:
            terms_of_words.append([token])
            spelling_of_term[token] = spelling
    counts, terms = _counts(terms_of_words)
    spellings = [spelling_of_term.get(term, term) for term in terms]
    composition = composition_of(table, pd.DataFrame({"token": terms, "spelling": spellings, "count": 1}), compose=True)
    is_composed = ~is_found & (counts @ composition.is_known > 0)
    return counts, replace(composition, coverage=_coverage(vocabulary, is_found, is_composed))


def subtoken_counts(vocabulary: pd.DataFrame) -> tuple["csr_matrix", list[str]]:
    """How often each entry has each subtoken, and the subtokens. Punctuation and markers stand for themselves."""
    entries = zip(vocabulary["token"].tolist(), vocabulary["spelling"].tolist(), strict=True)
    return _counts([list(split_name(spelling)) or [token] for token, spelling in entries])


def as_means(counts: "csr_matrix") -> "csr_matrix":
    """The same rows, each with a sum of 1 unless it is empty."""
    means = counts.copy()
    means.data /= np.repeat(np.asarray(counts.sum(axis=1)).ravel(), np.diff(counts.indptr))
    return means


def _counts(lists: list[list]) -> tuple["csr_matrix", list]:
    """How often each list has each item, (lists, distinct items), and those items."""
    from scipy.sparse import csr_matrix

    ids, items = pd.factorize(np.array([item for one in lists for item in one], object))
    shape = (len(lists), len(items))
    return csr_matrix((np.ones(len(ids), np.float32), ids, offsets_of(map(len, lists))), shape), items.tolist()


def _has_any(lists: list[list[int]]) -> np.ndarray:
    return np.array(list(map(bool, lists)))


def _coverage(vocabulary: pd.DataFrame, is_found: np.ndarray, is_composed: np.ndarray) -> dict[str, float]:
    is_text = (vocabulary["spelling"] != "").to_numpy()
    if not (is_found | is_composed).any():
        raise InputError(f"The embedding has none of the dataset's {is_text.sum()} tokens, so it would only be noise.")
    counts = vocabulary["count"].to_numpy()
    return {
        "types": is_found.sum() / is_text.sum(),
        "occurrences": counts[is_found].sum() / counts[is_text].sum(),
        "composed_types": is_composed.sum() / is_text.sum(),
        "composed_occurrences": counts[is_composed].sum() / counts[is_text].sum(),
    }
