"""The keys of a study's config. The settings of each method, reader, task and protocol are declared by its class."""

import re
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, ConfigDict, Field, field_validator

from codevecs.config.encoding import UTF_8, Encoding
from codevecs.config.settings import Count, Seed, Settings

Item = TypeVar("Item")
_NAME = "^[A-Za-z0-9][A-Za-z0-9_.-]*$"


def _check_name(name: str) -> str:
    if not re.fullmatch(_NAME, name):
        raise ValueError(f"{name!r} should start with a letter or digit, and have only those, `_`, `.` and `-`.")
    return name


def _check_distinct(items: list[Any]) -> list[Any]:
    for place, item in enumerate(items):
        if item in items[:place]:
            raise ValueError(f"{item!r} is listed twice.")
    return items


# A name becomes a folder's name.
Name = Annotated[str, AfterValidator(_check_name), Field(json_schema_extra={"pattern": _NAME})]
Distinct = Annotated[list[Item], AfterValidator(_check_distinct), Field(json_schema_extra={"uniqueItems": True})]


class Entry(Settings):
    """An entry that names a component. Its other keys are that component's settings, and are checked by its class."""

    model_config = ConfigDict(extra="allow")

    @property
    def own_settings(self) -> dict[str, Any]:
        return dict(self.model_extra or {})


class EmbeddingEntry(Entry):
    """A column of the tables. Its other keys are its method's settings."""

    method: str
    """A built-in method, an entry point or `module:Class`."""
    title: str | None = None
    """Its heading in tables. The default is its name."""
    tables: list[Annotated[int, Field(ge=3, le=4)]] = Field([3])
    """The tables that show it. With `[]` it is shown among the controls."""
    compare: bool | Literal["tuned"] | None = None
    """Build a table of its scores beside the built-in columns' or, with `tuned`, of its verdicts. The default is true
    for the method `file`."""
    tasks: Distinct[str] | None = None
    """The tasks on which it runs. The default is all."""
    protocols: Distinct[str] | None = None
    """The protocols under which it runs, such as `original` and `tuned`. The default is all."""
    corpus: str | None = None
    """Which of `corpora` it trains on. The default is `corpus`."""

    def runs_on(self, task: str, protocol: str) -> bool:
        return (self.tasks is None or task in self.tasks) and (self.protocols is None or protocol in self.protocols)


class DatasetEntry(Entry):
    """A row of the tables. Its other keys are its reader's options."""

    reader: str
    """A built-in reader, an entry point or `module:Class`."""
    title: str | None = None
    """Its heading in tables. The default is its name."""
    metric: str | None = None
    """A built-in metric, an entry point or `module:Class`. The default is its task's."""


class ProtocolEntry(Entry):
    """A way to evaluate each embedding on each dataset. Its other keys are the protocol's settings."""

    protocol: str | None = None
    """A built-in protocol, an entry point or `module:Class`. The default is the entry's name."""
    seeds: Annotated[Distinct[Seed], Field(min_length=1)] | None = None
    """The default is the study's, or 1 to 5 for `tuned`."""
    only: Annotated[Distinct[str], Field(min_length=1)] | None = None
    """The datasets on which it runs. The default is all."""
    skip: Distinct[str] = Field(default=[])
    """The embeddings that it leaves out."""
    task_settings: dict[str, dict[str, Any]] = Field(default={})
    """By task, changes to its settings that hold only under this protocol, such as `{clones: {epochs: 15}}`."""


class Variant(Settings):
    """Extra rows, which run a task's datasets again with other settings."""

    task: str
    """The task whose datasets run again."""
    embeddings: Distinct[str] | None = None
    """The columns that run. The default is all."""
    settings: dict[str, Any] = Field({})
    """Changes to the task's settings."""
    options: dict[str, Any] = Field({})
    """Changes to the readers' options."""
    tuned: bool = False
    """Whether it also runs under `tuned`, as `tuned-<name>`. Such runs are for Table 5, and give no verdicts."""


class NamedCorpus(Settings):
    """Text in one language that a column may train on, as subtokens."""

    language: Literal["java", "c", "cpp", "python", "text"]
    """`text` is read as lower-cased words."""
    projects: Annotated[list[str], Field(min_length=1)]
    """Sources or paths. For `text`, they are text or Parquet files."""
    fill: list[str] = Field([])
    """Sources to read, in order, if the projects are too small."""
    without: list[Annotated[str, Field(min_length=1)]] = Field([])
    """Files whose path holds one of these words are left out."""
    encoding: Encoding = UTF_8
    """Of the sources' files, by Python's name for it, such as `utf-16` or `shift_jis`."""


class Threads(Settings):
    """The threads of each job."""

    extract: Count = 1
    """Of a project's extraction."""
    embedding: Count = 1
    """Of an embedding's training."""
    cell: Count = 1
    """Of a run."""


class Resources(Settings):
    """What a scheduler is asked for on a job's first attempt or, under `ceiling`, the most on any attempt."""

    mem_mb: Count | None = None
    """Memory, in megabytes."""
    runtime: Count | None = None
    """Time, in minutes."""


class Grid(Settings):
    """The keys that a study and its `naming` block both have."""

    embeddings: dict[Name, EmbeddingEntry]
    """The columns, in order."""
    datasets: dict[Name, DatasetEntry]
    """The rows, in order."""
    seeds: Annotated[Distinct[Seed], Field(min_length=1)] = Field([1])
    """A cell has a run for each. Embeddings are trained once, with their own `seed`."""
    skip: Distinct[str] = Field([])
    """Embeddings and datasets whose cells read "not run"."""
    only: Annotated[Distinct[str], Field(min_length=1)] | None = None
    """The datasets to keep. The others leave the study and its tables."""
    notes: dict[str, str] = Field({})
    """Sentences printed under each table, keyed by `study`, `corpus`, or a task, dataset or embedding."""
    protocols: dict[Name, ProtocolEntry] = Field({})
    """The settings of `tuned`, and any more protocols to run. In `scores.csv`, an entry's name is the `variant`."""
    corpora: dict[Name, NamedCorpus] = Field({})
    """Corpora that a column may name as its `corpus`."""
    corpus_size: Count = 100_000_000
    """All of `corpora` that are in use are cut to this many tokens, or to the smallest of them."""

    @field_validator("embeddings")
    @classmethod
    def _refuse_controls_names(cls, embeddings: dict[str, EmbeddingEntry]) -> dict[str, EmbeddingEntry]:
        for name in embeddings:
            if name.startswith("control_"):
                raise ValueError(f"the name {name!r} is reserved.")
        return embeddings


class NamingBlock(Grid):
    """Short for a second study, `<study>/naming`, with `paper: naming` and the first one's sources and machine."""

    settings: dict[str, Any] = Field({})
    """The settings of the task `naming`."""
