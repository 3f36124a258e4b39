"""The second paper: its data, its guards against leaks, and its sample."""

import json
import shutil
import tarfile

import numpy as np
import pandas as pd
import pytest

from codevecs.datasets.reader import READERS
from codevecs.datasets.readers import method_names
from codevecs.datasets.view import encode
from codevecs.datasets.views.subtokens import Subtokens
from codevecs.errors import InputError
from codevecs.languages.corpora import documents, write_corpus
from codevecs.languages.grammars import concrete_tree
from codevecs.languages.subtokens import split_name
from codevecs.metrics.name_f1 import name_f1
from codevecs.papers.naming import PAPER
from codevecs.planning.config import inherit
from codevecs.planning.describe import describe
from codevecs.planning.loading import load_studies
from studies import codevecs, plan_of, write_config

CODE = """
abstract class Shape {
    Shape() { area(); }
    abstract int sides();
    @Override public String toString() { return "shape"; }
    /** zebraQuux doubles it. */
    @Deprecated int zebraQuux(int zebra_count) {
        // zebraQuux again
        log("zebraQuux", 'z');
        Runnable again = this::zebraQuux;
        return super.zebraQuux(0x1F) >>> this.zebraQuux + maxUTF8;
    }
}
"""


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("parseXMLFile", "parse xml file"),
        ("toUTF8", "to utf8"),
        ("sha256Hash", "sha 2 5 6 hash"),
        ("_MAX__SIZE", "max size"),
    ],
)
def test_subtokens(name, words):
    assert " ".join(split_name(name)) == words


def test_no_methods_name_reaches_its_input():
    ((_, name, body, _),) = method_names.named_bodies(concrete_tree(CODE, "java"))
    assert name == "zebra quux"
    assert body == (
        "{ log ( %string% , %string% ) ; runnable again = this :: %self% ; "
        "return super . %self% ( 0x1f ) >>> this . %self% + max utf8 ; }"
    )


def test_files_stay_on_one_side_and_the_vocabulary_is_the_training_sets(sources):
    dataset = READERS.create("method_names", {"project": ""}).read({"project": sources / "naming/north"})
    assert dataset.sizes() == {"train": 39 * 5, "validation": 3 * 5, "test": 18 * 5}
    assert dataset.examples.groupby("file")["split"].nunique().max() == 1
    encoded, _ = encode(dataset, Subtokens(min_count=5))
    training = dataset.examples["split"] == "train"
    counts = (dataset.programs["code"] + " " + dataset.examples["label"])[training].str.split().explode().value_counts()
    words = encoded.vocabulary["token"].to_numpy()
    assert set(encoded.vocabulary.query("spelling != ''")["token"]) == set(counts.index[counts >= 5])
    assert [" ".join(words[encoded.arrays["body"][row][1:-1]]) for row in range(300)] == dataset.programs[
        "code"
    ].tolist()


def test_a_corpus_drops_comments_and_is_filled_without_the_task_projects(tmp_path):
    files = {"own/a.py": "def f_x(): # no\n  return 'no'\n", "more/Kept/b.py": "y = 1", "more/Gradle-x/c.py": "z = 2"}
    for name, code in files.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(code)
    with tarfile.open(tmp_path / "more.tar.gz", "w:gz") as archive:
        archive.add(tmp_path / "more", "more")
    texts = documents("python", [tmp_path / "own"], [tmp_path / "more.tar.gz"], ["gradle"])
    assert write_corpus(texts, 10, tmp_path / "out") == 10
    assert (tmp_path / "out").read_text() == "def f x ( ) : return %string%\ny =\n"
    pd.DataFrame({"text": [" = A Title = \n", ""]}).to_parquet(tmp_path / "wiki.parquet")
    assert write_corpus(documents("text", [tmp_path / "wiki.parquet"]), 10, tmp_path / "out") == 4


