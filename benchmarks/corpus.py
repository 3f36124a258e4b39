"""The cases that read the corpus: extraction, and the embeddings that are trained without PyTorch."""

import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from subprocess import DEVNULL

import numpy as np
import pandas as pd
from gensim.models import Word2Vec

from benchmarks.timing import Result, Setup, method_settings, run, timed
from codevecs.embeddings import glove as our_glove
from codevecs.embeddings import path_skipgram as our_path_skipgram
from codevecs.embeddings import word2vec as our_word2vec
from codevecs.embeddings.method import Inputs, token_counts
from codevecs.runtime.machine import Machine
from codevecs.planning.study import project_name

EXTRACT = [sys.executable, "-c", "from codevecs.cli import main; main()", "extract"]


def _inputs(setup: Setup) -> Inputs:
    return Inputs({"text": Path(setup.plan.results, "corpus", "tokens.txt")}, list(map(Path, setup.plan.corpus())))


def extract(setup: Setup) -> Iterator[Result]:
    """Seconds of CPU of each whole command, with its output written. Neither caps the paths of a method."""
    ours = theirs = np.zeros(2)
    for number, project in enumerate(setup.plan.study.corpus["projects"]):
        source, out = setup.plan.extraction(project_name(project)).params["files"]["project"], setup.work / str(number)
        seconds = run([*EXTRACT, source, "--out", out, "--jobs", 1, "--max-contexts", 0], stdout=DEVNULL)[1]
        ours = ours + np.array([seconds, pd.read_parquet(out / "methods")["regular"].sum()])
        if setup.code2vec:
            limits = ["--max_path_length", 8, "--max_path_width", 2, "--num_threads", 1]
            with (out / "theirs.txt").open("w+b") as lines:
                command = ["java", "-cp", setup.code2vec, "JavaExtractor.App", *limits, "--dir", source]
                seconds = run(command, stdout=lines, stderr=DEVNULL)[1]
                lines.seek(0)
                theirs = theirs + np.array([seconds, sum(1 for _ in lines)])
    theirs = theirs if setup.code2vec else theirs * np.nan
    yield Result("extract", "code2vec's JavaExtractor", ours[0], theirs[0], "methods", ours[1], theirs[1], 0.1)


def _gensim(text: Path, epochs: int, **options: int) -> tuple[float, float, int]:
    """Its seconds for the vocabulary and for training, and the number of centre words that it trained."""
    model = Word2Vec(sg=1, vector_size=128, workers=1, **options)
    counting, _ = timed(lambda: model.build_vocab(corpus_file=str(text)))
    total = model.corpus_total_words
    training, (words, _) = timed(lambda: model.train(corpus_file=str(text), total_words=total, epochs=epochs))
    return counting, training, words


def path_skipgram(setup: Setup) -> Iterator[Result]:
    """Ours includes reading the triples, and has 50 more columns. gensim's time is scaled to as many pairs."""
    inputs, settings = _inputs(setup), method_settings("path_skipgram")
    our_path_skipgram.build(inputs, settings | {"epochs": 1})  # compiles the kernel
    ours, embedding = timed(lambda: our_path_skipgram.build(inputs, settings))
    _, seconds, words = _gensim(inputs.files["text"], 1, negative=settings["negative"], min_count=1, window=5)
    pairs, (first, *_, last) = 6 * words, embedding.facts["losses"]  # a window of 1 to 5 on each side
    theirs = seconds / pairs * embedding.facts["pairs_trained"]
    yield Result("path_skipgram", "gensim skip-gram", ours, theirs, "last epoch's loss over the first's", last / first)


def word2vec(setup: Setup) -> Iterator[Result]:
    """What the workflow adds to gensim's own time."""
    ours, _ = timed(lambda: our_word2vec.build(_inputs(setup), method_settings("word2vec", epochs=2)))
    yield Result("word2vec", "gensim, called directly", ours, sum(_gensim(_inputs(setup).files["text"], 2)[:2]))


def glove(setup: Setup) -> Iterator[Result]:
    text, settings = _inputs(setup).files["text"], method_settings("glove")
    counting, matrix = timed(lambda: our_glove.count(text, token_counts(text, 1), settings)[1])
    our_glove.train(matrix, settings | {"epochs": 1}, Machine())  # compiles the kernel
    training, (_, costs) = timed(lambda: our_glove.train(matrix, settings, Machine()))
    counted = Result("glove_counts", "Stanford's vocab_count and cooccur", counting, np.nan, "cells", matrix.nnz)
    trained = Result("glove", "Stanford's shuffle and glove", training, np.nan, "last epoch's cost", costs[-1])
    if setup.glove:
        vocabulary, cells, shuffled, log = (setup.work / name for name in ("vocabulary", "cells", "shuffled", "log"))

        def stanford(program: str, source: Path, out: Path, *options: object) -> float:
            with source.open("rb") as given, out.open("wb") as written, log.open("wb") as errors:
                command = [Path(setup.glove or "", program), *options]
                return run(command, stdin=given, stdout=written, stderr=errors)[0]

        known = "-vocab-file", vocabulary
        seconds = stanford("vocab_count", text, vocabulary, "-min-count", 1)
        seconds += stanford("cooccur", text, cells, *known, "-window-size", 5, "-overflow-file", setup.work / "o")
        counted = replace(counted, baseline_s=seconds, theirs=cells.stat().st_size / 16)
        seconds = stanford("shuffle", cells, shuffled, "-temp-file", setup.work / "t")
        files = "-input-file", shuffled, "-save-file", setup.work / "vectors", "-binary", 1
        seconds += stanford(
            "glove", text, setup.work / "out", *known, *files, "-threads", 1, "-iter", 5, "-vector-size", 128
        )
        trained = replace(trained, baseline_s=seconds, theirs=float(re.findall(r"cost: (\S+)", log.read_text())[-1]))
    yield from (trained, counted)
