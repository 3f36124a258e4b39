"""The whole sample study, run once."""

import json
import re
import shutil

import numpy as np
import pandas as pd
import pytest
import torch
from gensim.models import KeyedVectors
from transformers import AutoModel

from codevecs.runtime.machine import Machine
from codevecs.tasks.learners import linear
from codevecs.training.loop import Trainer
from studies import codevecs, plan_of

PLAN = plan_of({})
MAIN = [name for name, column in PLAN.study.columns.items() if column.tables]


@pytest.fixture
def scores(sample, monkeypatch):
    monkeypatch.chdir(sample)
    return pd.read_csv("results/sample/scores.csv").query("variant.isna()")


def test_every_cell_and_table_is_built(sample, scores):
    assert scores["embedding"].isin(MAIN).sum() == 220
    assert scores["score"].between(0, 100).all()
    for number in "2345":
        for form in ("md", "csv", "tex"):
            table = (sample / f"results/sample/tables/table{number}.{form}").read_text()
            assert "The data is generated" in table
            # The sample's reduced verdicts leave out some of what Table 5 asks of them.
            assert "not run" not in table or number == "5"
    assert "not run" not in set(pd.read_csv("results/sample/tables/table5.csv")["Verdict"])


def test_a_second_run_does_nothing(sample, installed):
    assert "Nothing to be done" in codevecs(sample, "run", package=installed).stderr


def test_the_wheel_holds_the_package_once_and_runs_its_own_workflow(sample, installed):
    assert len(list(installed.rglob("cli.py"))) == 1
    assert str(installed / "codevecs" / "bundle") in next(sample.glob(".snakemake/log/*")).read_text()


@pytest.mark.parametrize("task", ["comments", "authorship", "clones", "classification", "logging", "defects"])
def test_each_model_learns_the_signal(scores, task):
    means = scores[scores["task"] == task].groupby("embedding")["score"].mean()
    assert min(means["none"], means[MAIN].median()) > max(65, means["control_trivial"] + 20)


def test_each_control_finds_what_was_planted_for_it(scores):
    means = scores.groupby(["embedding", "task"])["score"].mean()
    assert (means["control_tfidf"] > means["control_trivial"] + 10).all()
    assert means["control_empty_blocks", "logging"] > 85  # an emptied catch block


def run_again(folder, dataset, embedding):
    """The paths of the run's inputs."""
    (run,) = PLAN.runs(PLAN.cells[f"{dataset}/{embedding}"])
    run.recipe.compute(folder, Machine("cpu"))
    return {name: one.path for name, one in run.recipe.inputs.items()}


@pytest.mark.parametrize("dataset", ["github", "gcj", "bcb", "oj", "camel"])
def test_a_cell_starts_from_its_embeddings_rows_and_repeats(scores, tmp_path, monkeypatch, dataset):
    tables, start = [], Trainer.__init__

    def spy(trainer, model, *arguments):
        tables.extend(part.weight.detach().clone() for part in model.modules() if isinstance(part, torch.nn.Embedding))
        start(trainer, model, *arguments)

    monkeypatch.setattr(Trainer, "__init__", spy)
    inputs = run_again(tmp_path, dataset, "glove")
    vectors = KeyedVectors.load_word2vec_format(inputs["vectors"], binary=True)
    vocabulary = pd.read_parquet(inputs["vocabulary"])
    known = vocabulary[vocabulary["token"].isin(vectors.index_to_key)]
    assert set(known["side"]) == set(vocabulary["side"])
    np.testing.assert_array_equal(torch.cat(tables)[known.index.to_list()], vectors[known["token"]])
    before = pd.read_parquet(f"results/sample/cells/{dataset}/glove/seed1.parquet")
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "predictions.parquet"), before)


def test_a_defect_cell_is_a_regression_on_its_embeddings_mean_rows(scores, tmp_path, monkeypatch):
    seen, regression = [], linear.logistic_regression

    def spy(*arguments, **options):
        seen.append(arguments)
        return regression(*arguments, **options)

    monkeypatch.setattr(linear, "logistic_regression", spy)
    inputs = run_again(tmp_path, "ant-1.5-1.6", "glove")
    trial, features = seen[0]
    vectors, ids = KeyedVectors.load_word2vec_format(inputs["vectors"], binary=True), trial.data.arrays["tokens"][0]
    tokens = trial.data.vocabulary["token"][ids]
    rows = [vectors[token] if token in vectors else trial.vectors[row] for row, token in tokens.items()]
    np.testing.assert_allclose(features[0], np.mean(rows, axis=0), atol=1e-5)


@pytest.mark.parametrize("name", ["codebert", "cubert"])
def test_imported_rows_are_the_checkpoints(scores, name):
    model = AutoModel.from_pretrained(PLAN.embedding(name).recipe.inputs["folder"].path)
    vectors = KeyedVectors.load_word2vec_format(f"results/sample/embeddings/{name}.bin", binary=True)
    np.testing.assert_array_equal(vectors.vectors, model.embeddings.word_embeddings.weight.detach())


def test_code2vec_names_held_out_methods(sample):
    record = json.loads((sample / "results/sample/embeddings/code2vec.json").read_text())
    assert record["held_out_f1"] > 3 * record["commonest_name_f1"]


def test_a_stored_folder_gives_the_same_results_and_one_page_in_which_names_stay_text(sample, tmp_path):
    folder = shutil.copytree(sample / "results/sample", tmp_path / "stored")
    manifest = json.loads((folder / "manifest.json").read_text())
    manifest["columns"]["shuffled"]["title"] = "<script>a_b|c"
    manifest["rows"]["gcj"]["title"] = "=<i>"
    (folder / "manifest.json").write_text(json.dumps(manifest))
    done = codevecs(tmp_path, "report", "stored", "--out", "out")
    assert done.returncode == 0, done.stderr
    for name in ("scores.csv", "verdicts.csv", "tables/verdicts.md", "tables/table5.md", "naming/verdicts.csv"):
        assert (tmp_path / "out" / name).read_text() == (folder / name).read_text()
    page = (tmp_path / "out/report.html").read_text()
    assert "&lt;script&gt;a_b|c" in page
    assert "=&lt;i&gt;" in page
    assert not re.search("<script|<i>|<link", page)
    assert set(re.findall(r'(?:src|srcset|href)="(data:|.)', page)) == {"data:"}


def test_snakemakes_own_report(sample, installed):
    codevecs(sample, "run", "--report", "provenance.html", package=installed)
    assert "table3.csv" in (sample / "provenance.html").read_text()
