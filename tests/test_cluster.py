"""What `paper` asks SLURM for on every attempt, as a stand-in for `sbatch` records it, and what a node then plans."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter

import pytest

import slurm_stand_in
from codevecs.io.home import HOME
from codevecs.planning.loading import load_study
from codevecs.planning.needs import ceiling, needs
from codevecs.schedule.schedule import Schedule
from studies import ANT, environment, snakemake, write_config

# Seeds multiply the jobs, and change nothing that a job asks for.
PAPER = {"extends": "paper", "seeds": [1], "naming": {"seeds": [1]}}
MANUAL = (HOME / "docs/cluster.md").read_text()
PARTITIONS = re.search(r"(?s)```yaml\n(partitions:.*?)```", MANUAL)[1]
# The plugin waits for 40 seconds before it first asks how jobs are, and no option shortens that.
IMPATIENT_SNAKEMAKE = """
import asyncio
from snakemake.cli import main

sleep = asyncio.sleep
asyncio.sleep = lambda seconds: sleep(min(seconds, 0.3))
main()
"""
OPTIONS = [
    *("--snakefile", HOME / "workflow/Snakefile", "--workflow-profile", HOME / "profiles/default"),
    *("--profile", HOME / "profiles/slurm", "--slurm-partition-config", "partitions.yaml"),
    *("--slurm-no-account", "--slurm-status-command", "squeue", "--jobs", "5000", "--max-jobs-per-timespan", "5000/1s"),
    # The jobs leave empty files, which the workflow's last lines could not read.
    *("--no-hooks", "--drop-metadata"),
    # The stand-in reads each job's outputs from Snakemake's own lines.
    "--printshellcmds",
]


def submitted(folder, config, *targets):
    """Run the study to its end on the stand-ins. Every job fails until its last attempt."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        for download in Schedule(config, set).downloads.values():
            download.folder.mkdir(parents=True)
    (folder / "partitions.yaml").write_text(PARTITIONS)
    command = [sys.executable, "-c", IMPATIENT_SNAKEMAKE, *targets, *write_config(folder, config), *OPTIONS]
    env = environment(HOME / "workflow/scripts") | {"PATH": f"{slurm_stand_in.install(folder)}:{os.environ['PATH']}"}
    output = folder / slurm_stand_in.OUTPUT
    with output.open("w") as file:
        done = subprocess.run(command, cwd=folder, env=env, stderr=file)
    assert done.returncode == 0, output.read_text()[-3000:]
    return slurm_stand_in.submissions(folder)


@pytest.fixture(scope="module")
def jobs(tmp_path_factory):
    return submitted(tmp_path_factory.mktemp("paper"), PAPER, "all", "naming")


def test_no_job_of_paper_asks_for_more_than_64_gb_or_a_day_on_any_attempt(jobs):
    attempts = Counter(job.attempt for job in jobs)
    assert attempts[1] == attempts[2] == attempts[3] > 100
    rules = {rule for job in jobs for rule in job.rules}
    assert {"read_dataset", "make_embedding", "cut_corpus", "score_cell", "write_report"} <= rules
    assert max(job.mem_mb for job in jobs) == 64_000
    assert max(job.minutes for job in jobs) == 24 * 60


def test_a_retry_asks_for_twice_as_much(jobs):
    asked = {(job.attempt, job.mem_mb, job.minutes) for job in jobs if job.rules == {"extract_project"}}
    assert asked == {(1, 16_000, 120), (2, 32_000, 240), (3, 64_000, 480)}


def test_only_networks_go_to_the_gpu_partition(jobs):
    assert {(job.has_gpu, job.partition) for job in jobs} == {(False, "compute"), (True, "gpu")}
    assert {rule for job in jobs if job.has_gpu for rule in job.rules} == {"make_embedding", "score_cell"}


def test_lower_ceilings_hold_for_groups_too(tmp_path):
    config = PAPER | {"resources": {"ceiling": {"mem_mb": 20_000, "runtime": 180}}}
    datasets = [f"results/paper/datasets/{name}/arrays.npz" for name in ("oj", "gcj", "bcb", "github")]
    jobs = submitted(tmp_path, config, *datasets)
    assert [job.rules for job in jobs] == [{"read_dataset", "encode_dataset"}] * 3
    assert {(job.mem_mb, job.minutes) for job in jobs} == {(20_000, 180)}


def test_the_default_ceiling_does_not_cut_a_first_attempt():
    config = load_study({"resources": {"dataset": {"mem_mb": 100_000}}}).config
    assert ceiling(config) == {"mem_mb": 100_000, "runtime": 1440}
    assert [needs(config, "dataset").on("mem_mb", attempt) for attempt in (1, 2)] == [100_000, 100_000]


def test_a_node_shows_the_short_runs_that_were_stored_while_its_job_was_queued(tmp_path, sources, monkeypatch):
    """Another study, or an attempt that was killed, may have stored a run without putting it in this study's folder."""
    config = {
        "study": "late",
        "seeds": [1, 2],
        "sources": {"own": {"path": str(sources)}},
        "corpus": {"projects": ["own/corpus/alpha"]},
        "embeddings": {"none": {"method": "random"}},
        "datasets": {"ant": ANT},
    }
    cell = tmp_path / "results/late/cells/ant/control_trivial"
    snakemake(tmp_path, cell.relative_to(tmp_path) / "seed1.json", *write_config(tmp_path, config))
    shutil.rmtree(cell)
    monkeypatch.chdir(tmp_path)
    Schedule(config, set).step("late", "cells/ant/control_trivial/seed1").job.run(threads=1)
    assert sorted(path.name for path in cell.glob("*.json")) == ["seed1.json", "seed2.json"]
