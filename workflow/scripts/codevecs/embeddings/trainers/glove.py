"""Count co-occurrences, and fit GloVe's vectors to them with the update rule of the Stanford program."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import sparse

from codevecs.embeddings.kernels import aligned_zeros, prefetch_row, sum_in_threads, training_kernel
from codevecs.runtime.machine import Machine

# About this much of the corpus is in memory at a time.
_CHUNK_CHARACTERS = 16_000_000
_GRADIENT_CLIP = np.float32(100)
# The kernel prefetches the rows of the pair that is this many steps ahead.
_PREFETCH_DISTANCE = 4


class Trained(NamedTuple):
    vectors: np.ndarray  # (tokens, dim): the sum of each token's word and context vectors.
    losses: list[float]  # Each epoch's mean loss.


def count_cooccurrences(text: Path, tokens: Sequence[str], window: int) -> sparse.coo_array:
    """A symmetric matrix, (tokens, tokens), to which two tokens that are `k` apart on one line add `1 / k`.

    Any other token is removed from the text first, so it does not count towards a distance.
    """
    index = {token: row for row, token in enumerate(tokens)}
    shape = (len(tokens), len(tokens))
    counts = sparse.csr_array(shape)
    with text.open(encoding="utf-8") as file:
        while chunk := file.readlines(_CHUNK_CHARACTERS):
            lines = [np.array([index[token] for token in line.split() if token in index], np.int32) for line in chunk]
            ids = np.concatenate(lines)
            line_numbers = np.repeat(np.arange(len(lines)), [len(line) for line in lines])
            for distance in range(1, window + 1):
                on_one_line = line_numbers[:-distance] == line_numbers[distance:]
                earlier = ids[:-distance][on_one_line]
                later = ids[distance:][on_one_line]
                counts += sparse.csr_array((np.full(len(earlier), 1 / distance), (earlier, later)), shape)
    return (counts + counts.T).tocoo()


@cache
def kernel(dim: int) -> Callable[..., float]:
    """Compile the AdaGrad update for one width. With `dim` constant, the compiler unrolls and vectorises its loops."""
    # A row of the model holds all that a step reads about a token, side by side, so that one prefetch covers it:
    # the vector, the vector's sums of squared steps, the bias, and the bias's sum of squared steps.
    squares = dim
    bias = 2 * dim
    bias_squares = 2 * dim + 1

    @training_kernel
    def update(model: np.ndarray, pairs: np.ndarray, targets: np.ndarray, rate: np.float32) -> float:
        """Take a step for each pair, and return the summed loss.

        `pairs` is (pairs, 2): a word's row and a context's row. `targets` is (pairs, 2): the log count and the weight.
        """
        loss = 0.0
        for n in range(len(pairs)):
            if n + _PREFETCH_DISTANCE < len(pairs):
                prefetch_row(model, pairs[n + _PREFETCH_DISTANCE, 0])
                prefetch_row(model, pairs[n + _PREFETCH_DISTANCE, 1])
            word = model[pairs[n, 0]]
            context = model[pairs[n, 1]]

            error = word[bias] + context[bias] - targets[n, 0]
            for k in range(dim):
                error += word[k] * context[k]
            weighted_error = targets[n, 1] * error
            loss += 0.5 * weighted_error * error

            for k in range(dim):
                word_step = rate * min(max(weighted_error * context[k], -_GRADIENT_CLIP), _GRADIENT_CLIP)
                context_step = rate * min(max(weighted_error * word[k], -_GRADIENT_CLIP), _GRADIENT_CLIP)
                word[k] -= word_step / np.sqrt(word[squares + k])
                context[k] -= context_step / np.sqrt(context[squares + k])
                word[squares + k] += word_step * word_step
                context[squares + k] += context_step * context_step

            # The Stanford program gives the biases no learning rate.
            word[bias] -= weighted_error / np.sqrt(word[bias_squares])
            context[bias] -= weighted_error / np.sqrt(context[bias_squares])
            word[bias_squares] += weighted_error * weighted_error
            context[bias_squares] += weighted_error * weighted_error
        return loss

    return update


def _initial_model(rows: int, dim: int, rng: np.random.Generator) -> np.ndarray:
    """Small random vectors and biases, with AdaGrad's sums at 1, in the layout that `kernel` describes."""
    model = aligned_zeros(rows, 2 * dim + 2)
    model[:] = 1
    values = (rng.random((rows, dim + 1), np.float32) - 0.5) / dim
    model[:, :dim] = values[:, :dim]
    model[:, 2 * dim] = values[:, dim]
    return model


def train(
    cooccurrences: sparse.coo_array,
    machine: Machine,
    *,
    dim: int,
    seed: int,
    epochs: int,
    learning_rate: float,
    x_max: float,
    alpha: float,
) -> Trained:
    """Fit the vectors. The pairs are shuffled once, and each thread keeps its share of them in every epoch."""
    rng = np.random.default_rng(seed)
    vocabulary_size = cooccurrences.shape[0]
    # The first half of the rows are the words, and the second half are the contexts.
    model = _initial_model(2 * vocabulary_size, dim, rng)

    order = rng.permutation(cooccurrences.nnz)
    pairs = np.column_stack([cooccurrences.row[order], cooccurrences.col[order] + vocabulary_size]).astype(np.int32)
    counts = cooccurrences.data[order].astype(np.float32)
    targets = np.column_stack([np.log(counts), np.minimum(1, (counts / x_max) ** alpha)])
    pairs_by_thread = np.array_split(pairs, machine.threads)
    targets_by_thread = np.array_split(targets, machine.threads)
    update = kernel(dim)

    def train_share(thread: int) -> float:
        return update(model, pairs_by_thread[thread], targets_by_thread[thread], np.float32(learning_rate))

    losses = np.zeros(epochs)
    for epoch in machine.checkpoint.epochs(epochs, [model, losses]):
        losses[epoch] = sum_in_threads(train_share, range(machine.threads), machine.threads)
    vectors = model[:vocabulary_size, :dim] + model[vocabulary_size:, :dim]
    return Trained(vectors, (losses / cooccurrences.nnz).tolist())
