"""What `codevecs run` and `codevecs status` say, on a study of one dataset with a stand-in for the model hub."""

import io
import json
import os
import re
import shutil
import sys
from collections import Counter

import pandas as pd
import pytest
from typer.testing import CliRunner

from codevecs.cli import app
from codevecs.errors import InputError
from codevecs.io.home import HOME
from codevecs.planning.config import merge
from codevecs.recipes.making import make_with_inputs
from codevecs.runtime.job_bar import JobBar
from codevecs.runtime.logs import cause_in
from codevecs.runtime.machine import Machine
from codevecs.schedule import models
from codevecs.schedule.estimate import Estimate
from codevecs.schedule.schedule import Schedule
from codevecs.schedule.status import State, status_of
from codevecs.schedule.targets import work_of
from studies import ANT, codevecs, write_config

# It takes the place of the hub's client, and has the models that are in the folder `hub`.
HUB = """
import time
from pathlib import Path

time.sleep = lambda seconds, sleep=time.sleep: sleep(min(seconds, 0.5))

def model_info(model_id, revision, timeout):
    if not Path("hub", model_id).exists():
        raise ConnectionError("403 Forbidden")

def snapshot_download(model_id, **options):
    return Path("hub", model_id).resolve(strict=True)
"""
METHOD = """
import numpy as np
from codevecs.config.settings import ModelName
from codevecs.embeddings.method import Embedding, Method

class Listed(Method):
    model: ModelName

    def build(self, inputs):
        keys = (inputs.files["model"] / "keys.txt").read_text().split()
        return Embedding(keys, np.eye(len(keys), dtype=np.float32))
"""
STUDY = {
    "study": "tiny",
    "sources": {"own": {"path": "own"}},
    "corpus": {"projects": ["own/corpus/alpha"]},
    "embeddings": {
        "none": {"method": "random", "dim": 4},
        "mine": {"method": "file", "path": "mine.txt", "tables": [3, 4]},
        "remote": {"title": "Remote", "method": "listed:Listed", "model": "lab/model"},
    },
    "datasets": {"ant": ANT},
}
TABLE = "results/tiny/tables/table3.csv"


def run(folder, *arguments):
    package = f"{folder / 'stand-ins'}{os.pathsep}{HOME / 'workflow/scripts'}"
    return codevecs(folder, "run", *arguments, "--study", "study.yaml", package=package)


def contents(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if "__pycache__" not in path.parts}


@pytest.fixture(scope="module")
def first_run(tmp_path_factory, sources):
    """A folder in which Table 3 was built while the hub refused the model, and what that run printed."""
    folder = tmp_path_factory.mktemp("tiny")
    for part in ("defects", "corpus/alpha"):
        shutil.copytree(sources / part, folder / "own" / part)
    (folder / "stand-ins").mkdir()
    (folder / "stand-ins/huggingface_hub.py").write_text(HUB)
    (folder / "listed.py").write_text(METHOD)
    (folder / "mine.txt").write_text("size 1 2\nlimit 3 4\n")
    write_config(folder, STUDY)
    done = run(folder, "table3")
    assert done.returncode == 0, done.stderr
    return folder, done.stderr


@pytest.fixture
def folder(first_run, tmp_path, monkeypatch):
    folder = shutil.copytree(first_run[0], tmp_path / "copy")
    monkeypatch.chdir(folder)
    monkeypatch.syspath_prepend(first_run[0])
    return folder


def states(changes=None, target="table3"):
    status = status_of(merge(STUDY, changes or {}), [target])
    return {item.name: item.change or item.state for item in status.items}


def test_a_run_goes_on_without_a_model_and_ends_with_the_answer(first_run):
    folder, output = first_run
    assert output.index("lab/model could not be downloaded: 403 Forbidden") < output.index("0 of 7 jobs")
    assert "7 of 7 jobs" in output
    assert "jobid" not in output
    assert output.splitlines()[-1] == "Done: results/tiny/tables/table3.md"
    assert "rule score_cell:" in next(folder.glob(".snakemake/log/*")).read_text()
    row = pd.read_csv(folder / TABLE).iloc[0]
    assert row["Remote"] == "not run"
    assert "Remote was not run, because the model lab/model could not be downloaded." in row["notes"]


