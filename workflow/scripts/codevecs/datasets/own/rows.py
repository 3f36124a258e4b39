"""A user's examples as rows of text, and their checks.

The rows have the columns `code` and `label`, and may have `other_code`, `split`, `group` and `id`. Their index says
where each came from, for error messages. It has two levels, such as `("bugs.csv, line", 7)` or `("a/B.java", "")`.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from codevecs.datasets.own.split_names import SPLIT_OF_NAME
from codevecs.errors import InputError


def checked(rows: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Refuse rows that are incomplete. The result has an `id` for every row, and the usual names for the splits."""
    if rows.empty:
        raise InputError(f"{path} holds no examples.")
    for column in rows.columns.drop("label"):
        refuse_blanks(rows[column])
    if "id" in rows:
        refuse_cells(rows["id"], rows["id"].duplicated(), "An earlier example has the same.")
    else:
        rows = rows.assign(id=np.arange(1, len(rows) + 1).astype(str))
    if "split" in rows:
        rows = rows.assign(split=usual_splits(rows["split"]))
    return rows


def usual_splits(column: pd.Series) -> pd.Series:
    splits = column.str.strip().str.lower().map(SPLIT_OF_NAME)
    refuse_cells(column, splits.isna(), "Use train, validation or test.")
    return splits


def places(rows: pd.DataFrame | pd.Series) -> list[str]:
    return [f"{file} {number}".rstrip() for file, number in rows.index]


def refuse_blanks(column: pd.Series) -> None:
    refuse_cells(column, (column == "") | column.str.isspace(), "Fill it in, or remove the example.")


def refuse_cells(column: pd.Series, is_bad: pd.Series, mend: str) -> None:
    """If a column has a bad cell, raise an error that shows the first one, where it is, and how to mend it."""
    if is_bad.any():
        first = column[is_bad].iloc[:1]
        raise InputError(f"{places(first)[0]}: `{column.name}` is {first.iloc[0][:80]!r}. {mend}")
