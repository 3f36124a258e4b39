"""The Python API and the command, on a user's own data."""

import shutil
import subprocess
from random import Random

import pandas as pd
import pytest

from codevecs.api import InputError, extract_contexts, score_cell
from codevecs.sample.programs import RECIPES, function, java_class
from studies import codevecs, write_config


def saved(tmp_path, text, name="t.csv", encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return tmp_path / name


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
