"""The commands, configs and calls that the manual of 0.2.0 shows. Each must go on working in every later release.

Those that need real data or a cluster are planned with a dry run. Other tests run the same steps on generated data.
"""

import shlex
import shutil
import subprocess
from random import Random

import pandas as pd
import pytest
import yaml
from typer.testing import CliRunner

from codevecs.cli import app
from codevecs.io.home import HOME
from codevecs.sample.programs import RECIPES, function
from codevecs.schedule.schedule import Schedule
from studies import codevecs, copy_project, jobs_in, snakemake

COMMANDS = {
    "--cores 16 --configfile config/quick.yaml": "results/quick/report.html",
    "naming --cores 16 --configfile config/quick.yaml": "results/quick/naming/report.html",
    "naming --cores 16": "results/sample/naming/tables/table2.md",
    "--cores 16 --config extends=quick 'seeds=[1,2,3]' 'skip=[]'": "results/quick/cells/oj/codebert/seed3.json",
    "--cores 16 results/sample/tables/table4.md": "results/sample/tables/table4.md",
    "fetch --cores 4 --configfile config/paper.yaml": "resources/records/java-small-",
    "all naming --profile profiles/slurm --configfile config/paper.yaml "
    "--default-resources slurm_account=NAME slurm_partition=NAME": "slurm_partition=NAME",
    "all naming --profile profiles/gpu --configfile config/paper.yaml --resources gpu_slots=8": "gpu_slots=1",
    "--cores 4 --configfile config/paper.yaml --config partial=true": "results/paper/tables/table3.md",
}

CONFIGS = [
    """
variants:
  unweighted: {task: defects, settings: {class_weights: none}}
  scaled: {task: defects, settings: {scale: true}}
  compose: {task: defects, settings: {unknown: compose}}
  low_rate: {task: classification, settings: {learning_rate: 0.001}}
  last_position: {task: authorship, settings: {pooling: last}}
  by_function: {task: clones, options: {split_by: function}}
  no_duplicates: {task: comments, options: {duplicates: drop}}
""",
    """
resources:
  default: {mem_mb: 4000, runtime: 60}
  short: {mem_mb: 2000, runtime: 5}
  comments: {runtime: 360}
""",
    "{extends: quick, sources: {poj104: {path: ../poj}}, threads: {extract: 2}, cuda_graphs: false, device: 'cuda:1'}",
    """
extends: quick
embeddings:
  mine: {method: file, path: vectors.txt}
  encoder: {method: transformer, model: FacebookAI/roberta-base, compare: true}
""",
    """
extends: quick
study: mine
only: [bugs]
datasets:
  bugs: {reader: examples, task: defects, path: bugs.csv, columns: {code: source, label: faulty}}
""",
    """
extends: quick
study: team
only: [logs, docs]
datasets:
  logs: {reader: logged_methods, project: ../our-service}
  docs: {reader: javadoc, project: ../our-service}
""",
    """
extends: quick
study: ours
sources:
  library: {git: "https://github.com/apache/ant", commit: 6bfe7759b0d7662f764a6efd97436b48aa74da2a}
corpus:
  projects: [../our-service, ../legacy.tar.gz, library]
""",
    """
extends: quick
naming:
  seeds: [1, 2, 3]
  only: [ours]
  settings: {epochs: 30}
  datasets:
    ours: {reader: method_names, project: ../our-service}
  corpora:
    libraries: {language: java, projects: [../libraries]}
  embeddings:
    glove: {method: glove, corpus: libraries}
""",
]
# For each of those configs, a result that it must plan.
PLANNED = [
    "sample:cells/github@no_duplicates/glove/seed1",
    "sample:cells/github/none/seed1",
    "quick:datasets/oj/dataset",
    "quick:cells/oj/encoder/seed1",
    "mine:cells/bugs/word2vec/seed1",
    "team:cells/docs/code2vec/seed1",
    "ours:corpus/projects/library",
    "quick/naming:cells/ours/glove/seed3",
]

