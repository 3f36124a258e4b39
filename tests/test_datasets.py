"""Readers, splits and encodings."""

import json
import os
import pickle
import zipfile
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import java
from codevecs.datasets.dataset import Dataset
from codevecs.datasets.leakage import leakage
from codevecs.datasets.pickled_tables import read_pairs
from codevecs.datasets.reader import READERS
from codevecs.datasets.readers.promise import read_labels
from codevecs.datasets.splits import Shares, split_groups
from codevecs.datasets.view import encode
from codevecs.datasets.views.statements import split_statements
from codevecs.datasets.views.traversal import Traversal, traverse
from codevecs.datasets.vocabulary import marker, number_symbols
from codevecs.errors import InputError
from codevecs.languages.grammars import JAVA_MEMBER
from codevecs.languages.tree import parse
from codevecs.sample.astnn_pairs import write_pairs
from examples import write


def read(reader, files, **options):
    """Without the check on a dataset's size, so that a few examples are enough."""
    return READERS.create(reader, {option: str(path) for option, path in files.items()} | options).read(files)


@given(st.permutations([group for group in range(20) for _ in range(group % 3 + 1)]), st.integers(0, 9))
def test_a_group_stays_on_one_side_whatever_the_order(groups, seed):
    sides = set(zip(groups, split_groups(groups, Shares(3, 1, 1), seed), strict=True))
    assert sides == set(enumerate(split_groups(list(range(20)), Shares(3, 1, 1), seed)))
    assert Counter(side for _, side in sides) == {"train": 12, "validation": 4, "test": 4}


def test_pairs_are_read_as_pandas_reads_them(sources):
    path = sources / "programs" / "bcb_pair_ids.pkl"
    assert read_pairs(path).to_numpy().tolist() == pd.read_pickle(path).to_numpy().tolist()


