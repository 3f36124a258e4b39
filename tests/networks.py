"""Helpers for the tests that compare a fast network with its plain form."""

import numpy as np
import torch
from hypothesis import strategies as st

from codevecs.ragged import Ragged, offsets_of
from codevecs.training.batches import send

SYMBOLS = 12
sequences = st.lists(st.lists(st.integers(4, SYMBOLS - 1), min_size=1, max_size=9), min_size=3, max_size=5)


def ragged(rows):
    return Ragged(np.concatenate(rows), offsets_of(map(len, rows)))


def start(dim=6):
    """Seed PyTorch, and return the vectors that a model's embedding starts from."""
    torch.manual_seed(0)
    return np.random.default_rng(0).standard_normal((SYMBOLS, dim), np.float32)


def prepared(model, *examples):
    """The model's batch for these examples, on its device."""
    return send(model.prepare(*examples), next(model.parameters()).device)


def assert_same(model, fast, slow):
    """The two forms agree in their outputs, and in their gradients along a random direction."""
    torch.testing.assert_close(fast, slow, atol=1e-4, rtol=1e-4)
    direction = torch.randn_like(fast)
    gradients = [torch.autograd.grad(output, list(model.parameters()), direction) for output in (fast, slow)]
    gradients = [[gradient.to_dense() for gradient in one] for one in gradients]
    torch.testing.assert_close(*gradients, atol=2e-4, rtol=1e-3)
