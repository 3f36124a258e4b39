"""From the config that Snakemake read to a checked study, with every default filled in."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import yaml

from codevecs.errors import InputError
from codevecs.study import schema
from codevecs.study.fingerprint import digest
from codevecs.study.home import HOME

Settings = dict[str, Any]
_AS_GIVEN = ("notes", "seeds", "skip", "device", "threads", "sources", "corpus", "controls", "resamples", "probes")


@dataclass(frozen=True)
class Column:
    title: str
    method: str
    tables: list[int]
    tasks: list[str]
    compare: bool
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
    device: str
    threads: dict[str, int]
    sources: dict[str, Settings]
    corpus: Settings
    columns: dict[str, Column]
    rows: dict[str, Row]  # by folder
    controls: dict[str, list[str]]
    resamples: int
    probes: list[str]

    def shares_examples(self, row: Row) -> bool:
        """A variant has its dataset's own examples and split unless it changes how they are read."""
        return row.options == self.rows[row.dataset].options

    def changes(self, row: Row) -> list[str]:
        """The task's settings that a variant changes."""
        return [key for key, value in row.settings.items() if value != self.rows[row.dataset].settings[key]]


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Settings:
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = merge(merged[key], value) if nested else value
    return merged


def _inherit(config: Mapping[str, Any], seen: tuple[Path, ...] = ()) -> Settings:
    """A config that names a study stands alone unless it `extends` one; any other changes the sample."""
    config = dict(config)
    parent = config.pop("extends", None if "study" in config else "sample")
    if parent is None:
        return config
    bundled = HOME / "config" / ("config.yaml" if parent == "sample" else f"{parent}.yaml")
    path = bundled if bundled.is_file() else Path(str(parent)).resolve()
    if not path.is_file() or path in seen:
        raise InputError(f"config.extends: {parent!r} must be sample, quick or the path of another config file.")
    base = _inherit(yaml.safe_load(path.read_text(encoding="utf-8-sig")), (*seen, path))
    if "projects" in config.get("corpus", {}):
        base.get("notes", {}).pop("corpus", None)  # it describes another corpus
    # A source is replaced whole: half a git source merged with a local path is neither.
    return merge(base, config) | {"sources": base.get("sources", {}) | config.get("sources", {})}


def load_study(raw: Mapping[str, Any]) -> Study:
    config = schema.complete(_inherit(raw), schema.load("config"), "config")
    columns = {name: _column(name, entry) for name, entry in config["embeddings"].items()}
    for task in config["tasks"]:
        schema.require_known(task, schema.kinds("tasks"), "config.tasks")
    for name in config.get("only", []):
        schema.require_known(name, config["datasets"], "config.only")
    rows = [_row(config, columns, name, "", {}) for name in config.get("only", config["datasets"])]
    # What the config says of the datasets and tasks that `only` leaves out no longer applies.
    gone = {*config["datasets"], *schema.kinds("tasks")} - {name for row in rows for name in (row.dataset, row.task)}
    config["notes"] = {name: note for name, note in config["notes"].items() if name not in gone}
    config["skip"] = [name for name in config["skip"] if name not in gone]
    rows.sort(key=lambda row: list(schema.kinds("tasks")).index(row.task))
    for name, variant in config["variants"].items():
        schema.require_known(variant["task"], schema.kinds("tasks"), f"config.variants.{name}.task")
        for embedding in variant.get("embeddings", []):
            schema.require_known(embedding, columns, f"config.variants.{name}.embeddings")
        rows += [
            _row(config, columns, row.dataset, name, variant)
            for row in rows
            if (row.task, row.variant) == (variant["task"], "")
        ]
    study = Study(
        name=config["study"],
        columns=columns,
        rows={row.folder: row for row in rows},
        **{key: config[key] for key in _AS_GIVEN},
    )
    _check_names(study)
    return study


def _column(name: str, entry: Settings) -> Column:
    settings, place = dict(entry), f"config.embeddings.{name}"
    method, title, tables = settings.pop("method"), settings.pop("title", name), settings.pop("tables")
    schema.require_known(method, schema.kinds("methods"), f"{place}.method")
    tasks = settings.pop("tasks", list(schema.kinds("tasks")))
    for task in tasks:
        schema.require_known(task, schema.kinds("tasks"), f"{place}.tasks")
    compare = settings.pop("compare", method == "file")
    return Column(
        title, method, tables, tasks, compare, schema.complete(settings, schema.kinds("methods")[method], place)
    )


def _row(config: Settings, columns: dict[str, Column], name: str, variant_name: str, variant: Settings) -> Row:
    options, place = dict(config["datasets"][name]), f"config.datasets.{name}"
    reader, title = options.pop("reader"), options.pop("title", name)
    schema.require_known(reader, schema.kinds("readers"), f"{place}.reader")
    reader_schema = schema.kinds("readers")[reader]
    options = schema.complete(options, reader_schema, place)
    task = reader_schema.get("task") or options["task"]
    task_schema = schema.kinds("tasks")[task]
    settings = schema.complete(config["tasks"].get(task, {}), task_schema, f"config.tasks.{task}")
    if variant:
        place = f"config.variants.{variant_name}"
        options = schema.complete(merge(options, variant["options"]), reader_schema, f"{place}.options")
        settings = schema.complete(merge(settings, variant["settings"]), task_schema, f"{place}.settings")
    metric = reader_schema.get("metric", task_schema["metric"])
    embeddings = variant.get("embeddings", [key for key, column in columns.items() if task in column.tasks])
    return Row(name, variant_name, title, task, metric, reader, options, settings, embeddings)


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


def _check_names(study: Study) -> None:
    def check_source(reference: str, place: str) -> None:
        path = local_path(study, reference)
        if path is None:
            if ".." in PurePosixPath(reference).parts:
                raise InputError(f"{place}: {reference!r} must stay inside its source.")
        elif not path.exists():
            raise InputError(
                f"{place}: {path} does not exist. Give a path, which starts from {Path.cwd()}, or a name in `sources`."
            )
        elif Path.cwd().is_relative_to(path.resolve()):
            raise InputError(f"{place}: {path} would take in this run's own downloads. Run from a folder outside it.")

    for name in study.notes:
        subjects = ["study", "corpus", *schema.kinds("tasks"), *study.columns, *study.rows]
        schema.require_known(name, subjects, "config.notes")
    for name in study.skip:
        schema.require_known(name, [*study.columns, *study.rows], "config.skip")
    for project in study.corpus["projects"]:
        check_source(project, "config.corpus.projects")
    for row in (row for row in study.rows.values() if row.dataset not in study.skip):
        for key, reference in references(row.options, schema.kinds("readers")[row.reader], "source").items():
            check_source(reference, f"config.datasets.{row.dataset}.{key}")
    for name, column in study.columns.items():
        kind, place = schema.kinds("methods")[column.method], f"config.embeddings.{name}"
        for key, reference in references(column.settings, kind, "source").items():
            check_source(reference, f"{place}.{key}")
        for key, reference in references(column.settings, kind, "project").items():
            check_source(reference, f"{place}.{key}")
            if reference in study.corpus["projects"]:
                raise InputError(f"{place}.{key}: {reference!r} is in the corpus, so it is not held out.")
        stored = [other for other in study.columns if other != name and study.columns[other].method != "random"]
        for key, reference in references(column.settings, kind, "embedding").items():
            schema.require_known(reference, stored, f"{place}.{key}")
