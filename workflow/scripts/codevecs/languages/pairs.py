"""Numba kernels that find, sample and spell the paths between a method's leaves.

A path climbs from a left leaf to the lowest ancestor that it shares with a right leaf, and descends from there.
That ancestor is the path's top. An array of `pairs` has a row for each path: (left leaf, top, right leaf).
"""

from typing import NamedTuple

import numpy as np
from numba import njit

LEFT, TOP, RIGHT = range(3)  # The columns of `pairs`.

_UP_ARROW = np.frombuffer("↑".encode(), np.uint8)
_DOWN_ARROW = np.frombuffer("↓".encode(), np.uint8)
_SPACE = ord(" ")
# What each node but the top adds to a path's text besides its label. The two arrows are of one size.
_ARROW_AND_SPACE_BYTES = len(_UP_ARROW) + 1
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 divided by the golden ratio, as in Fibonacci hashing.


class Forest(NamedTuple):
    """Many trees laid end to end, each in pre-order. Every array has the shape (nodes,)."""

    ends: np.ndarray  # The subtree of node `n` is `range(n, ends[n])`, so a leaf has `ends[n] == n + 1`.
    parents: np.ndarray  # A root has -1.
    depths: np.ndarray  # A root has 0.


@njit(cache=True)
def parents_and_depths(ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    parents = np.full(len(ends), -1, np.int32)
    depths = np.zeros(len(ends), np.int32)
    for node in range(len(ends)):
        child = node + 1
        while child < ends[node]:
            parents[child] = node
            depths[child] = depths[node] + 1
            child = ends[child]
    return parents, depths


@njit(cache=True)
def _mix(state: np.uint64, value: np.uint64) -> np.uint64:
    """Fold a value into a 64-bit hash. Folding in a counter makes the hash a stream of random numbers."""
    state = (state ^ value) * _MULTIPLIER
    return state ^ (state >> np.uint64(29))


@njit(cache=True)
def _scan_pairs(
    forest: Forest, method: int, max_length: int, max_width: int, total: int, random: np.uint64, sample: np.ndarray
) -> int:
    """Visit each pair of a method's leaves that is within the limits, and return their number.

    On the way, fill `sample` with a uniform draw from the `total` pairs, in order. This is selection sampling: a pair
    is taken with the probability (rows still to fill) / (pairs still to visit). With an empty `sample` it only counts.
    """
    ends, parents, depths = forest
    seen = 0
    taken = 0
    for left in range(method, ends[method]):
        if ends[left] != left + 1:
            continue
        # Climb from the left leaf. `branch` is the child of `top` that holds it, and `climbed` counts the edges.
        branch = left
        climbed = 1
        while branch != method and climbed < max_length:
            top = parents[branch]
            max_depth = depths[top] + max_length - climbed
            # The right leaf is below one of the next `max_width` children of `top`.
            sibling = ends[branch]
            width = 1
            while sibling < ends[top] and width <= max_width:
                node = sibling
                while node < ends[sibling]:
                    if ends[node] == node + 1:
                        if taken < len(sample):
                            random = _mix(random, np.uint64(seen + 1))
                            if random % np.uint64(total - seen) < np.uint64(len(sample) - taken):
                                sample[taken, LEFT] = left
                                sample[taken, TOP] = top
                                sample[taken, RIGHT] = node
                                taken += 1
                        seen += 1
                    # Step over the node's subtree if a path into it would be too long.
                    node = node + 1 if depths[node] < max_depth else ends[node]
                sibling = ends[sibling]
                width += 1
            branch = top
            climbed += 1
    return seen


@njit(cache=True)
def leaf_pairs(
    forest: Forest, methods: np.ndarray, seeds: np.ndarray, max_length: int, max_width: int, max_contexts: int
) -> tuple[np.ndarray, np.ndarray]:
    """Draw up to `max_contexts` pairs from each method, which is given by its node and has its own seed.

    Returns the pairs of one method after another, (pairs, 3), and the number that each method has, (methods,).
    Counting before drawing means that a huge method's pairs are never all in memory.
    """
    totals = np.zeros(len(methods), np.int64)
    no_sample = np.empty((0, 3), np.int32)
    for i, method in enumerate(methods):
        totals[i] = _scan_pairs(forest, method, max_length, max_width, 0, seeds[i], no_sample)
    counts = np.minimum(totals, max_contexts)
    pairs = np.empty((counts.sum(), 3), np.int32)
    start = 0
    for i, method in enumerate(methods):
        _scan_pairs(forest, method, max_length, max_width, totals[i], seeds[i], pairs[start : start + counts[i]])
        start += counts[i]
    return pairs, counts


@njit(cache=True)
def path_hashes(pairs: np.ndarray, parents: np.ndarray, label_ids: np.ndarray) -> np.ndarray:
    """A 64-bit hash of the labels along each path, so that only the distinct paths have to be spelled."""
    hashes = np.empty(len(pairs), np.uint64)
    for i in range(len(pairs)):
        top = pairs[i, TOP]
        state = _MULTIPLIER
        for side in (LEFT, RIGHT):
            node = pairs[i, side]
            while node != top:
                state = _mix(state, np.uint64(2 * label_ids[node]))
                node = parents[node]
            # Only the top is an odd number, which marks where one side ends.
            state = _mix(state, np.uint64(2 * label_ids[top] + 1))
        hashes[i] = state
    return hashes


@njit(cache=True)
def spell_paths(
    pairs: np.ndarray, parents: np.ndarray, label_ids: np.ndarray, label_text: np.ndarray, label_offsets: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Spell each path in the form `a↑ b↑ top d↓`.

    The labels come, and the paths are returned, as Arrow stores strings: all their UTF-8 bytes in one array, and the
    offsets at which they start. So label `k` is `label_text[label_offsets[k] : label_offsets[k + 1]]`.
    """
    label_sizes = np.diff(label_offsets)
    offsets = _path_offsets(pairs, parents, label_ids, label_sizes)
    text = np.empty(offsets[-1], np.uint8)
    for i in range(len(pairs)):
        top = pairs[i, TOP]
        node = pairs[i, LEFT]
        position = offsets[i]
        while node != top:
            position = _write_label(text, position, label_ids[node], label_text, label_offsets)
            position = _write(text, position, _UP_ARROW)
            text[position] = _SPACE
            position += 1
            node = parents[node]
        _write_label(text, position, label_ids[top], label_text, label_offsets)

        # Climbing from the right leaf meets the way down in reverse, so that part is written from the end.
        node = pairs[i, RIGHT]
        position = offsets[i + 1]
        while node != top:
            position -= label_sizes[label_ids[node]] + _ARROW_AND_SPACE_BYTES
            text[position] = _SPACE
            label_end = _write_label(text, position + 1, label_ids[node], label_text, label_offsets)
            _write(text, label_end, _DOWN_ARROW)
            node = parents[node]
    return text, offsets


@njit(cache=True)
def _path_offsets(pairs: np.ndarray, parents: np.ndarray, label_ids: np.ndarray, label_sizes: np.ndarray) -> np.ndarray:
    """The byte at which each path's text starts, and then the size of the whole text: (pairs + 1,)."""
    offsets = np.zeros(len(pairs) + 1, np.int64)
    for i in range(len(pairs)):
        top = pairs[i, TOP]
        size = label_sizes[label_ids[top]]
        for side in (LEFT, RIGHT):
            node = pairs[i, side]
            while node != top:
                size += label_sizes[label_ids[node]] + _ARROW_AND_SPACE_BYTES
                node = parents[node]
        offsets[i + 1] = offsets[i] + size
    return offsets


@njit(cache=True, inline="always")
def _write_label(text: np.ndarray, start: int, label: int, label_text: np.ndarray, label_offsets: np.ndarray) -> int:
    return _write(text, start, label_text[label_offsets[label] : label_offsets[label + 1]])


@njit(cache=True)
def _write(text: np.ndarray, start: int, piece: np.ndarray) -> int:
    """Copy `piece` into `text`, and return the position after it."""
    for k in range(len(piece)):
        text[start + k] = piece[k]
    return start + len(piece)
