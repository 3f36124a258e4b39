"""A program as all of its tokens, for a model that does not train their vectors.

A fixed vector needs no training example, so tokens that only the test programs hold have ids too.
"""

from collections.abc import Iterable

import numpy as np

from codevecs.datasets.dataset import Dataset, Options
from codevecs.datasets.vocabulary import number
from codevecs.datasets.encoded import Encoded
from codevecs.languages.tree import Tree


def encode(dataset: Dataset, trees: Iterable[Tree], settings: Options) -> Encoded:
    tokens, vocabulary = number([tree.words() for tree in trees], np.ones(len(dataset.programs)))
    return Encoded(dataset.examples, vocabulary, {"tokens": tokens})
