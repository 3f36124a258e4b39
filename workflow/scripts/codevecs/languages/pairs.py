"""Numba kernels that find, sample and spell the paths between a method's leaves.

They work on a forest: many trees laid end to end in pre-order, where `ends[n]` closes the subtree of node `n`.
"""

import numpy as np
from numba import njit

_UP, _DOWN = (np.frombuffer(mark.encode(), np.uint8) for mark in ("↑ ", "↓ "))
_MIX = np.uint64(0x9E3779B97F4A7C15)


@njit(cache=True)
def ancestry(ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each node's parent (-1 for a root) and depth."""
    parents, depths = np.full(len(ends), -1, np.int32), np.zeros(len(ends), np.int32)
    for node in range(len(ends)):
        child = node + 1
        while child < ends[node]:
            parents[child], depths[child] = node, depths[node] + 1
            child = ends[child]
    return parents, depths


@njit(cache=True)
def _mix(state: np.uint64, value: np.uint64) -> np.uint64:
    state = (state ^ value) * _MIX
    return state ^ (state >> np.uint64(29))


@njit(cache=True)
def _scan(
    method: int, ends: np.ndarray, parents: np.ndarray, depths: np.ndarray, length: int, width: int,
    total: int, state: np.uint64, out: np.ndarray,
) -> int:  # fmt: skip
    """Count the method's pairs, and draw `len(out)` of its `total` into `out`, uniformly and in order."""
    seen = taken = 0
    for left in range(method, ends[method]):
        if ends[left] != left + 1:
            continue
        branch, climbed = left, 1
        while branch != method and climbed < length:
            top = parents[branch]
            deepest = depths[top] + length - climbed
            sibling, apart = ends[branch], 1
            while sibling < ends[top] and apart <= width:
                node = sibling
                while node < ends[sibling]:
                    if ends[node] == node + 1:
                        if taken < len(out):
                            state = _mix(state, np.uint64(seen + 1))
                            if state % np.uint64(total - seen) < np.uint64(len(out) - taken):
                                out[taken, 0], out[taken, 1], out[taken, 2] = left, top, node
                                taken += 1
                        seen += 1
                    node = node + 1 if depths[node] < deepest else ends[node]
                sibling, apart = ends[sibling], apart + 1
            branch, climbed = top, climbed + 1
    return seen


@njit(cache=True)
def leaf_pairs(
    methods: np.ndarray, seeds: np.ndarray, ends: np.ndarray, parents: np.ndarray, depths: np.ndarray,
    length: int, width: int, cap: int,
) -> tuple[np.ndarray, np.ndarray]:  # fmt: skip
    """Rows of (left leaf, turning node, right leaf), and how many of them each method has."""
    totals = np.zeros(len(methods), np.int64)
    nothing = np.empty((0, 3), np.int32)
    for i, method in enumerate(methods):
        totals[i] = _scan(method, ends, parents, depths, length, width, 0, seeds[i], nothing)
    counts = np.minimum(totals, cap)
    pairs, start = np.empty((counts.sum(), 3), np.int32), 0
    for i, method in enumerate(methods):
        _scan(method, ends, parents, depths, length, width, totals[i], seeds[i], pairs[start : start + counts[i]])
        start += counts[i]
    return pairs, counts


@njit(cache=True)
def path_hashes(pairs: np.ndarray, parents: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """64 bits that identify each pair's path, so that only distinct paths need a string."""
    hashes = np.empty(len(pairs), np.uint64)
    for i in range(len(pairs)):
        top, state = pairs[i, 1], _MIX
        for side in (0, 2):
            node = pairs[i, side]
            while node != top:
                state = _mix(state, np.uint64(2 * labels[node]))
                node = parents[node]
            state = _mix(state, np.uint64(2 * labels[top] + 1))
        hashes[i] = state
    return hashes


@njit(cache=True)
def spell_paths(
    pairs: np.ndarray, parents: np.ndarray, labels: np.ndarray, names: np.ndarray, bounds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """UTF-8 text and offsets of paths such as `a↑ b↑ c d↓`. Label `k` is spelled `names[bounds[k]:bounds[k + 1]]`."""
    sizes = np.diff(bounds)
    offsets = np.zeros(len(pairs) + 1, np.int64)
    for i in range(len(pairs)):
        size = sizes[labels[pairs[i, 1]]]
        for side in (0, 2):
            node = pairs[i, side]
            while node != pairs[i, 1]:
                size += sizes[labels[node]] + len(_UP)
                node = parents[node]
        offsets[i + 1] = offsets[i] + size
    text = np.empty(offsets[-1], np.uint8)
    for i in range(len(pairs)):
        node, top, front = pairs[i, 0], pairs[i, 1], offsets[i]
        while node != top:
            front = _put(text, front, names[bounds[labels[node]] : bounds[labels[node] + 1]])
            front = _put(text, front, _UP)
            node = parents[node]
        _put(text, front, names[bounds[labels[top]] : bounds[labels[top] + 1]])
        # The way down is met in reverse, so it is written from the back.
        node, back = pairs[i, 2], offsets[i + 1]
        while node != top:
            back -= sizes[labels[node]] + len(_DOWN)
            text[back] = _DOWN[-1]
            _put(text, _put(text, back + 1, names[bounds[labels[node]] : bounds[labels[node] + 1]]), _DOWN[:-1])
            node = parents[node]
    return text, offsets


@njit(cache=True)
def _put(text: np.ndarray, start: int, piece: np.ndarray) -> int:
    for k in range(len(piece)):
        text[start + k] = piece[k]
    return start + len(piece)
