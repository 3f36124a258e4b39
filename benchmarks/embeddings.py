"""The embeddings that are trained without PyTorch, beside gensim and Stanford's GloVe."""

import re
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from gensim.models import Word2Vec

from benchmarks.inputs import Setup
from benchmarks.results import Check, Result
from benchmarks.timing import take_turns
from codevecs.embeddings.corpus import commonest_tokens, token_counts
from codevecs.embeddings.method import Embedding
from codevecs.embeddings.methods.glove import Glove
from codevecs.embeddings.methods.path_skipgram import PathSkipGram
from codevecs.embeddings.methods.word2vec import Word2vec
from codevecs.embeddings.trainers import glove as glove_trainer

# Each side does its work this many times, so that each goes first once.
_ROUNDS = 2
_PROBE_PAIRS = 20_000
# Stanford's `cooccur` writes each cell as two 32-bit ids and a 64-bit count.
_BYTES_PER_CELL = 16


def word2vec(setup: Setup) -> Iterator[Result]:
    """Ours is gensim too, so this measures what the workflow adds to it."""
    corpus = setup.corpus()
    method = Word2vec(epochs=1)
    ours: list[Embedding] = []
    theirs: list[Embedding] = []

    def gensim(_: int) -> None:
        model = _gensim_model(corpus.text, method.dim, method.window, method.negative, method.min_count)
        model.train(corpus_file=str(corpus.text), total_words=model.corpus_total_words, epochs=method.epochs)
        theirs.append(Embedding(model.wv.index_to_key, model.wv.vectors))

    rounds = setup.scaled(_ROUNDS)
    seconds = take_turns(lambda _: ours.append(method.build(corpus)), gensim, range(rounds))
    checks = [_neighbour_check(corpus.text, ours[-1], theirs[-1])]
    yield Result("word2vec", "gensim called directly, float32", f"{rounds} x 1 epoch", seconds, checks)


def path_skipgram(setup: Setup) -> Iterator[Result]:
    """No other program trains this model. The baseline is gensim's skip-gram on the text, scaled to as many pairs.

    Ours includes reading the triples, and its output vectors are wider by a path's vector. gensim's leaves out counting
    the vocabulary.
    """
    corpus = setup.corpus()
    method = PathSkipGram()
    window = Word2vec().window
    model = _gensim_model(corpus.text, method.dim, window, method.negative, min_count=1)
    rounds = setup.scaled(_ROUNDS)
    rates = np.linspace(model.alpha, model.min_alpha, rounds + 1)
    ours: list[Embedding] = []
    centre_words: list[int] = []

    def gensim_epoch(epoch: int) -> None:
        trained, _ = model.train(
            corpus_file=str(corpus.text),
            total_words=model.corpus_total_words,
            epochs=1,
            start_alpha=rates[epoch],
            end_alpha=rates[epoch + 1],
        )
        centre_words.append(trained)

    PathSkipGram(epochs=1).build(corpus)  # This compiles the kernel.
    seconds = take_turns(lambda _: ours.append(method.build(corpus)), gensim_epoch, range(rounds))

    # gensim draws the reach on each side of a centre word evenly from 1 to `window`.
    their_pairs = sum(centre_words) * (window + 1)
    our_pairs = sum(embedding.facts["pairs_trained"] for embedding in ours)
    seconds = seconds._replace(baseline=seconds.baseline * our_pairs / their_pairs)
    checks = [_neighbour_check(corpus.text, ours[-1], Embedding(model.wv.index_to_key, model.wv.vectors))]
    work = f"{rounds} x {method.epochs} epochs, {our_pairs:,} pairs"
    yield Result("path_skipgram", "gensim's skip-gram scaled to as many pairs, float32", work, seconds, checks)


def _gensim_model(text: Path, dim: int, window: int, negative: int, min_count: int) -> Word2Vec:
    """An untrained skip-gram with the text's vocabulary."""
    model = Word2Vec(sg=1, vector_size=dim, window=window, negative=negative, min_count=min_count, workers=1)
    model.build_vocab(corpus_file=str(text))
    return model


