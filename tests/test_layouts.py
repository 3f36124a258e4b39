"""Datasets as they are published: each layout gives the clean table's examples, or is refused by name."""

import shutil

import pandas as pd
import pytest

from codevecs.datasets.own.layouts import Layout
from codevecs.datasets.own.tables import Columns, TableReader
from codevecs.errors import InputError
from examples import CLEAN, as_table, read, same_examples, write

TRAIN, VALID, TEST = (CLEAN[CLEAN["split"] == split].drop(columns="split") for split in ("train", "validation", "test"))
UNSPLIT = CLEAN.drop(columns="split")
FILES = {f"src/p{n % 3}/A{n}.java": code for n, code in enumerate(CLEAN["code"])}
LABELS = CLEAN.drop(columns="code").assign(file=list(FILES))
PAIRS = pd.DataFrame({"id1": range(19), "id2": range(1, 20), "label": CLEAN["label"][1:].array})
PAIRS["split"] = CLEAN["split"]
PROGRAMS = pd.DataFrame({"func": CLEAN["code"], "idx": range(20)})
CLONES = PAIRS[["label", "split"]].assign(code=CLEAN["code"], other_code=CLEAN["code"].shift(-1))


def in_folders(pattern):
    return {pattern.format(n=n, **row): row["code"] for n, row in CLEAN.iterrows()}


def lines(table):
    return table.to_csv(sep="\t", header=False, index=False)


SPLIT_LAYOUTS = {
    "a file for each split": {"train.jsonl": TRAIN, "valid.jsonl": VALID, "test.jsonl": TEST},
    "within names": {"my-Training.csv": TRAIN, "my-Dev.csv": VALID, "my-Testing.csv": TEST},
    "camel case": {"javaTrainSet.xlsx": TRAIN, "javaValSet.xlsx": VALID, "javaTestSet.xlsx": TEST},
    "CodeSearchNet's shards": {
        "jsonl/train/java_train_0.jsonl.gz": TRAIN[:5],
        "jsonl/train/java_train_10.jsonl.gz": TRAIN[5:],
        "jsonl/valid/java_valid_0.jsonl.gz": VALID,
        "jsonl/test/java_test_0.jsonl.gz": TEST,
    },
    "the Hub's shards": {
        "data/train-00000-of-00002-1f0c.parquet": TRAIN[:5],
        "data/train-00001-of-00002-77ab.parquet": TRAIN[5:],
        "data/validation-00000-of-00001-9e.parquet": VALID,
        "data/test-00000-of-00001-03.parquet": TEST,
    },
    "any names in a split's folder": {
        "train/a.csv": TRAIN[:5],
        "train/b.csv": TRAIN[5:],
        "val/a.csv": VALID,
        "test/c.csv": TEST,
    },
    "ids that start again": {
        f"{name}.json": part.assign(id=range(len(part)))
        for name, part in (("train", TRAIN), ("dev", VALID), ("test", TEST))
    },
    "lists of rows": {"all.json": UNSPLIT}
    | {f"{split}.txt": lines(part.index.to_series()) for split, part in CLEAN.groupby("split")},
    "lists of ids": {"all.csv": UNSPLIT.assign(id=CLEAN.index + 50)}
    | {f"{split}.txt": lines(part.index.to_series() + 50) for split, part in CLEAN.groupby("split")},
    "one table": {"all.csv": CLEAN},
    "shards without splits": {"all_1.csv": CLEAN[:7], "all_2.csv": CLEAN[7:]},
    "labels beside files": {"labels.csv": LABELS, **FILES},
    "bare names": {"labels.csv": LABELS.assign(file=[f"A{n}" for n in range(20)]), **FILES},
    "paths of another machine": {
        "labels.csv": LABELS.assign(file="C:\\x\\" + LABELS["file"].str.replace("/", "\\")),
        **FILES,
    },
    "labels for each split": {f"{split}.csv": part for split, part in LABELS.groupby("split")} | FILES,
    "split, then label": in_folders("{split}/{label}/{n}.java"),
    "label, then split": in_folders("{label}/{split}/{n}.java"),
    "one more folder": in_folders("data/{split}_data/{label}/{n}.txt"),
}


@pytest.mark.parametrize("layout", SPLIT_LAYOUTS)
def test_a_layout_gives_the_clean_examples_and_lists_a_stray_file(tmp_path, layout):
    dataset = read(write(tmp_path, SPLIT_LAYOUTS[layout] | {"README.md": "# Data", ".DS_Store": b"\0"}), "defects")
    assert same_examples(dataset, CLEAN)
    assert dataset.examples["id"].is_unique
    assert [name for name, _ in dataset.left_out] == ["README.md"]


@pytest.mark.parametrize(
    "stray",
    [
        "train/README.md",
        "train/Loose.java",
        "train/0/A.class",
        "train/0/notes.txt",
        "train/0/LICENSE",
        "test/counts.csv",
        "about.json",
        "scripts/x/Tool.java",
    ],
)
def test_a_stray_file_among_label_folders_changes_nothing(tmp_path, stray):
    dataset = read(write(tmp_path, in_folders("{split}/{label}/{n}.java") | {stray: "class A {}"}))
    assert same_examples(dataset, CLEAN)
    assert [name for name, _ in dataset.left_out] == [stray]


