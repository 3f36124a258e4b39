"""The training loop that every network uses, and its counterpart for inference."""

import math
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from tqdm import tqdm

from codevecs.errors import Diverged
from codevecs.runtime.progress import progress
from codevecs.training.backend import Backend, denormals_flushed
from codevecs.training.optimiser import Updater, WeightAverage
from codevecs.training.settings import TrainingPlan
from codevecs.training.steps import EagerSteps, GraphedSteps

# A record for each epoch, with its `epoch`, `loss`, `seconds` and, if there is one, its `validation` score.
History = list[dict[str, float]]


@dataclass(frozen=True)
class Objective:
    """What to train on. These functions keep no state of their own, because a checkpoint would not have it."""

    # Draws the batches of one epoch, each as an array of example numbers.
    batches: Callable[[np.random.Generator], list[np.ndarray]]
    # Turns example numbers into a named batch of arrays, on the host.
    prepare: Callable[[np.ndarray], Any]
    # Turns that batch, once it is on the device, into its mean loss.
    loss: Callable[[Any], Tensor]
    # Whether the loss can be replayed from a CUDA graph. `GraphedSteps` says what that takes.
    replayable: bool = False
    # Gives a factor for the learning rate of a batch, from its example numbers.
    rate_factor: Callable[[np.ndarray], float] | None = None
    # Runs after each update, for example to keep weights within a norm.
    after_step: Callable[[], None] | None = None


@dataclass
class _Position:
    """How far training has come."""

    # The first three fields are about the epoch under way. Its loss is summed over the examples, and stays on the
    # device so that no step has to wait for it.
    loss_sum: Tensor
    steps: int = 0
    seconds: float = 0
    history: History = field(default_factory=list)
    # The model's state at its highest validation score.
    best_weights: dict[str, Tensor] | None = None


