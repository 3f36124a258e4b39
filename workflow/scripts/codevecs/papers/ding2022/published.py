"""This run beside the scores that Ding et al. printed."""

import pandas as pd

from codevecs.analysis.results import Results
from codevecs.analysis.table import NOT_RUN, Entry, Number, Table, number, signed
from codevecs.papers.ding2022 import PUBLISHED
from codevecs.results.manifest import Manifest, RowEntry

OTHER_SETTINGS = "Other settings for "
# These read data of any origin, so a dataset of theirs is the user's own even if it is named like one of the paper's.
_OWN_READERS = ("examples", "javadoc")


def published_scores() -> pd.DataFrame:
    """The paper's scores: (datasets, embeddings)."""
    return pd.read_csv(PUBLISHED, index_col="dataset")


def rows_of_the_paper(results: Results) -> list[RowEntry]:
    names = published_scores().index
    return [row for row in results.rows if row.dataset in names and row.reader not in _OWN_READERS]


def published(results: Results) -> Table:
    theirs = published_scores()
    columns = results.that_ran(list(theirs))
    ours = results.matrix(columns)
    rows: list[list[Entry]] = []
    footnotes: dict[str, int] = {}  # The number of each caveat, in the order of first use.
    for row in rows_of_the_paper(results):
        marks = [footnotes.setdefault(caveat, len(footnotes) + 1) for caveat in _caveats(results.manifest, row)]
        comparable = f"no ({', '.join(map(str, marks))})" if marks else "yes"
        our_scores = ours.loc[row.dataset]
        their_scores = theirs.loc[row.dataset, columns]
        agreement = _rank_agreement(our_scores, their_scores)
        rows.append([row.title, comparable, agreement, *map(_side_by_side, our_scores, their_scores)])
    notes = [
        "Each cell is ours / Ding et al.'s (the difference). Rank agreement is Spearman's correlation along the row.",
        *(f"({mark}) {caveat}" for caveat, mark in footnotes.items()),
    ]
    header = ["Dataset", "Comparable", "Rank agreement", *results.titles(columns)]
    return Table("Against the paper", header, rows, notes)


def _caveats(manifest: Manifest, row: RowEntry) -> list[str]:
    """The reasons why a row cannot be compared with the paper's."""
    # A dataset may be named after its task, and its note then counts once.
    subjects = dict.fromkeys(["study", row.task, row.dataset])
    caveats = [manifest.notes[subject] for subject in subjects if subject in manifest.notes]
    if row.departures:
        settings = [departure.split()[0] for departure in row.departures]
        caveats.append(f"{OTHER_SETTINGS}{row.task}: {', '.join(settings)}.")
    return caveats


def _rank_agreement(ours: pd.Series, theirs: pd.Series) -> Number:
    """Spearman's correlation over the columns that both have. It needs three, which must not all be tied."""
    both = pd.concat([ours, theirs], axis=1).dropna()
    if len(both) < 3 or both.nunique().min() < 2:
        return Number("")
    return Number(f"{both.corr(method='spearman').iloc[0, 1]:.2f}")


def _side_by_side(ours: float, theirs: float) -> Number:
    if pd.isna(ours):
        return Number(NOT_RUN)
    return Number(f"{number(ours).text} / {number(theirs).text} ({signed(ours - theirs).text})")
