"""Read a user's examples as rows of text, and check them.

The rows have the columns `code` and `label`, and may have `other_code`, `split`, `group` and `id`. Their index says
where each came from, for error messages: it holds a table's line or row numbers, or the names of files.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from codevecs.config.settings import Settings
from codevecs.errors import InputError
from codevecs.io.tables import MissingColumns, read_table
from codevecs.languages.files import decode

_SPLIT_OF_NAME = {
    "train": "train",
    "training": "train",
    "validation": "validation",
    "valid": "validation",
    "val": "validation",
    "dev": "validation",
    "test": "test",
    "testing": "test",
}


class Columns(Settings):
    """Your name for each column of a table, where it is not the same. Case does not matter."""

    code: str | None = None
    """The column of the program."""
    other_code: str | None = None
    """The column of a clone pair's second program."""
    label: str | None = None
    """The column of the label, or of the comment."""
    split: str | None = None
    """The column that says train, validation or test. Without one, a split is drawn."""
    group: str | None = None
    """The column of a group, such as a file or a project, whose examples a drawn split keeps together."""
    id: str | None = None
    """The column of each example's own name. Without one, the examples are numbered."""


def rows_of_table(path: Path, columns: Columns, has_pairs: bool) -> pd.DataFrame:
    renamed = columns.as_dict()
    name_of_role = {role: renamed.get(role, role).strip().lower() for role in Columns.model_fields}
    # A column that the user has named must be there, even if the task could do without it.
    required = {"code", "label", *renamed}
    if has_pairs:
        required.add("other_code")
    try:
        table = read_table(path, [name for role, name in name_of_role.items() if role in required])
    except MissingColumns as error:
        raise InputError(
            f"{error} If yours have other names, give them as `columns: {{code: ..., label: ...}}`."
        ) from error
    repeated = [name for name in table.columns[table.columns.duplicated()] if name in name_of_role.values()]
    if repeated:
        raise InputError(f"{path} has two columns called {repeated[0]!r}. Rename one.")
    return pd.DataFrame({role: table[name] for role, name in name_of_role.items() if name in table})


def rows_of_folders(folder: Path) -> pd.DataFrame:
    """The files are at `<label>/<file>`, or at `<split>/<label>/<file>` if every top folder is named as a split."""
    files = sorted(path.relative_to(folder) for path in folder.glob("*/**/*") if path.is_file())
    files = [path for path in files if not _is_hidden(path)]
    has_splits = all(path.parts[0].lower() in _SPLIT_OF_NAME and len(path.parts) > 2 for path in files)
    label_depth = 1 if has_splits else 0

    names = [path.as_posix() for path in files]
    rows = pd.DataFrame({"id": names, "label": [path.parts[label_depth] for path in files]}, index=names, dtype=str)
    rows["code"] = [decode((folder / path).read_bytes()) for path in files]
    if has_splits:
        rows["split"] = [path.parts[0] for path in files]
    return rows


def _is_hidden(path: Path) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in path.parts)


def checked(rows: pd.DataFrame, path: Path) -> pd.DataFrame:
    """Refuse rows that are incomplete. The result has an `id` for every row, and the usual names for the splits."""
    if rows.empty:
        raise InputError(f"{path} holds no examples.")
    for column in rows:
        refuse_cells(rows[column], rows[column].str.strip() == "", path, "Fill it in, or remove the example.")
    if "id" in rows:
        refuse_cells(rows["id"], rows["id"].duplicated(), path, "An earlier example has the same.")
    else:
        rows = rows.assign(id=np.arange(1, len(rows) + 1).astype(str))
    if "split" in rows:
        splits = rows["split"].str.strip().str.lower().map(_SPLIT_OF_NAME)
        refuse_cells(rows["split"], splits.isna(), path, "Use train, validation or test.")
        rows = rows.assign(split=splits)
    return rows


def refuse_cells(column: pd.Series, is_bad: pd.Series, path: Path, mend: str) -> None:
    """If a column has a bad cell, raise an error that shows the first one, where it is, and how to mend it."""
    if not is_bad.any():
        return
    place = is_bad.idxmax()
    if path.is_dir():
        where = str(path / place)
    elif path.suffix == ".parquet":
        where = f"{path}, row {place}"
    else:
        where = f"{path}, line {place}"
    raise InputError(f"{where}: `{column.name}` is {column.at[place]!r}. {mend}")
