"""A run: train and test one model, from an embedding under a protocol, or as a control."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from codevecs.datasets.encoded import Encoded
from codevecs.metrics.metric import Metric
from codevecs.protocols.control import Control
from codevecs.protocols.protocol import Protocol, RandomTable
from codevecs.results.recipe import Configured, Input, Recipe
from codevecs.runtime.machine import Machine
from codevecs.tasks.task import Outcome, Task, Trial
from codevecs.vectors.spelling import open_embedding

PREDICTIONS = "predictions.parquet"


@dataclass(frozen=True)
class Run(Recipe):
    kind = "runs"

    examples: Input
    arrays: Input
    vocabulary: Input
    # The metric is part of the key because it chooses the epoch on validation data.
    metric: Configured[Metric]
    seed: int

    @abstractmethod
    def outcome(self, trial: Trial) -> Outcome:
        """Train and test. The trial has no vectors yet."""

    def compute(self, out: Path, machine: Machine) -> dict[str, Any]:
        files = {"examples": self.examples.path, "arrays": self.arrays.path, "vocabulary": self.vocabulary.path}
        data = Encoded.load(files)
        metric = self.metric.create()
        outcome = self.outcome(Trial(data, np.empty((0, 0), np.float32), metric, self.seed, machine))
        outcome.predictions.to_parquet(out / PREDICTIONS)
        return {
            "seed": self.seed,
            "labels": len(data.split("train")),
            "score": metric.score(outcome.predictions),
            "n_test": len(outcome.predictions),
            **outcome.facts,
        }


@dataclass(frozen=True)
class ControlRun(Run):
    control: Configured[Control]
    programs: Input

    def outcome(self, trial: Trial) -> Outcome:
        return self.control.create().run(replace(trial, programs=self.programs.path))


@dataclass(frozen=True)
class EmbeddingRun(Run):
    protocol: Configured[Protocol]
    task: Configured[Task]
    deterministic: bool
    precision: str | None  # None if no network is trained.


@dataclass(frozen=True)
class RandomRun(EmbeddingRun):
    dim: int

    def outcome(self, trial: Trial) -> Outcome:
        return self.protocol.create().run(self.task.create(), RandomTable(self.dim), trial)


@dataclass(frozen=True)
class TableRun(EmbeddingRun):
    vectors: Input
    subwords: Input
    # For a task that refuses an embedding that has read its test project, the Java that this one was trained on.
    corpora: list[Input]

    def outcome(self, trial: Trial) -> Outcome:
        table = open_embedding(self.vectors.path, self.subwords.path)
        trial = replace(trial, corpora=[corpus.path for corpus in self.corpora])
        return self.protocol.create().run(self.task.create(), table, trial)
