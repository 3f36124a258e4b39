"""The Numba training kernels against the formulas that they implement."""

import sys
from collections import Counter
from importlib import import_module

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit
from torch.nn import functional as F

from codevecs.embeddings.kernels import aligned_zeros
from codevecs.embeddings.trainers import glove, path_skipgram
from codevecs.training import kernels


def test_a_cached_kernel_notices_an_edit_to_its_shared_file(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    (tmp_path / "own_kernel.py").write_text("from shared import SIZE, kernel\n@kernel\ndef size(): return SIZE\n")
    header = "from codevecs.runtime.compiling import kernel_decorator\nkernel = kernel_decorator(__file__)\n"

    def size_and_cache_hits(size):
        (tmp_path / "shared.py").write_text(f"{header}SIZE = {size}\n")
        kernel = import_module("own_kernel").size
        outcome = kernel(), kernel.stats.cache_hits.total()
        del sys.modules["own_kernel"], sys.modules["shared"]
        return outcome

    assert [size_and_cache_hits(size) for size in (1, 1, 2)] == [(1, 0), (1, 1), (2, 0)]


def test_exp_is_nearly_as_exact_as_float32():
    points = np.linspace(-87, 20, 4001, dtype=np.float32)
    np.testing.assert_allclose([kernels.exp(x) for x in points], np.exp(points, dtype=float), rtol=1e-5)
    assert 0 <= kernels.exp(np.float32("-inf")) < 1e-37


def test_tanh_and_sigmoid_are_as_exact_as_float32():
    points = np.float32([*np.linspace(-20, 20, 4001), 1e-20, -1e30, np.inf])
    np.testing.assert_allclose([kernels.tanh(x) for x in points], np.tanh(points, dtype=float), rtol=5e-7)
    np.testing.assert_allclose([kernels.sigmoid(x) for x in points], expit(points, dtype=float), atol=3e-7)
    assert np.isnan(kernels.tanh(np.float32("nan")))


@given(st.lists(st.lists(st.sampled_from("abcdx"), max_size=12), min_size=1, max_size=5), st.integers(1, 5))
def test_glove_counts(tmp_path_factory, lines, window):
    text = tmp_path_factory.mktemp("glove") / "tokens.txt"
    text.write_text("".join(" ".join(line) + "\n" for line in lines))
    index = {token: row for row, token in enumerate("abcd")}
    expected = Counter()
    for line in lines:
        known = [index[token] for token in line if token != "x"]
        for i, word in enumerate(known):
            for j, context in enumerate(known):
                if 0 < abs(i - j) <= window:
                    expected[word, context] += 1 / abs(i - j)
    counts = glove.count_cooccurrences(text, list(index), window)
    assert dict(zip(zip(counts.row, counts.col, strict=True), counts.data, strict=True)) == pytest.approx(expected)


def test_glove_follows_the_stanford_update():
    rng = np.random.default_rng(0)
    dim = 16
    rate = 0.05
    cells = np.column_stack([rng.integers(5, size=200), rng.integers(5, 10, size=200)]).astype(np.int32)
    targets = rng.uniform([-1, 0], [4, 1], (200, 2)).astype(np.float32)
    vectors = rng.uniform(-0.5, 0.5, (10, dim))
    biases = rng.uniform(-0.5, 0.5, 10)
    vector_sums = np.ones((10, dim))
    bias_sums = np.ones(10)
    cost = 0
    model = aligned_zeros(10, 2 * dim + 2)
    model[:, : 2 * dim + 2] = np.column_stack([vectors, vector_sums, biases, bias_sums])

    for (i, j), (log_count, weight) in zip(cells, targets, strict=True):
        error = vectors[i] @ vectors[j] + biases[i] + biases[j] - log_count
        cost += weight * error**2 / 2
        steps = rate * np.clip(weight * error * vectors[[j, i]], -100, 100)
        vectors[[i, j]] -= steps / np.sqrt(vector_sums[[i, j]])
        vector_sums[[i, j]] += steps**2
        biases[[i, j]] -= weight * error / np.sqrt(bias_sums[[i, j]])
        bias_sums[[i, j]] += (weight * error) ** 2

    assert glove.kernel(dim)(model, cells, targets, np.float32(rate)) == pytest.approx(cost, rel=1e-4)
    np.testing.assert_allclose(model[:, :dim], vectors, atol=1e-4)
    np.testing.assert_allclose(model[:, 2 * dim], biases, atol=1e-4)


def test_path_skipgram_descends_the_gradient_of_its_loss():
    rng = np.random.default_rng(0)
    dim = 16
    rate = 0.1
    size = 8
    tables = [rng.uniform(-0.5, 0.5, (size, width)).astype(np.float32) for width in (dim, dim, 2 * dim)]
    tokens, paths, outputs = parameters = [torch.tensor(one, requires_grad=True) for one in tables]
    # Rows are distinct within a step, apart from negatives that hit the target and must be skipped.
    path_ids, token_ids = (rng.permuted(np.tile(np.arange(size), (40, 1)), axis=1)[:, :5] for _ in range(2))
    token_ids[::3, 2] = token_ids[::3, 0]
    contexts = rng.integers(size, size=40)
    total = 0

    for context, (path, *noise_paths), (target, *noise_tokens) in zip(contexts, path_ids, token_ids, strict=True):
        loss = -F.logsigmoid(outputs[target] @ torch.cat([tokens[context], paths[path]]))
        for other_path, other in zip(noise_paths, noise_tokens, strict=True):
            if other != target:
                loss = loss - F.logsigmoid(-outputs[other] @ torch.cat([tokens[context], paths[other_path]]))
        total += loss.item()
        for parameter, gradient in zip(parameters, torch.autograd.grad(loss, parameters), strict=True):
            parameter.data -= rate * gradient

    pairs = np.column_stack([contexts, path_ids[:, 0], token_ids[:, 0]]).astype(np.int32)
    noise = np.stack([path_ids[:, 1:], token_ids[:, 1:]], axis=2).astype(np.int32)
    assert path_skipgram.kernel(dim, dim, 5)(*tables, pairs, noise, np.float32(rate)) == pytest.approx(total, rel=1e-4)
    for fast, slow in zip(tables, parameters, strict=True):
        np.testing.assert_allclose(fast, slow.detach(), atol=1e-4)


def test_a_path_reverses_with_its_marks():
    assert path_skipgram.reverse("a↑ b↑ c d↓") == "d↑ c b↓ a↓"
