"""What each method learns from a corpus, and what it refuses."""

import random
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors

import codevecs
from codevecs.embeddings.method import METHODS, Inputs, save_embedding
from codevecs.embeddings.trainers import code2vec
from codevecs.errors import InputError
from codevecs.io.models import REVISION
from codevecs.languages.extract import extract
from codevecs.languages.limits import Limits
from codevecs.runtime.checkpoint import Checkpoint
from codevecs.runtime.machine import Machine
from codevecs.vectors.spelling import open_embedding
from codevecs.vectors.store import write_vectors

TOPICS = [[f"{letter}{letter}{number}" for number in range(6)] for letter in "abc"]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    """Each method keeps mostly to one topic's tokens. GloVe needs the strays: it learns nothing from a zero count."""
    folder = tmp_path_factory.mktemp("corpus")
    rng = random.Random(0)
    for number in range(300):
        words = [*TOPICS[number % 3] * 4, rng.choice(rng.choice(TOPICS))]
        body = " ".join("{}({}, {});".format(*rng.sample(words, 3)) for _ in range(8))
        (folder / f"{number}.java").write_text(
            f"import only.imported; class C {{ void {'xyz'[number % 3]}() {{ {body} }} }}"
        )
    extract(folder, folder / "out", Limits())
    return folder / "out"


def make(folder, method, corpus, files=None, checkpoint=None, /, **settings):
    """Build and store an embedding, and read it back with gensim."""
    machine = Machine("cpu", checkpoint=checkpoint or Checkpoint())
    inputs = Inputs({"text": corpus / "tokens.txt", "held_out": corpus, **(files or {})}, [corpus], machine)
    folder.mkdir(exist_ok=True)
    save_embedding(METHODS.create(method, settings).build(inputs), folder / "e.bin")
    return KeyedVectors.load_word2vec_format(folder / "e.bin", binary=True)


TRAINED = {
    "awd_lstm": {"hidden": 16, "layers": 2, "epochs": 8, "batch_size": 16, "window": 20, "learning_rate": 10},
    "word2vec": {"subsample": 0},
    "fasttext": {"subsample": 0, "buckets": 1000},
    "glove": {"epochs": 200},
    "path_skipgram": {"subsample": 0},
    "code2vec": {"held_out": "", "batch_size": 16, "contexts": 4, "learning_rate": 0.02},
}


@pytest.mark.parametrize("method", TRAINED)
def test_each_method_groups_a_topics_tokens_and_repeats_exactly(tmp_path, corpus, method):
    vectors, again = (make(tmp_path / run, method, corpus, dim=16, **TRAINED[method]) for run in "ab")
    np.testing.assert_array_equal(vectors.vectors, again.vectors)
    tokens = [token for topic in TOPICS for token in topic]
    nearest = [
        max(TOPICS, key=lambda topic: vectors.n_similarity([token], list(set(topic) - {token}))) for token in tokens
    ]
    assert all(token in topic for token, topic in zip(tokens, nearest, strict=True))


def test_a_token_in_no_triple_has_no_path_vector(tmp_path, corpus):
    assert "imported" not in make(tmp_path, "path_skipgram", corpus, dim=16, epochs=1)


def test_the_text_stage_starts_from_the_first_and_loses_no_token(tmp_path, corpus):
    start = np.full((2, 16), 0.5, np.float32)
    write_vectors(tmp_path / "start.bin", ["aa1", "elsewhere"], start)
    files = {"start_from": tmp_path / "start.bin"}
    settings = {"start_from": "start", "dim": 16, "learning_rate": 0.0005, "epochs": 1, "subsample": 0}
    vectors = make(tmp_path, "word2vec", corpus, files, **settings)
    np.testing.assert_array_equal(vectors["elsewhere"], start[1])
    assert 0 < np.abs(vectors["aa1"] - start[0]).max() < 0.2


def test_fasttext_composes_as_gensim_does(tmp_path, corpus):
    make(tmp_path, "fasttext", corpus, dim=16, buckets=1000)
    inputs = Inputs({"text": corpus / "tokens.txt"})
    theirs = METHODS.create("fasttext", {"dim": 16}).train(FastText, inputs, bucket=1000).wv
    table = open_embedding(tmp_path / "e.bin", tmp_path / "e.subwords")
    pieces = table.piece_file.rows(table.pieces("aa1", "aa1"))
    own = theirs.vectors_vocab[theirs.key_to_index["aa1"]]
    np.testing.assert_allclose(np.vstack([pieces, own]).mean(axis=0), theirs["aa1"], atol=1e-6)


def test_shuffled_keeps_the_rows_and_moves_them(tmp_path, corpus):
    original = make(tmp_path / "a", "glove", corpus, dim=16)
    shuffled = make(tmp_path / "b", "shuffled", corpus, {"of": tmp_path / "a" / "e.bin"}, of="")
    assert shuffled.index_to_key == original.index_to_key
    assert sorted(shuffled.vectors.tolist()) == sorted(original.vectors.tolist())
    assert (shuffled.vectors != original.vectors).any(axis=1).mean() > 0.7