@pytest.mark.parametrize(
    "config",
    [
        {"extends": "quick", "naming": {"embeddings": {"own": {"method": "glove"}}}},
        {"naming": {"corpora": {"java": {"projects": ["sample/naming"]}}}},
        {"extends": "paper", "naming": {"embeddings": {"own": {"method": "word2vec"}}}},
        {
            "extends": "quick",
            "naming": {
                "only": ["h"],
                "corpora": {"java": {"projects": ["hadoop-2.5.0"]}},
                "datasets": {"h": {"reader": "method_names", "project": "h"}},
            },
            "sources": {"h": {"git": "https://github.com/apache/hadoop-common", "commit": "1" * 40}},
        },
        {
            "extends": "quick",
            "naming": {
                "skip": ["a"],
                "embeddings": {
                    "a": {"method": "path_skipgram"},
                    "b": {"method": "word2vec", "corpus": "c", "start_from": "a"},
                },
            },
        },
    ],
)
def test_an_embedding_trained_on_a_task_project_is_refused(config):
    with pytest.raises(InputError, match=r"its corpus holds .* so it cannot be tested on the project"):
        load_studies(config)


def test_the_sample_builds_every_table_and_learns(sample):
    folder = sample / "results/sample/naming"
    for name in PAPER.tables:
        table = (folder / f"tables/{name}.md").read_text()
        assert "The data is generated" in table
        assert "not run" not in table
    scores = pd.read_csv(folder / "scores.csv").query("variant.isna()")
    assert len(scores) == 2 * 5 * 2
    assert scores["score"].mean() > scores["commonest_name_f1"].max() + 30
    assert len({len(path.read_text().split()) for path in folder.glob("corpora/*/tokens.txt")}) == 1
    page = (sample / "results/sample/report.html").read_text()
    assert (folder / "section.html").read_text() in page


def test_a_naming_cell_is_scored_at_its_best_epoch(sample):
    record = json.loads((sample / "results/sample/naming/cells/north/java/seed1.json").read_text())
    predictions = pd.read_parquet(sample / "results/sample/naming/cells/north/java/seed1.parquet")
    assert record["score"] == pytest.approx(
        100 * np.mean(list(map(name_f1, predictions["prediction"], predictions["label"])))
    )
    assert 0 < min(epoch["validation"] for epoch in record["history"]) == pytest.approx(record["test_loss"], rel=0.5)


def test_any_method_is_a_column_here_but_not_on_a_renamed_copy_of_the_project(sources, tmp_path):
    shutil.copytree(sources / "naming/north", tmp_path / "innocent")
    columns = {
        "paths": {"method": "path_skipgram", "dim": 16, "epochs": 1, "corpus": "java"},
        "copy": {"method": "glove", "dim": 16},
    }
    naming = {"embeddings": columns, "settings": {"epochs": 1}, "corpora": {"c": {"projects": ["sample/naming/c"]}}}
    config = {"sources": {"sample": {"path": str(sources)}}, "corpus": {"projects": ["innocent"]}, "naming": naming}
    cells = [f"results/sample/naming/cells/north/{name}/seed1.json" for name in columns]
    done = codevecs(tmp_path, "run", *cells, "--keep-going", *write_config(tmp_path, config))
    assert "error: This embedding was trained on the project that it is to be tested on" in done.stderr
    assert [(tmp_path / cell).exists() for cell in cells] == [True, False], done.stderr


def test_the_language_model_is_also_a_column_of_table_3():
    plan = plan_of({"embeddings": {"lm": {"method": "awd_lstm"}}})
    assert plan.embedding("lm").recipe.inputs["text"].result.name == "corpus/tokens"
    assert sum(cell.embedding == "lm" and not cell.row.variant for cell in plan.cells.values()) == 22


def test_the_naming_block_is_short_for_an_ordinary_study():
    config = inherit({})
    block = config.pop("naming")
    alone = {key: config[key] for key in ("sources", "corpus", "deterministic")}
    alone |= {"study": "alone", "paper": "naming", "tasks": {"naming": block.pop("settings")}, **block}
    nested = describe(plan_of({}, naming=True))
    assert (nested.name, sum("@" not in run.row for run in nested.runs)) == ("sample/naming", 20)
    assert describe(plan_of(alone)).runs == nested.runs


def test_a_method_with_a_syntax_error_is_left_out_and_listed(tmp_path):
    (tmp_path / "A.java").write_text("class A { int good() { return 1; } int bad() { return 1 +; } }")
    dataset = method_names.MethodNames(project="own").read({"project": tmp_path})
    assert list(dataset.examples["label"]) == ["good"]
    assert dataset.left_out == [("A.java:35", "the method has a syntax error")]
