"""Path, call and reference triples of a batch of trees, as Arrow tables."""

import zlib
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
import pyarrow as pa

from codevecs.languages import pairs as kernels
from codevecs.languages.limits import Limits
from codevecs.languages.members import Method
from codevecs.languages.tree import Tree

_TEXT = pa.dictionary(pa.int32(), pa.string())
SCHEMA = pa.schema([(name, _TEXT) for name in ("kind", "left", "path", "right")])
_UNLIMITED = 2**30


def path_triples(files: Sequence[tuple[Tree, list[Method]]], limits: Limits) -> tuple[pa.Table, np.ndarray]:
    """The triples of every method in turn, and how many each method has."""
    trees = [tree for tree, _ in files]
    starts = np.cumsum([0, *(len(tree.ends) for tree in trees)])
    ends = np.concatenate([np.array(tree.ends, np.int64) + start for tree, start in zip(trees, starts, strict=False)])
    labels = _numbered(tree.labels for tree in trees)
    spellings = _numbered(tree.spellings for tree in trees)
    tokens = _numbered([list(map(str.lower, spellings.dictionary.to_pylist()))])
    roots, seeds = [], []
    for (tree, methods), start in zip(files, starts, strict=False):
        for method in methods:
            roots.append(start + method.node)
            # Seeded by its own text, a method gives the same draw in any file, shard or process.
            text = " ".join(tree.spellings[method.node : tree.ends[method.node]])
            seeds.append(zlib.crc32(text.encode(), limits.seed))

    parents, depths = kernels.ancestry(ends)
    bounds = (limit or _UNLIMITED for limit in (limits.max_length, limits.max_width, limits.max_contexts))
    pairs, counts = kernels.leaf_pairs(
        np.array(roots, np.int64), np.array(seeds, np.uint64), ends, parents, depths, *bounds
    )
    token_ids = tokens.indices.to_numpy()[spellings.indices.to_numpy()]
    left, right = (pa.DictionaryArray.from_arrays(token_ids[pairs[:, side]], tokens.dictionary) for side in (0, 2))
    kind = pa.DictionaryArray.from_arrays(np.zeros(len(pairs), np.int32), ["path"])
    return pa.table([kind, left, _paths(pairs, parents, labels), right], SCHEMA), counts


def _numbered(parts: Iterable[list[str]]) -> pa.DictionaryArray:
    return pa.array(list(chain.from_iterable(parts)), pa.string()).dictionary_encode()


def _paths(pairs: np.ndarray, parents: np.ndarray, labels: pa.DictionaryArray) -> pa.DictionaryArray:
    label_ids = labels.indices.to_numpy()
    paths = pa.array(kernels.path_hashes(pairs, parents, label_ids)).dictionary_encode()
    example = np.empty(len(paths.dictionary), np.int64)
    example[paths.indices.to_numpy()] = np.arange(len(pairs))
    names = [name.encode() for name in labels.dictionary.to_pylist()]
    text, offsets = kernels.spell_paths(
        pairs[example], parents, label_ids, np.frombuffer(b"".join(names), np.uint8), np.cumsum([0, *map(len, names)])
    )
    spelled = pa.LargeStringArray.from_buffers(len(example), pa.py_buffer(offsets), pa.py_buffer(text))
    return pa.DictionaryArray.from_arrays(paths.indices, spelled.cast(pa.string()))


def named_triples(kind: str, links: Sequence[tuple[str, str]]) -> pa.Table:
    """Call or reference triples. Their path is the kind's own name."""
    left, right = ([link[side].lower() for link in links] for side in (0, 1))
    return pa.table([[kind] * len(links), left, [kind] * len(links), right], SCHEMA)
