"""The neural cases. Ours is a task's own learner in the one training loop; a baseline is eager and in float32.

Both train on the same examples, after steps on others to warm up. The check is the loss, on further examples, of our
trained weights: as we compute it, and as the tests' plain form does.
"""

import copy
import math
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from importlib import import_module
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from benchmarks import eager
from benchmarks.timing import Result, Setup, timed
from codevecs.datasets.encoded import Encoded
from codevecs.planning.plan import Plan
from codevecs.protocols.original import starting_rows
from codevecs.runtime.machine import Machine
from codevecs.symbols import STOP
from codevecs.tasks.task import Trial
from codevecs.training import loop, runtime
from codevecs.training.devices import send
from plain import models as plain
from plain.naming import Namer

Loss = Callable[[np.ndarray], Tensor]


class Bench:
    """One dataset's cell with random vectors, cut down to a few batches."""

    def __init__(self, setup: Setup, plan: Plan, task: str, steps: int, dim: int = 128) -> None:
        row = [row for row in plan.study.rows.values() if row.task == task and not row.variant][-1]
        job = plan.cell(row.folder, next(iter(plan.study.columns)))
        data, cell = Encoded.load(job.inputs), job.params | {"seed": 1, "dim": dim}  # type: ignore[arg-type]
        self.settings, self.data, self.rows = row.settings, data, starting_rows(data, {}, cell)[0]
        size, order = row.settings["batch_size"], np.random.default_rng(0).permutation(data.split("train"))
        count = min(math.ceil(steps * setup.size), len(order) // size // 2) * size
        self.timed, self.warm, self.held = order[:count], order[count : 2 * count], order[-4:]
        self.trial = Trial(data, self.rows, row.settings, row.metric, 1, Machine(setup.device))
        self.run, self._module = runtime.start(self.trial.machine, 1), import_module(f"codevecs.tasks.{task}")
        self.learner = self._module.learner(self.trial, self.run)
        self.model: Any = self.learner.model

    def tensor(self, values: np.ndarray) -> Tensor:
        return torch.tensor(values, dtype=torch.int64, device=self.run.device)

    def _batches(self, examples: np.ndarray) -> list[np.ndarray]:
        """As the task would form them."""
        frame = self.data.examples.assign(split=np.where(self.data.examples.index.isin(examples), "train", "test"))
        trial = replace(self.trial, data=replace(self.data, examples=frame))
        return self._module.learner(trial, self.run).objective.batches(np.random.default_rng(0))

    def _time(self, trainer: loop.Trainer, warm: list[np.ndarray], batches: list[np.ndarray]) -> float:
        def train(parts: list[np.ndarray]) -> None:
            sum(trainer.step(batch, self.settings["learning_rate"]) for batch in parts).item()  # type: ignore[union-attr]

        train(warm)
        return timed(lambda: train(batches))[0]

    def ours(self) -> float:
        trainer = loop.Trainer(self.model, self.learner.objective, self.settings, self.run)
        # A shape's graph is recorded when it comes a second time.
        warm = self._batches(self.warm) + self._batches(self.timed) * 2 * self.run.graphs
        return self._time(trainer, warm, self._batches(self.timed))

    def theirs(self, model: nn.Module, loss: Loss) -> float:
        """With the same optimiser as ours."""
        batches, current = np.split(self.timed, len(self.timed) // self.settings["batch_size"]), []

        def prepare(batch: np.ndarray) -> list[np.ndarray]:
            current.append(batch)
            return [batch]

        objective = loop.Objective(lambda rng: batches, prepare, lambda _: loss(current.pop()))
        trainer = loop.Trainer(
            model.to(self.run.device).train(), objective, self.settings, runtime.Runtime(self.run.device, False)
        )
        # The plain forms make their tensors on the default device. Setting one slows every call, so a CPU does not.
        with nullcontext() if self.run.device.type == "cpu" else self.run.device:
            return self._time(trainer, [self.warm[: len(batches[0])]], batches)

    def result(self, case: str, baseline: str, ours: float, theirs: float, oracle: Loss) -> Result:
        self.model.eval()
        objective = self.learner.objective
        with torch.no_grad():
            with self.run.precision():
                fast = objective.loss(*send(objective.prepare(self.held), next(self.model.parameters()))).item()
            self.model.cpu()
            return Result(case, baseline, ours, theirs, "loss", fast, oracle(self.held).item())

    def classes(self, batch: np.ndarray) -> Tensor:
        labels = self.data.examples["label"]
        return torch.tensor(np.unique(labels.iloc[self.data.split("train")]).searchsorted(labels.iloc[batch]))


def _textcnn(setup: Setup, dim: int, steps: int) -> Iterator[Result]:
    bench = Bench(setup, setup.plan, "classification", steps, dim)
    twin, tokens = copy.deepcopy(bench.model), bench.data.arrays["tokens"]

    def loss(model: nn.Module) -> Loss:
        return lambda batch: F.cross_entropy(plain.textcnn(model, tokens.take(batch)), bench.classes(batch))

    yield bench.result(f"textcnn_{dim}", "Conv1d", bench.ours(), bench.theirs(twin, loss(twin)), loss(bench.model))


def textcnn_128(setup: Setup) -> Iterator[Result]:
    return _textcnn(setup, 128, 48)


def textcnn_768(setup: Setup) -> Iterator[Result]:
    return _textcnn(setup, 768, 16)


def authorship(setup: Setup) -> Iterator[Result]:
    bench = Bench(setup, setup.plan, "authorship", 8)
    model, tokens = (
        eager.PaddedLSTM(bench.rows, bench.model.output.out_features, bench.settings),
        bench.data.arrays["tokens"],
    )
    theirs = bench.theirs(
        model, lambda batch: F.cross_entropy(model(bench.tensor(tokens.take(batch).padded().T)), bench.classes(batch))
    )

    def oracle(batch: np.ndarray) -> Tensor:
        return F.cross_entropy(plain.author_lstm(bench.model, tokens.take(batch)), bench.classes(batch))

    yield bench.result("authorship", "padded nn.LSTM", bench.ours(), theirs, oracle)


def astnn(setup: Setup) -> Iterator[Result]:
    bench, theirs = Bench(setup, setup.plan, "clones", 2), math.nan
    pairs, labels = (
        bench.data.examples[["program", "other"]].to_numpy(),
        bench.data.examples["label"].to_numpy(np.float32),
    )
    if setup.astnn:
        model, nested = eager.authors_astnn(
            setup.astnn, bench.data.arrays, bench.rows, bench.settings, setup.device != "cpu"
        )
        trees = {program: nested(program) for program in pairs[[*bench.timed, *bench.warm]].ravel()}

        def loss(batch: np.ndarray) -> Tensor:
            chances = model(*([trees[program] for program in side] for side in pairs[batch].T))
            return F.binary_cross_entropy(chances[:, 0], torch.tensor(labels[batch]))

        theirs = bench.theirs(model, loss)

    def oracle(batch: np.ndarray) -> Tensor:
        return F.binary_cross_entropy_with_logits(
            plain.astnn(bench.model, *pairs[batch].T), torch.tensor(labels[batch])
        )

    yield bench.result("astnn", "the authors' recursive encoder", bench.ours(), theirs, oracle)


def seq2seq(setup: Setup) -> Iterator[Result]:
    """A search for every eight examples that are trained on. The search is from the untrained model, to full length."""
    bench = Bench(setup, setup.plan, "comments", 8)
    sources, targets, settings = bench.data.arrays["source"], bench.data.arrays["target"], bench.settings
    model = eager.PaddedSeq2Seq(bench.model.source.num_embeddings, bench.model.target.num_embeddings, 128, settings)
    searched, limits = bench.timed[::8], (settings["beam"], settings["max_output"])
    model.to(bench.run.device).eval()
    bench.model.eval()
    with torch.no_grad():
        ours = timed(lambda: bench.learner.predict(searched))[0]
        theirs = timed(lambda: [model.search(bench.tensor(sources[row]), *limits).cpu() for row in searched])[0]
    search = Result("seq2seq_search", "a beam for each source", ours, theirs)

    def loss(batch: np.ndarray) -> Tensor:
        words = targets.take(batch).padded(targets.lengths[batch].max() + 1)
        words[np.arange(len(batch)), targets.lengths[batch]] = STOP
        return model(bench.tensor(sources.take(batch).padded().T), bench.tensor(words.T))

    def oracle(batch: np.ndarray) -> Tensor:
        return torch.stack([plain.Translator(bench.model, sources[row]).loss(targets[row]) for row in batch]).mean()

    bench.model.train()
    training = bench.result("seq2seq_training", "eager loop", bench.ours(), bench.theirs(model, loss), oracle)
    yield replace(training, case="seq2seq", ours_s=training.ours_s + ours, baseline_s=training.baseline_s + theirs)
    yield from (training, search)


def naming(setup: Setup) -> Iterator[Result]:
    assert setup.plan.study.naming
    bench = Bench(setup, Plan(setup.plan.study.naming), "naming", 3)
    twin, bodies, names = copy.deepcopy(bench.model), bench.data.arrays["body"], bench.data.arrays["name"]

    def loss(model: nn.Module) -> Loss:
        return lambda batch: torch.stack([Namer(model, bodies[row]).loss(names[row].tolist()) for row in batch]).mean()

    yield bench.result(
        "naming", "one method at a time", bench.ours(), bench.theirs(twin, loss(twin)), loss(bench.model)
    )
