"""The rows that a study has under other protocols than `original`."""

from collections.abc import Iterator
from dataclasses import replace

from codevecs.config.settings import require_known
from codevecs.config.study import ProtocolEntry
from codevecs.datasets.leak_free import LEAKY_TASKS
from codevecs.errors import InputError
from codevecs.metrics.metric import METRICS
from codevecs.planning.config import StudyConfig
from codevecs.planning.study import Column, Row
from codevecs.protocols.control import Control
from codevecs.protocols.protocol import PROTOCOLS
from codevecs.protocols.tuned import Tuned
from codevecs.protocols.tuning.tfidf import TunedTfIdf
from codevecs.results.manifest import BASELINE, ORIGINAL, TFIDF, TUNED

_SEEDS_OF_VERDICTS = [1, 2, 3, 4, 5]


def protocol_rows(config: StudyConfig, columns: dict[str, Column], rows: list[Row], place: str) -> Iterator[Row]:
    """`rows` are those under `original`. Every study has `tuned`, though only the target `verdicts` runs it."""
    entries = dict(config.protocols)
    # A config from before there were verdicts may have a variant of this name, and keeps it.
    if TUNED not in config.variants:
        entries.setdefault(TUNED, ProtocolEntry(skip=[]))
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
        protocol = PROTOCOLS.create(entry.protocol or name, entry.own_settings, own_place)
        if isinstance(protocol, Tuned) and name != TUNED:
            raise InputError(f"{own_place}: a study has one set of verdicts, so this entry must be named {TUNED!r}.")

        for original in rows:
            if entry.only and original.dataset not in entry.only:
                continue
            embeddings = [key for key, column in config.embeddings.items() if column.runs_on(original.task_name, name)]
            row = replace(
                original,
                variant=name,
                protocol_name=name,
                protocol=protocol,
                seeds=entry.seeds or original.seeds,
                embeddings=[embedding for embedding in embeddings if embedding not in entry.skip],
                controls={},
            )
            if isinstance(protocol, Tuned):
                row = replace(row, seeds=entry.seeds or _SEEDS_OF_VERDICTS)
                yield from _tuned_rows(config, columns, row, protocol)
            else:
                yield row


def _tuned_rows(config: StudyConfig, columns: dict[str, Column], row: Row, protocol: Tuned) -> Iterator[Row]:
    """The row with all its labels, and then the points of its curve."""
    # At one width and scale, every column of random vectors would be `none` again.
    judged = [name for name in row.embeddings if name != BASELINE and not columns[name].is_random]
    metric_name = config.datasets[row.dataset].metric or row.task.steady_metric or row.metric_name
    controls: dict[str, Control] = {}
    if row.task_name in config.controls.get("tfidf", TunedTfIdf.tasks):
        controls[TFIDF] = TunedTfIdf()
    row = replace(
        row,
        embeddings=[BASELINE, *judged],
        controls=controls,
        metric_name=metric_name,
        metric=METRICS.create(metric_name),
        leak_free=row.task_name in LEAKY_TASKS,
    )
    yield row
    if row.task.has_label_curve:
        for labels in sorted(protocol.labels):
            yield replace(row, variant=f"{row.variant}-{labels}", labels=labels)
