"""What runs and what reruns, on a small study and a copy of the workflow that tests may edit."""

import shutil
import subprocess

import pandas as pd
import pytest
from gensim.models import KeyedVectors
from typer.testing import CliRunner

from codevecs.cli import app
from codevecs.planning.config import merge
from studies import ANT, COMMAND, appended, codevecs, copy_project, environment, planned, snakemake, write_config

STUDY = {
    "study": "small",
    "seeds": [1, 2],
    "resamples": 100,
    "sources": {"own": {"path": "own"}},
    "corpus": {"projects": ["own/corpus/alpha"]},
    "embeddings": {"none": {"method": "random", "dim": 16}, "glove": {"method": "glove", "dim": 16, "tables": [3, 4]}},
    "tasks": {"classification": {"epochs": 1}},
    "controls": {"trivial": [], "tfidf": [], "metrics": []},
    "datasets": {
        "oj": {"reader": "class_folders", "folder": "own/programs/poj"},
        "ant": ANT,
    },
}
UPSTREAM = {"get_source", "extract_project", "join_tokens", "make_embedding", "read_dataset", "encode_dataset"}


@pytest.fixture(scope="module")
def small(tmp_path_factory, sources):
    folder = copy_project(tmp_path_factory.mktemp("small"))
    shutil.copytree(sources, folder / "own")
    # The copy has the same keys as the original, whose kernels are compiled already.
    snakemake(folder, *write_config(folder, STUDY))
    return folder


def after(small, changes=None, edits=None):
    """The plan once the config has these changes, and these files have this text appended."""
    with appended({small / name: text for name, text in (edits or {}).items()}):
        return planned(small, *write_config(small, merge(STUDY, changes or {})), home=small)


def test_one_table_runs_only_what_it_needs(tmp_path):
    jobs, cells = planned(tmp_path, "results/sample/tables/table4.md")
    ablations = {"word2vec", "structexvec", "structexvec_notext", "structexvec_nostruct"}
    assert {cell.split("/")[1] for cell in cells} == ablations
    assert (jobs["score_cell"], jobs["make_embedding"], jobs["write_table"]) == (22 * 4, 4, 1)
    cells = planned(tmp_path, "results/sample/tables/table5.md")[1]
    assert {"gcj/control_tfidf", "ant-1.5-1.6/control_metrics", "ant-1.5-1.6@sum/code2vec"} <= cells
    assert {"oj/control_tfidf", "oj/control_trivial", "oj/structexvec_notext"} <= cells
    assert not {"oj/shuffled", "oj@compose/cubert", "bcb/control_ids"} & cells
    assert not planned(tmp_path, "results/sample/tables/table2.md")[0].keys() & {"score_cell", "read_dataset"}


PACKAGE = "workflow/scripts/codevecs"


@pytest.mark.parametrize(
    ("changes", "edits", "dataset"),
    [
        ({"tasks": {"classification": {"dropout": 0.1}}}, {}, "oj"),
        ({"tasks": {"defects": {"scale": True}}}, {}, "ant"),
        ({}, {f"{PACKAGE}/models/textcnn.py": "CHANGED = 1\n"}, "oj"),
        ({}, {f"{PACKAGE}/tasks/defects.py": "CHANGED = 1\n"}, "ant"),
    ],
)
def test_a_change_to_one_task_reruns_its_cells_and_the_tables(small, changes, edits, dataset):
    jobs, cells = after(small, changes, edits)
    assert cells == {f"{dataset}/none", f"{dataset}/glove"}
    assert jobs["write_table"]
    assert not jobs.keys() & UPSTREAM


def test_a_comment_or_the_device_reruns_nothing(small):
    assert after(small, {"device": "cpu"}, {f"{PACKAGE}/models/textcnn.py": "# A remark.\n"}) == ({}, set())


def test_a_change_to_an_embedding_reruns_its_column(small):
    assert after(small, {"embeddings": {"glove": {"epochs": 1}}})[1] == {"oj/glove", "ant/glove"}


def test_a_change_to_a_table_or_to_planning_retrains_nothing(small):
    jobs, cells = after(
        small, edits={f"{PACKAGE}/{name}.py": "CHANGED = 1\n" for name in ("analysis/table", "planning/plan")}
    )
    assert (jobs["write_table"], cells) == (11, set())
    assert not jobs.keys() & UPSTREAM


