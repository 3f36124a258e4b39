"""Path extraction, beside code2vec's JavaExtractor. Each side is a whole command that writes its output."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.inputs import Setup
from benchmarks.results import Check, Result
from benchmarks.timing import take_turns
from codevecs.embeddings.triples import load_methods
from codevecs.languages.limits import Limits

EXTRACT = [sys.executable, "-c", "from codevecs.cli import main; main()", "extract"]

_METHODS_TOLERANCE = 0.01
# The two parsers build different trees, so the same limits admit somewhat different pairs of leaves.
_PATHS_TOLERANCE = 0.25


def extract(setup: Setup) -> Iterator[Result]:
    """Both sides have the same limits on a path's length and width, and keep all the paths of a method."""
    jar = setup.peers.code2vec
    projects = setup.java_projects()
    our_folders = {project: setup.scratch / f"ours-{number}" for number, project in enumerate(projects)}
    their_files = {project: setup.scratch / f"theirs-{number}.txt" for number, project in enumerate(projects)}

    def ours(project: Path) -> None:
        _run_ours(project, our_folders[project])

    def theirs(project: Path) -> None:
        if jar:
            _run_java_extractor(jar, project, their_files[project])

    # This brings every file into the page cache, and our kernels into Numba's. Java keeps nothing between commands.
    files = [file for project in projects for file in project.rglob("*.java")]
    for file in files:
        file.read_bytes()
    _run_ours(max(files, key=lambda file: file.stat().st_size), setup.scratch / "warm-up")
    seconds = take_turns(ours, theirs, projects)

    checks = []
    if jar:
        # JavaExtractor leaves out constructors, and methods that have no body.
        our_paths = load_methods(list(our_folders.values())).query("regular")["paths"]
        their_paths = pd.concat(map(_paths_of_each_method, their_files.values()))
        checks = [
            Check("methods", len(our_paths), len(their_paths), _METHODS_TOLERANCE),
            Check("paths", our_paths.sum(), their_paths.sum(), _PATHS_TOLERANCE),
        ]
    work = f"{len(files):,} files, all paths"
    yield Result("extract", "code2vec's JavaExtractor", work, seconds, checks, None if jar else "--code2vec")


def _run_ours(source: Path, out: Path) -> None:
    options = ["--out", str(out), "--jobs", "1", "--max-contexts", "0"]
    subprocess.run([*EXTRACT, str(source), *options], check=True, stdout=subprocess.DEVNULL)


def _run_java_extractor(jar: Path, source: Path, out: Path) -> None:
    # The serial collector spares Java the CPU time of its background threads.
    java = ["java", "-XX:+UseSerialGC", "-cp", str(jar), "JavaExtractor.App"]
    limits = ["--max_path_length", str(Limits.max_length), "--max_path_width", str(Limits.max_width)]
    with out.open("wb") as lines:
        command = [*java, *limits, "--num_threads", "1", "--dir", str(source)]
        subprocess.run(command, check=True, stdout=lines, stderr=subprocess.DEVNULL)


def _paths_of_each_method(output: Path) -> pd.Series:
    """JavaExtractor writes a line for each method: its name and its paths, with spaces between them."""
    with output.open("rb") as lines:
        return pd.Series([len(line.split()) - 1 for line in lines])
