"""A user's own datasets, projects and corpora."""

import shutil
import subprocess
from random import Random

import pandas as pd
import pytest

from codevecs.api import InputError, extract_contexts, score_cell
from codevecs.datasets.readers import examples, javadoc
from codevecs.sample.programs import RECIPES, function, java_class
from codevecs.study import schema
from studies import codevecs, write_config

ROWS = pd.DataFrame({"code": ['void a() { b("é;, |"); }', "int two() {\n  return 2;\n}"], "label": ["None", "NA"]})


def read(path, task="classification", **options):
    given = {"task": task, "path": "", **options}
    return examples.read({"path": path}, schema.complete(given, schema.kinds("readers")["examples"], "own"))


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


def test_a_named_positive_label(tmp_path):
    path = saved(tmp_path, "code,label\na,Buggy\nb,clean\n")
    assert read(path, "defects", positive="buggy").examples["label"].tolist() == [1, 0]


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
    found = javadoc.read({"project": saved(tmp_path, source, "A.java")}, {"seed": 1, "duplicates": "drop"})
    assert found.examples["label"].tolist() == ["copies a list < t > into the set , like b .", "has no full stop"]
    assert found.programs["code"][0] == "@Deprecated void a() { b(); }"


def table_for(task, count=300):
    rng, rows = Random(0), []
    pool = [(function(rng, recipe, "items"), recipe) for recipe in RECIPES[:2] for _ in range(30)]
    for _ in range(count * (4 if task == "clones" else 1)):
        (code, recipe), (other, other_recipe) = rng.sample(pool, 2)
        labels = {"clones": recipe == other_recipe, "comments": recipe.comment.format(noun="items")}
        rows.append((code, other, labels.get(task, "yes" if recipe is RECIPES[0] else "no")))
    return pd.DataFrame(rows, columns=["code", "other_code", "label"])


SETTINGS = {
    "comments": {
        "hidden": 64,
        "layers": 1,
        "optimiser": "adam",
        "learning_rate": 0.01,
        "decay": 1,
        "epochs": 15,
        "batch_size": 16,
        "dropout": 0,
        "max_output": 9,
        "encoding": {"max_tokens": 12},
    },
    "authorship": {"hidden": 32, "epochs": 7, "batch_size": 16, "embedding_dropout": 0.1},
    "clones": {"hidden": 16, "epochs": 4, "batch_size": 16, "learning_rate": 0.02},
    "classification": {"epochs": 3},
    "logging": {"epochs": 3},
    "defects": {},
}


@pytest.mark.parametrize("task", SETTINGS)
def test_a_table_serves_any_task(tmp_path, task):
    table_for(task).to_csv(tmp_path / "t.tsv", sep="\t", index=False)
    result = score_cell({"reader": "examples", "task": task, "path": tmp_path / "t.tsv"}, settings=SETTINGS[task])
    assert len(result.predictions) == result.record["n_test"] > 20
    assert result.score > 85


def test_a_cell_with_own_vectors_shows_their_coverage(tmp_path):
    table_for("defects").to_parquet(tmp_path / "t.parquet")
    dataset = {"reader": "examples", "task": "defects", "path": str(tmp_path / "t.parquet")}
    result = score_cell(dataset, saved(tmp_path, "Size 1 2\n", "v.txt"))
    assert 0 < result.record["coverage"]["types"] < 0.05
    with pytest.raises(InputError, match="none of the dataset's"):
        score_cell(dataset, saved(tmp_path, "elsewhere 1 2\n", "v.txt"))


def test_extract_contexts(tmp_path):
    assert extract_contexts(saved(tmp_path, "class A { int f() {} }", "A.java"), str(tmp_path / "out")).tokens == 4


def test_a_study_of_ones_own_corpus_project_and_vectors(tmp_path, sources):
    """The corpus is a folder, an archive and a git repository."""
    rng, project = Random(0), tmp_path / "my project"
    shutil.copytree(sources / "logging" / "camel", project)
    for number in range(30):
        members = [f"/** {recipe.comment} */ {function(rng, recipe)}" for recipe in RECIPES]
        (project / f"Documented{number}.java").write_text(java_class("Documented", *members))
    repository = shutil.copytree(sources / "corpus" / "held-out", tmp_path / "repository")
    script = (
        "git init -q && git add . && git -c user.name=t -c user.email=t@example.org commit -qm x && git rev-parse HEAD"
    )
    commit = subprocess.check_output(script, shell=True, cwd=repository, text=True).strip()
    shutil.make_archive(str(tmp_path / "beta"), "zip", sources / "corpus" / "beta")
    (tmp_path / "v.txt").write_text("size 1 2\nlimit 3 4\n")
    config = {
        "extends": "quick",
        "study": "mine",
        "resamples": 100,
        "sources": {"repository": {"git": repository.as_uri(), "commit": commit}},
        "corpus": {"projects": [str(sources / "corpus" / "alpha"), "../beta.zip", "repository"]},
        "embeddings": {"mine": {"method": "file", "path": "../v.txt"}},
        "skip": ["word2vec", "fasttext", "code2vec", "structexvec", "codebert", "cubert", "roberta", "random768"],
        "tasks": {"comments": {"epochs": 1, "hidden": 8}, "logging": {"epochs": 1}},
        "datasets": {
            "logs": {"reader": "logged_methods", "project": "../my project", "min_lines": 4},
            "docs": {"reader": "javadoc", "project": "../my project"},
        },
        "only": ["logs", "docs"],
    }
    (tmp_path / "empty").mkdir()
    target = "results/mine/comparisons/mine.csv"
    done = codevecs(tmp_path / "empty", "run", target, "--show-failed-logs", *write_config(tmp_path / "empty", config))
    assert done.returncode == 0, done.stderr[-3000:]
    table = pd.read_csv(tmp_path / "empty" / target)
    assert (table["Dataset"].tolist(), list(table)[3:5]) == (["docs", "logs"], ["Gain over None", "Gain over GloVe"])
    assert (tmp_path / "empty/results/mine/corpus/tokens.txt").read_text().count("\n") == 90
