"""Vector files as other tools write them, and as they break."""

import gzip
import os
import pickle
import zipfile

import numpy as np
import pytest
from gensim.models import KeyedVectors, Word2Vec
from typer.testing import CliRunner

from codevecs.api import InputError, load_vectors
from codevecs.cli import app
from codevecs.embeddings.methods.file import File
from codevecs.embeddings.own import GUEST_PREFIX, column_for, column_name, import_vectors
from codevecs.vectors.store import VectorFile

KEYS = ["queue", "deque", "größe", "Lock"]
ROWS = np.array([[1, 0, 0], [0.75, 0.25, 0], [0, 1, -0.5], [0, 0, 1]], np.float32)
BODY = "".join(f"{key} {' '.join(map(str, row))}\n" for key, row in zip(KEYS, ROWS, strict=True))
TEXT = f"4 3\n{BODY}"


def gensims():
    vectors = KeyedVectors(3)
    vectors.add_vectors(KEYS, ROWS)
    return vectors


def assert_whole(vectors):
    assert vectors.keys == KEYS
    np.testing.assert_array_equal(vectors.rows, ROWS)


@pytest.mark.parametrize("ending", ["", ".gz", ".bz2", ".xz"])
@pytest.mark.parametrize("options", [{}, {"binary": True}, {"write_header": False}])
def test_what_gensim_writes(tmp_path, ending, options):
    gensims().save_word2vec_format(str(tmp_path / f"v{ending}"), **options)
    assert_whole(load_vectors(tmp_path / f"v{ending}"))


@pytest.mark.parametrize(
    "content",
    [
        ("\ufeff" + TEXT.replace("\n", "\r\n")).encode(),
        TEXT.replace("\n", "\r").encode(),
        ("\n" + BODY.replace(" ", "\t").replace("\n", " \n\n")).encode(),
        TEXT.replace(" ", "  ").rstrip().encode(),
        b"4 3\n" + b"".join(key.encode() + b" " + row.tobytes() + b"\n" for key, row in zip(KEYS, ROWS, strict=True)),
    ],
)
def test_layouts_and_zips(tmp_path, content):
    with zipfile.ZipFile(tmp_path / "v.zip", "w") as archive:
        archive.writestr("v.txt", content)
    assert_whole(load_vectors(tmp_path / "v.zip"))


def test_a_zip_must_hold_one_file(tmp_path):
    with zipfile.ZipFile(tmp_path / "v.zip", "w") as archive:
        archive.writestr("v.txt", TEXT)
        archive.writestr("__MACOSX/._v.txt", "")
    assert_whole(load_vectors(tmp_path / "v.zip"))
    with zipfile.ZipFile(tmp_path / "v.zip", "a") as archive:
        archive.writestr("w.txt", TEXT)
    with pytest.raises(InputError, match=r"holds 2 files \(v.txt, w.txt\)"):
        load_vectors(tmp_path / "v.zip")


