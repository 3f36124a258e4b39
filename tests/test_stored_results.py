"""A finished result is never lost or made twice, and one that does not match the plan is never used."""

import json
import os
import re
import shutil
import signal
import subprocess
import tarfile
import time

import pandas as pd
import pytest

from codevecs.embeddings.own import column_name
from codevecs.io.home import HOME
from codevecs.planning.config import merge
from studies import ANT, COMMAND, appended, codevecs, copy_project, environment, jobs_in, planned, write_config

TABLE = "results/kept/tables/table3.csv"
SCORES = "results/kept/scores.csv"
CELL = "results/kept/cells/ant/mine/seed1"
BOTH_CELLS = {"ant/none", "ant/mine"}
UNWEIGHTED = {"tasks": {"defects": {"class_weights": "none", "composition": "sum"}}}
STUDY = {
    "study": "kept",
    "seeds": [1, 2],
    "resamples": 100,
    "sources": {"own": {"path": "own"}},
    "corpus": {"projects": ["own/corpus/alpha"]},
    "embeddings": {"none": {"method": "random", "dim": 4}, "mine": {"method": "file", "path": "mine.txt"}},
    "controls": {"trivial": [], "tfidf": [], "metrics": []},
    "datasets": {"ant": ANT},
}

# A protocol that does not finish while the file `hold` exists, unless `scale` is set.
WAITING = """
import os, time
from pathlib import Path
from codevecs.protocols.original import Original

class Waiting(Original):
    def run(self, task, table, trial):
        if not task.scale:
            Path("started").write_text(str(os.getpid()))
            while Path("hold").exists():
                time.sleep(0.05)
        return super().run(task, table, trial)
"""


def run(folder, changes=None, targets=(TABLE, SCORES)):
    """What a run that must succeed prints."""
    config = write_config(folder, merge(STUDY, changes or {}))
    done = codevecs(folder, "run", *targets, "-p", "--show-failed-logs", *config)
    assert done.returncode == 0, done.stderr[-4000:]
    return done.stderr


def due(folder, changes=None, **options):
    return planned(folder, TABLE, SCORES, *write_config(folder, merge(STUDY, changes or {})), **options)


