"""A program as the sequence of its first tokens."""

from collections.abc import Iterable

from codevecs.datasets.dataset import Dataset, Options
from codevecs.datasets.encode import in_training
from codevecs.datasets.vocabulary import number
from codevecs.datasets.encoded import Encoded
from codevecs.languages.tree import Tree


def encode(dataset: Dataset, trees: Iterable[Tree], settings: Options) -> Encoded:
    rows = [tree.words()[: settings["max_tokens"] or None] for tree in trees]
    tokens, vocabulary = number(rows, in_training(dataset), settings["min_count"], settings["max_vocabulary"])
    return Encoded(dataset.examples, vocabulary, {"tokens": tokens})
