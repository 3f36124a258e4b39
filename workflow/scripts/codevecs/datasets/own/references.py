"""Give the rows that only name their programs, by file or by id, those programs' code."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator

import pandas as pd

from codevecs.datasets.dataset import LeftOut
from codevecs.datasets.own.rows import places, refuse_blanks, refuse_cells
from codevecs.errors import InputError

_CODE_COLUMN = {"file": "code", "other_file": "other_code"}


def code_by_id(programs: pd.DataFrame) -> dict[str, str]:
    """`programs` has the columns `id` and `code`."""
    programs = programs.assign(id=programs["id"].str.strip()).drop_duplicates()
    refuse_cells(programs["id"], programs["id"].duplicated(), "An earlier program has the same.")
    return dict(zip(programs["id"], programs["code"], strict=True))


def with_code(rows: pd.DataFrame, code: dict[str, str], are_files: bool, where: str, left_out: LeftOut) -> pd.DataFrame:
    """Replace `file` and `other_file` by code. Examples without a program, and the reverse, are added to `left_out`."""
    code = {name: text for name, text in code.items() if text.strip()}
    named = _files_by_ending(code) if are_files else {key: [key] for key in code}
    roles = [role for role in _CODE_COLUMN if role in rows]
    keys = pd.DataFrame({role: _look_up(rows[role], named, are_files) for role in roles})
    has_code = keys.notna().all(axis="columns")
    if has_code.mean() < 0.5:
        lacking = rows[roles].to_numpy()[keys.isna().to_numpy()][0]
        reasons = "".join(f" {name} was left out: {why}." for name, why in left_out if name.endswith(lacking))
        raise InputError(
            f"{places(rows[~has_code][:1])[0]}: {lacking!r} is not among the {len(code)} programs of {where}, and "
            f"{(~has_code).sum()} of the {len(rows)} examples lack theirs.{reasons} Say where they are with `programs`."
        )
    left_out += [(place, "its program is missing or empty") for place in places(rows[~has_code])]
    used = set(keys.to_numpy().ravel())
    left_out += [(name, "no example names this program") for name in code if name not in used]
    if are_files and "id" not in rows and "other_file" not in rows and rows["file"].is_unique:
        rows = rows.assign(id=rows["file"])
    # A program may be in thousands of pairs. As a category, its text is stored once.
    text_of = pd.Series(code, dtype=str).astype("category")
    texts = {_CODE_COLUMN[role]: text_of.reindex(keys[role]).array for role in roles}
    return rows.drop(columns=roles).assign(**texts)[has_code]


def _look_up(column: pd.Series, named: dict[str, list[str]], are_files: bool) -> pd.Series:
    """The program that each cell names, or NaN."""
    refuse_blanks(column)
    found = {}
    for cell in column.unique():
        name = cell.strip()
        matches = _files_called(name, named) if are_files else named.get(name, [])
        if len(matches) > 1:
            refuse_cells(column, column == cell, f"That may be {matches[0]} or {matches[1]}. Give more of its path.")
        if matches:
            found[cell] = matches[0]
    return column.map(found)


def _files_by_ending(code: dict[str, str]) -> dict[str, list[str]]:
    """The files that each name may mean. `a/B.java` answers to `a/B.java`, `a/B`, `B.java` and `B`."""
    named = defaultdict(list)
    for file in code:
        for ending in _endings(file):
            for name in {ending, posixpath.splitext(ending)[0]}:
                named[name].append(file)
    # A whole path means that very file, whichever other paths end in it.
    return named | {file: [file] for file in code}


def _files_called(cell: str, named: dict[str, list[str]]) -> list[str]:
    """A table may give a shorter path than a file has here, or a longer one that starts above the folder."""
    name = posixpath.normpath(cell.replace("\\", "/"))
    if name in named:
        return named[name]
    return [ending for ending in _endings(name) if named.get(ending) == [ending]][:1]


def _endings(path: str) -> Iterator[str]:
    parts = path.split("/")
    return ("/".join(parts[start:]) for start in range(len(parts)))
