"""Write down a study for its analysis, which never sees the config."""

from codevecs.config.settings import departures
from codevecs.planning.plan import Plan
from codevecs.planning.study import Column, Row, Study
from codevecs.results.manifest import ColumnEntry, Manifest, RowEntry, RunEntry

_CONTEXTS = {"text": "text", "triples": "structure", None: ""}


def describe(plan: Plan) -> Manifest:
    """The manifest of a study in which everything runs."""
    return with_keys(outline(plan), plan)


def with_keys(manifest: Manifest, plan: Plan) -> Manifest:
    runs = [run.model_copy(update={"key": plan.results[run.path].key}) for run in manifest.runs]
    embeddings = {name: plan.embedding(name).key for name in manifest.embeddings}
    return manifest.model_copy(update={"runs": runs, "embeddings": embeddings})


def outline(plan: Plan) -> Manifest:
    """The manifest without its keys, which take most of the time of planning."""
    study = plan.study
    config = study.config
    runs = [
        RunEntry(row=cell.row.name, embedding=cell.embedding, seed=seed, table=table, path=run.name)
        for cell in plan.cells.values()
        for (seed, table, _), run in zip(cell.run_ids(), plan.runs(cell), strict=True)
    ]
    controls = {name: control for row in study.rows.values() for name, control in row.controls.items()}
    # The limits on paths concern only a study that extracts Java projects.
    extracts = any(column.method.reads == "triples" or not column.corpus for column in plan.stored_columns)
    return Manifest(
        name=study.name,
        paper=config.paper,
        notes=config.notes,
        seeds=config.seeds,
        skip=config.skip,
        resamples=config.resamples,
        corpus_departures=departures(config.corpus) if extracts else [],
        columns={name: _column_entry(study, column) for name, column in study.columns.items()},
        controls={name: controls[name].title for name in sorted(controls, key=lambda name: controls[name].order)},
        rows={name: _row_entry(study, row) for name, row in study.rows.items()},
        runs=runs,
        embeddings=dict.fromkeys(column.name for column in plan.stored_columns),
    )


def _column_entry(study: Study, column: Column) -> ColumnEntry:
    return ColumnEntry(
        title=column.title,
        method=column.method_name,
        settings=column.method.as_dict(),
        departures=departures(column.method),
        tables=column.tables,
        compare=column.compare,
        pretrained=column.method.pretrained,
        context=_context(study, column),
    )


def _context(study: Study, column: Column) -> str:
    """What a trained embedding's first stage learns from."""
    if column.method.reads and column.made_from:
        return _context(study, study.columns[column.made_from[0]])
    return _CONTEXTS[column.method.reads]


def _row_entry(study: Study, row: Row) -> RowEntry:
    # Under `frozen`, the settings of the task's model have no effect.
    settings = row.protocol if row.is_frozen else row.task
    return RowEntry(
        dataset=row.dataset,
        variant=row.variant,
        protocol=row.protocol_name,
        title=row.title,
        reader=row.reader_name,
        task=row.task_name,
        task_title=row.task.title,
        metric=row.metric_name,
        metric_title=row.metric.title,
        settings=settings.as_dict(),
        departures=departures(settings),
        changes=study.changes(row),
        shares_examples=study.shares_examples(row),
        embeddings=row.embeddings,
        gives_verdicts=row.gives_verdicts,
        labels=row.labels,
        is_deterministic=row.is_frozen and not row.labels,
    )
