"""Extraction and an epoch of each embedding: on a tenth of a corpus and on all of it, and with one thread and two."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.extraction import EXTRACT
from codevecs.embeddings.method import METHODS, Inputs, save_embedding
from codevecs.runtime.machine import Machine

_SETTINGS: dict[str, dict[str, Any]] = {
    "word2vec": {},
    "fasttext": {},
    "glove": {},
    "path_skipgram": {},
    # These are `quick`'s limits on the vocabularies, without which the output layer would grow with the corpus.
    "code2vec": {"held_out": "a-tenth", "batch_size": 256, "contexts": 50, "max_paths": 50000, "max_names": 30000},
}

# A process's peak memory starts from that of its parent. So this small one starts each stage, and prints its figures.
_MEASURE = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


class Measurement(NamedTuple):
    stage: str
    share: float  # Of the corpus's files.
    tokens: int
    threads: int
    seconds: float  # Of wall clock, because CPU time would hide what a second thread gains.
    peak_mb: float


def measure(projects: Sequence[Path], scratch: Path) -> Iterator[Measurement]:
    """Run each stage as a process of its own."""
    files = sorted(file for project in projects for file in project.rglob("*.java"))
    held_out = scratch / "corpus-10"
    for every, threads in ((10, 1), (1, 1), (1, 2)):
        source = scratch / f"source-{every}"
        corpus = scratch / f"corpus-{every}"
        if not source.exists():
            source.mkdir()
            for number, file in enumerate(files[::every]):
                shutil.copyfile(file, source / f"{number:06}.java")
        commands: dict[str, list[object]] = {"extract": [*EXTRACT, source, "--out", corpus, "--jobs", threads]}
        for method in _SETTINGS:
            commands[method] = [sys.executable, "-m", __name__, method, corpus, held_out, threads]
        for stage, command in commands.items():
            seconds, peak_mb = _run(command, threads)
            tokens = len((corpus / "tokens.txt").read_bytes().split())
            yield Measurement(stage, 1 / every, tokens, threads, seconds, peak_mb)


def _run(command: list[object], threads: int) -> tuple[float, float]:
    """A command's seconds of wall clock, and its peak memory in MB."""
    environment = os.environ | {"OMP_NUM_THREADS": str(threads)}
    printed = subprocess.check_output([sys.executable, "-c", _MEASURE, *map(str, command)], env=environment)
    seconds, peak_mb = map(float, printed.split())
    return seconds, peak_mb


def train_one_epoch(method: str, corpus: Path, held_out: Path, threads: int) -> None:
    inputs = Inputs({"text": corpus / "tokens.txt", "held_out": held_out}, [corpus], Machine("cpu", threads))
    embedding = METHODS.create(method, {"epochs": 1} | _SETTINGS[method]).build(inputs)
    save_embedding(embedding, corpus.parent / f"{method}.bin")


if __name__ == "__main__":
    train_one_epoch(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]), int(sys.argv[4]))
