"""A study: its columns and rows, each with its components configured."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from codevecs.config.settings import Mark
from codevecs.datasets.reader import Reader
from codevecs.datasets.view import View
from codevecs.datasets.views.texts import Texts
from codevecs.embeddings.encoder import TextEncoder
from codevecs.embeddings.method import Method
from codevecs.embeddings.methods.random import Random
from codevecs.metrics.metric import Metric
from codevecs.planning.config import StudyConfig
from codevecs.protocols.control import Control
from codevecs.protocols.frozen import Frozen
from codevecs.protocols.protocol import Protocol
from codevecs.protocols.tuned import Tuned
from codevecs.tasks.task import Task


@dataclass(frozen=True)
class Column:
    """An embedding."""

    name: str
    title: str
    method_name: str
    method: Method
    tables: list[int]
    compare: bool | Literal["tuned"]
    # One of the study's `corpora`, or None for its `corpus`.
    corpus: str | None

    @property
    def is_random(self) -> bool:
        """Random vectors are drawn by each run, so there is no table to train or to store."""
        return isinstance(self.method, Random)

    @property
    def is_encoder(self) -> bool:
        return isinstance(self.method, TextEncoder)

    @property
    def has_table(self) -> bool:
        return not self.is_random and not self.is_encoder

    @property
    def made_from(self) -> list[str]:
        """The other columns whose vectors it reads."""
        return list(self.method.marked(Mark.EMBEDDING).values())


@dataclass(frozen=True)
class Row:
    """A dataset under one protocol and one variant's settings."""

    dataset: str
    # This is "" for the rows of Tables 3 and 4. Under another protocol than `original`, it is that protocol's name.
    variant: str
    title: str
    reader_name: str
    reader: Reader
    task_name: str
    task: Task
    metric_name: str
    metric: Metric
    protocol_name: str
    protocol: Protocol
    embeddings: list[str]
    # The baselines that run beside the embeddings, by their names in `scores.csv`.
    controls: dict[str, Control]
    seeds: list[int]
    # The most training examples that its runs use, or 0 for all.
    labels: int = 0
    # Whether the examples that leak from training are taken out of what the reader gives.
    leak_free: bool = False

    @property
    def gives_verdicts(self) -> bool:
        return isinstance(self.protocol, Tuned | Frozen)

    @property
    def is_frozen(self) -> bool:
        return isinstance(self.protocol, Frozen)

    @property
    def view(self) -> View:
        """How its runs see a program."""
        if self.is_frozen and not isinstance(self.task.encoding, Texts):
            return Texts()
        return self.task.encoding

    @property
    def name(self) -> str:
        return f"{self.dataset}@{self.variant}" if self.variant else self.dataset


@dataclass(frozen=True)
class Study:
    config: StudyConfig
    columns: dict[str, Column]
    rows: dict[str, Row]

    @property
    def name(self) -> str:
        return self.config.study

    def corpora_read_by(self, embedding: str) -> list[str | None]:
        """The corpora that an embedding has read, also through the embeddings that it is made from."""
        column = self.columns[embedding]
        corpora = [column.corpus] if column.method.reads else []
        for other in column.made_from:
            corpora += self.corpora_read_by(other)
        return list(dict.fromkeys(corpora))

    def java_projects(self, corpus: str | None) -> list[str]:
        """The projects of a corpus, or none if it is not Java."""
        if corpus is None:
            return self.config.corpus.projects
        named = self.config.corpora[corpus]
        return named.projects if named.language == "java" else []

    def usual_row(self, row: Row) -> Row:
        """The dataset's row under `original`. A dataset that runs only under `frozen` has none, so this one serves."""
        return self.rows.get(row.dataset, row)

    def shares_examples(self, row: Row) -> bool:
        """A variant has its dataset's own examples and split, unless it changes how they are read."""
        return not row.leak_free and row.reader == self.usual_row(row).reader

    def changes(self, row: Row) -> list[str]:
        """The names of the task's settings that a variant changes."""
        usual = self.usual_row(row).task
        return [name for name, value in row.task if value != getattr(usual, name)]

    def local_path(self, reference: str) -> Path | None:
        """A reference starts with the name of a source, or else is a path on this machine. None for a download."""
        name, _, inner = reference.partition("/")
        source = self.config.sources.get(name)
        if source is None:
            return Path(reference).expanduser()
        if source.path is not None:
            return Path(source.path, inner).expanduser()
        return None
