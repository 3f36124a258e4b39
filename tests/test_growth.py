"""A very long or very deep program costs work in proportion to its size, and no more memory than a stated budget."""

import weakref
from unittest.mock import patch

import numpy as np
import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves

from codevecs.models import astnn, author_lstm
from codevecs.training import devices
from codevecs.training.batches import shapes_of
from networks import SYMBOLS, prepared, ragged, start

CUDNN_STEPS = 65_535


class Meter(TorchDispatchMode):
    """Counts the bytes of floating-point memory that PyTorch's operations make: in all, and the most at one time."""

    def __init__(self):
        super().__init__()
        self.total = self.peak = 0
        self._alive = {}

    def __torch_dispatch__(self, operation, types, args=(), kwargs=None):
        result = operation(*args, **(kwargs or {}))
        for tensor in tree_leaves(result):
            if torch.is_tensor(tensor) and tensor.dtype != torch.int64 and not tensor.is_sparse:
                storage = tensor.untyped_storage()
                if id(storage) not in self._alive:
                    self._alive[id(storage)] = storage.nbytes()
                    self.total += storage.nbytes()
                    weakref.finalize(storage, self._alive.pop, id(storage))
        self.peak = max(self.peak, sum(self._alive.values()))
        return result


def metered(model, examples):
    batch = prepared(model, examples)
    with Meter() as meter:
        model(batch).sum().backward()
    return meter


def tokens(count):
    return np.random.default_rng(0).integers(4, SYMBOLS, count)


def author_model():
    return author_lstm.AuthorLSTM(start(), 3, hidden=16, layers=2, embedding_dropout=0.5, dropout=0.5, pooling="max")


def clone_model(nodes, sizes, programs):
    arrays = {"nodes": ragged(nodes), "sizes": ragged(sizes), "programs": ragged(programs)}
    return astnn.ASTNN(start(), arrays, statement_dim=8, hidden=8)


@pytest.mark.parametrize(
    ("small", "large"),
    [([400] + [5] * 7, [4000] + [5] * 7), ([150] * 4, [150] * 40)],
    ids=["one long program", "many programs"],
)
def test_authorship(small, large):
    with patch.multiple(author_lstm, CHUNK=200, MAX_POSITIONS=200):
        before, after = (metered(author_model(), ragged(list(map(tokens, lengths)))) for lengths in (small, large))
    assert after.total < 12 * before.total
    assert after.peak < 1.5 * before.peak


@pytest.mark.parametrize("length", [3_000, 30_000, 300_000])
def test_short_programs_are_not_padded_to_a_long_one(length):
    programs = ragged([tokens(40)] * 63 + [tokens(length)])
    batch = author_model().prepare(programs)
    assert sum(group.tokens.size for group in batch.groups) <= 2 * len(programs.values)
    assert all(group.tokens.size <= author_lstm.MAX_POSITIONS for group in batch.groups)


def test_no_call_has_more_steps_than_cudnn_takes():
    assert author_lstm.CHUNK <= CUDNN_STEPS
    batch = clone_model([[4]], [[1]], [np.zeros(200_000, int)]).prepare(np.array([0]))
    assert max(len(span.batch_sizes) for span in batch.spans) <= CUDNN_STEPS


def test_a_training_batch_may_have_one_program():
    model = author_model()
    model(prepared(model, ragged([tokens(5)]))).sum().backward()
    assert model.embedding.weight.grad.isfinite().all()
    assert model.embedding.weight.grad.any()


@pytest.mark.parametrize("on_gpu", [False, True])
def test_clones_with_one_deep_expression(monkeypatch, on_gpu):
    monkeypatch.setattr(devices, "accelerated", lambda beside: on_gpu)
    costs = []
    for terms in (500, 5000):
        # In pre-order, `a+b+...` is all of its additions, outermost first, and then all of its terms.
        sizes = [*range(2 * terms - 1, 1, -2), *[1] * terms]
        model = clone_model([tokens(len(sizes))], [sizes], [[0]])
        batch_size = sum(np.prod(shape) for shape in shapes_of(model.prepare(np.array([0]))))
        costs.append(np.array([batch_size, metered(model, np.array([0])).total]))
    assert (costs[1] < 12 * costs[0]).all()


def test_clones_with_very_many_statements(monkeypatch):
    monkeypatch.setattr(astnn, "SPAN", 200)
    models = (clone_model([[4], [5]], [[1], [1]], [[0] * 5, [0, 1] * pairs]) for pairs in (200, 2000))
    before, after = (metered(model, np.arange(2)) for model in models)
    assert after.total < 15 * before.total
    assert after.peak < 1.5 * before.peak
