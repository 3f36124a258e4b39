"""From the config that Snakemake read to checked studies, with every default filled in."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from codevecs.config.settings import parse, require_known
from codevecs.config.study import DatasetEntry, EmbeddingEntry, Grid, NamingBlock
from codevecs.datasets.reader import READERS
from codevecs.embeddings.encoder import TextEncoder
from codevecs.embeddings.method import METHODS
from codevecs.errors import InputError
from codevecs.metrics.metric import METRICS, require_fit
from codevecs.planning.checks import check
from codevecs.planning.config import StudyConfig, inherit
from codevecs.planning.protocol_rows import has_papers_model, protocol_rows
from codevecs.planning.study import Column, Row, Study
from codevecs.planning.variants import variant_rows
from codevecs.protocols.control import CONTROLS, Control
from codevecs.protocols.protocol import PROTOCOLS
from codevecs.results.manifest import CONTROL, ORIGINAL
from codevecs.tasks.task import TASKS


def load_studies(raw: Mapping[str, Any]) -> list[Study]:
    """The study that a config names and, if it has a `naming` block, the second study that this stands for."""
    config = parse(StudyConfig, inherit(raw), "config")
    studies = [_study(config, "config")]
    if config.naming:
        if "naming" in config.tasks and not any(row.task_name == "naming" for row in studies[0].rows.values()):
            raise InputError("config.tasks.naming: these settings belong in config.naming.settings.")
        studies.append(_study(_spelled_out(config, config.naming), "config.naming"))
    return studies


def load_study(raw: Mapping[str, Any]) -> Study:
    """The study that a config names."""
    return load_studies(raw)[0]


def _spelled_out(config: StudyConfig, block: NamingBlock) -> StudyConfig:
    """The config of the study that a `naming` block is short for."""
    TASKS.create("naming", block.settings, "config.naming.settings")
    notes = {"study": config.notes["study"]} if "study" in config.notes else {}
    own_keys = {name: getattr(block, name) for name in Grid.model_fields}
    fixed_keys = {
        "study": f"{config.study}/naming",
        "paper": "naming",
        "notes": notes | block.notes,
        "tasks": {"naming": block.settings},
        "variants": {},
        "naming": None,
    }
    return config.model_copy(update=own_keys | fixed_keys)


def _study(config: StudyConfig, place: str) -> Study:
    for task, settings in config.tasks.items():
        TASKS.find(task, "config.tasks")
        TASKS.create(task, settings, f"config.tasks.{task}")
    for name in config.only or []:
        require_known(name, config.datasets, f"{place}.only")
    columns = {name: _column(name, entry, f"{place}.embeddings.{name}") for name, entry in config.embeddings.items()}
    names = config.only or list(config.datasets)
    rows = [_row(config, name, config.datasets[name], f"{place}.datasets.{name}") for name in names]
    rows.sort(key=lambda row: (row.task.order, row.task_name))
    tables = [name for name, column in columns.items() if not column.is_encoder]
    original = [
        replace(row, embeddings=[name for name in row.embeddings if name in tables])
        for row in rows
        if has_papers_model(config, row)
    ]
    every_row = [*original, *variant_rows(config, original), *protocol_rows(config, columns, rows, place)]
    study = Study(_without_dropped_datasets(config, rows), columns, {row.name: row for row in every_row})
    check(study, place)
    return study


def _without_dropped_datasets(config: StudyConfig, rows: list[Row]) -> StudyConfig:
    """What the config says of the datasets and tasks that `only` leaves out no longer applies."""
    kept = {name for row in rows for name in (row.dataset, row.task_name)}
    dropped = {*config.datasets, *config.tasks, *TASKS.built_in()} - kept - set(config.embeddings)
    notes = {name: note for name, note in config.notes.items() if name not in dropped}
    skip = [name for name in config.skip if name not in dropped]
    return config.model_copy(update={"notes": notes, "skip": skip})


def _column(name: str, entry: EmbeddingEntry, place: str) -> Column:
    METHODS.find(entry.method, f"{place}.method")
    for task in entry.tasks or []:
        TASKS.find(task, f"{place}.tasks")
    method = METHODS.create(entry.method, entry.own_settings, place)
    return Column(
        name=name,
        title=name if entry.title is None else entry.title,
        method_name=entry.method,
        method=method,
        # The paper's models cannot start from an encoder.
        tables=[] if isinstance(method, TextEncoder) else entry.tables,
        compare=entry.method == "file" if entry.compare is None else entry.compare,
        corpus=entry.corpus or None,
    )


def _row(config: StudyConfig, name: str, entry: DatasetEntry, place: str) -> Row:
    """A dataset under the protocol `original`."""
    READERS.find(entry.reader, f"{place}.reader")
    reader = READERS.create(entry.reader, entry.own_settings, place)
    task_name = reader.task_name()
    TASKS.find(task_name, f"{place}.task")
    task = TASKS.create(task_name, config.tasks.get(task_name), f"config.tasks.{task_name}")
    metric_name = entry.metric or reader.own_metric or task.metric
    metric = METRICS.create(metric_name, place=f"{place}.metric")
    if entry.metric:
        require_fit(metric_name, METRICS.find(task.metric), reader.extra_columns, f"{place}.metric")
    embeddings = [key for key, column in config.embeddings.items() if column.runs_on(task_name, ORIGINAL)]
    return Row(
        dataset=name,
        variant="",
        title=name if entry.title is None else entry.title,
        reader_name=entry.reader,
        reader=reader,
        task_name=task_name,
        task=task,
        metric_name=metric_name,
        metric=metric,
        protocol_name=ORIGINAL,
        protocol=PROTOCOLS.create(ORIGINAL),
        embeddings=embeddings,
        controls=_controls(config, task_name, entry.reader),
        seeds=config.seeds,
    )


def _controls(config: StudyConfig, task: str, reader: str) -> dict[str, Control]:
    """The controls that run on a dataset of this task and reader."""
    known = dict(sorted(CONTROLS.built_in().items(), key=lambda item: item[1].order))
    for name, tasks in config.controls.items():
        require_known(name, known, "config.controls")
        for one in tasks:
            require_known(one, known[name].tasks, f"config.controls.{name}")
    return {
        CONTROL + name: control()
        for name, control in known.items()
        if task in config.controls.get(name, control.tasks) and control.needs_reader in (None, reader)
    }
