"""A program as a sequence of statement trees."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from codevecs.config.settings import Limit
from codevecs.datasets.dataset import Dataset, in_training
from codevecs.datasets.encoded import Encoded
from codevecs.datasets.view import View
from codevecs.datasets.vocabulary import MaxVocabulary, MinCount, marker, number_symbols
from codevecs.languages.tree import Tree
from codevecs.ragged import Ragged, offsets_of

_END = marker("end")


class Statement(NamedTuple):
    """The tree of one statement, with its nodes in pre-order."""

    symbols: tuple[str, ...]
    sizes: tuple[int, ...]  # The number of nodes in each node's subtree.


class Statements(View):
    """A program as ASTNN's sequence of statement trees (Zhang et al. 2019)."""

    max_statements: Limit = 0
    """A program is cut after this many statements. 0 lifts the limit."""
    min_count: MinCount = 1
    max_vocabulary: MaxVocabulary = 0

    def encode(self, dataset: Dataset, trees: Iterable[Tree]) -> Encoded:
        """Each distinct statement is stored once, as a row of `nodes` and `sizes`. `programs` lists those rows."""
        distinct: dict[Statement, int] = {}
        rows = []
        for tree in trees:
            statements = split_statements(tree)[: self.max_statements or None]
            rows.append([distinct.setdefault(statement, len(distinct)) for statement in statements])
        programs = _ragged(rows)

        uses_in_training = np.bincount(programs.values, np.repeat(in_training(dataset), programs.lengths))
        symbols = [statement.symbols for statement in distinct]
        nodes, vocabulary = number_symbols(symbols, uses_in_training, self.min_count, self.max_vocabulary)
        sizes = _ragged([statement.sizes for statement in distinct])
        return Encoded(dataset.examples, vocabulary, {"programs": programs, "nodes": nodes, "sizes": sizes})


def _ragged(rows: Sequence[Sequence[int]]) -> Ragged:
    return Ragged(np.fromiter(chain.from_iterable(rows), np.int32), offsets_of(map(len, rows)))


def split_statements(tree: Tree) -> list[Statement]:
    """Cut a tree into statements. Those nested in a statement are taken out of it, and follow it.

    A block becomes its marker, its statements and `<end>`.
    """
    # This loop visits every node of a dataset, so it works on plain lists and tuples, and calls little.
    statements: list[tuple[list[str], list[int]]] = []  # (symbols, sizes)
    unclosed: list[tuple[int, int, int]] = []  # (node, its statement, its place in that statement)
    blocks = tree.language.blocks
    starts = blocks | set(filter(tree.language.is_statement, set(tree.labels)))
    for node in range(1, len(tree.labels)):
        label = tree.labels[node]
        is_in_block = not unclosed or tree.labels[unclosed[-1][0]] in blocks
        if is_in_block or label in starts:
            owner = len(statements)
            statements.append(([], []))
        else:
            _, owner, _ = unclosed[-1]
        symbols, sizes = statements[owner]
        unclosed.append((node, owner, len(symbols)))
        symbols.append(tree.spellings[node] or marker(label))
        sizes.append(0)

        # Close the subtrees that end at this node, whose sizes are then known.
        while unclosed and tree.ends[unclosed[-1][0]] == node + 1:
            closed, owner, place = unclosed.pop()
            _, sizes = statements[owner]
            sizes[place] = len(sizes) - place
            if tree.labels[closed] in blocks:
                statements.append(([_END], [1]))
    if not statements:
        return [Statement((_END,), (1,))]
    return [Statement(tuple(symbols), tuple(sizes)) for symbols, sizes in statements]
