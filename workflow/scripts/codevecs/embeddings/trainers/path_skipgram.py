"""Train the path-based skip-gram with negative sampling.

A context token `c` and a path `p` predict the target token `w` at the path's other end. The score is the dot product
of `w`'s output vector with the vectors of `c` and `p`, joined end to end. A negative sample replaces both `p` and `w`.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np
from numba import njit

from codevecs.embeddings.kernels import aligned_zeros, prefetch_row, sum_in_threads, training_kernel
from codevecs.embeddings.triples import LEFT, PATH, RIGHT, Triples
from codevecs.runtime.machine import Machine

# A thread takes this many triples at a time, and trains them at one learning rate.
_BLOCK_SIZE = 2**16
# Drawing negative samples one by one would be slow. A pool of them is drawn once an epoch, and each block reads a
# stretch of it from a random place. These two limit the number of such places.
_MAX_POOL_STARTS = 2**22
_POOL_STARTS_PER_TRIPLE = 16
# As in word2vec, negative samples are drawn in proportion to their counts to this power.
_NOISE_POWER = 0.75
# The learning rate never falls below this share of its starting value.
_MIN_RATE_SHARE = 1e-4
# The kernel prefetches the rows of the triple that is this many steps ahead.
_PREFETCH_DISTANCE = 4


def reverse(path: str) -> str:
    """The same path, walked from its other end."""
    backwards = " ".join(reversed(path.split(" ")))
    # This swaps the two arrows. `str.translate` would be ten times as slow.
    return "↑".join([piece.replace("↑", "↓") for piece in backwards.split("↓")])


@cache
def kernel(dim: int, path_dim: int, samples: int) -> Callable[..., float]:
    """Compile the update for one shape. With the sizes constant, the compiler unrolls and vectorises its loops.

    `samples` counts the true sample and the negative ones. Both widths include their tables' padding, which is zero
    and stays so.
    """

    @training_kernel
    def update(
        tokens: np.ndarray,  # (tokens, dim)
        paths: np.ndarray,  # (paths, path_dim)
        outputs: np.ndarray,  # (tokens, dim + path_dim)
        triples: np.ndarray,  # (triples, 3): a context, a path and a target
        negatives: np.ndarray,  # (triples, samples - 1, 2): a path and a target
        rate: np.float32,
    ) -> float:
        """Take a step of SGD for each triple, and return the summed loss."""
        loss = 0.0
        # Sample 0 is the triple's own path and target, and the others are its negatives.
        sample_ids = np.empty((samples, 2), np.int32)
        # This holds each sample's score, and then the size of its step.
        steps = np.empty(samples, np.float32)
        context_step = np.empty(dim, np.float32)
        for n in range(len(triples)):
            # The prefetches are spread over the step. All at once they would fill the processor's queue and stall it.
            ahead = min(n + _PREFETCH_DISTANCE, len(triples) - 1)
            prefetch_row(tokens, triples[ahead, 0])
            context = triples[n, 0]

            # All the scores come before any update, so that the processor can work on several at once.
            for sample in range(samples):
                prefetch_row(paths, negatives[ahead, sample - 1, 0] if sample > 0 else triples[ahead, 1])
                path = negatives[n, sample - 1, 0] if sample > 0 else triples[n, 1]
                target = negatives[n, sample - 1, 1] if sample > 0 else triples[n, 2]
                sample_ids[sample, 0] = path
                sample_ids[sample, 1] = target
                score = np.float32(0)
                for k in range(dim):
                    score += outputs[target, k] * tokens[context, k]
                for k in range(path_dim):
                    score += outputs[target, dim + k] * paths[path, k]
                steps[sample] = score

            likelihood = 1.0
            for sample in range(samples):
                # A negative sample that happens to be the true target is skipped.
                if sample > 0 and sample_ids[sample, 1] == triples[n, 2]:
                    steps[sample] = 0
                    continue
                sign = np.float32(-1 if sample > 0 else 1)
                # The sigmoid gives the probability of the sample's true label. The cap keeps `exp` finite.
                probability = np.float32(1) / (np.float32(1) + np.exp(min(-sign * steps[sample], np.float32(30))))
                likelihood *= probability
                steps[sample] = rate * sign * (np.float32(1) - probability)
            loss -= np.log(likelihood + 1e-300)

            context_step[:] = 0
            for sample in range(samples):
                prefetch_row(outputs, negatives[ahead, sample - 1, 1] if sample > 0 else triples[ahead, 2])
                output_row = outputs[sample_ids[sample, 1]]
                path_row = paths[sample_ids[sample, 0]]
                step = steps[sample]
                context_row = tokens[context]
                for k in range(dim):
                    context_step[k] += step * output_row[k]
                    output_row[k] += step * context_row[k]
                for k in range(path_dim):
                    old_output = output_row[dim + k]
                    output_row[dim + k] += step * path_row[k]
                    path_row[k] += step * old_output
            for k in range(dim):
                tokens[context, k] += context_step[k]
        return loss

    return update


class History(NamedTuple):
    losses: list[float]  # Each epoch's mean loss.
    steps: int  # The triples that were trained in all epochs, with each direction counted.


class _Block(NamedTuple):
    """A thread's piece of work."""

    triples: np.ndarray  # (triples, 3)
    learning_rate: np.float32
    rng: np.random.Generator


