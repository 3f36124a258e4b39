"""Helpers that run a study, or plan one, as a user would."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter
from contextlib import contextmanager

import yaml

from codevecs.io.home import HOME
from codevecs.planning.loading import load_studies
from codevecs.planning.plan import Plan
from codevecs.results.workspace import Workspace

RELEASES = {"train_labels": "1.5.csv", "train_code": "1.5.zip", "test_labels": "1.6.csv", "test_code": "1.6.tar.gz"}
# A dataset of the generated sources, if those are the source `own`.
ANT = {"reader": "promise", **{key: f"own/defects/ant-{name}" for key, name in RELEASES.items()}}
COMMAND = [sys.executable, "-c", "from codevecs.cli import main; main()"]


def environment(package):
    return os.environ | {"PYTHONPATH": str(package)}


def snakemake(folder, *arguments, home=HOME):
    """The output of a run that must succeed."""
    command = [sys.executable, "-m", "snakemake", "-s", home / "Snakefile", "--cores", "all", "--show-failed-logs"]
    env = environment(home / "workflow" / "scripts")
    done = subprocess.run([*command, *arguments], cwd=folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-6000:]
    return done.stdout + done.stderr


def copy_project(folder):
    for name in ("workflow", "config", "envs", "profiles"):
        shutil.copytree(HOME / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("Snakefile", "pyproject.toml", "README.md"):
        shutil.copy(HOME / name, folder)
    return folder


def codevecs(folder, *arguments, package=HOME / "workflow" / "scripts"):
    """The command, from the package in that folder."""
    return subprocess.run([*COMMAND, *arguments], cwd=folder, env=environment(package), capture_output=True, text=True)


def jobs_in(output):
    """How many jobs of each rule Snakemake's output has, and the dataset/embedding of their cells."""
    cells = set(re.findall(r"output: results/[\w/]+/cells/([^/]+/[^/]+)/", output))
    return Counter(re.findall(r"(?m)^ *(?:local)?rule (\w+):", output)), cells


def planned(folder, *arguments, home=HOME):
    return jobs_in(snakemake(folder, "--dry-run", *arguments, home=home))


def write_config(folder, config):
    (folder / "study.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    return "--configfile", "study.yaml"


def plan_of(config, naming=False):
    return Plan(load_studies(config)[-1 if naming else 0], Workspace())


@contextmanager
def appended(edits):
    """Inside this, each of these files ends with some more text."""
    before = {path: path.read_bytes() for path in edits}
    try:
        for path, text in edits.items():
            path.write_bytes(before[path] + text.encode())
        yield
    finally:
        for path, content in before.items():
            path.write_bytes(content)
