"""A user's embedding against `none` and against the best built-in column."""

import pandas as pd

from codevecs.analysis.bootstrap import interval
from codevecs.analysis.evidence import INTERVAL_NOTE, describe, side
from codevecs.analysis.intervals import resampled_scores
from codevecs.analysis.ranks import compare
from codevecs.analysis.results import BASELINE, Results
from codevecs.analysis.scores import coverage
from codevecs.analysis.table import NOT_RUN, Cell, Figure, Table, figure


def versus(results: Results, name: str) -> Table:
    built_in = [other for other in results.pretrained if other != name and not results.study.columns[other].compare]
    best = results.matrix(built_in).rank(axis=1, ascending=False).mean().sort_values(kind="stable").index[:1]
    rivals = [*[BASELINE] * (BASELINE in set(results.cells["embedding"])), *best]
    matrix = results.matrix([name, *rivals]).dropna(subset=name)
    rows: list[list[Cell]] = []
    for dataset in matrix.index:
        row, cells = results.study.rows[dataset], results.cells[results.cells["dataset"] == dataset]
        scores = resampled_scores(results, row, cells[cells["embedding"].isin(matrix.columns)])
        gains = [
            pd.Series(interval(scores[name] - scores[rival]), ["gain", "low", "high"]) if rival in scores else None
            for rival in rivals
        ]
        found = coverage(cells[cells["embedding"] == name])["coverage_occurrences"].mean()
        shown = [Figure(NOT_RUN) if gain is None else Figure(describe(gain), bool(side(gain))) for gain in gains]
        rows.append([row.title, figure(matrix.at[dataset, name]), figure(found, missing=""), *shown])
    tests = compare({results.title(rival): matrix[name] - matrix[rival] for rival in rivals})
    words = {1: "significantly better", 0: "no significant difference", -1: "significantly worse"}
    notes = [
        *(
            f"Against {rival}: {words[test.side]}, {test.mean:+.1f} on average "
            f"(wins/ties/losses {test.record}, Holm-corrected Wilcoxon p {test.holm:.2g})."
            for rival, test in tests.items()
        ),
        *(f"{results.title(one)} is the built-in column with the best mean rank on these test sets." for one in best),
        f"Coverage is the share of token occurrences that have a vector. Bold intervals exclude zero. {INTERVAL_NOTE}",
    ]
    header = ["Dataset", "Score", "Coverage (%)", *(f"Gain over {results.title(rival)}" for rival in rivals)]
    return Table(f"How {results.title(name)} compares", header, rows, notes)