def test_code2vec_never_sees_the_declared_name(corpus):
    methods = code2vec.read_methods([corpus])
    only_the_names = code2vec.Vocabulary(tokens=["x", "y", "z"], paths=[], names=[])
    sampler = code2vec.ContextSampler(methods, only_the_names, max_contexts=200, seed=0)
    contexts = sampler.draw(np.arange(len(methods.names)))
    assert set(contexts.ids[:, [0, 2]].ravel()) == {code2vec.UNKNOWN, code2vec.MASKED_NAME}


@pytest.mark.parametrize(
    ("name", "subtokens"),
    [
        ("parseHTTP_url2Text", ("parse", "http", "url", "text")),
        ("toUTF8bytes", ("to", "utf", "bytes")),
        ("access$getGröße", ("access", "get", "größe")),
        ("_1", ("_1",)),
    ],
)
def test_code2vec_splits_the_letters_of_a_name(name, subtokens):
    assert code2vec.name_subtokens(name) == subtokens


def test_subtoken_f1():
    predicted = [("get", "name"), ("run",)]
    actual = [("get", "full", "name"), ("stop",)]
    assert code2vec.subtoken_f1(predicted, actual) == pytest.approx(400 / 7)


@pytest.mark.parametrize("method", TRAINED)
def test_a_tiny_corpus_is_refused_and_leaves_nothing(tmp_path, method):
    (tmp_path / "A.java").write_text("class A { int f(int a) { return a; } }")
    extract(tmp_path / "A.java", tmp_path / "corpus", Limits())
    with pytest.raises(InputError, match="The corpus has"):
        make(tmp_path / "out", method, tmp_path / "corpus", **TRAINED[method])
    assert not list((tmp_path / "out").iterdir())


def test_glove_refuses_a_corpus_in_which_no_tokens_meet(tmp_path):
    (tmp_path / "tokens.txt").write_text("alone\n" * 2000)
    with pytest.raises(InputError, match="no line of the corpus has two tokens"):
        make(tmp_path, "glove", tmp_path)


def test_a_cubert_vocabulary_of_another_release_is_refused(tmp_path, sources):
    (tmp_path / "v.txt").write_text("'a_'\n'b_'\n")
    files = {"folder": sources / "models" / "cubert", "vocabulary": tmp_path / "v.txt"}
    with pytest.raises(InputError, match="has 2 entries and the model"):
        make(tmp_path, "cubert", tmp_path, files, folder="", vocabulary="")


@pytest.mark.parametrize("settings", [{}, {"model": "a/b", "folder": "c"}])
def test_an_encoder_is_named_in_exactly_one_way(settings):
    with pytest.raises(InputError, match="exactly one of model, folder"):
        METHODS.create("transformer", settings)


def test_a_model_is_read_from_the_folder_that_it_was_downloaded_to(tmp_path, sources):
    downloaded = shutil.copytree(sources / "models" / "codebert", tmp_path / "model")
    (downloaded / REVISION).write_text("0123abc")
    embedding = METHODS.create("transformer", {"model": "no/such-model"}).build(Inputs({"model": downloaded}))
    assert "Ġreturn" in embedding.keys
    assert embedding.facts == {"revision": "0123abc"}


def test_listing_the_methods_imports_no_heavy_library():
    code = "import sys; from codevecs.embeddings.method import METHODS; METHODS.built_in(); print(*sys.modules)"
    package_folder = Path(codevecs.__file__).parents[1]
    imported = subprocess.check_output([sys.executable, "-c", code], cwd=package_folder, text=True).split()
    assert "codevecs.embeddings.methods.code2vec" in imported
    assert not {"torch", "gensim", "numba", "scipy", "transformers"} & set(imported)


@pytest.mark.parametrize("method", TRAINED)
def test_training_that_was_stopped_resumes_to_the_same_vectors(tmp_path, corpus, monkeypatch, capsys, method):
    settings = TRAINED[method] | {"dim": 16, "epochs": 3}
    offer = Checkpoint.offer
    offers = []

    def checkpoint():
        """Each attempt is a new job, and so has an object of its own for the same file."""
        return Checkpoint(tmp_path / "e.checkpoint", seconds=0)

    def offer_and_stop(self, state):
        offers.append(offer(self, state))
        if len(offers) == 2:
            raise KeyboardInterrupt

    undisturbed = make(tmp_path, method, corpus, **settings)
    monkeypatch.setattr(Checkpoint, "offer", offer_and_stop)
    with pytest.raises(KeyboardInterrupt):
        make(tmp_path, method, corpus, {}, checkpoint(), **settings)
    np.testing.assert_array_equal(
        make(tmp_path, method, corpus, {}, checkpoint(), **settings).vectors, undisturbed.vectors
    )
    assert "Resuming" in capsys.readouterr().out
