"""A user's embedding under the paper's protocol, beside `none` and the best built-in column."""

from codevecs.analysis.bootstrap import interval
from codevecs.analysis.gains import interval_entry, interval_note
from codevecs.analysis.inputs import input_notes
from codevecs.analysis.intervals import resampled_scores
from codevecs.analysis.results import Results
from codevecs.analysis.scores import coverage
from codevecs.analysis.table import Entry, Table, number
from codevecs.results.manifest import BASELINE, RowEntry


def comparison(results: Results, embedding: str) -> Table:
    rivals = results.that_ran([BASELINE])
    best = _best_built_in(results)
    if best is not None:
        rivals.append(best)
    scores = results.matrix([embedding])[embedding].dropna()
    rows = [
        _row(results, results.manifest.rows[dataset], embedding, score, rivals) for dataset, score in scores.items()
    ]
    notes = []
    if best is not None:
        notes.append(f"{results.title(best)} is the built-in column with the best mean rank on these test sets.")
    notes.append(f"Coverage is the share of token occurrences that have a vector. {interval_note(rows)}")
    notes += input_notes(results, [embedding])
    header = ["Dataset", "Score", "Coverage (%)", *(f"Gain over {title}" for title in results.titles(rivals))]
    return Table(f"How {results.title(embedding)} compares", header, rows, notes)


def _best_built_in(results: Results) -> str | None:
    """The pre-trained column with the best mean rank, among those that get no comparison of their own."""
    built_in = [name for name in results.pretrained if not results.manifest.columns[name].compare]
    if not built_in:
        return None
    mean_ranks = results.matrix(built_in).rank(axis=1, ascending=False).mean()
    return mean_ranks.sort_values(kind="stable").index[0]


def _row(results: Results, row: RowEntry, embedding: str, score: float, rivals: list[str]) -> list[Entry]:
    records = results.records_of(row)
    scores = resampled_scores(results, row, records[records["embedding"].isin([embedding, *rivals])])
    intervals = [interval(scores[embedding] - scores[rival]) if rival in scores else None for rival in rivals]
    covered = coverage(records[records["embedding"] == embedding])["coverage_occurrences"].mean()
    return [row.title, number(score), number(covered, missing=""), *map(interval_entry, intervals)]
