"""How one embedding stands on each task: its verdicts, and its place among the built-in columns."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from codevecs.analysis.resampled import ResampledRow, by_task, pooled_gain, resampled_rows
from codevecs.analysis.results import Results
from codevecs.analysis.table import Entry, Number, Table, number, signed
from codevecs.analysis.verdicts import BOTH_FAILED, HELPS, HURTS, OVERALL, VerdictLine, line_of, pooled_score
from codevecs.results.manifest import BASELINE, FROZEN, TFIDF

# A task with more datasets than this is shown as their mean.
_MOST_DATASETS_SHOWN = 2
# Scores that differ by less are tied.
_TIE = 1e-6


class Pool(NamedTuple):
    """The rows behind one line of the table."""

    title: str
    rows: list[ResampledRow]


def standing(results: Results, embedding: str, rivals: Collection[str], with_few_labels: bool = True) -> Table:
    """`rivals` are the built-in columns whose scores were shipped."""
    rows = [one for one in resampled_rows(results, FROZEN) if embedding in one.judged]
    whole = [one for one in rows if not one.row.labels]
    pools = list(_pools(rows if with_few_labels else whole))
    has_overall = len(list(_pools(whole))) > 1
    if has_overall:
        pools.append(Pool("Overall", whole))
    entries = [_entries(pool, embedding, rivals) for pool in pools]
    header = ["Task", "Labels", "Metric", "Score", "Against random", "Against TF-IDF", "Place"]
    if not any(row[-1] != Number("") for row in entries):
        header, entries = header[:-1], [row[:-1] for row in entries]
    summary = frozenset({len(pools) - 1} if has_overall else ())
    return Table(results.title(embedding), header, entries, [_coverage(whole, embedding)], summary, is_stacked=True)


def _pools(rows: list[ResampledRow]) -> Iterator[Pool]:
    for of_task in by_task(rows).values():
        datasets = list(dict.fromkeys(one.row.dataset for one in of_task))
        groups = [[name] for name in datasets] if len(datasets) <= _MOST_DATASETS_SHOWN else [datasets]
        for group in groups:
            own = [one for one in of_task if one.row.dataset in group]
            title = own[0].row.title if len(group) == 1 else own[0].row.task_title
            # The row with all labels has the limit 0, and comes last.
            for limit in sorted({one.row.labels for one in own}, key=lambda limit: limit or np.inf):
                yield Pool(title, [one for one in own if one.row.labels == limit])


def _entries(pool: Pool, embedding: str, rivals: Collection[str]) -> list[Entry]:
    lines = [line_of(OVERALL, pool.rows, embedding, baseline) for baseline in (BASELINE, TFIDF)]
    is_one_task = len(by_task(pool.rows)) == 1
    metrics = {one.row.metric_title for one in pool.rows}
    return [
        pool.title,
        Number(str(lines[0].labels) if is_one_task and lines[0].labels else ""),
        metrics.pop() if len(metrics) == 1 else "mixed",
        number(lines[0].score),
        *map(_verdict, lines),
        _place(pool.rows, embedding, rivals),
    ]


def _verdict(line: VerdictLine) -> Number:
    """Such as `+4.2 ±1.1 helps`. The intervals are symmetric."""
    half_width = "" if np.isnan(line.low) else f" ±{number(line.high - line.gain).text}"
    word = f"{line.verdict} (neither learned)" if BOTH_FAILED in line.flags else line.verdict
    return Number(f"{signed(line.gain).text}{half_width} {word}", bold=line.verdict in (HELPS, HURTS))


def _place(rows: list[ResampledRow], embedding: str, rivals: Collection[str]) -> Number:
    """Its place by score, and then the best and the worst place that the paired intervals allow."""
    if not rivals or not all(one.runs.keys() >= set(rivals) for one in rows):
        return Number("")
    score = pooled_score(rows, embedding)
    place = 1 + sum(pooled_score(rows, rival) > score + _TIE for rival in rivals)
    intervals = [pooled_gain(rows, [embedding], [rival]).interval() for rival in rivals]
    best = 1 + sum(high < 0 for _, high in intervals)
    worst = 1 + len(rivals) - sum(low > 0 for low, _ in intervals)
    return Number(str(place) if best == worst else f"{place} ({best}-{worst})")


def _coverage(rows: list[ResampledRow], embedding: str) -> str:
    stored = [one.runs[embedding].iloc[0]["coverage"] for one in rows]
    if not all(isinstance(coverage, dict) for coverage in stored):
        return "Coverage: an encoder reads every word, up to its limit on the length of a text."
    whole, composed = (100 * np.mean([one[kind] for one in stored]) for kind in ("occurrences", "composed_occurrences"))
    return (
        f"Coverage: {whole:.0f}% of words have an entry, {composed:.0f}% are composed from pieces, "
        f"and {max(100 - whole - composed, 0):.0f}% have no vector."
    )
