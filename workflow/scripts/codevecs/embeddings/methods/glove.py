"""GloVe (Pennington et al. 2014), with the update rule of the Stanford program."""

from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numba import njit
from scipy import sparse

from codevecs.embeddings.method import Embedding, Inputs, Settings, token_counts
from codevecs.embeddings.kernels import prefetch_row, sum_in_threads, table
from codevecs.runtime.machine import Machine

_CHUNK_CHARACTERS = 16_000_000
_CLIP = np.float32(100)
_AHEAD = 4


def cooccurrences(text: Path, index: Mapping[str, int], window: int) -> sparse.coo_array:
    """Symmetric counts. Tokens `k` apart on one line add `1/k`; those not in `index` are removed first."""
    shape = (len(index), len(index))
    total = sparse.csr_array(shape)
    with text.open(encoding="utf-8") as file:
        while lines := file.readlines(_CHUNK_CHARACTERS):
            rows = [np.array([index[token] for token in line.split() if token in index], np.int32) for line in lines]
            ids, line_of = np.concatenate(rows), np.repeat(np.arange(len(rows)), [len(row) for row in rows])
            for distance in range(1, window + 1):
                same = line_of[distance:] == line_of[:-distance]
                pairs = ids[:-distance][same], ids[distance:][same]
                total += sparse.csr_array((np.full(len(pairs[0]), 1 / distance), pairs), shape)
    return (total + total.T).tocoo()


@cache
def kernel(dim: int) -> Callable[..., float]:
    """Compiled for one width. A row of `model` is a vector, its AdaGrad sums, a bias and the bias's sum."""

    @njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
    def update(model: np.ndarray, cells: np.ndarray, targets: np.ndarray, rate: np.float32) -> float:
        cost = 0.0
        for n in range(len(cells)):
            if n + _AHEAD < len(cells):
                prefetch_row(model, cells[n + _AHEAD, 0])
                prefetch_row(model, cells[n + _AHEAD, 1])
            word, context = model[cells[n, 0]], model[cells[n, 1]]
            error = word[2 * dim] + context[2 * dim] - targets[n, 0]
            for k in range(dim):
                error += word[k] * context[k]
            slope = targets[n, 1] * error
            cost += 0.5 * slope * error
            for k in range(dim):
                word_step = rate * min(max(slope * context[k], -_CLIP), _CLIP)
                context_step = rate * min(max(slope * word[k], -_CLIP), _CLIP)
                word[k] -= word_step / np.sqrt(word[dim + k])
                context[k] -= context_step / np.sqrt(context[dim + k])
                word[dim + k] += word_step * word_step
                context[dim + k] += context_step * context_step
            # The Stanford program gives the biases no learning rate.
            word[2 * dim] -= slope / np.sqrt(word[2 * dim + 1])
            context[2 * dim] -= slope / np.sqrt(context[2 * dim + 1])
            word[2 * dim + 1] += slope * slope
            context[2 * dim + 1] += slope * slope
        return cost

    return update


def train(counts: sparse.coo_array, settings: Settings, machine: Machine) -> tuple[np.ndarray, list[float]]:
    """The vectors `w + w~`, and each epoch's mean cost."""
    size, dim, rng = counts.shape[0], settings["dim"], np.random.default_rng(settings["seed"])
    model = table(2 * size, 2 * dim + 2)
    model[:] = 1
    model[:, [*range(dim), 2 * dim]] = (rng.random((2 * size, dim + 1), np.float32) - 0.5) / dim
    order = rng.permutation(counts.nnz)
    cells = np.column_stack([counts.row[order], counts.col[order] + size]).astype(np.int32)
    values = counts.data[order].astype(np.float32)
    targets = np.column_stack([np.log(values), np.minimum(1, (values / settings["x_max"]) ** settings["alpha"])])
    shares = list(zip(np.array_split(cells, machine.threads), np.array_split(targets, machine.threads), strict=True))
    update, rate, costs = kernel(dim), np.float32(settings["learning_rate"]), np.zeros(settings["epochs"])
    for epoch in machine.checkpoint.epochs(len(costs), [model, costs]):
        costs[epoch] = sum_in_threads(lambda share: np.array(update(model, *share, rate)), shares, machine.threads)
    return model[:size, :dim] + model[size:, :dim], (costs / counts.nnz).tolist()


def count(text: Path, counts: Counter[str], settings: Settings) -> tuple[list[str], sparse.coo_array]:
    tokens = [token for token, count in counts.most_common() if count >= settings["min_count"]]
    return tokens, cooccurrences(text, {token: row for row, token in enumerate(tokens)}, settings["window"])


def build(inputs: Inputs, settings: Settings) -> Embedding:
    tokens, matrix = count(inputs.files["text"], token_counts(inputs.files["text"], settings["min_count"]), settings)
    vectors, costs = train(matrix, settings, inputs.machine)
    return Embedding(tokens, vectors, {"losses": costs, "cells": matrix.nnz})