class Trainer:
    """Trains a model, saves a checkpoint now and then, and goes on from that checkpoint after an interruption."""

    def __init__(self, model: nn.Module, objective: Objective, plan: TrainingPlan, backend: Backend) -> None:
        self.model = model
        self.objective = objective
        self.plan = plan
        self.backend = backend
        self.updater = Updater(model, plan)
        step_type = GraphedSteps if backend.cuda_graphs and objective.replayable else EagerSteps
        self.steps = step_type(objective.loss, backend)
        self._average = WeightAverage(model)
        self._checkpoint = backend.checkpoint.under(backend.facts())
        # The module that holds the state of this device's random numbers.
        self._random: Any = torch if backend.device.type == "cpu" else torch.cuda
        self._position = _Position(torch.zeros((), device=backend.device))

    def step(self, examples: np.ndarray, learning_rate: float) -> Tensor:
        """Train on one batch of examples, and return its loss."""
        loss = self.steps(self.objective.prepare(examples))
        if self.objective.rate_factor is not None:
            learning_rate *= self.objective.rate_factor(examples)
        self.updater.step(learning_rate)
        self._average.update()
        if self.objective.after_step is not None:
            self.objective.after_step()
        return loss

    def fit(self, seed: int, validate: Callable[[], float] | None = None) -> History:
        """Train, and leave the model as it was at its highest validation score, or else after the last epoch.

        The order of the batches depends on the seed alone, so it is the same for every embedding.
        """
        self._resume()
        position = self._position
        steps_per_epoch = len(self._batches(seed, epoch=1))
        steps_done = len(position.history) * steps_per_epoch + position.steps
        with denormals_flushed(), progress(self._last_epoch() * steps_per_epoch, "steps", steps_done) as bar:
            while len(position.history) < self._last_epoch():
                self._run_epoch(seed, validate, bar)
        if position.best_weights is not None:
            self.model.load_state_dict(position.best_weights)
        return position.history

    def _batches(self, seed: int, epoch: int) -> list[np.ndarray]:
        return self.objective.batches(np.random.default_rng([seed, epoch]))

    def _run_epoch(self, seed: int, validate: Callable[[], float] | None, bar: tqdm) -> None:
        """Run the next epoch, or what a checkpoint has left of it, and add its record to the history."""
        position = self._position
        epoch = len(position.history) + 1
        began = time.perf_counter() - position.seconds
        batches = self._batches(seed, epoch)
        # With `patience` the last epoch moves, and the number of batches may vary too.
        epochs_left = self._last_epoch() - len(position.history)
        bar.total = bar.n - position.steps + epochs_left * len(batches)

        self.model.train()
        for examples in batches[position.steps :]:
            position.loss_sum += self.step(examples, self.plan.learning_rate_at(epoch)) * len(examples)
            position.steps += 1
            position.seconds = time.perf_counter() - began
            bar.update()
            self._checkpoint.offer(self._state)
        if not position.loss_sum.isfinite():
            raise Diverged(f"The loss was not finite in epoch {epoch}. Lower `learning_rate`.")

        self.model.eval()
        record = {"epoch": epoch, "loss": position.loss_sum.item() / sum(map(len, batches))}
        if validate is not None:
            record["validation"] = self._validate(validate)
        record["seconds"] = time.perf_counter() - began
        print(", ".join(f"{name} {value:.4g}" for name, value in record.items()), flush=True)

        position.history.append(record)
        position.loss_sum = torch.zeros_like(position.loss_sum)
        position.steps = 0
        position.seconds = 0

    def _validation_scores(self) -> list[float]:
        return [record["validation"] for record in self._position.history if "validation" in record]

    def _validate(self, validate: Callable[[], float]) -> float:
        """Score the model, keep its weights if they are the best so far, and start averaging if it is time to."""
        earlier = self._validation_scores()
        with self._average.applied():
            score = validate()
            if score >= max(earlier, default=-math.inf):
                self._position.best_weights = self._copy_weights()
        if self._averaging_trigger([*earlier, score]) is not None:
            self._average.start()
        return score

    def _averaging_trigger(self, scores: list[float]) -> int | None:
        """The epoch after which the weights are averaged, by the non-monotonic trigger of Merity et al. (2018)."""
        if self.plan.average_after is None:
            return None
        lag = self.plan.average_after + 1
        setbacks = np.array(scores[lag:]) <= np.maximum.accumulate(scores[:-lag])
        return lag + 1 + int(setbacks.argmax()) if setbacks.any() else None

    def _last_epoch(self) -> int:
        """The epoch after which training ends, unless a better validation score renews the patience."""
        scores = self._validation_scores()
        if self.plan.patience is None or not scores:
            return self.plan.epochs
        waiting_since = int(np.argmax(scores)) + 1
        if self.plan.average_after is not None:
            # If averaging has not begun, the earliest that it can is after the coming epoch.
            waiting_since = max(waiting_since, self._averaging_trigger(scores) or len(scores) + 1)
        return min(self.plan.epochs, waiting_since + self.plan.patience)

    def _copy_weights(self) -> dict[str, Tensor]:
        return {name: value.to("cpu", copy=True) for name, value in self.model.state_dict().items()}

    def _state(self) -> dict[str, Any]:
        """All that a checkpoint holds. It is on the CPU, so that the next attempt may run on another card."""
        return {
            "position": replace(self._position, loss_sum=self._position.loss_sum.cpu()),
            "model": self._copy_weights(),
            "optimiser": self.updater.state_dict(),
            "average": self._average.state_dict(),
            "random": self._random.get_rng_state(),
        }

    def _resume(self) -> None:
        saved = self._checkpoint.load()
        if saved is None:
            return
        self._position = saved["position"]
        self._position.loss_sum = self._position.loss_sum.to(self.backend.device)
        self.model.load_state_dict(saved["model"])
        self.updater.load_state_dict(saved["optimiser"])
        self._average.load_state_dict(saved["average"])
        self._random.set_rng_state(saved["random"])


def infer(
    function: Callable[[np.ndarray], Tensor],
    examples: np.ndarray,
    batch_size: int,
    backend: Backend,
    lengths: np.ndarray | None = None,
) -> Tensor:
    """Apply `function` to the examples in batches, without gradients. The result is on the CPU, in their order.

    If `lengths` is given, examples of similar length share a batch, so that it needs little padding.
    """
    order = np.arange(len(examples)) if lengths is None else np.argsort(lengths[examples], kind="stable")
    ordered = examples[order]
    with torch.no_grad(), backend.autocast():
        outputs = [function(ordered[start : start + batch_size]) for start in range(0, len(ordered), batch_size)]
    return torch.cat(outputs).cpu()[np.argsort(order)]
