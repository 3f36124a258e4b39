"""The figure of where a study's time went."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from codevecs.analysis.figures import BLUE, new_figure
from codevecs.analysis.results import Results
from codevecs.results.records import read_if_whole


def minutes_per_stage(results: Results) -> dict[str, float]:
    """The time that each result took when it was made, which may have been by another study."""
    minutes: dict[str, float] = defaultdict(float)
    for stage, record in _records_by_stage(results):
        if pd.notna(record.get("seconds")):
            minutes[stage] += record["seconds"] / 60
    return dict(minutes)


def _records_by_stage(results: Results) -> Iterator[tuple[str, Mapping[str, Any]]]:
    for record in _readable(results.folder.glob("corpus/projects/*.json")):
        yield "Extraction", record
    for record in _readable(results.folder.glob("datasets/*/dataset.json")):
        yield "Datasets", record
    for name, record in results.embeddings.items():
        yield results.title(name), record
    task_titles = {row.task: row.task_title for row in results.manifest.rows.values()}
    for record in results.records.to_dict("records"):
        yield task_titles[record["task"]], record


def _readable(paths: Iterable[Path]) -> Iterator[dict[str, Any]]:
    """No score depends on these records, so a damaged one costs only its share of a bar."""
    for path in sorted(paths):
        yield read_if_whole(path) or {}


def time_per_stage(results: Results) -> Figure | None:
    minutes = minutes_per_stage(results)
    if not minutes:
        return None
    figure = new_figure(0.6 + 0.18 * len(minutes))
    axes = figure.subplots()
    bars = axes.barh(list(minutes), list(minutes.values()), color=BLUE)
    axes.bar_label(bars, fmt=" %.1f")
    axes.invert_yaxis()
    axes.set_xlabel(f"Minutes, summed over jobs: {sum(minutes.values()):.0f} in all")
    return figure