def _neighbour_check(text: Path, ours: Embedding, theirs: Embedding) -> Check:
    """Whether both tables put a token nearer to the next token of the text than to one from anywhere in it.

    The figure is the share of trials that a table gets right less the share that it gets wrong, so chance is 0.
    """
    known = set(ours.keys) & set(theirs.keys)
    tokens = [token for token in text.read_text(encoding="utf-8").split() if token in known]
    place, elsewhere = np.random.default_rng(0).integers(len(tokens) - 1, size=(2, _PROBE_PAIRS))

    def skill(table: Embedding) -> float:
        row_of = {token: row for row, token in enumerate(table.keys)}
        rows = np.array([row_of[token] for token in tokens])
        # Skip-gram vectors share one large component, which says only how common a token is.
        centred = table.vectors - np.average(table.vectors, axis=0, weights=np.bincount(rows, minlength=len(row_of)))
        units = centred / np.linalg.norm(centred, axis=1, keepdims=True)
        to_next = (units[rows[place]] * units[rows[place + 1]]).sum(axis=1)
        to_other = (units[rows[place]] * units[rows[elsewhere]]).sum(axis=1)
        return float(np.sign(to_next - to_other).mean())

    return Check("neighbours told from random tokens", skill(ours), skill(theirs), margin=0.15)


def glove(setup: Setup) -> Iterator[Result]:
    """Counting and training are timed apart. Ours trains in float32, and Stanford's program has only float64."""
    corpus = setup.corpus()
    method = Glove()
    settings = method.model_dump(exclude={"window", "min_count"})
    stanford = _Stanford(setup.peers.glove, corpus.text, method, setup.scratch)
    missing_option = None if setup.peers.glove else "--glove"
    rounds = setup.scaled(_ROUNDS)
    matrices: list[Any] = []
    losses: list[float] = []

    def count(_: int) -> None:
        tokens = commonest_tokens(token_counts(corpus.text, method.min_count), method.min_count)
        matrices.append(glove_trainer.count_cooccurrences(corpus.text, tokens, method.window))

    def train(_: int) -> None:
        losses.extend(glove_trainer.train(matrices[-1], corpus.machine, **settings).losses)

    counting = take_turns(count, lambda _: stanford.count(), range(rounds))
    glove_trainer.train(matrices[-1], corpus.machine, **settings | {"epochs": 1})  # This compiles the kernel.
    training = take_turns(train, lambda _: stanford.train(), range(rounds))

    cells = matrices[-1].nnz
    checks = [] if missing_option else [Check("last epoch's cost", losses[-1], stanford.last_cost(), 0.02)]
    work = f"{rounds} x {method.epochs} epochs of {cells:,} cells"
    yield Result(
        "glove", "Stanford's shuffle and glove, float64 to our float32", work, training, checks, missing_option
    )

    checks = [] if missing_option else [Check("cells", cells, stanford.cell_count(), 0.02)]
    work = f"{rounds} x the corpus"
    yield Result("glove_counts", "Stanford's vocab_count and cooccur, float64", work, counting, checks, missing_option)


class _Stanford:
    """Stanford's four programs, with the settings of our method. Without their folder, it runs nothing."""

    def __init__(self, programs: Path | None, text: Path, method: Glove, scratch: Path) -> None:
        self._programs = programs
        self._text = text.resolve()
        self._method = method
        self._scratch = scratch

    def count(self) -> None:
        self._run("vocab_count", {"min-count": self._method.min_count}, self._text, "vocabulary")
        self._run("cooccur", {"vocab-file": "vocabulary", "window-size": self._method.window}, self._text, "cells")

    def train(self) -> None:
        self._run("shuffle", {"seed": self._method.seed}, self._scratch / "cells", "shuffled")
        options = {
            "vocab-file": "vocabulary",
            "input-file": "shuffled",
            "binary": 1,
            "threads": 1,
            "seed": self._method.seed,
            "iter": self._method.epochs,
            "vector-size": self._method.dim,
            "eta": self._method.learning_rate,
            "x-max": self._method.x_max,
            "alpha": self._method.alpha,
        }
        self._run("glove", options, self._text, "output")

    def cell_count(self) -> int:
        return (self._scratch / "cells").stat().st_size // _BYTES_PER_CELL

    def last_cost(self) -> float:
        return float(re.findall(r"cost: (\S+)", (self._scratch / "glove.log").read_text())[-1])

    def _run(self, program: str, options: dict[str, Any], source: Path, output: str) -> None:
        """Run a program in the scratch folder, where it also leaves its temporary files."""
        if self._programs is None:
            return
        arguments = [word for name, value in options.items() for word in (f"-{name}", str(value))]
        with (
            source.open("rb") as stdin,
            (self._scratch / output).open("wb") as stdout,
            (self._scratch / f"{program}.log").open("wb") as log,
        ):
            command = [str(self._programs / program), *arguments]
            subprocess.run(command, check=True, cwd=self._scratch, stdin=stdin, stdout=stdout, stderr=log)
