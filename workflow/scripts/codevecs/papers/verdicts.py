"""The verdicts, with their tables and figures. Every study has them, whichever paper's tables it builds."""

from functools import partial

from codevecs.papers.paper import Summary, no_run
from codevecs.results.manifest import BASELINE, TFIDF, VERDICTS, Manifest, RunEntry, baseline_for

_TABLES = "codevecs.analysis.verdict_tables"
_FIGURES = "codevecs.analysis.verdict_figures"


def verdict_run(manifest: Manifest, run: RunEntry) -> bool:
    return manifest.rows[run.row].gives_verdicts


def _judges(column: str, manifest: Manifest, run: RunEntry) -> bool:
    if manifest.rows[run.row].is_tuned_variant:
        return False
    return verdict_run(manifest, run) and run.embedding in (column, BASELINE, baseline_for(column), TFIDF)


def _from_verdicts(function: str) -> Summary:
    return Summary(function, no_run, reads_files=(VERDICTS,), of_verdicts=True)


def comparison(column: str) -> Summary:
    """The verdicts on one column. This runs no other embedding."""
    return Summary(f"{_TABLES}:comparison", partial(_judges, column), arguments=(column,), of_verdicts=True)


DATA = {"verdicts": Summary("codevecs.analysis.verdicts:verdicts", verdict_run, of_verdicts=True)}
TABLES = {
    "verdicts": _from_verdicts(f"{_TABLES}:against_none"),
    "verdicts_tfidf": _from_verdicts(f"{_TABLES}:against_tfidf"),
    "verdicts_by_dataset": _from_verdicts(f"{_TABLES}:by_dataset"),
    "verdicts_scores": Summary(f"{_TABLES}:scores", verdict_run, of_verdicts=True),
}
FIGURES = {
    "verdicts": _from_verdicts(f"{_FIGURES}:pooled_gains"),
    "verdicts_labels": _from_verdicts(f"{_FIGURES}:label_curves"),
}
