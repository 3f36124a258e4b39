"""A program as plain text for an encoder, and as the words of that text for a table."""

import re
from collections.abc import Iterable

import numpy as np

from codevecs.datasets.dataset import WORDS, Dataset
from codevecs.datasets.encoded import Encoded
from codevecs.datasets.stripping import without_comments
from codevecs.datasets.view import View
from codevecs.datasets.vocabulary import number_symbols
from codevecs.languages.tree import Tree
from codevecs.ragged import Ragged, offsets_of

_WORD = re.compile(r"[\w$]+")
# No grammar reads the texts of these languages.
_NOT_PARSED = (WORDS, "subtokens")


class Texts(View):
    """Tables and encoders see the same text. Its words are its identifiers, keywords and numbers, in strings too."""

    comments: bool = False
    """Whether comments and docstrings stay in."""

    def encode(self, dataset: Dataset, trees: Iterable[Tree]) -> Encoded:
        texts = [
            code if self.comments or language in _NOT_PARSED else without_comments(code, language)
            for code, language in zip(dataset.programs["code"], dataset.programs["language"], strict=True)
        ]
        # A fixed vector needs no training example, so the words that only test programs have are counted too.
        words, vocabulary = number_symbols(list(map(_WORD.findall, texts)), np.ones(len(texts)))
        in_bytes = [text.encode(errors="replace") for text in texts]
        characters = Ragged(np.frombuffer(b"".join(in_bytes), np.uint8), offsets_of(map(len, in_bytes)))
        return Encoded(dataset.examples, vocabulary, {"tokens": words, "texts": characters})


def texts_of(arrays: dict[str, Ragged]) -> list[str]:
    """The text of each program, from the arrays of this view."""
    characters = arrays["texts"]
    return [characters[program].tobytes().decode() for program in range(len(characters))]
