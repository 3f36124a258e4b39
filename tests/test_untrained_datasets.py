"""A user's own data for the tasks in which nothing is trained, and the text that an embedding sees of it."""

import pandas as pd
import pytest

from codevecs.datasets.reader import READERS, read_dataset
from codevecs.datasets.stripping import without_comments
from codevecs.datasets.view import encode
from codevecs.datasets.views.texts import Texts, texts_of
from codevecs.errors import InputError

VERBS = ["open", "close", "send", "merge", "split", "sort", "copy", "count", "hash", "lock"]


def read(tmp_path, table, task, name="rows.csv", **options):
    path = tmp_path / name
    if isinstance(table, pd.DataFrame):
        table.to_csv(path, index=False)
    else:
        path.write_text(table, newline="")
    return read_dataset("own", READERS.create("examples", {"task": task, "path": str(path), **options}), {"path": path})


def relevant(dataset):
    """The documents' code, by the text of each query."""
    code = dataset.programs["code"]
    examples = dataset.examples
    documents = examples[examples["split"] == "train"]
    return {
        code[query.program]: set(code[documents["program"][documents["label"] == query.label]])
        for query in examples[examples["split"] != "train"].itertuples()
    }


def test_a_query_may_have_several_answers_and_a_document_several_queries(tmp_path):
    a, b, c, d = (f"int {name}() {{ return 1; }}" for name in "abcd")
    rows = [(a, "first"), (b, "first"), (a.replace(" ", "  "), "second"), (c, ""), (d, "never asked")]
    table = pd.DataFrame(rows, columns=["code", "label"]).assign(split=["test"] * 4 + ["train"])
    dataset = read(tmp_path, table, "search")
    assert relevant(dataset) == {"first": {a, b}, "second": {a}}
    assert dataset.examples.query("split == 'train'")["program"].nunique() == 4


@pytest.mark.parametrize("is_docstring", [True, False])
def test_docstrings_go_only_if_they_are_the_queries(tmp_path, is_docstring):
    code = [
        f'def f{n}(x):\n    """Will {verb} the *given* thing."""\n    return g(x)\n' for n, verb in enumerate(VERBS)
    ]
    queries = [f"will {verb} the given thing" if is_docstring else f"python how to {verb}" for verb in VERBS]
    dataset = read(tmp_path, pd.DataFrame({"code": code, "label": queries}), "search", language="python")
    assert [("given" in text) for text in dataset.programs["code"][:10]] == [not is_docstring] * 10


def test_a_method_never_shows_its_own_name(tmp_path):
    methods = [f'int {verb}All(int n) {{ log("{verb}All"); return {verb}All(n - 1) + {verb}AllOf; }}' for verb in VERBS]
    (tmp_path / "project").mkdir()
    for verb, method in zip(VERBS, methods, strict=True):
        (tmp_path / "project" / f"{verb}.java").write_text(f"class A {{ {method} void empty() {{ /* No. */ }} }}")
    reader = READERS.create("method_bodies", {"project": "project"})
    of_project = relevant(read_dataset("own", reader, {"project": tmp_path / "project"}))
    table = pd.DataFrame({"code": methods, "label": [f"{verb}All" for verb in VERBS]})
    of_table = relevant(read(tmp_path, table, "name_search"))
    assert len(of_project) == len(of_table) == 10
    assert of_project["openAll"] == {'{ log("f"); return f(n - 1) + openAllOf; }'}
    assert of_table["openAll"] == {'int f(int n) { log("f"); return f(n - 1) + openAllOf; }'}


def test_the_queries_of_a_class_are_in_one_split_and_a_lone_program_is_only_a_document(tmp_path):
    labels = [verb for verb in VERBS for _ in range(3)] + ["lone"]
    table = pd.DataFrame({"code": [f"int f() {{ return {n}; }}" for n in range(31)], "label": labels})
    examples = read(tmp_path, table, "retrieval").examples
    queries = examples[examples["split"] != "train"]
    assert len(examples) - len(queries) == 31
    assert set(queries["label"]) == set(VERBS)
    assert queries.groupby("label")["split"].nunique().eq(1).all()


@pytest.mark.parametrize(
    "text",
    [
        "code,other_code,label\nidx,index,0.9\ni,NAN,0.25\nlen,cat,NAN\nnull,size,0\n",
        "Our ratings\r\n\r\nCode;Other_Code;Label\r\nidx;index;0,9\r\ni;NAN;0,25\r\n;;\r\nlen;cat;\r\nnull;size;0\r\n",
    ],
)
def test_rated_names_as_they_are_saved(tmp_path, text):
    dataset = read(tmp_path, text, "similarity")
    names = dataset.programs["code"].to_numpy()
    pairs = [(names[one.program], names[one.other], one.label) for one in dataset.examples.itertuples()]
    assert pairs == [("idx", "index", 0.9), ("i", "NAN", 0.25), ("null", "size", 0)]
    assert [reason for _, reason in dataset.left_out] == ["it has no rating"]


@pytest.mark.parametrize(
    ("task", "text", "message"),
    [
        ("similarity", "code,other_code,label\na,b,high\nc,d,1\n", r"line 2: `label` is 'high'. Give a number"),
        ("similarity", "code,other_code,label\na,b,1\nc,d,1\n", "at least two labels"),
        ("similarity", "code,other_code,label\na,b,\nc,d,NA\n", "no pair has a rating"),
        ("search", "code,label\nint a() {},\nint b() {},\n", "at least two labels"),
        ("retrieval", "code,label\nint a() {},x\nint b() {},y\n", "at least two labels"),
    ],
)
def test_what_is_refused(tmp_path, task, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text, task)


@pytest.mark.parametrize(
    ("language", "code", "expected"),
    [
        (
            "java",
            '/** Licence. */\nclass A {\n  \n  String s = "// no"; // yes\n}',
            'class A {\n  String s = "// no";\n}',
        ),
        ("java_member", "A(int/* n */n) {\n    \n    f(n);\n}", "A(int n) {\n    f(n);\n}"),
        ("java_member", "{ return é; }", "{ return é; }"),
        ("cpp", "#define N 3 \nint a; /* b\n c */ int d;", "#define N 3\nint a; int d;"),
        ("python", 'def f():\n    """Doc."""\n    return "a"  # b', 'def f():\n    return "a"'),
    ],
)
def test_comments_and_gaps_are_taken_out(language, code, expected):
    assert without_comments(code, language) == expected


def test_an_encoder_never_sees_the_docstring_that_it_is_to_write(tmp_path):
    code = [f'def {verb}_all(x):\n    """Will {verb} it."""\n    return x\n' for verb in VERBS]
    table = pd.DataFrame({"code": code, "label": [f"Will {verb} it." for verb in VERBS]})
    encoded, _ = encode(read(tmp_path, table, "comments", language="python"), Texts())
    assert texts_of(encoded.arrays)[0] == "def open_all(x):\n    return x"
    assert "will" not in set(encoded.vocabulary["token"])