def test_snakemakes_limit_on_submissions_is_off_for_local_jobs(small, tmp_path):
    """The Snakefile turns it off through the scheduler. If that stops working, the second job waits for an hour."""
    folder = shutil.copytree(small, tmp_path / "copy")
    shutil.rmtree(folder / "results/small/tables")
    tables = [f"results/small/tables/table{number}.md" for number in (2, 3)]
    command = [
        *COMMAND,
        "run",
        *tables,
        *write_config(folder, STUDY),
        "--max-jobs-per-timespan",
        "1/1h",
        "--cores",
        "1",
    ]
    subprocess.run(command, cwd=folder, env=environment(folder / "workflow/scripts"), check=True, timeout=600)
    assert all((folder / table).exists() for table in tables)


def test_an_edit_deep_in_a_local_source_is_noticed(small):
    assert after(small, edits={"own/programs/poj/1/0.cpp": "int more;"})[1] == {"oj/none", "oj/glove"}


def test_seeds_are_averaged_and_their_spread_given(small):
    scores = pd.read_csv(small / "results/small/scores.csv").query("dataset == 'ant'")
    by_seed = scores.pivot(index="seed", columns="embedding", values="score")
    found = pd.read_csv(small / "results/small/intervals.csv").query("dataset == 'ant' and embedding == 'glove'")
    gains = by_seed["glove"] - by_seed["none"]
    assert found[["gain", "seed_sd"]].iloc[0].tolist() == pytest.approx([gains.mean(), gains.std()], abs=1e-3)


def test_a_study_without_a_baseline_or_with_gaps_still_reports(small, tmp_path):
    folder = shutil.copytree(small, tmp_path / "copy")
    snakemake(folder, *write_config(folder, STUDY | {"skip": ["none", "oj"]}), home=folder)
    table = pd.read_csv(folder / "results/small/tables/table3.csv", index_col="Dataset")
    assert (table.loc[["oj", "ant"], ["none", "glove"]] == "not run").to_numpy().tolist() == [
        [True, True],
        [True, False],
    ]


def test_the_extract_command(tmp_path, sources):
    arguments = ["extract", str(sources / "corpus" / "alpha"), "--out", str(tmp_path), "--max-contexts", "3"]
    assert CliRunner().invoke(app, arguments).output.startswith("30 files")
    triples = pd.read_parquet(tmp_path / "triples")
    assert list(triples) == ["kind", "left", "path", "right"]
    assert (triples["kind"] == "path").sum() == 30 * 7 * 3


def test_a_mistake_in_the_config_is_one_line(tmp_path):
    done = codevecs(tmp_path, "run", *write_config(tmp_path, {"tasks": {"clones": {"epoch": 1}}}))
    assert done.returncode
    assert done.stderr.splitlines()[1:] == [
        f"error in {tmp_path / 'study.yaml'}: config.tasks.clones: 'epoch' is unknown. Did you mean 'epochs'?"
    ]


def test_compare_runs_only_the_new_column(small, tmp_path):
    write_config(small, STUDY)
    vectors = KeyedVectors.load_word2vec_format(small / "results/small/embeddings/glove.bin", binary=True)
    vectors.save_word2vec_format(str(tmp_path / "glove.txt.gz"), write_header=False)
    folder = shutil.copytree(small, tmp_path / "copy")
    before = {path: path.stat().st_mtime_ns for path in folder.glob("results/small/[ce]*/**/*.json")}
    command = ("compare", str(tmp_path / "glove.txt.gz"), "--study", "study.yaml")
    done = codevecs(folder, *command, "--protocol", "original", package=folder / "workflow/scripts")
    assert "How glove.txt.gz compares" in done.stdout, done.stderr
    assert before == {path: path.stat().st_mtime_ns for path in before}
    assert planned(folder, "--configfile", "study.yaml", home=folder) == ({}, set())
    table = pd.read_csv(next(folder.glob("results/small/comparisons/*.csv")), index_col="Dataset")
    gains = pd.read_csv(small / "results/small/tables/gains.csv", index_col="Dataset")
    assert table["Gain over none"].tolist() == gains["glove"].tolist()
    assert set(table["Gain over glove"]) == {"'+0.0 (+0.0, +0.0)"}

    write_config(folder, STUDY | {"protocols": {"tuned": {"only": ["ant"], "linear_tables": 3, "seeds": [1, 2, 3]}}})
    done = codevecs(folder, *command, package=folder / "workflow/scripts")
    assert "Does glove.txt.gz help?" in done.stdout, done.stderr
    assert "Against random vectors" in done.stdout
    assert "Holm" not in done.stdout
    assert "| Overall |" not in done.stdout
    assert len(list(folder.glob("results/small/cells/ant@tuned/*"))) == 2
    assert not (folder / "results/small/cells/ant@tuned/glove").exists()
    assert before == {path: path.stat().st_mtime_ns for path in before}
