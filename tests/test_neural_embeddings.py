"""code2vec's network and the language model against their plain forms, in outputs and gradients."""

from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from codevecs.embeddings.methods.awd_lstm import AwdLstm
from codevecs.embeddings.trainers.awd_lstm import draw_windows
from codevecs.models.language_model import AWDLSTM, Regularisation, softmax_cutoffs
from codevecs.models.path_attention import PathAttention
from codevecs.training import devices, layers
from networks import SYMBOLS, assert_same, prepared
from plain import embeddings as plain

TEXT = np.random.default_rng(0).integers(SYMBOLS, size=(9, 3))
REGULARISATION = Regularisation(0.1, 0.1, 0.1, 0.1, 0.1, activation_penalty=2, change_penalty=1)


@pytest.mark.parametrize("gpu_form", [False, True])
@given(counts=st.lists(st.integers(1, 6), min_size=1, max_size=5))
def test_path_attention(gpu_form, counts):
    torch.manual_seed(0)
    model = PathAttention(token_count=7, path_count=7, name_count=4, dim=5, dropout_rate=0)
    contexts = np.random.default_rng(0).integers(7, size=(sum(counts), 3))
    with pytest.MonkeyPatch.context() as patch:
        # The GPU's form of the model runs on a CPU too.
        patch.setattr(devices, "accelerated", lambda beside: gpu_form)
        fast = model(prepared(model, contexts, np.array(counts)))
        assert_same(model, fast, plain.path_attention(model, contexts, counts))


def language_model(cutoffs, regularisation=REGULARISATION):
    """Its weights are of a trained model's size, and its dropout is off."""
    torch.manual_seed(0)
    model = AWDLSTM(SYMBOLS, cutoffs, regularisation, dim=6, hidden=5, layers=3, batch_size=3)
    for parameter in model.parameters():
        parameter.data += 0.3 * torch.randn_like(parameter)
    return model.eval()


@pytest.mark.parametrize("cutoffs", [[], [3, 7]])
def test_the_language_models_loss(cutoffs):
    model = language_model(cutoffs)
    states, log_probabilities = plain.language_model(model, TEXT[:-1])
    torch.testing.assert_close(log_probabilities.logsumexp(dim=-1), torch.zeros(8, 3), atol=1e-5, rtol=0)
    cross_entropy = -log_probabilities.gather(2, torch.tensor(TEXT[1:, :, None])).mean()
    penalties = 2 * states.square().mean() + (states[1:] - states[:-1]).square().mean()
    assert_same(model, model.loss(prepared(model, TEXT, False)), cross_entropy + penalties)


def test_the_state_is_carried_between_windows_and_not_between_epochs():
    model = language_model([], replace(REGULARISATION, activation_penalty=0, change_penalty=0))
    whole = model.loss(prepared(model, TEXT, False))
    first_half = model.loss(prepared(model, TEXT[:5], False))
    second_half = model.loss(prepared(model, TEXT[4:], True))
    torch.testing.assert_close((first_half + second_half) / 2, whole)


def test_each_dropout_of_the_language_model_has_its_shape(monkeypatch):
    seen = []
    dropout_mask = layers.dropout_mask

    def noted_mask(shape, rate, like, generator):
        seen.append((rate, *shape))
        return dropout_mask(shape, rate, like)

    monkeypatch.setattr(layers, "dropout_mask", noted_mask)
    model = AwdLstm(dim=6, hidden=5, layers=2, batch_size=3).network(SYMBOLS)
    model.loss(prepared(model, TEXT, False))
    assert seen == [(0.1, SYMBOLS, 1), (0.65, 3, 6), (0.5, 20, 5), (0.3, 3, 5), (0.5, 24, 6), (0.4, 3, 6)]


def test_the_penalties_have_the_papers_weights():
    regularisation = AwdLstm(dim=6, hidden=5).network(SYMBOLS).regularisation
    assert (regularisation.activation_penalty, regularisation.change_penalty) == (2, 1)


def test_windows_vary_and_cover_the_text_in_order():
    windows = draw_windows(200_000, 70, np.random.default_rng(0))
    lengths = np.array([len(window) for window in windows[:-1]])
    assert (np.concatenate(windows) == np.arange(200_000)).all()
    assert (lengths < 52).mean() == pytest.approx(0.05, abs=0.015)
    assert lengths[lengths >= 52].std() == pytest.approx(5, abs=0.3)


def test_only_a_large_vocabulary_is_split():
    assert softmax_cutoffs(75_000) == []
    assert softmax_cutoffs(150_000) == [2_800, 20_000, 76_000]
