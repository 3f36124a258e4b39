"""From the config that Snakemake read to a checked study, with every default filled in."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from codevecs.errors import InputError
from codevecs.study import schema
from codevecs.planning.checks import check
from codevecs.io.home import HOME
from codevecs.planning.study import NAMING, Column, Row, Settings, Study

_AS_GIVEN = (
    "notes",
    "seeds",
    "skip",
    "threads",
    "resources",
    "partial",
    "sources",
    "corpus",
    "controls",
    "resamples",
    "probes",
)
_MACHINE = ("device", "deterministic", "cuda_graphs", "checkpoint_seconds")


def merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Settings:
    merged = dict(base)
    for key, value in changes.items():
        nested = isinstance(value, Mapping) and isinstance(merged.get(key), Mapping)
        merged[key] = merge(merged[key], value) if nested else value
    return merged


def _other(key: str, name: object, seen: tuple[Path, ...]) -> Settings:
    bundled = HOME / "config" / ("config.yaml" if name == "sample" else f"{name}.yaml")
    path = bundled if bundled.is_file() else Path(str(name)).resolve()
    if not path.is_file() or path in seen:
        raise InputError(f"config.{key}: {name!r} must be sample, quick, paper or the path of another config file.")
    return _inherit(yaml.load(path.read_text(encoding="utf-8-sig"), schema.LOADER), (*seen, path))


def _inherit(config: Mapping[str, Any], seen: tuple[Path, ...] = ()) -> Settings:
    """A config that names a study stands alone unless it `extends` one; any other changes the sample."""
    config = dict(config)
    if "borrows" in config:
        lender = _other("borrows", config.pop("borrows"), seen)
        config |= {key: lender[key] | config.get(key, {}) for key in ("sources", "datasets")}
    parent = config.pop("extends", None if "study" in config else "sample")
    if parent is None:
        return config
    base = _other("extends", parent, seen)
    if "projects" in config.get("corpus", {}):
        base.get("notes", {}).pop("corpus", None)  # it describes another corpus
    # A source is replaced whole: half a git source merged with a local path is neither.
    return merge(base, config) | {"sources": base.get("sources", {}) | config.get("sources", {})}


def load_study(raw: Mapping[str, Any]) -> Study:
    config = schema.complete(_inherit(raw), schema.load("config"), "config")
    if NAMING in config["tasks"]:
        raise InputError("config.tasks.naming: these settings belong in config.naming.settings.")
    own = config.pop(NAMING, None)
    study = _study(dict(config), "config")
    if not own:
        return study
    config.pop("only", None)
    notes = {key: note for key, note in config["notes"].items() if key == "study"} | own["notes"]
    fixed = {"study": f"{study.name}/{NAMING}", "notes": notes, "tasks": {NAMING: own["settings"]}, "variants": {}}
    return replace(study, naming=_study(config | own | fixed, "config.naming"))


def _study(config: Settings, place: str) -> Study:
    columns = {name: _column(entry, name, f"{place}.embeddings.{name}") for name, entry in config["embeddings"].items()}
    for task in config["tasks"]:
        schema.require_known(task, schema.kinds("tasks"), "config.tasks")
    for name in config.get("only", []):
        schema.require_known(name, config["datasets"], f"{place}.only")
    rows = [_row(config, columns, name, "", {}, place) for name in config.get("only") or config["datasets"]]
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
            _row(config, columns, row.dataset, name, variant, place)
            for row in rows
            if (row.task, row.variant) == (variant["task"], "")
        ]
    study = Study(
        name=config["study"],
        columns=columns,
        rows={row.folder: row for row in rows},
        machine={key: config[key] for key in _MACHINE},
        corpora=config.get("corpora", {}),
        corpus_size=config.get("corpus_size", 0),
        naming=None,
        **{key: config[key] for key in _AS_GIVEN},
    )
    check(study, place)
    return study


def _column(entry: Settings, name: str, place: str) -> Column:
    settings = dict(entry)
    method, title, tables = settings.pop("method"), settings.pop("title", name), settings.pop("tables")
    schema.require_known(method, schema.kinds("methods"), f"{place}.method")
    tasks = settings.pop("tasks", list(schema.kinds("tasks")))
    for task in tasks:
        schema.require_known(task, schema.kinds("tasks"), f"{place}.tasks")
    compare, corpus = settings.pop("compare", method == "file"), settings.pop("corpus", "")
    return Column(
        title, method, tables, tasks, compare, corpus, schema.complete(settings, schema.kinds("methods")[method], place)
    )


def _row(
    config: Settings, columns: dict[str, Column], name: str, variant_name: str, variant: Settings, root: str
) -> Row:
    options, place = dict(config["datasets"][name]), f"{root}.datasets.{name}"
    reader, title = options.pop("reader"), options.pop("title", name)
    schema.require_known(reader, schema.kinds("readers"), f"{place}.reader")
    reader_schema = schema.kinds("readers")[reader]
    options = schema.complete(options, reader_schema, place)
    task = reader_schema.get("task") or options["task"]
    task_schema = schema.kinds("tasks")[task]
    where = f"{root}.settings" if task == NAMING else f"config.tasks.{task}"
    settings = schema.complete(config["tasks"].get(task, {}), task_schema, where)
    if variant:
        place = f"config.variants.{variant_name}"
        options = schema.complete(merge(options, variant["options"]), reader_schema, f"{place}.options")
        settings = schema.complete(merge(settings, variant["settings"]), task_schema, f"{place}.settings")
    metric = reader_schema.get("metric", task_schema["metric"])
    embeddings = variant.get("embeddings", [key for key, column in columns.items() if task in column.tasks])
    return Row(name, variant_name, title, task, metric, reader, options, settings, embeddings)
