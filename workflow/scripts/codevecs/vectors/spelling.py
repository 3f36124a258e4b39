"""Token tables, and how each kind spells a token: as one entry if it can, and otherwise in pieces.

A token comes in two forms. `token` is in lower case, as the corpus and the datasets have it, such as `getname`.
`spelling` is as the code writes it, such as `getName`, which matters to a subword vocabulary.
"""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import numpy as np

from codevecs.vectors.store import VectorFile

# The files of an embedding's `.subwords` folder. Those that it holds say which kind of table the embedding is.
TOKENIZER = "tokenizer.json"
CUBERT = "cubert-vocabulary.txt"
NGRAMS = "ngrams.bin"
NGRAM_SIZES = "ngrams.json"


class TokenTable:
    """An embedding's vectors, and how it spells tokens. In this plain kind, each entry is a whole lower-case token."""

    def __init__(self, vectors: VectorFile) -> None:
        self.vectors = vectors

    def entry(self, token: str, spelling: str) -> int | None:
        """The number of the row that stands for the whole token, if there is one."""
        return self.vectors.index.get(token)

    def piece_vectors(self, token: str, spelling: str) -> np.ndarray:
        """The vectors of the token's subwords or n-grams, of which there may be none: (pieces, dim)."""
        return self.vectors.rows([])


def ngrams(token: str, shortest: int, longest: int) -> list[str]:
    """A token's character n-grams, with fastText's marks for its start and its end."""
    marked = f"<{token}>"
    return [
        marked[start : start + size] for size in range(shortest, longest + 1) for start in range(len(marked) - size + 1)
    ]


class NgramTable(TokenTable):
    """fastText's table. A token's pieces are those of its character n-grams that were trained."""

    def __init__(self, vectors: VectorFile, subwords: Path) -> None:
        super().__init__(vectors)
        self._subwords = subwords
        self._shortest, self._longest = json.loads((subwords / NGRAM_SIZES).read_text())

    @cached_property
    def _ngram_vectors(self) -> VectorFile:
        """This file is large and most runs compose nothing, so it is opened on first use."""
        return VectorFile(self._subwords / NGRAMS)

    def piece_vectors(self, token: str, spelling: str) -> np.ndarray:
        index = self._ngram_vectors.index
        trained = [index[ngram] for ngram in ngrams(token, self._shortest, self._longest) if ngram in index]
        return self._ngram_vectors.rows(trained)


class TokenizerTable(TokenTable):
    """The table of a model that has a Hugging Face tokeniser."""

    def __init__(self, vectors: VectorFile, subwords: Path) -> None:
        from tokenizers import Tokenizer

        super().__init__(vectors)
        self._tokenizer = Tokenizer.from_file(str(subwords / TOKENIZER))
        self._tokenizer.no_padding()
        added_tokens = self._tokenizer.get_added_tokens_decoder()
        self._special_ids = {token_id for token_id, added in added_tokens.items() if added.special}

    def _encode(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def entry(self, token: str, spelling: str) -> int | None:
        # In byte-level BPE, such as CodeBERT's, a word after a space has an entry of its own, which is tried first.
        for text in dict.fromkeys([f" {spelling}", spelling, f" {token}", token]):
            ids = self._encode(text)
            if len(ids) == 1 and ids[0] not in self._special_ids:
                return ids[0]
        return None

    def piece_vectors(self, token: str, spelling: str) -> np.ndarray:
        ids = self._encode(f" {spelling}")
        return self.vectors.rows([token_id for token_id in ids if token_id not in self._special_ids])


# A part is a run of capitals or a word, with the underscores that follow it, or else underscores alone.
_CUBERT_PART = re.compile(r"(?:[A-Z]+(?![^A-Z_])|[A-Z]?[^A-Z_]+)_*|_+")
_CUBERT_PART_LENGTH = 15


def cubert_parts(spelling: str) -> list[str]:
    """Cut a token as CuBERT does: at changes of case, after underscores, and every 15 characters.

    A caret ends each part but the last, so `getName` gives `get^` and `Name`.
    """
    parts = []
    for word in _CUBERT_PART.findall(spelling):
        for start in range(0, len(word), _CUBERT_PART_LENGTH):
            parts.append(word[start : start + _CUBERT_PART_LENGTH].replace("^", "___CARET___"))
    return [f"{part}^" for part in parts[:-1]] + parts[-1:]


class CubertTable(TokenTable):
    """CuBERT's table, with a tensor2tensor vocabulary: `get_` ends a token, `get^_` a part, and `get` ends neither."""

    def __init__(self, vectors: VectorFile) -> None:
        super().__init__(vectors)
        self._alphabet = set("".join(vectors.keys))

    def _escape(self, part: str) -> str:
        """Write a part as the vocabulary does. An underscore marks its end, so the part's own are escaped."""
        part = part.replace("\\", "\\\\").replace("_", "\\u")
        return "".join(letter if letter in self._alphabet else f"\\{ord(letter)};" for letter in part) + "_"

    def entry(self, token: str, spelling: str) -> int | None:
        for text in (spelling, token):
            row = self.vectors.index.get(self._escape(text))
            if row is not None:
                return row
        return None

    def piece_vectors(self, token: str, spelling: str) -> np.ndarray:
        rows: list[int] = []
        for part in cubert_parts(spelling):
            rows.extend(self._longest_matches(self._escape(part)))
        return self.vectors.rows(rows)

    def _longest_matches(self, text: str) -> Iterator[int]:
        """Spell the text from the left, each time with the longest entry that fits. Skip what no entry starts with."""
        index = self.vectors.index
        while text:
            length = next((length for length in range(len(text), 0, -1) if text[:length] in index), None)
            if length is None:
                text = text[1:]
            else:
                yield index[text[:length]]
                text = text[length:]


def open_embedding(path: Path, subwords: Path) -> TokenTable:
    """Open a stored embedding, from its `.bin` file and its `.subwords` folder."""
    vectors = VectorFile(path)
    if (subwords / TOKENIZER).exists():
        return TokenizerTable(vectors, subwords)
    if (subwords / CUBERT).exists():
        return CubertTable(vectors)
    if (subwords / NGRAMS).exists():
        return NgramTable(vectors, subwords)
    return TokenTable(vectors)
