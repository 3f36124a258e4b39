"""Lay a text out for the language model, train the model on it, and check that it has learnt something."""

import math
from itertools import repeat
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from codevecs.errors import InputError
from codevecs.models.language_model import AWDLSTM, Window
from codevecs.training.backend import Backend
from codevecs.training.batches import send
from codevecs.training.loop import Objective, Trainer
from codevecs.training.settings import TrainingPlan

# Two ids come before those of the vocabulary's tokens.
UNKNOWN = 0
LINE_END = 1
FIRST_TOKEN = 2

# The text is cut into 100 pieces and every twentieth is held out, so that validation samples all parts of the corpus.
_PIECES = 100
_HELD_OUT_EVERY = 20
# Each stream starts from an empty state, so a small validation text is cut into fewer streams of this many windows.
_MIN_VALIDATION_WINDOWS = 4

# These are Merity et al.'s numbers for windows of varying length.
_FULL_LENGTH_PROBABILITY = 0.95
_LENGTH_DEVIATION = 5
_MIN_LENGTH = 5

# The loss of a model that has diverged is capped at this, so that its perplexity does not overflow.
_MAX_LOSS = 99


class Streams(NamedTuple):
    """A text as token ids. Each column is one stretch of it, and the model reads the columns side by side."""

    training: np.ndarray  # (steps, batch)
    validation: np.ndarray  # (steps, at most batch)


class Perplexities(NamedTuple):
    """Both are of the validation text."""

    model: float
    unigram: float


def read_streams(text: Path, tokens: list[str], batch_size: int, window: int) -> Streams:
    """Number a text by a vocabulary, and split it for training and validation."""
    training_pieces = []
    validation_pieces = []
    for number, piece in enumerate(np.array_split(_read_ids(text, tokens), _PIECES), 1):
        if number % _HELD_OUT_EVERY == 0:
            validation_pieces.append(piece)
        else:
            training_pieces.append(piece)

    training = _as_columns(np.concatenate(training_pieces), batch_size)
    if len(training) < 2:
        raise InputError(f"The corpus is too small for a `batch_size` of {batch_size}.")
    held_out = np.concatenate(validation_pieces)
    long_streams = len(held_out) // (_MIN_VALIDATION_WINDOWS * window)
    return Streams(training, _as_columns(held_out, max(1, min(batch_size, long_streams))))


def _read_ids(text: Path, tokens: list[str]) -> np.ndarray:
    index = {token: row for row, token in enumerate(tokens, FIRST_TOKEN)}
    lines = []
    with text.open(encoding="utf-8") as file:
        for line in file:
            # This calls `index.get(token, UNKNOWN)` for each token, and is faster than a comprehension.
            ids = map(index.get, line.split(), repeat(UNKNOWN))
            lines.append(np.array([*ids, LINE_END], np.int32))
    return np.concatenate(lines)


def _as_columns(ids: np.ndarray, count: int) -> np.ndarray:
    """Cut a text into stretches of equal length, and drop what is left over: (steps, count)."""
    steps = len(ids) // count
    return ids[: steps * count].reshape(count, steps).T


def draw_windows(steps: int, length: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Cut the steps into windows, in order. Their lengths vary around `length` or, one time in twenty, half of it.

    With a fixed length, the same tokens would start a window in every epoch, and never get gradients through a context.
    """
    most_windows = steps // _MIN_LENGTH + 1
    mean_lengths = np.where(rng.random(most_windows) < _FULL_LENGTH_PROBABILITY, length, length / 2)
    lengths = np.maximum(_MIN_LENGTH, rng.normal(mean_lengths, _LENGTH_DEVIATION).astype(int))
    ends = np.cumsum(lengths)
    return np.split(np.arange(steps), ends[ends < steps])


@torch.no_grad()
def validation_loss(model: AWDLSTM, text: np.ndarray, window: int, backend: Backend) -> float:
    """The mean cross-entropy of a text that is (steps, streams)."""
    state = torch.zeros_like(model.carried_state[:, :, : text.shape[1]])
    predicted_steps = len(text) - 1
    total = 0.0
    for start in range(0, predicted_steps, window):
        batch = send(model.prepare(text[start : start + window + 1], continues=True), backend.device)
        with backend.autocast():
            output = model(batch.tokens, state)
            total += model.cross_entropy(output.states, batch).item() * len(batch.tokens)
        state = output.last_state
    return total / predicted_steps


def train(
    model: AWDLSTM, streams: Streams, plan: TrainingPlan, backend: Backend, *, window: int, seed: int
) -> list[float]:
    """Train the model, leave it as it was after its best epoch, and return each epoch's validation loss."""

    def prepare(steps: np.ndarray) -> Window[np.ndarray]:
        # The step after the window is the last one's target.
        return model.prepare(streams.training[steps[0] : steps[-1] + 2], continues=steps[0] > 0)

    def validate() -> float:
        # The trainer looks for the highest score.
        return -validation_loss(model, streams.validation, window, backend)

    objective = Objective(
        batches=lambda rng: draw_windows(len(streams.training) - 1, window, rng),
        prepare=prepare,
        loss=model.loss,
        # The loss is a mean, so without this factor the tokens of a short window would count for more.
        rate_factor=lambda steps: len(steps) / window,
    )
    history = Trainer(model, objective, plan, backend).fit(seed, validate)
    return [-epoch["validation"] for epoch in history]


def check_perplexity(best_loss: float, streams: Streams, vocabulary_size: int) -> Perplexities:
    """Refuse a model that predicts no better than the tokens' frequencies do, since its vectors would be noise."""
    smoothed_counts = np.bincount(streams.training.ravel(), minlength=vocabulary_size) + 1
    log_probabilities = np.log(smoothed_counts / smoothed_counts.sum())
    unigram = math.exp(-log_probabilities[streams.validation[1:]].mean())
    perplexity = math.exp(min(best_loss, _MAX_LOSS))
    if not perplexity < unigram:
        raise InputError(
            f"The language model's perplexity, {perplexity:.1f}, does not beat that of counting tokens, {unigram:.1f}. "
            "Give it more `epochs`, a smaller `batch_size` or more text."
        )
    return Perplexities(perplexity, unigram)
