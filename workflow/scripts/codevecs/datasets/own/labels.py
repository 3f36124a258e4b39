"""Turn a user's labels, which are read as text, into those that a task needs."""

from pathlib import Path

import pandas as pd

from codevecs.datasets.comments import first_sentence
from codevecs.datasets.own.rows import refuse_cells

_CLASS_OF_WORD = {"true": 1, "yes": 1, "false": 0, "no": 0}


def comment_labels(rows: pd.DataFrame) -> pd.Series:
    """The first sentence of each comment, with spaces between its words."""
    return rows["label"].map(lambda comment: " ".join(first_sentence(comment)))


def binary_labels(rows: pd.DataFrame, positive: str | float | None, path: Path) -> pd.Series:
    """1 or 0 for each row. If the user names the `positive` label, every other label is negative."""
    labels = rows["label"].str.strip()
    if positive is not None:
        return (labels.str.casefold() == str(positive).casefold()).astype(int)
    classes = labels.map(_class_of)
    mend = "Use 0 and 1, true and false, or yes and no, or name the `positive` label."
    refuse_cells(rows["label"], classes.isna(), path, mend)
    return classes.astype(int)


def _class_of(label: str) -> int | None:
    """A label may be a word or a count, such as a number of defects. Any other label has no class."""
    try:
        count = float(label)
    except ValueError:
        return _CLASS_OF_WORD.get(label.lower())
    if count < 0 or not count.is_integer():
        return None
    return int(count > 0)
