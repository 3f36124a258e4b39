"""Runs that are killed, that cannot write, or that lose a cell. Each must end as an undisturbed run does."""

import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys

import pandas as pd
import pytest

from codevecs.io.home import HOME
from studies import ANT, codevecs, environment, snakemake, write_config

SCORES = "results/faults/scores.csv"
VECTORS = "results/faults/embeddings/word2vec.bin"
KEPT = [SCORES, VECTORS, "results/faults/cells/oj/word2vec/seed1.parquet"]

# Every Python process of a run imports this. At the chosen event it kills them all, or stops its own files growing.
SABOTAGE = """
import os, re, resource, signal, sys

left = [{count}]

def hook(event, arguments):
    if event == {event!r} and re.search({name!r} + '$', str(arguments[0])):
        left[0] -= 1
        if not left[0] and {kill}:
            os.killpg(0, signal.SIGKILL)
        if not left[0]:
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

sys.addaudithook(hook)
"""


def study(sources):
    return {
        "study": "faults",
        "deterministic": True,
        "checkpoint_seconds": 0,
        "threads": {"embedding": 2},
        "sources": {"own": {"path": str(sources)}},
        "corpus": {"projects": ["own/corpus/alpha"]},
        "embeddings": {"word2vec": {"method": "word2vec", "dim": 16}},
        "tasks": {"classification": {"epochs": 3, "filters": 8}},
        "controls": {"trivial": [], "tfidf": []},
        "datasets": {"oj": {"reader": "class_folders", "folder": "own/programs/poj"}},
    }


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory, sources):
    folder = tmp_path_factory.mktemp("undisturbed")
    snakemake(folder, SCORES, *write_config(folder, study(sources)))
    return folder


def assert_same_results(folder, undisturbed, names=KEPT):
    for name in names:
        assert (folder / name).read_bytes() == (undisturbed / name).read_bytes(), name
    assert not [*folder.rglob("*.checkpoint"), *folder.glob("results/**/*.partial*")]


def test_two_clean_runs_are_identical_and_show_their_progress(undisturbed, sources, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEVECS_PROGRESS", "0.000001")
    shown = codevecs(tmp_path, "run", SCORES, *write_config(tmp_path, study(sources))).stderr
    assert_same_results(tmp_path, undisturbed)
    for job, line in {
        "embeddings/word2vec": "40% (2 of 5 epochs)",
        "cells/oj/word2vec/seed1": "100% (9 of 9 steps)",
    }.items():
        assert f"{job}: {line}" in shown
        assert line in (tmp_path / f"results/faults/logs/{job}.log").read_text()


def test_a_cell_records_what_made_it(undisturbed):
    record = json.loads((undisturbed / "results/faults/cells/oj/word2vec/seed1.json").read_text())
    assert record["inputs"]["vectors"] == hashlib.sha256((undisturbed / VECTORS).read_bytes()).hexdigest()
    assert record["inputs"].keys() == {"arrays", "examples", "subwords", "vectors", "vocabulary"}
    assert (record["seed"], record["settings"]["epochs"], len(record["code"])) == (1, 3, 12)
    assert {"python", "torch", "numpy"} <= record["versions"].keys()


def sabotaged(undisturbed, tmp_path, stage, fault):
    """A copy of the folder in which the run's jobs from that stage on were due, and the run met that fault."""
    folder, (event, name, count, kill) = shutil.copytree(undisturbed, tmp_path / "run"), fault
    shutil.rmtree(folder / "results/faults")
    for kind in ("projects", "corpora", "embeddings", "runs")[stage:]:
        shutil.rmtree(folder / "results/_store" / kind)
    (tmp_path / "sitecustomize.py").write_text(SABOTAGE.format(event=event, name=name, count=count, kill=kill))
    command = [sys.executable, "-m", "snakemake", SCORES, "--configfile", "study.yaml", "-s", HOME / "Snakefile", "-c1"]
    env = environment(f"{tmp_path}{os.pathsep}{HOME / 'workflow/scripts'}")
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, start_new_session=True)
    assert done.returncode == (-signal.SIGKILL if kill else 1), done.stderr
    assert kill or "error: [Errno 27] File too large" in done.stderr
    return folder


