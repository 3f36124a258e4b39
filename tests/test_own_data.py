"""A user's own tables, folders and projects."""

import pandas as pd
import pytest

from codevecs.datasets.reader import READERS
from codevecs.errors import InputError
from examples import read

ROWS = pd.DataFrame({"code": ['void a() { b("é;, |"); }', "int two() {\n  return 2;\n}"], "label": ["None", "NA"]})


def saved(tmp_path, text, name="t.csv", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return tmp_path / name


@pytest.mark.parametrize("separator", [",", ";", "\t", "|"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("above", ["", "\ufeff", 'My "study, 2\n\n'])
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, separator, line_end, above):
    with_gap = pd.concat([ROWS[:1], pd.DataFrame({"code": [""], "label": [""]}), ROWS[1:]])
    text = above + with_gap.to_csv(sep=separator, index=False, header=["Code ", "LABEL"], lineterminator="\n") + "\n"
    clean, found = read(saved(tmp_path, ROWS.to_csv(index=False))), read(saved(tmp_path, text.replace("\n", line_end)))
    assert (found.programs["code"].tolist(), found.examples["label"].tolist()) == (list(ROWS["code"]), ["None", "NA"])
    pd.testing.assert_frame_equal(found.examples, clean.examples)


def test_json_lines_and_parquet_with_their_own_names_and_split(tmp_path):
    table = pd.DataFrame({"Source": ROWS["code"], "bugs": [3.0, 0.0], "fold": ["Training", "test"]})
    table.to_json(tmp_path / "t.jsonl", orient="records", lines=True)
    table.to_parquet(tmp_path / "t.parquet")
    for name in ("t.jsonl", "t.parquet"):
        found = read(tmp_path / name, "defects", columns={"code": "source", "label": "Bugs", "split": "fold"}).examples
        assert found[["label", "split"]].to_numpy().tolist() == [[1, "train"], [0, "test"]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("source,label\na,1\n", "needs the columns code, label, and has 'source', 'label'. If yours"),
        ("code,label\nf(a, b),1\n", "line 2: 3 cells under 2 columns"),
        ('code,label\na,1\n"b,0\nc,1\n', "line 3: unexpected end of data"),
        ('code,label\n"a\nb",1\nc,\n', "line 4: `label` is ''"),
        ("code,label\na,buggy\n", "line 2: `label` is 'buggy'.* name the `positive` label"),
        ("code,label,split\na,1,later\n", "line 2: `split` is 'later'"),
        ("id,code,label\n7,a,1\n7,b,0\n", "line 3: `id` is '7'"),
        ("code,label,Label\na,1,0\n", "two columns called 'label'"),
        ("code,label\n", "holds no examples"),
    ],
)
def test_a_fault_in_a_table_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=rf"t\.csv.*{message}"):
        read(saved(tmp_path, text), "defects")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_is_named(tmp_path, encoding):
    with pytest.raises(InputError, match="not UTF-8"):
        read(saved(tmp_path, ROWS.to_csv(index=False), encoding=encoding))


@pytest.mark.parametrize(("label", "positive"), [("Buggy", "buggy"), ("0", 0), ("0.5", 0.5), ("FALSE", False)])
def test_a_named_positive_label(tmp_path, label, positive):
    path = saved(tmp_path, f"code,label\na();,{label}\nb();,clean\n")
    assert read(path, "defects", positive=positive).examples["label"].tolist() == [1, 0]


def test_a_task_of_ones_own_has_text_labels(tmp_path):
    path = saved(tmp_path, "code,label\na();,1\nb();,High risk\n")
    assert read(path, "mine:Severity").examples["label"].tolist() == ["1", "High risk"]


def test_a_seeded_split_separates_no_copies_and_no_group(tmp_path):
    rows = [(f"int F{n // 2}() {{}} // {n}", n % 2, f"g{(n + 1) // 2}" if n < 40 else f"g{n}") for n in range(200)]
    pd.DataFrame(rows, columns=["code", "label", "group"]).to_csv(tmp_path / "t.csv", index=False)
    splits = read(tmp_path / "t.csv").examples["split"]
    assert (splits[:40].nunique(), splits.nunique()) == (1, 3)
    assert splits[::2].tolist() == splits[1::2].tolist()


def test_a_folder_for_each_label_with_or_without_a_split(tmp_path):
    for name in ("train/a/1.java", "train/b/1.java", "Test/a/deeper/2.java", "train/a/.hidden"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text("package p;\nclass A {}")
    found = read(tmp_path).examples
    assert found[["label", "split"]].to_numpy().tolist() == [["a", "test"], ["a", "train"], ["b", "train"]]
    assert read(tmp_path / "train").examples["id"].tolist() == ["a/1.java", "b/1.java"]


def test_javadoc(tmp_path):
    source = """/** Not of a method. */ class A {
        /**
         * Copies a {@code List<T>} into {@link Set#add(Object, int) the set}, like {@link #b}. More.
         * @param x unused
         */
        @Deprecated void a() { b(); }
        /** Has no full stop
         * @return nothing. */
        int b() { c(); }
        /** {@inheritDoc} Adds more. */ void c() { d(); }
        /* Not Javadoc at all. */ void d() { e(); }
        /** Has no body. */ abstract void e();
    }"""
    path = saved(tmp_path, source, "A.java")
    found = READERS.create("javadoc", {"project": str(path)}).read({"project": path})
    assert found.examples["label"].tolist() == ["copies a list < t > into the set , like b .", "has no full stop"]
    assert found.programs["code"][0] == "@Deprecated void a() { b(); }"
