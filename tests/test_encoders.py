"""Hugging Face models as they are published and as they are miscopied, and the pinning of their revision."""

import json

import huggingface_hub
import numpy as np
import pytest
import transformers
from tokenizers import ByteLevelBPETokenizer

from codevecs.api import InputError, load_vectors
from codevecs.embeddings.method import METHODS, Inputs
from codevecs.planning.loading import load_study
from codevecs.planning.plan import Plan
from codevecs.recipes.sources import downloads_of
from codevecs.results.hashes import digest
from codevecs.results.workspace import Workspace

SIZES = {"hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 4}


def save_model(folder, kind="roberta", rows=300):
    config = transformers.AutoConfig.for_model(kind, vocab_size=rows, **SIZES)
    model = transformers.AutoModel.from_config(config)
    model.save_pretrained(folder)
    return model


def save_tokenizer(folder):
    """Byte-level BPE in the older layout, which has no tokenizer.json."""
    tokenizer = ByteLevelBPETokenizer()
    special_tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "<extra_id_0>"]
    tokenizer.train_from_iterator(["a list"] * 2, special_tokens=special_tokens, show_progress=False)
    tokenizer.save_model(str(folder))
    (folder / "tokenizer_config.json").write_text(json.dumps({"tokenizer_class": "RobertaTokenizer"}))
    return tokenizer


def test_added_tokens_may_be_listed_as_objects(tmp_path):
    weights = save_model(tmp_path, "t5").get_input_embeddings().weight.detach().numpy()
    tokenizer = save_tokenizer(tmp_path)
    added = {"additional_special_tokens": [{"content": "<extra_id_0>", "lstrip": True}]}
    (tmp_path / "special_tokens_map.json").write_text(json.dumps(added))
    np.testing.assert_array_equal(load_vectors(tmp_path)["list"], weights[tokenizer.token_to_id("Ġlist")])


@pytest.mark.parametrize("kind", ["roberta", "bert", "t5"])
def test_a_model_without_its_tokeniser(tmp_path, kind):
    save_model(tmp_path, kind)
    with pytest.raises(InputError, match="has no tokeniser"):
        load_vectors(tmp_path)


def test_a_tokeniser_with_no_fast_form(tmp_path):
    save_model(tmp_path, "t5")
    transformers.ByT5Tokenizer().save_pretrained(tmp_path)
    with pytest.raises(InputError, match="ByT5Tokenizer, has no fast form"):
        load_vectors(tmp_path)


@pytest.mark.parametrize("name", ["model.safetensors", "vocab.json"])
@pytest.mark.parametrize(
    ("content", "message"),
    [("version https://git-lfs.github.com/spec/v1\nsize 9\n", "is a Git LFS pointer"), ("{", "could not be loaded")],
)
def test_a_file_that_was_not_copied_whole(tmp_path, name, content, message):
    save_model(tmp_path)
    save_tokenizer(tmp_path)
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=message):
        load_vectors(tmp_path)


def test_a_folder_that_is_no_model(tmp_path):
    with pytest.raises(InputError, match=r"has no config\.json"):
        load_vectors(tmp_path)


def planned_download(workspace, **settings):
    config = {"extends": "sample", "embeddings": {"own": {"method": "transformer", **settings}}}
    (download,) = downloads_of(Plan(load_study(config), Workspace(workspace)).embedding("own"))
    return download


def test_a_revision_is_downloaded_to_a_folder_of_its_own(tmp_path, monkeypatch):
    def snapshot_download(model_id, revision, allow_patterns, local_files_only):
        snapshot = tmp_path / "hub" / f"commit-of-{revision}"
        save_model(snapshot)
        save_tokenizer(snapshot)
        return str(snapshot)

    monkeypatch.setattr(huggingface_hub, "model_info", lambda *arguments, **options: None)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", snapshot_download)
    newest, first, second = (planned_download(tmp_path, model="lab/m", revision=one) for one in (None, "v1", "v2"))
    assert newest.name.endswith(digest({"model": "lab/m"}))
    assert len({newest.folder, first.folder, second.folder}) == 3
    first.make()
    method = METHODS.create("transformer", {"model": "lab/m", "revision": "v1"})
    assert method.build(Inputs({"model": first.folder})).facts == {"revision": "commit-of-v1"}


@pytest.mark.parametrize(("setting", "message"), [("model", "has no revisions"), ("folder", "needs `model`")])
def test_a_local_folder_has_no_revision(tmp_path, setting, message):
    with pytest.raises(InputError, match=message):
        planned_download(tmp_path, revision="v1", **{setting: str(tmp_path)})
