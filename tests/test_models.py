"""Each fast network against its plain form, in outputs and gradients."""

from unittest.mock import patch

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from codevecs.models import astnn, author_lstm
from codevecs.models.astnn import ASTNN
from codevecs.models.author_lstm import AuthorLSTM
from codevecs.models.seq2seq import Seq2Seq
from codevecs.models.textcnn import TextCNN
from codevecs.runtime.machine import Machine
from codevecs.training import devices
from codevecs.training.backend import start_backend
from codevecs.training.layers import dropout, dropout_mask
from networks import SYMBOLS, assert_same, prepared, ragged, sequences, start
from plain import models as plain


@pytest.fixture(autouse=True, scope="module", params=["cpu", "gpu"])
def form(request):
    """The GPU's form of each model runs on a CPU too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(devices, "accelerated", lambda beside: request.param == "gpu")
        yield


@given(sequences, st.sampled_from([(3, 4, 5), (1,), (2, 7)]))
def test_textcnn(rows, widths):
    model = TextCNN(start(), 3, widths, 5, 0, 3)
    assert_same(model, model(prepared(model, ragged(rows))), plain.textcnn(model, ragged(rows)))


@given(sequences, st.sampled_from(["max", "last"]), st.sampled_from([1, 2, 3]), st.sampled_from([2, 5, 12, 99]))
def test_author_lstm(rows, pooling, layers, limit):
    """Under the smaller limits, the batch is read in groups and chunks."""
    model = AuthorLSTM(start(), 3, hidden=4, layers=layers, embedding_dropout=0.5, dropout=0.5, pooling=pooling).eval()
    with patch.multiple(author_lstm, CHUNK=limit, MAX_POSITIONS=limit, MAX_POSITIONS_ON_GPU=limit):
        assert_same(model, model(prepared(model, ragged(rows))), plain.author_lstm(model, ragged(rows)))


def test_every_sweep_over_a_chunk_drops_the_same_inputs():
    """The plain form is given the masks that were drawn, and each must have been drawn alike every time."""
    model = AuthorLSTM(start(), 3, hidden=4, layers=2, embedding_dropout=0.5, dropout=0.5, pooling="max")
    masks = {}

    def remember(shape, rate, like, generator):
        mask = dropout_mask(shape, rate, like, generator)
        assert masks.setdefault((shape[-1], generator.initial_seed()), mask).equal(mask)
        return mask

    tokens = np.arange(4, SYMBOLS)
    with patch.object(author_lstm, "CHUNK", 3), patch("codevecs.training.layers.dropout_mask", remember):
        fast = model(prepared(model, ragged([tokens])))
        states = model.embedding(plain.ids(tokens))
        for forwards, backwards in zip(model.forwards, model.backwards, strict=True):
            inputs = states * torch.cat([masks[key] for key in sorted(masks) if key[0] == states.shape[1]])[:, 0]
            states = torch.cat([forwards(inputs)[0], backwards(inputs.flip(0))[0].flip(0)], dim=1)
        assert_same(model, fast, model.output(model.norm.eval()(states.amax(dim=0, keepdim=True))))


def random_sizes(count, rng):
    """Subtree sizes of a random tree, in pre-order."""
    sizes = [count]
    while len(sizes) < count:
        sizes += random_sizes(int(rng.integers(1, count - len(sizes) + 1)), rng)
    return sizes


@given(sequences, st.integers(0, 99), st.sampled_from([1, 8, 99]))
def test_astnn(statements, seed, span):
    rng = np.random.default_rng(seed)
    arrays = {
        "nodes": ragged(statements),
        "sizes": ragged([random_sizes(len(row), rng) for row in statements]),
        "programs": ragged([rng.integers(len(statements), size=rng.integers(1, 7)) for _ in range(6)]),
    }
    model = ASTNN(start(), arrays, 5, 4)
    first, second = np.array([0, 1, 2, 0]), np.array([3, 4, 5, 5])
    with patch.object(astnn, "SPAN", span):
        batch = prepared(model, np.arange(6))
    fast = model.compare(model(batch), torch.tensor(np.stack([first, second])))
    assert_same(model, fast, plain.astnn(model, first, second))


def translator():
    model = Seq2Seq(start(), start(), 5, 2, 0.5).eval()
    with torch.no_grad():
        for parameter in model.parameters():
            parameter *= 12  # far from uniform, so that the beam has choices to get wrong
    return model


@given(st.builds(list.__add__, sequences, sequences))
def test_seq2seq_loss(sources):
    model = Seq2Seq(start(), start(), 5, 2, 0)
    targets = [row[::2] for row in sources[::-1]]
    slow = sum(plain.Translator(model, source).loss(target) for source, target in zip(sources, targets, strict=True))
    assert_same(model, model.loss(prepared(model, ragged(sources), ragged(targets))), slow / len(sources))


@given(sequences, st.sampled_from([1, 2, 5]))
@torch.no_grad()
def test_beam_search(sources, beam):
    model = translator()
    found = [row[row > 0].tolist() for row in model.search(ragged(sources), beam, 5)]
    assert found == [plain.Translator(model, source).search(beam, 5) for source in sources]


@pytest.mark.parametrize("rate", [0.25, 0.6])
def test_dropout_drops_its_share_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    dropped = dropout(torch.ones(50_000, 4), rate, training=True)
    assert (dropped == 0).float().mean(dim=0).tolist() == pytest.approx([rate] * 4, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)


@pytest.mark.skipif(not start_backend(Machine("cpu"), 0).bfloat16, reason="this processor trains in float32")
@pytest.mark.parametrize("name", ["textcnn", "author_lstm", "seq2seq"])
def test_bfloat16_gives_nearly_the_same_gradients(name):
    rng = np.random.default_rng(0)
    rows = start(32)
    batch = ragged([rng.integers(4, SYMBOLS, rng.integers(5, 20)) for _ in range(16)])
    model = {
        "textcnn": TextCNN(rows, 3, (3, 4), 8, 0, 3),
        "author_lstm": AuthorLSTM(rows, 3, hidden=32, layers=2, embedding_dropout=0, dropout=0, pooling="last").eval(),
        "seq2seq": Seq2Seq(rows, rows, 32, 2, 0),
    }[name]
    gradients = []
    for low in (False, True):
        with torch.autocast("cpu", enabled=low):
            loss = (
                model.loss(prepared(model, batch, batch))
                if name == "seq2seq"
                else model(prepared(model, batch))[:, 0].sum()
            )
        gradients.append([one.to_dense() for one in torch.autograd.grad(loss, list(model.parameters()))])
    errors = [((low - exact).norm() / exact.norm()).item() for exact, low in zip(*gradients, strict=True)]
    assert max(errors) < 0.15, dict(zip(dict(model.named_parameters()), errors, strict=True))
