"""A method's body and its name as sequences of subtokens."""

from collections.abc import Iterable

import numpy as np

from codevecs.config.settings import Limit
from codevecs.datasets.dataset import Dataset, in_training
from codevecs.datasets.encoded import Encoded
from codevecs.datasets.view import View
from codevecs.datasets.vocabulary import MinCount, marker, number_symbols
from codevecs.languages.tree import Tree
from codevecs.symbols import SPECIALS


class Subtokens(View):
    """A method's body and its name as sequences of subtokens. A rare subtoken can be copied, but not generated."""

    max_tokens: Limit = 0
    """A body is cut after this many subtokens. 0 lifts the limit."""
    min_count: MinCount = 1

    def encode(self, dataset: Dataset, trees: Iterable[Tree]) -> Encoded:
        """The reader has already cut the code into subtokens, so the trees are not needed."""
        bodies = [
            [marker("body"), *code.split()[: self.max_tokens or None], marker("/body")]
            for code in dataset.programs["code"]
        ]
        names = [name.split() for name in dataset.examples["label"]]
        # Every subtoken gets an id, so that a rare one can be copied. The model's own vocabulary is the side `code`.
        rows, vocabulary = number_symbols(bodies + names, np.tile(in_training(dataset), 2), min_count=0)
        is_rare = (vocabulary["count"] < self.min_count) & (vocabulary.index >= len(SPECIALS))
        vocabulary.loc[is_rare, "side"] = "rare"
        vocabulary.loc[is_rare, "spelling"] = ""
        methods = np.arange(len(bodies))
        arrays = {"body": rows.take(methods), "name": rows.take(len(bodies) + methods)}
        return Encoded(dataset.examples, vocabulary, arrays)
