"""Extraction and an epoch of each embedding: on a tenth of a corpus and on all of it, and with one thread and two."""

import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

from benchmarks.corpus import EXTRACT
from benchmarks.timing import method_settings, run
from codevecs.embeddings.method import Inputs, make_embedding
from codevecs.runtime.machine import Machine

_METHODS: dict[str, dict[str, Any]] = {
    "word2vec": {},
    "fasttext": {},
    "glove": {},
    "path_skipgram": {},
    # At `quick`'s limits on the vocabularies, without which the output layer would grow with the corpus.
    "code2vec": {"held_out": "", "batch_size": 256, "contexts": 50, "max_paths": 50000, "max_names": 30000},
}


def measure(projects: Sequence[Path], work: Path) -> Iterator[tuple[str, float, int, int, float, float]]:
    """Stage, share of the files, tokens, threads, seconds of wall clock and peak MB, of a process of its own."""
    files = sorted(file for project in projects for file in project.rglob("*.java"))
    for every, threads in ((10, 1), (1, 1), (1, 2)):
        source, out = work / f"source-{every}", work / f"corpus-{every}"
        if not source.exists():
            source.mkdir()
            for number, file in enumerate(files[::every]):
                shutil.copyfile(file, source / f"{number:06}.java")
        commands = {"extract": [*EXTRACT, source, "--out", out, "--jobs", threads]}
        commands |= {
            name: [sys.executable, "-m", __name__, name, out, work / "corpus-10", threads] for name in _METHODS
        }
        for stage, command in commands.items():
            seconds, _, memory = run(["env", f"OMP_NUM_THREADS={threads}", *command], stdout=DEVNULL)
            yield stage, 1 / every, len((out / "tokens.txt").read_bytes().split()), threads, seconds, memory


if __name__ == "__main__":
    method, corpus, held_out = sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3])
    inputs = Inputs({"text": corpus / "tokens.txt", "held_out": held_out}, [corpus], Machine("cpu", int(sys.argv[4])))
    paths = {key: corpus.parent / key for key in ("vectors", "subwords", "record")}
    make_embedding(method, inputs, method_settings(method, epochs=1, **_METHODS[method]), paths, "")