PYTHON = """
from codevecs.api import extract_contexts, load_vectors, score_cell

print(extract_contexts("../our-service", "context"))
print(load_vectors("vectors.txt").similar("list", 3))

columns = {"code": "source", "label": "faulty"}
dataset = {"reader": "examples", "task": "defects", "path": "bugs.csv", "columns": columns}
cell = score_cell(dataset, "vectors.txt", settings={"scale": True})
print(cell.metric, cell.score, cell.record["coverage"], cell.predictions.head())
"""


@pytest.fixture
def folder(tmp_path, sources, monkeypatch):
    """A working folder with the files that the examples name, in it and beside it."""
    shutil.copytree(sources / "corpus/alpha", tmp_path / "our-service")
    shutil.copytree(sources / "corpus/beta", tmp_path / "libraries")
    shutil.make_archive(str(tmp_path / "legacy"), "gztar", sources / "corpus/held-out")
    (tmp_path / "poj/codexglue").mkdir(parents=True)
    folder = copy_project(tmp_path / "study")
    (folder / "vectors.txt").write_text("list 1 0\narray 1 0.1\nsize 0 1\nlimit -1 1\n")
    rng = Random(0)
    rows = [(function(rng, RECIPES[number % 2]), number % 2) for number in range(60)]
    pd.DataFrame(rows, columns=["source", "faulty"]).to_csv(folder / "bugs.csv", index=False)
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.parametrize(("command", "expected"), COMMANDS.items())
def test_a_snakemake_command(folder, command, expected):
    assert expected in snakemake(folder, "--dry-run", *shlex.split(command), home=folder)


@pytest.mark.parametrize(("config", "expected"), list(zip(CONFIGS, PLANNED, strict=True)))
def test_a_config(folder, config, expected):
    study, name = expected.split(":")
    assert name in Schedule(yaml.safe_load(config), set).studies[study].plan.results


def test_the_python_example(folder, capsys):
    names = {}
    exec(PYTHON, names)
    assert "['array', 'size', 'limit']" in capsys.readouterr().out
    assert (names["cell"].metric, len(names["cell"].predictions)) == ("f1", names["cell"].record["n_test"])
    assert (folder / "context/tokens.txt").read_text().count("\n") == 30


def test_the_codevecs_commands(folder):
    assert codevecs(folder, "similar", "vectors.txt", "list").stdout.split() == ["array", "size", "limit"]
    options = ["--jobs", "2", "--max-contexts", "9", "--max-length", "6", "--max-width", "1", "--seed", "2"]
    assert codevecs(folder, "extract", "../legacy.tar.gz", "--out", "context", *options).returncode == 0
    assert {"tokens.txt", "triples", "methods", "problems.csv"} <= {path.name for path in folder.glob("context/*")}
    assert codevecs(folder, "run", "--unlock").returncode == 0
    done = codevecs(folder, "run", "--dry-run", "-p", "--profile", "slurm", "--config", "extends=quick")
    assert "oj/word2vec" in jobs_in(done.stdout + done.stderr)[1]


def test_compare_on_quick(folder, monkeypatch):
    outputs = []

    def dry_run(command):
        outputs.append(subprocess.check_output([*command, "--quiet", "host", "--dry-run"], text=True))
        return 3

    monkeypatch.setattr(subprocess, "call", dry_run)
    monkeypatch.setattr("signal.signal", lambda number, handler: None)
    assert CliRunner().invoke(app, ["compare", "vectors.txt", "--study", "quick"]).exit_code == 3
    assert "results/quick/comparisons/own-vectors.txt-" in outputs[0]


@pytest.mark.parametrize("target", ["run", "test", "lint", "install", "bench", "bench-scale", "reference"])
def test_a_make_target(target):
    assert subprocess.run(["make", "--dry-run", target], cwd=HOME, capture_output=True).returncode == 0