class PathSkipGramModel:
    """The model's tables, and what it samples from. It adds the reverse of each path to `triples.paths`."""

    def __init__(
        self, triples: Triples, *, dim: int, path_dim: int, negative: int, subsample: float, seed: int
    ) -> None:
        self._blocks = list(triples.blocks(_BLOCK_SIZE))
        self._negative = negative
        self._seed = seed

        # Each triple also trains backwards, along the reverse of its path, so that path counts as often.
        self._reverse_ids = _add_reverse_paths(triples.paths)
        self._path_counts = triples.path_counts()
        self._path_counts[self._reverse_ids] += self._path_counts[: len(self._reverse_ids)].copy()
        self.token_counts = triples.token_counts()
        self._keep_probabilities = _keep_probabilities(self.token_counts, subsample)

        rng = np.random.default_rng(seed)
        self.token_vectors = _random_table(len(triples.tokens), dim, rng)
        self.path_vectors = _random_table(len(triples.paths), path_dim, rng)
        padded_dim = self.token_vectors.shape[1]
        padded_path_dim = self.path_vectors.shape[1]
        self._output_vectors = aligned_zeros(len(triples.tokens), padded_dim + padded_path_dim)
        self._update = kernel(padded_dim, padded_path_dim, 1 + negative)

        starts = min(_MAX_POOL_STARTS, _POOL_STARTS_PER_TRIPLE * len(triples.ids))
        longest_stretch = 2 * _BLOCK_SIZE * negative
        self._pool = np.empty((starts + longest_stretch, 2), np.int32)  # (negative samples, 2): a path and a target

    def train(self, epochs: int, learning_rate: float, machine: Machine) -> History:
        """Train, with a learning rate that falls linearly from block to block."""
        losses = np.zeros(epochs)
        steps = np.zeros(epochs)
        state = [self.token_vectors, self.path_vectors, self._output_vectors, losses, steps]
        for epoch in machine.checkpoint.epochs(epochs, state):
            # Each epoch has a generator of its own, so that a resumed job draws what an unbroken one would.
            rng = np.random.default_rng([self._seed, 1 + epoch])
            self._pool[:, 0] = _draw_noise(self._path_counts, len(self._pool), rng)
            self._pool[:, 1] = _draw_noise(self.token_counts, len(self._pool), rng)

            count = len(self._blocks)
            progress = (epoch + np.arange(count) / count) / epochs
            rates = (learning_rate * np.maximum(1 - progress, _MIN_RATE_SHARE)).astype(np.float32)
            shuffled = [self._blocks[number] for number in rng.permutation(count)]
            work = map(_Block, shuffled, rates, rng.spawn(count))
            losses[epoch], steps[epoch] = sum_in_threads(self._train_block, work, machine.threads)
        return History((losses / np.maximum(steps, 1)).tolist(), int(steps.sum()))

    def _train_block(self, block: _Block) -> tuple[float, int]:
        """Returns the summed loss, and the number of steps that it is summed over."""
        draws = block.rng.random((len(block.triples), 2), np.float32)
        triples = _subsample_both_directions(block.triples, self._reverse_ids, self._keep_probabilities, draws)

        needed = len(triples) * self._negative
        start = block.rng.integers(len(self._pool) - needed)
        negatives = self._pool[start : start + needed].reshape(len(triples), self._negative, 2)
        loss = self._update(
            self.token_vectors, self.path_vectors, self._output_vectors, triples, negatives, block.learning_rate
        )
        return loss, len(triples)


@njit(cache=True, nogil=True)
def _subsample_both_directions(
    triples: np.ndarray, reverse_ids: np.ndarray, keep_probabilities: np.ndarray, draws: np.ndarray
) -> np.ndarray:
    """Each triple, followed by its reverse. Either is left out unless its draw is below its context's probability."""
    kept = np.empty((2 * len(triples), 3), np.int32)
    count = 0
    for n in range(len(triples)):
        left, path, right = triples[n, LEFT], triples[n, PATH], triples[n, RIGHT]
        if draws[n, 0] < keep_probabilities[left]:
            kept[count] = (left, path, right)
            count += 1
        if draws[n, 1] < keep_probabilities[right]:
            kept[count] = (right, reverse_ids[path], left)
            count += 1
    return kept[:count]


def _add_reverse_paths(paths: dict[str, int]) -> np.ndarray:
    """Give an id to the reverse of each path, unless it has one. Returns those ids, in the order of the paths."""
    return np.array([paths.setdefault(reverse(path), len(paths)) for path in list(paths)], np.int32)


def _keep_probabilities(counts: np.ndarray, subsample: float) -> np.ndarray:
    """The chance that a triple is trained, by its context token. This is word2vec's formula, which may exceed 1."""
    if subsample == 0:
        return np.ones(len(counts), np.float32)
    excess = counts / counts.sum() / subsample
    return ((np.sqrt(excess) + 1) / np.maximum(excess, 1e-30)).astype(np.float32)


def _random_table(rows: int, width: int, rng: np.random.Generator) -> np.ndarray:
    table = aligned_zeros(rows, width)
    table[:, :width] = (rng.random((rows, width), np.float32) - 0.5) / width
    return table


def _draw_noise(counts: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """Draw ids by their counts. Filling an urn and drawing from it evenly is much faster than a weighted choice."""
    weights = counts**_NOISE_POWER
    urn = np.repeat(np.arange(len(counts), dtype=np.int32), rng.multinomial(size, weights / weights.sum()))
    # No place is out of range, but with "wrap" NumPy reads the urn twice as fast.
    return urn.take(rng.integers(size, size=size, dtype=np.int32), mode="wrap")
