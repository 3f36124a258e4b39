"""Helpers for the tests that compare a fast network with its plain form."""

import numpy as np
import torch
from hypothesis import strategies as st

from codevecs.ragged import Ragged, offsets_of
from codevecs.training.devices import send

SYMBOLS = 12
sequences = st.lists(st.lists(st.integers(4, SYMBOLS - 1), min_size=1, max_size=9), min_size=3, max_size=5)


def ragged(rows):
    return Ragged(np.concatenate(rows), offsets_of(map(len, rows)))


def start(dim=6):
    torch.manual_seed(0)
    return np.random.default_rng(0).standard_normal((SYMBOLS, dim), np.float32)


def prepared(model, *batch):
    return send(model.prepare(*batch), next(model.parameters()))


def assert_same(model, fast, slow):
    """In outputs, and in gradients along a random direction."""
    torch.testing.assert_close(fast, slow, atol=1e-4, rtol=1e-4)
    direction = torch.randn_like(fast)
    gradients = [torch.autograd.grad(output, list(model.parameters()), direction) for output in (fast, slow)]
    gradients = [[gradient.to_dense() for gradient in one] for one in gradients]
    torch.testing.assert_close(*gradients, atol=2e-4, rtol=1e-3)
