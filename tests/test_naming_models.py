"""The copy attention model and its beam search, against their plain forms."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from codevecs.models import copy_attention
from codevecs.models.copy_attention import CopyAttention
from codevecs.models.name_search import search
from codevecs.training import loop
from codevecs.training.backend import Backend
from codevecs.training.settings import TrainingPlan
from networks import SYMBOLS, assert_same, prepared, ragged, start
from plain import naming as plain

IDS = SYMBOLS + 4  # the last four are rare
TOKENS = st.integers(4, IDS - 1)
methods = st.lists(
    st.tuples(st.lists(TOKENS, min_size=1, max_size=40), st.lists(TOKENS, min_size=1, max_size=4)),
    min_size=1,
    max_size=5,
)


def namer(widths=(18, 19, 2), rate=0.4, spread=0.3):
    """With a `spread`, the weights are of a trained model's size and not the tiny ones of the start."""
    model = CopyAttention(start(), np.arange(SYMBOLS), filters=[5, 4], widths=widths, dropout=rate)
    for parameter in model.parameters():
        parameter.data += spread * torch.randn_like(parameter)
    return model


def losses(model, pairs):
    bodies, names = zip(*pairs, strict=True)
    return model(prepared(model, ragged(bodies), ragged(names)))


@given(methods, st.sampled_from([(18, 19, 2), (2, 3, 3), (1, 1, 1)]))
def test_the_batch_equals_one_method_at_a_time(pairs, widths):
    model = namer(widths).eval()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(copy_attention, "LANE", 2)
        fast = losses(model, pairs)
    assert_same(model, fast, torch.stack([plain.Namer(model, body).loss(name) for body, name in pairs]))


PAIRS = [([4, 5, 13, 6] * 5, [13, 7]), ([8, 9], [4, 9, 14])]


def test_the_tiny_starting_weights_lose_no_precision():
    model = namer(spread=0).eval()
    slow = torch.stack([plain.Namer(model, body).loss(name) for body, name in PAIRS])
    gradients = [torch.autograd.grad(one.sum(), model.first_kernel)[0] for one in (losses(model, PAIRS), slow)]
    assert (gradients[0] - gradients[1]).norm() < 0.01 * gradients[1].norm()


def test_a_method_that_feeds_itself(monkeypatch):
    model = namer(rate=1e-6)  # too low for any dropout
    monkeypatch.setattr(torch, "rand", lambda *shape, device: torch.zeros(shape))
    fast = losses(model, PAIRS)
    assert_same(model, fast, torch.stack([plain.Namer(model.eval(), body).loss(name, True) for body, name in PAIRS]))


@torch.no_grad()
def test_shared_dropout_masks_leave_the_expected_loss_as_it_is():
    model = namer((3, 3, 2), spread=0.5)
    body, name = PAIRS[0]
    fast = torch.cat([losses(model, [(body, name)] * 4) for _ in range(200)])
    slow = torch.stack(
        [plain.Namer(model, body).loss(name, np.random.default_rng(n).random() < 0.4) for n in range(800)]
    )
    assert abs(fast.mean() - slow.mean()) < 4 * slow.std() / 200**0.5
    assert fast.std() == pytest.approx(slow.std(), rel=0.25)


@given(methods, st.sampled_from([1, 3, 15]))
@torch.no_grad()
def test_beam_search(pairs, beam):
    model = namer((3, 3, 2), spread=1).eval()
    copyable = (np.arange(IDS) % 4 > 0) & (np.arange(IDS) > 3)
    bodies = [body for body, _ in pairs]
    found = [row[row > 0].tolist() for row in search(model, ragged(bodies), copyable, beam, 4)]
    assert found == [plain.Namer(model, body).search(copyable, beam, 4) for body in bodies]


def test_it_learns_to_copy_a_subtoken_that_it_has_never_seen():
    def method(rare):
        body = rng.integers(6, SYMBOLS, rng.integers(3, 9))
        place = rng.integers(len(body))
        return [*body[:place], 4, rare, *body[place:]], [5, rare]

    rng = np.random.default_rng(0)
    model = namer((2, 2, 2), rate=0, spread=0)
    bodies, names = map(ragged, zip(*(method(SYMBOLS + n) for n in range(32)), strict=True))
    objective = loop.Objective(
        lambda rng: [np.arange(32)], lambda examples: model.prepare(bodies, names), lambda batch: model(batch).mean()
    )
    plan = TrainingPlan(epochs=150, optimiser="rmsprop", learning_rate=0.003, clip_value=0.75)
    loop.Trainer(model, objective, plan, Backend(torch.device("cpu"), False)).fit(1)
    with torch.no_grad():
        assert search(model, ragged([method(99)[0]]), np.arange(100) > 3, 5, 3).tolist() == [[5, 99, 0]]
