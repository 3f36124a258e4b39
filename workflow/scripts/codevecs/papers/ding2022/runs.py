"""Which runs each table reads, so that asking for one table trains no more than it shows."""

from codevecs.papers.paper import original_run
from codevecs.results.manifest import ORIGINAL, TFIDF, TUNED, Manifest, RunEntry

# Table 5 sets the embeddings against TF-IDF and these controls.
CODE_METRICS = "control_metrics"
TRIVIAL = "control_trivial"
DEFECTS = "defects"
# It also sets StrucTexVec against each of its stages.
STRUCTEXVEC = "structexvec"
PATH_STAGE = "structexvec_notext"
TEXT_STAGE = "structexvec_nostruct"


def _is_shown_in(table: int, manifest: Manifest, run: RunEntry) -> bool:
    column = manifest.columns.get(run.embedding)
    return column is not None and table in column.tables and not manifest.rows[run.row].variant


def in_table3(manifest: Manifest, run: RunEntry) -> bool:
    return _is_shown_in(3, manifest, run)


def in_table4(manifest: Manifest, run: RunEntry) -> bool:
    return _is_shown_in(4, manifest, run)


def in_table3_or_4(manifest: Manifest, run: RunEntry) -> bool:
    return in_table3(manifest, run) or in_table4(manifest, run)


def tests_a_finding(manifest: Manifest, run: RunEntry) -> bool:
    row = manifest.rows[run.row]
    if row.gives_verdicts:
        return row.protocol == TUNED and not row.labels
    if row.variant:
        return original_run(manifest, run) and row.changes == ["composition"]
    if run.embedding in (TFIDF, CODE_METRICS):
        return True
    if run.embedding == TRIVIAL:
        return row.task != DEFECTS
    return in_table3(manifest, run) or (run.embedding in (PATH_STAGE, TEXT_STAGE) and in_table4(manifest, run))


def in_controls(manifest: Manifest, run: RunEntry) -> bool:
    """The controls stand beside Table 3, so only the variants and Table 4's own columns are left out."""
    if manifest.rows[run.row].variant:
        return False
    return in_table3(manifest, run) or not in_table4(manifest, run)


def in_variants(manifest: Manifest, run: RunEntry) -> bool:
    """Whether a run is of a variant, or is one that a variant is set against."""
    row = manifest.rows[run.row]
    if row.variant:
        return original_run(manifest, run)
    variants = [other for other in manifest.rows.values() if other.dataset == row.dataset and other.variant]
    return any(
        other.protocol == ORIGINAL and run.embedding in other.embeddings and other.name not in manifest.skip
        for other in variants
    )


def in_comparison_of(name: str, manifest: Manifest, run: RunEntry) -> bool:
    """Whether a run is of the column `name`, or of a built-in column of Table 3."""
    if run.embedding == name:
        return not manifest.rows[run.row].variant
    return in_table3(manifest, run) and not manifest.columns[run.embedding].compare
