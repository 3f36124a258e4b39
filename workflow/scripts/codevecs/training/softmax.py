"""The softmax over a large vocabulary, in float32 whatever the logits' format.

PyTorch would make several float32 copies of all the logits. On a CPU a kernel here works on one row at a time.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from codevecs.training import devices
from codevecs.training.kernels import ONE, as_array, exp, kernel, load, store


def summed_cross_entropy(logits: Tensor, labels: Tensor, ignore_index: int = -100) -> Tensor:
    """`F.cross_entropy` with `reduction="sum"`, for logits of (rows, words)."""
    if devices.accelerated(logits):
        # On a GPU, autocast would leave the softmax in bfloat16.
        return F.cross_entropy(logits.float(), labels, ignore_index=ignore_index, reduction="sum")
    return _CrossEntropy.apply(logits.contiguous(), labels.contiguous(), ignore_index)


def likeliest(logits: Tensor, count: int, first_word: int) -> tuple[Tensor, Tensor]:
    """The log-probabilities and the ids of each row's likeliest words from `first_word` on. Both are (rows, count)."""
    if devices.accelerated(logits):
        log_probabilities, words = logits.float().log_softmax(dim=1)[:, first_word:].topk(count)
        return log_probabilities, words + first_word
    largest = torch.full((len(logits), count), -torch.inf)
    words = torch.full((len(logits), count), first_word)
    _find_largest(as_array(logits), first_word, as_array(largest), as_array(words))
    return largest - _log_sum_exp(logits)[:, None], words


def _log_sum_exp(logits: Tensor) -> Tensor:
    maxima = logits.amax(dim=1).float()
    sums = torch.empty(len(logits))
    _sum_exponentials(*map(as_array, (logits, maxima, sums)))
    return maxima + sums.log()


class _CrossEntropy(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, logits: Tensor, labels: Tensor, ignore_index: int) -> Tensor:
        is_scored = labels != ignore_index
        labels = labels.where(is_scored, 0)
        normalisers = _log_sum_exp(logits)
        ctx.save_for_backward(logits, labels, normalisers, is_scored)
        return (normalisers - logits.gather(1, labels[:, None])[:, 0])[is_scored].sum()

    @staticmethod
    def backward(ctx: Any, grad_loss: Tensor) -> tuple[Tensor, None, None]:
        logits, labels, normalisers, is_scored = ctx.saved_tensors
        grad_logits = torch.empty_like(logits)
        _gradient(*map(as_array, (logits, labels, normalisers, grad_loss * is_scored, grad_logits)))
        return grad_logits, None, None


@kernel
def _sum_exponentials(logits: np.ndarray, maxima: np.ndarray, sums: np.ndarray) -> None:
    for index in range(len(logits)):
        row, maximum, total = logits[index], maxima[index], np.float32(0)
        for word in range(len(row)):
            total += exp(load(row, word) - maximum)
        sums[index] = total


@kernel
def _gradient(
    logits: np.ndarray, labels: np.ndarray, normalisers: np.ndarray, weights: np.ndarray, grad_logits: np.ndarray
) -> None:
    """A logit's gradient is its word's probability, less 1 for the label."""
    for index in range(len(logits)):
        row, grad, normaliser, weight = logits[index], grad_logits[index], normalisers[index], weights[index]
        for word in range(len(row)):
            store(grad, word, weight * exp(load(row, word) - normaliser))
        store(grad, labels[index], weight * (exp(load(row, labels[index]) - normaliser) - ONE))


@kernel
def _find_largest(logits: np.ndarray, first_word: int, largest: np.ndarray, words: np.ndarray) -> None:
    """Keep each row of `largest` sorted, by insertion. Few words get past the comparison with its last entry."""
    last = largest.shape[1] - 1
    for index in range(len(logits)):
        row, best, best_words = logits[index], largest[index], words[index]
        threshold = best[last]
        for word in range(first_word, len(row)):
            value = load(row, word)
            if value > threshold:
                place = last
                while place > 0 and value > best[place - 1]:
                    best[place], best_words[place] = best[place - 1], best_words[place - 1]
                    place -= 1
                best[place], best_words[place] = value, word
                threshold = best[last]
