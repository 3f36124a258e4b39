"""verdicts.csv: whether each embedding helps, against random tables and against TF-IDF."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import false_discovery_control

from codevecs.analysis.resampled import ResampledRow, by_task, pooled_gain, resampled_rows
from codevecs.analysis.results import Results
from codevecs.analysis.stored import metric_of
from codevecs.analysis.table import gain_with_interval
from codevecs.results.manifest import BASELINE, FROZEN, TFIDF, TUNED

OVERALL = "(all)"
HELPS, HURTS, NEGLIGIBLE, UNDECIDED = "helps", "hurts", "negligible", "undecided"
BOTH_FAILED = "both sides failed to learn"


class VerdictLine(NamedTuple):
    """A line of verdicts.csv."""

    protocol: str
    dataset: str
    labels: int
    embedding: str
    baseline: str
    metric: str
    score: float
    baseline_score: float
    gain: float
    low: float
    high: float
    p: float
    q: float
    runs: int
    verdict: str
    flags: str


def verdict_of(low: float, high: float, margin: float) -> str:
    """The word follows from the interval alone. Without an interval, it is `undecided`."""
    if low > 0:
        return HELPS
    if high < 0:
        return HURTS
    if -margin < low and high < margin:
        return NEGLIGIBLE
    return UNDECIDED


def margin_of(rows: Sequence[ResampledRow]) -> float:
    """A pooled gain has the smallest of its metrics' margins."""
    return min(metric_of(one.row).margin for one in rows)


def verdicts(results: Results) -> pd.DataFrame:
    lines = [line for protocol in (TUNED, FROZEN) for line in _lines_of(resampled_rows(results, protocol))]
    return pd.DataFrame(lines, columns=VerdictLine._fields)


def _lines_of(of_protocol: list[ResampledRow]) -> list[VerdictLine]:
    # A family is one embedding against one baseline, with one limit on the labels, over all datasets.
    families: dict[tuple[int, str, str], list[ResampledRow]] = {}
    for one in of_protocol:
        for embedding in one.judged:
            for baseline in (BASELINE, TFIDF):
                if one.cell_of(baseline, embedding) in one.runs:
                    families.setdefault((one.row.labels, embedding, baseline), []).append(one)
    lines = []
    for labels, embedding, baseline in sorted(families, key=lambda family: family[0]):
        rows = families[labels, embedding, baseline]
        datasets = sum(one.row.labels == labels for one in of_protocol)
        lines += _with_q([line_of(OVERALL, rows, embedding, baseline, datasets)])
        lines += _with_q([line_of(f"({task})", pool, embedding, baseline) for task, pool in by_task(rows).items()])
        lines += _with_q([line_of(one.row.dataset, [one], embedding, baseline) for one in rows])
    return lines


def pooled_score(rows: Sequence[ResampledRow], cell: str) -> float:
    """The mean score of a cell of each row, with equal weight for each task."""
    return float(np.average([one.runs[cell]["score"].mean() for one in rows], weights=_weights(rows)))


def _weights(rows: Sequence[ResampledRow]) -> list[float]:
    datasets_of_task = Counter(one.row.task for one in rows)
    return [1 / datasets_of_task[one.row.task] for one in rows]


def line_of(name: str, rows: list[ResampledRow], embedding: str, baseline: str, datasets: int = 0) -> VerdictLine:
    """One dataset's line, or that of several pooled. `datasets` is how many an overall line should have."""
    sides = (embedding, rows[0].cell_of(baseline, embedding))
    scores = [pooled_score(rows, side) for side in sides]
    gain = pooled_gain(rows, [embedding], [baseline])
    low, high = gain.interval()
    verdict = verdict_of(low, high, margin_of(rows))

    flags = []
    if len(rows) < datasets:
        # Its overall gain cannot be set beside that of an embedding that ran on all.
        flags.append(f"only {len(rows)} of {datasets} datasets")
    if np.isnan(gain.variance):
        flags.append("too few seeds, tables or test examples for an interval")
    if np.average([all(map(one.has_failed, sides)) for one in rows], weights=_weights(rows)) > 0.5:
        verdict = UNDECIDED
        flags.append(BOTH_FAILED)
    for side, cell in zip((embedding, baseline), sides, strict=True):
        flags += [f"{side} {flag}" for flag in _counted_flags(rows, cell)]
    record = rows[0].runs[embedding].iloc[0]
    if record.get("own_dim", np.nan) < record["dim"]:
        flags.append(f"{embedding} is filled up from width {record['own_dim']:.0f} to {record['dim']:.0f}")
    if any(one.by_auc for one in rows):
        flags.append(_ceiling_flag(rows, embedding, baseline))

    metrics = {one.row.metric for one in rows}
    return VerdictLine(
        protocol=rows[0].row.protocol,
        dataset=name,
        labels=round(np.mean([one.runs[embedding]["labels"].iloc[0] for one in rows])),
        embedding=embedding,
        baseline=baseline,
        metric=metrics.pop() if len(metrics) == 1 else "mixed",
        score=scores[0],
        baseline_score=scores[1],
        gain=gain.estimate,
        low=low,
        high=high,
        p=gain.p_value(),
        q=np.nan,
        runs=sum(len(one.runs[embedding]) for one in rows),
        verdict=verdict,
        flags="; ".join(flags),
    )


def _ceiling_flag(rows: list[ResampledRow], embedding: str, baseline: str) -> str:
    """Give the gain again, with AUC on the datasets whose average precision is near its ceiling."""
    datasets = ", ".join(one.row.dataset for one in rows if one.by_auc)
    gain = pooled_gain([one.by_auc or one for one in rows], [embedding], [baseline])
    shown = gain_with_interval(gain.estimate, *gain.interval())
    return f"average precision is near its ceiling on {datasets}, and with AUC there the gain is {shown}"


def _counted_flags(rows: list[ResampledRow], column: str) -> list[str]:
    """Such as `still improving in 2 of 5 runs`."""
    of_runs = [flags for one in rows for flags in one.flags_of(column)]
    counts = Counter(flag for flags in of_runs for flag in flags)
    return [f"{flag} in {count} of {len(of_runs)} runs" for flag, count in counts.items()]


def _with_q(lines: list[VerdictLine]) -> list[VerdictLine]:
    """Add Benjamini and Hochberg's q, over those of these lines that have an interval."""
    p_values = np.array([line.p for line in lines])
    is_tested = ~np.isnan(p_values)
    q_values = np.full(len(lines), np.nan)
    if is_tested.any():
        q_values[is_tested] = false_discovery_control(p_values[is_tested])
    return [line._replace(q=q) for line, q in zip(lines, q_values, strict=True)]
