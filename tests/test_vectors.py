"""Vector files, each vocabulary's spelling, and the rows from which a run starts."""

import numpy as np
import pandas as pd
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer, decoders, models, pre_tokenizers

from codevecs.errors import InputError
from codevecs.recipes.evidence import TABLE, FindNeighbours
from codevecs.recipes.sources import LocalFile
from codevecs.runtime.machine import Machine
from codevecs.vectors.lookup import look_up
from codevecs.vectors.neighbours import neighbours
from codevecs.vectors.spelling import CUBERT, TOKENIZER, cubert_parts, open_embedding
from codevecs.vectors.store import VectorFile, write_vectors


def embedding(folder, keys, rows=None):
    """Row `k` is `k` unless rows are given."""
    write_vectors(folder / "e.bin", keys, np.arange(len(keys))[:, None] * 1.0 if rows is None else rows)
    return open_embedding(folder / "e.bin", folder)


def vocabulary(*spellings):
    return pd.DataFrame({"token": [one.lower() for one in spellings], "spelling": spellings, "count": 1})


@given(st.lists(st.text("aé$_0", min_size=1), min_size=1, max_size=5, unique=True), st.integers(1, 4))
def test_gensim_reads_what_is_written(tmp_path_factory, keys, dim):
    path = tmp_path_factory.mktemp("vectors") / "e.bin"
    # Bytes 0x20 and 0x0A inside a number must not be taken for separators.
    rows = np.frombuffer(b" \n \x3f" * (len(keys) * dim), "<f4").reshape(-1, dim) * np.arange(len(keys))[:, None]
    write_vectors(path, keys, rows)
    theirs = KeyedVectors.load_word2vec_format(path, binary=True)
    ours = VectorFile(path)
    assert theirs.index_to_key == ours.keys == keys
    np.testing.assert_array_equal(theirs.vectors, rows.astype("f4"))
    np.testing.assert_array_equal(ours.all_rows(), theirs.vectors)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda content: content[:-1], "e.bin, row 2: the header promises 2 rows, and 1 are whole"),
        (lambda content: content + b"c", "e.bin, row 3: the header promises only 2 rows"),
        (lambda content: content[2:], "e.bin is damaged"),
        (lambda content: b"", "e.bin is empty"),
    ],
)
def test_a_damaged_stored_file_is_refused(tmp_path, damage, message):
    path = tmp_path / "e.bin"
    write_vectors(path, ["a", "b"], np.ones((2, 3)))
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(InputError, match=message):
        VectorFile(path)


def test_diverged_vectors_are_not_written(tmp_path):
    with pytest.raises(InputError, match="not all finite"):
        write_vectors(tmp_path / "e.bin", ["a"], np.array([[np.nan]]))
    assert not list(tmp_path.iterdir())


def test_a_miss_is_random_at_the_scale_of_the_hits(tmp_path):
    known = embedding(tmp_path, ["list", "unused"], np.array([[0.01, -0.01] * 500, [9, 9] * 500]))
    words = vocabulary("List", "missing", "absent", "").assign(count=[6, 1, 1, 50])
    rows, coverage = look_up(known, words, compose=False, seed=1)
    np.testing.assert_array_equal(rows[0], known.vectors.row(0))
    assert rows[1:].std(axis=1) == pytest.approx([0.01] * 3, rel=0.1)
    assert (coverage["types"], coverage["occurrences"]) == (1 / 3, 0.75)
    np.testing.assert_array_equal(rows, look_up(known, words, compose=False, seed=1)[0])


def test_no_coverage_is_an_error(tmp_path):
    with pytest.raises(InputError, match="none of the dataset's 1 tokens"):
        look_up(embedding(tmp_path, ["a"]), vocabulary("b"), compose=True, seed=1)