def test_keys_with_spaces(tmp_path):
    (tmp_path / "v").write_text("a 1 2\n. . . 3 4\n\xa0 5 6\n", encoding="utf-8")
    assert load_vectors(tmp_path / "v").keys == ["a", ". . .", "\xa0"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v", TEXT[:-9].encode(), r"v, row 4 \(line 5\): expected a token and 3 numbers"),
        ("v", f"5 3\n{BODY}".encode(), "v, row 5: the header promises 5 rows"),
        ("v", f"3 3\n{BODY}".encode(), "v, row 4: the header promises only 3"),
        ("v", TEXT.replace("0.25", "0.25 0.5").encode(), "v, row 2 .* it has 4"),
        ("v", TEXT.replace("0.25", "nan").encode(), r"v, row 2 \('deque'\): a value is not finite"),
        ("v", TEXT.replace(".", ",").encode(), "v, row 1 .* such as 0.25"),
        ("v", BODY.replace(" ", ",").encode(), "v, row 1 .* with spaces between"),
        ("v", b"2 3\na " + ROWS[0].tobytes() + b"b \0\0", "v, row 2: the header promises 2"),
        ("v", TEXT.encode("utf-16"), "UTF-16"),
        ("v", b"\n", "holds no vectors"),
        ("v.gz", gzip.compress(TEXT.encode())[:-12], "cannot be read"),
        ("v.zip", TEXT.encode(), "cannot be read"),
    ],
)
def test_a_broken_file_is_refused_by_name_and_row(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_vectors(tmp_path / name)


def test_nothing_is_unpickled_unasked(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    for protocol in (0, 4):
        (tmp_path / "v.kv").write_bytes(pickle.dumps(MakesFolder(), protocol))
        with pytest.raises(InputError):
            load_vectors(tmp_path / "v.kv")
    assert not (tmp_path / "made").exists()


def test_gensims_own_files_on_request(tmp_path):
    gensims().save(str(tmp_path / "v.kv"))
    assert_whole(load_vectors(tmp_path / "v.kv", gensim=True))
    with pytest.raises(InputError, match="--gensim"):
        load_vectors(tmp_path / "v.kv")
    model = Word2Vec([KEYS], vector_size=3, min_count=1)
    model.save(str(tmp_path / "v.model"))
    np.testing.assert_array_equal(load_vectors(tmp_path / "v.model", gensim=True)["Lock"], model.wv["Lock"])


def test_similar(tmp_path):
    (tmp_path / "v").write_text(TEXT, encoding="utf-8")
    assert CliRunner().invoke(app, ["similar", str(tmp_path / "v"), "Queue"]).output == "deque\ngröße\nLock\n"
    with pytest.raises(InputError, match="'lokc' has no vector"):
        load_vectors(tmp_path / "v").similar("lokc")


def test_cased_keys_reach_the_lower_cased_tokens(tmp_path):
    (tmp_path / "v").write_text("getName 1 2\ngetname 3 4\n")
    stored = VectorFile(import_vectors(tmp_path / "v", False, tmp_path)["vectors"])
    assert (stored.keys, stored.row(0).tolist()) == (["getname"], [1, 2])


def test_an_encoder_by_folder_and_as_the_workflow_stored_it(sources, tmp_path):
    direct = load_vectors(sources / "models" / "codebert")
    stored = load_vectors(import_vectors(sources / "models" / "codebert", False, tmp_path)["vectors"])
    assert direct.keys[direct.entry("return")] == "Ġreturn"
    assert direct.similar("return") == stored.similar("return")


def test_what_a_name_means(tmp_path):
    assert column_for("microsoft/codebert-base") == {"method": "transformer", "model": "microsoft/codebert-base"}
    for mistyped in ("vectors.txt", "data/vectors.txt"):
        with pytest.raises(InputError, match="is not a file"):
            column_for(mistyped)


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content)
    return path


def test_a_files_column_is_named_by_its_name_and_content(tmp_path):
    name = column_name(write(tmp_path / "a" / "glove", "x 1"))
    assert name.startswith(f"{GUEST_PREFIX}glove-")
    assert column_name(write(tmp_path / "moved" / "glove", "x 1")) == name
    assert len({"glove", name, column_name(write(tmp_path / "b" / "glove", "x 2"))}) == 3


def test_a_models_column_is_named_by_its_content_or_its_id(tmp_path, monkeypatch):
    name = column_name(write(tmp_path / "a" / "bert" / "weights", "1").parent)
    assert column_name(write(tmp_path / "b" / "bert" / "weights", "2").parent) != name
    monkeypatch.chdir(write(tmp_path / "moved" / "bert" / "weights", "1").parent)
    assert column_name(".") == name
    assert column_name("one/bert") != column_name("other/bert")


@pytest.mark.parametrize("file_name", ["v[1].kv", "v.kv.gz"])
def test_the_arrays_that_gensim_saves_apart_count_as_content(tmp_path, file_name):
    path = tmp_path / file_name
    vectors = gensims()
    vectors.save(str(path), sep_limit=0)
    assert set(File(path=str(path)).files_beside(path)) == set(tmp_path.iterdir()) - {path}
    name = column_name(path)
    vectors.vectors += 1
    vectors.save(str(path), sep_limit=0)
    assert column_name(path) != name


def test_stored_subwords_count_as_content(tmp_path):
    path = write(tmp_path / "v.bin", "x 1")
    assert File(path=str(path)).files_beside(path) == []
    subwords = write(tmp_path / "v.subwords" / "tokenizer.json", "{}").parent
    assert File(path=str(path)).files_beside(path) == [subwords]
