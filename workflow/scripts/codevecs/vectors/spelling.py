"""How each kind of vocabulary spells a token: as one entry if it can, and otherwise in pieces.

An embedding's `.subwords` folder says which kind it is, by the file that it holds.
"""

import json
import re
from pathlib import Path

import numpy as np

from codevecs.vectors.store import VectorFile

TOKENIZER, CUBERT, NGRAMS, NGRAM_SIZES = "tokenizer.json", "cubert-vocabulary.txt", "ngrams.bin", "ngrams.json"


class WholeTokens:
    """Entries are the project's own lower-cased tokens."""

    def __init__(self, vectors: VectorFile, folder: Path) -> None:
        self.vectors = vectors

    def whole(self, token: str, spelling: str) -> int | None:
        return self.vectors.index.get(token)

    def pieces(self, token: str, spelling: str) -> np.ndarray:
        return self.vectors.rows([])


def ngrams(token: str, shortest: int, longest: int) -> list[str]:
    marked = f"<{token}>"
    return [marked[i : i + size] for size in range(shortest, longest + 1) for i in range(len(marked) - size + 1)]


class CharacterNgrams(WholeTokens):
    """fastText. The pieces are the n-grams that were trained."""

    def __init__(self, vectors: VectorFile, folder: Path) -> None:
        super().__init__(vectors, folder)
        self._path, self._sizes = folder / NGRAMS, json.loads((folder / NGRAM_SIZES).read_text())
        self._ngrams: VectorFile | None = None

    def pieces(self, token: str, spelling: str) -> np.ndarray:
        known = self._ngrams = self._ngrams or VectorFile(self._path)
        return known.rows([known.index[ngram] for ngram in ngrams(token, *self._sizes) if ngram in known.index])


class Tokenized(WholeTokens):
    """Any Hugging Face tokeniser. In byte-level BPE, such as CodeBERT's, a word after a space has its own entry."""

    def __init__(self, vectors: VectorFile, folder: Path) -> None:
        from tokenizers import Tokenizer

        super().__init__(vectors, folder)
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.no_padding()
        self._special = {key for key, added in self._tokenizer.get_added_tokens_decoder().items() if added.special}

    def _ids(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def whole(self, token: str, spelling: str) -> int | None:
        for text in dict.fromkeys([f" {spelling}", spelling, f" {token}", token]):
            ids = self._ids(text)
            if len(ids) == 1 and ids[0] not in self._special:
                return ids[0]
        return None

    def pieces(self, token: str, spelling: str) -> np.ndarray:
        return self.vectors.rows([key for key in self._ids(f" {spelling}") if key not in self._special])


_CUBERT_PART = re.compile(r"(?:[A-Z]+(?![^A-Z_])|[A-Z]?[^A-Z_]+)_*|_+")
_CUBERT_LENGTH = 15


def cubert_parts(spelling: str) -> list[str]:
    """`getName` is `get^`, `Name`: cut at case changes, after underscores and at 15 characters."""
    size = _CUBERT_LENGTH
    parts = [part[i : i + size] for part in _CUBERT_PART.findall(spelling) for i in range(0, len(part), size)]
    parts = [part.replace("^", "___CARET___") for part in parts]
    return [f"{part}^" for part in parts[:-1]] + parts[-1:]


class Cubert(WholeTokens):
    """A tensor2tensor vocabulary, in which `get_` ends a token, `get^_` ends a part, and `get` is a mere fragment."""

    def __init__(self, vectors: VectorFile, folder: Path) -> None:
        super().__init__(vectors, folder)
        self._alphabet = set("".join(vectors.keys))

    def _escape(self, part: str) -> str:
        part = part.replace("\\", "\\\\").replace("_", "\\u")
        return "".join(letter if letter in self._alphabet else f"\\{ord(letter)};" for letter in part) + "_"

    def whole(self, token: str, spelling: str) -> int | None:
        entries = (self.vectors.index.get(self._escape(text)) for text in (spelling, token))
        return next((entry for entry in entries if entry is not None), None)

    def pieces(self, token: str, spelling: str) -> np.ndarray:
        found, index = [], self.vectors.index
        for rest in map(self._escape, cubert_parts(spelling)):
            while rest:
                size = next((size for size in range(len(rest), 0, -1) if rest[:size] in index), 0)
                if size:
                    found.append(index[rest[:size]])
                rest = rest[size or 1 :]
        return self.vectors.rows(found)


def open_embedding(path: Path, folder: Path) -> WholeTokens:
    kinds = {TOKENIZER: Tokenized, CUBERT: Cubert, NGRAMS: CharacterNgrams}
    kind = next((kind for name, kind in kinds.items() if (folder / name).exists()), WholeTokens)
    return kind(VectorFile(path), folder)
