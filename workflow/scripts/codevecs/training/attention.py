"""Dot-product attention over the states of an encoder, for a decoder that asks once at each of its steps.

A source has one query at a time, which makes for a poor matrix product. So on a CPU one kernel scores a source's
states, takes the softmax and sums them, and never reads padding.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from codevecs.training import devices
from codevecs.training.kernels import as_array, exp, kernel, load, store
from codevecs.training.reused import ReusedMatrix


class Attention:
    """Calling it gives `softmax(query @ states.T) @ states` for each source. Make a new one for each forward pass."""

    def __init__(self, states: Tensor, lengths: Tensor) -> None:
        """`states` is (sources, steps, hidden), with padding after each source's length."""
        self._lengths = lengths
        if devices.accelerated(states):
            self._keys = ReusedMatrix(states.mT)
            self._values = ReusedMatrix(states)
            is_padding = torch.arange(states.shape[1], device=states.device) >= lengths[:, None, None]
            self._mask = torch.where(is_padding, -torch.inf, 0.0)
        else:
            # All the steps add to this one gradient. Autograd would make a whole new one for each.
            self._grad_states = torch.zeros(states.shape) if torch.is_grad_enabled() else None
            self._states = _WithGradient.apply(states, self._grad_states)

    def __call__(self, queries: Tensor) -> Tensor:
        """`queries` and the result are (sources, beam, hidden). If there are fewer sources, they are the first."""
        if devices.accelerated(queries):
            scores = self._keys(queries) + self._mask[: len(queries)]  # (sources, beam, steps)
            return self._values(scores.softmax(dim=2))
        return _Attend.apply(queries, self._states, self._lengths, self._grad_states)


class _WithGradient(torch.autograd.Function):
    """Passes the states on unchanged. Every step depends on it, so its backward pass runs after all of theirs."""

    @staticmethod
    def forward(ctx: Any, states: Tensor, grad_states: Tensor | None) -> Tensor:
        ctx.set_materialize_grads(False)
        ctx.grad_states = grad_states
        return states.view_as(states)

    @staticmethod
    def backward(ctx: Any, _: None) -> tuple[Tensor, None]:
        return ctx.grad_states, None


class _Attend(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, queries: Tensor, states: Tensor, lengths: Tensor, grad_states: Tensor | None) -> Tensor:
        contexts = torch.empty_like(queries)
        ctx.weights = np.empty((*queries.shape[:2], states.shape[1]), np.float32)  # (sources, beam, steps)
        _attend(ctx.weights, *map(as_array, (queries, states, lengths, contexts)))
        ctx.save_for_backward(queries, states, lengths)
        ctx.grad_states = grad_states
        return contexts

    @staticmethod
    def backward(ctx: Any, grad_contexts: Tensor) -> tuple[Tensor, None, None, None]:
        queries, states, lengths = ctx.saved_tensors
        grad_queries = torch.empty_like(queries)
        tensors = (queries, states, lengths, grad_contexts.contiguous(), grad_queries, ctx.grad_states)
        _attend_backward(ctx.weights, *map(as_array, tensors))
        return grad_queries, None, None, None


@kernel
def _widened(row: np.ndarray) -> np.ndarray:
    wide = np.empty(len(row), np.float32)
    for column in range(len(row)):
        wide[column] = load(row, column)
    return wide


@kernel
def _dot_each(rows: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """`rows @ vector`."""
    products = np.empty(len(rows), np.float32)
    for index in range(len(rows)):
        row, total = rows[index], np.float32(0)
        for column in range(len(vector)):
            total += load(row, column) * vector[column]
        products[index] = total
    return products


@kernel
def _weighted_sum(weights: np.ndarray, rows: np.ndarray, out: np.ndarray) -> None:
    """`out[:] = weights @ rows`."""
    total = np.zeros(len(out), np.float32)
    for index in range(len(rows)):
        row, weight = rows[index], weights[index]
        for column in range(len(total)):
            total[column] += weight * load(row, column)
    for column in range(len(total)):
        store(out, column, total[column])


@kernel
def _softmax(scores: np.ndarray, out: np.ndarray) -> None:
    maximum, total = scores.max(), np.float32(0)
    for step in range(len(scores)):
        out[step] = exp(scores[step] - maximum)
        total += out[step]
    for step in range(len(scores)):
        out[step] /= total


@kernel
def _attend(
    all_weights: np.ndarray, queries: np.ndarray, states: np.ndarray, lengths: np.ndarray, contexts: np.ndarray
) -> None:
    """Write `all_weights` and `contexts`."""
    sources, beam, _ = queries.shape
    for source, hypothesis in np.ndindex(sources, beam):
        own, weights = states[source][: lengths[source]], all_weights[source, hypothesis]
        _softmax(_dot_each(own, _widened(queries[source, hypothesis])), weights)
        _weighted_sum(weights, own, contexts[source, hypothesis])


@kernel
def _attend_backward(
    all_weights: np.ndarray,
    queries: np.ndarray,
    states: np.ndarray,
    lengths: np.ndarray,
    grad_contexts: np.ndarray,
    grad_queries: np.ndarray,
    grad_states: np.ndarray,
) -> None:
    """Write `grad_queries`, and add to `grad_states`."""
    sources, beam, _ = queries.shape
    for source, hypothesis in np.ndindex(sources, beam):
        own = states[source][: lengths[source]]
        weights = all_weights[source, hypothesis][: len(own)]
        query, grad_context = _widened(queries[source, hypothesis]), _widened(grad_contexts[source, hypothesis])
        grad_weights = _dot_each(own, grad_context)
        grad_scores = weights * (grad_weights - (weights * grad_weights).sum())
        _weighted_sum(grad_scores, own, grad_queries[source, hypothesis])
        for step in range(len(own)):
            total, as_value, as_key = grad_states[source, step], weights[step], grad_scores[step]
            for column in range(len(total)):
                total[column] += as_value * grad_context[column] + as_key * query[column]