def test_a_later_run_tries_the_model_again_and_ends_with_a_failures_cause(folder):
    (folder / "hub/lab/model").mkdir(parents=True)
    (folder / "hub/lab/model/keys.txt").write_text("unheard unseen")
    done = run(folder, "table3")
    assert done.returncode == 1
    assert "CalledProcessError" not in done.stderr
    log = "results/tiny/logs/cells/ant/remote/seed1.log"
    cause = (folder / log).read_text().splitlines()[0].removeprefix("error: ")
    failure = [f"  cells/ant/remote/seed1: {cause}", f"    Log: {log}"]
    assert done.stderr.splitlines()[-4:-1] == ["Failed:", *failure]
    assert not (folder / "results/_earlier").exists()

    assert "\n".join(failure) in str(status_of(STUDY, ["table3"]))
    assert states()["cells/ant/remote/seed1"] is State.FAILED
    assert states({"tasks": {"defects": {"scale": True}}})["cells/ant/remote/seed1"] is State.TO_DO


def test_only_a_target_that_needs_a_model_fetches_it(folder, monkeypatch):
    fetched = []
    monkeypatch.setattr(models, "_fetch", lambda downloads: fetched.extend(downloads) or set())
    # The gap stays, so that Table 3 does not go out of date.
    assert len(models.fetch_models(Schedule(STUDY, lambda: ["table4"]))) == 1
    assert not fetched
    models.fetch_models(Schedule(STUDY, lambda: ["verdicts"]))
    assert [download.model for download in fetched] == ["lab/model"]


