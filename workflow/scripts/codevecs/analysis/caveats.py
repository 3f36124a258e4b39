"""Which study made a table, and how it departs from the paper."""

from importlib import import_module

from codevecs.analysis.results import Results
from codevecs.analysis.table import Table
from codevecs.study import schema
from codevecs.planning.study import Row, Study
from codevecs.planning.plan import Plan
from codevecs.papers.summaries import summaries_of

_LISTED = 20  # gaps that a note names


def task_departures(row: Row) -> list[str]:
    return schema.departures(row.settings, schema.kinds("tasks")[row.task])


def gap_notes(study: Study) -> list[str]:
    gaps = list(Plan(study).gaps) if study.partial else []
    named = ", ".join(gaps[:_LISTED]) + f" and {len(gaps) - _LISTED} more" * (len(gaps) > _LISTED)
    return [f"Partial results. These cells failed or have not finished, and are left out: {named}."] * bool(gaps)


def study_notes(study: Study) -> list[str]:
    limits = schema.departures(study.corpus, schema.load("config")["properties"]["corpus"])
    changed = {} if study.is_naming else {"corpus": limits}
    for name, column in study.columns.items():
        if column.tables and name not in study.skip:
            changed[column.title] = schema.departures(column.settings, schema.kinds("methods")[column.method])
    changed |= {row.task: task_departures(row) for row in study.rows.values() if not row.variant}
    settings = "; ".join(f"{name}: {', '.join(found)}" for name, found in changed.items() if found)
    seeds = "one seed" if len(study.seeds) == 1 else f"the mean of {len(study.seeds)} seeds"
    return [
        *gap_notes(study),
        " ".join([f"Study {study.name}, {seeds}.", *study.notes.values()]),
        *(
            [f"Settings that differ from the default, which follows the paper (in brackets). {settings}."]
            * bool(settings)
        ),
    ]


def build_table(name: str, results: Results) -> Table:
    module = summaries_of(results.study).TABLES[name]
    return getattr(import_module(f"codevecs.analysis.{module}"), name)(results)
