"""The rows that run a dataset again with a variant's settings."""

from collections.abc import Iterator
from dataclasses import replace

from codevecs.config.settings import require_known
from codevecs.embeddings.encoder import TextEncoder
from codevecs.embeddings.method import METHODS
from codevecs.errors import InputError
from codevecs.planning.config import StudyConfig, with_changes
from codevecs.planning.study import Row
from codevecs.results.manifest import BASELINE
from codevecs.tasks.task import TASKS


def variant_rows(config: StudyConfig, rows: list[Row]) -> Iterator[Row]:
    """`rows` has each dataset under `original`."""
    for name, variant in config.variants.items():
        place = f"config.variants.{name}"
        TASKS.find(variant.task, f"{place}.task")
        for embedding in variant.embeddings or []:
            require_known(embedding, config.embeddings, f"{place}.embeddings")
            if issubclass(METHODS.find(config.embeddings[embedding].method), TextEncoder):
                raise InputError(f"{place}.embeddings: {embedding} is an encoder, which runs only under `frozen`.")
        for row in rows:
            if row.task_name == variant.task:
                embeddings = row.embeddings if variant.embeddings is None else variant.embeddings
                yield replace(_changed(config, row, name), variant=name, embeddings=embeddings)


def tuned_variant_rows(config: StudyConfig, row: Row) -> Iterator[Row]:
    """`row` is a dataset under `tuned`. Each variant of it has the random tables, which measure a table's luck."""
    for name, variant in config.variants.items():
        if variant.tuned and variant.task == row.task_name:
            chosen = row.embeddings if variant.embeddings is None else variant.embeddings
            judged = [embedding for embedding in row.embeddings if embedding in chosen and embedding != BASELINE]
            if judged:
                changed = _changed(config, row, name)
                yield replace(changed, variant=f"{row.variant}-{name}", embeddings=[BASELINE, *judged])


def _changed(config: StudyConfig, row: Row, name: str) -> Row:
    variant = config.variants[name]
    place = f"config.variants.{name}"
    return replace(
        row,
        reader=with_changes(row.reader, variant.options, f"{place}.options"),
        task=with_changes(row.task, variant.settings, f"{place}.settings"),
        controls={},
    )
