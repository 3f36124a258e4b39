"""A run: train and test one model, from an embedding under a protocol, or as a control."""

import shutil
from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from codevecs.datasets.encoded import Encoded
from codevecs.metrics.metric import Metric
from codevecs.protocols.control import Control
from codevecs.protocols.protocol import Protocol, RandomTable
from codevecs.results.recipe import Configured, Input, Recipe
from codevecs.results.store import StoredFile
from codevecs.runtime.machine import Machine
from codevecs.tasks.task import Outcome, Task, Trial
from codevecs.vectors.spelling import TokenTable, open_embedding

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
    # The most training examples that the protocol is to use, or 0 for all.
    labels: int

    @abstractmethod
    def outcome(self, trial: Trial) -> Outcome:
        """Train and test. The trial has no vectors yet."""

    def data(self) -> Encoded:
        files = {"examples": self.examples.path, "arrays": self.arrays.path, "vocabulary": self.vocabulary.path}
        return Encoded.load(files)

    def compute(self, out: Path, machine: Machine) -> dict[str, Any]:
        data = self.data()
        metric = self.metric.create()
        no_vectors = np.empty((0, 0), np.float32)
        outcome = self.outcome(Trial(data, no_vectors, metric, self.seed, machine, labels=self.labels))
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
    # A protocol that tunes gives either a learning rate, or the predictions of the runs that have each tried one.
    learning_rate: float | None
    tried: list[StoredFile]

    @abstractmethod
    def table(self) -> TokenTable | RandomTable:
        """Open the embedding."""

    def outcome(self, trial: Trial) -> Outcome:
        trial = replace(trial, learning_rate=self.learning_rate)
        return self.protocol.create().run(self.task.create(), self.table(), trial)

    def compute(self, out: Path, machine: Machine) -> dict[str, Any]:
        if not self.tried:
            return super().compute(out, machine)
        records = [predictions.result.record() for predictions in self.tried]
        best = int(np.argmax([record["validation"] for record in records]))
        search = {"rates_tried": [[record["learning_rate"], record["validation"]] for record in records]}
        if records[best]["seed"] == self.seed:
            # The search has made this very run already.
            shutil.copyfile(self.tried[best].path, out / PREDICTIONS)
            return records[best] | search
        return replace(self, learning_rate=records[best]["learning_rate"], tried=[]).compute(out, machine) | search


@dataclass(frozen=True)
class RandomRun(EmbeddingRun):
    dim: int
    draw: int

    def table(self) -> RandomTable:
        return RandomTable(self.dim, self.draw)


@dataclass(frozen=True)
class TableRun(EmbeddingRun):
    vectors: Input
    subwords: Input
    # For a task that refuses an embedding that has read its test project, the Java that this one was trained on.
    corpora: list[Input]

    def table(self) -> TokenTable:
        return open_table(self.vectors.path, self.subwords.path, self.vectors.sha256())

    def outcome(self, trial: Trial) -> Outcome:
        return super().outcome(replace(trial, corpora=[corpus.path for corpus in self.corpora]))


@lru_cache(maxsize=1)
def open_table(vectors: Path, subwords: Path, content_hash: str) -> TokenTable:
    """The short runs of a cell share a process, and opening a large table takes as long as one of them."""
    return open_embedding(vectors, subwords)
