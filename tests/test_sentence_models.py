"""Hugging Face and sentence-transformers models as encoders, against a plain pass over one text at a time."""

import json

import numpy as np
import pytest
import torch
import transformers
from sentence_transformers import SentenceTransformer
from sentence_transformers.sentence_transformer.modules import Pooling, Transformer

from codevecs.api import InputError
from codevecs.embeddings import sentence_models
from codevecs.embeddings.method import METHODS, Inputs
from codevecs.embeddings.own import column_for, column_name, column_title
from codevecs.runtime.machine import Machine
from test_encoders import save_model, save_tokenizer

TEXTS = ["a list", "a" + " list of" * 30, "", "list", "é a " * 7]
DEVICES = ["cpu", pytest.param("cuda", marks=pytest.mark.skipif(not torch.cuda.is_available(), reason="no GPU"))]


def encoded(folder, are_queries=False, device="cpu", **settings):
    encoder = METHODS.create("encoder", {"folder": str(folder), **settings})
    return encoder.encode(TEXTS, are_queries, Inputs({"folder": folder}, machine=Machine(device)))


@torch.no_grad()
def last_layer(folder, text, max_tokens=512):
    model = transformers.AutoModel.from_pretrained(folder)
    tokens = transformers.AutoTokenizer.from_pretrained(folder)(text, truncation=True, max_length=max_tokens)
    return getattr(model, "get_encoder" if model.config.is_encoder_decoder else "eval")()(
        torch.tensor([tokens["input_ids"]])
    )[0][0].numpy()


@pytest.fixture
def plain(tmp_path):
    folder = tmp_path / "plain"
    save_model(folder)
    save_tokenizer(folder)
    return folder


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("kind", ["roberta", "t5", "gpt2"])
def test_a_plain_model_gives_the_mean_of_its_last_layer_in_any_batches(tmp_path, monkeypatch, kind, device):
    save_model(tmp_path, kind)
    save_tokenizer(tmp_path)
    monkeypatch.setitem(sentence_models._TOKENS_PER_BATCH, device, 45)
    expected = [last_layer(tmp_path, text, max_tokens=20).mean(axis=0) for text in TEXTS]
    np.testing.assert_allclose(encoded(tmp_path, device=device, max_tokens=20), expected, atol=1e-4)


def test_a_text_is_cut_at_what_the_models_positions_allow(plain):
    """RoBERTa's first two positions are not for tokens, and this tokeniser names no limit."""
    encoder = METHODS.create("encoder", {"folder": str(plain)})
    (vector,) = encoder.encode(["a list " * 600], False, Inputs({"folder": plain}, machine=Machine("cpu")))
    np.testing.assert_allclose(vector, last_layer(plain, "a list " * 600, 510).mean(axis=0), atol=1e-4)


def test_a_sentence_model_keeps_its_own_pooling_and_prompts(plain, tmp_path):
    folder = tmp_path / "sentence"
    modules = [Transformer(str(plain)), Pooling(4, "cls")]
    SentenceTransformer(modules=modules, prompts={"query": "list "}, device="cpu").save(
        str(folder), create_model_card=False
    )
    for are_queries, settings, prompt in ((False, {}, ""), (True, {}, "list "), (False, {"code_prompt": "a "}, "a ")):
        expected = [last_layer(plain, prompt + text)[0] for text in TEXTS]
        np.testing.assert_allclose(encoded(folder, are_queries, **settings), expected, atol=1e-4)


def test_no_code_of_a_model_is_run(plain):
    (plain / "theirs.py").write_text(f"open({str(plain / 'ran')!r}, 'w')\nclass Layer: pass\n")
    (plain / "modules.json").write_text(json.dumps([{"idx": 0, "name": "0", "path": "", "type": "theirs.Layer"}]))
    with pytest.raises(InputError, match="could not be loaded"):
        encoded(plain)
    assert not (plain / "ran").exists()


def test_a_model_without_its_tokeniser_or_its_weights_is_refused(tmp_path):
    model = save_model(tmp_path / "a")
    with pytest.raises(InputError, match="has no tokeniser"):
        encoded(tmp_path / "a")
    model.save_pretrained(tmp_path / "b", state_dict={f"other.{name}": one for name, one in model.state_dict().items()})
    save_tokenizer(tmp_path / "b")
    with pytest.raises(InputError, match="they would be random"):
        encoded(tmp_path / "b")


def test_a_models_table_and_the_model_in_context_are_two_columns(plain):
    for model in ("answerdotai/ModernBERT-base", str(plain)):
        name = model.rpartition("/")[2]
        assert [column_title(prefix + model) for prefix in ("", "encoder:")] == [f"{name} (table)", f"{name} (encoder)"]
        assert column_name(model) != column_name(f"encoder:{model}")
    with pytest.raises(InputError, match="an encoder is a model's folder or id"):
        column_for(f"encoder:{plain / 'config.json'}")