def content(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def moved_to(folder, printed):
    return folder / re.search(r"They are kept in (\S+)\.", printed)[1]


@pytest.fixture(scope="module")
def finished(tmp_path_factory, sources):
    folder = tmp_path_factory.mktemp("finished")
    for name in ("corpus", "defects"):
        shutil.copytree(sources / name, folder / "own" / name)
    (folder / "mine.txt").write_text("size 1 2\nlimit 3 -4\nreturn 0.5 1\n")
    jobs, _ = jobs_in(run(folder))
    assert jobs["score_cell"] == 2  # A cell's two seeds share its job.
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


def test_without_snakemakes_own_records_a_new_setting_gives_new_scores(folder):
    before = pd.read_csv(folder / SCORES)
    shutil.rmtree(folder / ".snakemake")
    assert due(folder) == ({}, set())
    printed = run(folder, UNWEIGHTED)
    assert jobs_in(printed)[1] == BOTH_CELLS
    assert json.loads((folder / f"{CELL}.json").read_text())["settings"]["composition"] == "sum"
    assert pd.read_csv(folder / SCORES)["score"].tolist() != before["score"].tolist()
    assert "composition sum (mean)" in (folder / TABLE).read_text()

    # The earlier scores are kept, and going back to their settings trains nothing.
    pd.testing.assert_frame_equal(pd.read_csv(moved_to(folder, printed) / "scores.csv"), before)
    assert jobs_in(run(folder))[1] == set()
    pd.testing.assert_frame_equal(pd.read_csv(folder / SCORES), before)


@pytest.mark.parametrize("padding", [0, 2**20])
def test_an_edit_that_keeps_a_files_size_and_time_is_noticed(folder, padding):
    """A large file's hash is cached once the file has settled."""
    path = folder / "mine.txt"
    if padding:
        path.write_text(path.read_text() + "\n" * padding)
        time.sleep(2.1)
        run(folder)
        assert list(folder.glob("results/_store/hashes/*"))
    status = path.stat()
    path.write_text(path.read_text().replace("size 1", "size 7"))
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    shutil.rmtree(folder / ".snakemake")
    assert due(folder)[1] == {"ant/mine"}


def test_a_new_label_or_a_new_file_below_a_linked_folder_is_noticed(folder, tmp_path):
    with appended({folder / "own/defects/ant-1.5.csv": "\n"}):
        assert due(folder)[1] == BOTH_CELLS
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere" / "circle").symlink_to(tmp_path / "elsewhere")
    (folder / "own/corpus/alpha/linked").symlink_to(tmp_path / "elsewhere")
    arguments = "results/kept/corpus/tokens.txt", "--configfile", "study.yaml"
    assert codevecs(folder, "run", *arguments).returncode == 0
    assert planned(folder, *arguments)[0] == {}
    (tmp_path / "elsewhere" / "New.java").write_text("class New {}")
    assert planned(folder, *arguments)[0]["extract_project"] == 1


def test_a_reinstall_new_times_and_a_moved_folder_rerun_nothing(finished, tmp_path):
    folder = shutil.copytree(finished, tmp_path / "moved", copy_function=shutil.copy)
    home = copy_project(tmp_path / "reinstalled")
    for path in (*home.rglob("*.py"), *folder.glob("own/**/*"), folder / "mine.txt"):
        path.touch()
    assert due(folder, home=home) == ({}, set())
    assert column_name(folder / "mine.txt") == column_name(finished / "mine.txt")


def test_a_table_from_a_clock_that_is_ahead_is_still_made_again(folder):
    for path in folder.glob("results/kept/**/*"):
        os.utime(path, (time.time() + 3600,) * 2)
    assert due(folder, {"notes": {"study": "New."}})[0] == {"write_table": 1, "write_data": 1}


def test_progress_and_a_new_metric_retrain_nothing_and_a_change_to_the_model_does(folder, tmp_path):
    home = copy_project(tmp_path / "edited")
    package = home / "workflow/scripts/codevecs"
    (package / "metrics/other.py").write_text((package / "metrics/accuracy.py").read_text())
    harmless = {package / "runtime/progress.py": "CHANGED = 1\n", package / "tasks/defects.py": "# A remark.\n"}
    with appended(harmless):
        assert due(folder, {"device": "cpu"}, home=home) == ({}, set())
    with appended({package / "tasks/learners/linear.py": "CHANGED = 1\n"}):
        jobs, cells = due(folder, home=home)
    assert cells == BOTH_CELLS
    assert not jobs.keys() & {"read_dataset", "encode_dataset", "make_embedding"}


def test_a_study_under_a_new_name_trains_nothing(folder):
    renamed = {**STUDY, "study": "again", "datasets": {"Ant": ANT}}
    done = codevecs(folder, "run", "results/again/scores.csv", "-p", *write_config(folder, renamed))
    assert jobs_in(done.stderr)[0] == {"write_data": 1}, done.stderr
    assert (folder / "results/again/scores.csv").read_text() == (folder / SCORES).read_text().replace(",ant,", ",Ant,")
    assert json.loads((folder / "results/again/cells/Ant/mine/seed1.json").read_text())["dataset"] == "Ant"


def test_a_narrower_study_of_the_same_name_keeps_the_earlier_scores_and_a_wider_one_stays(folder):
    wider = merge(STUDY, {"datasets": {"more": ANT}})
    assert "They are kept" not in run(folder, wider)
    before = (folder / SCORES).read_text()
    (folder / "base.yaml").write_text((folder / "study.yaml").read_text())
    done = codevecs(folder, "run", SCORES, *write_config(folder, {"extends": "base.yaml", "only": ["more"]}))
    assert set(pd.read_csv(folder / SCORES)["dataset"]) == {"more"}, done.stderr
    earlier = moved_to(folder, done.stderr)
    assert (earlier / "scores.csv").read_text() == before
    assert codevecs(folder, "report", str(earlier), "--out", "rebuilt").returncode == 0
    assert (folder / "rebuilt/scores.csv").read_text() == before


def test_running_in_a_folder_of_format_1_keeps_all_of_it(folder, tmp_path):
    with tarfile.open(HOME / "tests/data/format-1.tar.xz") as archive:
        archive.extractall(tmp_path / "old", filter="data")
    old = next(path.parent for path in sorted(tmp_path.glob("old/**/scores.csv")) if path.parent.name != "naming")
    shutil.rmtree(folder / "results")
    shutil.copytree(old, folder / "results/kept")
    assert content(moved_to(folder, run(folder))) == content(old)
    assert set(pd.read_csv(folder / SCORES)["embedding"]) == {"none", "mine"}


@pytest.mark.parametrize("suffix", ["json", "parquet"])
def test_a_truncated_cell_is_restored_or_computed_again(folder, suffix):
    shown, before = folder / f"{CELL}.{suffix}", (folder / SCORES).read_text()
    stored = folder / "results/_store/runs" / json.loads((folder / f"{CELL}.json").read_text())["key"]
    os.truncate(shown, 20)
    assert jobs_in(run(folder))[1] == set()
    assert shown.stat().st_size > 20
    for path in (shown, *stored.glob(f"*.{suffix}")):
        os.truncate(path, 20)
    assert jobs_in(run(folder))[1] == {"ant/mine"}
    assert (folder / SCORES).read_text() == before


def test_no_run_writes_a_finished_result_again_and_the_store_can_be_deleted(folder):
    before = content(folder / "results/kept/cells")
    shutil.rmtree(folder / "results/_store")
    assert due(folder) == ({}, set())
    run(folder, targets=(f"{CELL}.json", SCORES, "--forceall"))
    assert content(folder / "results/kept/cells") == before
    assert len(list(folder.glob("results/_store/runs/*"))) == 4


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


WAITS = {"seeds": [1], "skip": ["none"], "protocols": {"slow": {"protocol": "waiting:Waiting"}}}
SLOW_CELL = "results/kept/cells/ant@slow/mine/seed1"


@pytest.fixture
def held(folder):
    """The process of a run whose one job has started, and waits until the file `hold` is removed."""
    (folder / "waiting.py").write_text(WAITING)
    (folder / "hold").touch()
    command = [*COMMAND, "run", SCORES, *write_config(folder, STUDY | WAITS)]
    env = environment(HOME / "workflow/scripts")
    process = subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.DEVNULL, start_new_session=True)
    try:
        wait_until(lambda: (folder / "started").exists())
        yield process
    finally:
        (folder / "hold").unlink(missing_ok=True)
        process.kill()