def test_a_pickle_cannot_run_code(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    (tmp_path / "pairs.pkl").write_bytes(pickle.dumps(MakesFolder()))
    with pytest.raises(InputError, match="mkdir, which a plain table does not need"):
        read_pairs(tmp_path / "pairs.pkl")
    assert not (tmp_path / "made").exists()


def test_bigclonebench_drops_contradictions_and_missing_functions(tmp_path):
    write(tmp_path, {f"{key}.java": f"class Wrapper {{ int f{key}() {{}} }}" for key in (1, 2, 3)})
    write_pairs(tmp_path / "pairs.pkl", [(1, 2, 5), (2, 1, 0), (1, 3, 4), (2, 3, 0), (3, 9, 1)])
    dataset = read("bigclonebench", {"pairs": tmp_path / "pairs.pkl", "functions": tmp_path})
    columns = ["group", "other_group", "label", "clone_type"]
    assert dataset.examples[columns].to_numpy().tolist() == [["1", "3", 1, 4], ["2", "3", 0, 0]]
    assert dataset.programs["code"][dataset.examples["other"][0]].strip() == "int f3() {}"
    assert [what for what, _ in dataset.left_out] == ["pair 4", "pair 0", "pair 1"]


def test_bigclonebench_lists_a_file_that_is_not_in_its_encoding(tmp_path):
    write(tmp_path, {f"{key}.java": f"class Wrapper {{ int f{key}() {{}} }}".encode("utf-16") for key in (1, 2)})
    write_pairs(tmp_path / "pairs.pkl", [(1, 2, 5)])
    files = {"pairs": tmp_path / "pairs.pkl", "functions": tmp_path}
    assert len(read("bigclonebench", files, encoding="utf-16").examples) == 1
    assert [what for what, _ in read("bigclonebench", files).left_out] == ["1.java", "2.java", "pair 0"]


def test_bigclonebench_takes_the_functions_that_it_lacks_from_a_zip(tmp_path):
    write(tmp_path, {"1.java": "class Wrapper {int own() {}}"})
    write_pairs(tmp_path / "pairs.pkl", [(1, 2, 5)])
    with zipfile.ZipFile(tmp_path / "more.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("functions", "FUNCTION_ID:1\r\nint one() {}\r\nFUNCTION_ID: 2\r\nint two() {}")
    files = {"pairs": tmp_path / "pairs.pkl", "functions": tmp_path, "more_functions": tmp_path / "more.zip"}
    assert read("bigclonebench", files).programs["code"].tolist() == ["int own() {}", "int two() {}"]
    (tmp_path / "more.zip").write_bytes((tmp_path / "more.zip").read_bytes()[:40])
    with pytest.raises(InputError, match=r"more\.zip cannot be read"):
        read("bigclonebench", files)


def test_ojclone_pairs_are_clones_exactly_within_a_class(sources):
    files = {"pairs": sources / "programs" / "oj_clone_ids.pkl", "folder": sources / "programs" / "poj"}
    examples = read("ojclone", files, split_by="function", blocks=list(range(0, 6000, 1000))).examples
    classes = [examples[side].str.split("/").str[0] for side in ("group", "other_group")]
    assert ((classes[0] == classes[1]) == examples["label"]).all()
    assert examples.melt("split", ["program", "other"]).groupby("value")["split"].nunique().max() == 1
    with pytest.raises(InputError, match="`blocks` does not fit"):
        read("ojclone", files, split_by="function", blocks=[0, 2000])


@pytest.mark.parametrize(
    ("reader", "options", "message"),
    [
        ("ojclone", {"pairs": "a"}, "give exactly one of folder, programs"),
        ("ojclone", {"pairs": "a", "programs": "b", "folder": "c", "blocks": [0]}, "give exactly one of"),
        ("ojclone", {"pairs": "a", "folder": "c"}, "`folder` needs `blocks`"),
        ("code_jam", {"folder": "a", "programs": 1}, "programs: 1 should be greater than or equal to 2"),
        ("examples", {"task": "naming", "path": "a"}, "Use the reader `method_names`"),
        ("examples", {"task": "clones", "path": "a", "columns": {"lable": "b"}}, "Did you mean 'label'"),
    ],
)
def test_options_that_cannot_work_are_refused(reader, options, message):
    with pytest.raises(InputError, match=message):
        READERS.create(reader, options)


def test_copies_of_a_program_are_dropped(tmp_path):
    write(tmp_path, {"a/1.c": "int a;", "a/2.c": "int a;", "a/.DS_Store": "x", "None/1.c": "int b;"})
    examples = read("class_folders", {"folder": tmp_path}).examples
    assert examples[["id", "label"]].to_numpy().tolist() == [["None/1.c", "None"], ["a/1.c", "a"]]


def test_class_folders_list_what_is_no_program(tmp_path):
    strays = {"README": "Data", "a/1.o": "x", "a/2.c": "", "a/3.c": "int\0", "a/old/1.c": "int c;"}
    dataset = read("class_folders", {"folder": write(tmp_path, {"a/1.c": "int a;", "b/1.txt": "int b;"} | strays)})
    assert dataset.examples["id"].tolist() == ["a/1.c", "b/1.txt"]
    assert sorted(what for what, _ in dataset.left_out) == sorted(strays)


@pytest.mark.parametrize("reader", ["javadoc", "logged_methods", "method_names"])
def test_a_projects_file_is_read_in_its_encoding_or_listed(tmp_path, reader):
    code = "class A { /** Does some work. */ void work() {" + "\nstep();" * 9 + "} }"
    write(tmp_path, {"A.java": code.encode("utf-16")})
    assert [what for what, _ in read(reader, {"project": tmp_path}).left_out] == ["A.java"]
    assert len(read(reader, {"project": tmp_path}, encoding="utf-16").examples) == 1


@pytest.mark.parametrize("reader", ["javadoc", "logged_methods", "method_names"])
def test_a_projects_file_is_listed_only_if_its_classes_are_nested_past_the_limit(tmp_path, reader):
    def nested(depth):
        opening = "class A { /** Does some work. */ void work() {"
        return opening * depth + "\nstep();" * 9 + "} }" * depth

    write(tmp_path, {"Deep.java": nested(3000), "Past.java": nested(21), "Within.java": nested(20) + nested(20)})
    dataset = read(reader, {"project": tmp_path})
    assert sorted(dataset.left_out) == [
        (f"{name}.java", "its classes are nested over 20 deep") for name in ("Deep", "Past")
    ]
    assert set(dataset.examples["id"].str.split(":").str[0]) == {"Within.java"}


def test_code_jam_takes_last_submissions_of_authors_with_enough(tmp_path):
    names = ["a_b_1_9_1", "a_b_1_10_1", "a_b_1_3_2", "c_1_4_1", "c_1_5_2", "few_1_6_1", "Anomalous/few_1_7_2"]
    write(tmp_path, {f"{name}.java": "int x;" * 30 for name in names} | {"few_1_8_3.java": "int x;" + " " * 200})
    examples = read("code_jam", {"folder": tmp_path}, authors=2, programs=2).examples
    assert set(examples["id"].str.removesuffix(".java")) == set(names[1:5])
    assert examples.loc[examples["split"] == "test", "label"].tolist() == ["a_b", "c"]
    with pytest.raises(InputError, match="has 2 authors"):
        read("code_jam", {"folder": tmp_path}, authors=3, programs=2)


def test_deepcom_filters(tmp_path):
    rows = [
        ("int add(int a) { return a; }", "Adds <b>one</b> item. Then more."),
        ("int add(int a) { return a; } // again", "Adds it again"),
        ("int getA() { a++; return a; }", "Bumps, then gets."),
        ("int getA() { return a; }", "Gets the value."),
        ("Box(int a) { b(); }", "Makes a box."),
        ("void testAdd() { b(); }", "Checks the sum."),
        ("void b() { c(); }", "Deprecated."),
        ("} else { b(", "Is cut short."),
    ]
    write(tmp_path, {"all.json": "\r\n\r\n".join(json.dumps({"code": code, "nl": nl}) for code, nl in rows)})
    kept = read("deepcom", {"folder": tmp_path}, duplicates="keep").examples["label"].tolist()
    distinct = read("deepcom", {"folder": tmp_path}, duplicates="drop").examples["label"].tolist()
    assert kept == ["adds one item .", "adds it again", "bumps , then gets ."]
    assert distinct == kept[::2]
    left_out = read("deepcom", {"folder": tmp_path}, held_out=1).left_out
    assert left_out == [("all.json:15", "its code does not parse as a method")]


@pytest.mark.parametrize(
    "text",
    [
        "name,loc,bug\np.A,15,3\np.B,5,0\n",
        "name,version,name,loc,bug\r\ndemo,1.0,p.A,15,3\r\ndemo,1.0,p.B,5,0\r\n",
        '\ufeffRelease 1;;\n\n Name ;LOC;Bug;\n"p.A";15;3;\n;;\np.B;5;0;\n',
        "bug\tloc\tname\r3\t15\tp.A\r0\t5\tp.B",
    ],
)
def test_promise_tables_as_people_save_them(tmp_path, text):
    (tmp_path / "t.csv").write_bytes(text.encode())
    expected = {"name": ["p.A", "p.B"], "metric_loc": [15, 5], "label": [1, 0]}
    assert read_labels(tmp_path / "t.csv").to_dict("list") == expected


def test_a_bad_promise_row_is_named(tmp_path):
    with pytest.raises(InputError, match=r"t\.csv, line 3"):
        read_labels(write(tmp_path, {"t.csv": "name,bug\np.A,1\np.B,yes\n"}) / "t.csv")


def test_promise_prefers_main_sources_and_reports_the_unmatched(tmp_path):
    write(
        tmp_path,
        {"t.csv": "name,bug\np.A,1\np.B,0\n", "old/p/A.java": "old", "src/main/p/A.java": "main", "xp/B.java": ""},
    )
    files = {
        f"{split}_{kind}": tmp_path / name
        for split in ("train", "test")
        for kind, name in (("labels", "t.csv"), ("code", ""))
    }
    dataset = read("promise", files)
    assert (dataset.programs["code"].tolist(), dataset.facts["test_without_file"]) == (["main", "main"], ["p.B"])
    assert dataset.left_out == [(f"{split}:p.B", "the class has no file") for split in ("train", "test")]


def test_a_vocabulary_comes_from_training_rows_and_keeps_the_commonest_spelling():
    rows = [["List", "list", "List", "<if>", "<if>", "rare"], ["unseen", "unseen", "LIST"], []]
    ids, vocabulary = number_symbols(rows, np.array([1, 0, 1]), min_count=2)
    assert vocabulary[["token", "spelling", "count"]][4:].to_numpy().tolist() == [["list", "List", 3], ["<if>", "", 2]]
    assert [ids[row].tolist() for row in range(3)] == [[4, 4, 4, 5, 5, 1], [1, 1, 4], [1]]


def label_of(tree, node):
    return tree.spellings[node] or marker(tree.labels[node])


@given(java.methods)
def test_a_traversal_is_its_recursive_definition(code):
    tree = parse(code, JAVA_MEMBER)

    def expected(node):
        inner = [symbol for child in tree.children(node) for symbol in expected(child)]
        return ["<(>", label_of(tree, node), *inner, "<)>", label_of(tree, node)]

    assert traverse(tree) == expected(1)


@given(java.methods)
def test_statement_trees_hold_each_node_once(code):
    tree = parse(code, JAVA_MEMBER)
    statements = split_statements(tree)
    symbols = Counter(symbol for symbols, _ in statements for symbol in symbols if symbol != "<end>")
    assert symbols == Counter(label_of(tree, node) for node in range(1, len(tree.labels)))
    assert all(sizes[0] == len(sizes) for _, sizes in statements)


def test_statement_order():
    statements = split_statements(parse("void f() { if (a) { b = c; } return; }", JAVA_MEMBER))
    assert [(" ".join(symbols), sizes) for symbols, sizes in statements] == [
        ("<method_declaration> void f", (3, 1, 1)),
        ("<block>", (1,)),
        ("<if_statement> if <parenthesized_expression> a", (4, 1, 2, 1)),
        ("<block>", (1,)),
        ("<expression_statement> <assignment_expression:=> b c", (4, 3, 1, 1)),
        ("<end>", (1,)),
        ("<return_statement> return", (2, 1)),
        ("<end>", (1,)),
    ]


def dataset_of(train, test):
    rows = pd.DataFrame({"code": [*train, *test], "split": ["train"] * len(train) + ["test"] * len(test)})
    return Dataset.of_programs(rows.assign(id=rows.index, label="does it"), JAVA_MEMBER, {})


def test_an_unknown_leaf_becomes_its_type_and_a_broken_row_stays():
    dataset = dataset_of(["void f() {}", "void g() {}"], ["void h() {}", "void ("])
    encoded, broken = encode(dataset, Traversal(min_count=2))
    assert "<method_name>" in set(encoded.vocabulary["token"][encoded.arrays["source"][2]])
    assert (broken, len(encoded.arrays["source"])) == ([(3, "syntax error at line 1")], 4)


def test_leakage(tmp_path):
    write(tmp_path, {"tokens.txt": "class a int g int b return b void other\nint h int c return\n"})
    test = [
        "int F(int a) {return a;} // same",
        "int g(int b) { return b; }",
        "int h(int c) { return c; }",
        "void other();",
    ]
    found = leakage([("d", dataset_of(["int f(int a) { return a; }"], test))], tmp_path / "tokens.txt")
    assert found.to_numpy().tolist() == [["d", 4, 25, 25]]
