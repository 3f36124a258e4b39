"""The neural cases, each at its paper's model size."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import torch
from torch import Tensor

from benchmarks.baselines.astnn import AuthorsASTNN, BatchedASTNN
from benchmarks.baselines.author_lstm import StandardLSTM
from benchmarks.baselines.naming import PaddedCopyAttention
from benchmarks.baselines.seq2seq import StandardSeq2Seq
from benchmarks.baselines.textcnn import StandardCNN
from benchmarks.comparison import Comparison
from benchmarks.inputs import Setup
from benchmarks.results import Check, Result
from benchmarks.timing import Seconds


def textcnn_128(setup: Setup) -> Iterator[Result]:
    yield _textcnn(setup, dim=128, steps=96)


def textcnn_768(setup: Setup) -> Iterator[Result]:
    yield _textcnn(setup, dim=768, steps=32)


def _textcnn(setup: Setup, dim: int, steps: int) -> Result:
    comparison = Comparison(setup, "classification", StandardCNN, dim)
    # Our CNN pads nothing, so its task draws batches at random. The baseline is faster on programs of similar length.
    data = comparison.data
    comparison.learner.lengths = data.arrays["tokens"].lengths[data.examples["program"]]
    description = f"nn.Conv1d on length-sorted batches, {comparison.number_format}"
    return comparison.train(f"textcnn_{dim}", description, steps, warm_up_steps=16)


def astnn(setup: Setup) -> Iterator[Result]:
    comparison = Comparison(setup, "clones", BatchedASTNN)
    description = f"a batched tree encoder in {comparison.number_format} and nn.GRU in float32"
    result = comparison.train("astnn", description, steps=16)
    yield result

    case, description = "astnn_authors", "the authors' own program, float32"
    if setup.peers.astnn is None:
        seconds = Seconds(result.seconds.ours, math.nan)
        yield replace(result, case=case, baseline=description, seconds=seconds, checks=[], missing_option="--astnn")
    else:
        authors = partial(AuthorsASTNN, checkout=setup.peers.astnn, on_gpu=comparison.backend.device.type == "cuda")
        yield Comparison(setup, "clones", authors).train(case, description, steps=2, warm_up_steps=1)


def authorship(setup: Setup) -> Iterator[Result]:
    comparison = Comparison(setup, "authorship", StandardLSTM)
    description = f"padded nn.LSTM on length-sorted batches, {comparison.number_format}"
    yield comparison.train("authorship", description, steps=16)


def naming(setup: Setup) -> Iterator[Result]:
    comparison = Comparison(setup, "naming", PaddedCopyAttention)
    description = f"F.conv1d on a batch padded in groups of similar length, {comparison.number_format}"
    yield comparison.train("naming", description, steps=8)


def seq2seq(setup: Setup) -> Iterator[Result]:
    """Training and search together, with one search for every eight examples that are trained on, and then each."""
    comparison = Comparison(setup, "comments", StandardSeq2Seq)
    search = _search(comparison, batches=2)
    description = f"nn.LSTM and nn.LSTMCell on length-sorted batches, {comparison.number_format}"
    # At the paper's rate the loss leaps about in the first steps, so the two sides' losses could not be compared.
    comparison.task = comparison.task.model_copy(update={"learning_rate": comparison.task.learning_rate / 25})
    training = comparison.train("seq2seq_training", description, steps=16)
    yield Result(
        "seq2seq",
        f"nn.LSTM and nn.LSTMCell on length-sorted batches, with batched beams, {comparison.number_format}",
        f"{training.work} and {search.work}",
        Seconds(training.seconds.ours + search.seconds.ours, training.seconds.baseline + search.seconds.baseline),
        training.checks + search.checks,
    )
    yield training
    yield search


@torch.no_grad()
def _search(comparison: Comparison, batches: int) -> Result:
    """Search with the starting weights, from which comments run to their full length."""
    ours = comparison.learner.model.eval()
    baseline = comparison.baseline.eval()
    assert isinstance(baseline, StandardSeq2Seq)
    sources = comparison.data.arrays["source"]
    beam, max_words = comparison.task.beam, comparison.task.max_output
    our_comments: list[Tensor] = []
    their_comments: list[Tensor] = []

    def our_search(examples: np.ndarray) -> None:
        with comparison.backend.autocast():
            our_comments.append(ours.search(sources.take(examples), beam, max_words).cpu())

    def their_search(examples: np.ndarray) -> None:
        with comparison.backend.autocast():
            their_comments.append(baseline.search(examples, beam, max_words).cpu())

    warm_up, *timed = comparison.draw_batches(1 + comparison.setup.scaled(batches))
    seconds = comparison.time(our_search, their_search, [warm_up], timed)

    # Rounding breaks near ties either way, so the two sides' comments need not be the same. They must be as likely.
    our_loss, their_loss = (
        baseline.loss_of(timed[-1], comments[-1].numpy()).item() for comments in (our_comments, their_comments)
    )
    checks = [Check("loss of the comments found", our_loss, their_loss, tolerance=0.005)]
    work = f"{sum(map(len, timed))} searches"
    return Result("seq2seq_search", f"batched beams, {comparison.number_format}", work, seconds, checks)
