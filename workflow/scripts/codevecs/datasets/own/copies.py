"""Find the copies among a user's programs, so that no program is both trained and tested on."""

import hashlib

import numpy as np
import pandas as pd

from codevecs.languages.registry import language_named
from codevecs.languages.tree import parse


def fingerprint(code: str, language: str) -> str:
    """A short hash that is the same for programs with the same tokens. Operators are not tokens."""
    tokens = " ".join(parse(code, language_named(language).for_row(code)).tokens())
    return hashlib.sha256(tokens.encode()).hexdigest()[:16]


def independent_groups(rows: pd.DataFrame, language: str) -> np.ndarray:
    """A group for each row. Rows share one if a chain of shared programs and of the user's own groups joins them."""
    # SciPy is slow to import, and planning imports every reader.
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    # Each row is an edge in a graph whose nodes are the distinct programs and, after them, the user's groups.
    program_nodes, _ = pd.factorize(rows["code"].map(lambda code: fingerprint(code, language)))
    group_nodes = program_nodes
    if "group" in rows:
        group_numbers, _ = pd.factorize(rows["group"])
        group_nodes = len(rows) + group_numbers
    nodes = 2 * len(rows)
    graph = sparse.coo_array((np.ones(len(rows)), (program_nodes, group_nodes)), shape=(nodes, nodes))
    _, component_of_node = connected_components(graph, directed=False)
    return component_of_node[program_nodes].astype(str)