@pytest.mark.parametrize(
    ("stage", "fault", "absent", "resumed"),
    [
        (0, ("open", "links-00000.json", 1, True), "corpus/projects/own*", ""),
        (2, ("os.rename", r"embeddings/\w+\.partial", 3, True), "embeddings/word2vec.bin", "embeddings/word2vec"),
        (3, ("os.rename", r"runs/\w+\.partial", 6, True), "cells/oj/*/seed1.json", "cells/oj/word2vec/seed1"),
        (2, ("open", r"partial-[\w-]+/vectors.bin", 1, False), "embeddings/word2vec.bin", "embeddings/word2vec"),
        (3, ("open", "-record.json", 1, False), "cells/oj/*/seed1.parquet", "cells/oj/word2vec/seed1"),
    ],
)
def test_a_rerun_after_a_fault(undisturbed, tmp_path, stage, fault, absent, resumed):
    folder = sabotaged(undisturbed, tmp_path, stage, fault)
    assert not list(folder.glob(f"results/faults/{absent}"))
    # The same vectors give the same cell, so a fault before the cell's stage is followed only as far as the vectors.
    targets = KEPT if stage == 3 else [VECTORS]
    snakemake(folder, *targets, "--configfile", "study.yaml")
    assert_same_results(folder, undisturbed, targets)
    assert not resumed or "Resuming" in (folder / f"results/faults/logs/{resumed}.log").read_text()


def test_a_truncated_checkpoint_is_named_and_training_starts_again(undisturbed, tmp_path):
    folder = sabotaged(undisturbed, tmp_path, 3, ("os.rename", r"runs/\w+\.partial", 6, True))
    (checkpoint,) = folder.glob("results/_store/runs/*.checkpoint")
    os.truncate(checkpoint, checkpoint.stat().st_size // 2)
    snakemake(folder, SCORES, "--configfile", "study.yaml")
    assert_same_results(folder, undisturbed)
    assert f"{checkpoint.name} is damaged" in (folder / "results/faults/logs/cells/oj/word2vec/seed1.log").read_text()


def test_on_a_cluster_a_failed_cell_costs_no_other_and_leaves_a_marked_gap(sources, tmp_path):
    """The cells are short, so they share one job. The submit command runs it on this machine."""
    (tmp_path / "useless.txt").write_text("unheard 1 2\nunseen 3 4\n")
    config = study(sources) | {
        "embeddings": {"none": {"method": "random"}, "bad": {"method": "file", "path": "useless.txt"}},
        "controls": {"tfidf": [], "metrics": []},
        "datasets": {"ant": ANT},
    }
    arguments = [*write_config(tmp_path, config), "--profile", "cluster-generic", "--latency-wait", "1"]
    submit = "sh -c 'echo {name} {resources.mem_mb} >> submitted; sh $0 >/dev/null 2>&1; echo 1'"
    options = ["--cluster-generic-submit-cmd", submit, "--retries", "1", "--seconds-between-status-checks", "1"]
    done = codevecs(tmp_path, "run", SCORES, *arguments, *options, "--cores", "1")
    assert done.returncode, done.stderr
    cells = {path.parent.name for path in tmp_path.glob("results/faults/cells/ant/*/seed1.json")}
    assert cells == {"none", "control_trivial"}, done.stderr
    assert [line for line in (tmp_path / "submitted").read_text().splitlines() if "short" in line] == [
        "short_score_cell 2000",
        "short_score_cell 4000",
    ]

    table = "results/faults/tables/table3.csv"
    done = codevecs(tmp_path, "run", table, "--configfile", "study.yaml", "--config", "partial=true")
    assert not done.returncode, done.stderr
    row = pd.read_csv(tmp_path / table).iloc[0]
    assert (row["bad"], float(row["none"]) > 50) == ("not run", True)
    assert "Partial results. These cells failed or have not finished, and are left out: ant/bad." in row["notes"]
