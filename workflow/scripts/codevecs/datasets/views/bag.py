"""A program as all of its tokens."""

from collections.abc import Iterable

import numpy as np

from codevecs.datasets.dataset import Dataset
from codevecs.datasets.encoded import Encoded
from codevecs.datasets.view import View
from codevecs.datasets.vocabulary import number_symbols
from codevecs.languages.tree import Tree


class Bag(View):
    """A program as all of its tokens, for a model that does not train their vectors."""

    def encode(self, dataset: Dataset, trees: Iterable[Tree]) -> Encoded:
        # A fixed vector needs no training example, so the tokens that only test programs have are counted too.
        every_program = np.ones(len(dataset.programs))
        tokens, vocabulary = number_symbols([tree.words() for tree in trees], every_program)
        return Encoded(dataset.examples, vocabulary, {"tokens": tokens})
