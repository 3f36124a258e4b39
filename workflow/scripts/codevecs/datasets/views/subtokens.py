"""A method's body and its name as subtokens, which its reader has already cut. No tree is needed.

Every subtoken has an id, so that a rare one can be copied. The model's vocabulary is the side `code`, which is first.
"""

from collections.abc import Iterable

import numpy as np

from codevecs.datasets.dataset import Dataset, Options
from codevecs.datasets.encode import in_training
from codevecs.datasets.vocabulary import marker, number
from codevecs.datasets.encoded import SPECIALS, Encoded
from codevecs.languages.tree import Tree


def encode(dataset: Dataset, trees: Iterable[Tree], settings: Options) -> Encoded:
    bodies = [
        [marker("body"), *code.split()[: settings["max_tokens"] or None], marker("/body")]
        for code in dataset.programs["code"]
    ]
    names = [name.split() for name in dataset.examples["label"]]
    rows, vocabulary = number([*bodies, *names], np.tile(in_training(dataset), 2), min_count=0)
    rare = (vocabulary["count"] < settings["min_count"]) & (vocabulary.index >= len(SPECIALS))
    vocabulary.loc[rare, ["side", "spelling"]] = "rare", ""
    body, name = map(rows.take, np.arange(len(rows)).reshape(2, -1))
    return Encoded(dataset.examples, vocabulary, {"body": body, "name": name})