def test_a_job_that_outlives_its_run_does_not_replace_the_next_runs_cell(folder, held):
    held.kill()
    held.wait()
    scaled = WAITS | {"tasks": {"defects": {"scale": True}}}
    run(folder, scaled, [SCORES])
    before = content(folder / "results/kept/cells")
    stored = set(folder.glob("results/_store/runs/[!.]*"))

    (folder / "hold").unlink()
    (log,) = folder.glob("results/_earlier/kept/*/logs/cells/ant@slow/mine/seed1.log")
    wait_until(lambda: "has changed since" in log.read_text())
    assert content(folder / "results/kept/cells") == before
    assert "Nothing to be done" in run(folder, scaled, [SCORES])

    # Its own result was stored. Even if that is put in the cell's place by hand, it is not used.
    (orphan,) = set(folder.glob("results/_store/runs/[!.]*")) - stored
    shutil.copy(orphan / "record.json", folder / f"{SLOW_CELL}.json")
    shutil.copy(orphan / "predictions.parquet", folder / f"{SLOW_CELL}.parquet")
    run(folder, scaled, [SCORES])
    assert content(folder / "results/kept/cells") == before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_after_ctrl_c_or_a_kill_the_same_command_goes_on(folder, held, stop):
    second = codevecs(folder, "run", SCORES, "--configfile", "study.yaml")
    assert "error: Another run of the study kept is going on in this folder." in second.stderr
    os.killpg(held.pid, stop)
    held.wait()
    (folder / "hold").unlink()
    assert jobs_in(run(folder, WAITS, [SCORES]))[1] == {"ant@slow/mine"}
    assert pd.read_csv(folder / SCORES, keep_default_na=False)["variant"].tolist() == ["", "slow"]
    assert not list(folder.glob("results/**/.partial-*"))


def test_an_input_that_changes_during_its_job_is_not_stored_under_the_old_key(folder):
    (folder / "editing.py").write_text(
        "from codevecs.embeddings.method import METHODS\n"
        "class Editing(METHODS.find('file')):\n"
        "    def build(self, inputs):\n"
        "        inputs.files['path'].write_text('size 9 9')\n"
        "        return super().build(inputs)\n"
    )
    config = merge(STUDY, {"embeddings": {"mine": {"method": "editing:Editing"}}})
    done = codevecs(folder, "run", TABLE, *write_config(folder, config))
    assert "error: mine.txt has changed since this run was planned." in done.stderr
    assert len(list(folder.glob("results/_store/embeddings/*"))) == 1
