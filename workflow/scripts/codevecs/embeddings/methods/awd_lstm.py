"""The input embeddings of an AWD-LSTM language model, trained on the corpus's text."""

import math
from itertools import repeat
from pathlib import Path

import numpy as np
import torch

from codevecs.embeddings.method import Embedding, Inputs, Settings, token_counts
from codevecs.models.language_model import AWDLSTM, splits_for
from codevecs.errors import InputError
from codevecs.training import loop, runtime
from codevecs.training.devices import send

OTHER, LINE_END = 0, 1  # the first two ids
_PIECES, _EVERY = 100, 20  # the text is cut into pieces, and every twentieth is for validation


def stream_of(text: Path, tokens: list[str]) -> np.ndarray:
    index = {token: row for row, token in enumerate(tokens, 2)}
    with text.open(encoding="utf-8") as lines:
        return np.concatenate(
            [np.array([*map(index.get, line.split(), repeat(OTHER)), LINE_END], np.int32) for line in lines]
        )


def windows(steps: int, length: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Every step once, in order, in windows whose lengths vary around `length` or, one time in twenty, half of it."""
    centres = np.where(rng.random(steps // 5 + 1) < 0.95, length, length / 2)
    cuts = np.cumsum(np.maximum(5, rng.normal(centres, 5).astype(int)))
    return np.split(np.arange(steps), cuts[cuts < steps])


def _columns(stream: np.ndarray, count: int) -> np.ndarray:
    return stream[: len(stream) // count * count].reshape(count, -1).T


def build(inputs: Inputs, settings: Settings) -> Embedding:
    counts = token_counts(inputs.files["text"], settings["min_count"])
    counts.pop("<unk>", None)  # WikiText's own
    tokens = [
        token for token, count in counts.most_common(settings["max_vocabulary"]) if count >= settings["min_count"]
    ]
    pieces, size, length = (
        np.array_split(stream_of(inputs.files["text"], tokens), _PIECES),
        len(tokens) + 2,
        settings["window"],
    )
    held_out = np.concatenate(pieces[_EVERY - 1 :: _EVERY])
    del pieces[_EVERY - 1 :: _EVERY]
    training = _columns(np.concatenate(pieces), settings["batch_size"])
    validation = _columns(held_out, max(1, min(settings["batch_size"], len(held_out) // (4 * length))))
    if len(training) < 2:
        raise InputError(f"The corpus is too small for a `batch_size` of {settings['batch_size']}.")

    run = runtime.start(inputs.machine, settings["seed"])
    model = AWDLSTM(size, splits_for(size), settings).to(run.device)

    @torch.no_grad()
    def validate() -> float:
        carried, total = model.carried[:, :, : validation.shape[1]] * 0, 0.0
        for start in range(0, len(validation) - 1, length):
            _, given, *targets = send(model.prepare(validation[start : start + length + 1], False), model.bias)
            with run.precision():
                states, _, carried = model.read(given, carried)
                total += model.surprise(states, *targets).item() * len(given)
        return -total / (len(validation) - 1)

    objective = loop.Objective(
        batches=lambda rng: windows(len(training) - 1, length, rng),
        prepare=lambda steps: model.prepare(training[steps[0] : steps[-1] + 2], steps[0] == 0),
        loss=model.loss,
        pace=lambda steps: len(steps) / length,
    )
    history = loop.Trainer(model, objective, settings, run).fit(settings["seed"], validate)
    losses, seen = [-epoch["validation"] for epoch in history], np.bincount(training.ravel(), minlength=size) + 1
    perplexity, unigram = math.exp(min(*losses, 99)), math.exp(-np.log(seen / seen.sum())[validation[1:]].mean())
    if not perplexity < unigram:
        raise InputError(
            f"The language model's perplexity, {perplexity:.1f}, does not beat that of counting tokens, {unigram:.1f}. "
            "Give it more `epochs`, a smaller `batch_size` or more text."
        )
    facts = {"losses": losses, "perplexity": perplexity, "unigram_perplexity": unigram, "tokens": counts.total()}
    return Embedding(tokens, model.embedding.weight.detach().cpu().numpy()[2:], facts | run.facts())
