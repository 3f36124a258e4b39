"""A study: its columns, its rows, the sources that they name, and the form of its jobs."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from codevecs.study import schema
from codevecs.results.hashes import digest

Settings = dict[str, Any]
NAMING = "naming"


@dataclass(frozen=True)
class Column:
    title: str
    method: str
    tables: list[int]
    tasks: list[str]
    compare: bool
    corpus: str  # one of the study's `corpora`, or "" for its `corpus`
    settings: Settings


@dataclass(frozen=True)
class Row:
    """A dataset under one variant's settings. The variant is "" for the rows of Table 3."""

    dataset: str
    variant: str
    title: str
    task: str
    metric: str
    reader: str
    options: Settings
    settings: Settings
    embeddings: list[str]

    @property
    def folder(self) -> str:
        return f"{self.dataset}@{self.variant}" if self.variant else self.dataset


@dataclass(frozen=True)
class Study:
    name: str
    notes: dict[str, str]
    seeds: list[int]
    skip: list[str]
    machine: Settings  # device, deterministic, cuda_graphs, checkpoint_seconds
    resources: dict[str, dict[str, int]]
    partial: bool
    threads: dict[str, int]
    sources: dict[str, Settings]
    corpus: Settings
    columns: dict[str, Column]
    rows: dict[str, Row]  # by folder
    controls: dict[str, list[str]]
    resamples: int
    probes: list[str]
    corpora: dict[str, Settings]
    corpus_size: int
    naming: "Study | None"  # the second paper: a study of its own, named `<name>/naming`

    @property
    def is_naming(self) -> bool:
        return self.name.endswith(f"/{NAMING}")

    def parts(self) -> dict[str, "Study"]:
        return {study.name: study for study in (self, self.naming) if study}

    def trained_on(self, embedding: str) -> list[str]:
        """The corpora that an embedding has read, through those that it starts from as well."""
        column = self.columns[embedding]
        kind = schema.kinds("methods")[column.method]
        earlier = [
            one for other in references(column.settings, kind, "embedding").values() for one in self.trained_on(other)
        ]
        return [*[column.corpus] * ("reads" in kind), *earlier]

    def java_projects(self, corpus: str) -> list[str]:
        if not corpus:
            return self.corpus["projects"]
        return self.corpora[corpus]["projects"] if self.corpora[corpus]["language"] == "java" else []

    def shares_examples(self, row: Row) -> bool:
        """A variant has its dataset's own examples and split unless it changes how they are read."""
        return row.options == self.rows[row.dataset].options

    def changes(self, row: Row) -> list[str]:
        """The task's settings that a variant changes."""
        return [key for key, value in row.settings.items() if value != self.rows[row.dataset].settings[key]]


@dataclass(frozen=True)
class Job:
    inputs: dict[str, str | list[str]] = field(default_factory=dict)
    params: dict[str, Any] = field(default_factory=dict)


def references(settings: Settings, kind: schema.Schema, form: str) -> dict[str, str]:
    """The settings whose value names a `source`, a `project` or an `embedding`."""
    return {key: value for key, value in settings.items() if kind["properties"][key].get("format") == form}


def project_name(reference: str) -> str:
    """A folder name that no other reference has."""
    name = re.sub(r"[^A-Za-z0-9_.-]+", "+", reference).lstrip(".+")
    return name if name == reference else f"{name}-{digest(reference)[:6]}"


def local_path(study: Study, reference: str) -> Path | None:
    """A reference starts with the name of a source, or else is a path on this machine. None for a download."""
    name, _, inner = reference.partition("/")
    if name not in study.sources:
        return Path(reference).expanduser()
    return Path(study.sources[name]["path"], inner).expanduser() if "path" in study.sources[name] else None
