"""The verdicts as a page shows them, and the page of a study that reproduces no paper."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from codevecs.analysis.answers import NO_VERDICTS, Advice, answer, recommendation
from codevecs.analysis.page import TEMPLATES, Drawing, Evidence, render_body
from codevecs.analysis.results import Results
from codevecs.analysis.table import Table
from codevecs.analysis.verdict_figures import draw_label_curves, draw_pooled_gains
from codevecs.analysis.verdict_lines import PROTOCOL_TITLES, Titles, by_protocol, headline, stored_verdicts
from codevecs.analysis.verdict_tables import dataset_table, pooled_table, winners_table
from codevecs.results.manifest import BASELINE, TFIDF

TEMPLATE = TEMPLATES / "verdicts.html.j2"


@dataclass(frozen=True)
class ProtocolView:
    """All that a page shows of one protocol's verdicts."""

    title: str
    answer: list[str]
    recommendation: list[str]
    advice: list[Advice]
    # Whether some of the gains in its figures have no interval.
    lacks_intervals: bool
    over_random: Drawing
    over_tfidf: Drawing
    label_curves: Drawing
    winners: Table
    tables: list[Table]


def protocol_views(lines: pd.DataFrame | None, titles: Titles) -> list[ProtocolView]:
    if lines is None:
        return []
    return [_view(protocol, own, titles) for protocol, own in by_protocol(lines).items()]


def study_views(results: Results) -> list[ProtocolView]:
    return protocol_views(stored_verdicts(results), Titles.of(results.manifest))


def _view(protocol: str, lines: pd.DataFrame, titles: Titles) -> ProtocolView:
    sentences, advice = recommendation(lines, titles)
    return ProtocolView(
        title=PROTOCOL_TITLES.get(protocol, protocol),
        answer=answer(lines, titles),
        recommendation=sentences,
        advice=advice,
        lacks_intervals=bool(headline(lines)["low"].isna().any()),
        over_random=Drawing(partial(draw_pooled_gains, lines, titles, BASELINE)),
        over_tfidf=Drawing(partial(draw_pooled_gains, lines, titles, TFIDF)),
        label_curves=Drawing(partial(draw_label_curves, lines, titles)),
        winners=winners_table(lines, titles),
        tables=[make(lines, titles, name) for make in (pooled_table, dataset_table) for name in (BASELINE, TFIDF)],
    )


def body(results: Results, evidence: Evidence, template: Path = TEMPLATE, **values: Any) -> str:
    """The report of a study that reproduces no paper. `template` may extend `verdicts.html.j2` and fill its blocks."""
    values.setdefault("without_verdicts", [NO_VERDICTS])
    manifest = results.manifest
    lines = stored_verdicts(results)
    judged = [] if lines is None else lines["embedding"].unique()
    # A note on a column, such as that it was trained on the test data, belongs beside the advice to use it.
    values["column_notes"] = [manifest.notes[name] for name in judged if name in manifest.notes]
    return render_body(template, manifest, evidence, views=protocol_views(lines, Titles.of(manifest)), **values)
