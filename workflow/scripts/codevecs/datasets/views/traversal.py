"""A method as the structure-based traversal of its tree (Hu et al. 2018), with its comment as the target."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from codevecs.datasets.dataset import Dataset, Options
from codevecs.datasets.encode import in_training
from codevecs.datasets.vocabulary import marker, number
from codevecs.datasets.encoded import Encoded
from codevecs.languages.tree import Tree

OPEN, CLOSE = marker("("), marker(")")


def traverse(tree: Tree) -> list[str]:
    """`( label <the children> ) label` for each node below the root. A leaf's label is its own text."""
    symbols: list[str] = []
    unclosed: list[tuple[int, str]] = []
    for node in range(1, len(tree.labels)):
        label = tree.spellings[node] or marker(tree.labels[node])
        symbols += OPEN, label
        unclosed.append((tree.ends[node], label))
        while unclosed and unclosed[-1][0] == node + 1:
            symbols += CLOSE, unclosed.pop()[1]
    return symbols


def encode(dataset: Dataset, trees: Iterable[Tree], settings: Options) -> Encoded:
    limits, weights = (settings["min_count"], settings["max_vocabulary"]), in_training(dataset)
    parsed = list(trees)

    def cut(tree: Tree) -> list[str]:
        return traverse(tree)[: settings["max_tokens"] or None]

    # A traversal names each node twice, so a token needs twice the count.
    known = set(number([cut(tree) for tree in parsed], weights, 2 * limits[0], limits[1])[1]["token"])
    # A leaf outside the vocabulary is given by its type, which says more than <unk>.
    typed = (replace(tree, spellings=[text * (text.lower() in known) for text in tree.spellings]) for tree in parsed)
    source, code_vocabulary = number([cut(tree) for tree in typed], weights)

    comments = [comment.split()[: settings["max_words"] or None] for comment in dataset.examples["label"]]
    target, comment_vocabulary = number(comments, weights, *limits, side="comment")
    vocabulary = pd.concat([code_vocabulary, comment_vocabulary], ignore_index=True)
    return Encoded(dataset.examples, vocabulary, {"source": source, "target": target})