@pytest.mark.parametrize("where", ["src", "code.zip", "code.tar.gz"])
def test_labels_name_the_files_of_a_folder_or_an_archive(tmp_path, where):
    labels = pd.concat([LABELS, LABELS[:1].assign(file="Gone.java")]).rename(columns={"file": "Name"})
    write(tmp_path, {"labels.csv": labels, "src/Spare.java": "class Spare {}", **FILES})
    if where != "src":
        shutil.make_archive(str(tmp_path / "code"), "zip" if where == "code.zip" else "gztar", tmp_path, "src")
        shutil.rmtree(tmp_path / "src")
    columns = {"file": "name"}
    for dataset in (
        read(tmp_path, columns=columns),
        read(tmp_path / "labels.csv", programs=tmp_path / where, columns=columns),
    ):
        assert same_examples(dataset, CLEAN)
        missing, spare = (what for what, _ in dataset.left_out)
        assert missing.endswith("labels.csv, line 22")
        assert spare.endswith("Spare.java")


@pytest.mark.parametrize(
    "files",
    [
        {"data.jsonl": PROGRAMS}
        | {f"{split}.txt": lines(part.drop(columns="split")) for split, part in PAIRS.groupby("split")},
        {"programs.csv": PROGRAMS.set_axis(["code", "id"], axis=1), "pairs.csv": PAIRS},
        {"pairs.csv": PAIRS} | {f"functions/{n}.java": code for n, code in enumerate(CLEAN["code"])},
    ],
)
def test_pairs_of_ids(tmp_path, files):
    dataset = read(write(tmp_path, files), "clones")
    assert same_examples(dataset, CLONES)
    assert (len(dataset.programs), dataset.left_out) == (20, [])


def test_a_program_in_many_pairs_is_stored_once(tmp_path):
    long = PROGRAMS.assign(func=PROGRAMS["func"] + " // " + "x" * 5000)
    write(tmp_path, {"data.jsonl": long, "pairs.csv": pd.concat([PAIRS] * 50)})
    rows = Layout(tmp_path, None, TableReader(Columns(), True, "utf-8"), "java", True).rows()
    assert len(rows) == 950
    assert rows.memory_usage(deep=True).sum() < 5 * long["func"].str.len().sum()


def test_a_training_file_alone_is_split_and_a_pair_without_a_program_is_listed(tmp_path):
    write(tmp_path, {"data.jsonl": PROGRAMS, "train.txt": lines(PAIRS.drop(columns="split")) + "3\t99\t1\n"})
    dataset = read(tmp_path, "clones", split_by="pair")
    assert dataset.sizes() == {"train": 11, "validation": 4, "test": 4}
    assert dataset.left_out == [(f"{tmp_path}/train.txt, line 20", "its program is missing or empty")]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"train.csv": TRAIN, "train.json": TRAIN, "test.csv": TEST}, "more than one table of examples"),
        ({f"{x}/{split}.csv": TRAIN for x in ("java", "c") for split in ("train", "test")}, "more than one table"),
        ({"train.csv": TRAIN, "train_v2.csv": TRAIN, "test.csv": TEST}, r"train\.csv|train_v2\.csv"),
        ({"train.csv": TRAIN, "holdout.csv": TEST}, "such as holdout.csv and train.csv"),
        ({"train_test.csv": UNSPLIT}, "named for more than one split"),
        ({"valid.csv": VALID, "test.csv": TEST}, "none for training"),
        ({"train.csv": TRAIN, "test.csv": TEST[["code"]]}, r"test\.csv needs the columns code, label"),
        ({"train.csv": CLEAN, "test.csv": TEST}, r"train\.csv, line 38: `split` is 'validation'"),
        ({"train_1.csv": TRAIN, "test_1.csv": TEST, "train_2.csv": TEST, "test_2.csv": TRAIN}, "folds and not shards"),
        ({"all.csv": UNSPLIT, "train.txt": "1\n2\n", "test.txt": "3\n"}, "neither the examples' ids nor"),
        ({"labels.csv": LABELS.assign(file="A0.java"), "A0.java/x": "", "b/A0.java": "f();", **FILES}, "That may be"),
        ({"labels.csv": LABELS, "Other.java": "f();"}, "line 2: 'src/p0/A0.java' is not among the 1 programs"),
        ({"labels.csv": LABELS.set_axis(["a", "b", "c"], axis=1), **FILES}, "needs the columns.*move the table away"),
        ({"labels.csv": LABELS.rename(columns={"file": "code"}), **FILES}, "hold no program.*`columns: {file: ...}`"),
        (in_folders("{split}/{n}.java"), "have no label"),
        (in_folders("{label}/{n}.py"), "Set `language: python`"),
        ({"README.md": ""}, "holds no table, and no folders of programs"),
    ],
)
def test_what_is_ambiguous_is_refused(tmp_path, files, message):
    with pytest.raises(InputError, match=message):
        read(write(tmp_path, files))


def test_a_table_that_only_names_its_programs_needs_them_declared(tmp_path):
    write(tmp_path, {"labels.csv": LABELS, **FILES})
    with pytest.raises(InputError, match="only names its programs"):
        read(tmp_path / "labels.csv")


def test_source_files_in_another_encoding(tmp_path):
    files = in_folders("{split}/{label}/{n}.java")
    write(tmp_path, {name: code.encode("utf-16") for name, code in files.items()})
    assert same_examples(read(tmp_path, encoding="utf-16"), CLEAN)
    with pytest.raises(InputError, match="NUL bytes"):
        read(tmp_path)


@pytest.mark.parametrize("name", ["t.jsonl", "t.parquet", "t.csv"])
def test_lists_of_tokens_are_joined(tmp_path, name):
    tokens = ["int", "f", "(", ")", "{", "// why", "return", "size", ";", "}"]
    table = pd.DataFrame({"code_tokens": [tokens], "doc": [["Gets", "it", "."]]})
    found = read(write(tmp_path, {name: table}) / name, "comments", columns={"code": "code_tokens", "label": "doc"})
    assert as_table(found)[["code", "label"]].to_numpy().tolist() == [
        ["int f ( ) { // why\n return size ; }", "gets it ."]
    ]
