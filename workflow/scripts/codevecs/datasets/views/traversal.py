"""A method as the structure-based traversal of its syntax tree, with its comment as the target."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd

from codevecs.config.settings import Limit
from codevecs.datasets.dataset import Dataset, in_training
from codevecs.datasets.encoded import Encoded
from codevecs.datasets.view import View
from codevecs.datasets.vocabulary import MaxVocabulary, MinCount, marker, number_symbols
from codevecs.languages.tree import Tree
from codevecs.ragged import Ragged

OPEN = marker("(")
CLOSE = marker(")")


class Traversal(View):
    """A method as the structure-based traversal of its tree (Hu et al. 2018), with its comment as the target."""

    max_tokens: Limit = 0
    """A traversal is cut after this many symbols. 0 lifts the limit."""
    max_words: Limit = 0
    """A training target is cut after this many words. References are never cut. 0 lifts the limit."""
    min_count: MinCount = 1
    max_vocabulary: MaxVocabulary = 0

    def encode(self, dataset: Dataset, trees: Iterable[Tree]) -> Encoded:
        """`source` has a row for each program, and `target` has one for each example."""
        source, code_vocabulary = self._encode_code(list(trees), in_training(dataset))
        comments = [comment.split()[: self.max_words or None] for comment in dataset.examples["label"]]
        is_training = (dataset.examples["split"] == "train").to_numpy()
        target, comment_vocabulary = number_symbols(
            comments, is_training, self.min_count, self.max_vocabulary, side="comment"
        )
        vocabulary = pd.concat([code_vocabulary, comment_vocabulary], ignore_index=True)
        return Encoded(dataset.examples, vocabulary, {"source": source, "target": target})

    def _encode_code(self, trees: list[Tree], is_training: np.ndarray) -> tuple[Ragged, pd.DataFrame]:
        """A leaf outside the vocabulary is written as its type, which says more than `<unk>`."""
        # A traversal names each node twice, so a token needs twice the count.
        _, common = number_symbols(self._traversals(trees), is_training, 2 * self.min_count, self.max_vocabulary)
        known = set(common["token"])
        return number_symbols(self._traversals(_hide_unknown_leaves(tree, known) for tree in trees), is_training)

    def _traversals(self, trees: Iterable[Tree]) -> list[list[str]]:
        return [traverse(tree)[: self.max_tokens or None] for tree in trees]


def traverse(tree: Tree) -> list[str]:
    """Write `( label <the children> ) label` for each node below the root. A leaf's label is its own text."""
    symbols: list[str] = []
    # The nodes whose subtrees are still being written. They are plain tuples, since there is one for every node.
    unclosed: list[tuple[int, str]] = []  # (the end of its subtree, its label)
    for node in range(1, len(tree.labels)):
        label = tree.spellings[node] or marker(tree.labels[node])
        symbols += (OPEN, label)
        unclosed.append((tree.ends[node], label))
        while unclosed and unclosed[-1][0] == node + 1:
            _, closed_label = unclosed.pop()
            symbols += (CLOSE, closed_label)
    return symbols


def _hide_unknown_leaves(tree: Tree, known: set[str]) -> Tree:
    return replace(tree, spellings=[text if text.lower() in known else "" for text in tree.spellings])
