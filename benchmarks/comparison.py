"""Train one of our networks beside its baseline.

The two start from the same weights, and get the same batches, optimiser, number format and device. Ours is the task's
own learner, in the workflow's training loop.
"""

import itertools
import time
from collections.abc import Callable
from dataclasses import replace
from typing import Any, cast

import numpy as np
import torch

from benchmarks.baselines.baseline import Baseline, BaselineTrainer
from benchmarks.inputs import Setup
from benchmarks.results import Check, Result
from benchmarks.timing import Seconds, cpu_seconds, take_turns
from codevecs.datasets.encoded import Encoded
from codevecs.runtime.machine import Machine
from codevecs.tasks.task import Trial
from codevecs.training.backend import start_backend
from codevecs.training.batches import send
from codevecs.training.loop import Trainer

# Makes a baseline from a task's settings, its dataset and the starting vectors.
MakeBaseline = Callable[[Any, Encoded, np.ndarray], Baseline]

_SEED = 1
# The two sides draw different dropout masks, so their losses may drift apart by this share of the starting loss.
_DRIFT = 0.1
_SAME_WEIGHTS_TOLERANCE = 0.01


class Comparison:
    def __init__(self, setup: Setup, task_name: str, make_baseline: MakeBaseline, dim: int = 128) -> None:
        row, self.data = setup.dataset(task_name)
        self.setup = setup
        self.task = cast(Any, row.task)
        vectors = self.task.random_vectors(len(self.data.vocabulary), dim, _SEED)
        trial = Trial(self.data, vectors, row.metric, _SEED, Machine(setup.device, cuda_graphs=setup.cuda_graphs))
        self.backend = start_backend(trial.machine, _SEED)
        self.learner = self.task.learner(trial, self.backend)
        self.baseline = make_baseline(self.task, self.data, vectors).to(self.backend.device)
        self.baseline.copy_weights(self.learner.model)

    @property
    def number_format(self) -> str:
        return self.backend.facts()["precision"]

    def draw_batches(self, count: int) -> list[np.ndarray]:
        """The first batches that the task would train on, from as many epochs as that takes."""
        rng = np.random.default_rng(_SEED)
        epochs = (self.learner.objective().batches(rng) for _ in itertools.count())
        return list(itertools.islice(itertools.chain.from_iterable(epochs), count))

    def time(
        self,
        ours: Callable[[np.ndarray], object],
        baseline: Callable[[np.ndarray], object],
        warm_up: list[np.ndarray],
        batches: list[np.ndarray],
    ) -> Seconds:
        """Seconds of CPU time or, on a GPU, of wall clock."""
        clock = cpu_seconds if self.backend.device.type == "cpu" else _wall_seconds_after_gpu
        take_turns(ours, baseline, warm_up, clock)
        return take_turns(ours, baseline, batches, clock)

    def train(self, case: str, description: str, steps: int, warm_up_steps: int = 2) -> Result:
        """Time the steps, and check both trained models on a batch that comes after them."""
        warm_up_steps = self.setup.scaled(warm_up_steps)
        *batches, unseen = self.draw_batches(warm_up_steps + self.setup.scaled(steps) + 1)
        warm_up, timed = batches[:warm_up_steps], batches[warm_up_steps:]
        if self.backend.device.type == "cuda":
            # A card's libraries choose their kernels for each new shape, and a shape is recorded when it comes again.
            warm_up += 2 * timed

        starting_loss = self.losses(unseen)[0]
        plan = self.task.training_plan()
        ours = Trainer(self.learner.model, self.learner.objective(), plan, self.backend)
        # Autocast's cache is turned off for CUDA graphs, which the baseline does not use.
        theirs = BaselineTrainer(self.baseline, plan, replace(self.backend, cuda_graphs=False))
        self.learner.model.train()
        self.baseline.train()
        seconds = self.time(lambda batch: ours.step(batch, plan.learning_rate), theirs.step, warm_up, timed)

        checks = [Check("loss of each trained model", *self.losses(unseen), margin=_DRIFT * starting_loss)]
        if self.baseline.is_same_function:
            self.baseline.copy_weights(self.learner.model)
            checks.append(Check("loss of our trained weights", *self.losses(unseen), _SAME_WEIGHTS_TOLERANCE))
        work = f"{len(timed)} steps of {len(unseen)} examples"
        return Result(case, description, work, seconds, checks)

    @torch.no_grad()
    def losses(self, examples: np.ndarray) -> tuple[float, float]:
        """Our model's loss and the baseline's, without dropout."""
        self.learner.model.eval()
        self.baseline.eval()
        objective = self.learner.objective()
        with self.backend.autocast():
            ours = objective.loss(send(objective.prepare(examples), self.backend.device))
            return ours.item(), self.baseline.loss(examples).item()


def _wall_seconds_after_gpu() -> float:
    torch.cuda.synchronize()
    return time.perf_counter()
