"""Path-based skip-gram (Li et al. 2018), StrucTexVec's first stage.

A context token `c` and a path `p` predict the token `w` at the other end, with the score `θ_w · [v_c ; e_p]`.
A negative sample replaces both the path and the predicted token.
"""

from collections.abc import Callable
from functools import cache

import numpy as np
from numba import njit

from codevecs.embeddings.method import Embedding, Inputs, Settings, require_corpus
from codevecs.embeddings.kernels import LINE, prefetch_row, sum_in_threads, table
from codevecs.embeddings.triples import PATH, load_triples

_BLOCK = 2**16
_POOL = 2**22  # negatives drawn once an epoch, then read in order from random places
_AHEAD = 2
_FLOOR = 1e-4  # of the learning rate


def reverse(path: str) -> str:
    return " ".join(path.split(" ")[::-1]).replace("↑", "\0").replace("↓", "↑").replace("\0", "↓")


@cache
def kernel(dim: int, path_dim: int, terms: int) -> Callable[..., float]:
    """Compiled for one shape. Both widths are whole cache lines; the padding is zero and stays so."""

    @njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
    def update(
        tokens: np.ndarray, paths: np.ndarray, outputs: np.ndarray,
        pairs: np.ndarray, noise: np.ndarray, rate: np.float32,
    ) -> float:  # fmt: skip
        """One SGD step for each (context, path, target) of `pairs`, with its (path, token) negatives from `noise`."""
        loss = 0.0
        steps, gradient = np.empty(terms, np.float32), np.empty(dim, np.float32)
        chosen = np.empty((terms, 2), np.int32)
        for n in range(len(pairs)):
            if n + _AHEAD < len(pairs):
                prefetch_row(paths, pairs[n + _AHEAD, 1])
                for term in range(terms - 1):
                    prefetch_row(paths, noise[n + _AHEAD, term, 0])
                    prefetch_row(outputs, noise[n + _AHEAD, term, 1])
            context, likelihood = pairs[n, 0], 1.0
            # All the scores come before any update, so that they overlap in the processor.
            for term in range(terms):
                path = chosen[term, 0] = noise[n, term - 1, 0] if term else pairs[n, 1]
                target = chosen[term, 1] = noise[n, term - 1, 1] if term else pairs[n, 2]
                score = np.float32(0)
                for k in range(dim):
                    score += outputs[target, k] * tokens[context, k]
                for k in range(path_dim):
                    score += outputs[target, dim + k] * paths[path, k]
                steps[term] = score
            for term in range(terms):
                if term and chosen[term, 1] == pairs[n, 2]:
                    steps[term] = 0
                    continue
                sign = np.float32(-1 if term else 1)
                right = np.float32(1) / (np.float32(1) + np.exp(min(-sign * steps[term], np.float32(30))))
                likelihood *= right
                steps[term] = rate * sign * (np.float32(1) - right)
            loss -= np.log(likelihood + 1e-300)
            gradient[:] = 0
            for term in range(terms):
                output, path_row, step = outputs[chosen[term, 1]], paths[chosen[term, 0]], steps[term]
                context_row = tokens[context]
                for k in range(dim):
                    gradient[k] += step * output[k]
                    output[k] += step * context_row[k]
                for k in range(path_dim):
                    before = output[dim + k]
                    output[dim + k] += step * path_row[k]
                    path_row[k] += step * before
            for k in range(dim):
                tokens[context, k] += gradient[k]
        return loss

    return update


def _random_table(rows: int, width: int, rng: np.random.Generator) -> np.ndarray:
    matrix = table(rows, width)
    matrix[:, :width] = (rng.random((rows, width), np.float32) - 0.5) / width
    return matrix


def _draw(counts: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    weights = counts**0.75
    ids = np.repeat(np.arange(len(counts), dtype=np.int32), rng.multinomial(size, weights / weights.sum()))
    return ids[rng.integers(size, size=size, dtype=np.int32)]


def build(inputs: Inputs, settings: Settings) -> Embedding:
    triples = load_triples(inputs.projects)
    require_corpus(len(triples.ids), "triples")
    # Each triple also trains backwards, along the reverse of its path.
    backwards = np.array([triples.paths.setdefault(reverse(path), len(triples.paths)) for path in list(triples.paths)])
    token_counts, path_counts = triples.counts()
    path_counts[backwards] += path_counts[: len(backwards)].copy()
    excess = token_counts / token_counts.sum() / (settings["subsample"] or np.inf)
    keep = ((np.sqrt(excess) + 1) / np.maximum(excess, 1e-30)).astype(np.float32)

    rng, negative = np.random.default_rng(settings["seed"]), settings["negative"]
    tokens = _random_table(len(token_counts), settings["dim"], rng)
    paths = _random_table(len(path_counts), settings["path_dim"], rng)
    outputs = table(len(tokens), tokens.shape[1] + paths.shape[1])
    update, blocks = kernel(tokens.shape[1], paths.shape[1], 1 + negative), list(triples.blocks(_BLOCK))
    pool = min(_POOL, LINE * len(triples.ids)) + 2 * _BLOCK * negative
    noise = np.empty((pool, 2), np.int32)

    def train_block(work: tuple[int, float, np.random.Generator]) -> np.ndarray:
        number, progress, block_rng = work
        forwards = blocks[number]
        pairs = np.stack([forwards, forwards[:, ::-1]], axis=1).reshape(-1, 3)
        pairs[1::2, PATH] = backwards[forwards[:, PATH]]
        pairs = pairs[block_rng.random(len(pairs), np.float32) < keep[pairs[:, 0]]]
        start = block_rng.integers(pool - len(pairs) * negative)
        negatives = noise[start : start + len(pairs) * negative].reshape(len(pairs), negative, 2)
        rate = np.float32(settings["learning_rate"] * max(1 - progress, _FLOOR))
        return np.array([update(tokens, paths, outputs, pairs, negatives, rate), len(pairs)])

    totals = np.zeros((settings["epochs"], 2))  # each epoch's loss and pairs
    for epoch in inputs.machine.checkpoint.epochs(len(totals), [tokens, paths, outputs, totals]):
        rng = np.random.default_rng([settings["seed"], 1 + epoch])
        noise[:, 0], noise[:, 1] = _draw(path_counts, pool, rng), _draw(token_counts, pool, rng)
        progress = (epoch + np.arange(len(blocks)) / len(blocks)) / settings["epochs"]
        work = zip(rng.permutation(len(blocks)), progress, rng.spawn(len(blocks)), strict=True)
        totals[epoch] = sum_in_threads(train_block, work, inputs.machine.threads)
    order, names = np.argsort(-token_counts, kind="stable"), list(triples.tokens)
    facts = {
        "losses": (totals[:, 0] / np.maximum(totals[:, 1], 1)).tolist(),
        "triples": len(triples.ids),
        "paths": len(paths),
        "pairs_trained": int(totals[:, 1].sum()),
    }
    return Embedding([names[row] for row in order], tokens[order, : settings["dim"]], facts)
