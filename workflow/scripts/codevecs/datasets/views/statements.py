"""A program as ASTNN's sequence of statement trees (Zhang et al. 2019). Each distinct tree is stored once."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from codevecs.datasets.dataset import Dataset, Options
from codevecs.datasets.encode import in_training
from codevecs.datasets.vocabulary import marker, number
from codevecs.datasets.encoded import Encoded
from codevecs.ragged import Ragged, offsets_of
from codevecs.languages.tree import Tree

_BLOCKS = {"block", "compound_statement", "constructor_body", "switch_block", "class_body"}
_BRANCHES = {"else_clause", "catch_clause", "finally_clause"}

# The symbols of a tree's nodes in pre-order, and the size of each node's subtree.
Statement = tuple[tuple[str, ...], tuple[int, ...]]


def split_statements(tree: Tree) -> list[Statement]:
    """Each statement without those nested in it, which follow it. A block is its marker, its statements and `<end>`."""
    statements: list[tuple[list[str], list[int]]] = []
    # For each unclosed node: its number, its statement, and its place in that statement.
    unclosed: list[tuple[int, int, int]] = []
    for node in range(1, len(tree.labels)):
        label = tree.labels[node]
        nested = label in _BLOCKS or label in _BRANCHES or (label.endswith("_statement") and label != "init_statement")
        if nested or not unclosed or tree.labels[unclosed[-1][0]] in _BLOCKS:
            owner = len(statements)
            statements.append(([], []))
        else:
            owner = unclosed[-1][1]
        symbols, sizes = statements[owner]
        unclosed.append((node, owner, len(symbols)))
        symbols.append(tree.spellings[node] or marker(label))
        sizes.append(0)
        while unclosed and tree.ends[unclosed[-1][0]] == node + 1:
            closed, owner, place = unclosed.pop()
            sizes = statements[owner][1]
            sizes[place] = len(sizes) - place
            if tree.labels[closed] in _BLOCKS:
                statements.append(([marker("end")], [1]))
    return [(tuple(symbols), tuple(sizes)) for symbols, sizes in statements] or [((marker("end"),), (1,))]


def encode(dataset: Dataset, trees: Iterable[Tree], settings: Options) -> Encoded:
    distinct: dict[Statement, int] = {}
    rows = [
        [
            distinct.setdefault(one, len(distinct))
            for one in split_statements(tree)[: settings["max_statements"] or None]
        ]
        for tree in trees
    ]
    programs = Ragged(np.fromiter(chain.from_iterable(rows), np.int32), offsets_of(map(len, rows)))
    uses = np.bincount(programs.values, np.repeat(in_training(dataset), programs.lengths))
    nodes, vocabulary = number([one[0] for one in distinct], uses, settings["min_count"], settings["max_vocabulary"])
    sizes = Ragged(np.fromiter(chain.from_iterable(one[1] for one in distinct), np.int32), nodes.offsets)
    return Encoded(dataset.examples, vocabulary, {"programs": programs, "nodes": nodes, "sizes": sizes})