def test_quick_has_the_papers_models_and_goes_without_cubert_if_it_lacks_its_vocabulary(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    schedule = Schedule({"extends": "quick"}, lambda: ["table3"])
    downloads = work_of(schedule).downloads
    wanted = {download.model.split("/")[1].split("-")[0] for download in downloads.values() if download.model}
    assert wanted == {"codebert", "cubert", "roberta"}
    schedule.go_without([name for name in downloads if name.startswith("cubert-vocabulary")])
    manifest = schedule.first.manifest
    assert manifest.skip == ["cubert"]
    assert "because the source cubert-vocabulary could not be downloaded" in manifest.notes["cubert"]
    assert not any("cubert" in name for name in (*schedule.first.plan.results, *schedule.downloads))


def test_a_dry_run_of_a_selection_is_short_and_counts_the_whole_studys_runs_as_done(folder):
    done = run(folder, "table3", "-n", "--embeddings", "mine", "--datasets", "ant", "--config", "seeds=[1,2,3]")
    assert len((done.stdout + done.stderr).splitlines()) < 15, done.stderr
    assert re.search(r"target table3, in results/tiny-ant-mine-\w+\n", done.stdout)
    assert re.search(r"runs: defects +2 +- +- +4\n", done.stdout)
    assert done.stdout.splitlines()[-1].startswith("CPU time left: roughly")


def test_a_table_waits_for_evidence_that_another_study_has_computed(folder):
    study = STUDY | {"skip": ["remote"]}
    make_with_inputs(Schedule(study, set).first.evidence["leakage.csv"], Machine("cpu"))
    schedule = Schedule(study | {"study": "renamed"}, lambda: ["all"])
    # Snakemake deletes leakage.csv when this step starts, so no step may read the file beside it.
    evidence = schedule.step("renamed", "leakage")
    assert evidence.is_due
    assert evidence.files[0] in schedule.step("renamed", "tables/leakage").follows


def test_status_writes_nothing(folder, monkeypatch):
    monkeypatch.setattr("codevecs.results.hashes._CACHED_BYTES", 1)
    monkeypatch.setattr("codevecs.results.hashes._SETTLED_SECONDS", 0)
    before = contents(folder)
    shown = CliRunner().invoke(app, ["status", "table3", "--configfile", "study.yaml"], catch_exceptions=False).output
    assert shown.splitlines()[-1] == "All done: results/tiny/tables/table3.md"
    assert "403 Forbidden" in shown
    assert contents(folder) == before


def test_status_says_what_has_changed(folder):
    def not_done(changes=None):
        return {name: state for name, state in states(changes).items() if state is not State.DONE}

    runs = ["cells/ant/none/seed1", "cells/ant/mine/seed1"]
    assert not_done({"tasks": {"defects": {"scale": True}}}) == dict.fromkeys([*runs, "tables/table3"], "settings")
    assert not_done({"seeds": [1, 2]})["cells/ant/mine/seed2"] is State.TO_DO

    (folder / "mine.txt").write_text("size 1 2\nlimit 3 5\n")
    assert not_done() == dict.fromkeys(["embeddings/mine", runs[1], "tables/table3"], "data")

    # This is the folder as other code would have left it.
    record = folder / f"results/tiny/{runs[0]}.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"key": "other", "code": "other"}))
    shutil.rmtree(folder / "results/_store/runs")
    assert not_done()[runs[0]] == "code"


def test_the_estimate_comes_from_the_records_of_runs_on_the_same_examples(folder):
    for path in [*folder.glob("results/_store/runs/*/record.json"), *folder.glob("results/tiny/cells/*/*/*.json")]:
        record = json.loads(path.read_text())
        path.write_text(json.dumps(record | {"cpu_seconds": 600 if record["embedding"] == "mine" else 1200}))
    more_seeds = STUDY | {"seeds": [1, 2, 3], "skip": ["remote"]}
    assert status_of(more_seeds, ["table3"]).estimate == Estimate(4 * 900, 4, 0)
    assert "roughly 60 minutes" in str(status_of(more_seeds | {"study": "renamed"}, ["table3"]))

    other_data = {"ant": ANT | {"train_labels": ANT["test_labels"], "train_code": ANT["test_code"]}}
    estimate = status_of(more_seeds | {"study": "other", "datasets": other_data}, ["table3"]).estimate
    assert estimate.without_basis == estimate.unfinished
    assert "no estimate" in str(estimate)


def test_the_status_of_paper_fits_one_screen(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status = status_of({"extends": "paper"}, ["all", "verdicts", "naming"])
    assert Counter(item.state for item in status.items).keys() == {State.TO_DO}
    lines = str(status).splitlines()
    assert (len(lines) <= 20, max(map(len, lines)) <= 90) == (True, True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["status", "tabel3", "--study", "study.yaml"], "Did you mean 'table3'"),
        (["status", "naming", "--study", "study.yaml"], "has no `naming`"),
        (["status", "--config", "seeds"], "name=value"),
        (["run", "--datasets", ","], "--datasets needs at least one name"),
        (["run", "--study", "quick", "--configfile", "study.yaml"], "both name a study"),
    ],
)
def test_a_mistake_in_a_command_is_named(folder, monkeypatch, arguments, message):
    monkeypatch.setattr("os.execve", lambda *_: pytest.fail("Snakemake was started."))
    with pytest.raises(InputError, match=message):
        CliRunner().invoke(app, arguments, catch_exceptions=False)


@pytest.mark.parametrize(
    ("log", "cause"),
    [
        ("1 of 2 epochs\nerror: No label.\nAdd one.\n", "No label."),
        ('Traceback (most recent call last):\n  File "a.py"\n    f()\nKeyError: 3\nmore\n', "KeyError: 3"),
        ("error: \x1b[2J in the name\n", " [2J in the name"),
        ("40% (2 of 5 epochs), 00:30 so far\n", None),
    ],
)
def test_the_cause_in_a_log(tmp_path, log, cause):
    (tmp_path / "job.log").write_text(log)
    assert cause_in(str(tmp_path / "job.log")) == cause


def test_at_a_terminal_one_bar_counts_the_jobs_and_shows_the_oldest(tmp_path, monkeypatch):
    class Terminal(io.StringIO):
        def isatty(self):
            return True

    log = tmp_path / "logs/embeddings/glove.log"
    log.parent.mkdir(parents=True)
    log.write_text("40% (2 of 5 epochs), 00:30 so far, 00:45 left\n")
    monkeypatch.setattr(sys, "stderr", Terminal())
    bar = JobBar(4)
    bar.started(1, str(log))
    bar.started(2, "logs/other.log")
    bar.finished(2)
    bar.show()
    bar.close()
    drawn = sys.stderr.getvalue()
    assert drawn.count("\n") == 1
    assert any("1 of 4 jobs" in line and "embeddings/glove 40% (2 of 5" in line for line in drawn.split("\r"))