def test_byte_level_spelling(tmp_path):
    keys = ["Ġ", "a", "b", "B", "ab", "Ġab", "ba"]
    tokenizer = Tokenizer(models.BPE({key: row for row, key in enumerate(keys)}, [("a", "b"), ("Ġ", "ab"), ("b", "a")]))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.save(str(tmp_path / TOKENIZER))
    bpe = embedding(tmp_path, keys)
    assert [bpe.entry(one.lower(), one) for one in ("ab", "ba", "B", "aB", "abB")] == [5, 6, 3, 5, None]
    rows, coverage = look_up(bpe, vocabulary("ab", "abB"), compose=True, seed=1)
    assert rows[:, 0].tolist() == [5, (5 + 3) / 2]
    assert coverage["composed_types"] == 0.5


def test_an_entry_that_stands_for_a_byte_is_not_that_letter(tmp_path):
    keys = ["Ġ", "Ã", "©", "é"]
    tokenizer = Tokenizer(models.BPE({key: row for row, key in enumerate(keys)}, []))
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel()
    tokenizer.decoder = decoders.ByteLevel()
    tokenizer.save(str(tmp_path / TOKENIZER))
    assert embedding(tmp_path, keys).entry("é", "é") is None


def test_sentencepiece_spelling(tmp_path):
    keys = ["<unk>", "▁", "▁list", "list", "i", "0", "I", "▁x"]
    tokenizer = Tokenizer(models.Unigram([(key, -1.0) for key in keys], unk_id=0))
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.decoder = decoders.Metaspace()
    tokenizer.add_special_tokens(["<unk>"])
    tokenizer.add_tokens(["rowless"])
    tokenizer.save(str(tmp_path / TOKENIZER))
    table = embedding(tmp_path, keys)
    spellings = ("list", "i", "0", "I", "X", "{", "rowless")
    assert [table.entry(one.lower(), one) for one in spellings] == [2, 4, 5, 6, 7, None, None]
    assert table.pieces("listi", "listI") == [2, 6]
    assert table.pieces("{", "{") == []


def test_identifiers_are_composed_from_their_subtokens(tmp_path):
    table = embedding(tmp_path, ["list", "get", "name", "2", "5", "getlist"])
    words = vocabulary("getName", "GET_LIST", "fullName", "getList", "25", "other")
    rows, coverage = look_up(table, words, compose=True, seed=1)
    assert rows[:4, 0].tolist() == [1.5, 0.5, 2, 5]
    assert (coverage["types"], coverage["composed_types"]) == (1 / 6, 3 / 6)
    assert look_up(table, words, compose=False, seed=1).coverage["composed_types"] == 0


def test_cubert_spelling(tmp_path):
    (tmp_path / CUBERT).touch()
    keys = ["get", "get^_", "get_", "Name_", "MAX\\u^_", "Si", "ze_", "\\", "233", ";_"]
    cubert = embedding(tmp_path, keys)
    assert [cubert.entry(one.lower(), one) for one in ("get", "Name", "Si", "getName")] == [2, 3, None, None]
    pieces = [cubert.pieces(one.lower(), one) for one in ("getName", "MAX_Size", "é")]
    assert pieces == [[1, 3], [4, 5, 6], [7, 8, 9]]
    assert cubert_parts("__HTTPServer_" + "x" * 16) == ["__^", "HTTP^", "Server_^", "x" * 15 + "^", "x"]


def test_neighbours_are_gensims(tmp_path):
    known = embedding(tmp_path, list("abcdefgh"), np.random.default_rng(0).normal(size=(8, 3)))
    expected = KeyedVectors.load_word2vec_format(tmp_path / "e.bin", binary=True).most_similar("c", topn=4)
    assert neighbours(known, ["C", "z"], 4) == {"C": [key for key, _ in expected], "z": []}


def test_a_token_that_looks_like_a_formula_is_text_in_the_neighbours_file(tmp_path):
    embedding(tmp_path, ["list", "=1+1"])
    vectors, subwords = (LocalFile(None, path, "") for path in (tmp_path / "e.bin", tmp_path))
    FindNeighbours(["own"], [vectors], [subwords], ["list", "=1+1"]).compute(tmp_path, Machine())
    assert (tmp_path / TABLE).read_text().splitlines()[1:] == ["own,list,'=1+1", "own,'=1+1,list"]
