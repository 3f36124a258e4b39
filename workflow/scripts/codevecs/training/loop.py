"""The one training loop."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from codevecs.errors import InputError
from codevecs.runtime.progress import progress
from codevecs.training.devices import Arrays
from codevecs.training.optimiser import Optimiser, learning_rate
from codevecs.training.runtime import Runtime
from codevecs.training.steps import GraphedSteps, Steps

_POOL = 8  # batches whose examples are sorted by length together

History = list[dict[str, float]]


@dataclass(frozen=True)
class Objective:
    """The host turns a batch into arrays, and the device turns those into a loss. Neither keeps a state of its own."""

    batches: Callable[[np.random.Generator], list[np.ndarray]]  # of one epoch
    prepare: Callable[[np.ndarray], Arrays]
    loss: Callable[..., Tensor]
    replayable: bool = False  # see GraphedSteps
    pace: Callable[[np.ndarray], float] = lambda batch: 1.0  # multiplies a batch's learning rate


def batches(examples: np.ndarray, size: int, lengths: np.ndarray | None, rng: np.random.Generator) -> list[np.ndarray]:
    """Every example once, in batches of nearly equal size. With `lengths`, a batch needs little padding."""
    order, count = rng.permutation(examples), math.ceil(len(examples) / size)
    if lengths is None:
        return np.array_split(order, count)
    pools = np.array_split(order, math.ceil(count / _POOL))
    by_length = np.concatenate([pool[np.argsort(lengths[pool], kind="stable")] for pool in pools])
    parts = np.array_split(by_length, count)
    return [parts[index] for index in rng.permutation(count)]


@dataclass
class _Position:
    """How far training is. With the model, the optimiser and the random state, this is a checkpoint."""

    total: Tensor  # this epoch's loss so far, summed over examples
    step: int = 0
    seconds: float = 0
    history: History = field(default_factory=list)
    best: dict[str, Tensor] | None = None  # the model at its highest validation score


class Trainer:
    def __init__(self, model: nn.Module, objective: Objective, settings: Mapping[str, Any], runtime: Runtime) -> None:
        self.model, self.objective, self.settings, self.runtime = model, objective, settings, runtime
        self.optimiser = Optimiser(model, settings)
        self.steps = (GraphedSteps if runtime.graphs and objective.replayable else Steps)(objective.loss, runtime)
        self._constrain = getattr(model, "constrain", lambda: None)
        self._checkpoint = runtime.checkpoint.of(runtime.facts())
        self._generator: Any = torch if runtime.device.type == "cpu" else torch.cuda
        self._at = _Position(torch.zeros((), device=runtime.device))

    def step(self, batch: np.ndarray, rate: float) -> Tensor:
        loss = self.steps(self.objective.prepare(batch))
        self.optimiser.step(rate * self.objective.pace(batch))
        self._constrain()
        return loss

    def fit(self, seed: int, validate: Callable[[], float] | None = None) -> History:
        """Train, and leave the model at the epoch with the highest validation score, or else at the last.

        The order of the batches depends on the seed alone, so it is the same for every embedding.
        """
        self._resume()
        at, each = self._at, len(self.objective.batches(np.random.default_rng([seed, 1])))
        with progress(self._last_epoch() * each, "steps", len(at.history) * each + at.step) as bar:
            while len(at.history) < self._last_epoch():
                epoch, began = len(at.history) + 1, time.perf_counter() - at.seconds
                parts = self.objective.batches(np.random.default_rng([seed, epoch]))
                bar.total = bar.n - at.step + len(parts) * (self._last_epoch() - len(at.history))
                self.model.train()
                for batch in parts[at.step :]:
                    at.total += self.step(batch, learning_rate(self.settings, epoch)) * len(batch)
                    at.step, at.seconds = at.step + 1, time.perf_counter() - began
                    bar.update()
                    self._checkpoint.offer(self._state)
                if not at.total.isfinite():
                    raise InputError(f"The loss was not finite in epoch {epoch}. Lower `learning_rate`.")
                self.model.eval()
                record = {"epoch": epoch, "loss": at.total.item() / sum(map(len, parts))}
                record |= {"validation": self._validate(validate)} if validate else {}
                at.history.append(record | {"seconds": time.perf_counter() - began})
                at.total, at.step, at.seconds = torch.zeros_like(at.total), 0, 0
                print(", ".join(f"{key} {value:.4g}" for key, value in at.history[-1].items()), flush=True)
        if at.best:
            self.model.load_state_dict(at.best)
        return at.history

    def _scores(self) -> list[float]:
        return [epoch["validation"] for epoch in self._at.history]

    def _validate(self, validate: Callable[[], float]) -> float:
        earlier = self._scores()
        with self.optimiser.averaged():
            score = validate()
            if score >= max(earlier, default=-math.inf):
                self._at.best = self._weights()
        # Merity et al.'s trigger: the score is below the best of those that are more than `average_after` epochs old.
        if "average_after" in self.settings and score < max(earlier[: -self.settings["average_after"]], default=score):
            self.optimiser.start_averaging()
        return score

    def _last_epoch(self) -> int:
        """With `patience`, as far as the scores so far tell."""
        if "patience" not in self.settings:
            return self.settings["epochs"]
        return min(self.settings["epochs"], int(np.argmax([-math.inf, *self._scores()])) + self.settings["patience"])

    def _weights(self) -> dict[str, Tensor]:
        return {name: value.to("cpu", copy=True) for name, value in self.model.state_dict().items()}

    def _state(self) -> tuple[Any, ...]:
        """On the host, so that the next attempt may have another card."""
        at = replace(self._at, total=self._at.total.cpu())
        return at, self._weights(), self.optimiser.saved(), self._generator.get_rng_state()

    def _resume(self) -> None:
        if saved := self._checkpoint.load():
            at, weights, optimiser, random = saved
            self._at = replace(at, total=at.total.to(self.runtime.device))
            self.model.load_state_dict(weights)
            self.optimiser.restore(*optimiser)
            self._generator.set_rng_state(random)


def infer(
    function: Callable[[np.ndarray], Tensor],
    examples: np.ndarray,
    size: int,
    runtime: Runtime,
    lengths: np.ndarray | None = None,
) -> Tensor:
    """`function` of every example, in their order, on the CPU."""
    order = np.arange(len(examples)) if lengths is None else np.argsort(lengths[examples], kind="stable")
    with torch.no_grad(), runtime.precision():
        parts = [function(examples[order[start : start + size]]) for start in range(0, len(order), size)]
    return torch.cat(parts).cpu()[np.argsort(order)]
