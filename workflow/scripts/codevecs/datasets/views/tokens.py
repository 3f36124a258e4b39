"""A program as a sequence of tokens."""

from collections.abc import Iterable

from codevecs.config.settings import Limit
from codevecs.datasets.dataset import Dataset, in_training
from codevecs.datasets.encoded import Encoded
from codevecs.datasets.view import View
from codevecs.datasets.vocabulary import MaxVocabulary, MinCount, number_symbols
from codevecs.languages.tree import Tree


class Tokens(View):
    """A program as the sequence of its tokens."""

    max_tokens: Limit = 0
    """A program is cut after this many tokens. 0 lifts the limit."""
    min_count: MinCount = 1
    max_vocabulary: MaxVocabulary = 0

    def encode(self, dataset: Dataset, trees: Iterable[Tree]) -> Encoded:
        rows = [tree.words()[: self.max_tokens or None] for tree in trees]
        tokens, vocabulary = number_symbols(rows, in_training(dataset), self.min_count, self.max_vocabulary)
        return Encoded(dataset.examples, vocabulary, {"tokens": tokens})
