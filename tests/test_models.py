"""Each fast network against its plain form, in outputs and gradients."""

from unittest.mock import patch

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn
from torch.nn import functional as F

from codevecs.models import astnn, author_lstm
from codevecs.models.astnn import ASTNN
from codevecs.models.author_lstm import AuthorLSTM
from codevecs.models.seq2seq import Decoder, Seq2Seq
from codevecs.models.textcnn import TextCNN
from codevecs.runtime.machine import Machine
from codevecs.training import devices
from codevecs.training.backend import start_backend
from codevecs.training.layers import dropout, dropout_mask
from codevecs.training.lstm import padded_lstm
from codevecs.training.optimiser import Updater
from codevecs.training.settings import TrainingPlan
from codevecs.training.softmax import likeliest, summed_cross_entropy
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


def test_a_source_that_leaves_the_search_early_changes_no_other():
    """The model first learns to copy, so that its targets end at different steps."""
    rng = np.random.default_rng(0)
    sources = [rng.integers(4, SYMBOLS, length) for length in (2, 6, 1, 3, 1, 2, 5, 1, 2)]
    model = Seq2Seq(start(), start(), 16, 1, 0)
    batch = prepared(model, ragged(sources), ragged(sources))
    updater = Updater(model, TrainingPlan(1, "adam", 0.03))
    for _ in range(60):
        model.loss(batch).backward()
        updater.step(0.03)
    for beam in (1, 3, SYMBOLS):
        with torch.no_grad(), patch.object(Decoder, "keep", autospec=True, side_effect=Decoder.keep) as keep:
            found = [row[row > 0].tolist() for row in model.search(ragged(sources), beam, 7)]
            assert found == [plain.Translator(model, source).search(beam, 7) for source in sources]
        assert keep.call_count > 1


@given(st.lists(st.integers(1, 9), min_size=1, max_size=20), st.sampled_from([3, 16, 37]))
def test_padded_lstm(lengths, hidden):
    """The larger sizes take the kernels' vector loops, without and with a remainder."""
    model = nn.ModuleList([nn.Embedding.from_pretrained(torch.tensor(start()), freeze=False), nn.LSTM(6, hidden)])
    table, lstm = model
    ids = torch.randint(SYMBOLS, (len(lengths), 9))
    encoding = padded_lstm(table.weight, ids, torch.tensor(lengths), list(lstm.parameters()))
    fast, slow = [], []
    for row, length in enumerate(lengths):
        states, (last_hidden, last_cell) = lstm(table(ids[row, :length]))
        slow += [states, last_hidden, last_cell]
        fast += [encoding.states[row, :length], encoding.hidden[[row]], encoding.cell[[row]]]
    assert_same(model, torch.cat(fast), torch.cat(slow))


@given(st.integers(4, 99), st.sampled_from([0.1, 3, 200]), st.sampled_from([torch.float32, torch.bfloat16]))
def test_softmax_over_a_vocabulary(words, spread, dtype):
    torch.manual_seed(0)
    logits = (spread * torch.randn(7, words)).to(dtype).requires_grad_()
    labels = torch.arange(7) % 4
    fast = summed_cross_entropy(logits, labels, ignore_index=1)
    slow = F.cross_entropy(logits.float(), labels, ignore_index=1, reduction="sum")
    torch.testing.assert_close(fast, slow)
    torch.testing.assert_close(*(torch.autograd.grad(loss / 2, logits) for loss in (fast, slow)), atol=1e-4, rtol=0.01)

    log_probabilities = logits.detach().float().log_softmax(dim=1)
    best, best_words = likeliest(logits.detach(), 2, first_word=2)
    torch.testing.assert_close(best, log_probabilities[:, 2:].topk(2).values, atol=1e-4, rtol=1e-5)
    torch.testing.assert_close(best, log_probabilities.gather(1, best_words), atol=1e-4, rtol=1e-5)


@pytest.mark.parametrize("bad", [torch.nan, torch.inf])
def test_one_logit_that_is_not_finite_shows_in_the_loss(bad):
    logits = torch.zeros(1, 99)
    logits[0, 50] = bad
    assert not summed_cross_entropy(logits, torch.tensor([0])).isfinite()


@pytest.mark.parametrize("rate", [0.25, 0.6])
def test_dropout_drops_its_share_and_keeps_the_mean(rate):
    torch.manual_seed(0)
    dropped = dropout(torch.ones(50_000, 4), rate, training=True)
    assert (dropped == 0).float().mean(dim=0).tolist() == pytest.approx([rate] * 4, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)


@pytest.mark.skipif(not start_backend(Machine("cpu"), 0).bfloat16, reason="this processor trains in float32")
@pytest.mark.parametrize("name", ["textcnn", "author_lstm", "seq2seq", "astnn"])
def test_bfloat16_gives_nearly_the_same_gradients(name):
    rng = np.random.default_rng(0)
    rows = start(32)
    batch = ragged([rng.integers(4, SYMBOLS, rng.integers(5, 20)) for _ in range(16)])
    sizes = ragged([random_sizes(length, rng) for length in batch.lengths])
    model = {
        "textcnn": TextCNN(rows, 3, (3, 4), 8, 0, 3),
        "author_lstm": AuthorLSTM(rows, 3, hidden=32, layers=2, embedding_dropout=0, dropout=0, pooling="last").eval(),
        "seq2seq": Seq2Seq(rows, rows, 32, 2, 0),
        "astnn": ASTNN(rows, {"nodes": batch, "sizes": sizes, "programs": batch}, statement_dim=32, hidden=20),
    }[name]
    gradients = []
    for low in (False, True):
        with torch.autocast("cpu", enabled=low):
            if name == "seq2seq":
                loss = model.loss(prepared(model, batch, batch))
            elif name == "astnn":
                loss = model.output(model(prepared(model, np.arange(16)))).sum()
            else:
                loss = model(prepared(model, batch))[:, 0].sum()
        gradients.append([one.to_dense() for one in torch.autograd.grad(loss, list(model.parameters()))])
    errors = [((low - exact).norm() / exact.norm()).item() for exact, low in zip(*gradients, strict=True)]
    assert max(errors) < 0.15, dict(zip(dict(model.named_parameters()), errors, strict=True))
