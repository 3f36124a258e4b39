"""Helpers that give tests a study: as a config, or as a real run."""

import os
import re
import shutil
import subprocess
import sys
from collections import Counter

import yaml

from codevecs.io.home import HOME


def snakemake(folder, *arguments, home=HOME):
    """The output of a run that must succeed."""
    command = [sys.executable, "-m", "snakemake", "-s", home / "Snakefile", "--cores", "all", "--show-failed-logs"]
    done = subprocess.run([*command, *arguments], cwd=folder, capture_output=True, text=True)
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
    command = [sys.executable, "-c", "from codevecs.cli import main; main()", *arguments]
    environment = os.environ | {"PYTHONPATH": str(package)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def planned(folder, *arguments, home=HOME):
    """How many jobs of each rule a run would start, and the dataset/embedding of its cells."""
    output = snakemake(folder, "--dry-run", *arguments, home=home)
    cells = set(re.findall(r"output: results/\w+/cells/([^/]+/[^/]+)/", output))
    return Counter(re.findall(r"(?m)^ *rule (\w+):", output)), cells


def write_config(folder, config):
    (folder / "study.yaml").write_text(yaml.safe_dump(config, sort_keys=False))
    return "--configfile", "study.yaml"
