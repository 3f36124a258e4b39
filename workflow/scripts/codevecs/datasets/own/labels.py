"""Turn a user's labels, which are read as text, into those that a task needs."""

import math
import re
from pathlib import Path

import pandas as pd

from codevecs.datasets.comment_text import description, first_sentence
from codevecs.datasets.dataset import LeftOut, some_labels
from codevecs.datasets.own.rows import places, refuse_blanks, refuse_cells
from codevecs.errors import InputError

# YAML reads all of these words as true or false, so `positive: yes` arrives here as True.
_NUMBER_OF_WORD = {"true": 1.0, "yes": 1.0, "on": 1.0, "false": 0.0, "no": 0.0, "off": 0.0}
# What R, pandas, spreadsheets and databases write for a value that is missing.
MISSING = ("na", "n/a", "#n/a", "<na>", "nan", "null", "\\n", "?")
# A spreadsheet's formula that failed is never the name of a class.
_FORMULA_ERRORS = ("#N/A", "#DIV/0!", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!")
_FILL_IT_IN = "That marks a missing label. Fill it in, or remove the example."
# A docstring's summary often has no full stop. It then ends at an empty line, a doctest or a heading such as `Args:`.
_SUMMARY_END = re.compile(r"\n(?=[^\S\n]*(?:\n|>>>|(?:Args|Arguments|Parameters|Returns|Yields|Raises):))")


def with_comments(rows: pd.DataFrame, path: Path, left_out: LeftOut) -> pd.DataFrame:
    """Label each row with its comment's first sentence. Rows whose comment has no words are added to `left_out`."""
    sentences = [_summary(comment) for comment in rows["label"]]
    has_words = pd.Series([bool(words) for words in sentences], rows.index)
    if has_words.mean() < 0.5:
        refuse_cells(rows["label"], ~has_words, f"Most comments in {path} have no words. Is this the right column?")
    left_out += [(place, "its comment has no words") for place in places(rows[~has_words])]
    return rows.assign(label=list(map(" ".join, sentences)))[has_words]


def _summary(comment: str) -> list[str]:
    """The first sentence of the first paragraph that has a word, or nothing."""
    for paragraph in _SUMMARY_END.split(description(comment)):
        words = first_sentence(paragraph)
        if any(word[0].isalnum() for word in words):
            return words
    return []


def class_labels(column: pd.Series) -> pd.Series:
    """The labels as text, in which `1.0` is `1`. `NA` may be a name, so it counts as missing only among numbers."""
    refuse_blanks(column)
    # A letter with an accent may be saved as one character or as two.
    labels = column.str.strip().str.normalize("NFC").str.replace(r"^([-+]?\d+)\.0+$", r"\1", regex=True)
    refuse_cells(column, labels.isin(_FORMULA_ERRORS), _FILL_IT_IN)
    is_missing = labels.str.lower().isin([*MISSING, "none"])
    others = labels[~is_missing]
    if len(others) and others.str.fullmatch(r"[-+]?[\d.]+").all():
        refuse_cells(column, is_missing, _FILL_IT_IN)
    return labels


def binary_labels(column: pd.Series, positive: str | float | None, path: Path) -> pd.Series:
    """1 or 0 for each row. If the user names the `positive` label, every other label is negative."""
    labels = class_labels(column)
    values = {label: _value_of(label) for label in labels.unique()}
    wanted = None if positive is None else _value_of(str(positive).strip())
    missing = [label for label, value in values.items() if value in MISSING and value != wanted]
    refuse_cells(column, labels.isin(missing), _FILL_IT_IN)
    if wanted is None:
        others = [label for label, value in values.items() if not _is_count(value)]
        mend = "Use 0 and 1, true and false, or yes and no, or name the `positive` label."
        refuse_cells(column, labels.isin(others), mend)
        return labels.isin([label for label, value in values.items() if value != 0]).astype(int)
    matching = [label for label, value in values.items() if value == wanted]
    if not matching:
        raise InputError(f"{path}: `positive` is {positive!r}, and the labels are {some_labels(labels)}. Name one.")
    return labels.isin(matching).astype(int)


def _value_of(label: str) -> float | str:
    """What is the same for all spellings of one label, such as `1`, `1.0`, `TRUE` and `yes`."""
    word = label.casefold()
    try:
        number = float(word)
    except ValueError:
        return _NUMBER_OF_WORD.get(word, word)
    return number if math.isfinite(number) else word


def _is_count(value: float | str) -> bool:
    """A label may count something, such as defects, and is then positive unless it is 0."""
    return isinstance(value, float) and value >= 0 and value.is_integer()
