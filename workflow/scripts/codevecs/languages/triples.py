"""Path, call and reference triples of a batch of trees, as Arrow tables."""

import zlib
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from codevecs.languages.limits import Limits
from codevecs.languages.members import Method
from codevecs.languages.pairs import LEFT, RIGHT, Forest, leaf_pairs, parents_and_depths, path_hashes, spell_paths
from codevecs.languages.tree import Tree
from codevecs.ragged import offsets_of

# A column holds each distinct string once, and an index into those for each row.
_STRINGS = pa.dictionary(pa.int32(), pa.string())
SCHEMA = pa.schema([(name, _STRINGS) for name in ("kind", "left", "path", "right")])
_UNLIMITED = 2**30


class ParsedFile(NamedTuple):
    tree: Tree
    methods: list[Method]


class Link(NamedTuple):
    """A method's use of a name: a call of another method, or a reference to a field."""

    method: str
    target: str


def path_triples(files: Sequence[ParsedFile], limits: Limits) -> tuple[pa.Table, np.ndarray]:
    """The triples of one method after another, and the number that each method has."""
    trees = [file.tree for file in files]
    # The trees become one forest, so that each kernel is called once for all of them.
    roots = offsets_of(len(tree.ends) for tree in trees)[:-1]
    ends = np.concatenate([np.array(tree.ends, np.int64) + root for tree, root in zip(trees, roots, strict=True)])
    parents, depths = parents_and_depths(ends)

    method_nodes = []
    seeds = []
    for file, root in zip(files, roots, strict=True):
        for method in file.methods:
            method_nodes.append(root + method.node)
            seeds.append(_seed_of(file.tree, method, limits.seed))
    pairs, counts = leaf_pairs(
        Forest(ends, parents, depths),
        np.array(method_nodes, np.int64),
        np.array(seeds, np.uint64),
        limits.max_length or _UNLIMITED,
        limits.max_width or _UNLIMITED,
        limits.max_contexts or _UNLIMITED,
    )

    tokens = _node_tokens(trees)
    columns = {
        "kind": pa.DictionaryArray.from_arrays(np.zeros(len(pairs), np.int32), ["path"]),
        "left": tokens.take(pairs[:, LEFT]),
        "path": _paths(pairs, parents, labels=_encode(tree.labels for tree in trees)),
        "right": tokens.take(pairs[:, RIGHT]),
    }
    return pa.table(columns, SCHEMA), counts


def link_triples(kind: str, links: Sequence[Link]) -> pa.Table:
    """Triples of the kind "call" or "reference". Their path is the kind's own name."""
    columns = {
        "kind": [kind] * len(links),
        "left": [link.method.lower() for link in links],
        "path": [kind] * len(links),
        "right": [link.target.lower() for link in links],
    }
    return pa.table(columns, SCHEMA)


def _seed_of(tree: Tree, method: Method, seed: int) -> int:
    """A method is seeded by its own text, so that it gives the same draw in any file, shard or process."""
    text = " ".join(tree.spellings[method.node : tree.ends[method.node]])
    return zlib.crc32(text.encode(), seed)


def _encode(lists: Iterable[list[str]]) -> pa.DictionaryArray:
    """Join lists of strings, and number the distinct strings in order of first use."""
    return pa.array(list(chain.from_iterable(lists)), pa.string()).dictionary_encode()


def _node_tokens(trees: Sequence[Tree]) -> pa.DictionaryArray:
    """The token of each node of the forest. For speed, each distinct spelling is lower-cased only once."""
    spellings = _encode(tree.spellings for tree in trees)
    lowered = _encode([[spelling.lower() for spelling in spellings.dictionary.to_pylist()]])
    return lowered.take(spellings.indices)


def _paths(pairs: np.ndarray, parents: np.ndarray, labels: pa.DictionaryArray) -> pa.DictionaryArray:
    """The path of each pair, as text. Many pairs share a path, so it is spelled from only one of them."""
    label_ids = labels.indices.to_numpy()
    hashes = pa.array(path_hashes(pairs, parents, label_ids)).dictionary_encode()
    pair_of_path = np.empty(len(hashes.dictionary), np.int64)
    pair_of_path[hashes.indices.to_numpy()] = np.arange(len(pairs))

    label_bytes = [label.encode() for label in labels.dictionary.to_pylist()]
    label_text = np.frombuffer(b"".join(label_bytes), np.uint8)
    label_offsets = offsets_of(len(label) for label in label_bytes)
    text, offsets = spell_paths(pairs[pair_of_path], parents, label_ids, label_text, label_offsets)
    spelled = pa.LargeStringArray.from_buffers(len(pair_of_path), pa.py_buffer(offsets), pa.py_buffer(text))
    return pa.DictionaryArray.from_arrays(hashes.indices, spelled.cast(pa.string()))
