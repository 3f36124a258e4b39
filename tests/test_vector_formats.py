"""Any table that is written reads back equal, and a damaged file is read rightly or refused."""

import bz2
import gzip
import lzma
import pickle

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import load_facebook_vectors, save_facebook_model
from gensim.models.poincare import PoincareModel
from hypothesis import given, settings
from hypothesis import strategies as st

from codevecs.api import InputError, load_vectors

COMPRESSORS = {"": bytes, ".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}
WORDS = st.text("ab_#\"',=é語\xa0", min_size=1, max_size=4)
PLAIN_KEYS = WORDS | st.sampled_from(["", "7", "0.5", "nan", "<unk>"])
SPACED_KEYS = PLAIN_KEYS | st.lists(WORDS, min_size=2, max_size=3).map(" ".join)


@st.composite
def tables(draw, keys=SPACED_KEYS, least_width=1):
    """Keys and rows. One key is an ordinary word, since a file of nothing but numbers is refused."""
    others = draw(st.lists(keys, max_size=6, unique=True))
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    rows = rng.normal(size=(len(others) + 1, draw(st.integers(least_width, 20))))
    return draw(st.permutations(["list", *others])), rows.astype(np.float32)


def as_text(keys, rows, header=True, line_end="\n", separator=" "):
    lines = [separator.join([key, *map(str, row)]) for key, row in zip(keys, rows, strict=True)]
    if header:
        lines.insert(0, f"{len(rows)} {rows.shape[1]}")
    return "".join(line + line_end for line in lines).encode()


def as_binary(keys, rows, header_end=b"\n", row_end=b""):
    body = b"".join(key.encode() + b" " + row.tobytes() + row_end for key, row in zip(keys, rows, strict=True))
    return b"%d %d" % rows.shape + header_end + body


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("vectors")

    def read(content, ending="", **options):
        (folder / f"v{ending}").write_bytes(content)
        return load_vectors(folder / f"v{ending}", **options)

    return read


def assert_holds(vectors, keys, rows):
    assert vectors.keys == list(keys)
    np.testing.assert_array_equal(vectors.rows, rows)


@settings(max_examples=200)
@given(
    tables(),
    st.booleans(),
    st.sampled_from(["\n", "\r\n", "\r", " \n"]),
    st.sampled_from([" ", "\t", "  "]),
    st.sampled_from(list(COMPRESSORS)),
)
def test_text_reads_back(read, table, header, line_end, separator, ending):
    content = COMPRESSORS[ending](as_text(*table, header, line_end, separator))
    assert_holds(read(content, ending), *table)


@settings(max_examples=200)
@given(
    # In a narrower table, a key with a space and one without can both fit the same bytes.
    tables(PLAIN_KEYS) | tables(least_width=8),
    st.sampled_from([b"\n", b"\r\n", b" \n"]),
    st.sampled_from([b"", b"\n", b"\r\n"]),
    st.sampled_from(list(COMPRESSORS)),
)
def test_binary_reads_back(read, table, header_end, row_end, ending):
    content = COMPRESSORS[ending](as_binary(*table, header_end, row_end))
    assert_holds(read(content, ending), *table)


@pytest.mark.parametrize("write", [as_text, as_binary])
def test_a_table_of_many_batches_reads_back(read, write):
    """Among so many binary rows, some start with bytes that look like a word and a space."""
    keys = [f"key {'x' * (row % 5)}é{row}" if row % 3 else f"key{row}" for row in range(5000)]
    rows = np.random.default_rng(0).normal(size=(5000, 16)).astype(np.float32)
    assert_holds(read(write(keys, rows)), keys, rows)


@settings(max_examples=200)
@given(tables(), st.sampled_from([as_text, as_binary]), st.sampled_from(list(COMPRESSORS)), st.data())
def test_a_file_that_lost_its_end_is_refused(read, table, write, ending, data):
    whole = write(*table)
    # Text that is cut within its very last number is still a whole table.
    length = whole.rindex(b" ") if write is as_text else len(whole)
    content = COMPRESSORS[ending](whole[:length])
    with pytest.raises(InputError):
        read(content[: data.draw(st.integers(0, len(content) - 1))], ending)


@settings(max_examples=200)
@given(tables(WORDS, least_width=2), st.sampled_from(["drop", "add", "garble", "join"]), st.data())
def test_a_damaged_line_is_refused_by_its_row(read, table, damage, data):
    keys, rows = table
    lines = as_text([*keys, "last"], np.vstack([rows, rows[0]])).splitlines(keepends=True)
    row = data.draw(st.integers(1, len(keys)))
    start, last_number = lines[row].rsplit(b" ", 1)
    lines[row] = {
        "drop": start + b"\n",
        "add": start + b" 0.5 " + last_number,
        "garble": start + b" x" + last_number,
        "join": lines[row].rstrip(),
    }[damage]
    with pytest.raises(InputError, match=f"row {row} "):
        read(b"".join(lines))


@settings(max_examples=200)
@given(st.lists(st.floats(-1e6, 1e6), min_size=2, max_size=5), st.sampled_from(["{!r}", "{:+.6f}", "{:.17E}", "{:g}"]))
def test_a_printed_number_is_read_as_python_reads_it(read, values, form):
    fields = list(map(form.format, values))
    vectors = read(f"1 {len(fields)}\nlist {' '.join(fields)}\n".encode())
    assert_holds(vectors, ["list"], np.array([list(map(float, fields))], np.float32))


@pytest.mark.parametrize("header", ["", "2 2\n"])
@pytest.mark.parametrize("space", ["\xa0", "\u2009", "\u3000"])
@pytest.mark.parametrize("number", ["2", "22", "2.25"])
def test_a_stray_space_of_another_kind_after_a_number_is_ignored(read, header, space, number):
    """Some of these rows have exactly as many bytes as two binary numbers."""
    vectors = read(f"{header}list 1.5 {number}{space}\nsize 3.5 {number}{space}\n".encode())
    assert_holds(vectors, ["list", "size"], [[1.5, float(number)], [3.5, float(number)]])


@pytest.mark.parametrize("header", ["", "2 3\n"])
@pytest.mark.parametrize("space", ["\xa0", "\u3000"])
@pytest.mark.parametrize("numbers", ["_0.5 1.5 2.5", "0.5_ 1.5 2.5", "0.5 _1.5 2.5", "0.5 1.5_ 2.5", "0.5 1.5 _2.5"])
def test_a_stray_space_of_another_kind_inside_a_line_is_ignored(read, header, space, numbers):
    numbers = numbers.replace("_", space)
    vectors = read(f"{header}list {numbers}\nsize {numbers}\n".encode())
    assert_holds(vectors, ["list", "size"], [[0.5, 1.5, 2.5], [0.5, 1.5, 2.5]])


@pytest.mark.parametrize("numbers", ["\xa00.5 1 2", "\xa07 1 2", "7\xa0 1 2", "\xa07 \xa01 \xa02"])
def test_a_stray_space_does_not_hide_a_row_that_is_too_long(read, numbers):
    with pytest.raises(InputError, match=r"row 2 .* but it has 3"):
        read(f"2 2\nlist 1 2\nsize {numbers}\n".encode())


@pytest.mark.parametrize("header", ["", "2 2\n"])
def test_no_break_spaces_between_the_fields_are_shown(read, header):
    with pytest.raises(InputError, match=r"with spaces between, but the line is 'list\\xa00.5"):
        read(f"{header}list\xa00.5\xa01.5\nsize\xa00.5\xa02.5\n".encode())


def test_a_field_that_is_no_number_is_named(read):
    with pytest.raises(InputError, match=r"row 2 \(line 3\): .* but '0,25' is not a number\.$"):
        read(b"2 2\nlist 0.5 0.25\nsize 0.5 0,25\n")


@settings(max_examples=400)
@given(tables(least_width=12), st.sampled_from([as_text, as_binary]), st.data())
def test_damage_anywhere_is_refused_or_stays_where_it_is(read, table, write, data):
    """No format has a checksum, so a changed digit cannot be noticed. It must not spread to other rows, though."""
    keys, rows = table
    content = write(keys, rows)
    place = data.draw(st.integers(0, len(content)))
    damaged = content[:place] + data.draw(st.binary(max_size=3)) + content[place + data.draw(st.integers(0, 3)) :]
    try:
        vectors = read(damaged)
    except InputError:
        return
    written = dict(zip(keys, rows.tolist(), strict=True))
    intact = [key for key, row in zip(vectors.keys, vectors.rows.tolist(), strict=True) if written.get(key) == row]
    assert len(intact) >= len(keys) - 2
    assert vectors.rows.shape[1] == rows.shape[1]
    assert np.abs(vectors.rows).max() <= 1e9


@pytest.mark.parametrize(
    ("content", "binary"),
    [
        (b"2 2\nif 0.5 1\nfor 1 0.5\n<unk> 0.1 0.1\n", False),
        (b"3 2\nif 0.5 1\n 2 3\nfor 1 0.5\n", False),
        (b"4 2\nif 1 0\nfor 1 1\nif 1 0.1\ndo 0 1\n", False),
        (b"2 2\n17 0.5 1\n3 1 0.5\n", False),
        # These rows are as long as binary ones would be, and the next ones are binary but printable.
        (b"2 2\nif 0.1 0.2\nfor 0.3 0.4\n", False),
        (b"2 1\nif 333?\nfor fff>\n", True),
    ],
)
def test_odd_files_are_read_as_gensim_reads_them(tmp_path, content, binary):
    (tmp_path / "v").write_bytes(content)
    ours = load_vectors(tmp_path / "v")
    theirs = KeyedVectors.load_word2vec_format(tmp_path / "v", binary=binary)
    # gensim leaves an empty place for each repeated key.
    keys = [key for key in theirs.index_to_key if key is not None]
    assert_holds(ours, keys, theirs[keys])
    assert sorted(ours.similar(keys[0])) == sorted(keys[1:])


@pytest.mark.parametrize(
    ("content", "keys"),
    [(b"17 0.5 1.0\n3 1.0 0.5\n", ["17", "3"]), (b"java 8 0.5 1.0\nif 1.0 0.5\ndo 1.0 1.0\n", ["java 8", "if", "do"])],
)
def test_a_key_may_be_a_whole_number_or_end_in_one(read, content, keys):
    assert read(content).keys == keys


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"0.5 -1.5 2.5\n1e-3 0.5 0.5\n", "numbers and no tokens"),
        (b"1 0 0\n0 1 0\n0 0 1\n", "numbers and no tokens"),
        (b"2 2\n 0.5 1.5\n 1.5 0.5\n", "numbers and no tokens"),
        (b"if 1061396\nfor 593677\n", "a list of counts"),
        (b"7\tif\t12\n3\tfor\t9\n", "a list of counts"),
        (b"if 1,0 0,25 1e-05\nfor 0,9 0,1 2e-05\n", "row 1 .* such as 0.25"),
        (b"2 2\nif 1 0 0\nfor 0 1\n", "row 1 .* it has 3"),
        (b"if 0.5 1e31\n", r"row 1 \('if'\): a value is 1e\+31"),
        (b"version https://git-lfs.github.com/spec/v1\nsize 12\n", "Git LFS pointer"),
        (b"\x93NUMPY\x01\x00", "NumPy array"),
        (gzip.compress(b"if 0.5\n"), "is compressed"),
        (b"\x10\0\0\0\0\0\0\0{}", "neither UTF-8 text nor"),
    ],
)
def test_what_is_no_table_of_vectors_gets_its_reason(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize("write", [as_text, as_binary])
def test_keys_that_are_not_utf8_keep_a_row_each(read, write):
    rows = np.random.default_rng(0).normal(size=(3, 8)).astype(np.float32)
    content = write(["list", "cafX", "cafY"], rows).replace(b"cafX", b"caf\xe9").replace(b"cafY", b"caf\xe8")
    assert_holds(read(content), ["list", r"caf\xe9", r"caf\xe8"], rows)


@pytest.fixture(scope="module")
def fasttext(tmp_path_factory):
    path = tmp_path_factory.mktemp("fasttext") / "model.bin"
    save_facebook_model(FastText([["list", "größe", "map"]], vector_size=2, min_count=1, bucket=5), str(path))
    return path


@pytest.mark.parametrize("ending", COMPRESSORS)
def test_a_fasttext_model_gives_gensims_vectors(read, fasttext, ending):
    theirs = load_facebook_vectors(str(fasttext))
    assert_holds(read(COMPRESSORS[ending](fasttext.read_bytes()), ending), theirs.index_to_key, theirs.vectors)


def test_a_fasttext_model_from_before_the_magic_number(read, fasttext):
    new = fasttext.read_bytes()
    matrix = new.index(np.array([3 + 5, 2], "<i8").tobytes())
    # The old format also lacks the count of pruned n-grams, and the flag before a matrix.
    old = new[8:84] + new[92 : matrix - 1] + new[matrix:]
    theirs = load_facebook_vectors(str(fasttext))
    assert_holds(read(old), theirs.index_to_key, theirs.vectors)


def test_a_fasttext_model_that_is_cut_short_is_refused(read, fasttext):
    content = fasttext.read_bytes()
    output_matrix_bytes = 1 + 16 + 3 * 2 * 4
    for length in range(len(content) - output_matrix_bytes):
        with pytest.raises(InputError):
            read(content[:length])


def test_a_fasttext_model_with_an_impossible_size_is_refused(read, fasttext):
    shape, impossible = (np.array([rows, 2], "<i8").tobytes() for rows in (3 + 5, 2**57))
    with pytest.raises(InputError, match="damaged or too large"):
        read(fasttext.read_bytes().replace(shape, impossible))


def test_a_supervised_fasttext_model_is_refused(read, fasttext):
    content = fasttext.read_bytes()
    with pytest.raises(InputError, match="supervised"):
        read(content[:64] + np.array([3, 2, 1], "<i4").tobytes() + content[76:])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"\x80\x02cgensim.models.wrappers.fasttext\nFastText\n.", "cannot load .*gensim.models.wrappers"),
        (pickle.dumps(KeyedVectors(2))[:-9], "cannot load"),
        (pickle.dumps({"list": [1, 2]}), "cannot load"),
        (pickle.dumps(Dictionary()), "Dictionary, which has no word vectors"),
        (pickle.dumps(PoincareModel([("a", "b")], negative=0).kv), "hyperbolic"),
    ],
    ids=["old", "cut", "dict", "other", "poincare"],
)
def test_a_pickle_without_usable_vectors_gets_one_reason(read, content, message):
    with pytest.raises(InputError, match=message) as refusal:
        read(content, gensim=True)
    assert "option" not in str(refusal.value)


def test_the_gensim_option_only_permits_a_pickle(read):
    assert read(b"if 0.5 1\n", gensim=True).keys == ["if"]


def test_an_array_that_gensim_saved_apart_is_asked_for(tmp_path):
    KeyedVectors(2, 3).save(str(tmp_path / "v.kv"), sep_limit=0)
    (tmp_path / "v.kv.vectors.npy").unlink()
    with pytest.raises(InputError, match=r"needs .*v\.kv\.vectors\.npy"):
        load_vectors(tmp_path / "v.kv", gensim=True)
