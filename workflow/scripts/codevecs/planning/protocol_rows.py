"""The rows that a study has under other protocols than `original`."""

from collections.abc import Iterator
from dataclasses import replace

from codevecs.config.settings import require_known
from codevecs.config.study import ProtocolEntry
from codevecs.datasets.leak_free import LEAKY_TASKS
from codevecs.errors import InputError
from codevecs.metrics.metric import METRICS
from codevecs.planning.config import StudyConfig, with_changes
from codevecs.planning.study import Column, Row
from codevecs.planning.variants import tuned_variant_rows
from codevecs.protocols.control import Control
from codevecs.protocols.frozen import Frozen
from codevecs.protocols.protocol import PROTOCOLS
from codevecs.protocols.tuned import Tuned
from codevecs.protocols.tuning.tfidf import TunedTfIdf
from codevecs.results.manifest import BASELINE, FROZEN, ORIGINAL, PROBE, TFIDF, TUNED
from codevecs.tasks.task import TASKS, Task

_SEEDS_OF_VERDICTS = 5


def protocol_rows(config: StudyConfig, columns: dict[str, Column], rows: list[Row], place: str) -> Iterator[Row]:
    """`rows` has each dataset under `original`. Only the target `verdicts` runs `tuned` and `frozen`."""
    entries = _entries(config, columns, rows)
    for name, column in config.embeddings.items():
        for protocol_name in column.protocols or []:
            require_known(protocol_name, [ORIGINAL, *entries], f"{place}.embeddings.{name}.protocols")
    for name, entry in entries.items():
        own_place = f"{place}.protocols.{name}"
        if name == ORIGINAL or name in config.variants:
            raise InputError(f"{own_place}: the name {name!r} is taken by a variant or by the papers' protocol.")
        for dataset in entry.only or []:
            require_known(dataset, config.datasets, f"{own_place}.only")
        for embedding in entry.skip:
            require_known(embedding, columns, f"{own_place}.skip")
        for task_name in entry.task_settings:
            TASKS.find(task_name, f"{own_place}.task_settings")
        protocol = PROTOCOLS.create(entry.protocol or name, entry.own_settings, own_place)
        for kind, own_name in ((Tuned, TUNED), (Frozen, FROZEN)):
            if isinstance(protocol, kind) and name != own_name:
                raise InputError(
                    f"{own_place}: a study has one set of verdicts, so this entry must be named {own_name!r}."
                )

        for original in rows:
            if entry.only and original.dataset not in entry.only:
                continue
            embeddings = [key for key, column in config.embeddings.items() if column.runs_on(original.task_name, name)]
            if not isinstance(protocol, Frozen):
                if not has_papers_model(config, original):
                    continue
                embeddings = [key for key in embeddings if not columns[key].is_encoder]
            row = replace(
                original,
                variant=name,
                protocol_name=name,
                protocol=protocol,
                task=_task_under(entry, original, own_place),
                seeds=entry.seeds or original.seeds,
                embeddings=[embedding for embedding in embeddings if embedding not in entry.skip],
                controls={},
            )
            if not row.gives_verdicts:
                yield row
                continue
            row = _for_verdicts(config, columns, replace(row, seeds=entry.seeds or seeds_from(1)))
            if isinstance(protocol, Tuned):
                yield from _tuned_rows(row, protocol)
                yield from tuned_variant_rows(config, row)
            elif isinstance(protocol, Frozen):
                yield from _frozen_rows(row, protocol)


def seeds_from(first: int) -> list[int]:
    """The seeds of a verdict, unless a config names others."""
    return list(range(first, first + _SEEDS_OF_VERDICTS))


def has_papers_model(config: StudyConfig, row: Row) -> bool:
    """Whether a dataset runs under the protocols that train its task's model."""
    return row.task.has_model and config.paper != PROBE


def _entries(config: StudyConfig, columns: dict[str, Column], rows: list[Row]) -> dict[str, ProtocolEntry]:
    """Every study has `tuned`. It has `frozen` if a dataset or a column could not run otherwise."""
    implied = {TUNED: ProtocolEntry()}
    without_model = [row.dataset for row in rows if not has_papers_model(config, row)]
    if any(column.is_encoder for column in columns.values()):
        implied[FROZEN] = ProtocolEntry()
    elif without_model:
        implied[FROZEN] = ProtocolEntry(only=without_model)
    # A config from before there were verdicts may have a variant of such a name, and keeps it.
    missing = [name for name in implied if name not in config.protocols and name not in config.variants]
    return config.protocols | {name: implied[name] for name in missing}


def _task_under(entry: ProtocolEntry, row: Row, place: str) -> Task:
    changes = entry.task_settings.get(row.task_name)
    if not changes:
        return row.task
    return with_changes(row.task, changes, f"{place}.task_settings.{row.task_name}")


def _for_verdicts(config: StudyConfig, columns: dict[str, Column], row: Row) -> Row:
    """The row with the baselines, the metric and the split of a verdict."""
    # At one width and scale, every column of random vectors would be `none` again.
    judged = [name for name in row.embeddings if name != BASELINE and not columns[name].is_random]
    metric_name = config.datasets[row.dataset].metric or row.task.steady_metric or row.metric_name
    controls: dict[str, Control] = {}
    if row.is_frozen or row.task_name in config.controls.get("tfidf", TunedTfIdf.tasks):
        controls[TFIDF] = TunedTfIdf()
    return replace(
        row,
        embeddings=[BASELINE, *judged],
        controls=controls,
        metric_name=metric_name,
        metric=METRICS.create(metric_name),
        leak_free=row.task_name in LEAKY_TASKS,
    )


def _tuned_rows(row: Row, protocol: Tuned) -> Iterator[Row]:
    yield row
    if row.task.has_label_curve:
        yield from _label_curve(row, protocol.labels)


def _frozen_rows(row: Row, protocol: Frozen) -> Iterator[Row]:
    # A seed only draws which labels are kept, so with all labels there is one run, the same for any seeds.
    yield replace(row, seeds=[1])
    if row.task.has_model and row.task_name != "clones" and not row.metric.generative:
        yield from _label_curve(row, protocol.labels)


def _label_curve(row: Row, numbers_of_labels: list[int]) -> Iterator[Row]:
    for labels in sorted(numbers_of_labels):
        yield replace(row, variant=f"{row.variant}-{labels}", labels=labels)
