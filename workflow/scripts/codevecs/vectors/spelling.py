"""Token tables, and how each kind spells a token: as one entry if it can, and otherwise in pieces.

A token comes in two forms. `token` is in lower case, as the corpus and the datasets have it, such as `getname`.
`spelling` is as the code writes it, such as `getName`, which matters to a subword vocabulary.
"""

import json
import re
import shutil
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path

from codevecs.languages.subtokens import split_name
from codevecs.vectors.store import VectorFile

# The files of an embedding's `.subwords` folder. Those that it holds say which kind of table the embedding is.
TOKENIZER = "tokenizer.json"
CUBERT = "cubert-vocabulary.txt"
NGRAMS = "ngrams.bin"
NGRAM_SIZES = "ngrams.json"

_IDENTIFIER = re.compile(r"(?!\d)[\w$]+")


class TokenTable:
    """An embedding's vectors, and how it spells tokens. In this plain kind, each entry is a whole lower-case token."""

    def __init__(self, vectors: VectorFile) -> None:
        self.vectors = vectors

    def entry(self, token: str, spelling: str) -> int | None:
        """The number of the row that stands for the whole token, if there is one."""
        return self.vectors.index.get(token)

    def pieces(self, token: str, spelling: str) -> list[int]:
        """The token's pieces, of which there may be none, as rows of `piece_file`.

        Here they are those subtokens of an identifier that have an entry, such as `get` and `name` for `getName`.
        """
        index = self.vectors.index
        subtokens = split_name(spelling) if _IDENTIFIER.fullmatch(spelling) else ()
        return [index[subtoken] for subtoken in subtokens if subtoken in index]

    @property
    def piece_file(self) -> VectorFile:
        return self.vectors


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
    def piece_file(self) -> VectorFile:
        """This file is large and most runs compose nothing, so it is opened on first use."""
        return VectorFile(self._subwords / NGRAMS)

    def pieces(self, token: str, spelling: str) -> list[int]:
        index = self.piece_file.index
        return [index[ngram] for ngram in ngrams(token, self._shortest, self._longest) if ngram in index]


class TokenizerTable(TokenTable):
    """The table of a model that has a Hugging Face tokeniser."""

    def __init__(self, vectors: VectorFile, subwords: Path) -> None:
        from tokenizers import Tokenizer

        super().__init__(vectors)
        self._tokenizer = Tokenizer.from_file(str(subwords / TOKENIZER))
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        added_tokens = self._tokenizer.get_added_tokens_decoder()
        self._special_ids = {token_id for token_id, added in added_tokens.items() if added.special}
        self._encode = cache(self._encode_once)

    def _encode_once(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def _stands_for_text(self, token_id: int) -> bool:
        """It is no special token, such as the unknown one, and was not added to the tokeniser without a row."""
        return token_id not in self._special_ids and token_id < len(self.vectors.keys)

    def entry(self, token: str, spelling: str) -> int | None:
        for text in dict.fromkeys([spelling, token]):
            for token_id in self._whole_entries(text):
                if self._stands_for_text(token_id):
                    return token_id
        return None

    def _whole_entries(self, text: str) -> Iterator[int]:
        """The entries that spell all of the text, best first."""
        # In byte-level BPE, such as CodeBERT's, a word after a space has an entry of its own.
        for ids in map(self._encode, (f" {text}", text)):
            if len(ids) == 1:
                yield ids[0]
        # SentencePiece marks the start of any text, so T5 encodes `i` as `▁` and `i`, though `i` is an entry.
        # Decoding rules out an entry that only looks the same, as `é` stands for one byte in a byte-level vocabulary.
        token_id = self._tokenizer.token_to_id(text)
        if token_id is not None and self._tokenizer.decode([token_id]) == text:
            yield token_id

    def pieces(self, token: str, spelling: str) -> list[int]:
        ids = [token_id for token_id in self._encode(f" {spelling}") if self._stands_for_text(token_id)]
        # Of a token that the vocabulary cannot spell, only the mark for a word's start is left.
        is_blank = not self._tokenizer.decode(ids).strip()
        return [] if is_blank else ids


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

    def pieces(self, token: str, spelling: str) -> list[int]:
        rows: list[int] = []
        for part in cubert_parts(spelling):
            rows.extend(self._longest_matches(self._escape(part)))
        return rows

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


def copy_tokenizer(path: Path, folder: Path) -> None:
    """Let a control spell tokens as the stored embedding at `path` does. `folder` is the control's `.subwords`."""
    # fastText's n-grams are left out, because they have rows of their own that would bring the meaning back.
    ngram_files = shutil.ignore_patterns(NGRAMS, NGRAM_SIZES)
    shutil.copytree(path.with_suffix(".subwords"), folder, ignore=ngram_files, dirs_exist_ok=True)
