"""Which runs a cell has."""

from dataclasses import dataclass
from typing import NamedTuple

from codevecs.planning.study import Row
from codevecs.protocols.frozen import Frozen
from codevecs.protocols.tuned import Tuned
from codevecs.results.manifest import BASELINE, baseline_for
from codevecs.tasks.neural import NeuralTask


class RunId(NamedTuple):
    """One run within its cell."""

    seed: int
    # Which of the random tables of `none` it starts from, counting from 1. It is 0 in any other cell.
    table: int = 0
    # For a run that only tries a learning rate, which one, counting from 1.
    rate: int = 0

    @property
    def name(self) -> str:
        """Such as `seed1` or `seed1-table2-rate3`."""
        name = f"seed{self.seed}"
        if self.table:
            name += f"-table{self.table}"
        if self.rate:
            name += f"-rate{self.rate}"
        return name


@dataclass(frozen=True)
class Cell:
    """All runs of one row with one embedding, or with one control."""

    row: Row
    embedding: str

    @property
    def name(self) -> str:
        return f"{self.row.name}/{self.embedding}"

    @property
    def is_control(self) -> bool:
        return self.embedding in self.row.controls

    @property
    def column(self) -> str:
        """Under `frozen`, an embedding has a second cell, of its random tables. This is its name for both."""
        return self.embedding.removesuffix(baseline_for(""))

    @property
    def is_verdicts_baseline(self) -> bool:
        """Under `tuned` and `frozen`, `none` is the protocol's own random tables, whatever columns the study has."""
        return self.row.gives_verdicts and self.embedding == BASELINE

    @property
    def is_short(self) -> bool:
        """Runs without a network take about as long as starting a job does, so a cell's short runs share one."""
        return self.is_control or self.row.is_frozen or not self.row.task.neural

    def run_ids(self) -> list[RunId]:
        """The runs that are scored."""
        row = self.row
        if isinstance(row.protocol, Frozen) and (self.is_verdicts_baseline or self.embedding != self.column):
            return [RunId(seed, table) for table in range(1, row.protocol.tables + 1) for seed in row.seeds]
        if not isinstance(row.protocol, Tuned):
            return [RunId(seed) for seed in row.seeds]
        if self.is_verdicts_baseline:
            tables = row.protocol.tables if row.task.neural else row.protocol.linear_tables
            return [RunId(seed, table) for table in range(1, tables + 1) for seed in row.seeds]
        if self.is_control and row.task.neural and not row.labels:
            # On a whole training set of this size, the seed would change next to nothing, and each fit is slow.
            return [RunId(row.seeds[0])]
        return [RunId(seed) for seed in row.seeds]

    def learning_rates(self) -> list[float]:
        """The rates that the cell's network chooses from. There are none if it keeps its task's, or is no network."""
        row = self.row
        if isinstance(row.protocol, Tuned) and isinstance(row.task, NeuralTask) and not self.is_control:
            return row.protocol.learning_rates(row.task)
        return []
